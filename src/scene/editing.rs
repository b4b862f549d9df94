//! The commands that change or read cells by hand.

use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::history::Change;
use super::identify::Search;

use super::stage::Gesture;
use super::{Event, Placing, Scene, Snapshot};
use crate::formats;
use crate::life::{Blend, Clip, Edit, Pattern, Point, Rect, Rule, Topology, Turn, grouped};

/// Clipboard text for more than this many bytes of cells would run to gigabytes.
const LARGEST_COPY: usize = 64 << 20;

impl Scene {
    pub(super) fn paint(&mut self, cells: Pattern, blend: Blend) -> Result<()> {
        let cells = cells.clipped(self.extent()).within_states(self.universe().rule().transition.states());
        if !cells.is_empty() {
            self.change(Change::Edit(vec![Edit::Cells(Arc::new(cells), blend)]), Some(Gesture::Stroke))?;
        }
        Ok(())
    }

    pub(super) fn place(&mut self, cells: Pattern, area: Rect, placing: Placing) -> Result<()> {
        self.check_fit(&cells)?;
        let cells = self.without_foreign_states(cells);
        let blend = if placing == Placing::Xor { Blend::Toggle } else { Blend::Add };
        let cleared = (placing == Placing::Copy).then_some(Edit::Clear(area));
        self.apply(cleared.into_iter().chain([Edit::Cells(Arc::new(cells), blend)]).collect())
    }

    pub(super) fn turn(&mut self, area: Rect, turn: Turn) -> Result<()> {
        let turned = self.clip(area)?.turned(turn);
        self.shift(area, &turned, turn.of_area(area))
    }

    pub(super) fn move_cells(&mut self, area: Rect, corner: Point) -> Result<()> {
        let clip = self.clip(area)?;
        self.shift(area, &clip, Rect::new(corner.x, corner.y, area.width(), area.height()))
    }

    pub(super) fn pick(&mut self, area: Rect) -> Result<()> {
        let clip = self.clip(area)?;
        self.events.push(Event::Picked(clip));
        Ok(())
    }

    pub(super) fn start_search(&mut self, area: Option<Rect>) -> Result<()> {
        let universe = self.universe();
        let cells = universe.read(area.unwrap_or(Rect::EVERYWHERE))?;
        self.search = Some(Search::start(Snapshot::of_cells(universe.rule(), universe.generation(), cells)));
        Ok(())
    }

    pub(super) fn apply(&mut self, edits: Vec<Edit>) -> Result<()> {
        self.change(Change::Edit(edits), None).map(drop)
    }

    fn clip(&mut self, area: Rect) -> Result<Clip> {
        Ok(Clip::new(self.universe().read(area)?, area))
    }

    fn without_foreign_states(&mut self, cells: Pattern) -> Pattern {
        let before = cells.stats().population.0;
        let kept = cells.within_states(self.universe().rule().transition.states());
        let lost = before - kept.stats().population.0;
        if lost > 0 {
            self.warn(vec![format!(
                "{} dying cells were left out, since the rule lacks their states",
                grouped(lost)
            )]);
        }
        kept
    }

    fn check_fit(&self, cells: &Pattern) -> Result<()> {
        let fits = cells.stats().bounds.is_none_or(|bounds| self.extent().encloses(bounds));
        ensure!(fits, "some of those cells would fall outside the grid, so nothing was changed");
        Ok(())
    }

    /// Takes the cells out of `from`, and puts `clip` down at `to`.
    fn shift(&mut self, from: Rect, clip: &Clip, to: Rect) -> Result<()> {
        let cells = clip.cells_from(to.corner());
        self.check_fit(&cells)?;
        self.apply(vec![Edit::Clear(from), Edit::add(cells)])?;
        self.events.push(Event::Selected(to));
        Ok(())
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let (old, rule) = (self.universe().rule(), Rule::new(rule.transition, rule.topology)?);
        if rule == old {
            return Ok(());
        }
        let before = self.universe().stats()?;
        let is_cut = before.bounds.is_some_and(|live| !rule.topology.extent().encloses(live));
        let loses_states = before.bounds.is_some() && rule.transition.states() < old.transition.states();
        let (peril, fate) = match (is_cut, loses_states) {
            (true, false) => ("the new grid would cut cells off", "lay outside the new grid"),
            (false, _) => ("the new rule would drop dying cells", "were in states that the new rule lacks"),
            (true, true) => ("the new rule would drop cells", "lay outside the new grid or its states"),
        };
        ensure!(
            !(is_cut || loses_states) || self.record.has_history(),
            "{peril}, and history is off; clear them first"
        );
        self.change(Change::SetRule(rule), None)?;
        let lost = before.population.0 - self.universe().stats()?.population.0;
        if lost > 0 {
            self.warn(vec![format!(
                "{} cells {fate} and were left out; undo brings them back",
                grouped(lost)
            )]);
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, area: Rect) -> Result<()> {
        let cells = self.universe().read(area)?;
        ensure!(cells.memory() <= LARGEST_COPY, "that is too much for the clipboard; save it to a file");
        let text = formats::clipboard_text(&cells, area, self.universe().rule());
        self.events.push(Event::Copied(text));
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        let reading = formats::read(text.as_bytes(), None).context("the clipboard holds no pattern")?;
        let rule = reading.pattern.rule;
        let clip = Clip::tight(
            reading.pattern.cells.to_pattern().context("that is too much to paste; open it instead")?,
        )
        .context("the pattern on the clipboard has no live cells")?;
        // A pattern that names no grid does not ask for this one to change.
        let topology = if rule.topology == Topology::Unbounded {
            self.universe().rule().topology
        } else {
            rule.topology
        };
        self.events.push(Event::Pasted(
            clip,
            reading.names_rule.then(|| Rule::new(rule.transition, topology).unwrap_or(rule)),
        ));
        self.warn(reading.warnings);
        Ok(())
    }
}
