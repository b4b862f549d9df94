//! Thousands of seeded commands, given to a scene and to the model alike.

use fastrand::Rng;
use tempfile::TempDir;

use super::model::{Model, World, cells_of, pattern_of};
use crate::engine::{Backend, Kind};
use crate::formats::PatternFile;
use crate::life::{Blend, Clip, Generation, Pattern, Point, Rect, Rule, Soup, Turn};
use crate::scene::{Command, Event, Notice, Opening, Placing, Scene, Speed};

/// One for each engine's each form: plain, with states, with B0, of a long range, and on odd grids.
const RULES: [&str; 10] = [
    "B3/S23",
    "B36/S23",
    "B3/S23:T30,25",
    "B36/S23:P24,24",
    "B3/S2-i34q",
    "345/2/4:T26,26",
    "/2/3:K24*,22",
    "B0135/S014:T24,24",
    "B3/S23:T0,21",
    "R2,C0,M1,S6..11,B7..9,NM:T28,28",
];

struct Story {
    scene: Scene,
    model: Model,
    random: Rng,
    folder: TempDir,
    budget: usize,
    refusals: usize,
}

fn has_error(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Notice(Notice::Error(_))))
}

impl Story {
    fn tell(backend: &Backend, budget: usize, seed: u64, rounds: usize) {
        let scene = Scene::with_budget(backend, Opening::default(), budget).unwrap();
        let (random, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let mut story = Self { scene, model: Model::new(), random, folder, budget, refusals: 0 };
        for _ in 0..rounds {
            story.round();
        }
        assert!((1..rounds / 5).contains(&story.refusals), "{} refusals", story.refusals);
    }

    fn round(&mut self) {
        let (area, other, generation) = (self.area(), self.area(), self.model.world().generation);
        let soup = Soup::new(area, 0.4, self.random.u64(..));
        let timeline = self.scene.status().timeline;
        // The model forgets nothing, so a scene that does is kept to what it still has.
        let remembers = self.budget > 1 << 30;
        if timeline.is_none() {
            self.give(Command::New(None));
            return;
        }
        let can_undo = remembers || timeline.is_some_and(|timeline| timeline.can_undo);
        match self.random.u8(..40) {
            0..6 if can_undo => self.give(Command::Undo),
            6..9 => self.give(Command::Redo),
            9..11 => self.give(Command::Step),
            11..13 if remembers => self.give(Command::StepBack),
            13 if remembers => self.give(Command::Reset),
            14..16 if remembers => {
                let goal = Generation(generation.0.saturating_sub(self.random.u128(..12)));
                self.give(Command::GoTo(goal));
            }
            16..18 => {
                let goal = generation.after(self.random.u128(1..20));
                self.give(Command::GoTo(goal));
            }
            18 => self.run_for_a_while(),
            19..21 => self.stroke(),
            21..23 => {
                let (cells, placing) =
                    (self.scatter(area), self.any([Placing::Or, Placing::Copy, Placing::Xor]));
                self.give(Command::Place { cells, area, placing });
            }
            23 => self.give(Command::Clear(area)),
            24 => self.give(Command::ClearOutside(area.grown(6))),
            25..27 => {
                let turn = self.any([
                    Turn::Clockwise,
                    Turn::Anticlockwise,
                    Turn::FlipLeftRight,
                    Turn::FlipTopBottom,
                ]);
                self.give(Command::Turn(area, turn));
            }
            27 => self.give(Command::Move { area, corner: other.corner() }),
            28..30 => {
                let rule = self.rule();
                self.give(Command::SetRule(rule));
            }
            30 => self.change_engine(),
            31 => self.cut_and_paste(area),
            32 => {
                let soup = self.any([None, Some(soup)]);
                self.give(Command::New(soup));
            }
            33 => self.open_another(area),
            34 => self.save_and_open(),
            35 => {
                self.give(Command::Identify(Some(area)));
                self.give(Command::Pause);
            }
            _ => self.give(Command::Fill(soup)),
        }
        if self.random.u8(..4) == 0 {
            self.scene.record.checkpoint().unwrap();
        }
        assert!(self.scene.record.history.memory() <= self.budget);
    }

    fn give(&mut self, command: Command) {
        let (is_allowed, events) = (self.model.follow(&command), self.scene.finish(command.clone()));
        assert_eq!(has_error(&events), !is_allowed, "{command:?}: {events:?}");
        self.refusals += usize::from(!is_allowed);
        self.compare(&command);
    }

    fn compare(&mut self, command: &Command) {
        let (status, cells) = (self.scene.status(), self.scene.cells());
        assert_eq!(status.stats, cells.stats(), "after {command:?}");
        let found = World { cells: cells_of(&cells), rule: status.rule, generation: status.generation };
        assert_eq!(found, *self.model.world(), "after {command:?}");
    }

    fn run_for_a_while(&mut self) {
        let start = self.model.world().generation;
        self.give(Command::SetSpeed(Speed::FLAT_OUT));
        self.scene.execute(Command::RunOrPause);
        while self.scene.universe().generation() < start.after(3) {
            self.scene.tick();
        }
        let stop = self.any([Command::RunOrPause, Command::Pause, Command::Step]);
        assert!(!has_error(&self.scene.finish(stop.clone())) && !self.scene.status().is_running);
        self.model.run(self.scene.universe().generation().0 - start.0);
        self.compare(&stop);
    }

    fn stroke(&mut self) {
        let blend = self.any([Blend::Add, Blend::Erase]);
        for _ in 0..self.random.u8(1..4) {
            let area = self.area();
            let cells = self.scatter(area);
            self.give(Command::Paint(cells, blend));
        }
        self.give(Command::EndStroke);
    }

    fn change_engine(&mut self) {
        let backend = self.scene.universe().backend().clone();
        if backend.pinned.is_none() {
            let kind = if backend.may_race(self.model.world().rule) {
                self.any([Kind::Native, Kind::HashLife])
            } else {
                Kind::Native
            };
            self.give(Command::Pin(Some(kind)));
        } else {
            self.give(Command::Pin(Some(Kind::Native)));
        }
        self.give(Command::Pin(backend.pinned));
    }

    fn cut_and_paste(&mut self, area: Rect) {
        let wanted = pattern_of(&self.model.world().within(area));
        assert_eq!(self.scene.finish(Command::Pick(area)), [Event::Picked(Clip::new(wanted.clone(), area))]);
        let command = self.any([Command::Copy(area), Command::Cut(area)]);
        let [Event::Copied(text)] = &self.scene.finish(command.clone())[..] else { panic!("{command:?}") };
        if command == Command::Cut(area) {
            self.model.follow(&command);
        }
        let shape = |clip: &Clip| clip.cells_from(Point::default());
        let pasted = self.scene.finish(Command::Paste(text.clone())).iter().find_map(|event| match event {
            Event::Pasted(clip, _) => Some(shape(clip)),
            _ => None,
        });
        assert_eq!(pasted, Clip::tight(wanted).as_ref().map(shape), "{text}");
        self.compare(&command);
    }

    fn open_another(&mut self, area: Rect) {
        let (rule, generation) = (self.rule(), Generation(self.random.u128(..9)));
        let cells =
            self.scatter(area).within_states(rule.transition.states()).clipped(rule.topology.extent());
        self.model.open(World { cells: cells_of(&cells), rule, generation });
        let document = PatternFile { cells: cells.into(), rule, generation, comments: Vec::new() };
        let mut text = Vec::new();
        crate::formats::write(&document, crate::formats::FileKind::RLE, &mut text).unwrap();
        let command = self.any([
            Command::OpenDocument(Box::new(document)),
            Command::OpenText(String::from_utf8(text).unwrap()),
        ]);
        assert!(!has_error(&self.scene.finish(command.clone())));
        self.compare(&command);
    }

    fn save_and_open(&mut self) {
        let name = self.any(["a.rle", "a.mc", "a.rle.gz"]);
        let path = self.folder.path().join(name);
        assert!(!has_error(&self.scene.finish(Command::SaveAs(path.clone()))));
        self.stroke();
        assert!(!has_error(&self.scene.finish(Command::Save)) && !self.scene.status().has_unsaved_edits);
        self.model.open(self.model.world().clone());
        assert!(!has_error(&self.scene.finish(Command::Open(path.clone()))));
        self.compare(&Command::Open(path));
    }

    fn any<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.random.choice(choices).unwrap()
    }

    fn rule(&mut self) -> Rule {
        self.any(RULES).parse().unwrap()
    }

    /// Near the origin, and now and then over a grid's edge.
    fn area(&mut self) -> Rect {
        Rect::new(
            self.random.i64(-14..6),
            self.random.i64(-14..6),
            self.random.i64(1..11),
            self.random.i64(1..11),
        )
    }

    fn scatter(&mut self, area: Rect) -> Pattern {
        let cells: Pattern = area.points().filter(|_| self.random.bool()).collect();
        cells.in_state(self.any([1, 1, 1, 2, 3]))
    }
}

#[test]
fn random_commands_match_the_model() {
    Story::tell(&Backend::default(), usize::MAX / 2, 1, 4000);
}

#[test]
fn random_commands_match_the_model_while_history_is_thinned_and_forgotten() {
    Story::tell(&Backend::default(), 200_000, 2, 2000);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_random_commands_match_the_model() {
    let backend = Backend {
        compute: Some(crate::cl::Compute::for_tests()),
        pinned: Some(Kind::OpenCl),
        megabytes: None,
    };
    Story::tell(&backend, usize::MAX / 2, 3, 1000);
}
