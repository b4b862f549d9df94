//! A pattern's labels, drawn so that they can be read however many there are.

use std::collections::VecDeque;
use std::sync::Arc;

use egui::{Align2, Painter, Pos2, Vec2, vec2};

use super::overlay::Overlay;
use super::plate::Plate;
use crate::formats::life_viewer::Label;
use crate::life::{Point, Rect};
use crate::ui::style;

/// Of a crowd of labels that lie within so many points of each other, only one is looked at.
const CROWD_POINTS: f32 = 48.0;
/// So few labels are no crowd, however near to each other they are.
const FEW_LABELS: usize = 3;
/// A label whose cell is this many points outside the pane may still reach into it.
const REACH_POINTS: f32 = 130.0;
/// From the middle of a cell to the plate of its label.
const STEM_POINTS: f32 = 12.0;
/// The view is crowded once it has a label for every so many square points.
const CROWDED_AREA: f32 = 4000.0;
/// The room that plates leave between them in a crowded view, so that cells can still be seen.
const CROWDED_CLEARANCE: Vec2 = vec2(36.0, 36.0);

/// The labels of one pane, sorted by place.
///
/// They are parsed only when the comments change. They form a k-d tree, so a frame visits only those in view, and only one
/// of each crowd. Labels nearer to the root get their plates first, which spreads the plates evenly and keeps them in
/// place as the view moves. A label whose plate would cover another is shown as a dot until the view is closer.
#[derive(Default)]
pub struct Labels {
    comments: Arc<Vec<String>>,
    /// The tree. The middle of a slice is its root, and the two halves beside that are its branches.
    nodes: Vec<Node>,
}

struct Node {
    cell: Point,
    /// The label's place among all of them.
    index: usize,
    text: String,
    /// The box around this label and all in its branches.
    bounds: Rect,
}

impl Labels {
    /// Takes the labels from a pane's comments, unless those are the same as last time.
    pub fn follow(&mut self, comments: &Arc<Vec<String>>) {
        if Arc::ptr_eq(&self.comments, comments) {
            return;
        }
        let node = |(index, Label { cell, text }): (usize, Label)| Node {
            cell,
            index,
            text,
            bounds: Rect::spanning(cell, cell),
        };
        self.nodes = Label::all_in(comments).into_iter().enumerate().map(node).collect();
        self.comments = comments.clone();
        sort_into_tree(&mut self.nodes);
    }

    pub fn draw(&self, overlay: &Overlay) {
        let painter = overlay.painter();
        let visible = painter.clip_rect();
        let points_per_cell = overlay.view().zoom / f64::from(painter.pixels_per_point());
        let cells_in = |points: f32| f64::from(points) / points_per_cell;
        let [first, last] = overlay.view().cells_shown().map(|[x, y]| Point::new(x, y));
        let reach = cells_in(REACH_POINTS).ceil().min(Rect::REACH as f64) as i64;
        let nodes = self.worth_drawing(Rect::spanning(first, last).grown(reach), cells_in(CROWD_POINTS));

        let is_crowded = nodes.len() as f32 * CROWDED_AREA > visible.expand(REACH_POINTS).area();
        let clearance = if is_crowded { CROWDED_CLEARANCE } else { Vec2::splat(1.0) };
        let mut plates: Vec<Plate> = Vec::new();
        for node in nodes {
            let cell = overlay.rect(Rect::spanning(node.cell, node.cell)).center();
            match self.place(painter, node, cell, &plates, clearance) {
                Some(plate) => {
                    let edge = cell.y.clamp(plate.rect.top(), plate.rect.bottom());
                    painter.line_segment([cell, Pos2::new(cell.x, edge)], (1.0, style::ACCENT));
                    plates.push(plate);
                }
                None => {
                    let dot = egui::Rect::from_center_size(cell, Vec2::splat(2.0));
                    painter.rect_filled(dot, 0, style::ACCENT.gamma_multiply(0.6));
                }
            }
        }
        for plate in plates {
            plate.paint(painter);
        }
    }

