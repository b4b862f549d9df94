//! The worker thread, with no window at its other end.

use std::sync::mpsc::{self, Receiver};

use super::*;
use crate::drawing::{ClockSetting, Framing};
use crate::frame::Frame;
use crate::picture::Viewport;
use crate::render::{Look, PhotoMode};

/// Talks to a real worker thread as the window does, with one pane.
pub struct FakeWindow {
    worker: Worker,
    wakes: Receiver<()>,
    pub tab: DocumentId,
}

impl FakeWindow {
    pub fn new(backend: Backend, opening: Opening) -> Self {
        let workspace = Workspace::new(backend, opening).unwrap();
        let tab = workspace.status().active_id();
        let (wake, wakes) = mpsc::channel();
        Self {
            worker: Worker::start(workspace, move || wake.send(()).unwrap_or_default()).unwrap(),
            wakes,
            tab,
        }
    }

    pub fn send(&mut self, command: Command) {
        self.worker.command(command);
    }

    /// Looks for replies only when it is woken, as a window does.
    pub fn until<T>(&mut self, mut wanted: impl FnMut(Reply) -> Option<T>) -> T {
        loop {
            while let Some(reply) = self.worker.reply() {
                if let Some(found) = wanted(reply) {
                    return found;
                }
            }
            self.wakes.recv_timeout(Duration::from_secs(60)).expect("the worker is silent");
        }
    }

    pub fn show(&self, view: Viewport, look: Look) {
        let photo_mode = PhotoMode::default();
        self.worker.frame(
            0,
            Some(Framing {
                tab: self.tab,
                view,
                look,
                photo_mode,
                forecasts: false,
                gallery: None,
                fades: 0,
                cue: ClockSetting::default(),
                drifts: false,
            }),
        );
    }

    /// The frame is lent after the commands, so it shows them all.
    pub fn draw(&mut self, size: [u32; 2]) -> crate::picture::Image {
        let image = crate::picture::Image { size, pixels: vec![[0; 4]; (size[0] * size[1]) as usize] };
        self.worker.lend(vec![(0, Frame::Host(image))]);
        self.until(
            |reply| if let Reply::Frame(0, Frame::Host(image), Some(_)) = reply { Some(image) } else { None },
        )
    }
}

#[test]
fn a_lent_frame_comes_back_with_the_cells_in_it() {
    let mut window = FakeWindow::new(Backend::default(), opening(vec![document_of("!")]));
    let view = Viewport { zoom: 8.0, ..Viewport::new([64, 64]) };
    window.show(view, Look::default().without_filters());
    let empty = window.draw(view.size);
    window.send(Command::Tab(window.tab, TabCommand::Edit(Operation::Paint(cells_of("$2bo!"), Blend::Add))));
    let painted = window.draw(view.size);
    let changed = (0..64).filter(|cell| {
        let middle = (8 * (cell / 8) + 4) * 64 + 8 * (cell % 8) + 4;
        empty.pixels[middle] != painted.pixels[middle]
    });
    assert_eq!(changed.collect::<Vec<_>>(), [8 * 5 + 6]);
}

#[test]
fn a_pane_that_leaves_the_screen_gives_its_frame_back() {
    let mut window = FakeWindow::new(Backend::default(), opening(vec![document_of(GLIDER)]));
    window.worker.lend(vec![(PROJECTOR_PANE, Frame::Host(crate::picture::Image::default()))]);
    window.worker.frame(PROJECTOR_PANE, None);
    let pane = window.until(|reply| if let Reply::Frame(pane, _, None) = reply { Some(pane) } else { None });
    assert_eq!(pane, PROJECTOR_PANE);
    assert!(window.worker.stop().is_empty());
}

#[test]
fn keys_can_wait_until_the_status_names_the_new_tab() {
    let mut window = FakeWindow::new(Backend::default(), opening(vec![document_of(GLIDER)]));
    window.send(Command::New);
    assert!(window.worker.is_changing_tabs());
    let mut tabs = 0;
    window.until(|reply| {
        if let Reply::Status(status) = &reply {
            tabs = status.tabs.len();
        }
        matches!(reply, Reply::Handled(_)).then_some(())
    });
    assert!(tabs == 2 && !window.worker.is_changing_tabs());
}

#[test]
fn stopping_finishes_a_save_and_the_autosave_and_returns_the_frames() {
    let folder = Folder::new();
    let autosaves = Some(folder.path("autosave"));
    let mut window =
        FakeWindow::new(Backend::default(), Opening { autosaves, ..opening(vec![document_of(GLIDER)]) });
    window.worker.lend(vec![(1, Frame::Host(crate::picture::Image { size: [1, 1], pixels: vec![[0; 4]] }))]);
    window.send(Command::Save(Save::of(window.tab).to(folder.path("a.rle"))));
    window.send(Command::Tab(window.tab, TabCommand::Edit(Operation::Paint(block_at(9, 9), Blend::Add))));
    assert!(matches!(window.worker.stop()[..], [(1, _)]));
    assert_eq!(cells_of(&folder.read("a.rle")), cells_of(GLIDER));
    assert!(question_in(&Driver::launch(&folder.path("autosave")).arrive()).story.contains("a.rle"));
}

#[test]
fn a_workspace_that_cannot_start_says_why() {
    let pinned = Backend { pinned: Some(crate::engine::EngineKind::HashLife), ..Backend::default() };
    let mut window = FakeWindow::new(pinned, opening(vec![soup_of("B3/S23:T9", 9)]));
    let error = window.until(|reply| if let Reply::Failed(error) = reply { Some(error) } else { None });
    assert!(error.to_string().contains("unbounded plane"), "{error}");
}
