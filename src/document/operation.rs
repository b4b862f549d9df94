//! Edits as a user means them, and the changes that they come to.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};

use super::reshape::{self, Verb};
use crate::engine::is_device_fault;
use crate::life::{
    Blend, Cells, Clip, DEAD, Edit, LIVE, Marks, Pattern, Point, Rect, Rule, Run, Selection, Soup, State,
    TILE, Transition, Turn, grouped, regions,
};
use crate::render::Torus;
use crate::sim::{Change, Risk, Simulation};

/// Tells one piece that is being placed from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceId(u64);

impl PieceId {
    pub fn unique() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}

/// An edit as the user means it. Tools and menus make these, and a document works out from its present cells which
/// `Change`s of the history each one comes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    /// Part of a stroke, cut at the grid's edge. One undo takes back all parts up to `EndStroke`.
    Paint(Pattern, Blend),
    /// As `Paint`, but erases the cells if the one at this point already has their state.
    Toggle(Pattern, Point),
    EndStroke,
    /// Takes back the stroke under way, and ignores the rest of it.
    CancelStroke,
    /// Puts cells down, or refuses if they do not fit. `area` matters to `Placing::Copy`.
    Place {
        cells: Pattern,
        area: Rect,
        placing: Placing,
        /// The rule whose states the cells are in, if that is known.
        origin: Option<Transition>,
    },
    /// Takes cells away from where they were lifted and puts them down, in one edit. The inner operation must be a
    /// `Place`.
    Lifted(Lift, Box<Operation>),
    /// Erases some cells and then adds others, all of which fit the rule and its grid.
    Replace {
        erased: Pattern,
        added: Pattern,
    },
    Within(Selection, Verb),
    /// Floods from this cell with this state, no further than a selection that holds the cell.
    Flood(Point, State, Option<Selection>),
    SetComments(Vec<String>),
    Clear(Rect),
    ClearOutside(Rect),
    /// Fills an area with a soup whose cells are in this state.
    Fill(Soup, State),
    Turn(Rect, Turn),
    Move {
        area: Rect,
        corner: Point,
    },
    SetRule(Rule),
}

/// Where lifted cells came from, and how that area has been turned and moved since.
#[derive(Clone, Debug, PartialEq)]
pub struct Lift {
    pub selection: Selection,
    pub turns: Vec<Turn>,
    pub corner: Point,
}

impl Lift {
    /// Where a cell ends up. One that was not lifted stays where it is.
    pub fn carried(&self, cell: Point) -> Point {
        let mut area = self.selection.area;
        if !self.selection.contains(cell) {
            return cell;
        }
        let mut carried = cell.offset(-area.left, -area.top);
        for turn in &self.turns {
            carried = turn.of_cell(carried, area);
            area = turn.of_area(area);
        }
        carried.offset(self.corner.x, self.corner.y)
    }
}

/// How pasted cells meet those underneath.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placing {
    #[default]
    Or,
    Copy,
    Xor,
}

impl Operation {
    /// Clears a selection. A rectangle is cleared with no copy of its cells, however many there are.
    pub fn clearing(selection: Selection) -> Self {
        match selection.mask() {
            None => Self::Clear(selection.area),
            Some(_) => Self::Within(selection, Verb::Clear),
        }
    }

    pub fn clearing_outside(selection: Selection) -> Self {
        match selection.mask() {
            None => Self::ClearOutside(selection.area),
            Some(_) => Self::Within(selection, Verb::ClearOutside),
        }
    }

    /// Where the selected cells will be, if this moves them.
    pub fn new_selection(&self) -> Option<Rect> {
        match *self {
            Self::Turn(area, turn) => Some(turn.of_area(area)),
            Self::Move { area, corner } => Some(Rect::new(corner.x, corner.y, area.width(), area.height())),
            _ => None,
        }
    }

    /// Wraps the operation, so that what is painted or stamped on any repeat of a torus lands on the torus.
    pub fn onto(self, torus: Torus) -> Self {
        match self {
            Self::Paint(cells, blend) => Self::Paint(torus.wrapped(&cells), blend),
            Self::Toggle(cells, at) => Self::Toggle(torus.wrapped(&cells), torus.wrapped_cell(at)),
            Self::Flood(cell, state, selection) => Self::Flood(torus.wrapped_cell(cell), state, selection),
            Self::Place { cells, area, placing: placing @ (Placing::Or | Placing::Xor), origin } => {
                let cells = torus.wrapped(&cells);
                Self::Place { area: cells.stats().bounds.unwrap_or(area), cells, placing, origin }
            }
            other => other,
        }
    }