    /// The labels in `area`, those nearest to the root first. A branch that spans fewer than `crowd_cells` gives only one.
    fn worth_drawing(&self, area: Rect, crowd_cells: f64) -> Vec<&Node> {
        let mut found = Vec::new();
        let mut branches = VecDeque::from([&self.nodes[..]]);
        while let Some(branch) = branches.pop_front() {
            let middle = branch.len() / 2;
            let Some(root) = branch.get(middle).filter(|root| root.bounds.intersection(area).is_some())
            else {
                continue;
            };
            if area.contains(root.cell) {
                found.push(root);
            }
            let span = root.bounds.width().max(root.bounds.height()) - 1;
            if span as f64 >= crowd_cells || branch.len() <= FEW_LABELS {
                branches.extend([&branch[..middle], &branch[middle + 1..]]);
            }
        }
        found
    }

    /// A label's plate, above its cell or else below it. `None` if it would come too near to one of the `others`.
    fn place(
        &self,
        painter: &Painter,
        node: &Node,
        cell: Pos2,
        others: &[Plate],
        clearance: Vec2,
    ) -> Option<Plate> {
        let is_free =
            |rect: egui::Rect| others.iter().all(|other| !other.rect.intersects(rect.expand2(clearance)));
        let above = cell - vec2(0.0, STEM_POINTS);
        let below = cell + vec2(0.0, STEM_POINTS);
        // Laying text out is the costly part, so it is spared where there is no room for even the smallest plate.
        if !is_free(egui::Rect::from_pos(above)) && !is_free(egui::Rect::from_pos(below)) {
            return None;
        }
        let mut plate = Plate::new(painter, above, &node.text, style::ACCENT);
        if !is_free(plate.rect) {
            plate.rect = Align2::CENTER_TOP.anchor_size(below, plate.rect.size());
        }
        is_free(plate.rect).then_some(plate)
    }
}

/// Halves the labels across the longer side of their box, and then each half in turn.
fn sort_into_tree(nodes: &mut [Node]) {
    let cells = nodes.iter().map(|node| Rect::spanning(node.cell, node.cell));
    let Some(bounds) = cells.reduce(Rect::union) else { return };
    let is_wide = bounds.width() >= bounds.height();
    let along = |&Node { cell, index, .. }: &Node| {
        if is_wide { (cell.x, cell.y, index) } else { (cell.y, cell.x, index) }
    };
    let (before, root, after) = nodes.select_nth_unstable_by_key(nodes.len() / 2, along);
    root.bounds = bounds;
    sort_into_tree(before);
    sort_into_tree(after);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A label on every tenth cell of a square.
    fn square_of_labels(side: i64) -> Labels {
        let label =
            |Point { x, y }| Label { cell: Point::new(10 * x, 10 * y), text: "a".to_owned() }.comment();
        let mut labels = Labels::default();
        labels.follow(&Arc::new(Rect::new(0, 0, side, side).points().map(label).collect()));
        labels
    }

    #[test]
    fn the_labels_that_a_frame_looks_at_depend_on_the_screen_and_not_on_their_number() {
        for side in [80, 320] {
            let labels = square_of_labels(side);
            let whole = Rect::new(0, 0, 10 * side, 10 * side);
            // The square is 10 crowds wide.
            let from_afar = labels.worth_drawing(whole, side as f64).len();
            assert!((100..=512).contains(&from_afar), "{from_afar}");
            assert_eq!(labels.worth_drawing(Rect::new(95, 95, 50, 30), 5.0).len(), 5 * 3);
        }
    }

    #[test]
    fn labels_are_parsed_again_only_for_other_comments() {
        let mut labels = square_of_labels(3);
        let comments = labels.comments.clone();
        labels.nodes.clear();
        labels.follow(&comments);
        assert!(labels.nodes.is_empty());
        labels.follow(&Arc::new(comments.to_vec()));
        assert_eq!(labels.nodes.len(), 9);
    }
}
