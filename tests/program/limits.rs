//! Input past a limit in `docs/limits.md` is refused by name, and within 2 GB.

use std::fs::{self, File};
use std::io::Write as _;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::Home;
use crate::command_line::complaint;
use crate::desktop::Window;
use crate::shell::through;

/// The message of a run that must fail with this status, when it may take so much memory.
fn refusal(home: &Home, megabytes: u32, arguments: &str, status: i32) -> String {
    let mut command = through(&format!("ulimit -d {megabytes}000; exec \"$@\""), &home.command(arguments));
    // Each thread's stack counts against the limit.
    complaint(command.env("RAYON_NUM_THREADS", "2"), status)
}

fn assert_refused(home: &Home, status: i32, cases: &[(&str, &str)]) {
    home.write("glider.rle", "bo$2bo$3o!");
    for (arguments, limit) in cases {
        let message = refusal(home, 2000, &format!("{arguments} --engine cpu"), status);
        assert!(message.contains(limit), "{arguments}: {message}");
    }
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn png_claiming(side: u32) -> Vec<u8> {
    let mut png = fs::read("tests/fixtures/photos/indexed.png").unwrap();
    png[16..24].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    png
}

fn npy_claiming(side: u32) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({side}, {side}, 2)}}");
    [&b"\x93NUMPY\x01\x00"[..], &[header.len() as u8, 0], header.as_bytes()].concat()
}

#[test]
fn hostile_patterns_are_refused() {
    let home = Home::new();
    home.write("run.rle", "99999999999999999999o!");
    home.write("wide.rle", "2000000000o!");
    home.write("forward.mc", "[M2]\n.*$\n4 1 0 0 3\n");
    let four_gigabytes = gzipped(&"\n".repeat(1_000_000)).repeat(4000);
    fs::write(home.path("padded.gz"), [gzipped("x = 1, y = 1\n"), four_gigabytes].concat()).unwrap();
    let cases = [
        ("run run.rle -g 1", "limit of 1,000,000,000,000,000,000 cells"),
        ("run wide.rle -g 1", "limit of 1 GB"),
        ("run forward.mc -g 1", "line 3, column 9: node 3 is used before it is defined"),
        ("run padded.gz -g 1", "limit of 100 MB"),
    ];
    assert_refused(&home, 1, &cases);
}

#[test]
fn a_universe_too_large_for_memory_is_refused() {
    let limit = "main memory, which is over the limit of 1.0 GB";
    let cases = [
        "run --soup 2000000000 -g 1 --rule B3/S23:T2000000000,2000000000",
        "run --soup 4000000000 -g 1",
        "render --soup 1000000 -o out.png",
        "bench --size 2000000000",
    ];
    assert_refused(&Home::new(), 1, &cases.map(|arguments| (arguments, limit)));
}

#[test]
fn a_run_that_outgrows_memory_stops_and_leaves_the_old_file() {
    let home = Home::new();
    home.write("line.rle", "1000000o!");
    home.write("out.rle", "old");
    let message =
        refusal(&home, 200, "run line.rle --rule B123/S012345678 -g 1e6 -o out.rle --engine cpu", 1);
    assert!(message.contains("over the limit of 0.1 GB"), "{message}");
    assert_eq!(home.read("out.rle"), "old");
}

#[test]
fn huge_pictures_grids_palettes_and_looks_are_refused() {
    let home = Home::new();
    fs::write(home.path("huge.png"), png_claiming(60_000)).unwrap();
    fs::write(home.path("huge.npy"), npy_claiming(60_000)).unwrap();
    fs::write(home.path("hollow.npy"), npy_claiming(16_000)).unwrap();
    for (name, start) in [("huge", &b""[..]), ("huge.jpg", b"\xff\xd8\xff\xe0")] {
        let mut file = File::create(home.path(name)).unwrap();
        file.write_all(start).unwrap();
        file.set_len(5 << 30).unwrap();
    }
    let sides = "60000x60000 is outside the limits: 1 to 32768 pixels a side";
    let cases = [
        ("filter huge.png -o out.png", sides),
        ("filter huge.jpg -o out.png", "limit of 1 GB"),
        ("render glider.rle -o out.png --size 60000", sides),
        ("render glider.rle -o out.png --size 30000", "268 megapixels"),
        ("render glider.rle -o out.png --remap huge.npy", sides),
        ("render glider.rle -o out.png --remap hollow.npy", "cut short"),
        ("render glider.rle -o out.png --palette huge.png", sides),
        ("render glider.rle -o out.png --palette huge", "limit of 4 MB"),
        ("render glider.rle -o out.png --look huge", "limit of 1 MB"),
    ];
    assert_refused(&home, 1, &cases);
}

#[test]
fn a_number_out_of_range_is_bad_usage() {
    let cases = [
        ("render glider.rle -o out.gif --frames 2000000", "1..=1000000"),
        ("render glider.rle -o out.gif --fps 241", "1..=240"),
        ("run --soup 99999999999 -g 1", "4,294,967,295"),
    ];
    assert_refused(&Home::new(), 2, &cases);
}

#[test]
#[ignore = "needs an X display"]
fn window_pauses_a_universe_that_outgrows_memory_and_still_saves_it() {
    let home = Home::new();
    let dots = ("o200b".repeat(250) + "201$").repeat(250);
    home.write("dots.rle", &format!("x = 0, y = 0, rule = B12345678/S012345678\n{dots}!"));
    let mut command =
        through(r#"ulimit -d 1000000; exec "$@""#, &home.command("dots.rle --run --engine cpu"));
    command.env("RAYON_NUM_THREADS", "2").env("LP_NUM_THREADS", "2");
    let mut window = Window::of_command(&home, command);
    window.wait_for("the pause", |window| window.log().contains("over the limit of 0.5 GB"));
    assert!(window.log().contains("the run has stopped"), "{}", window.log());
    assert!(window.save("dots.rle").lines().next().unwrap().contains("Gen="));
}

#[test]
#[ignore = "needs an X display"]
fn window_shows_a_hundred_thousand_comment_lines_within_two_gigabytes() {
    let home = Home::new();
    home.write(
        "wordy.rle",
        &("#C A line about the pattern, and then some more of it.\n".repeat(100_000) + "x = 3, y = 1\n3o!"),
    );
    let mut command = through(r#"ulimit -d 2000000; exec "$@""#, &home.command("wordy.rle --engine cpu"));
    command.env("RAYON_NUM_THREADS", "2").env("LP_NUM_THREADS", "2");
    let mut window = Window::of_command(&home, command);
    window.act("to 300 300 key i");
    window.wait_until_idle();
    assert_eq!(window.save("wordy.rle").lines().count(), 100_002);
    window.quit();
}
