//! The selection and the clipboard.

use anyhow::{Context as _, Result, bail};

use super::cells::exclusive_or;
use crate::document::{self, Lift, Operation, Placing};
use crate::formats;
use crate::life::{Blend, Cells, Clip, DEAD, LIVE, Pattern, Rect, Soup, State, TILE, Turn, regions};
use crate::script::cell_array::CellArray;
use crate::script::function_table::FunctionTable;
use crate::script::script_document::ScriptDocument;
use crate::script::script_session::ScriptSession;
use crate::script::values::{Area, Int, Text, checked_point};

pub fn add(g: &FunctionTable<'_>) -> mlua::Result<()> {
    g.add_visible("select", |session, Area(area)| {
        session.layers.select(area);
        Ok(())
    })?;
    g.add("getselrect", |session, ()| Ok(Area::numbers(session.layers.selected_area())))?;
    g.add_visible("shrink", |session, removes_if_empty: bool| {
        let area = session.layers.required_selection()?;
        let document = session.layers.current_document();
        let bounds = match document.bounds()? {
            Some(all) if area.encloses(all) => Some(all),
            _ => document.read(area)?.stats().bounds,
        };
        match bounds {
            Some(bounds) => session.layers.select(Some(bounds)),
            None if removes_if_empty => session.layers.select(None),
            None => session.layers.select(Some(area)),
        }
        Ok(())
    })?;
    g.add_visible("clear", |session, place: Int| {
        let area = session.layers.required_selection()?;
        let is_outside = place.is_one("the place")?;
        let operation = if is_outside { Operation::ClearOutside(area) } else { Operation::Clear(area) };
        session.layers.current_document().edit(operation)
    })?;
    g.add_visible("flip", |session, direction: Int| {
        let turn = if direction.is_one("the direction")? { Turn::FlipTopBottom } else { Turn::FlipLeftRight };
        let area = session.layers.required_selection()?;
        session.layers.current_document().edit(Operation::Turn(area, turn))
    })?;
    g.add_visible("rotate", |session, direction: Int| {
        let turn = if direction.is_one("the direction")? { Turn::Anticlockwise } else { Turn::Clockwise };
        rotate(session, turn)
    })?;
    g.add_visible("randfill", |session, percentage: Int| {
        let percentage: u8 = percentage.within(1, 100, "the percentage")?;
        let area = session.layers.required_selection()?;
        let soup = Soup::new(area, f64::from(percentage) / 100.0, fastrand::u64(..));
        fill(session.layers.current_document(), soup)
    })?;
    g.add_visible("advance", |session, (place, generations): (Int, Int)| {
        let area = session.layers.required_selection()?;
        let is_outside = place.is_one("the place")?;
        for _ in 0..generations.0 {
            advance_part(session.layers.current_document(), area, is_outside)?;
            session.check_in()?;
        }
        Ok(())
    })?;
    g.add("copy", |session, ()| copy(session).map(drop))?;
    g.add_visible("cut", |session, ()| {
        let area = copy(session)?;
        session.layers.current_document().edit(Operation::Clear(area))
    })?;
    g.add_visible("paste", |session, (x, y, mode): (Int, Int, Text)| {
        let Clipping { cells, size, .. } = Clipping::of(session)?;
        let corner = checked_point(x.0.into(), y.0.into())?;
        let area = Rect::new(corner.x, corner.y, size[0], size[1]);
        let cells = cells.translated(corner.x, corner.y);
        paste(session.layers.current_document(), cells, area, &mode.0.to_lowercase())
    })?;
    g.add("getclip", |session, ()| {
        let Clipping { cells, size, has_states } = Clipping::of(session)?;
        Ok((size[0], size[1], CellArray::of_pattern(&cells, has_states)?))
    })?;
    g.add("getclipstr", |session, ()| session.clipboard_text())?;
    g.add("setclipstr", |session, text: Text| session.set_clipboard(text.0))
}

/// Unlike the window's, Golly's turn is about the cell before the middle, and replaces what it lands on.
fn rotate(session: &mut ScriptSession, turn: Turn) -> Result<()> {
    let from = session.layers.required_selection()?;
    let left = (from.width() - 1) / 2;
    let above = (from.height() - 1) / 2;
    let corner = from.corner().offset(left - above, above - left);
    let area = Rect::new(corner.x, corner.y, from.height(), from.width());
    let document = session.layers.current_document();
    if !document.rule().topology.extent().encloses(area) {
        // Cells would be lost. Golly too says so, changes nothing and lets the script go on.
        let refusal = "the selection was not rotated, because it would pass the edge of the grid";
        return session.warn(vec![refusal.to_owned()]);
    }
    let cells = Clip::new(document.read(from)?, from).turned(turn).cells_from(corner);
    let lift = Lift { selection: from.into(), turns: vec![turn], corner };
    let put_down = Operation::Place { cells, area, placing: Placing::Copy, origin: None };
    document.edit(Operation::Lifted(lift, Box::new(put_down)))?;
    session.layers.select(Some(area));
    Ok(())
}

