//! Thousands of seeded commands, given to tabs and to their models alike.

use std::collections::HashMap;

use fastrand::Rng;

use super::model::{Model, World, cells_of, pattern_of};
use super::*;
use crate::document::{Placing, View};
use crate::engine::EngineKind;
use crate::formats::PatternFile;
use crate::life::{Clip, Turn};
use crate::sim::Speed;
use crate::workspace::Study;

/// A rule for each form of each engine: plain, with states, with B0, of a long range, and on odd grids.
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

/// One seeded run of commands. After each, every tab on screen must hold what its model holds.
struct ModelRun {
    user: Driver,
    models: HashMap<DocumentId, Model>,
    random: Rng,
    folder: Folder,
    refusals: usize,
    /// Checkpoints are thinned to so many bytes.
    most_bytes: usize,
}

impl ModelRun {
    fn play(backend: Backend, most_bytes: usize, seed: u64, rounds: usize) {
        let user = Driver::on(backend, vec![document_of("!")]);
        let models = HashMap::from([(user.id(), Model::new(World::default()))]);
        let random = Rng::with_seed(seed);
        let mut run = Self { user, models, random, folder: Folder::new(), refusals: 0, most_bytes };
        for _ in 0..rounds {
            run.round();
        }
        assert!((1..rounds / 5).contains(&run.refusals), "{} refusals", run.refusals);
    }

    fn model(&mut self) -> &mut Model {
        self.models.get_mut(&self.user.id()).unwrap()
    }

    fn round(&mut self) {
        let area = self.area();
        let other = self.area();
        let generation = self.model().world().generation;
        let soup = Soup::new(area, 0.4, self.random.u64(..));
        match self.random.u8(..42) {
            0..6 => self.send(TabCommand::Undo),
            6..9 => self.send(TabCommand::Redo),
            9..11 => self.send(TabCommand::Step),
            11..13 => self.send(TabCommand::StepBack),
            13 => self.send(TabCommand::Reset),
            14..16 => {
                let goal = Generation(generation.0.saturating_sub(self.random.u128(..12)));
                self.send(TabCommand::GoTo(goal));
            }
            16..18 => {
                let goal = generation.after(self.random.u128(1..20));
                self.send(TabCommand::GoTo(goal));
            }
            18 => self.run_for_a_while(),
            19..21 => self.stroke(),
            21..23 => {
                let cells = self.scatter(area);
                let placing = self.any([Placing::Or, Placing::Copy, Placing::Xor]);
                self.edit(Operation::Place { cells, area, placing, origin: None });
            }
            23 => self.edit(Operation::Clear(area)),
            24 => self.edit(Operation::ClearOutside(area.grown(6))),
            25..27 => {
                let turn = self.any([
                    Turn::Clockwise,
                    Turn::Anticlockwise,
                    Turn::FlipLeftRight,
                    Turn::FlipTopBottom,
                ]);
                self.edit(Operation::Turn(area, turn));
            }
            27 => self.edit(Operation::Move { area, corner: other.corner() }),
            28..30 => {
                let rule = self.rule();
                self.edit(Operation::SetRule(rule));
            }
            30 => self.change_engine(),
            31 => self.cut_and_paste(area),
            32 => {
                let world = self.model().world().clone();
                self.open(Command::Duplicate(self.user.id()), world);
            }
            33 => self.open_another(area),
            34 => self.save_and_open(),
            35 => {
                self.user.finish(Command::Study(self.user.id(), Study::Identify(Some(area.into()))));
                self.send(TabCommand::Pause);
            }
            36..38 => {
                let tab = self.random.choice(self.user.workspace.status().tabs.iter()).unwrap().id;
                let command = self.any([Command::Activate(tab), Command::ShowBeside(tab)]);
                assert!(!has_error(&self.user.finish(command.clone())));
                self.compare(&command);
            }
            _ => self.edit(Operation::Fill(soup, 1)),
        }
        let id = self.user.id();
        let timeline = self.user.document(id).timeline_for_tests();
        if self.random.u8(..4) == 0 {
            timeline.checkpoint().unwrap();
        }
        timeline.thin_checkpoints(self.most_bytes);
    }

    fn send(&mut self, command: TabCommand) {
        let is_allowed = self.model().follow(&command);
        let events = self.user.tab(command.clone());
        assert_eq!(has_error(&events), !is_allowed, "{command:?}: {events:?}");
        self.refusals += usize::from(!is_allowed);
        self.compare(&command);
    }

    fn edit(&mut self, operation: Operation) {
        self.send(TabCommand::Edit(operation));
    }

    /// For a command that makes a tab. The oldest of too many is closed.
    fn open(&mut self, command: Command, world: World) {
        assert!(!has_error(&self.user.finish(command.clone())));
        assert!(self.models.insert(self.user.id(), Model::new(world)).is_none());
        let tabs = self.user.workspace.status().tabs;
        if tabs.len() > 4 {
            self.user.finish(Command::Close { tab: tabs[0].id, discards: true });
        }
        self.compare(&command);
    }

