//! Keeps the cells of a show alive, and its memory flat. It works on a copy of the user's tab.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::budget::Budget;
use super::tabs::Tabs;
use super::{Event, leaving};
use crate::analysis::{Activity, stepped};
use crate::document::{Document, DocumentId};
use crate::life::{Edit, Pattern, Point, Rect, Rule, Soup};
use crate::picture::Viewport;

const ROUND_INTERVAL: Duration = Duration::from_secs(1);
/// After so many rounds, history starts anew and what has flown far out of view is dropped.
const ROUNDS_PER_CLEARING: u32 = 30;
/// Gliders get so many quiet rounds to stir things up before a soup is sown.
const QUIET_ROUNDS_BEFORE_SOUP: u32 = 6;
/// Fewer changing cells than this are quiet, however the show began.
const MIN_ACTIVE_CELLS: f64 = 30.0;
/// This share of the area changing is lively enough.
const LIVELY_SHARE: f64 = 0.012;
const MAX_STAGE_SIDE: i64 = 1024;
/// A glider that flies down and to the right.
const GLIDER: [(i64, i64); 5] = [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A show that is under way, in a tab of its own that is the only one on screen.
///
/// Once a second it counts the cells that change on the stage, which is the area that it keeps lively. If they are too
/// few it adds gliders or a soup. Now and then it clears what has flown far away, and forgets the history.
pub struct Show {
    pub tab: DocumentId,
    /// The user's tab, of which `tab` is a copy.
    pub source: DocumentId,
    /// The centre of the cells that are changing.
    pub focus: Option<Point>,
    /// A recording needs the history unbroken.
    pub keeps_history: bool,
    /// The user has changed the look with the panels, so the copy is to stay.
    pub is_kept: bool,
    /// The user has painted in it. From then on its history is kept, since only that holds the drawing.
    has_drawing: bool,
    /// Where the pattern began. It is kept whole while any of it is near.
    home: Option<Rect>,
    /// The most activity so far. A gun is left alone, since it never falls far below its own.
    peak_activity: f64,
    rounds: u32,
    quiet_rounds: u32,
    next_round: Instant,
    random: fastrand::Rng,
}

impl Show {
    /// Starts a show in the active tab, which must be a duplicate of `source`.
    pub fn start(tabs: &mut Tabs, source: DocumentId, random: fastrand::Rng) -> Result<Self> {
        let tab = tabs.active_id();
        let document = tabs.get_mut(tab)?;
        let mut home = None;
        if document.history().is_some() {
            document.mark_cells_saved();
            home = document.cells()?.stats()?.bounds;
            document.run();
        }
        let next_round = Instant::now() + ROUND_INTERVAL;
        Ok(Self {
            tab,
            source,
            focus: None,
            keeps_history: false,
            is_kept: false,
            has_drawing: false,
            home,
            peak_activity: 0.0,
            rounds: 0,
            quiet_rounds: 0,
            next_round,
            random,
        })
    }

    /// The copy goes, unless the user has painted, set keyframes or worked on the look in it, or has it on screen
    /// beside another.
    pub fn end(self, tabs: &mut Tabs, budget: &Budget, events: &mut Vec<Event>) -> Result<()> {
        let Ok(copy) = tabs.get(self.tab) else { return Ok(()) };
        let has_new_keys = tabs.get(self.source).is_ok_and(|source| copy.has_keys_beyond(source));
        let has_work = self.is_kept || has_new_keys || copy.has_unsaved_edits();
        if !has_work && tabs.beside().is_none() {
            if tabs.active_id() == self.tab && tabs.get(self.source).is_ok() {
                tabs.activate(self.source)?;
            }
            let discards = true;
            leaving::close(tabs, budget, self.tab, discards, events)?;
        }
        Ok(())
    }

    /// Returns when it has more to do.
    pub fn tick(&mut self, tabs: &mut Tabs, now: Instant) -> Result<Option<Instant>> {
        let document = tabs.get_mut(self.tab)?;
        let is_running =
            document.simulation().is_some_and(|cells| cells.is_running() && !cells.is_in_stroke());
        if now >= self.next_round {
            self.next_round = now + ROUND_INTERVAL;
            if is_running {
                self.round(document)?;
            }
        }
        Ok(is_running.then_some(self.next_round))
    }

    fn round(&mut self, document: &mut Document) -> Result<()> {
        let rule = document.cells()?.rule().clone();
        self.has_drawing |= document.has_unsaved_edits();
        let (seen, stage) = stage_of(&document.view().camera.view, &rule);
        let activity = Activity::within(document.cells()?, stage)?;
        let mut edits = Vec::new();
        if let Some(cells) = self.cells_to_add(activity, stage, &rule) {
            edits.push(Edit::add(cells));
        }
        self.focus = activity.centre;
        self.rounds += 1;
        let clears = self.rounds.is_multiple_of(ROUNDS_PER_CLEARING);
        let is_grid_large =
            rule.topology.grid().is_none_or(|grid| grid.area() > 16.0 * seen.area().max(stage.area()));
        if clears && is_grid_large {
            let near = seen.union(stage).grown(stage.width().max(stage.height()));
            if self.home.is_some_and(|home| home.intersection(near).is_none()) {
                self.home = None;
            }
            let kept = self.home.map_or(near, |home| home.union(near));
            edits.extend(kept.outside().map(Edit::Clear));
        }
        if !edits.is_empty() {
            document.stir(edits)?;
        }
        if clears && !self.keeps_history && !self.has_drawing {
            document.forget_history()?;
        }
        Ok(())
    }

    /// The cells to add, if things are too quiet.
    fn cells_to_add(&mut self, activity: Activity, stage: Rect, rule: &Rule) -> Option<Pattern> {
        self.peak_activity = self.peak_activity.max(activity.cells as f64);
        let enough = (self.peak_activity / 3.0).min(LIVELY_SHARE * stage.area()).max(MIN_ACTIVE_CELLS);
        if activity.cells as f64 >= enough {
            self.quiet_rounds = 0;
            return None;
        }
        // Once the show has had to step in, the pattern's own peak no longer lowers what counts as lively.
        self.peak_activity = f64::INFINITY;
        self.quiet_rounds += 1;
        let sends_gliders = has_gliders(rule)
            && (self.quiet_rounds < QUIET_ROUNDS_BEFORE_SOUP || !self.quiet_rounds.is_multiple_of(2));
        let cells = if sends_gliders { self.gliders(stage) } else { self.soup(stage) };
        Some(cells.clipped(rule.topology.extent()))
    }

    /// Gliders that fly in from the top and bottom edges of the stage, each in a lane of its own.
    fn gliders(&mut self, stage: Rect) -> Pattern {
        let count = (stage.width() / 48).max(2);
        let lane = (stage.width() / count).max(1);
        let glider = |number: i64| {
            let x = stage.left + number * lane + self.random.i64(0..(lane - 5).max(1)) + 2;
            let across = if self.random.bool() { 1 } else { -1 };
            let down = if self.random.bool() { 1 } else { -1 };
            let y = if down > 0 { stage.top + 2 } else { stage.bottom - 3 };
            GLIDER.map(|(dx, dy)| Point::new(x + across * dx, y + down * dy))
        };
        (0..count).flat_map(glider).collect()
    }

    /// A round soup at a random place on the stage.
    fn soup(&mut self, stage: Rect) -> Pattern {
        let radius = (stage.width().min(stage.height()) / 8).max(6);
        let mut along = |start: i64, side: i64| start + self.random.i64(side / 6..=side - side / 6);
        let centre = Point::new(along(stage.left, stage.width()), along(stage.top, stage.height()));
        let soup = Soup::new(Rect::spanning(centre, centre).grown(radius), 0.4, self.random.u64(..));
        let is_inside =
            |cell: &Point| (cell.x - centre.x).pow(2) + (cell.y - centre.y).pow(2) <= radius.pow(2);
        soup.pattern().points().into_iter().filter(is_inside).collect()
    }
}

/// The cells in view, and those that are kept lively: a small grid whole, or else the middle of the view.
fn stage_of(view: &Viewport, rule: &Rule) -> (Rect, Rect) {
    let [first, last] = view.cells_shown().map(|[x, y]| Point::new(x, y));
    let seen = Rect::spanning(first, last);
    let topology = rule.topology;
    let small_grid = topology.grid().filter(|grid| grid.width().max(grid.height()) <= MAX_STAGE_SIDE);
    if let Some(grid) = small_grid.filter(|grid| grid.area() <= 2.0 * seen.area()) {
        return (seen, grid);
    }
    let [width, height] = [seen.width(), seen.height()].map(|side| (side + 8).clamp(32, MAX_STAGE_SIDE));
    let extent = topology.extent();
    let middle =
        topology.cell_seen_at(seen.middle()).filter(|_| !topology.is_twisted()).unwrap_or(seen.middle());
    let x = middle.x.clamp(extent.left, extent.right - 1);
    let y = middle.y.clamp(extent.top, extent.bottom - 1);
    let stage = Rect::centred(width, height).translated(x, y);
    let seen = seen.translated(x - seen.middle().x, y - seen.middle().y);
    (seen, stage.intersection(extent).unwrap_or(stage))
}

/// Whether the glider of Life flies under this rule too.
fn has_gliders(rule: &Rule) -> bool {
    let glider: Pattern = GLIDER.map(|(x, y)| Point::new(x, y)).into_iter().collect();
    let later =
        (0..4).try_fold(glider.clone(), |cells, number| stepped(&cells, &rule.transition, number % 2 == 1));
    later.is_ok_and(|later| later == glider.translated(1, 1))
}
