//! A project holds the whole tab.

use std::io::{Cursor, Read as _, Write as _};
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::*;
use crate::document::{Photo, SaveFormat};
use crate::formats::life_viewer::Label;
use crate::life::Selection;
use crate::picture::Image;
use crate::render::stages::kernel::Kernel;
use crate::render::stages::warp::{Remap, Warp};

const FIXTURE: &str = "tests/fixtures/project-1.lifelens";

/// Blobs in the colours of fire, with a glow, a vignette and a tone.
fn look_of_the_piece() -> Look {
    let mut look = look_of("ember", &["motion.camera_height={keys=[[0,10],[4,160]]}", "cells.shape=blob"]);
    look.stages.retain(|stage| stage.filter.name() != "gradient_map");
    Look { theme: crate::render::Theme::named("fire").unwrap(), ..look }
}

/// Something of every kind that a project of cells can hold.
fn make_a_piece(user: &mut Driver) {
    user.draw(cells_of(GLIDER));
    user.go_to(8);
    user.edit(Operation::SetRule("B36/S23:T60,60".parse().unwrap()));
    user.draw(block_at(-20, 0));
    user.edit(Operation::SetComments(vec![
        Label { cell: Point::new(1, 2), text: "here".to_owned() }.comment(),
    ]));
    user.go_to(32);
    let look = look_of_the_piece();
    let selection = Selection::of_mask(cells_of("o$3o!"));
    user.set_view(&View { look, selection, step_size: 4, ..user.view() });
    user.record();
}

fn assert_holds_the_piece(user: &mut Driver) {
    let mut wanted = cells_of(GLIDER).translated(8, 8);
    wanted.blend(&block_at(-20, 0), Blend::Add);
    assert_eq!(user.status().generation, Generation(32));
    assert_eq!(user.cells(), wanted);
    assert_eq!(user.status().rule.to_string(), "B36/S23:T60,60");
    let label = Label::all_in(&user.pane().comments).remove(0);
    assert_eq!(label.cell, Point::new(1, 2));
    assert_eq!(&label.text[..], "here");
    let view = user.view();
    assert_eq!(view.look, look_of_the_piece());
    assert_eq!(view.selection, Selection::of_mask(cells_of("o$3o!")));
    assert_eq!(view.step_size, 4);
    assert_eq!(user.document(user.id()).recording().unwrap().takes.len(), 1);
    assert!(!user.is_dirty());
    user.tab(TabCommand::Reset);
    assert_eq!(user.cells(), cells_of(GLIDER));
}

fn parts_of(project: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut zip = ZipArchive::new(Cursor::new(project)).unwrap();
    let mut parts = Vec::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        parts.push((entry.name().to_owned(), bytes));
    }
    parts
}

