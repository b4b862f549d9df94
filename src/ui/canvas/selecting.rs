//! The actions on a selection, and the edges by which one is resized.

use crate::document::{Operation, Verb};
use crate::life::{Point, Rect, Selection, State};
use crate::picture::Viewport;
use crate::ui::action::Action;
use crate::workspace::{Find, TabCommand};

pub fn needs_selection(action: Action) -> bool {
    let is_own = command_for(action, &Rect::centred(1, 1).into(), 1).is_some();
    is_own || matches!(action, Action::RandomFill | Action::AdvanceInside | Action::Nudge(..))
}

/// `state` is the one that the tools paint.
pub fn command_for(action: Action, selection: &Selection, state: State) -> Option<TabCommand> {
    let within = |verb: Verb| Operation::Within(selection.clone(), verb);
    let (area, is_whole) = (selection.area, selection.mask().is_none());
    Some(TabCommand::Edit(match action {
        Action::Cut => return Some(TabCommand::Cut(selection.clone())),
        Action::Copy => return Some(TabCommand::Copy(selection.clone())),
        Action::Shrink => return Some(TabCommand::Select(Find::Shrunk(selection.clone()))),
        // A rectangle needs no copy of the cells, however many there are.
        Action::ClearInside if is_whole => Operation::Clear(area),
        Action::ClearOutside if is_whole => Operation::ClearOutside(area),
        Action::Turn(turn) if is_whole => Operation::Turn(area, turn),
        Action::ClearInside => within(Verb::Clear),
        Action::ClearOutside => within(Verb::ClearOutside),
        Action::Invert => within(Verb::Invert(state)),
        Action::Tile(gap) => within(Verb::Tile(gap.into())),
        Action::AdvanceOutside => within(Verb::AdvanceOutside),
        Action::MakeTorus => within(Verb::MakeTorus),
        _ => return None,
    }))
}

/// For each axis: -1 for the edge at its start, 1 for that at its end, and 0 for neither.
pub type Edges = [i8; 2];

/// Those of a rectangular selection that lie under the pointer, if any do.
pub fn edges_at(selection: &Selection, pixel: [f64; 2], view: &Viewport, density: f64) -> Option<Edges> {
    let Rect { left, top, right, bottom } = selection.area;
    let (start, end, reach) = (view.corner_of([left, top]), view.corner_of([right, bottom]), 3.0 * density);
    let edge = |axis: usize| match pixel[axis] {
        at if at < start[axis] - reach || at > end[axis] + reach => None,
        // A small one must leave something to grab it by.
        at if end[axis] - start[axis] < 6.0 * reach && (start[axis]..end[axis]).contains(&at) => Some(0),
        at => Some(i8::from(at > end[axis] - reach) - i8::from(at < start[axis] + reach)),
    };
    Some([edge(0)?, edge(1)?])
        .filter(|&edges| edges != [0; 2] && selection.mask().is_none() && !view.is_hexagonal)
}

/// With those edges moved as far as the pointer has.
pub fn resized(area: Rect, edges: Edges, by: Point) -> Rect {
    let moved = |axis: usize, edge: i8| if edges[axis] == edge { [by.x, by.y][axis] } else { 0 };
    let first = area.corner().offset(moved(0, -1), moved(1, -1));
    Rect::spanning(first, Point::new(area.right - 1 + moved(0, 1), area.bottom - 1 + moved(1, 1)))
}
