//! `render` and `filter`.

use std::collections::HashSet;

use image::{AnimationDecoder as _, Rgba, RgbaImage};

use super::Home;

fn home_with_photo() -> (Home, RgbaImage) {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(5);
    let photo = RgbaImage::from_fn(70, 41, |_, _| Rgba(random.u32(..).to_le_bytes()));
    photo.save(home.path("photo.png")).unwrap();
    home.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
    (home, photo)
}

fn picture(home: &Home, name: &str) -> RgbaImage {
    image::open(home.path(name)).unwrap().into_rgba8()
}

#[test]
fn filter_changes_nothing_until_it_is_asked_to() {
    let (home, photo) = home_with_photo();
    home.output("filter photo.png -o same.png");
    assert!(picture(&home, "same.png") == photo);

    home.write("two.hex", "102030\nf0e0d0\n");
    home.output(
        "filter photo.png -o two.png --size 30x20 --warp swirl --tone 1 --palette two.hex --dither bayer",
    );
    let two = picture(&home, "two.png");
    let colours: HashSet<&[u8]> = two.pixels().map(|pixel| &pixel.0[..3]).collect();
    assert_eq!(two.dimensions(), (30, 20));
    assert_eq!(colours, HashSet::from([&[0x10, 0x20, 0x30][..], &[0xf0, 0xe0, 0xd0]]));
}

#[test]
fn render_draws_the_asked_generation_and_cells_in_the_file_s_look() {
    let (home, _) = home_with_photo();
    home.write(
        "look.toml",
        "version = 1\n[theme]\nbackground = '#000000'\nages = [[0, '#ff0000']]\ntrail_length = 0",
    );
    home.output("render glider.rle -o a.png -g 4 --size 5x5 --view -1,-1,5x5 --look look.toml");
    let picture = picture(&home, "a.png");
    let live = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [255, 0, 0, 255]);
    assert_eq!(live.map(|(x, y, _)| (x, y)).collect::<Vec<_>>(), [(3, 2), (4, 3), (2, 4), (3, 4), (4, 4)]);
}

