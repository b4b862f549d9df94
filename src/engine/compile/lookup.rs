//! A diagram with what lets most of its look-ups be skipped.

use std::sync::Arc;

use crate::life::diagram::Diagram;

/// A rule's diagram, with the facts that let an engine skip most cells: one that sees no restless state stays as it is.
pub struct Lookup {
    pub diagram: Arc<Diagram>,
    /// For each state, 0 if it is among `Diagram::calm_states` and 1 otherwise.
    pub is_restless: [u8; 256],
    /// Whether a cell sees any of its four corners.
    pub sees_corners: bool,
}

impl Lookup {
    pub fn new(diagram: Arc<Diagram>) -> Self {
        Self {
            is_restless: diagram.calm_states().map(|is_calm| u8::from(!is_calm)),
            sees_corners: diagram.places().iter().any(|place| [0, 2, 6, 8].contains(place)),
            diagram,
        }
    }
}
