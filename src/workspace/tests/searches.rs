//! Searches of soups, as they are paused, stored and taken up again.

use super::*;
use crate::analysis::{MachineShare, SearchTotals, SoupSearch};
use crate::task::Control;

fn subject(rule: &str, symmetry: &str) -> SearchSubject {
    SearchSubject { rule: rule.parse().unwrap(), symmetry: symmetry.parse().unwrap() }
}

impl Driver {
    fn finds(&mut self, subject: &SearchSubject) -> SearchFinds {
        self.finish(Command::Search(SearchCommand::Show(subject.clone())));
        self.workspace.status().search.shown.unwrap()
    }

    /// Starts a search, and leaves it running once it has gained some soups.
    fn search(&mut self, subject: &SearchSubject) {
        let before = self.finds(subject).totals.soups;
        assert_eq!(self.finish(Command::Search(SearchCommand::Start(subject.clone()))), []);
        while self.finds(subject).totals.soups == before {
            self.now += Duration::from_millis(300);
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn assert_are_of_one_whole_search(finds: &SearchFinds) {
    let search = SoupSearch::new(finds.soups.clone(), SearchTotals::default());
    search.run(finds.totals.soups, &Backend::default(), MachineShare::whole(), &Control::default()).unwrap();
    assert_eq!(*search.totals(), *finds.totals);
}

/// A home with the search that the first version of the format holds.
pub fn home_with_stored_search() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("searches")).unwrap();
    let fixture = include_str!("../../../tests/fixtures/search-1.json");
    fs::write(home.path().join("searches/c0d3ae219329d777-C1.json"), fixture).unwrap();
    home
}

#[test]
fn each_rule_and_symmetry_keeps_its_search_through_a_quit() {
    let home = tempfile::tempdir().unwrap();
    let subjects = [subject("B3/S23", "C1"), subject("B3/S23", "D2_+1"), subject("B3/S2-i34q", "C1")];
    let mut driver = Driver::at_home(home.path());
    for subject in &subjects {
        driver.search(subject);
    }
    assert!(driver.finish(Command::Quit(Quit::default())).contains(&Event::MayQuit));
    let before = subjects.each_ref().map(|subject| driver.finds(subject));
    drop(driver);

    let mut driver = Driver::at_home(home.path());
    assert_eq!(subjects.each_ref().map(|subject| driver.finds(subject)), before);
    driver.finish(Command::Search(SearchCommand::Forget(subjects[0].clone())));
    drop(driver);
    let mut driver = Driver::at_home(home.path());
    assert_eq!(driver.finds(&subjects[0]).totals.soups, 0);
    assert_eq!(driver.finds(&subjects[1]), before[1]);
}

#[test]
fn a_running_search_is_stored_now_and_then_and_so_outlives_a_kill() {
    let home = tempfile::tempdir().unwrap();
    let life = subject("B3/S23", "C1");
    let mut driver = Driver::at_home(home.path());
    driver.search(&life);
    driver.now += Duration::from_secs(60);
    let before = driver.finds(&life);
    drop(driver);
    assert_eq!(Driver::at_home(home.path()).finds(&life), before);
}

#[test]
fn a_search_of_version_1_opens_whole_and_goes_on() {
    let home = home_with_stored_search();
    let life = subject("B3/S23", "C1");
    let mut driver = Driver::at_home(home.path());
    let stored = driver.finds(&life);
    assert_eq!((stored.soups.root(), stored.totals.soups), ("k_lifelensA", 300));
    assert_are_of_one_whole_search(&stored);
    driver.search(&life);
    driver.finish(Command::Search(SearchCommand::Pause));
    assert_are_of_one_whole_search(&driver.finds(&life));
}

#[test]
fn a_damaged_or_newer_search_is_named_and_never_written_over() {
    for (text, cause) in [("{\"version\": 1, \"ro", "EOF"), ("{\"version\": 2}", "a newer lifelens")] {
        let home = home_with_stored_search();
        let file = fs::read_dir(home.path().join("searches")).unwrap().next().unwrap().unwrap().path();
        fs::write(&file, text).unwrap();
        let mut driver = Driver::at_home(home.path());
        let events = driver.finish(Command::Search(SearchCommand::Start(subject("B3/S23", "C1"))));
        assert!(error_in(&events).contains(cause) && error_in(&events).contains("-C1.json"), "{events:?}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}
