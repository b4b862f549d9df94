//! The colours of cells.

use crate::picture::{Colour, Gradient};

/// The default theme.
const POLAR: BuiltInTheme = BuiltInTheme {
    name: "polar",
    background: 0x080b16,
    ages: &[0xf2fff9, 0x6cf5cf, 0x52c4ff, 0xae9bff],
    trails: &[0x0c4f60, 0x153478, 0x231a70],
    trail_length: 40.0,
};

settings! {
    /// The colours of cells by their age, and of the trails that they leave. The blocks' memories know nothing of
    /// it, so it can change between two pictures without losing them.
    pub struct Theme {
        /// The colour of empty cells
        background: Colour = Colour::hex(POLAR.background), "Background";
        /// The colours of a cell from birth to old age
        ages: Gradient = Gradient::even(POLAR.ages), "Ages";
        /// Steps that a cell takes to reach its last colour
        age_span: f32 = 60.0, "Age span", 1.0..=250.0, 0, "";
        /// The colours that a dead cell fades through
        trails: Gradient = Gradient::even(POLAR.trails), "Trails";
        /// Steps that a dead cell takes to fade
        trail_length: f32 = POLAR.trail_length, "Trail length", 0.0..=250.0, 0, "";
        /// Under a rule with more than two states, the colour of each from state 1 on. The rest keep theirs
        states: Vec<Colour> = Vec::new(), "States";
        /// Marks the cells that are about to be born and to die
        marks: bool = false, "Mark births and deaths";
        /// The mark of a cell that is about to be born
        born: Colour = Colour::hex(0xb4e6b0), "To be born";
        /// The mark of a cell that is about to die
        dying: Colour = Colour::hex(0xd6453a), "To die";
    }
}

/// What sets a built-in theme apart, with colours as `0xrrggbb`.
struct BuiltInTheme {
    name: &'static str,
    background: u32,
    ages: &'static [u32],
    trails: &'static [u32],
    trail_length: f32,
}

/// The stops of a ramp lie at least this far apart.
const MIN_RAMP_STEP: f32 = 0.12;

/// The one built-in theme that marks births and deaths.
const CLASSROOM: &str = "classroom";

