//! What a video holds beside plain pictures: fields, alpha, further tracks, and tags that are missing.

use std::fs;
use std::process::Command;

use image::{Rgb, RgbImage};

use super::Home;
use super::colours::{BARS, assert_near, assert_stripes, home_with, opened};

/// Runs ffmpeg or ffprobe, and returns its standard output.
fn run(home: &Home, line: &str) -> Vec<u8> {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(["-v", "error"]).args(words).current_dir(home.path("")).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A line for each stream that is chosen, with these of its properties.
fn streams(home: &Home, name: &str, chosen: &str, entries: &str) -> Vec<String> {
    let text =
        run(home, &format!("ffprobe -select_streams {chosen} -show_entries {entries} -of csv=p=0 {name}"));
    let text = String::from_utf8(text).unwrap();
    text.split_whitespace().map(|line| line.trim_end_matches(',').to_owned()).collect()
}

fn save_bars(home: &Home, width: u32, height: u32) {
    let bars = RgbImage::from_fn(width, height, |x, _| Rgb(BARS[(6 * x / width) as usize]));
    bars.save(home.path("bars.png")).unwrap();
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_untagged_video_has_the_matrix_that_is_usual_for_its_size() {
    let home = Home::new();
    for (width, height, matrix) in [(1280, 720, "bt709"), (720, 1280, "bt709"), (720, 576, "bt601")] {
        save_bars(&home, width, height);
        // This format cannot hold a tag for the matrix.
        run(
            &home,
            &format!("ffmpeg -y -i bars.png -vf scale=out_color_matrix={matrix} -pix_fmt yuv420p a.y4m"),
        );
        assert_stripes(&opened(&home, "a.y4m"), BARS, 3, &format!("{width}x{height}"));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_tag_counts_for_more_than_the_size() {
    let home = Home::new();
    save_bars(&home, 1280, 720);
    let filters = "scale=out_color_matrix=bt601,setparams=colorspace=smpte170m";
    run(
        &home,
        &format!("ffmpeg -i bars.png -vf {filters} -colorspace smpte170m -pix_fmt yuv420p -c:v ffv1 a.mkv"),
    );
    assert_stripes(&opened(&home, "a.mkv"), BARS, 3, "BT.601 in HD");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_bt_2020_video_of_ordinary_range_is_converted() {
    let home = Home::new();
    save_bars(&home, 96, 48);
    let filters = "scale=out_color_matrix=bt709:out_range=tv,format=yuv444p10,\
        colorspace=iall=bt709:itrc=srgb:irange=tv:all=bt2020:trc=srgb:range=tv:format=yuv444p10";
    let tags = "-colorspace bt2020nc -color_primaries bt2020 -color_trc iec61966-2-1";
    run(&home, &format!("ffmpeg -i bars.png -vf {filters} {tags} -c:v ffv1 a.mkv"));
    assert_stripes(&opened(&home, "a.mkv"), BARS, 4, "BT.2020");
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_interlaced_video_loses_its_combs_and_keeps_its_frames() {
    let home = Home::new();
    // An upright edge moves by four pixels from one field to the next.
    let fields = "color=s=96x64:r=50:d=0.4,format=gray,geq=lum=255*lt(X\\,8+4*N),format=yuv420p";
    let woven = "-vf interlace=lowpass=0 -flags +ilme+ildct -c:v mpeg2video -q:v 1";
    run(&home, &format!("ffmpeg -f lavfi -i {fields} {woven} a.ts"));
    home.output("filter a.ts -o frames/%d.png");
    assert_eq!(fs::read_dir(home.path("frames")).unwrap().count(), 10);
    for number in 1..9 {
        let frame = image::open(home.path(&format!("frames/{number}.png"))).unwrap().into_luma8();
        for y in 8..56 {
            let edge = (0..96).filter(|x| frame[(*x, y)][0] > 128).count();
            assert_eq!(edge, 8 + 8 * number, "row {y} of frame {number}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_rotated_video_is_deinterlaced_as_it_was_stored() {
    let home = Home::new();
    let fields = "color=s=96x64:r=50:d=0.2,format=gray,geq=lum=255*lt(X\\,8+4*N),format=yuv420p";
    let woven = "-vf interlace=lowpass=0 -flags +ilme+ildct -c:v mpeg2video -q:v 1";
    run(&home, &format!("ffmpeg -f lavfi -i {fields} {woven} a.mov"));
    home.output("filter a.mov -o stored/%d.png");
    let frame = |folder: &str| image::open(home.path(&format!("{folder}/2.png"))).unwrap();
    let stored = frame("stored");
    // The first two rows of the track's matrix, for a turn clockwise. The options that set it differ between ffmpegs.
    const ONE: i32 = 1 << 16;
    for (matrix, upright) in [
        ([0, ONE, 0, -ONE, 0], stored.rotate90()),
        ([-ONE, 0, 0, 0, -ONE], stored.rotate180()),
        ([0, -ONE, 0, ONE, 0], stored.rotate270()),
    ] {
        let mut bytes = fs::read(home.path("a.mov")).unwrap();
        let place = bytes.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
        bytes[place..place + 20].copy_from_slice(matrix.map(i32::to_be_bytes).as_flattened());
        fs::write(home.path("b.mov"), bytes).unwrap();
        home.output("filter b.mov -o turned/%d.png --overwrite");
        assert_near(&frame("turned").into_luma8(), &upright.into_luma8(), 2, &format!("{matrix:?}"));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn fine_lines_in_a_progressive_video_are_not_taken_for_combs() {
    let home = Home::new();
    let lines = "color=s=32x32:r=25:d=0.2,format=gray,geq=lum=255*mod(Y+N\\,2),format=yuv420p";
    run(&home, &format!("ffmpeg -f lavfi -i {lines} -c:v mpeg2video -q:v 1 a.ts"));
    let picture = opened(&home, "a.ts");
    assert_near(&[picture[(9, 8)][0], picture[(9, 9)][0]], &[0, 255], 8, "lines");
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_track_of_sound_and_of_text_is_kept() {
    let home = Home::new();
    home.write("a.srt", "1\n00:00:00,100 --> 00:00:00,400\nHello\n");
    // The second track has a tone in its left rear speaker alone.
    let sounds =
        "-f lavfi -i sine=d=0.5:r=48000 -f lavfi -i aevalsrc=0|0|0|0|sin(2000*t)/2|0:c=5.1(side):d=0.5";
    let tracks = "-map 0 -map 1 -map 2 -map 3 -c:v ffv1 -c:a:0 pcm_s16le -c:a:1 ac3 \
        -metadata:s:a:0 language=eng -metadata:s:a:1 language=fin -metadata location=+60.17+024.94/";
    run(&home, &format!("ffmpeg -f lavfi -i testsrc=s=64x48:d=0.5 {sounds} -i a.srt {tracks} a.mkv"));
    for name in ["b.webm", "b.mp4"] {
        let output = home.run(&format!("filter a.mkv -o {name}"));
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{name}");
        assert_eq!(streams(&home, name, "a", "stream=channels"), ["1", "6"], "{name}");
        assert_eq!(streams(&home, name, "a", "stream_tags=language"), ["eng", "fin"], "{name}");

        let samples = run(&home, &format!("ffmpeg -i {name} -map 0:a:1 -f s8 -"));
        let is_loud =
            |channel: usize| samples[channel..].iter().step_by(6).any(|byte| byte.cast_signed() > 32);
        assert_eq!([0, 1, 2, 3, 4, 5].map(is_loud), [false, false, false, false, true, false], "{name}");

        let subtitles = run(&home, &format!("ffmpeg -i {name} -map 0:s -f srt -"));
        assert!(String::from_utf8_lossy(&subtitles).contains("Hello"), "{name}");
        let description = run(&home, &format!("ffprobe -show_format -show_streams {name}"));
        assert!(!String::from_utf8_lossy(&description).contains("+60.17"), "{name} says where it was filmed");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn mp3_at_a_rate_that_mp4_does_not_allow_is_encoded_anew() {
    let home = Home::new();
    for (rate, expected) in [(11_025, "aac"), (44_100, "mp3")] {
        let inputs = format!("-f lavfi -i testsrc=s=64x48:d=0.4 -f lavfi -i sine=d=0.4:r={rate}");
        run(&home, &format!("ffmpeg {inputs} -c:v mpeg4 -c:a libmp3lame {rate}.avi"));
        home.output(&format!("filter {rate}.avi -o {rate}.mp4"));
        assert_eq!(streams(&home, &format!("{rate}.mp4"), "a", "stream=codec_name"), [expected]);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_track_that_ffmpeg_cannot_decode_is_named_and_the_rest_are_kept() {
    let home = Home::new();
    let inputs = "-f lavfi -i testsrc=s=64x48:d=0.4 -f lavfi -i sine=d=0.4";
    run(&home, &format!("ffmpeg {inputs} -map 0 -map 1 -map 1 -c:v mpeg4 -c:a:0 aac -c:a:1 pcm_s16le a.mov"));
    // The second track gets the name of an iPhone's spatial sound.
    let mut bytes = fs::read(home.path("a.mov")).unwrap();
    let place = bytes.windows(4).rposition(|name| name == b"sowt").unwrap();
    bytes[place..place + 4].copy_from_slice(b"apac");
    fs::write(home.path("a.mov"), bytes).unwrap();

    let output = home.run("filter a.mov -o b.mp4");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("track 3 of"), "{said}");
    assert_eq!(streams(&home, "b.mp4", "a", "stream=codec_name"), ["aac"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn frames_after_an_opaque_one_are_clear_in_a_gif_and_from_a_video() {
    let home = home_with(&["flash-then-clear.apng"]);
    run(&home, "ffmpeg -i flash-then-clear.apng -c:v png flash.mov");
    for input in ["flash-then-clear.apng", "flash.mov"] {
        home.output(&format!("filter {input} -o {input}.gif"));
        let alphas =
            run(&home, &format!("ffmpeg -i {input}.gif -vf alphaextract -f rawvideo -pix_fmt gray -"));
        let count_clear = |frame: &[u8]| frame.iter().filter(|alpha| **alpha == 0).count();
        let counts: Vec<usize> = alphas.chunks(alphas.len() / 3).map(count_clear).collect();
        assert_eq!(counts, [0, 348, 348], "{input}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_animated_avif_keeps_its_frames_and_its_alpha() {
    let home = home_with(&["animated.avif"]);
    let output = home.run("filter animated.avif -o frames/%d.png");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(fs::read_dir(home.path("frames")).unwrap().count(), 3);
    for number in 0..3 {
        let frame = image::open(home.path(&format!("frames/{number}.png"))).unwrap().into_rgba8();
        assert_eq!(frame[(4, 8)][3], 0);
        assert_near(&frame[(26, 8)].0, &[200, 40, 40 * number, 255], 4, "AVIF");
    }
}
