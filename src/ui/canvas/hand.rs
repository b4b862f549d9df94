//! The cells that float over the universe until they are put down. Until then the document knows nothing of them.

use anyhow::{Context as _, Result};

use super::toolbox::{Ghost, Toolbox};
use crate::analysis;
use crate::document::{Lift, Operation, Placing, Verb};
use crate::life::{Clip, Pattern, Point, Rect, Selection, Transition, Turn};
use crate::ui::requests::Requests;
use crate::workspace::{Notice, TabCommand};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    By(i64, i64),
    Turn(Turn),
    Step,
    StepBack,
}

pub struct Floating {
    pub ghost: Ghost,
    /// The piece before each of its steps.
    earlier: Vec<Clip>,
    /// Its own generations.
    pub phase: i64,
    /// With the area that the selection has become.
    lift: Option<(Lift, Rect)>,
    /// Yet to be added to every place above, so that a drag moves no cells.
    offset: Point,
}

impl Floating {
    fn new(clip: Clip, offset: Point, lifted: Option<Selection>) -> Self {
        let lift = lifted
            .map(|selection| (Lift { selection, turns: Vec::new(), corner: Point::default() }, clip.area()));
        Self { ghost: Ghost::new(clip), earlier: Vec::new(), phase: 0, lift, offset }
    }

    pub fn area(&self) -> Rect {
        self.ghost.clip.area().translated(self.offset.x, self.offset.y)
    }

    pub fn source(&self) -> Option<&Selection> {
        self.lift.as_ref().map(|(lift, _)| &lift.selection)
    }

    fn cells(&self) -> Pattern {
        self.ghost.clip.cells_from(self.area().corner())
    }

    /// What puts it down.
    pub fn operation(&self, toolbox: &Toolbox) -> Operation {
        let (area, placing, origin) = (self.area(), toolbox.placing, self.ghost.clip.origin().cloned());
        let Some((lift, moved)) = &self.lift else {
            return Operation::Place {
                cells: toolbox.symmetry.complete(self.cells()),
                area,
                placing,
                origin,
            };
        };
        let corner = moved.corner().offset(self.offset.x, self.offset.y);
        // A plain move takes no memory in the history.
        if lift.turns.is_empty()
            && self.phase == 0
            && lift.selection.mask().is_none()
            && placing == Placing::Or
        {
            return Operation::Move { area: lift.selection.area, corner };
        }
        Operation::Lifted(
            Lift { corner, ..lift.clone() },
            Box::new(Operation::Place { cells: self.cells(), area, placing, origin }),
        )
    }

    fn is_where_it_was(&self) -> bool {
        self.phase == 0
            && self.offset == Point::default()
            && self.lift.as_ref().is_some_and(|(lift, _)| lift.turns.is_empty())
    }

    fn make(&mut self, step: Move, rule: &Transition) -> Result<()> {
        let clip = self.ghost.clip.clone();
        let with = |cells: Pattern| {
            let area = cells.stats().bounds.unwrap_or(clip.area());
            Clip::new(cells, area).under(Some(rule.clone()))
        };
        let plain = || {
            let map = clip.origin().and_then(|origin| origin.states_under(rule));
            map.map_or(clip.cells().clone(), |map| clip.cells().mapped(&map)).within_states(rule.states())
        };
        let next =
            match step {
                Move::By(dx, dy) => {
                    self.offset = self.offset.offset(dx, dy);
                    return Ok(());
                }
                Move::Turn(turn) => self.turned(turn),
                Move::Step => with(analysis::stepped(&plain(), rule, self.phase % 2 != 0)?),
                Move::StepBack if let Some(earlier) = self.earlier.pop() => earlier,
                Move::StepBack => with(analysis::stepped_back(&plain(), rule)?.context(
                    "only still lifes, oscillators and ships can go back before they were picked up",
                )?),
            };
        self.earlier.extend((step == Move::Step).then_some(clip));
        self.phase += i64::from(step == Move::Step) - i64::from(step == Move::StepBack);
        self.ghost = Ghost::new(next);
        Ok(())
    }

