//! Cells that have been placed, and can still be nudged, turned and stepped.

use anyhow::{Context as _, Result, ensure};

use super::toolbox::Toolbox;
use crate::analysis;
use crate::document::{Lift, Operation, PieceId, Placing};
use crate::life::{Clip, Pattern, Point, Rect, Rule, Selection, Transition, Turn};

/// What can be done to a piece. `By` is in cells across and down, and a step is one generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    By(i64, i64),
    Turn(Turn),
    Step,
    StepBack,
}

/// The handle of a piece: enough to work out the one edit that puts it where it now is. The cells themselves are in the
/// document, which takes each such edit in place of the one before. Its live cells always lie on the grid.
#[derive(Clone)]
pub struct Piece {
    pub id: PieceId,
    clip: Clip,
    /// The box of the clip's live cells.
    bounds: Option<Rect>,
    /// The clip before each of its steps.
    earlier: Vec<Clip>,
    /// By how many generations it has been stepped. Before the one that it was picked up in, this is negative.
    pub phase: i64,
    /// Where it was lifted from, and the area that the selection has become.
    lift: Option<(Lift, Rect)>,
    /// Yet to be added to every place above, so that a drag moves no cells.
    offset: Point,
}

impl Piece {
    /// New cells, with their top-left corner on this cell.
    pub fn stamped(clip: Clip, corner: Point, rule: &Rule) -> Result<Self> {
        let offset = corner.offset(-clip.area().left, -clip.area().top);
        let piece = Self { offset, ..Self::of(clip) };
        piece.check_fit(rule)?;
        Ok(piece)
    }

    /// The cells of a selection, where they are.
    pub fn lifted(clip: Clip, selection: Selection) -> Self {
        let lift = Lift { selection, turns: Vec::new(), corner: Point::default() };
        Self { lift: Some((lift, clip.area())), ..Self::of(clip) }
    }

    fn of(clip: Clip) -> Self {
        let bounds = clip.cells().stats().bounds;
        Self {
            id: PieceId::unique(),
            clip,
            bounds,
            earlier: Vec::new(),
            phase: 0,
            lift: None,
            offset: Point::default(),
        }
    }

    pub fn area(&self) -> Rect {
        self.clip.area().translated(self.offset.x, self.offset.y)
    }

    /// The selection that it was lifted from.
    pub fn source(&self) -> Option<&Selection> {
        self.lift.as_ref().map(|(lift, _)| &lift.selection)
    }

    /// What is selected once it is let go. A stamp leaves nothing selected.
    pub fn selection(&self) -> Option<Selection> {
        let source = self.source()?;
        match source.mask() {
            _ if self.is_where_it_was() => Some(source.clone()),
            Some(_) => Selection::of_mask(self.cells().in_state(1)),
            None => Some(self.area().into()),
        }
    }

    pub fn cells(&self) -> Pattern {
        self.clip.cells_from(self.area().corner())
    }

    /// The edit that leads from the cells as they were before the piece to the piece as it is now.
    pub fn operation(&self, toolbox: &Toolbox) -> Operation {
        let area = self.area();
        let placing = toolbox.placing;
        let origin = self.clip.origin().cloned();
        let Some((lift, moved)) = &self.lift else {
            return Operation::Place {
                cells: toolbox.symmetry.complete(self.cells()),
                area,
                placing,
                origin,
            };
        };
        let corner = moved.corner().offset(self.offset.x, self.offset.y);
        let is_plain_move = lift.turns.is_empty()
            && self.phase == 0
            && lift.selection.mask().is_none()
            && placing == Placing::Or;
        if is_plain_move {
            // This takes no memory in the history.
            return Operation::Move { area: lift.selection.area, corner };
        }
        let place = Operation::Place { cells: self.cells(), area, placing, origin };
        Operation::Lifted(Lift { corner, ..lift.clone() }, Box::new(place))
    }

    fn is_where_it_was(&self) -> bool {
        self.phase == 0
            && self.offset == Point::default()
            && self.lift.as_ref().is_some_and(|(lift, _)| lift.turns.is_empty())
    }

    fn check_fit(&self, rule: &Rule) -> Result<()> {
        let bounds = self.bounds.map(|bounds| bounds.translated(self.offset.x, self.offset.y));
        let fits = bounds.is_none_or(|bounds| rule.topology.extent().encloses(bounds));
        ensure!(fits, "some of those cells would fall outside the grid");
        Ok(())
    }

