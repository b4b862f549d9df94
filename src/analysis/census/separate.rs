//! Cuts settled cells into objects, and foresees whether any two will meet.
//!
//! Cells within two of each other are a cluster. What a cluster does alone is remembered by its shape, so most of
//! a soup's ash costs a look-up each. Clusters that might act on each other are joined and looked at again.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cycle::{Cycle, Law};
use super::shape::Shape;
use crate::life::regions::{self, Contact, Groups};
use crate::life::{Motion, Pattern, Point, Rect, Run};

/// One kind of object in one phase and orientation.
#[derive(Debug, PartialEq)]
pub struct Species {
    pub apgcode: Arc<str>,
    pub motion: Motion,
    /// Counted from the corner of its cluster.
    pub cells: Vec<Point>,
    pub area: Rect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub species: Arc<Species>,
    pub corner: Point,
}

impl Object {
    pub fn area(&self) -> Rect {
        self.species.area.translated(self.corner.x, self.corner.y)
    }

    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.species.cells.iter().map(|cell| cell.offset(self.corner.x, self.corner.y))
    }
}

/// Left, top, right and bottom.
type Span = [f64; 4];

/// What a cluster does by itself, if it repeats.
struct Behaviour {
    motion: Motion,
    /// Moving at its speed, this holds it at all times.
    span: Span,
    parts: Vec<Arc<Species>>,
}

struct Cluster {
    /// In reading order.
    runs: Vec<Run>,
    area: Rect,
    behaviour: Option<Arc<Behaviour>>,
}

#[derive(Default)]
pub struct Separation {
    pub objects: Vec<Object>,
    /// The cells that do not repeat by themselves.
    pub rest: Vec<Run>,
    /// The generations until a ship first comes near something else.
    pub next_meeting: Option<u64>,
}

/// Owns what is known of clusters under one rule.
pub struct Separator {
    pub law: Law,
    /// With the generations that were tried.
    known: FxHashMap<Shape, (Option<Arc<Behaviour>>, usize)>,
    known_cells: usize,
}

impl Separator {
    const MOST_KNOWN_CELLS: usize = 1 << 20;
    /// How far a cluster that does not repeat looks for the rest of its object, in each round.
    pub const THOROUGH: &[f64] = &[0.0, 1.0, 2.0, 4.0, 8.0, 16.0];
    pub const QUICK: &[f64] = &[0.0, 1.0, 3.0];

    pub fn new(law: Law) -> Self {
        Self { law, known: FxHashMap::default(), known_cells: 0 }
    }

    /// Of an even generation. Periods above `longest` are not found.
    pub fn separate(&mut self, cells: &Pattern, longest: usize, reaches: &[f64]) -> Separation {
        let runs = regions::runs_of(cells);
        let (numbers, count) = regions::connected(&runs, Contact::Within(2)).numbered();
        let mut sets = vec![Vec::new(); count];
        runs.into_iter().zip(numbers).for_each(|(run, number)| sets[number as usize].push(run));
        let mut clusters: Vec<Cluster> = sets.into_iter().map(|runs| self.cluster(runs, longest)).collect();
        let origin = clusters.first().map_or(Point::default(), |cluster| cluster.area.corner());
        for &reach in reaches {
            while let Some(groups) = neighbours(&clusters, origin, reach) {
                clusters = self.joined(clusters, groups, longest);
            }
            if clusters.iter().all(|cluster| cluster.behaviour.is_some()) {
                break;
            }
        }
        let mut separation =
            Separation { next_meeting: next_meeting(&clusters, origin), ..Separation::default() };
        for Cluster { runs, area, behaviour } in clusters {
            let object = |species: &Arc<Species>| Object { species: species.clone(), corner: area.corner() };
            match behaviour {
                Some(behaviour) => separation.objects.extend(behaviour.parts.iter().map(object)),
                None => separation.rest.extend(runs),
            }
        }
        separation
    }

    fn joined(&mut self, clusters: Vec<Cluster>, groups: Groups, longest: usize) -> Vec<Cluster> {
        let (numbers, count) = groups.numbered();
        let mut sets: Vec<Vec<Cluster>> = std::iter::repeat_with(Vec::new).take(count).collect();
        clusters.into_iter().zip(numbers).for_each(|(cluster, number)| sets[number as usize].push(cluster));
        let join = |set: Vec<Cluster>| match <[Cluster; 1]>::try_from(set) {
            Ok([only]) => only,
            Err(set) => {
                let mut runs: Vec<Run> = set.into_iter().flat_map(|cluster| cluster.runs).collect();
                runs.sort_unstable_by_key(|run| (run.start.y, run.start.x));
                self.cluster(runs, longest)
            }
        };
        sets.into_iter().map(join).collect()
    }

    fn cluster(&mut self, runs: Vec<Run>, longest: usize) -> Cluster {
        let areas = runs.iter().map(|run| Rect::new(run.start.x, run.start.y, run.length, 1));
        let area = areas.reduce(Rect::union).unwrap_or(Rect::new(0, 0, 0, 0));
        if area.area() > Cycle::LARGEST_AREA {
            return Cluster { runs, area, behaviour: None };
        }
        let cells = |run: &Run| {
            let (y, x) = ((run.start.y - area.top) as i32, (run.start.x - area.left) as i32);
            (x..x + run.length as i32).map(move |x| (y, x))
        };
        let shape = Shape(runs.iter().flat_map(cells).collect());
        let behaviour = match self.known.get(&shape) {
            Some((behaviour, tried)) if behaviour.is_some() || *tried >= longest => behaviour.clone(),
            _ => self.learn(shape, longest),
        };
        Cluster { runs, area, behaviour }
    }

