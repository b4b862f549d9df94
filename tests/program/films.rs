//! `filter` on films and on many files, `cells`, and the outputs that are not one picture.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;

use image::codecs::gif::{GifDecoder, GifEncoder, Repeat};
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder as _, Delay, Frame, Rgba, RgbaImage};

use super::Home;

const DELAYS: [u32; 4] = [40, 100, 250, 500];

/// A red bar that moves over a clear ground.
fn bar(number: u32) -> RgbaImage {
    RgbaImage::from_fn(32, 16, |x, _| Rgba(if x / 8 == number { [255, 0, 77, 255] } else { [0; 4] }))
}

fn home_with_gif() -> Home {
    let home = Home::new();
    let mut encoder = GifEncoder::new(File::create(home.path("in.gif")).unwrap());
    encoder.set_repeat(Repeat::Finite(2)).unwrap();
    let frame = |(number, delay)| Frame::from_parts(bar(number), 0, 0, Delay::from_numer_denom_ms(delay, 1));
    encoder.encode_frames((0..).zip(DELAYS).map(frame)).unwrap();
    home
}

/// The frames of an animation, each with its milliseconds. Clear pixels are black.
fn frames(home: &Home, name: &str) -> Vec<(RgbaImage, u32)> {
    let file = BufReader::new(File::open(home.path(name)).unwrap());
    let frames = if name.ends_with("gif") {
        GifDecoder::new(file).unwrap().into_frames()
    } else {
        PngDecoder::new(file).unwrap().apng().unwrap().into_frames()
    };
    let timed = |frame: Frame| {
        let (above, below) = frame.delay().numer_denom_ms();
        let mut picture = frame.into_buffer();
        for pixel in picture.pixels_mut() {
            if pixel[3] == 0 {
                pixel.0 = [0; 4];
            }
        }
        (picture, above / below)
    };
    frames.map(Result::unwrap).map(timed).collect()
}

fn complaint(home: &Home, arguments: &str, status: i32) -> String {
    let output = home.run(arguments);
    let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{arguments}: {complaint}");
    complaint
}

#[test]
fn an_animation_keeps_its_frames_times_repeats_and_clear_ground() {
    let home = home_with_gif();
    let expected: Vec<_> = (0..).map(bar).zip(DELAYS).collect();
    for (from, to) in [("in.gif", "a.apng"), ("a.apng", "b.png"), ("b.png", "c.gif")] {
        assert_eq!(complaint(&home, &format!("filter {from} -o {to} --palette pico-8"), 0), "");
        assert!(frames(&home, to) == expected, "{to}");
    }
    let repeats = gif::Decoder::new(File::open(home.path("c.gif")).unwrap()).unwrap().repeat();
    assert_eq!(repeats, gif::Repeat::Finite(2));
    assert!(complaint(&home, "filter in.gif -o a.jpg", 0).contains("only one of the 4 frames"));

    home.output("filter in.gif -o frames/%03d.png");
    assert_eq!(fs::read_dir(home.path("frames")).unwrap().count(), 4);
    assert!(image::open(home.path("frames/003.png")).unwrap().into_rgba8() == bar(3));
    assert!(complaint(&home, "filter frames/001.png -o frames/%03d.png", 1).contains("--overwrite"));
}

#[test]
fn a_gif_drops_frames_that_are_too_brief_and_keeps_its_length() {
    let home = Home::new();
    home.output("render glider -o fast.apng --size 16 --frames 12 --fps 100");
    assert!(complaint(&home, "filter fast.apng -o a.gif", 0).contains("at most 50"));
    assert_eq!(frames(&home, "a.gif").iter().map(|frame| frame.1).collect::<Vec<_>>(), [20; 6]);
}

#[test]
fn a_spinning_look_makes_a_film_of_a_photo() {
    let home = Home::new();
    bar(0).save(home.path("a.png")).unwrap();
    let spin = "filter a.png --warp rotate --set warp.spin=90";
    home.output(&format!("{spin} -o a.gif"));
    let film = frames(&home, "a.gif");
    assert!(film.len() == 120 && film[0].0 != film[20].0);
    assert!(complaint(&home, &format!("{spin} -o b.png"), 0).contains("the look moves"));
}

