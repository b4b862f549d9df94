//! The lens through which a universe is seen.

use super::{Lens, Look, Subject};
use crate::life::{Rect, Rule, Topology};
use crate::picture::Viewport;

/// The lens for a universe under this rule. `seconds` drives the spin.
pub fn lens_of(look: &Look, view: &Viewport, rule: Rule, seconds: f64) -> Lens {
    let Rect { left, top, right, bottom } = rule.topology.extent();
    let (start, end) = ([left, top], [right, bottom]);
    let subject = match rule.topology {
        Topology::Unbounded => Subject::Unbounded,
        Topology::Tube { .. } => Subject::Tube { start, end },
        _ => Subject::Grid { start, end },
    };
    Lens::new(look, view, subject, seconds).with_dying_cells(rule.transition.states() > 2)
}
