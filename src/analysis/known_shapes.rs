//! What a settler's shapes are made of. All of it is learnt from the census, which is the one classifier.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use rustc_hash::FxHashMap;

use super::census::{self, Effort, Object, Orbit, TwoStateRule};
use crate::engine::settler::{PASS, ShapeId, ShapeTable, Track};
use crate::life::regions::Groups;
use crate::life::{Motion, Point, Rule, SmallPattern, lcm};

/// One kind of object, in any phase and orientation.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectKind {
    pub apgcode: Arc<str>,
    pub motion: Motion,
}

impl From<&Object> for ObjectKind {
    fn from(Object { species, .. }: &Object) -> Self {
        Self { apgcode: species.apgcode.clone(), motion: species.motion }
    }
}

/// The index of a kind in `KnownShapes::kinds`.
pub type KindId = usize;

/// A table of shapes for the settlers of one rule, with the objects that each shape counts as.
pub struct KnownShapes {
    rule: TwoStateRule,
    table: ShapeTable,
    /// By shape, where its objects are in `objects`.
    contents: Vec<std::ops::Range<u32>>,
    objects: Vec<KindId>,
    kinds: Vec<ObjectKind>,
    kind_by_apgcode: FxHashMap<Arc<str>, KindId>,
}

/// The objects of a remnant that a settler's table lacks.
pub fn classify(rule: &Rule, remnant: &SmallPattern) -> Result<Vec<ObjectKind>> {
    let separation = census::separate(rule, &remnant.pattern(), 2, Effort::Thorough)
        .filter(|separation| separation.rest.is_empty())
        .context("cells that seemed to have settled do not repeat, so the engine is faulty")?;
    Ok(separation.objects.iter().map(ObjectKind::from).collect())
}

impl KnownShapes {
    /// Has room for so many shapes, which is a power of two.
    pub fn new(rule: TwoStateRule, capacity: usize) -> Self {
        Self {
            rule,
            table: ShapeTable::new(capacity),
            contents: Vec::new(),
            objects: Vec::new(),
            kinds: Vec::new(),
            kind_by_apgcode: FxHashMap::default(),
        }
    }

    pub fn table(&self) -> &ShapeTable {
        &self.table
    }

    pub fn kinds(&self) -> &[ObjectKind] {
        &self.kinds
    }

    pub fn objects_of(&self, shape: ShapeId) -> &[KindId] {
        let range = &self.contents[shape as usize];
        &self.objects[range.start as usize..range.end as usize]
    }

    /// The number of a kind, which is given one if it is new.
    pub fn number(&mut self, kind: &ObjectKind) -> KindId {
        if let Some(&known) = self.kind_by_apgcode.get(&kind.apgcode) {
            return known;
        }
        self.kind_by_apgcode.insert(kind.apgcode.clone(), self.kinds.len());
        self.kinds.push(kind.clone());
        self.kinds.len() - 1
    }

    /// Keeps what `classify` gave for a remnant, and returns the kinds of its objects.
    pub fn learn_remnant(&mut self, remnant: &SmallPattern, objects: &[ObjectKind]) -> Vec<KindId> {
        let kinds: Vec<KindId> = objects.iter().map(|object| self.number(object)).collect();
        // The last of the room is kept for ships and oscillators, which cost far more when they are unknown.
        if self.table.room() > self.table.capacity() / 4 {
            self.add(remnant, &kinds);
        }
        kinds
    }

    /// Shows the settler the ships among a pattern's objects, and the oscillators whose period is over 2.
    pub fn learn_to_lift(&mut self, objects: &[Object]) {
        /// Ships that are further apart have spans that do not touch.
        const FLEET_DISTANCE: i64 = 6;
        let is_active = |motion: Motion| motion.is_moving() || motion.period > 2;
        let active: Vec<&Object> = objects.iter().filter(|object| is_active(object.species.motion)).collect();
        let mut fleets = Groups::new(active.len());
        for (index, object) in active.iter().enumerate() {
            self.learn_together(&[object]);
            let motion = object.species.motion;
            for (other_index, other) in active[..index].iter().enumerate() {
                let is_near = object.area().grown(FLEET_DISTANCE).intersection(other.area()).is_some();
                if is_near && motion.is_moving() && motion.velocity() == other.species.motion.velocity() {
                    fleets.join(index, other_index);
                }
            }
        }
        for fleet in fleets.split(active) {
            self.learn_together(&fleet);
        }
    }

    /// Adds objects that keep together as one shape, in every phase and orientation, unless it is too large.
    fn learn_together(&mut self, objects: &[&Object]) {
        let cells: Vec<Point> = objects.iter().flat_map(|object| object.cells()).collect();
        let Some(shape) = SmallPattern::of_points(cells.into_iter()) else { return };
        if self.table.find(&shape).is_some() {
            return;
        }
        let kinds: Vec<KindId> = objects.iter().map(|&object| self.number(&object.into())).collect();
        let period =
            objects.iter().fold(1, |period, object| lcm(period, object.species.motion.period.into()));
        for orbit in Orbit::all_of(&shape, period as usize, &self.rule) {
            self.add_orbit(&orbit, &kinds);
        }
    }

    /// Adds all phases of an orbit, or none. The orbit of a symmetric object is met several times.
    fn add_orbit(&mut self, orbit: &Orbit, kinds: &[KindId]) -> Option<()> {
        let beat = self.rule.beat();
        let times = || (0..orbit.period()).step_by(beat);
        let shapes: Vec<SmallPattern> =
            times().map(|time| SmallPattern::of_points(orbit.cells(time))).collect::<Option<_>>()?;
        let track = |time: usize| {
            let [from, to] = [time, time + PASS as usize].map(|time| orbit.corner(time));
            let span = orbit.span(time).translated(-from.x, -from.y);
            Track::new(span, orbit.motion(), [to.x - from.x, to.y - from.y])
        };
        let tracks: Vec<Track> = times().map(track).collect::<Option<_>>()?;
        let is_known = self.table.find(&shapes[0]).is_some();
        if is_known || self.table.room() < shapes.len() {
            return None;
        }
        let numbers: Vec<ShapeId> = shapes.iter().map(|shape| self.add(shape, kinds)).collect();
        for (time, mut track) in times().zip(tracks) {
            track.next = numbers[(time + PASS as usize) % orbit.period() / beat];
            let populations = std::array::from_fn(|later| orbit.cells(time + later).count() as u16);
            self.table.set_track(numbers[time / beat], track, populations);
        }
        Some(())
    }

    fn add(&mut self, shape: &SmallPattern, kinds: &[KindId]) -> ShapeId {
        let number = self.table.add(shape);
        if number as usize == self.contents.len() {
            let first = self.objects.len() as u32;
            self.objects.extend(kinds);
            self.contents.push(first..self.objects.len() as u32);
        }
        number
    }
}
