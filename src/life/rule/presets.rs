//! Well-known rules by name.

use super::Transition;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    rule: &'static str,
    pub description: &'static str,
    /// The side and the density of a soup that shows the rule off.
    pub soup: (u32, f64),
}

const fn preset(
    name: &'static str,
    rule: &'static str,
    soup: (u32, f64),
    description: &'static str,
) -> Preset {
    Preset { name, rule, description, soup }
}

const LIFE_LIKE: &[Preset] = &[
    preset("Life", "B3/S23", (256, 0.5), "Conway's rule: chaos that settles into ash and gliders."),
    preset("HighLife", "B36/S23", (256, 0.5), "Much like Life, with a small pattern that copies itself."),
    preset("Day & Night", "B3678/S34678", (256, 0.5), "Live and dead regions behave alike."),
    preset("Seeds", "B2/S", (16, 0.2), "No cell survives, yet nearly everything explodes."),
    preset("Life without Death", "B3/S012345678", (24, 0.2), "An ink blot that sends out ladders."),
    preset("Maze", "B3/S12345", (24, 0.4), "Grows into a maze of corridors."),
    preset("Coral", "B3/S45678", (64, 0.45), "Slow, solid growth with a ragged edge."),
    preset("Diamoeba", "B35678/S5678", (256, 0.5), "Solid diamonds with restless borders."),
    preset("Morley", "B368/S245", (256, 0.5), "Settles quickly, leaving slow spaceships and puffers."),
    preset("Replicator", "B1357/S1357", (8, 0.5), "Every pattern turns into copies of itself."),
    preset("2x2", "B36/S125", (256, 0.4), "Patterns of 2 by 2 blocks stay made of such blocks."),
    preset("Anneal", "B4678/S35678", (512, 0.5), "Regions merge and their borders straighten."),
    preset("Serviettes", "B234/S", (2, 1.0), "A block grows into a patterned rug."),
    preset("Long Life", "B345/S5", (32, 0.5), "Small oscillators with very long periods."),
    preset(
        "AntiLife",
        "B0123478/S01234678",
        (256, 0.5),
        "Life with its colours reversed, shown reversed again.",
    ),
];

const OTHER_NEIGHBOURHOODS: &[Preset] = &[
    preset("tlife", "B3/S2-i34q", (256, 0.5), "Close to Life, with a common T-shaped spaceship."),
    preset("Just Friends", "B2-a/S12", (256, 0.2), "Two parents give birth unless they are adjacent."),
    preset("Hex Life", "B2/S34H", (128, 0.4), "On hexagons, soups leave many small oscillators."),
    preset("Snowflake", "B1/S0123456H", (1, 1.0), "On hexagons, one cell grows into a snow crystal."),
    preset("Fredkin", "B13/S13V", (8, 0.5), "The parity of four neighbours, which copies any pattern."),
    preset("Rule 30", "W30", (1, 1.0), "One-dimensional chaos, drawn row by row."),
    preset("Rule 110", "W110", (1, 1.0), "A one-dimensional rule that can compute, drawn row by row."),
];

const GENERATIONS: &[Preset] = &[
    preset("Brian's Brain", "/2/3", (128, 0.3), "Cells fire, rest and fire again; nearly everything flies."),
    preset("Star Wars", "345/2/4", (128, 0.4), "Fixed structures that shoot streams of ships."),
    preset("Frogs", "12/34/3", (256, 0.4), "Chaos full of small, hopping ships."),
    preset("Fireworks", "2/13/21", (32, 0.1), "Bursts with long, fading tails."),
    preset("Lava", "12345/45678/8", (128, 0.5), "A molten mass that spreads slowly."),
    preset("Bloomerang", "234/34678/24", (128, 0.4), "Soft, curling fronts."),
    preset("Banners", "2367/3457/5", (64, 0.4), "Spreading chaos with flag-like streaks."),
    preset("Caterpillars", "124567/378/4", (256, 0.4), "Chaos with crawling, segmented shapes."),
    preset("Sticks", "3456/2/6", (128, 0.4), "Ships that leave straight bars behind."),
    preset("Transers", "345/26/5", (128, 0.4), "Ships and puffers that fill the plane."),
];

const LARGER_THAN_LIFE: &[Preset] = &[
    preset(
        "Bosco's Rule",
        "R5,C0,M1,S34..58,B34..45,NM",
        (384, 0.5),
        "Hollow blobs, called bugs, glide and collide.",
    ),
    preset("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", (512, 0.5), "Larger, smoother bugs."),
    preset(
        "Majority",
        "R4,C0,M1,S41..81,B41..81,NM",
        (512, 0.5),
        "Each cell joins the majority, until islands freeze.",
    ),
    preset("Waffle", "R7,C0,M1,S100..200,B75..170,NM", (48, 0.5), "Grows a lattice of small holes."),
    preset("Globe", "R8,C0,M0,S163..223,B74..252,NM", (48, 0.5), "A round, rippling mass that expands."),
    preset("Gnarl", "R1,C0,M1,S1..1,B1..1,NN", (2, 1.0), "Knotted, symmetric growth from a tiny seed."),
    preset(
        "ModernArt",
        "R10,C255,M1,S2..3,B3..3,NM",
        (64, 0.005),
        "Overlapping panes that fade through 255 states.",
    ),
];

impl Preset {
    pub const FAMILIES: [(&str, &[Self]); 4] = [
        ("Life-like", LIFE_LIKE),
        ("Other neighbourhoods", OTHER_NEIGHBOURHOODS),
        ("Generations", GENERATIONS),
        ("Larger than Life", LARGER_THAN_LIFE),
    ];

    pub fn all() -> impl Iterator<Item = &'static Self> {
        Self::FAMILIES.into_iter().flat_map(|(_, presets)| presets)
    }

    /// Case, spaces and punctuation do not matter.
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        let simplified = |name: &str| {
            name.to_ascii_lowercase().replace('&', "and").replace([' ', '\'', '’', '-', '_'], "")
        };
        let name = match &*simplified(name) {
            "conway" | "conwayslife" => "life".to_owned(),
            "bosco" | "bugs" => "boscosrule".to_owned(),
            "move" => "morley".to_owned(),
            name => name.to_owned(),
        };
        Self::all().find(|preset| simplified(preset.name) == name)
    }

    pub fn transition(&self) -> Transition {
        self.rule.parse().expect("a test reads every preset")
    }
}
