//! Films are held against stills, and against films that were made another way.

use std::time::{Duration, Instant};

use super::*;
use crate::document::{Document, Operation, Recorder, ShownPicture};
use crate::engine::{Backend, Cancel};
use crate::life::{Rect, Soup};
use crate::media::{load_photo, set_in_look};
use crate::picture::{Image, Viewport};
use crate::render::stack::built_in_looks;
use crate::render::{Choice as _, Look, Shape, Timecode, motion};

const GLIDER: &str = "bo$2bo$3o!";
const PENTADECATHLON: &str = "2bo4bo$2ob4ob2o$2bo4bo!";
const GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn document(text: &str) -> Document {
    Document::of_pattern(crate::formats::read(text.as_bytes(), None).unwrap().pattern)
}

fn soup() -> Document {
    Document::of_soup("B3/S23:T90,70".parse().unwrap(), Some(Soup::new(Rect::centred(90, 70), 0.4, 1)))
        .unwrap()
}

fn look(name: &str, settings: &[&str]) -> Look {
    let mut look = built_in_looks().find(|(built_in_name, _)| *built_in_name == name).unwrap().1;
    for setting in settings {
        set_in_look(&mut look, setting).unwrap();
    }
    look
}

fn film(look: Look, frames: u32) -> Export {
    Export { frames, frames_per_second: 10, ..Export::still(Default::default(), look, [72, 48]) }
}

/// Exports numbered PNG files and reads them back. Also returns the export's remark.
fn frames_of(export: &Export, document: &Document, generations: u128) -> (Vec<Image>, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let export = Export { path: folder.path().join("%d.png"), ..export.clone() };
    let subject = ExportSubject::of(&export, document, generations).unwrap();
    let remark = write(&export, subject, &Backend::default(), &Cancel::default(), &|_| {}).unwrap();
    let files =
        (0..).map(|number| folder.path().join(format!("{number}.png"))).take_while(|file| file.exists());
    (files.map(|file| load_photo(&file).unwrap()).collect(), remark)
}

fn still(export: &Export, document: &Document, generations: u128) -> Image {
    let export = Export { frames: 1, ..export.clone() };
    let subject = ExportSubject::of(&export, document, generations).unwrap();
    picture(&export, subject, &Backend::default(), &Cancel::default()).unwrap()
}

