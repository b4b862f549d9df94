//! The universe that the window opens on.

use super::Opening;
use crate::formats::Document;
use crate::life::{Mirrors, Pattern, Point, Rect, Rule, Soup, Symmetry, Topology};

pub const WELCOME_VIEW: Rect = Rect::centred(150, 150);
const SEED: u64 = 7;

/// Rings of soup in a kaleidoscope, on a torus so that its gliders come back and stir it up.
pub fn welcome(rule: Option<Rule>) -> Opening {
    let rule = rule.unwrap_or(Rule { topology: Topology::Unbounded, ..Rule::default() });
    let soup = Soup::new(Rect::new(0, 0, 64, 64), 0.38, SEED);
    let in_ring =
        |cell: &Point| matches!((cell.x * cell.x + cell.y * cell.y).isqrt(), 8..20 | 34..44 | 56..62);
    let wedge = (0..64).flat_map(|y| (y..64).map(move |x| Point::new(x, y))).filter(in_ring);
    let cells: Pattern = wedge.filter(|cell| soup.bits(cell.x, cell.y) & 1 == 1).collect();
    let cells = Symmetry { mirrors: Mirrors::Kaleidoscope, ..Symmetry::default() }.complete(cells);
    let cells = cells.clipped(rule.topology.grid().unwrap_or(Rect::EVERYWHERE));
    Opening::of_document(Document { cells: cells.into(), rule, ..Document::default() })
}