#[test]
fn a_film_keeps_a_moving_pattern_in_view() {
    let (home, _) = home_with_photo();
    home.output("render glider.rle -o a.gif --size 64x64 --frames 6 --step 20 --theme plain");
    let file = std::io::BufReader::new(std::fs::File::open(home.path("a.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let first_live =
        |frame: &image::Frame| frame.buffer().pixels().position(|pixel| pixel.0[0] > 128).unwrap();
    let places: Vec<usize> = frames.iter().map(first_live).collect();
    assert!(places.len() == 6 && places.is_sorted_by(|a, b| a < b), "{places:?}");
}

#[test]
fn what_cannot_be_drawn_is_refused_by_name_and_leaves_no_file() {
    let (home, _) = home_with_photo();
    for (arguments, status, cause) in [
        ("render glider.rle -o out.png --look nope", 1, "choose from aurora"),
        ("render glider.rle -o out.png --size 40000x1", 1, "40000x1"),
        ("render glider.rle -o out.jpg --frames 2", 1, "one frame"),
        ("render glider.rle -o out.mp4 --size 16x16", 1, "need ffmpeg"),
        ("render glider.rle -o out.rle", 1, "end its name in .png"),
        ("filter glider.rle -o out.png", 1, "not a PNG"),
        ("filter photo.png -o out.png --remap glider.rle", 1, "not a NumPy"),
        ("filter photo.png -o out.png --tone 1.5", 2, "from 0 to 1"),
    ] {
        let output = home.command(arguments).env("PATH", home.path("nothing")).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && complaint.contains(cause),
            "{arguments}: {complaint}"
        );
    }
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 2);
}

/// Pictures under `ulimit -v`, where an allocation that fails would abort the program.
#[cfg(target_os = "linux")]
mod with_little_memory {
    use std::fs::{self, File};
    use std::io::Write as _;

    use super::{Home, home_with_photo};
    use crate::shell::through;

    /// The gigabytes that the refusal asks for, or none if the picture was made. Any other end fails.
    fn refusal(home: &Home, megabytes: u32, arguments: &str) -> Option<f64> {
        let script = format!("ulimit -v {megabytes}000; exec \"$@\"");
        let mut command = through(&script, &home.command(&format!("{arguments} --engine cpu")));
        // Each thread's stack and heap count against the limit.
        let output = command.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "1").output().unwrap();
        if output.status.success() {
            return None;
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let amount =
            complaint.split_once("needs at least ").and_then(|(_, rest)| rest.split_once(" GB of memory"));
        assert!(
            output.status.code() == Some(1) && amount.is_some(),
            "{arguments} in {megabytes} MB: {complaint}"
        );
        amount.map(|(gigabytes, _)| gigabytes.parse().unwrap())
    }

    /// One bit for each pixel, so that even a huge one is quick to write.
    fn write_black_png(home: &Home, name: &str, side: u32) {
        let mut encoder = png::Encoder::new(File::create(home.path(name)).unwrap(), side, side);
        encoder.set_depth(png::BitDepth::One);
        encoder.set_compression(png::Compression::Fastest);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.write_header().unwrap().write_image_data(&vec![0; (side / 8 * side) as usize]).unwrap();
    }

    #[test]
    fn a_picture_too_large_is_refused_with_the_amount_that_it_needs() {
        let (home, _) = home_with_photo();
        home.write("hexagons.rle", "x = 1, y = 1, rule = B2/S34H\no!");
        write_black_png(&home, "huge.png", 16_000);
        let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (8000, 8000, 2)}";
        let mut grid = File::create(home.path("huge.npy")).unwrap();
        grid.write_all(&[&b"\x93NUMPY\x01\0"[..], &[header.len() as u8, 0], header.as_bytes()].concat())
            .unwrap();
        grid.set_len(600_000_000).unwrap();
        for (megabytes, arguments, gigabytes) in [
            (2000, "render glider.rle --size 16000x16000 --warp swirl", 2.0..2.5),
            (2000, "render glider.rle --size 16000x16000 --view 0,0,16000x16000 -g 9", 4.3..4.6),
            (1000, "filter huge.png --warp swirl", 1.2..1.5),
            (1000, "filter photo.png --size 16000x16000", 1.0..1.2),
            (1000, "render glider.rle --palette huge.png", 1.2..1.5),
            (400, "filter photo.png --remap huge.npy", 0.5..0.7),
            (400, "render hexagons.rle --size 1x32768 --view 0,0,1x32768", 2.2..2.6),
        ] {
            let needed = refusal(&home, megabytes, &format!("{arguments} -o out.png"));
            assert!(needed.is_some_and(|needed| gigabytes.contains(&needed)), "{arguments}: {needed:?}");
            assert!(!home.path("out.png").exists());
        }
    }

    /// An allocation that is not counted would abort just below the least limit that suffices.
    #[test]
    fn each_stage_is_refused_until_it_fits() {
        let (home, _) = home_with_photo();
        write_black_png(&home, "large.png", 4096);
        home.write("glow.toml", "version = 1\n[glow]\non = true\nradius = 0.5");
        for (arguments, name) in [
            ("render glider.rle --size 4096x4096 --view 0,0,4096x4096 -g 1 --frames 1", "cells.gif"),
            ("render glider.rle --size 8192x512 --look glow.toml --warp rotate --frames 1", "glow.gif"),
            ("filter large.png", "photo.gif"),
        ] {
            let arguments = format!("{arguments} -o {name}");
            let refusals =
                (150..900).step_by(25).position(|megabytes| refusal(&home, megabytes, &arguments).is_none());
            assert!(refusals.is_some_and(|count| count > 0), "{arguments}: {refusals:?}");
            assert!(fs::metadata(home.path(name)).unwrap().len() > 0);
        }
    }
}