#[test]
fn a_batch_goes_on_past_a_bad_file_and_spares_its_inputs() {
    let home = home_with_gif();
    for name in ["a.png", "a.bmp", "b.bmp"] {
        bar(1).save(home.path(name)).unwrap();
    }
    home.write("bad.png", "no picture");
    let said = complaint(&home, "filter a.png bad.png gone.png a.bmp b.bmp in.gif -o out/", 1);
    for cause in ["bad.png", "gone.png", "a.bmp is left out", "3 of 6 failed"] {
        assert!(said.contains(cause), "{said}");
    }
    assert!(home.path("out/a.png").exists() && home.path("out/b.png").exists());
    assert_eq!(frames(&home, "out/in.gif").len(), 4);

    let size = || image::image_dimensions(home.path("a.png")).unwrap();
    assert!(complaint(&home, "filter a.png -o out/.. --size 5", 1).contains("--overwrite"));
    let said = complaint(&home, "filter a.bmp -o . --size 5 --palette a.png --overwrite", 1);
    assert!(said.contains("would replace the input"));
    assert!(complaint(&home, "filter a.bmp b.bmp -o a.png", 1).contains("need a folder"));
    assert_eq!(size(), (32, 16));
    home.output("filter a.png -o . --size 5 --overwrite");
    assert_eq!(size(), (5, 5));
}

#[test]
fn a_picture_and_text_become_cells() {
    let home = Home::new();
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let drawing =
        image::GrayImage::from_fn(5, 5, |x, y| [if glider.contains(&(x, y)) { 0 } else { 255 }].into());
    drawing.save(home.path("a.png")).unwrap();
    assert!(home.output("cells a.png --invert").ends_with("bo$2bo$3o!\n"));
    home.output("cells --text HI --height 30 --rule B36/S23 -o a.rle");
    let report = home.json("run a.rle -g 0");
    assert_eq!(report["bbox"][3], 30);
    assert_eq!(report["rule"], "B36/S23");
    assert!(complaint(&home, "cells --text HI --rule B3/S23:T8,8", 1).contains("does not fit"));
    assert!(complaint(&home, "cells --text HI --font a.png", 1).contains("not a TrueType"));
}

#[test]
fn an_svg_has_a_rectangle_for_each_run_of_cells() {
    let home = Home::new();
    home.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
    home.output("render glider.rle -o a.svg -g 4 --size 50x50 --view 0,0,5x5 --theme plain");
    let svg = home.read("a.svg");
    for part in [
        r#"viewBox="0 0 50 50""#,
        "translate(5 5) scale(10)",
        r##"<path fill="#f2f4f7" d="M1.5 0.5h1v1h-1zM2.5 1.5h1v1h-1zM0.5 2.5h3v1h-3z"/>"##,
    ] {
        assert!(svg.contains(part), "{svg}");
    }
    assert_eq!(svg.matches("<path").count(), 1);
}

