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

const BETWEEN_ROUNDS: Duration = Duration::from_secs(1);
/// After so many rounds, history starts anew and what has flown far out of view is dropped.
const ROUNDS_PER_CLEARING: u32 = 30;
/// Gliders get so many quiet rounds to stir things up before a soup is sown.
const PATIENCE: u32 = 6;
/// Fewer changing cells than this are quiet, however the show began.
const LEAST_ACTIVITY: f64 = 30.0;
/// This share of the area changing is lively enough.
const LIVELY: f64 = 0.012;
const LONGEST_SIDE: i64 = 1024;
/// It flies down and to the right.
const GLIDER: [(i64, i64); 5] = [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub struct Show {
    pub tab: DocumentId,
    /// The tab that it is a copy of.
    pub source: DocumentId,
    /// Where the action is.
    pub focus: Option<Point>,
    /// A recording needs the history unbroken.
    pub keeps_history: bool,
    /// The user has painted in it. From then on its history is kept, since only that holds the drawing.
    has_drawing: bool,
    /// Where the pattern began. It is kept whole while any of it is near.
    home: Option<Rect>,
    /// The most activity so far. A gun is left alone, since it never falls far below its own.
    peak: f64,
    rounds: u32,
    quiet_rounds: u32,
    next_round: Instant,
    random: fastrand::Rng,
}

impl Show {
    /// The active tab is the copy.
    pub fn start(tabs: &mut Tabs, source: DocumentId, random: fastrand::Rng) -> Result<Self> {
        let tab = tabs.active_id();
        let document = tabs.get_mut(tab)?;
        let mut home = None;
        if document.history().is_some() {
            document.mark_cells_saved();
            home = document.cells()?.stats()?.bounds;
            document.run();
        }
        let next_round = Instant::now() + BETWEEN_ROUNDS;
        Ok(Self {
            tab,
            source,
            focus: None,
            keeps_history: false,
            has_drawing: false,
            home,
            peak: 0.0,
            rounds: 0,
            quiet_rounds: 0,
            next_round,
            random,
        })
    }

    /// The copy goes, unless the user has painted in it or has it on screen beside another.
    pub fn end(self, tabs: &mut Tabs, budget: &Budget, events: &mut Vec<Event>) -> Result<()> {
        if tabs.get(self.tab).is_ok_and(|document| !document.has_unsaved_edits()) && tabs.beside().is_none() {
            if tabs.active_id() == self.tab && tabs.get(self.source).is_ok() {
                tabs.activate(self.source)?;
            }
            leaving::close(tabs, budget, self.tab, true, events)?;
        }
        Ok(())
    }

    /// Returns when it has more to do.
    pub fn tick(&mut self, tabs: &mut Tabs, now: Instant) -> Result<Option<Instant>> {
        let document = tabs.get_mut(self.tab)?;
        let is_running =
            document.simulation().is_some_and(|cells| cells.is_running() && !cells.is_in_stroke());
        if now >= self.next_round {
            self.next_round = now + BETWEEN_ROUNDS;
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
        let mut edits = Vec::from_iter(self.stirring(activity, stage, &rule).map(Edit::add));
        self.focus = activity.centre;
        self.rounds += 1;
        let clears = self.rounds.is_multiple_of(ROUNDS_PER_CLEARING);
        if clears
            && rule.topology.grid().is_none_or(|grid| grid.area() > 16.0 * seen.area().max(stage.area()))
        {
            let near = seen.union(stage).grown(stage.width().max(stage.height()));
            self.home.take_if(|home| home.intersection(near).is_none());
            edits.extend(self.home.map_or(near, |home| home.union(near)).outside().map(Edit::Clear));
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
    fn stirring(&mut self, activity: Activity, stage: Rect, rule: &Rule) -> Option<Pattern> {
        self.peak = self.peak.max(activity.cells as f64);
        if activity.cells as f64 >= (self.peak / 3.0).min(LIVELY * stage.area()).max(LEAST_ACTIVITY) {
            self.quiet_rounds = 0;
            return None;
        }
        (self.peak, self.quiet_rounds) = (f64::INFINITY, self.quiet_rounds + 1);
        let rains =
            has_gliders(rule) && (self.quiet_rounds < PATIENCE || !self.quiet_rounds.is_multiple_of(2));
        Some(if rains { self.gliders(stage) } else { self.soup(stage) }.clipped(rule.topology.extent()))
    }

    /// From the top edge and the bottom one.
    fn gliders(&mut self, stage: Rect) -> Pattern {
        let count = (stage.width() / 48).max(2);
        let lane = (stage.width() / count).max(1);
        let glider = |number: i64| {
            let x = stage.left + number * lane + self.random.i64(0..(lane - 5).max(1)) + 2;
            let (across, down) =
                (if self.random.bool() { 1 } else { -1 }, if self.random.bool() { 1 } else { -1 });
            let y = if down > 0 { stage.top + 2 } else { stage.bottom - 3 };
            GLIDER.map(|(dx, dy)| Point::new(x + across * dx, y + down * dy))
        };
        (0..count).flat_map(glider).collect()
    }

    /// A round one.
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
    let (seen, topology) = (Rect::spanning(first, last), rule.topology);
    let small_grid = topology.grid().filter(|grid| grid.width().max(grid.height()) <= LONGEST_SIDE);
    if let Some(grid) = small_grid.filter(|grid| grid.area() <= 2.0 * seen.area()) {
        return (seen, grid);
    }
    let [width, height] = [seen.width(), seen.height()].map(|side| (side + 8).clamp(32, LONGEST_SIDE));
    let extent = topology.extent();
    let middle =
        topology.cell_seen_at(seen.middle()).filter(|_| !topology.is_twisted()).unwrap_or(seen.middle());
    let (x, y) =
        (middle.x.clamp(extent.left, extent.right - 1), middle.y.clamp(extent.top, extent.bottom - 1));
    let stage = Rect::centred(width, height).translated(x, y);
    (seen.translated(x - seen.middle().x, y - seen.middle().y), stage.intersection(extent).unwrap_or(stage))
}

fn has_gliders(rule: &Rule) -> bool {
    let glider: Pattern = GLIDER.map(|(x, y)| Point::new(x, y)).into_iter().collect();
    let later =
        (0..4).try_fold(glider.clone(), |cells, number| stepped(&cells, &rule.transition, number % 2 == 1));
    later.is_ok_and(|later| later == glider.translated(1, 1))
}
