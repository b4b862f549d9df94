//! Edits that depend on the cells that are there: of a selection, and of a flooded region.

use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use crate::engine::{Backend, Cancel};
use crate::life::{
    Blend, Cells, DEAD, Edit, Pattern, Point, Rect, Rule, Selection, Soup, State, TILE, Topology, regions,
};
use crate::sim::{CellReader, Change, Snapshot, Universe};

/// What can be done to a selection. A state is the one that new cells get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Clear,
    ClearOutside,
    /// Clears the cells that only tell where others once lived.
    ClearTrails,
    Fill(Soup, State),
    Invert(State),
    /// Repeats the cells that it holds across it, with so many cells between the copies.
    Tile(i64),
    /// The rest takes one generation as if the selected cells were not there. The count stays.
    AdvanceOutside,
    MakeTorus,
}

/// The cells in a selection.
pub fn read(universe: &mut dyn CellReader, selection: &Selection) -> Result<Pattern> {
    Ok(selection.part_of(universe.read(selection.area)?))
}

/// The changes that do a verb to a selection. One undo should take all of them back.
pub fn changes(universe: &mut dyn CellReader, selection: &Selection, verb: Verb) -> Result<Vec<Change>> {
    let extent = universe.rule().topology.extent();
    let replaced =
        |cells: Pattern| [selection.clearing(), Edit::add(selection.part_of(cells).clipped(extent))];
    let only = |cells: Pattern| [Edit::Clear(Rect::EVERYWHERE), Edit::add(cells)];
    let edits = match verb {
        Verb::Clear => return Ok(vec![Change::edit([selection.clearing()])]),
        Verb::ClearTrails => {
            let marks = universe
                .rule()
                .transition
                .marks()
                .context("only History and Super leave trails in the cells")?;
            let trails = read(universe, selection)?.with_states(|state| marks.is_trail(state));
            return Ok(vec![Change::edit([Edit::Cells(Arc::new(trails), Blend::Erase)])]);
        }
        Verb::ClearOutside => only(read(universe, selection)?),
        Verb::Fill(soup, state) => replaced(Soup { area: selection.area, ..soup }.pattern().in_state(state)),
        Verb::Invert(state) => {
            let mut cells = selection.cells()?;
            let old = read(universe, selection)?;
            cells.blend(&universe.rule().transition.without_marked_ground(old), Blend::Erase);
            replaced(cells.in_state(state))
        }
        Verb::Tile(gap) => replaced(tiled(&read(universe, selection)?, selection.area, gap)?),
        Verb::AdvanceOutside => {
            let kept = read(universe, selection)?;
            let mut rest = universe.read(Rect::EVERYWHERE)?;
            rest.blend(&kept, Blend::Erase);
            let start = Snapshot::of_cells(universe.rule().clone(), universe.generation(), rest);
            let mut copy = Universe::new(&Backend::default(), &start)?;
            copy.advance(1, &Cancel::default())?;
            let mut cells = copy.read(Rect::EVERYWHERE)?;
            cells.blend(&kept, Blend::Add);
            only(cells)
        }
        Verb::MakeTorus => {
            let area = selection.area.intersection(extent).context("the selection lies outside the grid")?;
            let side = |cells: i64| u32::try_from(cells).ok().filter(|&side| side <= Topology::LONGEST_SIDE);
            let (width, height) = side(area.width())
                .zip(side(area.height()))
                .context("a torus is at most 2,000,000,000 cells a side")?;
            let rule = Rule::new(universe.rule().transition.clone(), Topology::Torus { width, height })?;
            let corner = Rect::centred(area.width(), area.height()).corner();
            let cells = read(universe, selection)?.translated(corner.x - area.left, corner.y - area.top);
            return Ok(vec![Change::edit(only(cells)), Change::SetRule(rule)]);
        }
    };
    Ok(vec![Change::edit(edits)])
}

