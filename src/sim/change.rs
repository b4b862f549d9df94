//! All that can happen to a universe. `Universe::apply` is the one place that carries it out.

use std::sync::Arc;

use crate::life::{Edit, Point, Rect, Rule, TILE, Turn};

/// One step in the life of a pattern, as a history records it and a replay plays it.
///
/// The same change to the same cells always has the same outcome, so any moment can be made again from the start.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Runs so many generations.
    Advance(u128),
    Edit(Arc<[Edit]>),
    /// Lifts the cells in `area`, turns them if asked, and adds them again from `corner` on. Unlike an edit
    /// with the same outcome, it takes no memory.
    Move {
        area: Rect,
        turn: Option<Turn>,
        corner: Point,
    },
    /// Changes the rule. Cells outside a new grid are left out, and states change as `Transition::states_under` says.
    SetRule(Rule),
    /// Replaces the pattern's comments, among which are its labels. No cell changes.
    Comments(Arc<Vec<String>>),
}

impl Change {
    pub fn edit(edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::Edit(edits.into_iter().collect())
    }

    pub fn generations(&self) -> u128 {
        if let Self::Advance(generations) = self { *generations } else { 0 }
    }

    /// Whether it is an edit or a move of cells, which running or choosing a rule would not bring back.
    pub fn is_drawing(&self) -> bool {
        matches!(self, Self::Edit(_) | Self::Move { .. })
    }

    /// Rectangles that hold every cell which a drawing changes. `None` where any may change.
    pub(super) fn footprint(&self) -> Option<Vec<Rect>> {
        /// Up to this many, tiles are listed singly, as mirrors can put them far apart.
        const FEW_TILES: usize = 64;
        let of_edit = |edit: &Edit| match edit {
            Edit::Cells(cells, _) if cells.tiles().len() <= FEW_TILES => {
                cells.tiles().map(|(at, _)| Rect::new(at.x, at.y, TILE, TILE)).collect()
            }
            Edit::Cells(cells, _) => cells.stats().bounds.into_iter().collect(),
            Edit::Clear(area) => vec![*area],
            Edit::Soup(soup) => vec![soup.area],
        };
        match *self {
            Self::Edit(ref edits) => Some(edits.iter().flat_map(of_edit).collect()),
            Self::Move { area, turn, corner } => {
                let turned = turn.map_or(area, |turn| turn.of_area(area));
                Some(vec![area, Rect::new(corner.x, corner.y, turned.width(), turned.height())])
            }
            Self::Comments(_) => Some(Vec::new()),
            Self::Advance(_) | Self::SetRule(_) => None,
        }
    }

    /// The bytes that it takes, with the edits or comments that it holds.
    pub fn memory(&self) -> usize {
        let held: usize = match self {
            Self::Edit(edits) => edits.iter().map(Edit::memory).sum(),
            Self::Comments(lines) => lines.iter().map(String::len).sum(),
            _ => 0,
        };
        size_of::<Self>() + held
    }
}
