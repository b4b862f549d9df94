//! The choice of a grid.

use egui::{Button, Ui};

use crate::life::{Edges, Topology};
use crate::ui::numbers;
use crate::ui::widgets::named;

/// The fields that choose a grid. They hold all that any kind of grid needs, so that changing the kind keeps the rest.
/// A click on a kind takes effect at once; other edits wait for Apply.
pub struct EdgeFields {
    size: [u32; 2],
    edges: Edges,
    shift: i32,
    is_klein_shifted: bool,
}

impl Default for EdgeFields {
    fn default() -> Self {
        Self { size: [512; 2], edges: Edges::TopAndBottom, shift: 1, is_klein_shifted: false }
    }
}

fn is_same_kind(a: Topology, b: Topology) -> bool {
    std::mem::discriminant(&a) == std::mem::discriminant(&b) && a.is_walled() == b.is_walled()
}

impl EdgeFields {
    /// Fills the fields from a grid. Those that it has no use for keep their values.
    pub fn follow(&mut self, topology: Topology) {
        for (field, side) in self.size.iter_mut().zip(topology.sides()).filter(|(_, side)| *side > 0) {
            *field = side;
        }
        match topology {
            Topology::Shifted { edges, shift, .. } => {
                self.edges = edges;
                self.shift = shift;
            }
            Topology::Klein { edges, shifted, .. } => {
                self.edges = edges;
                self.is_klein_shifted = shifted;
            }
            Topology::Tube { edges, .. } => self.edges = edges,
            _ => {}
        }
    }

    /// A grid of each kind as the fields would make it, with its name and its tooltip.
    fn kinds(&self) -> [(Topology, &'static str, &'static str); 9] {
        let Self { size: [width, height], edges, shift, is_klein_shifted } = *self;
        let tube = |walled| Topology::Tube { edges, girth: edges.along(height, width), walled };
        [
            (Topology::Unbounded, "Unbounded", "A plane with no edge"),
            (Topology::Torus { width, height }, "Torus", "What leaves at one edge comes back at the other"),
            (Topology::Walled { width, height }, "Walls", "Everything outside is dead"),
            (tube(false), "Tube", "Endless one way, and joined the other"),
            (tube(true), "Corridor", "Endless one way, and walled the other"),
            (
                Topology::Shifted { width, height, edges, shift },
                "Shifted torus",
                "One pair of edges is joined with an offset",
            ),
            (
                Topology::klein(width, height, edges, is_klein_shifted),
                "Klein bottle",
                "One pair of edges is joined with a twist",
            ),
            (
                Topology::CrossSurface { width, height },
                "Cross-surface",
                "Both pairs of edges are joined with a twist",
            ),
            (
                Topology::Sphere { side: width },
                "Sphere",
                "The top joins the left, and the right joins the bottom",
            ),
        ]
    }

    /// Returns the grid that was asked for.
    pub fn show(&mut self, ui: &mut Ui, topology: Topology) -> Option<Topology> {
        let mut wanted = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
            ui.spacing_mut().button_padding.x = 6.0;
            for (kind, name, tooltip) in self.kinds() {
                if ui.selectable_label(is_same_kind(kind, topology), name).on_hover_text(tooltip).clicked() {
                    wanted = Some(kind);
                }
            }
        });
        if matches!(topology, Topology::Shifted { .. } | Topology::Klein { .. } | Topology::Tube { .. }) {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.edges, Edges::TopAndBottom, "Top and bottom");
                ui.selectable_value(&mut self.edges, Edges::LeftAndRight, "Left and right");
            });
        }
        if topology != Topology::Unbounded {
            ui.horizontal_wrapped(|ui| {
                self.measurement_fields(ui, topology);
                let mut kinds = self.kinds().into_iter().map(|(kind, ..)| kind);
                let edited = kinds.find(|&kind| is_same_kind(kind, topology) && kind != topology);
                if ui.add_enabled(edited.is_some(), Button::new("Apply")).clicked() {
                    wanted = edited;
                }
            });
        }
        wanted.map(|kind| match kind {
            Topology::Shifted { width, height, edges, shift } => {
                Topology::shifted(width, height, edges, shift.into())
            }
            kind => kind,
        })
    }

    fn measurement_fields(&mut self, ui: &mut Ui, topology: Topology) {
        match topology {
            Topology::Sphere { .. } => side_field(ui, &mut self.size[0], "Grid side"),
            Topology::Tube { .. } => side_field(ui, &mut self.size[self.edges.along(1, 0)], "Grid girth"),
            _ => size_fields(ui, "Grid", &mut self.size),
        }
        match topology {
            Topology::Shifted { .. } => {
                named(ui.add(numbers::field(&mut self.shift).prefix("shift ")), "Shift");
            }
            Topology::Klein { .. } => {
                ui.checkbox(&mut self.is_klein_shifted, "Shift")
                    .on_hover_text("By one cell, if the twisted edges are even");
            }
            _ => {}
        }
    }
}

/// Draws fields for a width and a height. `what` begins their names for screen readers.
pub fn size_fields(ui: &mut Ui, what: &str, [width, height]: &mut [u32; 2]) {
    side_field(ui, width, &format!("{what} width"));
    ui.weak("×");
    side_field(ui, height, &format!("{what} height"));
}

fn side_field(ui: &mut Ui, value: &mut u32, name: &str) {
    named(ui.add(numbers::field(value).range(1..=Topology::LONGEST_SIDE)), name);
}