fn project_of(parts: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_new_drawing_is_offered_a_project_and_opens_again_whole() {
    let folder = Folder::new();
    let mut artist = Driver::empty();
    make_a_piece(&mut artist);
    let events = artist.save();
    assert!(matches!(&events[..], [Event::NeedsPath(save)] if save.suggests_project));
    artist.choose(&events, &folder.path("piece.lifelens"));
    assert_eq!(artist.labels(), ["[piece.lifelens]"]);

    let mut friend = Driver::empty();
    friend.open(&folder.path("piece.lifelens"));
    assert_holds_the_piece(&mut friend);
}

#[test]
fn a_project_of_version_1_opens_whole() {
    let mut user = Driver::empty();
    user.open(Path::new(FIXTURE));
    assert_holds_the_piece(&mut user);
}

#[test]
fn a_photo_and_a_remap_grid_travel_in_a_project_that_names_no_folder() {
    let folder = Folder::new();
    let image = Image { size: [2, 1], pixels: vec![[9, 8, 7, 255], [1, 2, 3, 4]] };
    let remap = Arc::new(Remap { size: [2, 1], points: vec![[1.0, 0.0], [0.25, 0.5]] });
    let look = Look::of(Warp { remap: Some(remap.clone()), ..Warp::default() });
    let mut artist = Driver::empty();
    artist.finish(Command::OpenPhoto(Photo::from(image.clone())));
    artist.set_view(&View { look, ..artist.view() });
    for name in ["first.lifelens", "second.lifelens"] {
        assert!(!has_error(&artist.save_as(&folder.path(name))));
    }

    let mut friend = Driver::empty();
    friend.open(&folder.path("second.lifelens"));
    let found = friend.view().look.active::<Warp>().next().unwrap().remap.clone().unwrap();
    assert_eq!(found.size, remap.size);
    assert_eq!(&found.points, &remap.points);
    assert_eq!(*friend.document(friend.id()).photo().unwrap().image, image);
    let own_folder = folder.0.path().file_name().unwrap().to_str().unwrap();
    for (name, bytes) in parts_of(&fs::read(folder.path("second.lifelens")).unwrap()) {
        assert!(!String::from_utf8_lossy(&bytes).contains(own_folder), "{name}");
    }
}

#[test]
fn any_change_of_look_stars_a_project_and_undo_takes_the_star_away() {
    let folder = Folder::new();
    let mut user = Driver::of(GLIDER);
    user.save_as(&folder.path("a.lifelens"));
    user.set_view(&View { look: look_of("ink", &[]), ..user.view() });
    assert!(user.is_dirty());
    assert!(question_in(&user.save_as(&folder.path("a.rle"))).story.contains("the look"));
    user.tab(TabCommand::Undo);
    assert!(!user.is_dirty());
}

#[test]
fn a_pattern_file_asks_once_before_it_drops_keys() {
    let folder = Folder::new();
    let mut user = Driver::empty();
    user.open(&folder.write("a.rle", GLIDER));
    let look = look_of_the_piece();
    user.set_view(&View { look, ..user.view() });
    let asked = user.save();
    assert!(question_in(&asked).story.contains("the keyframes"));
    user.answer(&asked, "Only the cells");
    user.draw(block_at(9, 9));
    user.save();
    assert_eq!(user.labels(), ["[a.rle]"]);
}

#[test]
fn a_damaged_later_or_oversized_project_is_refused_with_the_cause() {
    let whole = fs::read(FIXTURE).unwrap();
    let manifest = |text: &str| project_of(&[("project.json".to_owned(), text.as_bytes().to_vec())]);
    let mut lacking = parts_of(&whole);
    lacking.retain(|(name, _)| name == "project.json");
    // This is the unpacked size in the zip's directory.
    let mut oversized = manifest("{}");
    let size = oversized.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    oversized[size..size + 4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    let folder = Folder::new();
    for (bytes, cause) in [
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (GLIDER.into(), "not a project"),
        (manifest("{\"version\": 1"), "damaged"),
        (manifest("{\"version\": 99}"), "version 99"),
        (project_of(&lacking), "cannot be read"),
        (oversized, "limit of 2 GB"),
    ] {
        let mut user = Driver::of(GLIDER);
        let events = user.open(&folder.write("bad.lifelens", bytes));
        assert!(error_in(&events).contains(cause), "{events:?}");
        assert_eq!(user.cells(), cells_of(GLIDER));
    }
}

/// The zip's own checksums would stop nearly all damage, so the parts are changed and packed again.
#[test]
fn no_damage_to_the_parts_of_a_project_makes_its_reader_panic() {
    let parts = parts_of(&fs::read(FIXTURE).unwrap());
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(1);
    let mut opened = 0;
    for _ in 0..400 {
        let mut parts = parts.clone();
        let count = parts.len();
        let (_, bytes) = &mut parts[random.usize(..count)];
        let digits: Vec<usize> = (0..bytes.len()).filter(|&place| bytes[place].is_ascii_digit()).collect();
        let place = random.choice(digits).unwrap_or(random.usize(..bytes.len()));
        let damage = random.choice(["", "0", "7", "-1", "99", "4000000000", "18446744073709551615"]).unwrap();
        bytes.splice(place..=place, damage.bytes());
        if let Ok(mut project) = Document::open(&folder.write("a.lifelens", project_of(&parts)), None) {
            opened += 1;
            drop(project.document.undo());
            drop(project.document.reset());
        }
    }
    assert!((20..380).contains(&opened), "{opened}");
}

#[test]
fn a_private_file_that_a_look_gives_as_its_kernel_stays_out_of_the_project() {
    let folder = Folder::new();
    let file = folder.write("key.cl", "a password").to_string_lossy().into_owned();
    let mut user = Driver::of(GLIDER);
    user.set_view(&View { look: Look::of(Kernel { file, ..Kernel::default() }), ..user.view() });
    let events = user.save_as(&folder.path("a.lifelens"));
    assert!(matches!(events.last(), Some(Event::Notice(Notice::Warning(text))) if text.contains("left out")));
    for (name, bytes) in parts_of(&fs::read(folder.path("a.lifelens")).unwrap()) {
        assert!(!String::from_utf8_lossy(&bytes).contains("a password"), "{name}");
    }
}

#[test]
fn a_project_keeps_its_colours_and_a_colour_table_whose_file_is_gone() {
    use crate::render::stages::lut::Lut;

    let folder = Folder::new();
    let cube = folder.write("warm.cube", "LUT_1D_SIZE 2\n0.1 0 0\n1 1 0.8\n");
    let lut = crate::media::load_cube(&cube).unwrap();
    let transition =
        crate::formats::rule_file::coloured_rule(crate::life::Coloured::IMMIGRATION, &[[1, 2, 3], [4, 5, 6]]);
    let mut user = Driver::of(GLIDER);
    user.edit(Operation::SetRule(crate::life::Rule { transition: transition.clone(), ..Default::default() }));
    user.set_view(&View { look: Look::of(lut.clone()), ..user.view() });
    fs::remove_file(cube).unwrap();
    for name in ["a.rle", "a.mc", "a.lifelens"] {
        user.save_as(&folder.path(name));
        let opened = Document::open(&folder.path(name), None).unwrap().document;
        let found = opened.rule().unwrap().transition;
        assert_eq!(
            (found.coloured(), found.own_paints()),
            (transition.coloured(), transition.own_paints()),
            "{name}"
        );
        if opened.is_project() {
            assert_eq!(opened.view().look.active::<Lut>().next().unwrap().tables, lut.tables);
        }
    }
}

#[test]
fn a_project_keeps_the_checkpoint_that_its_trails_start_from() {
    let folder = Folder::new();
    let mut document = soup_of("B3/S23:T64,64", 64);
    document.advance(500).unwrap();
    document.timeline_for_tests().checkpoint().unwrap();
    document.advance_for_project(300).unwrap();
    let cells = document.cells().unwrap().read(Rect::EVERYWHERE).unwrap();
    document.save(&folder.path("a.lifelens"), SaveFormat::Project, None).unwrap();

    let mut opened = Document::open(&folder.path("a.lifelens"), None).unwrap().document;
    let timeline = opened.timeline().unwrap();
    assert_eq!(timeline.history().generation(), Generation(800));
    assert!(timeline.replay_to(timeline.history().now(), 10).generations() <= 300);
    assert_eq!(opened.cells().unwrap().read(Rect::EVERYWHERE).unwrap(), cells);
}
