//! What is seen at a generation does not depend on how it was reached.

use fastrand::Rng;

use super::*;
use crate::document::View;
use crate::drawing::{ClockSetting, Framing, PanePainter};
use crate::export::{Export, Framed};
use crate::frame::Frame;
use crate::picture::{Colour, Image, Viewport};
use crate::render::stack::built_in_looks;
use crate::render::{Look, PhotoMode, Theme, Timecode, motion};
use crate::sim::Speed;

/// A tab with a pane, which draws after every command as the worker would.
struct Viewer {
    user: Driver,
    pane: PanePainter,
    framing: Framing,
}

impl Viewer {
    fn new(document: Document, look: Look, zoom: f64, longest_rebuild: Duration) -> Self {
        let user = Driver::showing(vec![document]);
        let view = Viewport { zoom, ..Viewport::new([96, 64]) };
        let framing = Framing {
            tab: user.id(),
            view,
            look,
            photo_mode: PhotoMode::default(),
            forecasts: false,
            gallery: None,
            fades: 0,
            cue: ClockSetting::default(),
            drifts: false,
        };
        let mut pane = PanePainter::default();
        pane.set_framing(Some(framing.clone()));
        pane.set_longest_rebuild(longest_rebuild);
        Self { user, pane, framing }
    }

    fn draw(&mut self) -> Image {
        self.pane.set_framing(Some(self.framing.clone()));
        let document = self.user.document(self.framing.tab);
        Frame::image_of(|frame| self.pane.draw(document, None, frame).map(drop)).unwrap()
    }

    fn send(&mut self, command: TabCommand) -> Image {
        assert!(!has_error(&self.user.tab(command)));
        self.draw()
    }

    fn go_to(&mut self, generation: u128) -> Image {
        self.send(TabCommand::GoTo(Generation(generation)))
    }

    fn run_to(&mut self, generation: u128) {
        let view = View { speed: Speed::FLAT_OUT, ..self.user.view() };
        self.user.set_view(&view);
        self.user.workspace.execute(Command::Tab(self.framing.tab, TabCommand::RunOrPause));
        while self.user.status().generation.0 < generation {
            self.user.workspace.tick(self.user.now);
            self.draw();
        }
        self.send(TabCommand::Pause);
    }

    /// Takes a random detour to a generation from `first` to `last`, with no new edit left standing.
    fn wander(&mut self, random: &mut Rng, first: u128, last: u128) {
        let generation = self.user.status().generation.0;
        match random.u8(..7) {
            0 => drop(self.go_to(random.u128(first..=last))),
            1 if generation > first => drop(self.send(TabCommand::StepBack)),
            2 if generation < last => drop(self.go_to(generation + 1)),
            3 => {
                let view = self.framing.view;
                self.framing.view.pan([random.f64() * 90.0, -20.0]);
                self.framing.view.zoom *= random.choice([0.3, 1.0, 2.0]).unwrap();
                self.go_to(generation.max(first + 1) - 1);
                self.framing.view = view;
            }
            4 => {
                let look = std::mem::replace(
                    &mut self.framing.look,
                    Look { theme: Theme::named("plain").unwrap(), ..Look::default() },
                );
                self.go_to(random.u128(first..=last));
                self.framing.look = look;
            }
            5 => {
                self.go_to(last);
                self.send(TabCommand::Edit(Operation::Clear(Rect::centred(9, 9))));
                self.send(TabCommand::Undo);
            }
            _ => drop(self.draw()),
        }
    }
}

fn named(name: &str) -> Look {
    built_in_looks().find(|look| look.0 == name).unwrap().1
}

const AMPLE_TIME: Duration = Duration::from_secs(3600);

