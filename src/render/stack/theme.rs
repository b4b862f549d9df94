//! The colours of cells.

use crate::picture::{Colour, Gradient};

const AURORA: Recipe =
    ("aurora", 0x080b16, &[0xf2fff9, 0x6cf5cf, 0x52c4ff, 0xae9bff], &[0x0c4f60, 0x153478, 0x231a70], 40.0);

settings! {
    pub struct Theme {
        /// The colour of empty cells
        background: Colour = Colour::hex(AURORA.1), "Background";
        /// The colours of a cell from birth to old age
        ages: Gradient = Gradient::even(AURORA.2), "Ages";
        /// Steps that a cell takes to reach its last colour
        age_span: f32 = 60.0, "Age span", 1.0..=250.0, 0, "";
        /// The colours that a dead cell fades through
        trails: Gradient = Gradient::even(AURORA.3), "Trails";
        /// Steps that a dead cell takes to fade
        trail_length: f32 = AURORA.4, "Trail length", 0.0..=250.0, 0, "";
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

/// Name, background, ages, trails and trail length.
type Recipe = (&'static str, u32, &'static [u32], &'static [u32], f32);

const TEACHING: &str = "teaching";

/// The faintest live cell stands out from the background far more than any trail.
const BUILT_IN: [Recipe; 15] = [
    AURORA,
    ("plain", 0x101216, &[0xf2f4f7], &[0x5a6270], 0.0),
    // The live colour is (0.49, 0.68, 0.71) at an alpha of 0.3, over black.
    ("classic", 0x7dadcf, &[0x253436], &[0x5a84a0], 0.0),
    ("ember", 0x0c0506, &[0xfff6d6, 0xffc94f, 0xff9436, 0xff7438], &[0x741e0e, 0x521022, 0x2a0b34], 48.0),
    ("neon", 0x0a0420, &[0xffffff, 0x5ff4ff, 0x3cc8ff], &[0x9a1468, 0x4d1590, 0x1e1068], 30.0),
    ("ocean", 0x03101f, &[0xffffff, 0xb5f5ec, 0xffd58a], &[0x146a80, 0x0e4a80, 0x0a2c60], 110.0),
    ("phosphor", 0x020a04, &[0xe2ffd9, 0x62f76b, 0x38d658], &[0x115c24, 0x083818], 24.0),
    ("gold", 0x0b0907, &[0xfffaf0, 0xf5d488, 0xe0ae4a], &[0x6b4a18, 0x3c2812], 70.0),
    ("ink", 0xf4eee0, &[0x14161f, 0x14161f, 0xb82a22], &[0xa3afb8, 0xc6ccc9], 60.0),
    ("poster", 0xf7f0e1, &[0x232a5c, 0x232a5c, 0x1a70b4], &[0xff9aa8, 0xffd23f, 0xffd23f], 44.0),
    ("earth", 0x04203f, &[0xffffff, 0xe8d9a0, 0x9ccb70, 0x74bd70], &[0x12648c, 0x0e5090, 0x0a3c78], 140.0),
    ("chart", 0xcfe2de, &[0x22323a, 0x5c4226, 0x84622f], &[0x8db6b8, 0xaccbc8], 100.0),
    ("lcd", 0x9bbc0f, &[0x0f380f], &[0x6e9418], 8.0),
    ("blueprint", 0x0d3a66, &[0xf3f6f0, 0xc4dfee], &[0x3f7cad, 0x23649a], 24.0),
    (TEACHING, 0xfbfaf6, &[0x1f2a44], &[0xc8ccd4], 0.0),
];

impl Theme {
    fn from_recipe(&(name, background, ages, trails, trail_length): &Recipe) -> Self {
        let (ages, trails) = (Gradient::even(ages), Gradient::even(trails));
        Self {
            background: Colour::hex(background),
            ages,
            trails,
            trail_length,
            marks: name == TEACHING,
            ..Self::default()
        }
    }

    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN.iter().map(|recipe| (recipe.0, Self::from_recipe(recipe)))
    }

    pub fn named(name: &str) -> Option<Self> {
        BUILT_IN.iter().find(|recipe| recipe.0.eq_ignore_ascii_case(name)).map(Self::from_recipe)
    }

    /// How many steps build up the ages and trails.
    pub fn memory_steps(&self) -> u32 {
        let ageing = if self.ages.is_flat() { 0.0 } else { self.age_span };
        ageing.max(self.trail_length).ceil() as u32
    }

    /// Most cells die young, so the first steps get the most of the gradient.
    pub fn live(&self, age: u8) -> Colour {
        self.ages.at((f32::from(age) / self.age_span).sqrt())
    }

    /// The states of a dying cell take the colours of trails, but stay visible to the last.
    pub fn fading(&self, gone: f32) -> Colour {
        let trail = self.background.towards(self.trails.at(gone * gone), 1.0 - 0.55 * gone * gone);
        trail.towards(self.accent(), 0.35 * (1.0 - gone))
    }

    pub fn trail(&self, steps_dead: u8) -> Colour {
        let gone = f32::from(steps_dead) / self.trail_length;
        if gone < 1.0 {
            self.background.towards(self.trails.at(gone), (1.0 - gone).powf(1.2))
        } else {
            self.background
        }
    }

    /// The colour that stands for live cells as a whole.
    pub fn accent(&self) -> Colour {
        self.ages.at(0.6)
    }

    /// The colour of the air around a globe.
    pub fn air(&self) -> Colour {
        if self.trail_length > 0.0 { self.trails.at(0.0).towards(self.accent(), 0.25) } else { self.accent() }
    }

    /// What lies beyond the universe.
    pub fn outside(&self) -> Colour {
        let is_light = self.background.lab()[0] > 50.0;
        self.background.towards(Colour::default(), if is_light { 0.1 } else { 0.55 })
    }
}
