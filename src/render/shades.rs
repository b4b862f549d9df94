//! How bright a block of cells is drawn.
//!
//! Life is sparse, so a block that gave off only the light of its cells would fade to the background as the view zooms
//! out. Two things keep it readable. Its shade rises steeply with its first few cells, which still tells ash from a busy
//! soup. And a block that stands in open space, such as a glider or the wire of a machine, gets a boost towards its full
//! colour, which a filled field does not.

use crate::picture::saturate;

/// A block looks for open space at the eight places that are this many blocks away, straight and diagonally.
pub const PROBE_DISTANCE: usize = 3;
/// So many of those places are empty along the straight edge of a filled field, which gets no boost.
pub const EMPTY_PROBES_AT_EDGE: u32 = 3;
/// Each further empty place adds one step of boost, up to this many. A thin line has them all.
pub const MOST_BOOST_STEPS: u32 = 3;

/// How far a block of this level and coverage lies from the background towards its ink, out of 255, in light.
pub fn shade(coverage: u8, level: u32, is_ground_light: bool) -> u8 {
    if coverage == 0 {
        return 0;
    }
    let share = f32::from(coverage) / 255.0;
    // The curve steepens over the first levels, so that the picture does not jump as the view zooms through them. From
    // half full on, a block gives off just the light of its cells.
    let exponent = [1.0, 0.75, 0.55, 0.4][level.min(3) as usize];
    let lifted = share.max(0.5 * (2.0 * share).powf(exponent));
    // Dark cells on a light ground need a larger share to be seen.
    let faintest: f32 = if is_ground_light { 0.3 } else { 0.07 };
    saturate::byte(255.0 * (lifted.powi(4) + faintest.powi(4)).powf(0.25))
}

/// How far one step of boost takes a block of this level towards its full colour, out of 256, in light.
pub fn boost_step(level: u32) -> u32 {
    [0, 12, 36, 54, 72][level.min(4) as usize]
}
