//! Look files of every version, `--set`, and the folder of the user's own.

use super::*;
use crate::picture::Viewport;
use crate::render::stack::{CellShape, Constant, HasSettings as _, Setting, Value, built_in_looks};
use crate::render::stages::Filter;
use crate::render::stages::glow::Glow;
use crate::render::stages::kernel::Kernel;
use crate::render::stages::tone::Tone;
use crate::render::stages::warp::Warp;
use crate::render::{Border, Dither, Metric, Sampling, Shape, Stage, Timecode, motion};

fn stage_kinds(look: &Look) -> String {
    look.stages.iter().map(|stage| stage.filter.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_look_of_version_1_still_opens() {
    let look = load_look(&fixture("look-1.toml")).unwrap();
    assert_eq!(stage_kinds(&look), "glow warp tone palette");
    assert_eq!(look.active_stages().count(), 4);
    assert!(!look.grid_lines);
    assert_eq!(look.theme.background, Colour([1, 2, 3]));
    assert_eq!(look.theme.ages.stops[1], (1.0, Colour([255, 128, 0])));
    assert_eq!(look.theme.trail_length, 7.0);
    let warp = look.active::<Warp>().next().unwrap();
    assert_eq!(warp.shape, Shape::LittlePlanet);
    assert_eq!(warp.sampling, Sampling::Bicubic);
    assert_eq!(warp.border, Border::Mirror);
    assert_eq!(warp.angle, -45.0);
    assert_eq!(look.active::<Glow>().next().unwrap().radius, 4.5);
    let tone = look.active::<Tone>().next().unwrap();
    assert_eq!(tone.curve.points[1], [40.0, 60.0]);
    assert_eq!(tone.chroma, 1.25);
    let palette = look.active::<Matching>().next().unwrap();
    assert_eq!(palette.metric, Metric::Rgb);
    assert_eq!(palette.dither, Dither::BlueNoise);
    assert_eq!(palette.colours.colours().len(), 2);

    let bypassed = parse_look("version = 1\ntone.hue = 9\nglow.on = false").unwrap();
    assert_eq!(bypassed.stages, [Stage { on: false, ..Stage::new(Tone { hue: 9.0, ..Tone::default() }) }]);
}

#[test]
fn a_look_of_version_2_opens_with_its_kernel_beside_it() {
    let look = load_look(&fixture("look-2.toml")).unwrap();
    assert_eq!(
        stage_kinds(&look),
        "feedback warp warp kernel glow blur sharpen vignette pixel_size tone palette scan_lines"
    );
    assert_eq!(look.cells.shape, CellShape::Blob);
    assert_eq!(look.theme.states.len(), 2);
    assert_eq!(look.stages[1].mix, 0.75);
    assert!(!look.stages[2].on);
    let kernel = look.active::<Kernel>().next().unwrap();
    assert_eq!(Path::new(&kernel.file), fixture("mine.cl"));
    assert_eq!(kernel.values.len(), 2);
    assert_eq!(kernel.code, None);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let beside = Look::of(Kernel {
        file: folder.path().join("k.cl").to_str().unwrap().to_owned(),
        ..Kernel::default()
    });
    for look in [look, beside] {
        save_look(&look, &path).unwrap();
        assert_eq!(load_look(&path).unwrap(), look);
    }
    assert!(fs::read_to_string(&path).unwrap().contains("file = \"k.cl\""));
}

#[test]
fn a_look_of_version_3_moves_as_it_did() {
    let mut look = load_look(&fixture("look-3.toml")).unwrap();
    assert!(look.cells.smooth);
    assert!(look.cells.repeats);
    assert_eq!(parse_look(&look_text(&look).unwrap()).unwrap(), look);
    // Each row wants the camera's place, the gap, the glow's mix and strength, and the warp's turn in degrees.
    for (seconds, population, wanted) in [
        (0.0, 0.0, [-10.0, 0.5, 0.0, 1.0, 0.0]),
        (1.5, 150.0, [-3.75, 0.4, 0.75, 1.8536, 11.25]),
        (3.5, 900.0, [30.0, 0.1, 0.75, 1.1464, 61.25]),
        (5.0, 200.0, [2.0, 0.3, 0.5, 1.5, 125.0]),
        (15.0, 200.0, [2.0, 0.3, 0.5, 1.5, 565.0]),
    ] {
        let timecode = Timecode { seconds, population };
        let moved = motion::look_at(&look, timecode);
        let view = motion::view_at(&look, Viewport::new([9, 9]), timecode);
        let glow = moved.active::<Glow>().next().unwrap();
        let warp = moved.active::<Warp>().next().unwrap();
        let across = motion::camera_of(&view)[0] as f32;
        let found = [across, moved.cells.gap, moved.stages[0].mix, glow.strength, warp.spin * seconds as f32];
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3), "{seconds}: {found:?}");
        assert_eq!(moved.active::<Kernel>().next().unwrap().values["DEPTH"], Constant::Number(0.25));
    }
    let radius = |seconds| {
        motion::look_at(&look, Timecode { seconds, population: 0.0 }).active::<Glow>().next().unwrap().radius
    };
    assert_eq!([0.0, 1.0, 2.5].map(|seconds| (100.0 * radius(seconds)).round()), [381.0, 104.0, 326.0]);
    set_in_look(&mut look, "glow.mix=0.5").unwrap();
    assert_eq!(look.stages[0].motion.len(), 2);
}