/// The differences in a pixel's four channels, summed, and averaged over all pixels.
fn mean_difference(a: &Image, b: &Image) -> f64 {
    let differences =
        a.pixels.as_flattened().iter().zip(b.pixels.as_flattened()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    differences.sum::<f64>() / a.pixels.len() as f64
}

#[test]
fn a_loop_is_one_period_that_goes_on_as_it_began() {
    let aurora = || look("aurora", &[]);
    for (cells, look, step, period) in [
        (PENTADECATHLON, aurora(), 1, 15),
        (PENTADECATHLON, look("ember", &[]), 6, 5),
        (GLIDER, aurora(), 1, 4),
        (GLIDER, look("comet", &[]), 1, 4),
        ("x = 3, y = 3, rule = B3/S23:T12,9\nbo$2bo$3o!", aurora(), 1, 4),
        (GUN, aurora(), 1, 30),
        ("2o$2o!", aurora(), 1, 1),
    ] {
        let export = Export { looping: Looping::Shortest, step, ..film(look, 2 * period) };
        let (once, remark) = frames_of(&export, &document(cells), 0);
        assert_eq!(once.len(), period as usize, "{cells}");
        assert_eq!(remark, None, "{cells}");
        let (twice, _) = frames_of(&Export { looping: Looping::Nearest, ..export }, &document(cells), 0);
        assert_eq!(twice.len(), 2 * once.len());
        for (ours, theirs) in once.iter().cycle().zip(&twice) {
            assert!(mean_difference(ours, theirs) < 0.05, "{cells}");
        }
        assert!(period == 1 || mean_difference(&once[0], &once[1]) > 1.0, "{cells}");
    }
}

#[test]
fn a_loop_has_the_trails_of_a_pattern_that_has_always_run() {
    let export = Export { framed: Framed::Area(Rect::new(-4, -5, 18, 12)), ..film(look("aurora", &[]), 15) };
    let (late, _) = frames_of(&export, &document(PENTADECATHLON), 1500);
    let looped_export = Export { looping: Looping::Shortest, ..export };
    let (looped, _) = frames_of(&looped_export, &document(PENTADECATHLON), 0);
    assert!(looped == late);
}

#[test]
fn spins_waves_and_keys_come_round_in_a_loop() {
    let spins = Shape::ALL
        .iter()
        .filter(|shape| shape.can_turn())
        .take(7)
        .map(|shape| format!("warp.shape={}", shape.name()));
    let looks = spins.map(|shape| look("aurora", &[&shape, "warp.spin=-77"])).chain([
        look("comet", &["warp.shape=rotate", "warp.motion.spin={wave='sine',from=0,to=90,seconds=0.7}"]),
        look("ember", &["glow.motion.mix={wave='noise',from=0,to=1,seconds=0.3}"]),
        look("ember", &["motion.gap={wave='saw',from=0,to=0.6,seconds=0.7}"]),
        look("aurora", &["seconds=1", "motion.camera_x={keys=[[0,0],[0.5,30],[1,0]]}"]),
    ]);
    for look in looks {
        let export = Export { looping: Looping::Nearest, ..film(look, 5) };
        let (frames, remark) = frames_of(&export, &document("3o!"), 0);
        assert_eq!(frames.len(), 6, "{:?}", export.look);
        let length = "a loop takes whole periods, so this one lasts 0.60 s, or 6 frames";
        assert_eq!(remark.as_deref(), Some(length), "{:?}", export.look);
        assert!(frames[0] != frames[2], "{:?}", export.look);
    }
    let slow = Export {
        looping: Looping::Shortest,
        ..film(look("aurora", &["warp.shape=rotate", "warp.spin=90"]), 1)
    };
    assert_eq!(frames_of(&slow, &document(PENTADECATHLON), 0).0.len(), 45);
}

#[test]
fn what_does_not_close_fades_into_its_start_and_says_why() {
    let plain = film(look("aurora", &[]), 25);
    let (frames, remark) =
        frames_of(&Export { looping: Looping::Shortest, frames: 20, ..plain.clone() }, &soup(), 0);
    assert!(
        remark
            .unwrap()
            .contains("no period from this generation on, so the loop closes with a crossfade of 5")
    );
    let (run, _) = frames_of(&plain, &soup(), 0);
    assert_eq!(frames.len(), 20);
    assert!(frames[..15] == run[5..20]);
    // The last frame is nearly the one that the first follows.
    assert!(mean_difference(&frames[19], &run[4]) < 0.2 * mean_difference(&run[24], &run[4]));

    let flight = look("aurora", &["seconds=1", "motion.camera_x={keys=[[0,0],[1,9]]}"]);
    let (_, remark) =
        frames_of(&Export { looping: Looping::Shortest, ..film(flight, 9) }, &document("3o!"), 0);
    assert!(remark.unwrap().contains("does not end as it starts"));
}

#[test]
fn each_frame_of_a_flight_is_the_still_of_its_time_with_true_trails() {
    let flight = look(
        "aurora",
        &[
            "seconds=1.2",
            "motion.camera_x={keys=[[0,-40],[1.2,40]]}",
            "motion.camera_height={keys=[[0,10],[0.6,120],[1.2,16]]}",
            "motion.trail_length={population=[500,900],from=5,to=30}",
            "tone.motion.mix={keys=[[0,0],[1,1]]}",
        ],
    );
    let export = Export { step: 2, ..film(flight, 12) };
    for (number, frame) in (0..).zip(frames_of(&export, &soup(), 50).0) {
        let at = Export { seconds: f64::from(number) / 10.0, ..export.clone() };
        assert!(frame == still(&at, &soup(), 50 + 2 * number as u128), "frame {number}");
    }
}

#[test]
fn a_slow_film_holds_each_generation_or_fades_it_into_the_next() {
    let export = Export {
        framed: Framed::Area(Rect::new(-3, -2, 9, 6)),
        ..film(look("aurora", &["grid_lines=false"]), 3)
    };
    let (steps, _) = frames_of(&export, &document(GLIDER), 8);
    let slow = Export { speed: Some(2), frames: 11, ..export };
    let (held, _) = frames_of(&slow, &document(GLIDER), 8);
    assert!((0..11).all(|frame| held[frame] == steps[frame / 5]));
    let smooth = Export { look: look("aurora", &["grid_lines=false", "cells.smooth=true"]), ..slow };
    let (faded, _) = frames_of(&smooth, &document(GLIDER), 8);
    for (number, frame) in faded[..10].iter().enumerate() {
        let share = [0.0, 0.104, 0.352, 0.648, 0.896][number % 5];
        let before = steps[number / 5].pixels.as_flattened();
        let after = steps[number / 5 + 1].pixels.as_flattened();
        for ((&found, &before), &after) in frame.pixels.as_flattened().iter().zip(before).zip(after) {
            let light: f64 = (1.0 - share) * f64::from(before).powi(2) + share * f64::from(after).powi(2);
            assert!((f64::from(found) - light.sqrt()).abs() < 1.5, "frame {number}");
        }
    }
}

#[test]
fn a_transparent_picture_over_its_background_is_the_opaque_one() {
    for name in ["aurora", "ember", "ink", "handheld", "blueprint"] {
        let look = look(name, &["grid_lines=false"]);
        let export = Export { framed: Framed::Area(Rect::new(-9, -6, 18, 12)), ..film(look, 1) };
        let [opaque, empty] = [GLIDER, "!"].map(|cells| still(&export, &document(cells), 4));
        let clear = still(&Export { is_transparent: true, ..export }, &document(GLIDER), 4);
        assert_eq!(clear.pixels[0][3], 0, "{name}");
        assert!(clear.pixels.iter().any(|pixel| pixel[3] > 230), "{name}");
        for ((over, under), wanted) in clear.pixels.iter().zip(&empty.pixels).zip(&opaque.pixels) {
            let alpha = f64::from(over[3]) / 255.0;
            let laid = |n: usize| alpha * f64::from(over[n]) + (1.0 - alpha) * f64::from(under[n]);
            assert!((0..3).all(|n| (laid(n) - f64::from(wanted[n])).abs() <= 1.0), "{name}");
        }
    }
}

#[test]
fn a_torus_repeats_as_its_cells_would_if_they_were_tiled() {
    let rule = "B3/S23:T16,12";
    let torus =
        Document::of_soup(rule.parse().unwrap(), Some(Soup::new(Rect::centred(16, 12), 0.4, 3))).unwrap();
    let cells = Soup::new(Rect::centred(16, 12), 0.4, 3).pattern();
    let mut tiled = crate::life::Pattern::default();
    for place in Rect::centred(21, 21).points() {
        tiled.blend(&cells.translated(16 * place.x, 12 * place.y), crate::life::Blend::Add);
    }
    let plane =
        Document::of_snapshot(crate::sim::Snapshot::of_cells(Default::default(), Default::default(), tiled));
    for (name, zoom) in [("ember", 14.0), ("teaching", 3.0), ("aurora", 1.0), ("aurora", 0.5)] {
        let mut view = Viewport { zoom, ..Viewport::new([72, 48]) };
        view.pan([-8.0 * zoom, 17.0 * zoom]);
        let export = Export {
            framed: Framed::View(view),
            ..film(look(name, &["cells.repeats=true", "grid_lines=false"]), 1)
        };
        assert!(still(&export, &torus, 7) == still(&export, &plane, 7), "{name} at {zoom}");
    }
}

#[test]
fn a_recording_fills_in_what_a_slow_window_left_out_and_follows_an_undo() {
    let began = Instant::now();
    let time = |seconds| began + Duration::from_secs_f64(seconds);
    let mut document = document(GLIDER);
    let mut recorder = Recorder::new(began);
    let look = look("aurora", &[]);
    let view = Viewport { zoom: 4.0, ..Viewport::new([72, 48]) };
    let export = Export { framed: Framed::View(view), ..film(look.clone(), 1) };
    let mut wanted = Vec::new();
    let mut take = |document: &mut Document, at: f64| {
        document.cells().unwrap();
        recorder.note(
            time(at),
            document,
            ShownPicture { look: &look, view, seconds: 0.0, fade: 0.0, look_fades: 0 },
        );
        still(&export, document, 0)
    };
    wanted.push(take(&mut document, 0.0));
    wanted.push(still(&export, &document, 1));
    document.advance(2).unwrap();
    wanted.push(take(&mut document, 0.199));
    for (at, left) in [(0.25, -6), (0.35, 4)] {
        document.edit(Operation::Fill(Soup::new(Rect::new(left, -4, 3, 3), 1.0, 1), 1)).unwrap();
        wanted.push(take(&mut document, at));
    }
    document.undo().unwrap();
    wanted.push(take(&mut document, 0.45));
    let (frames, _) =
        frames_of(&Export { recording: recorder.finish(time(0.6)), ..export.clone() }, &document, 0);
    assert_eq!(frames.iter().zip(&wanted).map(|(a, b)| a == b).collect::<Vec<_>>(), [true; 6]);
}

#[test]
fn the_camera_zooms_by_equal_factors_in_equal_times() {
    let look = look("aurora", &["motion.camera_height={keys=[[0,10,'linear'],[4,160]]}"]);
    let zoom = |seconds| {
        motion::view_at(&look, Viewport::new([9, 320]), Timecode { seconds, population: 0.0 }).zoom.round()
    };
    assert_eq!([0.0, 1.0, 2.0, 4.0, 9.0].map(zoom), [32.0, 16.0, 8.0, 2.0, 2.0]);
}

/// A document that has run for a while, and has then been edited.
fn changed_late(text: &str, operations: Vec<Operation>) -> Document {
    let mut document = document(text);
    document.advance(40).unwrap();
    for operation in operations {
        document.edit(operation).unwrap();
    }
    document
}

#[test]
fn an_export_has_the_rule_and_the_grid_of_its_first_frame() {
    let export = film(look("ember", &[]), 1);
    let set_rule = |rule: &str| Operation::SetRule(rule.parse().unwrap());
    let hexagonal = changed_late("2o$2o!", vec![set_rule("B2/S34H")]);
    let always_hexagonal = changed_late("x = 2, y = 2, rule = B/S23H\n2o$2o!", vec![set_rule("B2/S34H")]);
    assert!(still(&export, &hexagonal, 0) == still(&export, &always_hexagonal, 0));

    let far_block = Rect::new(60, 0, 2, 2).points().collect();
    let add = Operation::Replace { erased: Default::default(), added: far_block };
    let left_torus = changed_late(
        "#CXRLE Pos=0,0\nx = 2, y = 2, rule = B3/S23:T20,20\n2o$2o!",
        vec![set_rule("B3/S23"), add.clone()],
    );
    let always_plane = changed_late("#CXRLE Pos=0,0\nx = 2, y = 2, rule = B3/S23\n2o$2o!", vec![add]);
    assert!(still(&export, &left_torus, 0) == still(&export, &always_plane, 0));
}

#[test]
fn an_svg_takes_the_population_of_its_own_generation() {
    let folder = tempfile::tempdir().unwrap();
    let svg = |settings: &[&str]| {
        let export = Export { path: folder.path().join("a.svg"), ..film(look("ember", settings), 1) };
        // The three cells become a block.
        let subject = ExportSubject::of(&export, &document("2o$o!"), 1).unwrap();
        write(&export, subject, &Backend::default(), &Cancel::default(), &|_| {}).unwrap();
        std::fs::read_to_string(&export.path).unwrap()
    };
    assert_eq!(svg(&["motion.gap={population=[3,4],from=0,to=0.5}"]), svg(&["cells.gap=0.5"]));
}

/// Runs ffmpeg or ffprobe in a folder, and returns its standard output.
fn run_in(folder: &std::path::Path, line: &str) -> Vec<u8> {
    let mut words = line.split_whitespace();
    let mut command = std::process::Command::new(words.next().unwrap());
    let output = command.args(["-v", "error"]).args(words).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_trimmed_video_keeps_the_pictures_and_the_sound_of_that_time() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line);
    // From 1 s to 1.5 s the picture is white and a tone sounds.
    let pictures = "color=s=32x32:r=20:d=2,format=gray,geq=lum=255*gte(N\\,20)*lt(N\\,30),format=yuv420p";
    let sound = "aevalsrc=sin(3000*t)*gte(t\\,1)*lt(t\\,1.5):s=48000:d=2";
    let inputs = format!("ffmpeg -f lavfi -i {pictures} -f lavfi -i {sound} -c:v mpeg4 -c:a aac");
    run(&format!("{inputs} steady.mp4"));
    run(&format!("{inputs} -vf select=lt(mod(n\\,5)\\,2) -vsync vfr uneven.mp4"));
    for (input, output) in [("steady.mp4", "a.mp4"), ("steady.mp4", "a.webm"), ("uneven.mp4", "b.mp4")] {
        let photo = crate::document::Photo::open(&folder.path().join(input)).unwrap();
        let tick = photo.film.as_ref().unwrap().schedule.tick;
        let [start, end] = [0.75, 1.7].map(|seconds| (seconds / tick.in_seconds(1)).round() as u64);
        let still = Export::still(folder.path().join(output), Look::default(), [32, 32]);
        let export = Export { trim: Some(start..end), ..still };
        write(&export, ExportSubject::Photo(photo), &Backend::default(), &Cancel::default(), &|_| {})
            .unwrap();

        let film = crate::media::open_film(&export.path).unwrap().unwrap();
        let seconds = |ticks: u64| film.schedule.tick.in_seconds(ticks);
        let mut frames = crate::media::frames_from(&film, 0).unwrap().map(Result::unwrap);
        let first_white = frames.find(|frame| frame.picture.pixels[0][0] > 128).unwrap();
        let samples = run(&format!("ffmpeg -i {output} -map 0:a -ar 48000 -f s8 -"));
        let first_loud = samples.iter().position(|sample| sample.cast_signed() > 32).unwrap();
        for (found, wanted) in [
            (seconds(film.schedule.end), 0.95),
            (seconds(first_white.start), 0.25),
            (samples.len() as f64 / 48_000.0, 0.95),
            (first_loud as f64 / 48_000.0, 0.25),
        ] {
            assert!((found - wanted).abs() < 0.025, "{output}: {found} s, and not {wanted}");
        }
    }
}