/// In each of these, the faintest live cell stands out from the background far more than any trail.
const BUILT_IN: [BuiltInTheme; 25] = [
    POLAR,
    BuiltInTheme {
        name: "plain",
        background: 0x101216,
        ages: &[0xf2f4f7],
        trails: &[0x5a6270],
        trail_length: 0.0,
    },
    // The live colour is (0.49, 0.68, 0.71) at an alpha of 0.3, over black.
    BuiltInTheme {
        name: "classic",
        background: 0x7dadcf,
        ages: &[0x253436],
        trails: &[0x5a84a0],
        trail_length: 0.0,
    },
    BuiltInTheme {
        name: "fire",
        background: 0x0c0506,
        ages: &[0xfff6d6, 0xffc94f, 0xff9436, 0xff7438],
        trails: &[0x741e0e, 0x521022, 0x2a0b34],
        trail_length: 48.0,
    },
    BuiltInTheme {
        name: "electric",
        background: 0x0a0420,
        ages: &[0xffffff, 0x5ff4ff, 0x3cc8ff],
        trails: &[0x9a1468, 0x4d1590, 0x1e1068],
        trail_length: 30.0,
    },
    // Flame and argon are fire and electric with coloured newborn cells, so that a fresh drawing is not white under a glow.
    BuiltInTheme {
        name: "flame",
        background: 0x0c0506,
        ages: &[0xffb43c, 0xffc94f, 0xff9436, 0xff7438],
        trails: &[0x741e0e, 0x521022, 0x2a0b34],
        trail_length: 48.0,
    },
    BuiltInTheme {
        name: "argon",
        background: 0x0a0420,
        ages: &[0x58f0ff, 0x5ff4ff, 0x3cc8ff],
        trails: &[0x9a1468, 0x4d1590, 0x1e1068],
        trail_length: 30.0,
    },
    BuiltInTheme {
        name: "ocean",
        background: 0x03101f,
        ages: &[0xffffff, 0xb5f5ec, 0xffd58a],
        trails: &[0x146a80, 0x0e4a80, 0x0a2c60],
        trail_length: 110.0,
    },
    BuiltInTheme {
        name: "phosphor",
        background: 0x020a04,
        ages: &[0xe2ffd9, 0x62f76b, 0x38d658],
        trails: &[0x115c24, 0x083818],
        trail_length: 24.0,
    },
    BuiltInTheme {
        name: "gold",
        background: 0x0b0907,
        ages: &[0xfffaf0, 0xf5d488, 0xe0ae4a],
        trails: &[0x6b4a18, 0x3c2812],
        trail_length: 70.0,
    },
    BuiltInTheme {
        name: "paper",
        background: 0xf4eee0,
        ages: &[0x14161f, 0x14161f, 0xb82a22],
        trails: &[0xa3afb8, 0xc6ccc9],
        trail_length: 60.0,
    },
    BuiltInTheme {
        name: "poster",
        background: 0xf7f0e1,
        ages: &[0x232a5c, 0x232a5c, 0x1a70b4],
        trails: &[0xff9aa8, 0xffd23f, 0xffd23f],
        trail_length: 44.0,
    },
    BuiltInTheme {
        name: "earth",
        background: 0x04203f,
        ages: &[0xffffff, 0xe8d9a0, 0x9ccb70, 0x74bd70],
        trails: &[0x12648c, 0x0e5090, 0x0a3c78],
        trail_length: 140.0,
    },
    BuiltInTheme {
        name: "chart",
        background: 0xcfe2de,
        ages: &[0x22323a, 0x5c4226, 0x84622f],
        trails: &[0x8db6b8, 0xaccbc8],
        trail_length: 100.0,
    },
    BuiltInTheme {
        name: "lcd",
        background: 0x9bbc0f,
        ages: &[0x0f380f],
        trails: &[0x6e9418],
        trail_length: 8.0,
    },
    BuiltInTheme {
        name: "navy",
        background: 0x0d3a66,
        ages: &[0xf3f6f0, 0xc4dfee],
        trails: &[0x3f7cad, 0x23649a],
        trail_length: 24.0,
    },
    BuiltInTheme {
        name: "lagoon",
        background: 0x123f4a,
        ages: &[0xffd166, 0xff8f66, 0xff7d8e],
        trails: &[0x1b747c, 0x17606e],
        trail_length: 40.0,
    },
    BuiltInTheme {
        name: "velvet",
        background: 0x2a1116,
        ages: &[0xffd970, 0xf0b840, 0xd89428],
        trails: &[0x5a2020, 0x401820],
        trail_length: 50.0,
    },
    BuiltInTheme {
        name: "coral",
        background: 0xf3e9d8,
        ages: &[0xdd3f2b, 0xc22d3a, 0x7d2248],
        trails: &[0xf4b068, 0xf4c883],
        trail_length: 60.0,
    },
    BuiltInTheme {
        name: "mint",
        background: 0xdfeee9,
        ages: &[0x0a93b0, 0x2580d6, 0x6a5ae0],
        trails: &[0xa8dcd3, 0xbfe3dd],
        trail_length: 30.0,
    },
    BuiltInTheme {
        name: "chalk",
        background: 0xe9e4da,
        ages: &[0x8a8378],
        trails: &[0xcfc8bb],
        trail_length: 80.0,
    },
    BuiltInTheme {
        name: "dusk",
        background: 0x0b1026,
        ages: &[0xfff2b8, 0xffc85e, 0xffae8a],
        trails: &[0xc22f70, 0x7a2fb0, 0x1f3f9a],
        trail_length: 70.0,
    },
    BuiltInTheme {
        name: "candy",
        background: 0xf2ede4,
        ages: &[0xf0483e, 0xe08a00, 0x18a999, 0x2b5bd7],
        trails: &[0xdcd0bd],
        trail_length: 20.0,
    },
    BuiltInTheme {
        name: "slate",
        background: 0x2f3b52,
        ages: &[0xffd23f, 0xff8f4d, 0xff7080],
        trails: &[0x46608c, 0x3a4a6c],
        trail_length: 30.0,
    },
    BuiltInTheme {
        name: CLASSROOM,
        background: 0xfbfaf6,
        ages: &[0x1f2a44],
        trails: &[0xc8ccd4],
        trail_length: 0.0,
    },
];

