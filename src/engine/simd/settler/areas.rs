//! The parts of a board that are changing.

use super::window::Window;
use crate::engine::settler::WINDOW_SIDE;
use crate::engine::simd::lanes::BitVector;
use crate::life::{Point, Rect};

/// Boxes around all the cells that differ from two generations before. Each is small enough for one window to step.
#[derive(Default)]
pub struct ActiveAreas {
    pub list: Vec<Rect>,
    /// The most cells along a side of an area.
    max_side: i64,
}

/// The corner of the window that has this area in its middle.
#[inline(always)]
pub fn window_around(area: Rect) -> Point {
    Point::new((area.left + area.right - WINDOW_SIDE) >> 1, (area.top + area.bottom - WINDOW_SIDE) >> 1)
}

impl ActiveAreas {
    /// Starts again with no areas, for windows that are stepped so many generations. In that time, changes spread
    /// outwards from the area and errors spread inwards from the window's edge.
    #[inline(always)]
    pub fn clear(&mut self, generations: i64) {
        self.list.clear();
        self.max_side = WINDOW_SIDE - 4 * generations;
    }

    #[inline(always)]
    fn fits(&self, area: Rect) -> bool {
        area.width().max(area.height()) <= self.max_side
    }

    /// Adds an area that fits, as a part of another where the two fit together.
    #[inline(always)]
    fn add(&mut self, area: Rect) {
        match self.list.iter().position(|other| self.fits(other.union(area))) {
            Some(index) => self.list[index] = self.list[index].union(area),
            None => self.list.push(area),
        }
    }

    /// Adds an area of any size.
    pub fn add_in_pieces(&mut self, area: Rect) {
        let side = self.max_side;
        for top in (area.top..area.bottom).step_by(side as usize) {
            for left in (area.left..area.right).step_by(side as usize) {
                self.add(Rect {
                    left,
                    top,
                    right: area.right.min(left + side),
                    bottom: area.bottom.min(top + side),
                });
            }
        }
    }

    /// Adds areas around the changed cells of the window at this corner.
    #[inline(always)]
    pub fn add_changes<V: BitVector>(&mut self, corner: Point, mut changes: Window<V>) {
        while let Some(mut part) = changes.bounds() {
            if self.fits(part) {
                self.add(part.translated(corner.x, corner.y));
                return;
            }
            while !self.fits(part) {
                if part.width() > part.height() {
                    part.right = part.left + part.width() / 2;
                } else {
                    part.bottom = part.top + part.height() / 2;
                }
                // Changes lie on all four sides of their box, so neither half is empty.
                part = (changes & Window::filled(part)).bounds().unwrap_or(part);
            }
            self.add(part.translated(corner.x, corner.y));
            changes = changes & !Window::filled(part);
        }
    }
}