#[test]
fn a_still_carries_the_counts_and_the_legend_that_are_asked_for() {
    let blinker = document("#CXRLE Pos=0,0\nx = 3, y = 1\n3o!");
    let plain = Export {
        size: [360, 200],
        framed: Framed::Area(Rect::new(-1, -2, 9, 5)),
        ..film(look("teaching", &[]), 1)
    };
    let with = |has_counts, has_legend| Export {
        annotations: Annotations { has_counts, has_legend },
        ..plain.clone()
    };
    let bare = still(&plain, &blinker, 0);
    let pixel = |picture: &Image, [x, y]: [usize; 2]| picture.pixels[360 * y + x];

    // A cell is 40 pixels wide. Left of the digit it is red on an end of the row, and green above its middle. That is the
    // theme's own mark if it has one, and otherwise a disc.
    let beside_digits = |picture: &Image| [[48, 100], [88, 60]].map(|place| pixel(picture, place));
    let counted = frames_of(&with(true, false), &blinker, 0).0.remove(0);
    assert_eq!(beside_digits(&counted), [plain.look.theme.dying.opaque(), plain.look.theme.born.opaque()]);
    let unmarked = still(&Export { look: look("aurora", &[]), ..with(true, false) }, &blinker, 0);
    assert_eq!(beside_digits(&unmarked), [[255, 122, 122, 255], [126, 224, 140, 255]]);
    let has_digit = (52..68).any(|x| pixel(&counted, [x, 100]) != pixel(&bare, [x, 100]));
    assert!(has_digit && counted == still(&with(true, false), &blinker, 0));

    let keyed = still(&with(false, true), &blinker, 0);
    let changed: Vec<usize> =
        (0..bare.pixels.len()).filter(|&index| keyed.pixels[index] != bare.pixels[index]).collect();
    assert!(changed.iter().all(|index| index % 360 > 270 && index / 360 < 50));
    for (colour, _) in Annotations::legend(&plain.look.theme) {
        assert!(changed.iter().any(|&index| keyed.pixels[index] == colour.opaque()));
    }

    let folder = tempfile::tempdir().unwrap();
    let svg = Export { path: folder.path().join("a.svg"), ..with(true, true) };
    let subject = ExportSubject::of(&svg, &blinker, 0).unwrap();
    write(&svg, subject, &Backend::default(), &Cancel::default(), &|_| {}).unwrap();
    let text = std::fs::read_to_string(&svg.path).unwrap();
    assert_eq!([">3</text>", ">About to die</text>"].map(|part| text.matches(part).count()), [2, 1]);

    let (_, remark) = frames_of(&Export { size: [36, 20], ..with(true, false) }, &blinker, 0);
    assert!(remark.unwrap().contains("too small"));
}