/// Repeats cells across an area. Only whole copies are made, unless they touch and so are one pattern.
fn tiled(cells: &Pattern, area: Rect, gap: i64) -> Result<Pattern> {
    let unit = cells.stats().bounds.context("there are no cells in the selection to repeat")?;
    Cells::check_expansion(16.0 * area.grown(TILE).area() / (TILE * TILE) as f64)?;
    // Along one axis: `from` and `to` bound the area, `first` and `end` the unit, and the last pair is the direction.
    let repeated = |cells: &Pattern, [from, to]: [i64; 2], [first, end]: [i64; 2], [dx, dy]: [i64; 2]| {
        let pitch = end - first + gap;
        let overhang = if gap == 0 { pitch - 1 } else { 0 };
        let copies_before = (first - from + overhang) / pitch;
        let copies_after = (to - end + overhang) / pitch;
        let mut all = Pattern::default();
        for copy in -copies_before..=copies_after {
            all.blend(&cells.translated(dx * copy * pitch, dy * copy * pitch), Blend::Add);
        }
        all
    };
    let row = repeated(cells, [area.left, area.right], [unit.left, unit.right], [1, 0]);
    Ok(repeated(&row, [area.top, area.bottom], [unit.top, unit.bottom], [0, 1]))
}

/// Gives the region of one state around a cell another. The selection and a grid's edges hold the flood back.
pub fn flood(
    universe: &mut dyn CellReader,
    cell: Point,
    state: State,
    selection: Option<&Selection>,
) -> Result<Change> {
    const OPEN: &str = "that space is open to the endless plane; close it, or select an area to fill";
    let selection = selection.filter(|selection| selection.contains(cell));
    let topology = universe.rule().topology;
    let fence =
        selection.and_then(|selection| selection.area.intersection(topology.extent())).or(topology.grid());
    let around = universe.stats()?.bounds.and_then(|bounds| bounds.grown(1).intersection(topology.extent()));
    let area = fence.or(around).filter(|area| area.contains(cell)).context(OPEN)?;
    Cells::check_expansion(16.0 * area.grown(TILE).area() / (TILE * TILE) as f64)
        .context("that is too much to fill; select a part of it")?;
    let region = regions::flooded(&universe.read(area)?, area, cell);
    let escapes = |bounds: Rect| {
        // An endless side has a length of 0.
        let [width, height] = topology.sides();
        let touches_across = bounds.left == area.left || bounds.right == area.right;
        let touches_down = bounds.top == area.top || bounds.bottom == area.bottom;
        (touches_across && width == 0) || (touches_down && height == 0)
    };
    ensure!(fence.is_some() || !region.stats().bounds.is_some_and(escapes), OPEN);
    let region = match selection {
        Some(selection) => selection.part_of(region),
        None => region,
    };
    let edit = if state == 0 {
        Edit::Cells(Arc::new(region), Blend::Erase)
    } else {
        Edit::Cells(Arc::new(region.in_state(state)), Blend::Add)
    };
    Ok(Change::edit([edit]))
}

/// The object at a cell: its box, or just its cells if the box holds others too.
pub fn object_at(universe: &mut dyn CellReader, cell: Point) -> Result<Option<Selection>> {
    let range = i64::from(universe.rule().transition.range());
    for reach in [256, 2048] {
        let area = Rect::spanning(cell, cell).grown(reach);
        let mut cells = universe.read(area)?;
        // A trail would join a live object to all that it has touched.
        let living = universe.rule().transition.without_marked_ground(cells.clone());
        if regions::state_at(&living, cell) != DEAD {
            cells = living;
        }
        let object = regions::object_at(&cells, cell, range);
        let Some(bounds) = object.stats().bounds else { return Ok(None) };
        if area.encloses(bounds.grown(2 * range)) {
            let is_alone = cells.clipped(bounds).stats().population == object.stats().population;
            return Ok(if is_alone { Some(bounds.into()) } else { Selection::of_mask(object) });
        }
    }
    anyhow::bail!("that object reaches more than 2,048 cells from there; drag a selection around it")
}

/// The smallest part of a selection that holds the same cells.
pub fn shrunk(universe: &mut dyn CellReader, selection: &Selection) -> Result<Option<Selection>> {
    let bounds = match universe.stats()?.bounds {
        Some(all) if selection.mask().is_none() && selection.area.encloses(all) => Some(all),
        _ => read(universe, selection)?.stats().bounds,
    };
    let bounds = bounds.context("there are no cells in the selection")?;
    Ok(match selection.mask() {
        Some(mask) => Selection::of_mask(mask.clone().clipped(bounds)),
        None => Some(bounds.into()),
    })
}
