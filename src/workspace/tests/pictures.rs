//! Exports from the window, and photos.

use super::worker::FakeWindow;
use super::*;
use crate::document::Photo;
use crate::engine::Cancel;
use crate::export::{self, Export, ExportSubject, Framed};
use crate::media;
use crate::picture::{Image, Viewport};
use crate::render::{Dither, Look, Seeding};

fn soup() -> Document {
    soup_of("B3/S23", 40)
}

#[test]
fn the_window_and_render_write_the_same_film() {
    let folder = Folder::new();
    let mut user = Driver::showing(vec![soup()]);
    let film = |name: &str| Export {
        frames: 4,
        step: 2,
        ..Export::still(folder.path(name), Look::default(), [96, 64])
    };
    let id = user.id();
    // The second lies too late for the ages of the first frame.
    for generation in [20, 590, 601] {
        user.go_to(generation);
        user.document(id).timeline_for_tests().checkpoint().unwrap();
    }
    user.finish(Command::Export(id, Box::new(film("window.apng"))));
    user.wait();
    assert_eq!(user.status().generation, Generation(601));
    let rendered = [600, 601].map(|generation| {
        let export = film("render.apng");
        let subject = ExportSubject::of(&export, &soup(), generation).unwrap();
        export::write(&export, subject, &Backend::default(), &Cancel::default(), &|_| {}).unwrap();
        fs::read(&export.path).unwrap()
    });
    let window = fs::read(folder.path("window.apng")).unwrap();
    assert!(window == rendered[1] && window != rendered[0]);

    let frames = image::AnimationDecoder::into_frames(
        image::codecs::png::PngDecoder::new(std::io::Cursor::new(window)).unwrap().apng().unwrap(),
    );
    let frames: Vec<_> = frames.map(|frame| frame.unwrap().into_buffer()).collect();
    assert!(frames.len() == 4 && frames.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn an_export_has_the_ages_trails_and_strokes_that_the_window_showed() {
    let folder = Folder::new();
    let mut window = FakeWindow::new(Backend::default(), opening(vec![soup()]));
    let look = Look::default();
    let view = Viewport { zoom: 4.0, ..Viewport::new([128, 128]) };
    window.show(view, look.clone());
    let mut shown = window.draw(view.size);
    for step in 1..=30 {
        window.send(Command::Tab(window.tab, TabCommand::Step));
        if step % 15 == 0 {
            let stroke = Operation::Paint((-9..9).map(|x| Point::new(x, 13)).collect(), Blend::Add);
            window.send(Command::Tab(window.tab, TabCommand::Edit(stroke)));
            window.send(Command::Tab(window.tab, TabCommand::Edit(Operation::EndStroke)));
        }
        shown = window.draw(view.size);
    }
    let export = |name: &str| Export {
        framed: Framed::View(view),
        ..Export::still(folder.path(name), look.clone(), view.size)
    };
    let exported = |window: &mut FakeWindow, tab: DocumentId, name: &str| {
        window.send(Command::Export(tab, Box::new(export(name))));
        window.until(|reply| matches!(reply, Reply::Event(Event::Notice(_))).then_some(()));
        media::load_photo(&folder.path(name)).unwrap()
    };
    let tab = window.tab;
    assert!(exported(&mut window, tab, "view.png") == shown);

    // A duplicate has the same cells and no past, so the past is what made the pictures equal.
    window.send(Command::Duplicate(tab));
    let copy = window.until(|reply| {
        if let Reply::Status(status) = reply { status.tabs.get(1).map(|tab| tab.id) } else { None }
    });
    assert!(exported(&mut window, copy, "copy.png") != shown);
}

#[test]
fn an_export_holds_up_the_exit_and_leaves_no_file_when_cancelled() {
    let folder = Folder::new();
    let mut user = Driver::showing(vec![soup()]);
    let endless = Export {
        frames: Export::MOST_FRAMES,
        ..Export::still(folder.path("a.gif"), Look::default(), [64, 64])
    };
    let command = Command::Export(user.id(), Box::new(endless));
    user.finish(command.clone());
    assert!(error_in(&user.finish(command)).contains("under way"));
    let asked = user.quit();
    assert_eq!(user.answer(&asked, "Keep going"), []);
    assert_eq!(user.answer(&asked, "Stop and quit"), [Event::MayQuit]);
    user.workspace.execute(Command::CancelExport);
    assert_eq!(user.wait(), [Event::done("The export was cancelled")]);
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 0);
}

#[test]
fn a_photo_becomes_cells_by_its_lightness() {
    let pixels = (0..64 * 32)
        .map(|n| [[0, 0, 0, 255], [255; 4], [255, 255, 255, 0], [119, 119, 119, 255]][n % 64 / 16])
        .collect();
    let mut user =
        Driver::showing(vec![Document::of_photo(Photo::from(Image { size: [64, 32], pixels }), None)]);
    let photo = user.id();
    let mut quarters = |dither: Dither, threshold: f32, is_inverted: bool| {
        user.finish(Command::Seed(
            photo,
            Seeding { cells_across: 32, threshold, dither, is_inverted, painting: None },
        ));
        [0, 1, 2, 3].map(|n| user.cells().clipped(Rect::new(8 * n - 16, -8, 8, 16)).stats().population.0)
    };
    assert_eq!(quarters(Dither::None, 60.0, false), [0, 128, 0, 0]);
    assert_eq!(quarters(Dither::None, 40.0, false), [0, 128, 0, 128]);
    assert_eq!(quarters(Dither::None, 40.0, true), [128, 0, 0, 0]);
    assert_eq!(quarters(Dither::Bayer, 50.0, false), [0, 128, 0, 64]);
}

#[test]
fn numbered_frames_replace_earlier_ones_only_after_a_question() {
    let folder = Folder::new();
    folder.write("film-0000.png", "earlier");
    let mut user = Driver::of("3o!");
    let export =
        Export { frames: 2, ..Export::still(folder.path("film-%04d.png"), Look::default(), [16, 16]) };
    let events = user.finish(Command::Export(user.id(), Box::new(export)));
    assert_eq!(choices_in(&events), ["Cancel", "Replace"]);
    assert_eq!(folder.read("film-0000.png"), "earlier");
    user.answer(&events, "Replace");
    user.rest();
    assert!(fs::read(folder.path("film-0000.png")).unwrap().starts_with(b"\x89PNG"));
}
