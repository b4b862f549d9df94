use std::fs;

use super::*;
use crate::engine::{Backend, Cancel};
use crate::life::{Blend, Pattern, Rule, Soup};
use crate::picture::Viewport;
use crate::render::{Dither, Lens, Subject};
use crate::scene::{Answer, Command, Question};

fn soup() -> Opening {
    Opening::of_soup(Rule::default(), Some(Soup::new(Rect::centred(24, 24), 0.4, 3))).unwrap()
}

fn scene() -> Scene {
    Scene::new(&Backend::default(), soup()).unwrap()
}

fn send(scene: &mut Scene, command: PictureCommand) -> Vec<Event> {
    scene.finish(Command::Picture(Box::new(command)))
}

fn wait_for_export(scene: &mut Scene) -> Vec<Event> {
    while scene.status().export.is_some() {
        scene.tick();
        std::thread::yield_now();
    }
    scene.take_events()
}

#[test]
fn the_window_and_render_write_the_same_film() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), scene());
    let film = |name: &str| Export {
        frames: 4,
        step: 2,
        ..Export::still(folder.path().join(name), Look::default(), [96, 64])
    };
    for generation in [20, 190, 201] {
        scene.finish(Command::GoTo(Generation(generation)));
        scene.record.checkpoint().unwrap();
    }
    send(&mut scene, PictureCommand::Export(film("window.apng"), None));
    assert!(matches!(&wait_for_export(&mut scene)[..], [Event::Notice(Notice::Done(_))]));
    let script = Script::running(soup().snapshot, 201);
    film("render.apng").of_cells(script, &Backend::default(), &Cancel::default(), &mut |_| {}).unwrap();
    let [window, render] =
        ["window.apng", "render.apng"].map(|name| fs::read(folder.path().join(name)).unwrap());
    assert!(window == render);
    assert_eq!(scene.status().generation, Generation(201));
}

#[test]
fn an_export_has_the_ages_trails_and_strokes_that_the_window_showed() {
    let (folder, mut scene, mut chain) = (tempfile::tempdir().unwrap(), scene(), Chain::native());
    let (look, view) = (Look::default(), Viewport { zoom: 4.0, ..Viewport::new([128, 128]) });
    let lens = Lens::new(&look, &view, Subject::Unbounded, 0.0);
    let mut shown =
        chain.picture_of(&look, &lens, scene.universe().survey(lens.blocks()).unwrap(), false).unwrap();
    for step in 1..=90 {
        scene.finish(Command::Step);
        if step % 45 == 0 {
            let stroke: Pattern = (-9..9).map(|x| Point::new(x, 13)).collect();
            scene.finish(Command::Paint(stroke, Blend::Add));
            scene.finish(Command::EndStroke);
        }
        shown =
            chain.picture_of(&look, &lens, scene.universe().survey(lens.blocks()).unwrap(), true).unwrap();
    }
    let path = folder.path().join("view.png");
    send(
        &mut scene,
        PictureCommand::Export(
            Export { framed: Framed::View(view), ..Export::still(path.clone(), look, view.size) },
            None,
        ),
    );
    wait_for_export(&mut scene);
    assert!(media::load_photo(&path).unwrap() == shown);
}

#[test]
fn an_export_holds_up_the_exit_and_leaves_no_file_when_cancelled() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), scene());
    let endless = Export {
        frames: Export::MOST_FRAMES,
        ..Export::still(folder.path().join("a.gif"), Look::default(), [64, 64])
    };
    send(&mut scene, PictureCommand::Export(endless.clone(), None));
    assert!(matches!(
        &send(&mut scene, PictureCommand::Export(endless, None))[..],
        [Event::Notice(Notice::Error(_))]
    ));
    for (answer, events) in [(Answer::Keep, vec![]), (Answer::Discard, vec![Event::MayQuit])] {
        assert_eq!(scene.finish(Command::Quit), [Event::Question(Question::Export)]);
        assert_eq!(scene.finish(Command::Answer(answer)), events);
    }
    send(&mut scene, PictureCommand::CancelExport);
    assert_eq!(
        wait_for_export(&mut scene),
        [Event::Notice(Notice::Done("The export was cancelled".to_owned()))]
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_photo_becomes_cells_by_its_lightness() {
    let pixels = (0..64 * 32)
        .map(|n| [[0, 0, 0, 255], [255; 4], [255, 255, 255, 0], [119, 119, 119, 255]][n % 64 / 16])
        .collect();
    let photo = Photo { name: String::new(), image: Arc::new(Image { size: [64, 32], pixels }) };
    let quarters = |dither: Dither, threshold: f32, is_inverted: bool| {
        let mut scene = scene();
        send(
            &mut scene,
            PictureCommand::Seed(photo.clone(), Seeding { cells_across: 32, threshold, dither, is_inverted }),
        );
        [0, 1, 2, 3].map(|n| scene.cells().clipped(Rect::new(8 * n - 16, -8, 8, 16)).stats().population.0)
    };
    assert_eq!(quarters(Dither::None, 60.0, false), [0, 128, 0, 0]);
    assert_eq!(quarters(Dither::None, 40.0, false), [0, 128, 0, 128]);
    assert_eq!(quarters(Dither::None, 40.0, true), [128, 0, 0, 0]);
    assert_eq!(quarters(Dither::Bayer, 50.0, false), [0, 128, 0, 64]);
}

#[test]
fn a_broken_photo_look_or_palette_changes_nothing() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), scene());
    let cells = scene.cells();
    for (name, bytes) in [
        ("a.png", &b"\x89PNG\r\n\x1a\nbroken"[..]),
        ("a.toml", b"version = 9"),
        ("a.gpl", b"GIMP Palette\nred"),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
        let events = scene.finish(Command::Open(folder.path().join(name)));
        assert!(
            matches!(&events[..], [Event::Notice(Notice::Error(message))] if message.contains(name)),
            "{events:?}"
        );
    }
    assert_eq!(scene.cells(), cells);
}

#[test]
fn previews_show_the_cells_on_screen_in_every_look_and_then_rest() {
    let (mut scene, mut chain, mut darkroom) = (scene(), Chain::native(), Darkroom::default());
    let (look, view) = (Look::default(), Viewport::new([800, 600]));
    let lens = Lens::new(&look, &view, Subject::Unbounded, 0.0);
    chain.remember(&look, &lens, scene.universe().survey(lens.blocks()).unwrap(), false).unwrap();
    darkroom.has_drawn(true);
    let Previews { thumbnails, lightness } = darkroom.previews(&mut chain, &look).unwrap().unwrap();
    assert_eq!(thumbnails.len(), Look::built_in().count());
    assert!(thumbnails.iter().enumerate().all(|(n, thumbnail)| !thumbnails[..n].contains(thumbnail)));
    assert!(lightness[..8].iter().sum::<u32>() > 0 && lightness[56..].iter().sum::<u32>() > 0);
    assert_eq!(darkroom.previews_due(), None);
}

#[test]
fn an_empty_universe_has_previews_too() {
    let mut darkroom = Darkroom::default();
    darkroom.has_drawn(true);
    let previews = darkroom.previews(&mut Chain::native(), &Look::default()).unwrap().unwrap();
    assert_eq!(previews.thumbnails.len(), Look::built_in().count());
    assert!(
        previews
            .thumbnails
            .iter()
            .all(|picture| picture.pixels.iter().any(|pixel| *pixel != picture.pixels[0]))
    );
}
