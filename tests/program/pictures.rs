//! `render` and `filter`.

use std::collections::HashSet;

use image::{AnimationDecoder as _, Rgba, RgbaImage};

use super::Home;

fn home_with_photo() -> (Home, RgbaImage) {
    let (home, mut random) = (Home::new(), fastrand::Rng::with_seed(5));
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
    assert_eq!(
        (two.dimensions(), colours),
        ((30, 20), [&[0x10, 0x20, 0x30][..], &[0xf0, 0xe0, 0xd0]].into())
    );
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
        ("render photo.png -o out.png", 1, "lifelens filter"),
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