#[test]
fn the_edits_of_a_timeline_are_in_its_loop_and_in_its_fitted_view() {
    let far_block = Rect::new(30, 0, 2, 2).points().collect();
    let add = Operation::Replace { erased: Default::default(), added: far_block };
    let edited = changed_late("#CXRLE Pos=0,0\nx = 2, y = 2\n2o$2o!", vec![add]);
    let look = look("aurora", &["grid_lines=false"]);
    let export = Export { film_start: Some(crate::life::Generation(34)), ..film(look, 12) };
    let has_far_block = |picture: &Image| {
        picture.pixels.chunks(72).any(|row| row[50..].iter().any(|pixel| *pixel != row[40]))
    };
    let (frames, _) = frames_of(&export, &edited, 0);
    assert_eq!(frames.iter().position(has_far_block), Some(6));
    let (looped, remark) = frames_of(&Export { looping: Looping::Nearest, ..export }, &edited, 0);
    assert!(looped.len() == 12 && looped[..9] == frames[3..]);
    assert!(remark.unwrap().contains("edited during the film"));
}

#[test]
fn a_globe_is_as_large_and_as_far_turned_at_every_size() {
    let globe = look("aurora", &["warp.shape=globe"]);
    // A grid is fitted to whole pixels, so the two sizes fit it differently.
    let mut view = Viewport { zoom: 4.0, ..Viewport::new([96, 96]) };
    view.pan([20.0, 10.0]);
    let cells =
        Document::of_soup("B3/S23:T19,19".parse().unwrap(), Some(Soup::new(Rect::centred(9, 9), 1.0, 1)))
            .unwrap();
    let [small, large] = [[96; 2], [192; 2]]
        .map(|size| still(&Export { size, framed: Framed::View(view), ..film(globe.clone(), 1) }, &cells, 0));
    let large = std::sync::Arc::new(large);
    let shrunk =
        crate::render::RenderPipeline::native().filter(&Look::default(), &large, small.size, 0.0).unwrap();
    assert!(mean_difference(&small, &shrunk) < 4.0, "{}", mean_difference(&small, &shrunk));
}
