//! Tiles of thresholds for ordered dithering. Each byte value occurs equally often.

use std::sync::LazyLock;

pub const SIDE: usize = 64;
pub type Thresholds = [[u8; SIDE]; SIDE];

/// Bayer's 16 by 16 matrix, repeated to fill the tile.
pub static BAYER: LazyLock<Thresholds> = LazyLock::new(|| {
    let digit = |x: usize, y: usize, bit: usize| (((x ^ y) >> bit & 1) * 2 + (y >> bit & 1)) << (6 - 2 * bit);
    std::array::from_fn(|y| std::array::from_fn(|x| (0..4).map(|bit| digit(x, y, bit)).sum::<usize>() as u8))
});

/// Blue noise. It ranks the places by always filling the emptiest one, as in Ulichney's void-and-cluster method.
/// Whole numbers keep the result the same on every machine.
pub static BLUE_NOISE: LazyLock<Thresholds> = LazyLock::new(|| {
    const REACH: usize = 7;
    // Crowding starts uneven, or the first points would fall on a lattice.
    let unevenness =
        |place: u32| (place.wrapping_mul(0x9e37_79b9).rotate_left(15) ^ place).wrapping_mul(0x85eb_ca6b);
    let mut crowding: Vec<u32> = (0..(SIDE * SIDE) as u32).map(|place| unevenness(place) >> 18).collect();
    // A Gaussian with a deviation of 1.6, by squared distance.
    let falloff: Vec<u32> =
        std::iter::successors(Some(1 << 20), |last| Some(last * 211 / 256)).take(128).collect();
    let mut thresholds = [[0; SIDE]; SIDE];
    for rank in 0..SIDE * SIDE {
        let emptiest = (0..SIDE * SIDE).min_by_key(|&place| crowding[place]).unwrap_or_default();
        let x = emptiest % SIDE;
        let y = emptiest / SIDE;
        thresholds[y][x] = (rank * 256 / (SIDE * SIDE)) as u8;
        for down in 0..=2 * REACH {
            for across in 0..=2 * REACH {
                let row = (y + down + SIDE - REACH) % SIDE;
                let column = (x + across + SIDE - REACH) % SIDE;
                let squared_distance = down.abs_diff(REACH).pow(2) + across.abs_diff(REACH).pow(2);
                crowding[row * SIDE + column] += falloff[squared_distance];
            }
        }
        // A place that has its rank is never the emptiest again.
        crowding[emptiest] = 1 << 31;
    }
    thresholds
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_threshold_occurs_equally_often_and_each_small_square_holds_its_share() {
        for thresholds in [&*BAYER, &*BLUE_NOISE] {
            let mut counts = [0; 256];
            for &value in thresholds.as_flattened() {
                counts[usize::from(value)] += 1;
            }
            assert_eq!(counts, [16; 256]);
            for (rows, left) in thresholds.chunks(8).flat_map(|rows| (0..8).map(move |n| (rows, 8 * n))) {
                let dark =
                    rows.iter().flat_map(|row| &row[left..left + 8]).filter(|&&value| value < 64).count();
                assert!((13..=19).contains(&dark), "{dark} of 64");
            }
        }
    }
}