#[test]
fn random_routes_to_one_generation_give_one_picture() {
    for (seed, (look, zoom)) in
        (0..).zip([("aurora", 3.0), ("aurora", 0.4), ("ember", 6.0), ("comet", 5.0), ("teaching", 5.0)])
    {
        let mut viewer = Viewer::new(soup_of("B3/S23:T40", 40), named(look), zoom, AMPLE_TIME);
        let mut wanted = viewer.draw();
        for generation in 1..=90 {
            wanted = viewer.send(TabCommand::Step);
            if [70, 88].contains(&generation) {
                viewer.send(TabCommand::Edit(Operation::Fill(
                    Soup::new(Rect::centred(12, 8), 0.4, generation),
                    1,
                )));
                viewer.send(TabCommand::Edit(Operation::Clear(Rect::centred(4, 4))));
            }
        }
        let mut random = Rng::with_seed(seed);
        // An echo that is rebuilt lacks only what has faded to under half a step.
        let tolerance = u8::from(look == "comet");
        for route in 0..8 {
            if route == 7 {
                viewer.run_to(95);
            } else {
                for _ in 0..5 {
                    viewer.wander(&mut random, 60, 90);
                }
            }
            let found = viewer.go_to(90);
            let gaps = found
                .pixels
                .as_flattened()
                .iter()
                .zip(wanted.pixels.as_flattened())
                .map(|(a, b)| a.abs_diff(*b));
            assert!(gaps.max() <= Some(tolerance), "{look} at zoom {zoom}, route {route}");
        }
    }
}

#[test]
fn trails_that_cost_too_much_are_left_out_and_not_wrong() {
    let [mut hurried, mut patient] = [Duration::ZERO, AMPLE_TIME]
        .map(|longest| Viewer::new(document_of(GLIDER), Look::default(), 8.0, longest));
    let moved_glider = document_of(&format!("#CXRLE Pos=1,1\nx = 3, y = 3\n{GLIDER}"));
    let mut fresh = Viewer::new(moved_glider, Look::default(), 8.0, AMPLE_TIME);
    let [found, with_trails] = [&mut hurried, &mut patient].map(|viewer| {
        for _ in 0..5 {
            viewer.send(TabCommand::Step);
        }
        viewer.send(TabCommand::StepBack)
    });
    assert!(found == fresh.draw());
    assert!(found != with_trails);
}

#[test]
fn a_spin_stands_still_while_the_cells_do() {
    let mut viewer = Viewer::new(soup_of("B3/S23:T40", 40), named("planet"), 2.0, AMPLE_TIME);
    let first = viewer.draw();
    assert!(!viewer.pane.is_animated() && viewer.draw() == first);
    viewer.user.tab(TabCommand::RunOrPause);
    viewer.draw();
    assert!(viewer.pane.is_animated());
}

#[test]
fn a_look_that_moves_is_at_one_time_as_an_export_has_it() {
    let mut look = named("ember");
    for setting in [
        "glow.motion.strength={wave='noise',from=0,to=3,seconds=1}",
        "motion.gap={population=[0,900],from=0,to=0.6}",
    ] {
        crate::media::set_in_look(&mut look, setting).unwrap();
    }
    let mut viewer = Viewer::new(soup_of("B3/S23", 40), look.clone(), 8.0, AMPLE_TIME);
    let first = viewer.go_to(20);
    viewer.framing.cue = ClockSetting { serial: 1, seconds: 2.5, is_paused: true };
    let shown = viewer.draw();
    let view = viewer.framing.view;
    let export =
        Export { framed: Framed::View(view), seconds: 2.5, ..Export::still(PathBuf::new(), look, view.size) };
    viewer.user.workspace.execute(Command::CopyPicture(viewer.framing.tab, Box::new(export)));
    assert!(shown != first && viewer.user.wait().contains(&Event::Picture(shown.into())));
}

/// A film of two seconds in which the camera flies, the cells fade, and the look changes twice.
fn flight() -> Look {
    let mut film = named("aurora");
    for setting in [
        "seconds=2",
        "cells.smooth=true",
        "motion.camera_x={keys=[[0,-6],[2,5]]}",
        "motion.camera_height={keys=[[0,30],[2,12]]}",
    ] {
        crate::media::set_in_look(&mut film, setting).unwrap();
    }
    for (at, name) in [(1.2, "ember"), (1.9, "ink")] {
        let place = film.add_look_keyframe(at);
        film.choose(place, named(name));
    }
    film
}