    fn compare(&mut self, command: &dyn std::fmt::Debug) {
        for pane in self.user.workspace.status().panes {
            let status = pane.cells.unwrap();
            let cells = self.user.cells_in(pane.tab.id);
            assert_eq!(status.count.stats, cells.stats(), "after {command:?}");
            let found = World { cells: cells_of(&cells), rule: status.rule, generation: status.generation };
            assert_eq!(found, *self.models[&pane.tab.id].world(), "after {command:?}");
        }
    }

    fn run_for_a_while(&mut self) {
        let start = self.model().world().generation;
        let view = View { speed: Speed::FLAT_OUT, ..self.user.view() };
        self.user.set_view(&view);
        self.user.workspace.execute(Command::Tab(self.user.id(), TabCommand::RunOrPause));
        while self.user.status().generation < start.after(3) {
            self.user.workspace.tick(self.user.now);
        }
        let stop = self.any([TabCommand::RunOrPause, TabCommand::Pause, TabCommand::Step]);
        assert!(!has_error(&self.user.tab(stop.clone())) && !self.user.status().is_running);
        let generations = self.user.status().generation.0 - start.0;
        self.model().run(generations);
        self.compare(&stop);
    }

    fn stroke(&mut self) {
        let blend = self.any([Blend::Add, Blend::Erase]);
        for _ in 0..self.random.u8(1..4) {
            let area = self.area();
            let cells = self.scatter(area);
            self.edit(Operation::Paint(cells, blend));
        }
        self.edit(Operation::EndStroke);
    }

    fn change_engine(&mut self) {
        let backend = self.user.workspace.backend().clone();
        let may_race = backend.methods(&self.model().world().rule).contains(&crate::engine::Method::HashLife);
        let kind =
            if may_race { self.any([EngineKind::Native, EngineKind::HashLife]) } else { EngineKind::Native };
        self.send(TabCommand::Pin(Some(kind)));
        self.send(TabCommand::Pin(backend.pinned));
    }

    fn cut_and_paste(&mut self, area: Rect) {
        let wanted = pattern_of(&self.model().world().within(area));
        let clip = Clip::new(wanted.clone(), area).under(Some(self.model().world().rule.transition.clone()));
        assert_eq!(self.user.tab(TabCommand::Pick(area.into())), [Event::Picked(clip)]);
        let command = self.any([TabCommand::Copy(area.into()), TabCommand::Cut(area.into())]);
        let [Event::Copied(text), ..] = &self.user.tab(command.clone())[..] else { panic!("{command:?}") };
        self.model().follow(&command);
        let shape = |clip: &Clip| clip.cells_from(Point::default());
        let pasted = self.user.tab(TabCommand::Paste(text.clone())).iter().find_map(|event| match event {
            Event::Pasted(pasted) => Some(shape(&pasted.clip)),
            _ => None,
        });
        assert_eq!(pasted, Clip::tight(wanted).as_ref().map(shape), "{text}");
        self.compare(&command);
    }

    fn open_another(&mut self, area: Rect) {
        let rule = self.rule();
        let generation = Generation(self.random.u128(..9));
        let cells =
            self.scatter(area).within_states(rule.transition.states()).clipped(rule.topology.extent());
        let world = World { cells: cells_of(&cells), rule: rule.clone(), generation };
        let pattern = PatternFile { cells: cells.into(), rule, generation, comments: Vec::new() };
        let mut text = Vec::new();
        formats::write(&pattern, formats::FileKind::RLE, &mut text).unwrap();
        let command = self.any([
            Command::OpenPattern(Box::new(pattern)),
            Command::OpenText(String::from_utf8(text).unwrap()),
        ]);
        self.open(command, world);
    }

    fn save_and_open(&mut self) {
        let extension = self.any(["rle", "mc", "rle.gz"]);
        let [path, copy] =
            ["a", "b"].map(|name| self.folder.path(&format!("{name}{}.{extension}", self.models.len())));
        assert!(!has_error(&self.user.save_as(&path)));
        self.stroke();
        assert!(!has_error(&self.user.save()));
        fs::copy(path, &copy).unwrap();
        let world = self.model().world().clone();
        self.open(Command::Open(copy), world);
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
    ModelRun::play(Backend::default(), usize::MAX, 1, 4000);
}

#[test]
fn random_commands_match_the_model_while_checkpoints_are_thinned() {
    ModelRun::play(Backend::default(), 20_000, 2, 2000);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_random_commands_match_the_model() {
    let compute = Some(crate::cl::Compute::for_tests());
    ModelRun::play(
        Backend { compute, pinned: Some(EngineKind::OpenCl), ..Backend::default() },
        usize::MAX,
        3,
        1000,
    );
}
