//! The universe that the window opens on.

use super::{Document, View};
use crate::life::{Blend, Generation, Mirrors, Pattern, Point, Rect, Rule, Soup, Symmetry};
use crate::sim::Snapshot;

const SIGHT: Rect = Rect::centred(216, 160);
/// The soup's seed, chosen because it stays lively for thousands of generations.
const SEED: u64 = 92;

/// Rings of soup in a kaleidoscope, with a gun in each corner to keep stirring it.
pub fn welcome(rule: Option<Rule>) -> Document {
    let rule = rule.unwrap_or_default();
    let soup = Soup::new(Rect::new(0, 0, 64, 64), 0.38, SEED);
    let in_ring =
        |cell: &Point| matches!((cell.x * cell.x + cell.y * cell.y).isqrt(), 6..24 | 31..46 | 53..63);
    let wedge = (0..64).flat_map(|y| (y..64).map(move |x| Point::new(x, y))).filter(in_ring);
    let wedge: Pattern = wedge.filter(|cell| soup.bits(cell.x, cell.y) & 1 == 1).collect();
    let mut cells = Symmetry { mirrors: Mirrors::Kaleidoscope, ..Symmetry::default() }.complete(wedge);

    let gun = crate::formats::read(include_bytes!("../../assets/patterns/gosper-glider-gun.rle"), None);
    if let Some(gun) = gun.ok().and_then(|gun| gun.pattern.cells.expanded().ok()) {
        let corners = Symmetry { mirrors: Mirrors::Both, ..Symmetry::default() };
        let guns = corners.complete(gun.translated(-106, -78));
        cells.blend(&guns, Blend::Add);
    }
    let cells = cells.clipped(rule.topology.extent());
    let mut document = Document::of_snapshot(Snapshot::of_cells(rule, Generation::default(), cells));
    document.set_view(View::of(Some(SIGHT)));
    document
}