    /// How the operation moves cells, so that their labels can follow.
    pub(super) fn lift(&self) -> Option<Lift> {
        let rigid = |area: Rect, turns: Vec<Turn>, corner: Point| {
            Some(Lift { selection: area.into(), turns, corner })
        };
        match *self {
            Self::Lifted(ref lift, _) => Some(lift.clone()),
            Self::Turn(area, turn) => rigid(area, vec![turn], turn.of_area(area).corner()),
            Self::Move { area, corner } => rigid(area, Vec::new(), corner),
            Self::Within(Selection { area, .. }, Verb::MakeTorus) => {
                rigid(area, Vec::new(), Rect::centred(area.width(), area.height()).corner())
            }
            _ => None,
        }
    }

    /// Makes the changes, and returns a warning if cells were left out.
    pub(super) fn perform(self, simulation: &mut Simulation) -> Result<Option<String>> {
        match self {
            Self::Toggle(cells, at) => {
                let old = simulation.timeline_mut().present()?.read(Rect::spanning(at, at))?;
                let is_same = regions::state_at(&old, at) == regions::state_at(&cells, at);
                let blend = if is_same { Blend::Erase } else { Blend::Add };
                paint(simulation, cells, blend)?;
            }
            Self::Lifted(lift, operation) => {
                let Self::Place { cells, area, placing, origin } = *operation else {
                    anyhow::bail!("only cells can be put down")
                };
                return place(simulation, Some(lift.selection), cells, area, placing, origin);
            }
            Self::Within(selection, verb) => {
                let changes = reshape::changes(simulation.timeline_mut().present()?, &selection, verb)?;
                let mut changes = changes.into_iter();
                if let Some(first) = changes.next() {
                    simulation.edit(first)?;
                }
                for change in changes {
                    simulation.edit_further(change)?;
                }
            }
            Self::Flood(cell, state, selection) => {
                let change =
                    reshape::flood(simulation.timeline_mut().present()?, cell, state, selection.as_ref())?;
                simulation.edit(change)?;
            }
            Self::Replace { erased, added } => {
                let mut edits = Vec::new();
                if !erased.is_empty() {
                    edits.push(Edit::Cells(Arc::new(erased), Blend::Erase));
                }
                edits.push(Edit::add(added));
                simulation.edit(Change::edit(edits))?;
            }
            Self::SetComments(comments) => simulation.edit(Change::Comments(comments.into()))?,
            Self::Paint(cells, blend) => paint(simulation, cells, blend)?,
            Self::EndStroke => simulation.end_stroke(),
            Self::CancelStroke => simulation.cancel_stroke()?,
            Self::Place { cells, area, placing, origin } => {
                return place(simulation, None, cells, area, placing, origin);
            }
            Self::Clear(area) => simulation.edit(Change::edit([Edit::Clear(area)]))?,
            Self::ClearOutside(area) => simulation.edit(Change::edit(area.outside().map(Edit::Clear)))?,
            Self::Fill(soup, LIVE) => simulation.edit(Change::edit([Edit::Soup(soup)]))?,
            Self::Fill(soup, state) => {
                Cells::check_expansion(9.0 * soup.area.grown(TILE).area() / (TILE * TILE) as f64)?;
                let cells = soup.pattern().in_state(state);
                return place(simulation, None, cells, soup.area, Placing::Copy, None);
            }
            Self::Turn(area, turn) => carry(simulation, area, Some(turn), turn.of_area(area))?,
            Self::Move { area, .. } => carry(simulation, area, None, self.new_selection().unwrap_or(area))?,
            Self::SetRule(rule) => return set_rule(simulation, rule),
        }
        Ok(None)
    }
}

fn present_rule(simulation: &mut Simulation) -> Result<Rule> {
    Ok(simulation.timeline_mut().present()?.rule().clone())
}

/// The area in which cells may be put: the grid, as far as it is within reach.
fn extent(rule: &Rule) -> Rect {
    let reach = Rect::centred(2 * Rect::REACH, 2 * Rect::REACH);
    rule.topology.extent().intersection(reach).unwrap_or(reach)
}

fn check_fit(rule: &Rule, cells: &Pattern) -> Result<()> {
    let fits = cells.stats().bounds.is_none_or(|bounds| extent(rule).encloses(bounds));
    ensure!(fits, "some of those cells would fall outside the grid, so nothing was changed");
    Ok(())
}

fn paint(simulation: &mut Simulation, cells: Pattern, blend: Blend) -> Result<()> {
    let rule = present_rule(simulation)?;
    let cells = cells.clipped(extent(&rule)).within_states(rule.transition.states());
    if cells.is_empty() {
        return Ok(());
    }
    let outcome = simulation.paint(Change::edit([Edit::Cells(Arc::new(cells), blend)]));
    // After a question or a device's fault, this part of the stroke is tried again.
    if outcome.as_ref().is_err_and(|error| !error.is::<Risk>() && !is_device_fault(error)) {
        simulation.cancel_stroke()?;
    }
    outcome
}

