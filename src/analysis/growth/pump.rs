//! The proof that a pattern grows in the same way for ever.
//!
//! Seen from its source, a gun or puffer is the same after each period, except that whatever it has sent out is
//! one step further away. Each stream has a lane, which begins where the stream is regular and has no end. A period
//! then does nothing but insert one more length of stream at the mouth of each lane. If in every generation of one
//! period the lanes' edges are empty and their mouths regular, no cell can tell how many lengths were inserted, and
//! so every later period does the same. Debris is in a lane too, and a ship that is on its way to the source leaves
//! no room for one.

use crate::life::regions::{self, Contact};
use crate::life::{Blend, Motion, Pattern, Point, Rect, Run, Transition};

/// A source's motion, and the lanes of all that leaves it. Lanes are guessed; only `is_regular` and `pumped` prove
/// anything.
pub struct Pump {
    motion: Motion,
    /// Places are counted from here, and move with the source.
    origin: Point,
    lanes: Vec<StreamLane>,
    /// The farthest that a cell can make itself felt in one generation, as seen from the source.
    influence: f64,
}

/// A strip with one end, which stands still as seen from the source.
struct StreamLane {
    /// How far its cells move in a period.
    step: [i64; 2],
    /// Where it begins, along `step`.
    mouth: f64,
    /// Where its edges are, across `step`.
    edges: [f64; 2],
}

impl Pump {
    /// In a pattern with a longer side than this, floats are too coarse to tell a lane's edge.
    const MAX_SIDE: i64 = 1 << 40;

    /// The pumps that take the last but one of three states to the last. The states are a period apart and have been
    /// moved back by the source's motion. Generation 0 of a pump is that of the last state.
    pub fn guesses(states: &[Pattern; 3], motion: Motion, transition: &Transition) -> Vec<Self> {
        let Some(bounds) = states[2].stats().bounds else { return Vec::new() };
        if bounds.width().max(bounds.height()) > Self::MAX_SIDE {
            return Vec::new();
        }
        let changes = [differences(&states[0], &states[1]), differences(&states[1], &states[2])];
        let range = i64::from(transition.range());
        let longest_step = motion.period as i64 * range + motion.dx.abs().max(motion.dy.abs());
        let influence = 3.0 * range as f64;
        let mut pumps = Vec::new();
        // Changes that move alike may be far apart, and those that do not may still be close.
        for distance in [longest_step, longest_step / 4 + 2, 4 * longest_step] {
            let Some(fronts) = moving_groups(&changes, distance, longest_step) else { continue };
            // A narrow lane may cut an oscillator, and a wide one may overlap the next.
            for padding in [3.0, 32.0] {
                let mut pump = Self { motion, origin: bounds.corner(), lanes: Vec::new(), influence };
                for (step, group) in &fronts {
                    pump.include(*step, group, influence + padding * range as f64);
                }
                let keeps_triangles =
                    pump.lanes.iter().all(|lane| transition.is_alike_after_shift(lane.step));
                if keeps_triangles && pump.has_separate_lanes() && pump.pumped(&states[1]) == states[2] {
                    pumps.push(pump);
                }
            }
            if !pumps.is_empty() {
                break;
            }
        }
        pumps
    }

    /// Whether nothing is left to rest. Seen from the source, what rests falls back by just the source's own motion.
    pub fn moves_all_output(&self) -> bool {
        self.lanes.iter().all(|lane| lane.step != [-self.motion.dx, -self.motion.dy])
    }

    /// Widens or makes the lane with this step, so that it holds these cells and the regular stream behind them.
    fn include(&mut self, step: [i64; 2], cells: &[Run], margin: f64) {
        let known = self.lanes.iter().position(|lane| lane.step == step);
        let index = known.unwrap_or(self.lanes.len());
        if known.is_none() {
            self.lanes.push(StreamLane {
                step,
                mouth: f64::INFINITY,
                edges: [f64::INFINITY, f64::NEG_INFINITY],
            });
        }
        for cell in cells.iter().flat_map(|run| run.cells()) {
            let place = self.place_of(cell.start, 0);
            let lane = &mut self.lanes[index];
            let [along, across] = lane.measure(place);
            lane.mouth = lane.mouth.min(along - lane.step_length() - margin);
            lane.edges = [lane.edges[0].min(across - margin), lane.edges[1].max(across + margin)];
        }
    }

    /// Where a cell is as seen from the source, so many generations after generation 0.
    fn place_of(&self, cell: Point, generation: u64) -> [f64; 2] {
        let [dx, dy] = self.motion.velocity().map(|speed| speed * generation as f64);
        [(cell.x - self.origin.x) as f64 - dx, (cell.y - self.origin.y) as f64 - dy]
    }

    fn has_separate_lanes(&self) -> bool {
        self.lanes.iter().enumerate().all(|(index, lane)| {
            self.lanes[..index].iter().all(|other| lane.is_clear_of(other, self.influence))
        })
    }

    /// The cells of generation 0, with one more length of stream in each lane.
    pub fn pumped(&self, cells: &Pattern) -> Pattern {
        let mut pumped = Vec::new();
        for cell in cells_of(cells) {
            let holds = |lane: &StreamLane, cell: Run| lane.holds(self.place_of(cell.start, 0));
            let Some(lane) = self.lanes.iter().find(|lane| holds(lane, cell)) else {
                pumped.push(cell);
                continue;
            };
            let [dx, dy] = lane.step;
            pumped.push(cell.translated(dx, dy));
            if !holds(lane, cell.translated(-dx, -dy)) {
                pumped.push(cell);
            }
        }
        pumped.into_iter().collect()
    }

