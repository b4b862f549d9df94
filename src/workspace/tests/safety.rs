//! Seeded sessions with tabs, pieces, scripts, saves, outside changes, kills and recovery. Whatever was made is on
//! disk, or recoverable, or the user said to drop it.
//!
//! Each piece of work has a number. A drawing is a block in the column of that number, so it is known again in any
//! generation. A key of the camera has that number as its time, and a recording as the clock of its picture.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::document::is_project;
use crate::render::stack::Movement;

type Drawings = BTreeSet<i64>;

fn drawings_in(cells: &Pattern) -> Drawings {
    cells.points().iter().map(|point| point.x / 10).collect()
}

/// The work in a document up to the end of its timeline, with its keys and its recording.
fn drawings_of(document: &mut Document) -> Drawings {
    document.read().unwrap();
    let last = *document.history().unwrap().generations().end();
    let mut drawings = drawings_in(&document.pattern(Some(last)).unwrap().cells.to_pattern().unwrap());
    drawings.extend(style_of(document));
    drawings
}

fn style_of(document: &Document) -> Drawings {
    let mut numbers = Drawings::from_iter(key_times(&document.view().look));
    numbers.extend(document.recording().map(|recording| recording.takes[0].seconds as i64));
    numbers
}

fn key_times(look: &Look) -> Vec<i64> {
    match look.motion.get("camera_height") {
        Some(Movement::Keys(keys)) => keys.iter().map(|key| key.at as i64).collect(),
        _ => Vec::new(),
    }
}

/// The work in a document, with all that undo leads back to.
fn drawings_within(document: &mut Document) -> Drawings {
    let mut copy = Document::of_copy(document.copy());
    let mut drawings = drawings_of(&mut copy);
    let last = *copy.history().unwrap().generations().end();
    copy.go_to(last).unwrap();
    while copy.can_undo() {
        copy.undo().unwrap();
        drawings.extend(drawings_of(&mut copy));
        let last = *copy.history().unwrap().generations().end();
        if copy.history().unwrap().has_later_drawing() {
            copy.go_to(last).unwrap();
        }
    }
    drawings
}

fn drawings_at(path: &Path) -> Drawings {
    drawings_of(&mut Document::open(path, None).unwrap().document)
}

/// One seeded run. `wanted` holds the numbers of the work that the user has made and not given up, and `check` looks for
/// each of them.
struct SafetyRun {
    user: Driver,
    folder: Folder,
    files: Vec<PathBuf>,
    random: Rng,
    drawn: i64,
    wanted: Drawings,
    log: Vec<String>,
    choices: BTreeSet<&'static str>,
}