    /// About its middle. Its past and the area that it came from turn along.
    fn turned(&mut self, turn: Turn) -> Clip {
        let clip = &self.ghost.clip;
        let (from, to) = (clip.turned(turn).area(), turn.of_area(clip.area()));
        let turned = |clip: &Clip| {
            let clip = clip.turned(turn);
            let area = clip.area().translated(to.left - from.left, to.top - from.top);
            Clip::new(clip.cells_from(area.corner()), area).under(clip.origin().cloned())
        };
        self.earlier.iter_mut().for_each(|earlier| *earlier = turned(earlier));
        if let Some((lift, area)) = &mut self.lift {
            lift.turns.push(turn);
            *area = turned(&Clip::new(Pattern::default(), *area)).area();
        }
        turned(clip)
    }
}

#[derive(Default)]
pub struct Hand {
    pub floating: Option<Floating>,
    /// A selection whose cells have been asked for, and what is to be done to them when they come.
    lifting: Option<(Selection, Vec<Move>)>,
}

impl Hand {
    /// With its top-left corner on this cell.
    pub fn hold(&mut self, clip: Clip, corner: Point) {
        let offset = corner.offset(-clip.area().left, -clip.area().top);
        (self.floating, self.lifting) = (Some(Floating::new(clip, offset, None)), None);
    }

    /// The run stops, or the cells would change under the hand.
    pub fn lift(&mut self, selection: Selection, requests: &mut Requests) {
        if self.lifting.as_ref().is_none_or(|(asked, _)| *asked != selection) {
            requests.tab_command(TabCommand::Pause);
            requests.tab_command(TabCommand::Pick(selection.clone()));
            self.lifting = Some((selection, Vec::new()));
        }
    }

    /// Gives the cells back if they are not those of a lift.
    pub fn picked(&mut self, clip: Clip, rule: &Transition, requests: &mut Requests) -> Option<Clip> {
        let Some((selection, moves)) = self.lifting.take_if(|(selection, _)| selection.area == clip.area())
        else {
            return Some(clip);
        };
        self.floating = Some(Floating::new(clip, Point::default(), Some(selection)));
        moves.into_iter().for_each(|step| self.make(step, rule, requests));
        None
    }

    pub fn make(&mut self, step: Move, rule: &Transition, requests: &mut Requests) {
        match (&mut self.floating, &mut self.lifting) {
            (Some(floating), _) => floating
                .make(step, rule)
                .unwrap_or_else(|error| requests.notice(Notice::Warning(format!("{error:#}")))),
            (None, Some((_, moves))) => moves.push(step),
            (None, None) => {}
        }
    }

    /// Returns the edit, if it makes one, and what is selected afterwards.
    pub fn put_down(&mut self, toolbox: &Toolbox) -> Option<(Option<Operation>, Option<Selection>)> {
        let floating = self.floating.take()?;
        let selection = floating.source().and_then(|source| match source.mask() {
            _ if floating.is_where_it_was() => Some(source.clone()),
            Some(_) => Selection::of_mask(floating.cells().in_state(1)),
            None => Some(floating.area().into()),
        });
        Some(((!floating.is_where_it_was()).then(|| floating.operation(toolbox)), selection))
    }

    /// Whether all of its cells lie on the grid.
    pub fn fits(&self, extent: Rect) -> bool {
        let bounds = self.floating.as_ref().and_then(|floating| floating.cells().stats().bounds);
        bounds.is_none_or(|bounds| extent.encloses(bounds))
    }

    /// Returns `None` if it held nothing, and else the selection that it was lifted from.
    pub fn let_go(&mut self) -> Option<Option<Selection>> {
        self.lifting = None;
        self.floating.take().map(|floating| floating.source().cloned())
    }

    /// Lifted cells go from the universe too.
    pub fn discard(&mut self, requests: &mut Requests) {
        self.let_go()
            .flatten()
            .into_iter()
            .for_each(|source| requests.edit(Operation::Within(source, Verb::Clear)));
    }
}
