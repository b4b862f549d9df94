//! The selection and the clipboard.

use anyhow::{Context as _, Result, bail};

use super::cells::exclusive_or;
use crate::document::{self, Lift, Operation, Placing};
use crate::formats;
use crate::life::{Blend, Cells, Clip, DEAD, LIVE, Pattern, Point, Rect, Soup, State, TILE, Turn, regions};
use crate::script::cell_array::CellArray;
use crate::script::script_document::ScriptDocument;
use crate::script::session::Session;
use crate::script::table::Functions;
use crate::script::values::{Area, Int, Text, place};

pub fn add(g: &Functions<'_>) -> mlua::Result<()> {
    g.add_visible("select", |session, Area(area)| {
        session.layers.select(area);
        Ok(())
    })?;
    g.add("getselrect", |session, ()| Ok(Area::numbers(session.layers.selected_area())))?;
    g.add_visible("shrink", |session, removes_if_empty: bool| {
        let area = session.layers.required_selection()?;
        let sheet = session.layers.sheet();
        let bounds = match sheet.bounds()? {
            Some(all) if area.encloses(all) => Some(all),
            _ => sheet.read(area)?.stats().bounds,
        };
        session.layers.select(bounds.or((!removes_if_empty).then_some(area)));
        Ok(())
    })?;
    g.add_visible("clear", |session, place: Int| {
        let area = session.layers.required_selection()?;
        let is_outside = place.is_one("the place")?;
        session.layers.sheet().edit(if is_outside {
            Operation::ClearOutside(area)
        } else {
            Operation::Clear(area)
        })
    })?;
    g.add_visible("flip", |session, direction: Int| {
        let turn = if direction.is_one("the direction")? { Turn::FlipTopBottom } else { Turn::FlipLeftRight };
        let area = session.layers.required_selection()?;
        session.layers.sheet().edit(Operation::Turn(area, turn))
    })?;
    g.add_visible("rotate", |session, direction: Int| {
        rotate(
            session,
            if direction.is_one("the direction")? { Turn::Anticlockwise } else { Turn::Clockwise },
        )
    })?;
    g.add_visible("randfill", |session, percentage: Int| {
        let percentage: u8 = percentage.within(1, 100, "the percentage")?;
        let soup =
            Soup::new(session.layers.required_selection()?, f64::from(percentage) / 100.0, fastrand::u64(..));
        fill(session.layers.sheet(), soup)
    })?;
    g.add_visible("advance", |session, (place, generations): (Int, Int)| {
        let (area, is_outside) = (session.layers.required_selection()?, place.is_one("the place")?);
        for _ in 0..generations.0 {
            advance_part(session.layers.sheet(), area, is_outside)?;
            session.attend()?;
        }
        Ok(())
    })?;
    g.add("copy", |session, ()| copy(session).map(drop))?;
    g.add_visible("cut", |session, ()| {
        let area = copy(session)?;
        session.layers.sheet().edit(Operation::Clear(area))
    })?;
    g.add_visible("paste", |session, (x, y, mode): (Int, Int, Text)| {
        let Clipping { cells, size, .. } = Clipping::of(session)?;
        let corner = place(x.0.into(), y.0.into())?;
        let area = Rect::new(corner.x, corner.y, size[0], size[1]);
        paste(session.layers.sheet(), cells.translated(corner.x, corner.y), area, &mode.0.to_lowercase())
    })?;
    g.add("getclip", |session, ()| {
        let Clipping { cells, size, has_states } = Clipping::of(session)?;
        Ok((size[0], size[1], CellArray::of_pattern(&cells, has_states)?))
    })?;
    g.add("getclipstr", |session, ()| session.clipboard_text())?;
    g.add("setclipstr", |session, text: Text| session.set_clipboard(text.0))
}