#[test]
fn set_changes_any_setting_and_an_exported_png_gives_its_look_back() {
    let (home, _) = home_with_photo();
    let render = "render glider.rle --size 96x64 -g 9";
    home.output(&format!("{render} -o a.png --look ember --set cells.shape=dot --set scan_lines.lines=20"));
    home.output(&format!("{render} -o b.png --look a.png"));
    home.output(&format!("{render} -o c.png --look ember"));
    let [a, b, c] = ["a.png", "b.png", "c.png"].map(|name| image::open(home.path(name)).unwrap());
    assert!(a == b && a != c);
    assert!(home.output("filter --help").contains("vignette.radius = 0 to 0.9"));
}

#[test]
fn without_opencl_a_kernel_is_an_error_and_a_foreign_one_is_refused() {
    let (home, _) = home_with_photo();
    let mut command =
        crate::command_line::without_opencl(&home, "filter photo.png -o out.png --kernel ripple");
    assert!(crate::command_line::complaint(&mut command, 1).contains("needs OpenCL"));
    assert!(!home.path("out.png").exists());
    home.write("theirs.toml", "version = 2\n[[stage]]\nkind = 'kernel'\nfile = 'theirs.cl'");
    let output = home.run("filter photo.png -o out.png --look theirs.toml --engine cpu");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("--trust"));
}

