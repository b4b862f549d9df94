//! The soups of Catagolue, which an id and a symmetry give, and the links to its pages.

use sha2::{Digest as _, Sha256};

use super::{Pattern, SmallPattern, SoupSymmetry, Transition};

const SITE: &str = "https://catagolue.hatsya.com";
/// The row and the column of a small pattern at which a soup has its origin.
const ORIGIN: i32 = 16;

/// Takes the column and the row of a cell to those of another.
type CellMap = fn(i32, i32) -> (i32, i32);

/// Which of the 16 by 16 hashed cells a soup is made from.
enum SeedCells {
    All,
    /// Those on or above the diagonal.
    UpperTriangle,
    /// Those, and the ones on or below the diagonal after a move.
    BothTriangles(CellMap),
}

/// The seed cells of a symmetry, and the maps under which they are closed.
fn construction(symmetry: SoupSymmetry, id: &str) -> (SeedCells, &'static [CellMap]) {
    use SeedCells::{All, BothTriangles, UpperTriangle};
    match symmetry.name() {
        "C2_1" => (All, &[|x, y| (-x, -y)]),
        "C2_2" if id.starts_with("l_") => (All, &[|x, y| (-1 - x, -y)]),
        "C2_2" => (All, &[|x, y| (-x, -1 - y)]),
        "C2_4" => (All, &[|x, y| (-1 - x, -1 - y)]),
        "C4_1" => (All, &[|x, y| (y, -x)]),
        "C4_4" => (All, &[|x, y| (y, -1 - x)]),
        "D2_+1" => (All, &[|x, y| (x, -y)]),
        "D2_+2" => (All, &[|x, y| (x, -1 - y)]),
        "D2_x" => (UpperTriangle, &[|x, y| (y, x)]),
        "D4_+1" => (All, &[|x, y| (x, -y), |x, y| (-x, y)]),
        "D4_+2" => (All, &[|x, y| (x, -y), |x, y| (-1 - x, y)]),
        "D4_+4" => (All, &[|x, y| (x, -1 - y), |x, y| (-1 - x, y)]),
        "D4_x1" => (BothTriangles(|x, y| (y, -x)), &[|x, y| (y, x), |x, y| (-y, -x)]),
        "D4_x4" => (BothTriangles(|x, y| (y, -1 - x)), &[|x, y| (y, x), |x, y| (-1 - y, -1 - x)]),
        "D8_1" => (UpperTriangle, &[|x, y| (y, x), |x, y| (y, -x)]),
        "D8_4" => (UpperTriangle, &[|x, y| (y, x), |x, y| (y, -1 - x)]),
        _ => (All, &[]),
    }
}

/// The soup of an id, with its origin in the middle of the small pattern.
pub fn soup(id: &str, symmetry: SoupSymmetry) -> SmallPattern {
    let mut hashed = SmallPattern::default();
    let digest = Sha256::digest(id);
    for (row, &bytes) in hashed.0[ORIGIN as usize..].iter_mut().zip(digest.as_chunks().0) {
        // The highest bit of the first byte is the leftmost cell.
        *row = u32::from(u16::from_be_bytes(bytes)).reverse_bits();
    }
    let (seed_cells, maps) = construction(symmetry, id);
    let upper = || SmallPattern(std::array::from_fn(|y| hashed.0[y] & u32::MAX << y));
    let lower = || SmallPattern(std::array::from_fn(|y| hashed.0[y] & u32::MAX >> (31 - y)));
    let mut cells = match seed_cells {
        SeedCells::All => hashed,
        SeedCells::UpperTriangle => upper(),
        SeedCells::BothTriangles(map) => with_images(upper(), &lower(), map),
    };
    loop {
        let closer = maps.iter().fold(cells, |cells, &map| with_images(cells, &cells, map));
        if closer == cells {
            return cells;
        }
        cells = closer;
    }
}

/// The soup of an id around the origin of the plane.
pub fn soup_pattern(id: &str, symmetry: SoupSymmetry) -> Pattern {
    soup(id, symmetry).pattern().translated((-ORIGIN).into(), (-ORIGIN).into())
}

