//! Bounded universes that repeat.

use crate::engine::{Backend, Cancel, Engine as _, reference::Reference};
use crate::formats;
use crate::life::{Edit, Generation, Pattern, Rect, Stats};
use crate::sim::period::PeriodSearch;
use crate::sim::{Change, Pace, Snapshot, Universe};

fn start(rule: &str, cells: &str) -> Snapshot {
    let file =
        formats::read(format!("x = 3, y = 3, rule = {rule}\n{cells}").as_bytes(), None).unwrap().pattern;
    Snapshot::of_cells(file.rule, file.generation, file.cells)
}

/// The cells after so many generations, with none skipped.
fn run_on_reference(start: &Snapshot, generations: u128) -> Pattern {
    let mut reference = Reference::new(start.rule.clone());
    reference.apply(&[Edit::add(start.cells.to_pattern().unwrap())]).unwrap();
    reference.advance_far(generations, &Cancel::default()).unwrap();
    reference.read(Rect::EVERYWHERE).unwrap()
}

#[test]
fn whole_periods_are_skipped_exactly() {
    const GLIDER: &str = "bo$2bo$3o!";
    for (rule, cells, period) in [
        ("B3/S23:T8,8", "3o!", 2),
        ("B3/S23:T13,11", GLIDER, 4 * 13 * 11),
        ("B3/S23:T67,67", GLIDER, 4 * 67),
        ("B3/S23:K9*,9", "3o!", 2),
    ] {
        let start = start(rule, cells);
        for (generations, pace) in [(10u128.pow(15) + 1, Pace::Batch), (10u128.pow(30) + 7, Pace::Skipping)] {
            let mut universe = Universe::new(&Backend::default(), &start).unwrap();
            while universe.generation().0 < generations {
                let left = generations - universe.generation().0;
                universe.apply(&Change::Advance(left), pace, &Cancel::default()).unwrap();
            }
            assert_eq!(
                universe.read(Rect::EVERYWHERE).unwrap(),
                run_on_reference(&start, generations % period),
                "{rule}"
            );
        }
    }
}

#[test]
fn an_edit_ends_a_known_period() {
    let glider = start("B3/S23:T13,11", "bo$2bo$3o!");
    let mut universe = Universe::new(&Backend::default(), &start("B3/S23:T13,11", "3o!")).unwrap();
    universe.run(1 << 50, &Cancel::default()).unwrap();
    let edits = vec![Edit::Clear(Rect::EVERYWHERE), Edit::add(glider.cells.to_pattern().unwrap())];
    universe.apply(&Change::edit(edits), Pace::Batch, &Cancel::default()).unwrap();
    universe.run(1 << 50, &Cancel::default()).unwrap();
    assert_eq!(
        universe.read(Rect::EVERYWHERE).unwrap(),
        run_on_reference(&glider, (1 << 50) % (4 * 13 * 11))
    );
}

#[test]
fn equal_hashes_of_other_cells_are_no_period() {
    let glider = start("B3/S23:T400,400", "bo$2bo$3o!");
    let mut search = PeriodSearch::new(glider.rule.topology).unwrap();
    let cells = glider.cells.to_pattern().unwrap();
    for sample in 0..100 {
        let read = || Ok(Some(cells.translated(sample % 7, 0)));
        search.sample(Generation(240 * sample as u128), Stats::default(), read).unwrap();
        if search.period.is_some() {
            break;
        }
    }
    assert_eq!(search.period, Some(7 * 240));
}