#[test]
fn a_look_opens_as_editors_save_it_and_from_an_exported_png() {
    let folder = tempfile::tempdir().unwrap();
    let (_, look) = built_in_looks().nth(1).unwrap();
    let text = format!("\u{feff}{}", look_text(&look).unwrap().replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        fs::write(folder.path().join("a.toml"), bytes).unwrap();
        assert_eq!(load_look(&folder.path().join("a.toml")).unwrap(), look);
    }
    save(&folder.path().join("a.png"), &look, 1).unwrap();
    assert_eq!(load_look(&folder.path().join("a.png")).unwrap(), look);
    assert!(error_text(load_look(&fixture("photos/indexed.png"))).contains("that lifelens exported"));
}

#[test]
fn faults_in_a_look_are_named() {
    assert_eq!(parse_look("version = 1").unwrap(), Look::default());
    for (text, cause) in [
        ("grid_lines = true", "version = 3"),
        ("version = 4\nnew = 1", "version 4"),
        (
            "version = 3\nmotion.zoom = { keys = [[0, 1]] }",
            "unknown setting `motion.zoom`; expected one of age_span",
        ),
        (
            "version = 3\nmotion.gap = { keys = [[0, 0.7]] }",
            "motion.gap reaches 0.7, and must be from 0 to 0.6",
        ),
        ("version = 3\nmotion.gap = { keys = [[0, nan]] }", "motion.gap reaches NaN"),
        (
            "version = 3\nmotion.gap = { keys = [[2, 0], [1, 0]] }",
            "line 2: motion: it needs one key or more, at rising",
        ),
        ("version = 3\nmotion.gap = { keys = [[0, 0, 'in', 4]] }", "write a key as"),
        ("version = 3\nmotion.gap = { keys = [[0, 0, 'soft']] }", "'soft' is not one of smooth"),
        ("version = 3\nmotion.gap = { wave = 'sine', from = 0, to = 0.5 }", "wave, from, to and seconds"),
        ("version = 3\nmotion.gap = { wave = 'saw', from = 0, to = 0.5, seconds = 0 }", "a wave takes from"),
        ("version = 3\nmotion.gap = { population = [5, 5], from = 0, to = 0.5 }", "two counts"),
        ("version = 1\n[glow]\nstrenght = 1", "line 3: unknown setting `glow.strenght`"),
        ("version = 1\nglow.radius = nan", "glow.radius is NaN"),
        ("version = 1\ntheme.ages = []", "theme.ages needs"),
        ("version = 1\ntheme.background = 'red'", "not a colour"),
        ("version = 1\ntone.curve = [[5, 0], [5, 9]]", "tone.curve needs"),
        ("version = 1\npalette.colours = []", "not 0"),
        ("version = 1\n\n[[", "line 3"),
        ("version = 2\n[warp]", "line 2: unknown setting `warp`"),
        ("version = 2\n[stage]", "[[stage]]"),
        ("version = 2\n[[stage]]\nmix = 1", "has no line like kind"),
        ("version = 2\n[[stage]]\nkind = 'bloom'", "line 3: 'bloom' is no kind of stage"),
        (
            "version = 2\n[[stage]]\nkind = 'warp'\nshape = 'cube'",
            "line 4: warp.shape: 'cube' is not one of rotate",
        ),
        ("version = 2\n[[stage]]\nkind = 'blur'\nmix = 2", "blur.mix is 2, and must be from 0 to 1"),
        (&format!("version = 2{}", "\n[[stage]]\nkind = 'blur'".repeat(33)), "limit of 32 stages"),
    ] {
        let message = error_text(parse_look(text));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn random_looks_come_back_whole() {
    let mut random = fastrand::Rng::with_seed(7);
    for (_, mut look) in built_in_looks().collect::<Vec<_>>().into_iter().cycle().take(100) {
        look.stages.extend(Filter::all().into_iter().map(Stage::new));
        random.shuffle(&mut look.stages);
        let settings = look
            .stages
            .iter_mut()
            .flat_map(Stage::settings)
            .chain(look.theme.settings())
            .chain(look.cells.settings());
        for Setting { value, .. } in settings {
            match value {
                Value::Switch(on) => *on = random.bool(),
                Value::Number(number, scale) => {
                    let (least, most) = scale.range.into_inner();
                    assert!((least..=most).contains(number));
                    *number = (least + random.f32() * (most - least)).min(most);
                }
                Value::Choice(choice) => choice.choose(random.usize(..choice.options().len())),
                Value::Colour(colour) => *colour = Colour::hex(random.u32(..)),
                Value::Path(path) => *path = "C:\\a \"b\"\n'é'.cl".to_owned(),
                _ => {}
            }
        }
        assert_eq!(parse_look(&look_text(&look).unwrap()).unwrap(), look);
    }
}

#[test]
fn set_reaches_every_sort_of_setting_and_adds_stages_where_they_belong() {
    let mut look = Look::default();
    for assignment in [
        "palette.colours=[\"#000000\", \"#ffffff\"]",
        "scan_lines.mix=0.5",
        "warp.shape=little-planet",
        "warp.2.twist = -90",
        "warp.2.on=false",
        "kernel.values.DEPTH=1",
        "kernel.values.GLINT=#ff0000",
        "theme.background=#102030",
        "cells.shape=dot",
        "grid_lines=false",
    ] {
        set_in_look(&mut look, assignment).unwrap();
    }
    assert_eq!(stage_kinds(&look), "warp warp kernel palette scan_lines");
    assert_eq!(look.stages[1], Stage { on: false, ..Stage::new(Warp { twist: -90.0, ..Warp::default() }) });
    assert_eq!(look.active::<Kernel>().next().unwrap().values.len(), 2);
    assert_eq!(look.stages[4].mix, 0.5);
    assert_eq!(look.theme.background, Colour::hex(0x102030));
    assert_eq!(look.cells.shape, CellShape::Dot);
    assert!(!look.grid_lines);
    for (assignment, cause) in [
        ("warp", "KEY=VALUE"),
        ("warp.twist=0,5", "warp.twist: invalid type"),
        ("warp.twist=9999", "from -720 to 720"),
        ("warp.twsit=1", "expected one of shape, twist"),
        ("warp.9.twist=1", "would be number 3"),
        ("wrap.twist=1", "no kind of stage"),
        ("theme=ember", "one of its settings"),
    ] {
        let message = error_text(set_in_look(&mut look.clone(), assignment));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_user_s_looks_are_kept_renamed_and_deleted_and_never_replace_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let saved = SavedLooks::new(folder.path().join("looks"));
    let keep =
        |name: &str| saved.change(&GalleryChange::Keep(name.to_owned(), Box::new(Look::of(Glow::default()))));
    let rename = |from: &str, to: &str| {
        saved.change(&GalleryChange::Rename { from: from.to_owned(), to: to.to_owned() })
    };
    for name in ["Dusk v1.2", "dawn", "夜"] {
        keep(name).unwrap();
    }
    rename("dawn", "Dawn").unwrap();
    for refused in [keep("DAWN"), keep("Ember"), rename("夜", "Dawn")] {
        assert!(error_text(refused).contains("already a look"));
    }
    assert!(error_text(keep("../up")).contains("cannot be empty or hold"));
    saved.change(&GalleryChange::Delete("夜".to_owned())).unwrap();
    let found: Vec<_> =
        saved.list().into_iter().map(|(name, look)| (name, stage_kinds(&look.unwrap()))).collect();
    assert_eq!(found, ["Dawn", "Dusk v1.2"].map(|name| (name.to_owned(), "glow".to_owned())));
}

#[test]
fn a_look_file_names_a_kernel_in_the_home_folder_without_the_users_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    let file = std::env::home_dir().unwrap().join("art").join("ripple.cl");
    let look = Look::of(Kernel { file: file.to_str().unwrap().to_owned(), ..Kernel::default() });
    save_look(&look, &path).unwrap();
    assert!(std::fs::read_to_string(&path).unwrap().contains("~/art"));
    assert_eq!(load_look(&path).unwrap(), look);
}
