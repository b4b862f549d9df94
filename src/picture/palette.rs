//! A short list of colours, and the ones that are built in.

use serde::{Deserialize, Serialize};

use super::Colour;

/// The colours that a picture is limited to. There are from 1 to 256, so that an index fits a byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Colour>")]
pub struct Palette(Vec<Colour>);

#[rustfmt::skip]
const BUILT_IN: [(&str, &[u32]); 15] = [
    ("pico-8", &[0x000000, 0x1d2b53, 0x7e2553, 0x008751, 0xab5236, 0x5f574f, 0xc2c3c7, 0xfff1e8,
                 0xff004d, 0xffa300, 0xffec27, 0x00e436, 0x29adff, 0x83769c, 0xff77a8, 0xffccaa]),
    ("game-boy", &[0x0f380f, 0x306230, 0x8bac0f, 0x9bbc0f]),
    ("c64", &[0x000000, 0xffffff, 0x68372b, 0x70a4b2, 0x6f3d86, 0x588d43, 0x352879, 0xb8c76f,
              0x6f4f25, 0x433900, 0x9a6759, 0x444444, 0x6c6c6c, 0x9ad284, 0x6c5eb5, 0x959595]),
    ("cga", &[0x000000, 0x55ffff, 0xff55ff, 0xffffff]),
    ("ega", &[0x000000, 0x0000aa, 0x00aa00, 0x00aaaa, 0xaa0000, 0xaa00aa, 0xaa5500, 0xaaaaaa,
              0x555555, 0x5555ff, 0x55ff55, 0x55ffff, 0xff5555, 0xff55ff, 0xffff55, 0xffffff]),
    ("zx-spectrum", &[0x000000, 0x0000d7, 0xd70000, 0xd700d7, 0x00d700, 0x00d7d7, 0xd7d700, 0xd7d7d7,
                      0x0000ff, 0xff0000, 0xff00ff, 0x00ff00, 0x00ffff, 0xffff00, 0xffffff]),
    ("one-bit", &[0x000000, 0xffffff]),
    ("greys", &[0x000000, 0x222222, 0x434343, 0x656565, 0x898989, 0xafafaf, 0xd6d6d6, 0xffffff]),
    ("sepia", &[0x1c110a, 0x45291a, 0x74492c, 0xa67c52, 0xd4b48c, 0xf6ead2]),
    ("prussian", &[0x061a33, 0x0d3a66, 0x1a4775, 0x23649a, 0x5f9bc4, 0xaed0e3, 0xf3f6f0]),
    ("amber", &[0x120800, 0x4a2200, 0x9c5200, 0xf09a10, 0xffe2a0]),
    ("five-inks", &[0xf7f0e1, 0xffd23f, 0xff6f91, 0x1a7fc1, 0x232a5c]),
    ("sunset", &[0x140d2e, 0x3b1a5a, 0x7a2370, 0xbf3468, 0xf0604d, 0xffa14a, 0xffd98a, 0xfff8e6]),
    ("moss", &[0x0e1712, 0x1e3527, 0x35603a, 0x6b8f45, 0xb5bd68, 0xf1ecc3, 0x7a4a2b, 0xc98a4b]),
    ("synthwave", &[0x0a0420, 0x2a0f5c, 0x6a1fd0, 0xff2e9a, 0xff9a5c, 0x12d8f0, 0x0a6aa8, 0xf4fbff]),
];

/// Further names that flags take, each with the name that it stands for. The window keeps these for whole looks.
const ALIASES: [(&str, &str); 3] =
    [("neon", "synthwave"), ("risograph", "five-inks"), ("cyanotype", "prussian")];

impl Default for Palette {
    fn default() -> Self {
        Self::from_hex(BUILT_IN[0].1)
    }
}

impl TryFrom<Vec<Colour>> for Palette {
    type Error = String;

    fn try_from(colours: Vec<Colour>) -> Result<Self, String> {
        match colours.len() {
            1..=Self::MOST_COLOURS => Ok(Self(colours)),
            count => Err(format!("a palette has 1 to {} colours, not {count}", Self::MOST_COLOURS)),
        }
    }
}

impl Palette {
    pub const MOST_COLOURS: usize = 256;

    fn from_hex(colours: &[u32]) -> Self {
        Self(colours.iter().copied().map(Colour::hex).collect())
    }

    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN.iter().map(|(name, colours)| (*name, Self::from_hex(colours)))
    }

    /// The built-in palette of this name or alias, in any case.
    pub fn named(name: &str) -> Option<Self> {
        let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
        let name = alias.map_or(name, |(_, name)| name);
        Self::built_in().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, palette)| palette)
    }

    /// Whether its colours run from dark to light.
    pub fn is_ramp(&self) -> bool {
        self.0.len() > 1 && self.0.is_sorted_by(|darker, lighter| darker.lab()[0] < lighter.lab()[0])
    }

    pub fn colours(&self) -> &[Colour] {
        &self.0
    }
}