/// Puts cells down in one edit, which first clears the selection that they were `lifted` from.
fn place(
    simulation: &mut Simulation,
    lifted: Option<Selection>,
    cells: Pattern,
    area: Rect,
    placing: Placing,
    origin: Option<Transition>,
) -> Result<Option<String>> {
    let rule = present_rule(simulation)?;
    check_fit(&rule, &cells)?;
    let mapped = match origin.and_then(|origin| origin.states_under(&rule.transition)) {
        Some(map) => cells.mapped(&map),
        None => cells.clone(),
    };
    let fitted = mapped.within_states(rule.transition.states());
    let warning = (fitted != cells).then(|| match cells.stats().population.0 - fitted.stats().population.0 {
        0 => "the rule lacks those marks, so the cells were put down plain".to_owned(),
        lost => format!("{} cells were left out, since the rule lacks their states", grouped(lost)),
    });
    let mut edits = Vec::new();
    if let Some(selection) = &lifted {
        edits.push(selection.clearing());
    }
    if placing == Placing::Copy {
        edits.push(Edit::Clear(area));
    }
    let blend = if placing == Placing::Xor { Blend::Toggle } else { Blend::Add };
    let overlap = match rule.transition.marks().zip(fitted.stats().bounds) {
        Some((marks, bounds)) if placing != Placing::Copy => {
            let mut old = simulation.timeline_mut().present()?.read(bounds)?;
            if let Some(selection) = &lifted {
                old.blend(&selection.part_of(old.clone()), Blend::Erase);
            }
            marked_overlap(marks, &old, &fitted, placing == Placing::Xor)
        }
        _ => Vec::new(),
    };
    edits.push(Edit::Cells(Arc::new(fitted), blend));
    edits.extend(overlap);
    simulation.edit(Change::edit(edits))?;
    Ok(warning)
}

/// The edits that give each cell which is filled in both patterns the state that `Marks::pasted` says.
fn marked_overlap(marks: Marks, old: &Pattern, new: &Pattern, flips: bool) -> Vec<Edit> {
    let mut apart = new.clone();
    apart.blend(old, Blend::Erase);
    let mut overlap = new.clone();
    overlap.blend(&apart, Blend::Erase);
    let pasted = |cell: Run| Run {
        state: marks.pasted(regions::state_at(old, cell.start), cell.state, flips),
        ..cell
    };
    let cells = regions::runs_of(&overlap).into_iter().flat_map(|run| run.cells()).map(pasted);
    let kept: Pattern = cells.filter(|cell| cell.state != DEAD).collect();
    vec![Edit::Cells(Arc::new(overlap), Blend::Erase), Edit::add(kept)]
}

/// Moves the cells of an area to another, and may turn them on the way.
fn carry(simulation: &mut Simulation, area: Rect, turn: Option<Turn>, to: Rect) -> Result<()> {
    let universe = simulation.timeline_mut().present()?;
    let meets_marks = universe.rule().transition.marks().is_some() && to != area;
    // The selection may overhang the edge, as long as its live cells do not.
    if meets_marks || !extent(universe.rule()).encloses(to) {
        let mut clip = Clip::new(universe.read(area)?, area);
        if let Some(turn) = turn {
            clip = clip.turned(turn);
        }
        let cells = clip.cells_from(to.corner());
        check_fit(universe.rule(), &cells)?;
        if meets_marks {
            // A plain move would let a trail erase the live cells that it lands on.
            return place(simulation, Some(area.into()), cells, to, Placing::Or, None).map(drop);
        }
    }
    simulation.edit(Change::Move { area, turn, corner: to.corner() })
}

fn set_rule(simulation: &mut Simulation, rule: Rule) -> Result<Option<String>> {
    let rule = Rule::new(rule.transition, rule.topology)?;
    let universe = simulation.timeline_mut().present()?;
    let old = universe.rule().clone();
    if rule == old {
        return Ok(None);
    }
    let before = universe.stats()?;
    let is_cut = before.bounds.is_some_and(|live| !rule.topology.extent().encloses(live));
    let maps_states = old.transition.states_under(&rule.transition).is_some();
    let fate = match (is_cut, maps_states) {
        (true, false) => "lay outside the new grid",
        (false, _) => "were in states that the new rule lacks",
        (true, true) => "lay outside the new grid or its states",
    };
    simulation.edit(Change::SetRule(rule))?;
    let lost = before.population.0 - simulation.timeline_mut().present()?.stats()?.population.0;
    Ok((lost > 0).then(|| format!("{} cells {fate} and were left out; undo brings them back", grouped(lost))))
}
