//! Seeded sessions with tabs, saves, outside changes, kills and recovery. Whatever was drawn is on disk, or
//! recoverable, or the user said to drop it.
//!
//! Each drawing is a block in a column of its own, so it is known again in any generation.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;

type Drawings = BTreeSet<i64>;

fn drawings_in(cells: &Pattern) -> Drawings {
    cells.points().iter().map(|point| point.x / 10).collect()
}

/// Up to the end of its timeline.
fn drawings_of(document: &mut Document) -> Drawings {
    document.read().unwrap();
    let last = *document.simulation().unwrap().history().generations().end();
    drawings_in(&document.pattern(Some(last)).unwrap().cells.to_pattern().unwrap())
}

fn drawings_at(path: &Path) -> Drawings {
    drawings_in(&formats::load(path, None).unwrap().pattern.cells.to_pattern().unwrap())
}

struct Story {
    user: Driver,
    folder: Folder,
    files: Vec<PathBuf>,
    random: Rng,
    drawn: i64,
    wanted: Drawings,
    log: Vec<String>,
    choices: BTreeSet<&'static str>,
}

impl Story {
    fn new(seed: u64) -> Self {
        let folder = Folder::new();
        Self {
            user: Driver::launch(&folder.path("autosave")),
            folder,
            files: Vec::new(),
            random: Rng::with_seed(seed),
            drawn: 0,
            wanted: Drawings::new(),
            log: vec![format!("seed {seed}")],
            choices: BTreeSet::new(),
        }
    }

    fn round(&mut self) {
        let (id, status) = (self.user.id(), self.user.workspace.status());
        let other = self.random.choice(&status.tabs).unwrap().id;
        let file = self.random.choice(&self.files).cloned();
        match self.random.u8(..32) {
            0..7 => {
                let block = self.new_drawing();
                self.log.push(format!("draw {}", self.drawn));
                self.user.draw(block);
            }
            7..9 => self.give(Command::Tab(id, TabCommand::Step)),
            9 => {
                let goal = self.user.status().generation.after(self.random.u128(1..5));
                self.give(Command::Tab(id, TabCommand::GoTo(goal)));
            }
            10..12 => self.give(Command::Tab(id, TabCommand::StepBack)),
            12 => self.give(Command::Tab(id, TabCommand::Reset)),
            13 => {
                let before = drawings_of(self.user.document(id));
                self.give(Command::Tab(id, TabCommand::Undo));
                self.wanted = &self.wanted - &(&before - &drawings_of(self.user.document(id)));
            }
            14 => self.give(Command::Tab(id, TabCommand::Redo)),
            15..19 => self.give(Command::Save(Save::of(id))),
            19 => self.give(Command::Save(Save::of(id).under_new_name())),
            20 => {
                let command = self.random.choice([Command::New, Command::Duplicate(id)]).unwrap();
                self.give(command);
            }
            21 => self.give(Command::Close { tab: other, discards: false }),
            22 if status.can_reopen => self.give(Command::Reopen),
            23 => self.give(Command::Activate(other)),
            24 => {
                self.give(Command::ToggleSplit);
                self.give(Command::SetLinks(Links { camera: false, clock: true }));
            }
            25 if status.active().tab.file.is_some() => self.give(Command::Reload(id)),
            26 if let Some(file) = file => self.give(Command::Open(file)),
            27..29 if let Some(file) = file => self.change_outside(&file),
            29 => self.give(Command::Quit(Quit::default())),
            30 => {
                self.user.rest();
                self.launch_again();
            }
            _ => self.check(),
        }
    }

    fn new_drawing(&mut self) -> Pattern {
        self.drawn += 1;
        self.wanted.insert(self.drawn);
        block_at(10 * self.drawn, 0)
    }

    fn change_outside(&mut self, path: &Path) {
        let mut pattern = formats::load(path, None).unwrap().pattern;
        let points = [pattern.cells.to_pattern().unwrap().points(), self.new_drawing().points()].concat();
        pattern.cells = points.into_iter().collect::<Pattern>().into();
        formats::save(&pattern, path, formats::FileKind::RLE).unwrap();
        self.log.push(format!("another program draws {} in {path:?}", self.drawn));
    }

    fn give(&mut self, command: Command) {
        self.log.push(format!("{command:?}"));
        let events = self.user.finish(command);
        self.hear(events);
    }

    fn hear(&mut self, events: Vec<Event>) {
        assert!(!has_error(&events), "{events:?} after {:#?}", self.log);
        match events.into_iter().last() {
            Some(Event::MayQuit) => self.launch_again(),
            Some(Event::NeedsPath(save)) => {
                let path = self.folder.path(&format!("{}.rle", self.files.len()));
                self.files.push(path.clone());
                self.give(Command::Save(save.to(path)));
            }
            Some(Event::Question(question)) => {
                let (label, command) = self.random.choice(question.choices).unwrap();
                self.log.push(format!("{} {label}", question.heading));
                self.choices.insert(label);
                let (id, file) = (self.user.id(), self.user.workspace.status().active().tab.file.clone());
                let given_up = match (question.heading, label) {
                    (_, "Don't save") => &drawings_of(self.user.document(id)) - &self.on_disk(),
                    (_, "Delete the copy") => &self.wanted - &self.on_disk(),
                    ("The file has changed", "Overwrite") => drawings_at(&file.unwrap()),
                    _ => Drawings::new(),
                };
                self.wanted = &self.wanted - &given_up;
                command.into_iter().for_each(|command| self.give(command));
            }
            _ => {}
        }
    }

    fn launch_again(&mut self) {
        self.log.push("launch".to_owned());
        self.user = Driver::empty();
        self.user = Driver::launch(&self.folder.path("autosave"));
        let events = self.user.arrive();
        self.hear(events);
        self.check();
    }

    fn on_disk(&self) -> Drawings {
        self.files.iter().flat_map(|path| drawings_at(path)).collect()
    }

    /// Recovers a copy of the autosaves, as after a kill now.
    fn check(&mut self) {
        assert!(!has_error(&self.user.rest()));
        let copy = Folder::new();
        copy_folder(&self.folder.path("autosave"), copy.0.path());
        let mut rescuer = Driver::launch(copy.0.path());
        rescuer.finish(Command::RestoreAutosaves);
        while rescuer.workspace.status().can_reopen {
            rescuer.finish(Command::Reopen);
        }
        let mut found = self.on_disk();
        found.extend(rescuer.workspace.documents().iter_mut().flat_map(drawings_of));
        assert!(self.wanted.is_subset(&found), "lost {:?} after {:#?}", &self.wanted - &found, self.log);
    }
}

#[test]
fn no_drawing_is_lost() {
    let mut choices = BTreeSet::new();
    let mut kept = 0;
    for seed in 0..std::env::var("LIFELENS_TEST_SEEDS").map_or(30, |seeds| seeds.parse().unwrap()) {
        let mut story = Story::new(seed);
        for _ in 0..100 {
            story.round();
        }
        story.check();
        choices.extend(story.choices);
        kept += story.wanted.len();
    }
    assert!(choices.len() >= 9 && kept > 300, "{kept} drawings, and only {choices:?}");
}