/// Unlike the window's, Golly's turn is about the cell before the middle, and replaces what it lands on.
fn rotate(session: &mut Session, turn: Turn) -> Result<()> {
    let from = session.layers.required_selection()?;
    let (left, above) = ((from.width() - 1) / 2, (from.height() - 1) / 2);
    let corner = from.corner().offset(left - above, above - left);
    let area = Rect::new(corner.x, corner.y, from.height(), from.width());
    let sheet = session.layers.sheet();
    if !sheet.rule().topology.extent().encloses(area) {
        // Cells would be lost. Golly too says so, changes nothing and lets the script go on.
        let refusal = "the selection was not rotated, because it would pass the edge of the grid";
        return session.warn(vec![refusal.to_owned()]);
    }
    let cells = Clip::new(sheet.read(from)?, from).turned(turn).cells_from(corner);
    let lift = Lift { selection: from.into(), turns: vec![turn], corner };
    sheet.edit(Operation::Lifted(
        lift,
        Box::new(Operation::Place { cells, area, placing: Placing::Copy, origin: None }),
    ))?;
    session.layers.select(Some(area));
    Ok(())
}

/// Under a rule with more states, each cell that is filled gets any of them.
fn fill(sheet: &mut ScriptDocument, soup: Soup) -> Result<()> {
    if !sheet.has_states() {
        return sheet.edit(Operation::Fill(soup, LIVE));
    }
    Cells::check_expansion(9.0 * soup.area.grown(TILE).area() / (TILE * TILE) as f64)?;
    let highest = (sheet.rule().transition.states() - 1) as State;
    let cells = CellArray::of_pattern(&soup.pattern(), true)?.cells;
    sheet.edit(Operation::Clear(soup.area))?;
    cells.into_iter().try_for_each(|(cell, _)| sheet.set(cell, fastrand::u8(LIVE..=highest)))
}

/// The part takes one generation alone, and keeps to its side of the selection's edge.
fn advance_part(sheet: &mut ScriptDocument, area: Rect, is_outside: bool) -> Result<()> {
    let part_of = |mut cells: Pattern| {
        let inside = cells.clone().clipped(area);
        cells.blend(&inside, Blend::Erase);
        if is_outside { cells } else { inside }
    };
    let erased = part_of(sheet.read(if is_outside { Rect::EVERYWHERE } else { area })?);
    let added = part_of(sheet.evolved(erased.clone(), 1)?);
    sheet.edit(Operation::Replace { erased, added })
}

/// Returns the area that it copied.
fn copy(session: &mut Session) -> Result<Rect> {
    let area = session.layers.required_selection()?;
    let text = document::copy(session.layers.sheet().universe()?, &area.into())?;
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
    fn of(session: &mut Session) -> Result<Self> {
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
fn paste(sheet: &mut ScriptDocument, cells: Pattern, area: Rect, mode: &str) -> Result<()> {
    let highest = (sheet.rule().transition.states() - 1) as State;
    let mut cells = cells.clipped(sheet.rule().topology.extent());
    if !cells.ages().is_empty() {
        cells = cells.mapped(&std::array::from_fn(|state| highest.min(state as State)));
    }
    let placing = match mode {
        "or" => Placing::Or,
        "copy" => Placing::Copy,
        "xor" if !sheet.has_states() => Placing::Xor,
        "xor" => {
            let cells = CellArray::of_pattern(&cells, true)?.cells;
            return cells.into_iter().try_for_each(|(cell, new): (Point, State)| {
                let old = sheet.get(cell)?;
                sheet.set(cell, exclusive_or(old, new, highest))
            });
        }
        "and" => {
            let old = CellArray::of_pattern(&sheet.read(area)?, true)?.cells;
            let mut differing = old.into_iter().filter(|&(cell, old)| regions::state_at(&cells, cell) != old);
            return differing.try_for_each(|(cell, _)| sheet.set(cell, DEAD));
        }
        _ => bail!("the mode is \"and\", \"copy\", \"or\" or \"xor\", and not \"{mode}\""),
    };
    sheet.edit(Operation::Place { cells, area, placing, origin: None })
}
