//! A chosen part of the universe: a rectangle, or any set of cells.

use std::sync::Arc;

use super::{Blend, Cells, Edit, Pattern, Point, Rect, TILE, TooManyCells, regions, shapes};

#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The smallest that holds it.
    pub area: Rect,
    /// The chosen cells, unless they are the whole area.
    mask: Option<Arc<Pattern>>,
}

/// How a new selection meets the one that there is.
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
    /// `None` of no cells.
    pub fn of_mask(mask: Pattern) -> Option<Self> {
        let stats = mask.stats();
        let area = stats.bounds?;
        Some(Self { area, mask: (stats.population.0 as f64 != area.area()).then(|| mask.into()) })
    }

    pub fn mask(&self) -> Option<&Pattern> {
        self.mask.as_deref()
    }

    /// Every cell of it, live.
    pub fn cells(&self) -> Result<Pattern, TooManyCells> {
        if let Some(mask) = self.mask() {
            return Ok(mask.clone());
        }
        // Cell by cell, a selection is worked on between two frames.
        Cells::check_expansion(16.0 * self.area.grown(TILE).area() / (TILE * TILE) as f64)?;
        Ok(shapes::rectangle(self.area, true))
    }

    pub fn contains(&self, cell: Point) -> bool {
        self.area.contains(cell) && self.mask().is_none_or(|mask| regions::state_at(mask, cell) != 0)
    }

    /// Those of the cells that it holds.
    pub fn part_of(&self, cells: Pattern) -> Pattern {
        let mut cells = cells.clipped(self.area);
        if let Some(mask) = self.mask() {
            let mut outside = cells.clone();
            outside.blend(mask, Blend::Erase);
            cells.blend(&outside, Blend::Erase);
        }
        cells
    }

    pub fn clearing(&self) -> Edit {
        self.mask.clone().map_or(Edit::Clear(self.area), |mask| Edit::Cells(mask, Blend::Erase))
    }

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
