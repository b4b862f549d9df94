//! A torus that repeats over the plane.

use crate::life::{Pattern, Point, Rect, Run, RunWriter, Topology};
use crate::picture::Blocks;

/// A bounded grid whose opposite edges are joined, drawn as tiles that fill the plane. It holds the grid's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Torus(Rect);

impl Torus {
    /// `None` for any other topology, since only a plain torus repeats without a shift or a turn.
    pub fn of(topology: Topology) -> Option<Self> {
        matches!(topology, Topology::Torus { .. }).then(|| Self(topology.extent()))
    }

    /// Brings cells from anywhere on the plane to their places on the torus.
    pub fn wrapped(self, cells: &Pattern) -> Pattern {
        let mut wrapped = RunWriter::default();
        cells.for_each_run(|run| {
            let start = self.wrapped_cell(run.start);
            let length = run.length.min(self.0.width());
            // What passes the right edge comes back in at the left.
            let first = length.min(self.0.right - start.x);
            wrapped.push(Run { start, length: first, ..run });
            wrapped.push(Run { start: Point::new(self.0.left, start.y), length: length - first, ..run });
        });
        wrapped.finish()
    }

    pub fn wrapped_cell(self, cell: Point) -> Point {
        let Rect { left, top, .. } = self.0;
        Point::new(
            left + (cell.x - left).rem_euclid(self.0.width()),
            top + (cell.y - top).rem_euclid(self.0.height()),
        )
    }

    /// The coverage of `blocks`, put together from at most four surveys of the torus itself.
    pub fn repeated<E>(
        self,
        blocks: Blocks,
        mut survey: impl FnMut(Blocks) -> Result<Vec<u8>, E>,
    ) -> Result<Vec<u8>, E> {
        let level = blocks.level;
        let width = blocks.size[0] as usize;
        let [columns, rows] = [0, 1].map(|axis| self.sources(blocks, axis));
        let mut coverage = vec![0; width * rows.len()];
        for (top, height) in spans(&rows) {
            for (left, length) in spans(&columns) {
                let part =
                    survey(Blocks { level, corner: [left, top], size: [length as u32, height as u32] })?;
                let lines = coverage.chunks_mut(width).zip(&rows);
                for (line, row) in lines.filter(|(_, row)| (top..top + height).contains(row)) {
                    let source = &part[((row - top) * length) as usize..][..length as usize];
                    for (block, column) in line.iter_mut().zip(&columns) {
                        if let Some(&value) = source.get((column - left) as usize) {
                            *block = value;
                        }
                    }
                }
            }
        }
        Ok(coverage)
    }

    /// For each block along an axis, the block of the torus that holds its middle.
    fn sources(self, Blocks { level, corner, size }: Blocks, axis: usize) -> Vec<i64> {
        let start = [self.0.left, self.0.top][axis];
        let side = [self.0.width(), self.0.height()][axis];
        let source = |block: i64| {
            let middle = (i128::from(block) << level) + (1 << level >> 1);
            (start + (middle - i128::from(start)).rem_euclid(side.into()) as i64) >> level
        };
        (corner[axis]..corner[axis] + i64::from(size[axis])).map(source).collect()
    }
}

/// The starts and lengths of the stretches that hold all of these blocks: two if they lie across the seam of a
/// large torus, and otherwise one.
fn spans(blocks: &[i64]) -> Vec<(i64, i64)> {
    let mut sorted = blocks.to_vec();
    sorted.sort_unstable();
    let parts = sorted.chunk_by(|first, second| second - first <= blocks.len() as i64);
    parts.map(|part| (part[0], part[part.len() - 1] - part[0] + 1)).collect()
}
