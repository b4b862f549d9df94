//! Single cells and cell arrays.

use anyhow::{Result, bail};

use crate::life::{DEAD, Pattern, Rect, State};
use crate::script::cell_array::{Affine, CellArray};
use crate::script::function_table::FunctionTable;
use crate::script::script_document::ScriptDocument;
use crate::script::values::{Area, Int, Text, checked_point};

/// The cells, a shift, a matrix by rows, and the mode.
type PutArguments =
    (CellArray, Option<Int>, Option<Int>, Option<Int>, Option<Int>, Option<Int>, Option<Int>, Option<Text>);
/// The cells, a shift, and a matrix by rows.
type TransformArguments = (CellArray, Int, Int, Option<Int>, Option<Int>, Option<Int>, Option<Int>);
/// The text, a shift, and a matrix by rows.
type ParseArguments = (Text, Option<Int>, Option<Int>, Option<Int>, Option<Int>, Option<Int>, Option<Int>);

pub fn add(g: &FunctionTable<'_>) -> mlua::Result<()> {
    g.add_visible("setcell", |session, (x, y, state): (Int, Int, Int)| {
        let document = session.layers.current_document();
        let cell = checked_point(x.0.into(), y.0.into())?;
        document.check_cell(cell)?;
        let state = document.check_state(state.0)?;
        document.set(cell, state)
    })?;
    g.add("getcell", |session, (x, y): (Int, Int)| {
        let document = session.layers.current_document();
        let cell = checked_point(x.0.into(), y.0.into())?;
        document.check_cell(cell)?;
        document.get(cell)
    })?;
    g.add("getrect", |session, ()| Ok(Area::numbers(session.layers.current_document().bounds()?)))?;
    g.add("getcells", |session, Area(area)| {
        let document = session.layers.current_document();
        let cells = match area {
            Some(area) => document.read(area)?,
            None => Pattern::default(),
        };
        CellArray::of_pattern(&cells, document.has_states())
    })?;
    g.add("hash", |session, area: Area| {
        let document = session.layers.current_document();
        let area = area.required()?;
        Ok(hash(&document.read(area)?, area, document.has_states()))
    })?;
    g.add_visible("putcells", |session, (cells, x, y, xx, xy, yx, yy, mode): PutArguments| {
        let mode = mode.map_or_else(|| "or".to_owned(), |mode| mode.0.to_lowercase());
        let cells = cells.transformed(Affine::of([x, y, xx, xy, yx, yy]))?;
        put(session.layers.current_document(), &cells, &mode)
    })?;
    g.add("transform", |_, (cells, x, y, xx, xy, yx, yy): TransformArguments| {
        cells.transformed(Affine::of([Some(x), Some(y), xx, xy, yx, yy]))
    })?;
    g.add("parse", |_, (text, x, y, xx, xy, yx, yy): ParseArguments| {
        CellArray::parse(&text.0)?.transformed(Affine::of([x, y, xx, xy, yx, yy]))
    })?;
    g.add("join", |_, (mut first, second): (CellArray, CellArray)| {
        first.has_states |= second.has_states;
        first.cells.extend(second.cells);
        Ok(first)
    })?;
    g.add("evolve", |session, (cells, generations): (CellArray, Int)| {
        let document = session.layers.current_document();
        document.check(&cells)?;
        let start = cells.pattern()?;
        let generations = generations.within(0, i64::MAX, "the generations")?;
        let cells = document.evolved(start, generations)?;
        let has_states = document.has_states();
        session.check_in()?;
        CellArray::of_pattern(&cells, has_states)
    })
}

fn put(document: &mut ScriptDocument, array: &CellArray, mode: &str) -> Result<()> {
    let highest = (document.rule().transition.states() - 1) as State;
    // Each mode is given the cell's old state, its state in the array, and the rule's highest.
    let blend: fn(State, State, State) -> State = match mode {
        "or" | "copy" => |_, new, _| new,
        "not" if array.has_states => |_, new, highest| highest - new,
        "not" => |_, _, _| DEAD,
        "and" => |old, new, _| if old == new { old } else { DEAD },
        "xor" => exclusive_or,
        _ => bail!("the mode is \"and\", \"copy\", \"not\", \"or\" or \"xor\", and not \"{mode}\""),
    };
    document.check(array)?;
    let reads = matches!(mode, "and" | "xor");
    let skips_dead = mode == "or";
    for &(cell, state) in &array.cells {
        if skips_dead && state == DEAD {
            continue;
        }
        let old = if reads { document.get(cell)? } else { DEAD };
        document.set(cell, blend(old, state, highest))?;
    }
    Ok(())
}

/// Golly's "xor" of two states. A result that is past the highest state leaves the cell as it was.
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