    /// Whether, in this generation, nothing lives near the edge of a lane, and each stream is the same around its
    /// lane's mouth as it is one step on.
    pub fn is_regular(&self, cells: &Pattern, generation: u64) -> bool {
        let live = cells_of(cells);
        self.lanes.iter().all(|lane| {
            let measure = |cell: Run| lane.measure(self.place_of(cell.start, generation));
            let is_at_edge = |cell: Run| {
                let [along, across] = measure(cell);
                along >= lane.mouth - self.influence
                    && lane.edges.iter().any(|edge| (across - edge).abs() <= self.influence)
            };
            let is_at_mouth = |cell: Run| {
                let [along, across] = measure(cell);
                (along - lane.mouth).abs() <= self.influence && lane.spans(across)
            };
            let has_twin = |cell: Run, twin: Run| regions::state_at(cells, twin.start) == cell.state;
            let [dx, dy] = lane.step;
            live.iter().all(|&cell| {
                let behind = cell.translated(-dx, -dy);
                !is_at_edge(cell)
                    && (!is_at_mouth(cell) || has_twin(cell, cell.translated(dx, dy)))
                    && (!is_at_mouth(behind) || has_twin(cell, behind))
            })
        })
    }
}

impl StreamLane {
    fn step_length(&self) -> f64 {
        let [dx, dy] = self.step.map(|cells| cells as f64);
        (dx * dx + dy * dy).sqrt()
    }

    /// The directions along the lane and across it, each as long as a step.
    fn axes(&self) -> [[i64; 2]; 2] {
        [self.step, [-self.step[1], self.step[0]]]
    }

    /// A place's distances from the origin, along the lane and across it.
    fn measure(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let length = self.step_length();
        self.axes().map(|axis| (axis[0] as f64 * x + axis[1] as f64 * y) / length)
    }

    fn spans(&self, across: f64) -> bool {
        (self.edges[0]..self.edges[1]).contains(&across)
    }

    fn holds(&self, place: [f64; 2]) -> bool {
        let [along, across] = self.measure(place);
        along >= self.mouth && self.spans(across)
    }

    /// Whether the two lanes stay apart when each is grown by `margin`. Convex shapes are apart if their projections
    /// are, in a direction that one of their sides has.
    fn is_clear_of(&self, other: &Self, margin: f64) -> bool {
        self.axes().into_iter().chain(other.axes()).any(|direction| {
            let [ours, theirs] = [self, other].map(|lane| lane.projection(direction, margin));
            ours[1] < theirs[0] || theirs[1] < ours[0]
        })
    }

    /// The least and the most that its places measure in a direction.
    fn projection(&self, direction: [i64; 2], margin: f64) -> [f64; 2] {
        let dot = |axis: [i64; 2]| (axis[0] * direction[0] + axis[1] * direction[1]) as f64;
        let [forward, sideways] = self.axes().map(|axis| dot(axis) / self.step_length());
        let corners = [self.edges[0] - margin, self.edges[1] + margin]
            .map(|across| forward * (self.mouth - margin) + sideways * across);
        [
            if forward < 0.0 { f64::NEG_INFINITY } else { corners[0].min(corners[1]) },
            if forward > 0.0 { f64::INFINITY } else { corners[0].max(corners[1]) },
        ]
    }
}

fn cells_of(pattern: &Pattern) -> Vec<Run> {
    regions::runs_of(pattern).into_iter().flat_map(Run::cells).collect()
}

/// A live cell wherever the states differ.
fn differences(before: &Pattern, after: &Pattern) -> Pattern {
    let changed = |from: &Pattern, to: &Pattern| -> Pattern {
        let cells = cells_of(from).into_iter().filter(|cell| regions::state_at(to, cell.start) != cell.state);
        cells.map(|cell| cell.start).collect()
    };
    let mut all = changed(before, after);
    all.blend(&changed(after, before), Blend::Add);
    all
}

/// Groups the changes of one period that are within `distance` of each other, and finds for each group the shortest
/// step that takes it to changes of the next period. `None` if some group has none.
fn moving_groups(
    [changes, next]: &[Pattern; 2],
    distance: i64,
    longest_step: i64,
) -> Option<Vec<([i64; 2], Vec<Run>)>> {
    let runs = regions::runs_of(changes);
    let groups = regions::connected(&runs, Contact::Within(distance)).split(runs);
    let with_step = |group: Vec<Run>| {
        let first = group[0].start;
        let targets = next.clone().clipped(Rect::spanning(first, first).grown(longest_step)).points();
        let steps = targets.into_iter().filter(|&target| target != first);
        let fits = |&[dx, dy]: &[i64; 2]| {
            let mut cells = group.iter().flat_map(|run| run.translated(dx, dy).cells());
            cells.all(|cell| regions::state_at(next, cell.start) == cell.state)
        };
        let fitting = steps.map(|target| [target.x - first.x, target.y - first.y]).filter(fits);
        let step = fitting.min_by_key(|&[dx, dy]| dx * dx + dy * dy)?;
        Some((step, group))
    };
    groups.into_iter().map(with_step).collect()
}
