//! What the cells around the hand will become, and where their ships are going.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::census::Object;
use super::nearby::objects_of;
use crate::engine::{Backend, Cancel};
use crate::life::{Blend, LIVE, Marks, Motion, Pattern, Point, Rect};
use crate::sim::{Snapshot, Universe};

/// A ship is followed for at most so many periods to find what is in its way.
const MAX_PERIODS: i64 = 1024;
/// With more ships or cells than these, each lane is drawn as if nothing were in its way.
const MAX_SHIPS: usize = 64;
const MAX_CELLS: u128 = 20_000;
/// Cells that are this near to each other share a neighbour, and so may act on each other.
const CONTACT: i64 = 2;
/// Most reactions are over in so many generations. A shorter look ahead is taken as meant exactly.
const REACTION_GENERATIONS: u64 = 64;
/// Ships are followed through at most so many collisions on their way to the hand.
const MAX_COLLISIONS: usize = 8;
const MAX_SAMPLES: u64 = 500;

/// The path of a ship from where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    pub ship: Rect,
    pub motion: Motion,
    /// The periods until it meets something. `None` if it escapes.
    pub periods: Option<i64>,
}

impl Lane {
    /// The generations until the ship meets something.
    fn generations(&self) -> Option<u64> {
        Some(self.periods? as u64 * self.motion.period)
    }
}

/// What some cells will have become after a number of generations. Marks and trails are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    /// How far it looks ahead, which may be further than was asked.
    pub generations: u64,
    pub cells: Pattern,
    /// The cells that come to life on the way there. A long way is only sampled.
    pub tracks: Pattern,
    /// The paths of the ships that are left at the end.
    pub lanes: Vec<Lane>,
}

impl Preview {
    /// Whether there are few enough cells to follow their ships far beyond the view.
    pub fn follows_ships(population: u128) -> bool {
        population <= MAX_CELLS
    }

    /// Looks ahead by `generations`, or on past the first collision of a ship that is in the `hand` or flies to it.
    pub fn of(start: &Snapshot, generations: u64, hand: Rect, cancel: &Cancel) -> Result<Self> {
        let mut preview = Self { generations, ..Self::default() };
        if generations >= REACTION_GENERATIONS
            && let Some(contact) = eventual_contact(start, hand, cancel)?
            && contact + REACTION_GENERATIONS > generations
        {
            preview.generations = contact + generations.min(2 * REACTION_GENERATIONS);
        }
        let transition = &start.rule.transition;
        let mut universe = Universe::new(&Backend::default(), start)?;
        let first = transition.without_marked_ground(universe.read(Rect::EVERYWHERE)?);
        let mut left = preview.generations;
        while left > 0 && !cancel.is_set() {
            let stride = left.min(preview.generations.div_ceil(MAX_SAMPLES));
            universe.run(stride.into(), cancel)?;
            preview.cells = transition.without_marked_ground(universe.read(Rect::EVERYWHERE)?);
            preview.tracks.blend(&preview.cells.in_state(LIVE), Blend::Add);
            left -= stride;
        }
        preview.tracks.blend(&first, Blend::Erase);
        if !cancel.is_set() {
            preview.lanes = lanes_of(&universe.snapshot()?)?;
        }
        Ok(preview)
    }
}

/// As `first_contact`, but ships are also followed through the reflectors and the like that lie before the hand.
fn eventual_contact(start: &Snapshot, hand: Rect, cancel: &Cancel) -> Result<Option<u64>> {
    let mut universe = Universe::new(&Backend::default(), start)?;
    let mut elapsed = 0;
    for _ in 0..MAX_COLLISIONS {
        let lanes = lanes_of(&universe.snapshot()?)?;
        if let Some(contact) = first_contact(&lanes, hand) {
            return Ok(Some(elapsed + contact));
        }
        let Some(collision) = lanes.iter().filter_map(Lane::generations).min() else { break };
        if cancel.is_set() {
            break;
        }
        universe.run((collision + REACTION_GENERATIONS).into(), cancel)?;
        elapsed += collision + REACTION_GENERATIONS;
    }
    Ok(None)
}

/// The generations until a ship from the `hand` meets something, or else until one meets what is in the hand.
fn first_contact(lanes: &[Lane], hand: Rect) -> Option<u64> {
    let contact = |lane: &Lane, is_in_hand: bool| {
        let periods = lane.periods?;
        let end = lane.ship.translated(periods * lane.motion.dx, periods * lane.motion.dy);
        let place = if is_in_hand { lane.ship } else { end.grown(CONTACT) };
        place.intersection(hand).and(lane.generations())
    };
    let earliest = |is_in_hand: bool| lanes.iter().filter_map(|lane| contact(lane, is_in_hand)).min();
    earliest(true).or_else(|| earliest(false))
}

fn lanes_of(snapshot: &Snapshot) -> Result<Vec<Lane>> {
    let mut ships = objects_of(snapshot)?;
    ships.retain(|object| object.species.motion.is_moving());
    let lane = |ship: &Object| Lane { ship: ship.area(), motion: ship.species.motion, periods: None };
    let mut lanes: Vec<Lane> = ships.iter().map(lane).collect();
    let cells = snapshot.cells.expanded()?;
    if ships.is_empty() || ships.len() > MAX_SHIPS || !Preview::follows_ships(cells.stats().population.0) {
        return Ok(lanes);
    }
    let transition = &snapshot.rule.transition;
    let mut obstacles = transition.without_marked_ground(Pattern::clone(&cells));
    if transition.marks().is_some_and(Marks::is_by_parity) {
        obstacles.blend(&cells.with_states(|state| state == Marks::WALL), Blend::Add);
    }
    obstacles.blend(&ships.iter().flat_map(Object::cells).collect(), Blend::Erase);
    let around = |cell: Point| Rect::spanning(cell, cell).grown(CONTACT).points();
    let touched: FxHashSet<Point> = obstacles.points().into_iter().flat_map(around).collect();
    for (index, ship) in ships.iter().enumerate() {
        let motion = ship.species.motion;
        let meets = |&periods: &i64| {
            let dx = periods * motion.dx;
            let dy = periods * motion.dy;
            let generations = (periods as u64 * motion.period) as f64;
            let area = ship.area().translated(dx, dy).grown(CONTACT - 1);
            // Ships that move alike never meet, which also leaves out the ship's own lane.
            let is_there = |lane: &Lane| {
                let [x, y] = lane.motion.velocity().map(|speed| (speed * generations) as i64);
                lane.motion != motion && lane.ship.translated(x, y).intersection(area).is_some()
            };
            ship.cells().any(|cell| touched.contains(&cell.offset(dx, dy))) || lanes.iter().any(is_there)
        };
        lanes[index].periods = (1..=MAX_PERIODS).find(meets);
    }
    Ok(lanes)
}