impl Theme {
    /// Further names that flags take, each with the name that it stands for. The window keeps these for whole looks.
    pub const ALIASES: [(&str, &str); 6] = [
        ("aurora", "polar"),
        ("ember", "fire"),
        ("neon", "electric"),
        ("ink", "paper"),
        ("blueprint", "navy"),
        ("teaching", "classroom"),
    ];

    fn from_built_in(theme: &BuiltInTheme) -> Self {
        Self {
            background: Colour::hex(theme.background),
            ages: Gradient::even(theme.ages),
            trails: Gradient::even(theme.trails),
            trail_length: theme.trail_length,
            marks: theme.name == CLASSROOM,
            ..Self::default()
        }
    }

    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN.iter().map(|theme| (theme.name, Self::from_built_in(theme)))
    }

    /// The built-in theme of this name or alias, in any case.
    pub fn named(name: &str) -> Option<Self> {
        let alias = Self::ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
        let name = alias.map_or(name, |(_, name)| name);
        BUILT_IN.iter().find(|theme| theme.name.eq_ignore_ascii_case(name)).map(Self::from_built_in)
    }

    /// How many steps build up the ages and trails.
    pub fn memory_steps(&self) -> u32 {
        let ageing = if self.ages.is_flat() { 0.0 } else { self.age_span };
        ageing.max(self.trail_length).ceil() as u32
    }

    /// The colour of a live cell. Most cells die young, so the first steps get the most of the gradient.
    pub fn live(&self, age: u8) -> Colour {
        self.ages.at((f32::from(age) / self.age_span).sqrt())
    }

    /// The colour of a dying cell that is this share of the way to dead. It is like a trail's, but visible to the last.
    pub fn fading(&self, gone: f32) -> Colour {
        let trail = self.background.towards(self.trails.at(gone * gone), 1.0 - 0.55 * gone * gone);
        trail.towards(self.accent(), 0.35 * (1.0 - gone))
    }

    /// The colour of a cell that died so many steps ago.
    pub fn trail(&self, steps_dead: u8) -> Colour {
        let gone = f32::from(steps_dead) / self.trail_length;
        if gone < 1.0 {
            self.background.towards(self.trails.at(gone), self.trail_strength(steps_dead))
        } else {
            self.background
        }
    }

    /// How much of a trail shows after so many steps, from 0 to 1.
    pub fn trail_strength(&self, steps_dead: u8) -> f32 {
        let gone = f32::from(steps_dead) / self.trail_length;
        if gone < 1.0 { (1.0 - gone).powf(1.2) } else { 0.0 }
    }

    /// The theme's colours from dark to light, each at its own lightness, for a gradient map.
    pub fn ramp(&self) -> Gradient {
        let mut colours =
            [self.background, self.ages.at(0.0), self.ages.at(0.5), self.ages.at(1.0), self.trails.at(0.0)];
        colours.sort_by(|a, b| a.lab()[0].total_cmp(&b.lab()[0]));
        let darkest = colours[0].lab()[0];
        let span = (colours[colours.len() - 1].lab()[0] - darkest).max(1.0);
        let mut stops: Vec<(f32, Colour)> = colours
            .iter()
            .map(|&colour| (((colour.lab()[0] - darkest) / span * 100.0).round() / 100.0, colour))
            .collect();
        // Colours of about one lightness would make a sudden step.
        stops.dedup_by(|later, earlier| later.0 - earlier.0 < MIN_RAMP_STEP);
        Gradient { stops }
    }

    /// The colour that stands for live cells as a whole.
    pub fn accent(&self) -> Colour {
        self.ages.at(0.6)
    }

    /// The colour of the air around a globe.
    pub fn air(&self) -> Colour {
        if self.trail_length > 0.0 { self.trails.at(0.0).towards(self.accent(), 0.25) } else { self.accent() }
    }

    /// The colour of what lies beyond a bounded grid, or beside a shape.
    pub fn outside(&self) -> Colour {
        self.background.towards(Colour::default(), if self.background.is_light() { 0.1 } else { 0.55 })
    }
}
