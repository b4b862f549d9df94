//! The universe that the window opens on.

use super::Opening;
use crate::formats::PatternFile;
use crate::life::{Blend, Mirrors, Pattern, Point, Rect, Rule, Soup, Symmetry};

pub const WELCOME_VIEW: Rect = Rect::centred(216, 160);
/// Chosen because it stays lively for thousands of generations.
const SEED: u64 = 92;

/// Rings of soup in a kaleidoscope, with a gun in each corner to keep stirring it.
pub fn welcome(rule: Option<Rule>) -> Opening {
    let rule = rule.unwrap_or_default();
    let soup = Soup::new(Rect::new(0, 0, 64, 64), 0.38, SEED);
    let in_ring =
        |cell: &Point| matches!((cell.x * cell.x + cell.y * cell.y).isqrt(), 6..24 | 31..46 | 53..63);
    let wedge = (0..64).flat_map(|y| (y..64).map(move |x| Point::new(x, y))).filter(in_ring);
    let wedge: Pattern = wedge.filter(|cell| soup.bits(cell.x, cell.y) & 1 == 1).collect();
    let mut cells = Symmetry { mirrors: Mirrors::Kaleidoscope, ..Symmetry::default() }.complete(wedge);

    let gun = crate::formats::read(include_bytes!("../../assets/patterns/gosper-glider-gun.rle"), None);
    if let Some(gun) = gun.ok().and_then(|gun| gun.pattern.cells.expanded().ok()) {
        let guns =
            Symmetry { mirrors: Mirrors::Both, ..Symmetry::default() }.complete(gun.translated(-106, -78));
        cells.blend(&guns, Blend::Add);
    }
    let cells = cells.clipped(rule.topology.extent());
    Opening::of_document(PatternFile { cells: cells.into(), rule, ..PatternFile::default() })
}
