//! A diagram with what lets most of its look-ups be skipped.

use std::sync::Arc;

use crate::life::diagram::Diagram;

pub struct Lookup {
    pub diagram: Arc<Diagram>,
    /// By state, 1 unless it is among `Diagram::calm_states`.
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
