//! Files in every family and on every grid, against what Golly makes of them.

use crate::engine::reference::Reference;
use crate::engine::{Backend, Cancel, Engine as _};
use crate::formats::{self, PatternFile};
use crate::life::{Blend, Clip, Edit, Generation, Pattern, Point, Rect};
use crate::sim::{Change, Pace, Snapshot, Universe};

fn read(text: &str) -> PatternFile {
    formats::read(text.as_bytes(), None).unwrap().pattern
}

fn shape(cells: Pattern) -> Pattern {
    Clip::tight(cells).unwrap().cells_from(Point::default())
}

/// The results are those of Golly 3.3.
#[test]
fn every_family_and_grid_runs_as_in_golly() {
    assert_cases_run_as_recorded(include_str!("../../../tests/fixtures/golly-runs.txt"));
}

/// The results are those of Golly 5.1. Each soup runs under `M0` and under `M1`.
#[test]
fn every_hrot_neighbourhood_runs_as_in_golly_with_and_without_the_middle_cell() {
    assert_cases_run_as_recorded(include_str!("../../../tests/fixtures/golly-neighbourhoods.txt"));
}

/// A case is a number of generations, a header, the cells at the start, and those at the end.
fn assert_cases_run_as_recorded(cases: &str) {
    for case in cases.trim().split("\n\n") {
        let [generations, header, start, end] = case.lines().collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let (PatternFile { cells, rule, .. }, generations) =
            (read(&format!("{header}\n{start}")), generations.parse().unwrap());
        let wanted = read(&format!("x = 0, y = 0, rule = /2/256\n{end}")).cells.expanded().unwrap();

        let mut reference = Reference::new(rule.clone());
        reference.apply(&[Edit::Cells(cells.expanded().unwrap(), Blend::Add)]).unwrap();
        reference.advance(generations, &Cancel::default()).unwrap();
        assert!(shape(reference.read(Rect::EVERYWHERE).unwrap()) == *wanted, "the reference: {header}");

        // Starting afresh from an odd generation shows that a rule with B0 keeps its phase.
        let mut snapshot = Snapshot::of_cells(rule, Generation::default(), cells);
        for leg in [1, generations - 1] {
            let mut universe = Universe::new(&Backend::default(), &snapshot).unwrap();
            universe.run(leg.into(), &Cancel::default()).unwrap();
            snapshot = universe.snapshot().unwrap();
        }
        assert!(shape(snapshot.cells.to_pattern().unwrap()) == *wanted, "{header}");
    }
}

#[test]
fn a_rule_with_fewer_states_drops_those_that_it_lacks() {
    let PatternFile { cells, rule, .. } = read("x = 4, y = 1, rule = /2/5:T8\nABCD!");
    let mut universe =
        Universe::new(&Backend::default(), &Snapshot::of_cells(rule, Generation::default(), cells)).unwrap();
    for (rule, population) in [("/3/5:T8", 4), ("/2/3:T8", 2), ("B2/S:T8", 1), ("/2/3:T8", 1)] {
        universe.apply(&Change::SetRule(rule.parse().unwrap()), Pace::Batch, &Cancel::default()).unwrap();
        assert_eq!(universe.stats().unwrap().population.0, population, "{rule}");
    }
}
