//! All that can happen to a universe. `Universe::apply` is the one place that carries it out.

use std::sync::Arc;

use crate::life::{Edit, Point, Rect, Rule, TILE, Turn};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Advance(u128),
    Edit(Arc<[Edit]>),
    /// Lifts the cells in `area`, turns them if asked, and adds them again from `corner` on. Unlike an edit
    /// with the same outcome, it takes no memory.
    Move {
        area: Rect,
        turn: Option<Turn>,
        corner: Point,
    },
    /// Cells outside a new grid are left out, and states change as `Transition::states_under` says.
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

    /// Whether it is someone's handiwork, which running or choosing a rule would not bring back.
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

    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Edit(edits) => edits.iter().map(Edit::memory).sum(),
                Self::Comments(lines) => lines.iter().map(String::len).sum(),
                _ => 0,
            }
    }
}
