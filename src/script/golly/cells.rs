//! Single cells and cell arrays.

use anyhow::{Result, bail};

use crate::life::{DEAD, Pattern, Rect, State};
use crate::script::cell_array::{Affine, CellArray};
use crate::script::script_document::ScriptDocument;
use crate::script::table::Functions;
use crate::script::values::{Area, Int, Text, place};

type Maybe = Option<Int>;

pub fn add(g: &Functions<'_>) -> mlua::Result<()> {
    g.add_visible("setcell", |session, (x, y, state): (Int, Int, Int)| {
        let (sheet, cell) = (session.layers.sheet(), place(x.0.into(), y.0.into())?);
        sheet.check_cell(cell)?;
        sheet.set(cell, sheet.check_state(state.0)?)
    })?;
    g.add("getcell", |session, (x, y): (Int, Int)| {
        let (sheet, cell) = (session.layers.sheet(), place(x.0.into(), y.0.into())?);
        sheet.check_cell(cell)?;
        sheet.get(cell)
    })?;
    g.add("getrect", |session, ()| Ok(Area::numbers(session.layers.sheet().bounds()?)))?;
    g.add("getcells", |session, Area(area)| {
        let sheet = session.layers.sheet();
        let cells = area.map(|area| sheet.read(area)).transpose()?.unwrap_or_default();
        CellArray::of_pattern(&cells, sheet.has_states())
    })?;
    g.add("hash", |session, area: Area| {
        let (sheet, area) = (session.layers.sheet(), area.required()?);
        Ok(hash(&sheet.read(area)?, area, sheet.has_states()))
    })?;
    g.add_visible(
        "putcells",
        |session,
         (cells, x, y, xx, xy, yx, yy, mode): (
            CellArray,
            Maybe,
            Maybe,
            Maybe,
            Maybe,
            Maybe,
            Maybe,
            Option<Text>,
        )| {
            let mode = mode.map_or_else(|| "or".to_owned(), |mode| mode.0.to_lowercase());
            put(session.layers.sheet(), &cells.transformed(Affine::of([x, y, xx, xy, yx, yy]))?, &mode)
        },
    )?;
    g.add(
        "transform",
        |_, (cells, x, y, xx, xy, yx, yy): (CellArray, Int, Int, Maybe, Maybe, Maybe, Maybe)| {
            cells.transformed(Affine::of([Some(x), Some(y), xx, xy, yx, yy]))
        },
    )?;
    g.add("parse", |_, (text, x, y, xx, xy, yx, yy): (Text, Maybe, Maybe, Maybe, Maybe, Maybe, Maybe)| {
        CellArray::parse(&text.0)?.transformed(Affine::of([x, y, xx, xy, yx, yy]))
    })?;
    g.add("join", |_, (mut first, second): (CellArray, CellArray)| {
        first.has_states |= second.has_states;
        first.cells.extend(second.cells);
        Ok(first)
    })?;
    g.add("evolve", |session, (cells, generations): (CellArray, Int)| {
        let sheet = session.layers.sheet();
        sheet.check(&cells)?;
        let cells = sheet.evolved(cells.pattern()?, generations.within(0, i64::MAX, "the generations")?)?;
        let has_states = sheet.has_states();
        session.attend()?;
        CellArray::of_pattern(&cells, has_states)
    })
}

fn put(sheet: &mut ScriptDocument, array: &CellArray, mode: &str) -> Result<()> {
    let highest = (sheet.rule().transition.states() - 1) as State;
    // Each is given the old state and the array's.
    let blend: fn(State, State, State) -> State = match mode {
        "or" | "copy" => |_, new, _| new,
        "not" if array.has_states => |_, new, highest| highest - new,
        "not" => |_, _, _| DEAD,
        "and" => |old, new, _| if old == new { old } else { DEAD },
        "xor" => exclusive_or,
        _ => bail!("the mode is \"and\", \"copy\", \"not\", \"or\" or \"xor\", and not \"{mode}\""),
    };
    sheet.check(array)?;
    let (reads, skips_dead) = (matches!(mode, "and" | "xor"), mode == "or");
    for &(cell, state) in array.cells.iter().filter(|cell| !skips_dead || cell.1 != DEAD) {
        let old = if reads { sheet.get(cell)? } else { DEAD };
        sheet.set(cell, blend(old, state, highest))?;
    }
    Ok(())
}

/// A result that is past the last state leaves the cell as it was.
pub fn exclusive_or(old: State, new: State, highest: State) -> State {
    let mixed = old ^ new;
    if mixed <= highest { mixed } else { old }
}

/// The same number as Golly's, since scripts store and publish these.
fn hash(cells: &Pattern, area: Rect, has_states: bool) -> i32 {
    let mut hash = 31_415_962_i32;
    let mut mix = |number: i64| hash = hash.wrapping_mul(1_000_003) ^ number as i32;
    cells.for_each_run(|run| {
        for x in run.start.x..run.start.x + run.length {
            mix(run.start.y - area.top);
            mix(x - area.left);
            if has_states {
                mix(run.state.into());
            }
        }
    });
    hash
}