    fn learn(&mut self, shape: Shape, longest: usize) -> Option<Arc<Behaviour>> {
        let behaviour =
            Cycle::of(shape.clone(), &self.law, longest).map(|cycle| Arc::new(self.behaviour_of(&cycle)));
        self.known_cells += shape.0.len();
        if self.known_cells > Self::MOST_KNOWN_CELLS {
            (self.known, self.known_cells) = Default::default();
        }
        self.known.insert(shape, (behaviour.clone(), longest));
        behaviour
    }

    fn behaviour_of(&self, cycle: &Cycle) -> Behaviour {
        let (motion, mut span) = (cycle.motion(), [f64::MAX, f64::MAX, f64::MIN, f64::MIN]);
        for (time, phase) in cycle.phases.iter().enumerate() {
            let ([dx, dy], area) = (velocity(motion).map(|speed| speed * time as f64), phase.bounds());
            span = union(
                span,
                [
                    area.left as f64 - dx,
                    area.top as f64 - dy,
                    area.right as f64 - dx,
                    area.bottom as f64 - dy,
                ],
            );
        }
        let species = |cycle: &Cycle| {
            let cells = cycle.phases[0].0.iter().map(|&(y, x)| Point::new(x.into(), y.into())).collect();
            let (apgcode, area) = (cycle.apgcode(&self.law).into(), cycle.phases[0].bounds());
            Arc::new(Species { apgcode, motion: cycle.motion(), cells, area })
        };
        let alone = |part: Shape| Cycle::of(part, &self.law, cycle.phases.len()).map(|cycle| species(&cycle));
        let parts: Option<Vec<_>> = cycle.parts(&self.law).into_iter().map(alone).collect();
        Behaviour { motion, span, parts: parts.unwrap_or_else(|| vec![species(cycle)]) }
    }
}

fn velocity(Motion { dx, dy, period }: Motion) -> [f64; 2] {
    [dx, dy].map(|cells| cells as f64 / period as f64)
}

fn union(a: Span, b: Span) -> Span {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

impl Cluster {
    fn velocity(&self) -> [f64; 2] {
        self.behaviour.as_ref().map_or([0.0; 2], |behaviour| velocity(behaviour.motion))
    }

    fn is_still(&self) -> bool {
        self.behaviour.as_ref().is_some_and(|behaviour| behaviour.motion == Motion::new(0, 0, 1))
    }

    /// Counted from `origin`, since floats cannot tell far cells apart.
    fn span(&self, origin: Point, reach: f64) -> Span {
        let [x, y, width, height] =
            [self.area.left - origin.x, self.area.top - origin.y, self.area.width(), self.area.height()]
                .map(|cells| cells as f64);
        let own = self
            .behaviour
            .as_ref()
            .map_or([-reach, -reach, width + reach, height + reach], |known| known.span);
        [own[0] + x, own[1] + y, own[2] + x, own[3] + y]
    }
}

/// Cells with fewer than so many between them have a neighbour in common. It stays below 2 whatever the rounding.
const GAP: f64 = 1.999;

/// Groups the clusters that stay near each other and are not both still. `None` if there are none.
fn neighbours(clusters: &[Cluster], origin: Point, reach: f64) -> Option<Groups> {
    let mut spans: Vec<(Span, usize)> =
        clusters.iter().map(|cluster| cluster.span(origin, reach)).zip(0..).collect();
    spans.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let (mut groups, mut has_joined) = (Groups::new(clusters.len()), false);
    for (place, &(span, first)) in spans.iter().enumerate() {
        for &(other, second) in spans[place + 1..].iter().take_while(|(other, _)| other[0] < span[2] + GAP) {
            let (a, b) = (&clusters[first], &clusters[second]);
            if other[1] < span[3] + GAP && span[1] < other[3] + GAP && !(a.is_still() && b.is_still()) {
                // A spark may be all that keeps a ship from repeating, but a stream should not swallow its gun.
                let is_joined = a.velocity() == b.velocity()
                    || reach > 0.0 && (a.behaviour.is_none() || b.behaviour.is_none());
                has_joined |= is_joined && groups.join(first, second);
            }
        }
    }
    has_joined.then_some(groups)
}

fn next_meeting(clusters: &[Cluster], origin: Point) -> Option<u64> {
    let all = clusters.iter().map(|cluster| (cluster.span(origin, 0.0), cluster.velocity()));
    let (fixed, ships): (Vec<_>, Vec<_>) = all.partition(|(_, velocity)| *velocity == [0.0; 2]);
    let around = fixed.iter().map(|(span, _)| *span).reduce(union);
    let times = ships.iter().enumerate().flat_map(|(place, ship)| {
        let is_near = around.is_some_and(|around| meeting(ship, &(around, [0.0; 2])).is_some());
        ships[..place]
            .iter()
            .chain(if is_near { &fixed[..] } else { &[] })
            .filter_map(move |other| meeting(ship, other))
    });
    times.reduce(f64::min).map(|time| time as u64)
}

fn meeting((a, first): &(Span, [f64; 2]), (b, second): &(Span, [f64; 2])) -> Option<f64> {
    let (mut from, mut until) = (0.0_f64, f64::INFINITY);
    for axis in 0..2 {
        let (speed, least, most) =
            (first[axis] - second[axis], b[axis] - a[axis + 2] - GAP, b[axis + 2] - a[axis] + GAP);
        if speed != 0.0 {
            (from, until) =
                (from.max((least / speed).min(most / speed)), until.min((least / speed).max(most / speed)));
        } else if least >= 0.0 || most <= 0.0 {
            return None;
        }
    }
    (from < until).then_some(from)
}
