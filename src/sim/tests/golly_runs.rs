//! Files in every family and on every grid, against the cells that Golly makes of them and where it puts them.
//!
//! The cases in `golly-runs.txt` come from bgolly: the cells from its `-o`, and their position from the `edges`
//! command of `--exec`. Versions 3.3 and 5.0 agree on all but `R2,C2,S6-9,B7-8`, which only 5.0 reads. Golly was
//! given the rules `HighLife`, `B2/S345/C4` and `g4b2s345` in its own notation.

use crate::engine::reference::Reference;
use crate::engine::{Backend, Cancel, Engine as _};
use crate::formats::{self, PatternFile};
use crate::life::{Edit, Generation, Pattern, Rect, Rule};
use crate::sim::{Change, Pace, Snapshot, Universe};

fn read(text: &str) -> PatternFile {
    formats::read(text.as_bytes(), None).unwrap().pattern
}

/// One pattern, and what Golly made of it.
struct Case {
    rule: Rule,
    generations: u64,
    start: Pattern,
    end: Pattern,
}

impl Case {
    /// Reads six lines: the generations, the start's position, header and cells, and the end's position and cells.
    fn parse(text: &str) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let [generations, start_position, header, start, end_position, end] = lines[..] else {
            panic!("a case has six lines: {text}")
        };
        let start = read(&format!("{start_position}\n{header}\n{start}"));
        // This rule has every state and no edges, so the cells are read exactly as they are written.
        let end = read(&format!("{end_position}\nx = 0, y = 0, rule = /2/256\n{end}"));
        Self {
            rule: start.rule,
            generations: generations.parse().unwrap(),
            start: start.cells.to_pattern().unwrap(),
            end: end.cells.to_pattern().unwrap(),
        }
    }

    fn assert_ends_with(&self, cells: &Pattern, engine: &str) {
        assert_eq!(cells.stats(), self.end.stats(), "{engine} under {}", self.rule);
        assert!(*cells == self.end, "{engine} under {}", self.rule);
    }
}

#[test]
fn every_family_and_grid_runs_as_in_golly() {
    assert_cases_run_as_recorded(include_str!("../../../tests/fixtures/golly-runs.txt"));
}

/// The results are those of Golly 5. Each soup runs under `M0` and under `M1`.
#[test]
fn every_hrot_neighbourhood_runs_as_in_golly_with_and_without_the_middle_cell() {
    assert_cases_run_as_recorded(include_str!("../../../tests/fixtures/golly-neighbourhoods.txt"));
}

fn assert_cases_run_as_recorded(cases: &str) {
    for text in cases.trim().split("\n\n") {
        let case = Case::parse(text);

        let mut reference = Reference::new(case.rule.clone());
        reference.apply(&[Edit::add(case.start.clone())]).unwrap();
        reference.advance(case.generations, &Cancel::default()).unwrap();
        case.assert_ends_with(&reference.read(Rect::EVERYWHERE).unwrap(), "the reference");

        // Starting afresh from an odd generation shows that a rule with B0 keeps its phase.
        let mut snapshot = Snapshot::of_cells(case.rule.clone(), Generation::default(), case.start.clone());
        for generations in [1, case.generations - 1] {
            let mut universe = Universe::new(&Backend::default(), &snapshot).unwrap();
            universe.run(generations.into(), &Cancel::default()).unwrap();
            snapshot = universe.snapshot().unwrap();
        }
        case.assert_ends_with(&snapshot.cells.to_pattern().unwrap(), "a universe");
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