impl SafetyRun {
    fn new(seed: u64) -> Self {
        let folder = Folder::new();
        Self {
            user: Driver::at_home(folder.0.path()),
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
        let id = self.user.id();
        let status = self.user.workspace.status();
        let other = self.random.choice(status.tabs.iter()).unwrap().id;
        let file = self.random.choice(&self.files).filter(|path| path.exists()).cloned();
        match self.random.u8(..39) {
            0..7 => {
                let block = self.new_drawing();
                self.user.draw(block);
            }
            7..9 => self.send(Command::Tab(id, TabCommand::Step)),
            9 => {
                let goal = self.user.status().generation.after(self.random.u128(1..5));
                self.send(Command::Tab(id, TabCommand::GoTo(goal)));
            }
            10..12 => self.send(Command::Tab(id, TabCommand::StepBack)),
            12 => self.send(Command::Tab(id, TabCommand::Reset)),
            13 => {
                let before = drawings_of(self.user.document(id));
                self.send(Command::Tab(id, TabCommand::Undo));
                self.wanted = &self.wanted - &(&before - &drawings_of(self.user.document(id)));
            }
            14 => self.send(Command::Tab(id, TabCommand::Redo)),
            15..19 => self.send(Command::Save(Save::of(id))),
            19 => self.send(Command::Save(Save::of(id).under_new_name())),
            20 => {
                let command = self.random.choice([Command::New, Command::Duplicate(id)]).unwrap();
                self.send(command);
            }
            21 => self.send(Command::Close { tab: other, discards: false }),
            22 if status.can_reopen => self.send(Command::Reopen),
            23 => self.send(Command::Activate(other)),
            24 => {
                self.send(Command::ToggleSplit);
                self.send(Command::SetLinks(Links { camera: false, clock: true }));
            }
            25 if status.active().tab.file.is_some() => self.send(Command::Reload(id)),
            26 if let Some(file) = file => self.send(Command::Open(file)),
            27..29
                if let Some(file) = file
                    && !is_project(&file) =>
            {
                self.change_outside(&file)
            }
            29 => self.send(Command::Quit(Quit::default())),
            30 => {
                self.user.rest();
                self.launch_again();
            }
            31 => self.place_piece(),
            32 | 33 => self.run_script(),
            34 => self.add_key(),
            35 => self.change_look(),
            36 => self.record(),
            37 => self.draw_large(),
            _ => self.check(),
        }
    }

    fn new_number(&mut self, what: &str) -> i64 {
        self.drawn += 1;
        self.wanted.insert(self.drawn);
        self.log.push(format!("{what} {}", self.drawn));
        self.drawn
    }

    fn new_drawing(&mut self) -> Pattern {
        block_at(10 * self.new_number("draw"), 0)
    }

    /// Places a piece on top of other work, which it must leave as it was, and then moves it to a column of its own.
    fn place_piece(&mut self) {
        let piece = PieceId::unique();
        let left = 10 * self.new_number("place");
        for cells in [block_at(11, 1), block_at(left, 0)] {
            assert!(!has_error(&self.user.place(piece, cells)));
        }
    }

    /// Blocks in 300 tiles.
    fn draw_large(&mut self) {
        let left = 10 * self.new_number("draw a large");
        self.user.draw((0..300).flat_map(|tile| block_at(left, 64 * tile).points()).collect());
    }

    fn run_script(&mut self) {
        let start = self.random.choice(["", "g.new('new')"]).unwrap();
        let left = 10 * self.new_number(&format!("{start} a script draws"));
        self.user.run_script(&format!("{start} g.putcells(g.parse('2o$2o!'), {left}, 0)"));
    }

    fn add_key(&mut self) {
        let mut times = key_times(&self.user.view().look);
        times.push(self.new_number("key"));
        let keys: Vec<String> = times.iter().map(|time| format!("[{time},50]")).collect();
        let look = look_of("ember", &[&format!("motion.camera_height={{keys=[{}]}}", keys.join(","))]);
        self.user.set_view(&View { look, ..self.user.view() });
    }

    /// Chooses a look as the gallery does, which keeps the keys of the camera.
    fn change_look(&mut self) {
        let name = self.random.choice(["ink", "neon"]).unwrap();
        self.log.push(format!("choose {name}"));
        let look = look_of(name, &[]).with_camera_of(&self.user.view().look);
        self.user.set_view(&View { look, ..self.user.view() });
    }

    fn record(&mut self) {
        let seconds = self.new_number("record") as f64;
        self.user.set_view(&View { seconds, ..self.user.view() });
        self.user.record();
    }

    fn change_outside(&mut self, path: &Path) {
        let mut pattern = formats::load(path, None).unwrap().pattern;
        let points = [pattern.cells.to_pattern().unwrap().points(), self.new_drawing().points()].concat();
        pattern.cells = points.into_iter().collect::<Pattern>().into();
        formats::save(&pattern, path, formats::FileKind::RLE).unwrap();
        self.log.push(format!("another program draws {} in {path:?}", self.drawn));
    }

    fn send(&mut self, command: Command) {
        self.log.push(format!("{command:?}"));
        let events = self.user.finish(command);
        self.respond_to(events);
    }

    fn respond_to(&mut self, events: Vec<Event>) {
        assert!(!has_error(&events), "{events:?} after {:#?}", self.log);
        match events.into_iter().last() {
            Some(Event::MayQuit) => self.launch_again(),
            Some(Event::NeedsPath(save)) => {
                let is_project = save.suggests_project && self.random.bool();
                let extension = if is_project { "lifelens" } else { "rle" };
                let path = self.folder.path(&format!("{}.{extension}", self.files.len()));
                self.files.push(path.clone());
                self.send(Command::Save(save.to(path)));
            }
            Some(Event::Question(question)) => {
                let (label, command) = self.random.choice(question.choices).unwrap();
                self.log.push(format!("{} {label}", question.heading));
                self.choices.insert(label);
                let id = self.user.id();
                let file = self.user.workspace.status().active().tab.file.clone();
                let given_up = match (question.heading, label) {
                    (_, "Don't save") => &drawings_within(self.user.document(id)) - &self.on_disk(),
                    (_, "Discard") => {
                        let starred = self.user.workspace.documents().iter_mut().filter(|tab| tab.is_dirty());
                        &starred.flat_map(drawings_within).collect::<Drawings>() - &self.on_disk()
                    }
                    (_, "Only the cells") => style_of(self.user.document(id)),
                    (_, "Delete the copy") => &self.wanted - &self.on_disk(),
                    ("The file has changed", "Overwrite") => drawings_at(&file.unwrap()),
                    _ => Drawings::new(),
                };
                self.wanted = &self.wanted - &given_up;
                if let Some(command) = command {
                    self.send(command);
                }
            }
            _ => {}
        }
    }

    fn launch_again(&mut self) {
        self.log.push("launch".to_owned());
        // The old window must let go of its slot before the new one looks for it.
        self.user = Driver::empty();
        self.user = Driver::at_home(self.folder.0.path());
        let events = self.user.arrive();
        self.respond_to(events);
        self.check();
    }

    fn on_disk(&self) -> Drawings {
        self.files.iter().filter(|path| path.exists()).flat_map(|path| drawings_at(path)).collect()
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
        found.extend(rescuer.workspace.documents().iter_mut().flat_map(drawings_within));
        assert!(self.wanted.is_subset(&found), "lost {:?} after {:#?}", &self.wanted - &found, self.log);
    }
}

#[test]
fn no_drawing_is_lost() {
    let mut choices = BTreeSet::new();
    let mut kept = 0;
    for seed in 0..std::env::var("LIFELENS_TEST_SEEDS").map_or(30, |seeds| seeds.parse().unwrap()) {
        let mut run = SafetyRun::new(seed);
        for _ in 0..100 {
            run.round();
        }
        run.check();
        choices.extend(run.choices);
        kept += run.wanted.len();
    }
    assert!(choices.len() >= 9 && kept > 300, "{kept} drawings, and only {choices:?}");
}