/// Adds the images of the `moved` cells to some others.
fn with_images(mut cells: SmallPattern, moved: &SmallPattern, map: CellMap) -> SmallPattern {
    for cell in moved.points() {
        let (x, y) = map(cell.x as i32 - ORIGIN, cell.y as i32 - ORIGIN);
        cells.0[(y + ORIGIN) as usize] |= 1 << (x + ORIGIN);
    }
    cells
}

/// A rule as Catagolue spells it, such as `b3s23`.
pub fn rule_name(transition: &Transition) -> String {
    let name = transition.to_string();
    match (transition.near(), &name.split('/').collect::<Vec<_>>()[..]) {
        _ if name.starts_with("MAP") => name,
        (Some(near), [survival, birth, _]) if near.states() > 2 => {
            let suffix = name.trim_start_matches(|letter: char| !letter.is_ascii_uppercase());
            format!("g{}b{birth}s{survival}{suffix}", near.states()).to_lowercase()
        }
        _ => name.replace('/', "").to_lowercase(),
    }
}

/// A rule of Catagolue's as we read it. Only Larger than Life differs, which it spells like `g3r5b34t45s34t58`.
pub fn usual_spelling(name: &str) -> String {
    let letters: String = name.chars().filter(|letter| !letter.is_ascii_digit()).collect();
    let numbers: Vec<&str> = name.split(|letter: char| !letter.is_ascii_digit()).skip(1).collect();
    match (letters.as_str(), &numbers[..]) {
        ("rbtst" | "grbtst", [states @ .., range, least_birth, most_birth, least, most]) => {
            let states = states.first().unwrap_or(&"0");
            format!("R{range},C{states},M1,S{least}..{most},B{least_birth}..{most_birth},NM")
        }
        _ => name.to_owned(),
    }
}

pub fn object_link(apgcode: &str, transition: &Transition) -> String {
    format!("{SITE}/object/{apgcode}/{}", rule_name(transition))
}

pub fn soup_link(id: &str, symmetry: SoupSymmetry, transition: &Transition) -> String {
    format!("{SITE}/hashsoup/{symmetry}/{id}/{}", rule_name(transition))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Clip, Point, Rule, Turn};

    #[test]
    fn a_soup_has_the_bits_of_its_hash_in_reading_order() {
        // The SHA-256 of "abc" begins with ba 78 16 bf.
        let cells = soup_pattern("abc", SoupSymmetry::default()).points();
        let row = |y: i64| -> String {
            (0..16).map(|x| if cells.contains(&Point::new(x, y)) { '1' } else { '0' }).collect()
        };
        assert_eq!([row(0), row(1)], ["1011101001111000", "0001011010111111"]);
        assert_eq!(soup("n_GcpqZ62YqD3310086454", SoupSymmetry::default()).points().count(), 138);
    }

    #[test]
    fn each_soup_has_the_order_and_the_centre_of_its_symmetry() {
        for symmetry in SoupSymmetry::all() {
            let name = symmetry.name();
            let mut clip = Clip::tight(soup_pattern("k_test1", symmetry)).unwrap();
            let area = clip.area();
            let start = clip.cells_from(Point::default());
            let mut order = 0;
            for orientation in 0..8 {
                clip = clip.turned(if orientation % 4 == 0 { Turn::FlipLeftRight } else { Turn::Clockwise });
                order += u32::from(clip.cells_from(Point::default()) == start);
            }
            assert_eq!(order.to_string(), name[1..2], "{name}");
            if name.len() > 2 && !name.starts_with("D2") {
                let cells_at_centre = (2 - area.width() % 2) * (2 - area.height() % 2);
                assert!(name.ends_with(&cells_at_centre.to_string()), "{name}");
            }
        }
    }

    #[test]
    fn links_spell_the_rule_as_catagolue_does() {
        let tlife = "B3/S2-i34q".parse::<Rule>().unwrap().transition;
        assert_eq!(object_link("xq5_27", &tlife), "https://catagolue.hatsya.com/object/xq5_27/b3s2-i34q");
        assert_eq!(
            soup_link("k_a7", "D2_+1".parse().unwrap(), &Rule::default().transition),
            "https://catagolue.hatsya.com/hashsoup/D2_+1/k_a7/b3s23"
        );
    }
}