#[test]
fn a_look_s_kernel_needs_trust_however_its_path_is_spelled() {
    let (home, _) = home_with_photo();
    for file in ["./theirs.cl", "below//theirs.cl", "below/./theirs.cl"] {
        home.write("theirs.toml", &format!("version = 2\n[[stage]]\nkind = 'kernel'\nfile = '{file}'"));
        let mut command = home.command("filter photo.png -o out.png --look theirs.toml --engine cpu");
        let message = crate::command_line::complaint(&mut command, 1);
        assert!(message.contains("--trust"), "{file}: {message}");
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_runs_a_kernel_that_is_named_or_trusted() {
    let (home, _) = home_with_photo();
    home.write("flat.cl", "constant float RED = 1; // @slider 0 1\r\nfloat4 shade(image2d_t s, float2 p, float t) { return (float4)(RED, 0, 0, 1); }");
    home.write("theirs.toml", "version = 2\n[[stage]]\nkind = 'kernel'\nfile = 'flat.cl'");
    for (arguments, red) in [
        ("filter photo.png --kernel flat.cl --set kernel.values.RED=0.2", 51),
        ("render glider.rle --size 32 --look theirs.toml --trust", 255),
    ] {
        for engine in ["opencl", "auto", "cpu"] {
            home.output(&format!("{arguments} -o out.png --engine {engine}"));
            let picture = image::open(home.path("out.png")).unwrap().into_rgb8();
            assert!(picture.pixels().all(|pixel| pixel.0 == [red, 0, 0]), "{arguments} on {engine}");
        }
    }
    let file = String::from_utf8_lossy(&std::fs::read(home.path("out.png")).unwrap()).into_owned();
    assert!(file.contains("file = \"flat.cl\""), "the picture names the kernel, and not its folder");
}

#[test]
fn a_warning_from_deep_inside_reads_like_any_other() {
    let output = Home::new().run("render glider --look ember -o a.svg");
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.starts_with("lifelens: warning: an SVG file holds only the cells"), "{said}");
}

#[test]
fn a_kept_look_is_not_hidden_by_one_that_was_built_in_later() {
    let home = Home::new();
    std::fs::create_dir_all(home.path("config/lifelens/looks")).unwrap();
    home.write(
        "config/lifelens/looks/Noir.toml",
        "version = 2\ngrid_lines = false\ntheme.background = '#123456'",
    );
    home.output("render glider --look noir --size 64x64 -o a.png");
    assert_eq!(image::open(home.path("a.png")).unwrap().to_rgb8()[(0, 0)].0, [0x12, 0x34, 0x56]);
}

#[test]
fn a_picture_for_paper_has_its_pixels_and_says_how_large_it_is() {
    let (home, _) = home_with_photo();
    home.output("render glider --size A2 --dpi 10 -o a.png");
    let file = std::io::BufReader::new(std::fs::File::open(home.path("a.png")).unwrap());
    let reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(reader.info().size(), (165, 234));
    assert_eq!(reader.info().pixel_dims.map(|dots| [dots.xppu, dots.yppu]), Some([394; 2]));

    home.output("render glider --size letter --landscape --dpi 10 -o a.jpg");
    assert_eq!(picture(&home, "a.jpg").dimensions(), (110, 85));
    // A JFIF header gives its unit, which is 1 for inches, and then the density each way.
    assert_eq!(std::fs::read(home.path("a.jpg")).unwrap()[13..18], [1, 0, 10, 0, 10]);

    for (flags, wanted) in [
        ("--size a2", r#"width="420mm" height="594mm""#),
        ("--size A2", r#"viewBox="0 0 4961 7016""#),
        ("--size 200x100 --dpi 100", r#"width="50.8mm" height="25.4mm""#),
    ] {
        home.output(&format!("render glider {flags} -o a.svg"));
        assert!(home.read("a.svg").contains(wanted), "{flags}");
    }
    for (flags, status) in
        [("--size A7", 2), ("--dpi 0", 2), ("--landscape", 2), ("--size 9x9 --landscape", 1)]
    {
        assert_eq!(
            home.run(&format!("render glider {flags} -o b.png")).status.code(),
            Some(status),
            "{flags}"
        );
    }
}

#[test]
fn a_drawing_fills_a_poster_as_it_does_a_screen() {
    let (home, _) = home_with_photo();
    home.write("row.rle", "x = 20, y = 1\n20o!");
    home.output("render row.rle --size A2 -o a.svg");
    let svg = home.read("a.svg");
    let cell_pixels: f64 = svg.split_once("scale(").unwrap().1.split_once(')').unwrap().0.parse().unwrap();
    assert!(20.0 * cell_pixels > 0.75 * 4961.0, "{cell_pixels}");
}

#[test]
fn a_film_lasts_the_seconds_asked_for_and_a_loop_says_if_it_does_not() {
    let (home, _) = home_with_photo();
    let frames = |flags: &str| {
        let output = home.run(&format!("render glider --size 16x16 --fps 20 {flags} -o a.gif"));
        let file = std::io::BufReader::new(std::fs::File::open(home.path("a.gif")).unwrap());
        let count = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().count();
        (count, String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(frames("--seconds 0.45"), (9, String::new()));
    assert_eq!(frames("--seconds 0.45 --speed 50"), (9, String::new()));
    let (count, remark) = frames("--seconds 0.45 --loop");
    assert!(count == 8 && remark.contains("lasts 0.40 s"), "{count}: {remark}");
    for (flags, status) in
        [("--seconds 0", 2), ("--seconds nan", 2), ("--seconds 1 --frames 2", 2), ("--seconds 1e9", 1)]
    {
        assert_eq!(
            home.run(&format!("render glider {flags} -o b.gif")).status.code(),
            Some(status),
            "{flags}"
        );
    }
}

#[test]
fn a_view_of_a_photo_crops_it() {
    let (home, photo) = home_with_photo();
    home.output("render photo.png --view 5,7,30x100 -o a.png");
    assert!(picture(&home, "a.png") == image::imageops::crop_imm(&photo, 5, 7, 30, 34).to_image());
    assert_eq!(home.run("render photo.png --view 500,7,3x3 -o b.png").status.code(), Some(1));
}

#[test]
fn a_photo_gets_as_many_rows_of_large_pixels_as_are_asked_for() {
    let home = Home::new();
    let shades = |_, y: u32| Rgba([(y / 2) as u8, (y * 37) as u8, 0, 255]);
    RgbaImage::from_fn(512, 512, shades).save(home.path("a.png")).unwrap();
    for rows in [96, 150, 180, 200] {
        home.output(&format!("filter a.png --set pixel_size.rows={rows} -o b.png"));
        let art = picture(&home, "b.png");
        let edges = (1..512).filter(|&y| art[(0, y)] != art[(0, y - 1)]).count();
        assert_eq!(edges + 1, rows);
    }
}
