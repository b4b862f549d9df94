//! The colours of cells.

use serde::{Deserialize, Serialize};

use crate::picture::{Colour, Gradient};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Theme {
    pub background: Colour,
    /// From newborn to `age_span` steps old.
    pub ages: Gradient,
    pub age_span: f32,
    /// From just dead to `trail_length` steps ago, while it fades into the background.
    pub trails: Gradient,
    pub trail_length: f32,
}

/// Name, background, ages, trails and trail length.
type Recipe = (&'static str, u32, &'static [u32], &'static [u32], f32);

const BUILT_IN: [Recipe; 14] = [
    (
        "aurora",
        0x080b16,
        &[0xeafff6, 0x5cf2c8, 0x38b6ff, 0x8f7bff],
        &[0x108596, 0x2152c2, 0x3a2cc8, 0x3524b4],
        56.0,
    ),
    ("plain", 0x101216, &[0xf2f4f7], &[0x6a7280], 0.0),
    // The live colour is (0.49, 0.68, 0.71) at an alpha of 0.3, over black.
    ("classic", 0x7dadcf, &[0x253436], &[0x51798c], 0.0),
    ("ember", 0x0c0506, &[0xfff6d6, 0xffc247, 0xff7a2e, 0xd9482b], &[0xe0541c, 0x9c1b30, 0x43114a], 60.0),
    ("neon", 0x0a0420, &[0xffffff, 0x5ff4ff, 0x19b8ff], &[0xe0248e, 0x7a1fd0, 0x2a1590], 36.0),
    ("ocean", 0x03101f, &[0xffffff, 0xb5f5ec, 0xffd58a], &[0x2fb5c4, 0x126aa6, 0x0d3a7a], 140.0),
    ("phosphor", 0x020a04, &[0xe2ffd9, 0x62f76b, 0x22b845], &[0x1f9c3c, 0x0d5a28], 30.0),
    ("gold", 0x0b0907, &[0xfffaf0, 0xf5d488, 0xd6a23e], &[0x9a6d24, 0x54391a], 90.0),
    ("ink", 0xf4eee0, &[0x14161f, 0x14161f, 0xc7352b], &[0x4f6178, 0x93a3b0], 70.0),
    ("poster", 0xf7f0e1, &[0x232a5c, 0x1a7fc1, 0x1a7fc1], &[0xff6f91, 0xffd23f, 0xffd23f], 60.0),
    ("earth", 0x04203f, &[0xffffff, 0xe8d9a0, 0x6fae5c, 0x3a8452], &[0x3fd0d0, 0x1478b8, 0x0d4a8a], 160.0),
    ("chart", 0xcfe2de, &[0x2b3a42, 0x7a5a34, 0xc4a265, 0xe6cb8e], &[0x3f7f8c, 0x7fb0b0], 120.0),
    ("lcd", 0x9bbc0f, &[0x0f380f], &[0x4f7a28], 12.0),
    ("blueprint", 0x0d3a66, &[0xf3f6f0, 0xaed0e3], &[0x5f9bc4, 0x23649a], 30.0),
];

impl Default for Theme {
    fn default() -> Self {
        Self::from_recipe(&BUILT_IN[0])
    }
}

impl Theme {
    fn from_recipe(&(_, background, ages, trails, trail_length): &Recipe) -> Self {
        let (ages, trails) = (Gradient::even(ages), Gradient::even(trails));
        Self { background: Colour::hex(background), ages, age_span: 60.0, trails, trail_length }
    }

    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN.iter().map(|recipe| (recipe.0, Self::from_recipe(recipe)))
    }

    pub fn named(name: &str) -> Option<Self> {
        BUILT_IN.iter().find(|recipe| recipe.0.eq_ignore_ascii_case(name)).map(Self::from_recipe)
    }

    /// Most cells die young, so the first steps get the most of the gradient.
    pub(super) fn live(&self, age: u8) -> Colour {
        self.ages.at((f32::from(age) / self.age_span).sqrt())
    }

    /// The states of a dying cell take the colours of trails, but stay visible to the last.
    pub(super) fn dying(&self, gone: f32) -> Colour {
        self.background.towards(self.trails.at(gone * gone), 1.0 - 0.55 * gone * gone)
    }

    pub(super) fn trail(&self, steps_dead: u8) -> Colour {
        let gone = f32::from(steps_dead) / self.trail_length;
        if gone < 1.0 {
            self.background.towards(self.trails.at(gone), (1.0 - gone).powf(1.2))
        } else {
            self.background
        }
    }

    /// The colour that stands for live cells as a whole.
    pub(super) fn accent(&self) -> Colour {
        self.ages.at(0.6)
    }

    /// The colour of the air around a globe.
    pub(super) fn air(&self) -> Colour {
        if self.trail_length > 0.0 { self.trails.at(0.0).towards(self.accent(), 0.25) } else { self.accent() }
    }

    /// What lies beyond the universe.
    pub(super) fn outside(&self) -> Colour {
        let is_light = self.background.lab()[0] > 50.0;
        self.background.towards(Colour::default(), if is_light { 0.1 } else { 0.55 })
    }
}
