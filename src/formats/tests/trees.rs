//! Macrocell files that are too large to expand.

use super::{plain, reading, written};
use crate::formats::{Format, PatternFile, write};
use crate::life::quadtree::{Builder, of_pattern};
use crate::life::{Cells, Pattern, Point, Quadtree, Rect};

#[test]
fn a_tree_is_written_as_its_tiles_are_and_read_back_as_a_tree_if_they_repeat() {
    let mut random = fastrand::Rng::with_seed(1);
    for spacing in [1, 32] {
        let mut place = |reach: i64| random.i64(-reach..reach) / spacing * spacing;
        let scatter = |reach: i64| Point::new(place(reach), place(reach));
        let pattern: Pattern =
            [40, 5000, 5000, 1 << 14].into_iter().cycle().take(9000).map(scatter).collect();
        let mut builder = Builder::new(crate::life::quadtree::LeafForm::Bits);
        let root = of_pattern(&mut builder, &pattern).shrunk(&mut builder);
        let tree = Cells::from(Quadtree::new(&builder, root));
        assert_eq!(tree.stats(), pattern.stats());
        for cells in [tree.clone(), pattern.clone().into()] {
            let (text, _) =
                written(&PatternFile { cells, ..PatternFile::default() }, plain(Format::Macrocell));
            let found = reading(text).pattern.cells;
            assert!(found == pattern);
            assert_eq!(matches!(found, Cells::Tree(_)), spacing > 1);
        }
    }
}

#[test]
fn an_astronomical_pattern_is_saved_as_macrocell_and_refused_as_anything_else() {
    let nodes = (4..=50).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let text = format!("[M2] (lifelens)\n#R B3/S23\n$$$$$$**$**$\n{}", nodes.collect::<String>());
    let pattern = reading(&text).pattern;
    let stats = pattern.cells.stats();
    assert_eq!(stats.population.0, 1 << 96);
    assert_eq!(stats.bounds, Some(Rect::new(-(1 << 49), 7 - (1 << 49), (1 << 50) - 6, (1 << 50) - 6)));
    assert_eq!(written(&pattern, plain(Format::Macrocell)).0, text.as_bytes());
    for format in [Format::Rle, Format::Plaintext] {
        let mut bytes = Vec::new();
        let message = write(&pattern, plain(format), &mut bytes).unwrap_err().to_string();
        assert!(message.contains(".mc") && bytes.is_empty(), "{message}");
    }
}