#[test]
fn trails_are_as_clear_in_a_transparent_svg_as_in_a_png() {
    let home = Home::new();
    for name in ["a.svg", "a.png"] {
        home.output(&format!("render glider -o {name} -g 40 --size 16x16 --view 0,0,16x16 --transparent"));
    }
    let png = image::open(home.path("a.png")).unwrap().into_rgba8();
    let colours: BTreeSet<[u8; 4]> = png.pixels().map(|pixel| pixel.0).filter(|pixel| pixel[3] > 0).collect();
    assert!(colours.iter().any(|colour| colour[3] < 64) && colours.iter().any(|colour| colour[3] == 255));
    let svg = home.read("a.svg");
    assert_eq!(svg.matches("fill=").count(), colours.len(), "{svg}");
    for [red, green, blue, alpha] in colours {
        let opacity = (f64::from(alpha) / 0.255).round() / 1000.0;
        let next = if alpha == 255 { "d=".into() } else { format!(r#"fill-opacity="{opacity}""#) };
        let paint = format!(r##"fill="#{red:02x}{green:02x}{blue:02x}" {next}"##);
        assert!(svg.contains(&paint), "{paint} is not in {svg}");
    }
}

#[cfg(unix)]
mod video {
    use std::os::unix::fs::PermissionsExt as _;
    use std::process::Command;

    use super::*;

    fn run(home: &Home, line: &str) -> String {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        let output = command.args(["-v", "error"]).args(words).current_dir(home.path("")).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn numbers(home: &Home, name: &str, options: &str) -> Vec<f64> {
        let text = run(home, &format!("ffprobe {options} -of csv=p=0 file:{name}"));
        text.split([',', '\n']).filter_map(|number| number.parse().ok()).collect()
    }

    fn assert_close(found: &[f64], expected: &[f64], most: f64, case: &str) {
        let is_close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= most);
        assert!(found.len() == expected.len() && is_close, "{case}: {found:?} for {expected:?}");
    }

    /// A command that finds this script in place of ffmpeg. In the script, `ffmpeg` is the real one.
    fn with_stand_in(home: &Home, script: &str, arguments: &str) -> Command {
        fs::create_dir_all(home.path("bin")).unwrap();
        home.write("bin/ffmpeg", &format!("#!/bin/sh\nPATH=$REAL_PATH\n{script}"));
        fs::set_permissions(home.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = home.command(arguments);
        command.env("REAL_PATH", std::env::var_os("PATH").unwrap()).env("PATH", home.path("bin"));
        command
    }

    #[test]
    #[ignore = "needs ffmpeg"]
    fn uneven_times_and_alpha_survive_a_video_of_any_name() {
        let home = home_with_gif();
        for name in ["-x.mp4", "a:b%d.webm"] {
            let mut command = home.command(&format!("filter in.gif --output={name}"));
            assert!(command.env("TMPDIR", home.path("nowhere")).status().unwrap().success());
            let times = numbers(&home, name, "-show_entries packet=pts_time:format=duration");
            assert_close(&times, &[0.0, 0.04, 0.14, 0.39, 0.89], 0.002, name);
            let tags = run(&home, &format!("ffprobe -show_streams file:{name}"));
            assert!(tags.contains("color_transfer=iec61966-2-1") && tags.contains("color_primaries=bt709"));

            home.output(&format!("filter -o back.apng -- {name}"));
            let back = frames(&home, "back.apng");
            // An older ffmpeg gives a WebM file its length, as checked above, but not its last frame.
            let known = if name.ends_with("mp4") { 4 } else { 3 };
            let delays: Vec<_> = back.iter().map(|frame| frame.1).collect();
            assert_eq!(delays.len(), 4, "{name}");
            assert_eq!(delays[..known], DELAYS[..known], "{name}");
            let pixel = |x: u32| back[2].0[(x, 8)].0.map(f64::from);
            assert_close(&pixel(20), &[255.0, 0.0, 77.0, 255.0], 8.0, name);
            let ground_alpha = if name.ends_with("mp4") { 255.0 } else { 0.0 };
            assert_close(&pixel(4), &[0.0, 0.0, 0.0, ground_alpha], 8.0, name);
        }
    }

    #[test]
    #[ignore = "needs ffmpeg"]
    fn a_video_keeps_every_frame_and_its_sound_in_step() {
        let home = Home::new();
        for (name, delays) in [("a.mkv", [0.4, 0.0]), ("b.ts", [0.0, 0.4]), ("c.ts", [0.4, 0.0])] {
            let pictures = format!("-itsoffset {} -f lavfi -i testsrc=s=64x48:r=25:d=0.6", delays[0]);
            run(
                &home,
                &format!("ffmpeg {pictures} -itsoffset {} -f lavfi -i sine=d=1 -c:a ac3 {name}", delays[1]),
            );
            home.output(&format!("filter {name} -o out.mp4 --palette game-boy"));
            assert_close(&numbers(&home, "out.mp4", "-show_entries stream=start_time"), &delays, 0.03, name);
            let count = "-select_streams v -count_frames -show_entries stream=nb_read_frames";
            assert_eq!(numbers(&home, "out.mp4", count), [15.0], "{name}");
            let sound = |name: &str| run(&home, &format!("ffmpeg -i {name} -map 0:a -c copy -f md5 -"));
            assert_eq!(sound("out.mp4"), sound(name));
        }
        assert!(complaint(&home, "filter a.mkv -o a.gif", 0).contains("the sound of a.mkv is left out"));
    }

    #[test]
    #[ignore = "needs ffmpeg"]
    fn without_h264_the_next_encoder_that_works_is_used() {
        let home = home_with_gif();
        let script = r#"case "$*" in
            *-encoders*) ffmpeg "$@" | grep -v 264; echo ' V....D libopenh264 A stub';;
            *264*) exit 1;;
            *) exec ffmpeg "$@";;
        esac"#;
        assert!(with_stand_in(&home, script, "filter in.gif -o a.mp4").status().unwrap().success());
        assert!(run(&home, "ffprobe -show_streams a.mp4").contains("codec_name=vp9"));
    }

    #[test]
    fn an_ffmpeg_that_dies_is_quoted_and_leaves_the_old_file() {
        let home = home_with_gif();
        home.write("a.mp4", "old");
        let script = r#"case "$*" in
            *-encoders*) echo ' V....D libx264 H.264';;
            *ivf*) for last; do :; done; echo half > "${last#file:}"; echo 'out of ink' >&2; kill -9 $$;;
        esac"#;
        let output = with_stand_in(&home, script, "filter in.gif -o a.mp4").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains("ffmpeg failed: out of ink"), "{said}");
        assert_eq!(home.read("a.mp4"), "old");
        assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 3);
    }
}
