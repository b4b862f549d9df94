//! A photo, and the cells that it can become.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;

use crate::life::{Generation, LIVE, Point, Rect, Rule, Run, RunWriter, Topology};
use crate::picture::Image;
use crate::render::{Chain, Seeding};
use crate::sim::Snapshot;

#[derive(Clone)]
pub struct Photo(pub Arc<Image>);

impl Photo {
    pub fn area(&self) -> Rect {
        Rect::new(0, 0, self.0.size[0].into(), self.0.size[1].into())
    }

    /// The rule's grid stays only if the cells fit.
    pub fn seed(&self, seeding: Seeding, mut rule: Rule) -> Result<Snapshot> {
        let picture = seeding.apply(&self.0, &mut Chain::native())?;
        let area = Rect::centred(picture.size[0].into(), picture.size[1].into());
        let mut cells = RunWriter::default();
        for (y, row) in (area.top..).zip(picture.pixels.chunks(picture.size[0] as usize)) {
            for (x, _) in (area.left..).zip(row).filter(|(_, pixel)| pixel[0] > 0) {
                cells.push(Run { start: Point::new(x, y), length: 1, state: LIVE });
            }
        }
        if !rule.topology.extent().encloses(area) {
            rule = Rule::new(rule.transition, Topology::Unbounded)?;
        }
        Ok(Snapshot::of_cells(rule, Generation::default(), cells.finish()))
    }
}

/// By identity, because photos are compared on every frame.
impl PartialEq for Photo {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Photo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Photo({:?})", self.0.size)
    }
}