    /// Makes a move, and returns whether anything has changed. A nudge stops at the grid's edge, and another move
    /// that would cross it is refused.
    pub fn make(&mut self, step: Move, rule: &Rule) -> Result<bool> {
        let mut next = match step {
            Move::By(dx, dy) => return Ok(self.slide(dx, dy, rule.topology.extent())),
            Move::Turn(turn) => self.clone().turned(turn),
            Move::Step => self.clone().stepped(&rule.transition)?,
            Move::StepBack => self.clone().stepped_back(&rule.transition)?,
        };
        next.bounds = next.clip.cells().stats().bounds;
        next.check_fit(rule)?;
        *self = next;
        Ok(true)
    }

    pub fn moved_by(&self, offset: Point) -> Self {
        Self { offset: self.offset.offset(offset.x, offset.y), ..self.clone() }
    }

    /// The piece in each turn and phase that has a shape of its own, the present one first. One that does not soon repeat
    /// has only its present phase.
    pub fn forms(&self, rule: &Rule) -> Result<Vec<Self>> {
        const MAX_CELLS: u128 = 500;
        const MAX_PERIOD: usize = 30;
        let population = self.clip.cells().stats().population.0;
        ensure!(
            (1..=MAX_CELLS).contains(&population),
            "placements are tried for a piece of 1 to {MAX_CELLS} cells"
        );
        let shape = |piece: &Self| Clip::tight(piece.cells()).map(|clip| clip.cells_from(Point::default()));
        let mut phases = vec![self.clone()];
        loop {
            let next = phases[phases.len() - 1].clone().stepped(&rule.transition)?;
            if shape(&next) == shape(self) {
                break;
            }
            if phases.len() == MAX_PERIOD {
                phases.truncate(1);
                break;
            }
            phases.push(next);
        }
        let mut forms: Vec<Self> = Vec::new();
        let mut shapes = Vec::new();
        for mut form in phases {
            for orientation in 1..=8 {
                form.bounds = form.clip.cells().stats().bounds;
                if !shapes.contains(&shape(&form)) {
                    shapes.push(shape(&form));
                    forms.push(form.clone());
                }
                form = form.turned(if orientation == 4 { Turn::FlipLeftRight } else { Turn::Clockwise });
            }
        }
        Ok(forms)
    }

    fn slide(&mut self, dx: i64, dy: i64, extent: Rect) -> bool {
        let mut offset = self.offset.offset(dx, dy);
        if let Some(bounds) = self.bounds {
            offset.x = offset.x.min(extent.right - bounds.right).max(extent.left - bounds.left);
            offset.y = offset.y.min(extent.bottom - bounds.bottom).max(extent.top - bounds.top);
        }
        let has_moved = offset != self.offset;
        self.offset = offset;
        has_moved
    }

    fn stepped(mut self, transition: &Transition) -> Result<Self> {
        let cells = analysis::stepped(&self.cells_under(transition), transition, self.phase % 2 != 0)?;
        let next = self.clip_of(cells, transition);
        self.earlier.push(self.clip);
        Ok(Self { clip: next, phase: self.phase + 1, ..self })
    }

    fn stepped_back(mut self, transition: &Transition) -> Result<Self> {
        let clip = match self.earlier.pop() {
            Some(earlier) => earlier,
            None => {
                let cells = analysis::stepped_back(&self.cells_under(transition), transition)?.context(
                    "only still lifes, oscillators and ships can go back before they were picked up",
                )?;
                self.clip_of(cells, transition)
            }
        };
        Ok(Self { clip, phase: self.phase - 1, ..self })
    }

    /// The clip's cells in the states of this rule.
    fn cells_under(&self, transition: &Transition) -> Pattern {
        let cells = match self.clip.origin().and_then(|origin| origin.states_under(transition)) {
            Some(map) => self.clip.cells().mapped(&map),
            None => self.clip.cells().clone(),
        };
        cells.within_states(transition.states())
    }

    fn clip_of(&self, cells: Pattern, transition: &Transition) -> Clip {
        let area = cells.stats().bounds.unwrap_or(self.clip.area());
        Clip::new(cells, area).under(Some(transition.clone()))
    }

    /// The piece turned about its middle. Its past and the area that it came from turn along.
    fn turned(mut self, turn: Turn) -> Self {
        let from = self.clip.turned(turn).area();
        let to = turn.of_area(self.clip.area());
        let turned = |clip: &Clip| {
            let clip = clip.turned(turn);
            let area = clip.area().translated(to.left - from.left, to.top - from.top);
            Clip::new(clip.cells_from(area.corner()), area).under(clip.origin().cloned())
        };
        for earlier in &mut self.earlier {
            *earlier = turned(earlier);
        }
        if let Some((lift, area)) = &mut self.lift {
            lift.turns.push(turn);
            *area = turned(&Clip::new(Pattern::default(), *area)).area();
        }
        Self { clip: turned(&self.clip), ..self }
    }
}