#[test]
fn at_each_time_the_window_shows_the_frame_that_the_film_has_there() {
    for (notch, step_size) in [(2, 1), (5, 1), (7, 1), (3, 3)] {
        let look = flight();
        let mut viewer = Viewer::new(soup_of("B3/S23", 24), look.clone(), 4.0, AMPLE_TIME);
        viewer.go_to(13);
        viewer.send(TabCommand::Edit(Operation::Fill(Soup::new(Rect::centred(8, 6), 0.5, 1), 1)));
        let film_start = Some(Generation(10));
        let speed = Speed::at(notch);
        let view = View { look, speed, step_size, film_start, is_timeline_open: true, ..viewer.user.view() };
        viewer.user.set_view(&view);
        let pacing = view.pacing().unwrap();

        let folder = tempfile::tempdir().unwrap();
        let camera = viewer.framing.view;
        let still = Export::still(folder.path().join("%02d.png"), view.look.clone(), camera.size);
        let film = Export { framed: Framed::View(camera), film_start, frames: 61, ..still };
        let film = film.at_speed(pacing.steps_per_second, step_size);
        viewer.user.finish(Command::Export(viewer.framing.tab, Box::new(film)));
        viewer.user.wait();
        let mut files: Vec<PathBuf> =
            std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();

        for frame in [60, 0, 25, 37, 50, 2] {
            let seconds = frame as f64 / 30.0;
            viewer.framing.cue =
                ClockSetting { serial: viewer.framing.cue.serial + 1, seconds, is_paused: true };
            viewer.framing.view = motion::view_at(&view.look, camera, Timecode { seconds, population: 0.0 });
            let shown = viewer.go_to(pacing.generation_at(seconds).0);
            let filmed = crate::media::load_photo(&files[frame]).unwrap();
            let differing = shown.pixels.iter().zip(&filmed.pixels).filter(|(a, b)| a != b).count();
            assert_eq!(differing, 0, "frame {frame} at {speed}, in steps of {step_size}");
        }
    }
}

#[test]
fn a_project_keeps_its_film_and_where_that_starts() {
    let mut user = Driver::showing(vec![soup_of("B3/S23", 24)]);
    let film_start = Some(Generation(3));
    let view = View { look: flight(), film_start, is_timeline_open: true, ..user.view() };
    user.set_view(&view);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flight.lifelens");
    user.finish(Command::Save(Save::of(user.id()).to(path.clone())));
    let opened = Document::open(&path, None).unwrap().document;
    assert!(opened.view().look == view.look && opened.view().is_timeline_open);
    assert_eq!(opened.view().pacing(), view.pacing());

    let is_dirty = |user: &Driver| user.workspace.status().active().tab.is_dirty;
    user.set_view(&View { speed: Speed::at(0), film_start: Some(Generation(9)), ..view.clone() });
    assert!(is_dirty(&user));
    user.finish(Command::Reload(user.id()));
    assert!(!is_dirty(&user) && user.view().pacing() == view.pacing());
}

#[test]
fn the_teaching_theme_marks_what_the_next_generation_does_on_every_grid() {
    for rule in [
        "B3/S23",
        "B3/S23:T10,7",
        "B3/S23:K10*,7",
        "B3/S23:P10,7",
        "B3/S23:S7",
        "R2,C0,M1,S6..11,B7..9,NM:T10,7",
    ] {
        let mut viewer = Viewer::new(soup_of(rule, 7), named("teaching"), 8.0, AMPLE_TIME);
        viewer.send(TabCommand::Step);
        let picture = viewer.draw();
        let theme = viewer.framing.look.theme.clone();
        let now = viewer.user.cells().points();
        viewer.user.tab(TabCommand::Step);
        let next = viewer.user.cells().points();
        for cell in Rect::centred(12, 8).points() {
            let [x, y] = viewer.framing.view.pixel_of([cell.x, cell.y], [0.5; 2]).map(|along| along as usize);
            let colour = Colour::of(picture.pixels[y * 96 + x]);
            let found = [colour == theme.born, colour == theme.dying];
            assert_eq!(
                found,
                [next.contains(&cell) && !now.contains(&cell), now.contains(&cell) && !next.contains(&cell)],
                "{rule} {cell:?}"
            );
        }
    }
}
