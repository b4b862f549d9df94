//! Counts the objects of one batch of soups.

use super::totals::{MAX_SAMPLES, ObjectTotal};
use crate::analysis::known_shapes::{KindId, KnownShapes};
use crate::engine::settler::ShapeId;

/// The totals of a batch by the number of their kind. Soups must be added in order.
#[derive(Default)]
pub struct KindTotals {
    by_kind: Vec<ObjectTotal>,
    /// Once a shape's objects have all their samples, this counts it in their place, which is far quicker.
    by_shape: Vec<Option<u32>>,
}

impl KindTotals {
    pub fn add(&mut self, kinds: &[KindId], soup: u64) {
        for &kind in kinds {
            if kind >= self.by_kind.len() {
                self.by_kind.resize_with(kind + 1, ObjectTotal::default);
            }
            self.by_kind[kind].add_one(soup);
        }
    }

    #[inline]
    pub fn add_shape(&mut self, shape: ShapeId, shapes: &KnownShapes, soup: u64) {
        if let Some(Some(count)) = self.by_shape.get_mut(shape as usize) {
            *count += 1;
            return;
        }
        let kinds = shapes.objects_of(shape);
        self.add(kinds, soup);
        if kinds.iter().all(|&kind| self.by_kind[kind].samples.len() == MAX_SAMPLES) {
            self.by_shape.resize(self.by_shape.len().max(shape as usize + 1), None);
            self.by_shape[shape as usize] = Some(0);
        }
    }

    pub fn finish(mut self, shapes: &KnownShapes) -> Vec<ObjectTotal> {
        for (shape, count) in (0..).zip(self.by_shape) {
            let Some(count) = count else { continue };
            for &kind in shapes.objects_of(shape) {
                self.by_kind[kind].count += u64::from(count);
            }
        }
        self.by_kind
    }
}
