//! A chosen part of the universe: a rectangle, or any set of cells.

use std::sync::Arc;

use super::{Blend, Cells, Edit, Pattern, Point, Rect, TILE, TooManyCells, regions, shapes};

/// A set of places. It says nothing of which cells live there.
///
/// A plain rectangle has no mask, so it may be of any size. Any other shape is a mask of live cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The smallest rectangle that holds it.
    pub area: Rect,
    /// The chosen cells, unless they are the whole area.
    mask: Option<Arc<Pattern>>,
}

/// What a new selection does to the one that there is already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combining {
    Replace,
    Add,
    Subtract,
}

impl From<Rect> for Selection {
    fn from(area: Rect) -> Self {
        Self { area, mask: None }
    }
}

impl Selection {
    /// Selects the places of these cells. `None` if there are none.
    pub fn of_mask(mask: Pattern) -> Option<Self> {
        let stats = mask.stats();
        let area = stats.bounds?;
        let fills_area = stats.population.0 as f64 == area.area();
        Some(Self { area, mask: if fills_area { None } else { Some(Arc::new(mask)) } })
    }

    pub fn mask(&self) -> Option<&Pattern> {
        self.mask.as_deref()
    }

    /// A live cell at each selected place. A very large rectangle is refused.
    pub fn cells(&self) -> Result<Pattern, TooManyCells> {
        if let Some(mask) = self.mask() {
            return Ok(mask.clone());
        }
        // The limit is a sixteenth of the usual one, because a mask is worked on between two frames.
        let tiles = self.area.grown(TILE).area() / (TILE * TILE) as f64;
        Cells::check_expansion(16.0 * tiles)?;
        Ok(shapes::rectangle(self.area, true))
    }

    pub fn contains(&self, cell: Point) -> bool {
        self.area.contains(cell) && self.mask().is_none_or(|mask| regions::state_at(mask, cell) != 0)
    }

    /// Those of `cells` that are selected.
    pub fn part_of(&self, cells: Pattern) -> Pattern {
        let mut cells = cells.clipped(self.area);
        if let Some(mask) = self.mask() {
            let mut outside = cells.clone();
            outside.blend(mask, Blend::Erase);
            cells.blend(&outside, Blend::Erase);
        }
        cells
    }

    /// The edit that clears every selected cell.
    pub fn clearing(&self) -> Edit {
        match &self.mask {
            Some(mask) => Edit::Cells(mask.clone(), Blend::Erase),
            None => Edit::Clear(self.area),
        }
    }

    /// The selection after `new` has met `old`. Each of the three is `None` where nothing is selected.
    pub fn combined(
        old: Option<&Self>,
        new: Option<Self>,
        how: Combining,
    ) -> Result<Option<Self>, TooManyCells> {
        Ok(match (old, new, how) {
            (_, new, Combining::Replace) | (None, new, Combining::Add) => new,
            (Some(old), Some(new), _) => {
                let mut mask = old.cells()?;
                mask.blend(&new.cells()?, if how == Combining::Add { Blend::Add } else { Blend::Erase });
                Self::of_mask(mask)
            }
            (old, ..) => old.cloned(),
        })
    }
}