/// Golly's `randfill`. Under a rule with more than two states, each cell that is filled gets any of them.
fn fill(document: &mut ScriptDocument, soup: Soup) -> Result<()> {
    if !document.has_states() {
        return document.edit(Operation::Fill(soup, LIVE));
    }
    Cells::check_expansion(9.0 * soup.area.grown(TILE).area() / (TILE * TILE) as f64)?;
    let highest = (document.rule().transition.states() - 1) as State;
    let cells = CellArray::of_pattern(&soup.pattern(), true)?.cells;
    document.edit(Operation::Clear(soup.area))?;
    for (cell, _) in cells {
        document.set(cell, fastrand::u8(LIVE..=highest))?;
    }
    Ok(())
}

/// Advances the cells inside or outside `area` by one generation, as if they were alone. They keep to their side of its
/// edge.
fn advance_part(document: &mut ScriptDocument, area: Rect, is_outside: bool) -> Result<()> {
    let part_of = |mut cells: Pattern| {
        let inside = cells.clone().clipped(area);
        cells.blend(&inside, Blend::Erase);
        if is_outside { cells } else { inside }
    };
    let erased = part_of(document.read(if is_outside { Rect::EVERYWHERE } else { area })?);
    let added = part_of(document.evolved(erased.clone(), 1)?);
    document.edit(Operation::Replace { erased, added })
}

/// Puts the selected cells on the clipboard. Returns their area.
fn copy(session: &mut ScriptSession) -> Result<Rect> {
    let area = session.layers.required_selection()?;
    let text = document::copy(session.layers.current_document().universe()?, &area.into())?;
    session.set_clipboard(text)?;
    Ok(area)
}

/// The pattern on the clipboard, with its margins, from the origin on.
struct Clipping {
    cells: Pattern,
    size: [i64; 2],
    has_states: bool,
}

impl Clipping {
    fn of(session: &mut ScriptSession) -> Result<Self> {
        let text = session.clipboard();
        let reading = formats::read(text.as_bytes(), None).context("the clipboard holds no pattern")?;
        session.warn(reading.warnings)?;
        let cells = reading.pattern.cells.to_pattern()?;
        let bounds = cells.stats().bounds;
        let area = reading.frame.into_iter().chain(bounds).reduce(Rect::union);
        let area = area.context("the clipboard holds no pattern")?;
        Ok(Self {
            cells: cells.translated(-area.left, -area.top),
            size: [area.width(), area.height()],
            has_states: reading.pattern.rule.transition.states() > 2,
        })
    }
}

/// As in Golly, what falls outside a grid is left out, and a state that the rule lacks becomes its highest.
fn paste(document: &mut ScriptDocument, cells: Pattern, area: Rect, mode: &str) -> Result<()> {
    let highest = (document.rule().transition.states() - 1) as State;
    let mut cells = cells.clipped(document.rule().topology.extent());
    if !cells.ages().is_empty() {
        cells = cells.mapped(&std::array::from_fn(|state| highest.min(state as State)));
    }
    let placing = match mode {
        // In Golly each pasted state replaces the old one, even a trail a live cell.
        "or" => return document.edit(Operation::Replace { erased: Pattern::default(), added: cells }),
        "copy" => Placing::Copy,
        "xor" if !document.has_states() => Placing::Xor,
        "xor" => {
            let cells = CellArray::of_pattern(&cells, true)?.cells;
            for (cell, new) in cells {
                let old = document.get(cell)?;
                document.set(cell, exclusive_or(old, new, highest))?;
            }
            return Ok(());
        }
        "and" => {
            let old_cells = CellArray::of_pattern(&document.read(area)?, true)?.cells;
            for (cell, old) in old_cells {
                if regions::state_at(&cells, cell) != old {
                    document.set(cell, DEAD)?;
                }
            }
            return Ok(());
        }
        _ => bail!("the mode is \"and\", \"copy\", \"or\" or \"xor\", and not \"{mode}\""),
    };
    document.edit(Operation::Place { cells, area, placing, origin: None })
}
