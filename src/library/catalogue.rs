//! The built-in patterns. Each file holds a name, a credit and a description; the claims are here.

use super::Claim::{
    self, Catalyst, Conduit, Eats, Grows, Gun, Period, Puffer, Reflects, Repeats, Settles, Spaceship,
    StillLife, Vanishes,
};
use super::Entry;
use crate::formats;
use crate::life::Motion;

macro_rules! rle {
    ($name:literal) => {
        include_bytes!(concat!("../../assets/patterns/", $name, ".rle"))
    };
}

const CATALOGUE: &[(&[u8], Claim)] = &[
    (rle!("block"), StillLife),
    (rle!("beehive"), StillLife),
    (rle!("loaf"), StillLife),
    (rle!("boat"), StillLife),
    (rle!("tub"), StillLife),
    (rle!("pond"), StillLife),
    (rle!("ship"), StillLife),
    (rle!("barge"), StillLife),
    (rle!("long-boat"), StillLife),
    (rle!("mango"), StillLife),
    (rle!("snake"), StillLife),
    (rle!("aircraft-carrier"), StillLife),
    (rle!("eater-1"), StillLife),
    (rle!("eater-2"), StillLife),
    (rle!("blinker"), Period(2)),
    (rle!("toad"), Period(2)),
    (rle!("beacon"), Period(2)),
    (rle!("clock"), Period(2)),
    (rle!("phoenix"), Period(2)),
    (rle!("pulsar"), Period(3)),
    (rle!("caterer"), Period(3)),
    (rle!("jam"), Period(3)),
    (rle!("mold"), Period(4)),
    (rle!("mazing"), Period(4)),
    (rle!("pinwheel"), Period(4)),
    (rle!("octagon-2"), Period(5)),
    (rle!("fumarole"), Period(5)),
    (rle!("unix"), Period(6)),
    (rle!("burloaferimeter"), Period(7)),
    (rle!("figure-eight"), Period(8)),
    (rle!("koks-galaxy"), Period(8)),
    (rle!("snacker"), Period(9)),
    (rle!("tumbler"), Period(14)),
    (rle!("pentadecathlon"), Period(15)),
    (rle!("achims-p16"), Period(16)),
    (rle!("queen-bee-shuttle"), Period(30)),
    (rle!("twin-bees-shuttle"), Period(46)),
    (rle!("gabriels-p138"), Period(138)),
    (rle!("glider"), Spaceship(Motion::new(1, 1, 4))),
    (rle!("lightweight-spaceship"), Spaceship(Motion::new(-2, 0, 4))),
    (rle!("middleweight-spaceship"), Spaceship(Motion::new(-2, 0, 4))),
    (rle!("heavyweight-spaceship"), Spaceship(Motion::new(-2, 0, 4))),
    (rle!("schick-engine"), Spaceship(Motion::new(-6, 0, 12))),
    (rle!("coe-ship"), Spaceship(Motion::new(8, 0, 16))),
    (rle!("turtle"), Spaceship(Motion::new(-1, 0, 3))),
    (rle!("dart"), Spaceship(Motion::new(0, -1, 3))),
    (rle!("canada-goose"), Spaceship(Motion::new(-1, -1, 4))),
    (rle!("spider"), Spaceship(Motion::new(0, -1, 5))),
    (rle!("dragon"), Spaceship(Motion::new(-1, 0, 6))),
    (rle!("sir-robin"), Spaceship(Motion::new(-1, -2, 6))),
    (rle!("loafer"), Spaceship(Motion::new(-1, 0, 7))),
    (rle!("weekender"), Spaceship(Motion::new(0, -2, 7))),
    (rle!("lobster"), Spaceship(Motion::new(-1, -1, 7))),
    (rle!("copperhead"), Spaceship(Motion::new(0, -1, 10))),
    (rle!("gosper-glider-gun"), Gun(30)),
    (rle!("period-24-glider-gun"), Gun(24)),
    (rle!("period-44-mwss-gun"), Gun(44)),
    (rle!("new-gun"), Gun(46)),
    (rle!("bi-gun"), Gun(46)),
    (rle!("ak-94"), Gun(94)),
    (rle!("b-52-bomber"), Gun(104)),
    (rle!("simkin-glider-gun"), Gun(120)),
    (rle!("snark"), Catalyst),
    (rle!("snark-with-glider"), Reflects(90)),
    (rle!("buckaroo"), Reflects(90)),
    (rle!("p4-bumper"), Reflects(90)),
    (rle!("p8-bouncer"), Reflects(90)),
    (rle!("rectifier"), Reflects(180)),
    (rle!("eater-1-with-glider"), Eats),
    (rle!("eater-5"), Eats),
    (rle!("r64"), Conduit(64)),
    (rle!("fx77"), Conduit(77)),
    (rle!("l112"), Conduit(112)),
    (rle!("f117"), Conduit(117)),
    (rle!("puffer-1"), Puffer(Motion::new(0, -64, 128))),
    (rle!("blinker-puffer"), Puffer(Motion::new(-4, 0, 8))),
    (rle!("pufferfish"), Puffer(Motion::new(0, -6, 12))),
    (rle!("space-rake"), Puffer(Motion::new(10, 0, 20))),
    (rle!("backrake"), Puffer(Motion::new(0, -4, 8))),
    (rle!("noahs-ark"), Puffer(Motion::new(-112, -112, 1344))),
    (rle!("r-pentomino"), Settles(1103)),
    (rle!("century"), Settles(103)),
    (rle!("herschel"), Settles(128)),
    (rle!("b-heptomino"), Settles(148)),
    (rle!("pi-heptomino"), Settles(173)),
    (rle!("gliders-by-the-dozen"), Settles(184)),
    (rle!("thunderbird"), Settles(243)),
    (rle!("diehard"), Vanishes(130)),
    (rle!("multum-in-parvo"), Settles(3933)),
    (rle!("acorn"), Settles(5206)),
    (rle!("rabbits"), Settles(17331)),
    (rle!("wireworld-clock"), Repeats(10)),
    (rle!("wireworld-diodes"), Repeats(10)),
    (rle!("langtons-ant"), Grows { after: 11_000, cells: 834 }),
    (rle!("langtons-loop"), Grows { after: 151, cells: 171 }),
];

/// Reads all the built-in patterns. Their groups come in the order of `Group::ALL`.
pub fn built_in() -> Vec<Entry> {
    let entry = |&(text, claim): &(&[u8], Claim)| {
        let reading = formats::read(text, None).expect("the tests read every built-in pattern");
        Entry::new(reading.pattern, "", Some(claim))
    };
    CATALOGUE.iter().map(entry).collect()
}

/// The file of a built-in pattern. Case, spaces and punctuation do not matter.
pub fn file_named(name: &str) -> Option<&'static [u8]> {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let index = built_in().iter().position(|entry| letters(&entry.name) == letters(name))?;
    let (file, _) = CATALOGUE[index];
    Some(file)
}
