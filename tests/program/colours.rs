//! Photos and videos whose values are not plain sRGB: HDR, wide colour, inks, HEIC and AVIF.

use std::fs::{self, File};
use std::path::Path;

use image::RgbaImage;

use super::Home;

pub type Stripes = [[u8; 3]; 6];

/// What most of the fixtures show.
pub const BARS: Stripes =
    [[200, 40, 40], [40, 170, 60], [40, 70, 200], [128, 128, 128], [224, 172, 140], [240, 240, 240]];
/// The bars with white at 203 nits, by the curve in the manual. Only the red and the last two pass its knee.
const TONE_MAPPED_BARS: Stripes =
    [[198, 40, 40], [40, 170, 60], [40, 70, 197], [128, 128, 128], [213, 164, 133], [219, 219, 219]];
/// What LittleCMS makes of the inks in the fixtures.
const PRINTED: Stripes =
    [[29, 174, 239], [236, 29, 140], [29, 165, 28], [144, 142, 143], [27, 19, 131], [255, 255, 255]];

pub fn home_with(names: &[&str]) -> Home {
    let home = Home::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/colours");
    for name in names {
        fs::copy(folder.join(name), home.path(name)).unwrap();
    }
    home
}

/// The first frame as the program reads it, which must cause no warning.
pub fn opened(home: &Home, name: &str) -> RgbaImage {
    let output = home.run(&format!("filter {name} --frames 1 -o opened.png"));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{name}");
    let picture = image::open(home.path("opened.png")).unwrap().into_rgba8();
    fs::remove_file(home.path("opened.png")).unwrap();
    picture
}

pub fn assert_near(found: &[u8], expected: &[u8], tolerance: u8, case: &str) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(*expected) <= tolerance);
    assert!(is_near, "{case}: {found:?} for {expected:?}");
}

pub fn assert_stripes(picture: &RgbaImage, expected: Stripes, tolerance: u8, case: &str) {
    for (number, colour) in (0..).zip(expected) {
        let centre = (2 * number + 1) * picture.width() / 12;
        assert_near(&picture[(centre, picture.height() / 2)].0, &colour, tolerance, case);
    }
}

fn fixture(name: &str) -> RgbaImage {
    opened(&home_with(&[name]), name)
}

/// The picture that a row of sixteen-bit greys in BT.2020 becomes, under this transfer curve of H.273.
fn greys(transfer: u8, signals: &[f64]) -> Vec<u8> {
    let home = Home::new();
    let mut encoder = png::Encoder::new(File::create(home.path("a.png")).unwrap(), signals.len() as u32, 1);
    encoder.set_depth(png::BitDepth::Sixteen);
    let mut writer = encoder.write_header().unwrap();
    writer.write_chunk(png::chunk::cICP, &[9, transfer, 0, 1]).unwrap();
    let samples = signals.iter().flat_map(|signal| ((signal * 65535.0).round() as u16).to_be_bytes());
    writer.write_image_data(&samples.collect::<Vec<u8>>()).unwrap();
    writer.finish().unwrap();
    opened(&home, "a.png").pixels().map(|pixel| pixel[1]).collect()
}

#[test]
fn an_hdr_picture_is_tone_mapped() {
    // Eight bits of PQ are coarse, which shows in the dark channels of strong colours.
    for name in ["hdr-pq.png", "hdr-pq-icc.png"] {
        assert_stripes(&fixture(name), TONE_MAPPED_BARS, 6, name);
    }
}

#[test]
fn pq_and_hlg_agree_on_grey_and_white_and_no_highlight_is_clipped() {
    // ITU-R BT.2408 gives these signals for black, a grey card of 26 nits, and white. 26/203 is 100 in sRGB.
    assert_near(&greys(16, &[0.0, 0.38, 0.58]), &[0, 100, 225], 1, "PQ");
    assert_near(&greys(18, &[0.0, 0.38, 0.75]), &[0, 100, 225], 1, "HLG");
    // These are 400, 1,000, 2,000 and 10,000 nits.
    let highlights = greys(16, &[0.6526, 0.7518, 0.8274, 1.0]);
    assert!(highlights.is_sorted_by(|dimmer, brighter| dimmer < brighter), "{highlights:?}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_hdr_video_is_tone_mapped_as_a_picture_is() {
    for name in ["hdr-pq.webm", "hdr-hlg.mov"] {
        assert_stripes(&fixture(name), TONE_MAPPED_BARS, 4, name);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_display_p3_video_is_converted() {
    assert_stripes(&fixture("display-p3.mp4"), BARS, 4, "P3");
}

#[test]
fn a_deep_tiff_is_converted_before_it_is_rounded() {
    // The samples are 100 out of 65,535 in linear light, which is 5 in sRGB and would round to 0 in eight bits.
    assert_eq!(fixture("linear.tif")[(0, 0)].0, [5, 5, 5, 255]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_libheif_the_error_says_what_to_install() {
    let home = home_with(&["photo.heic"]);
    // The loader stops at the first file of this name, although it is no library.
    home.write("libheif.so.1", "");
    let mut command = home.command("filter photo.heic -o a.png");
    let output = command.env("LD_LIBRARY_PATH", home.path("")).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && complaint.contains("libheif1"), "{complaint}");
}

#[test]
fn inks_follow_their_profile() {
    for name in ["cmyk.jpg", "ycck.jpg", "cmyk.tif"] {
        assert_stripes(&fixture(name), PRINTED, 6, name);
    }
}

#[test]
#[ignore = "needs libheif"]
fn heic_and_avif_open_wherever_a_photo_does() {
    let home = home_with(&["photo.heic", "photo.avif"]);
    for name in ["photo.heic", "photo.avif"] {
        home.output(&format!("filter {name} -o from-{name}/"));
        let picture = image::open(home.path(&format!("from-{name}/photo.png"))).unwrap().into_rgba8();
        assert_stripes(&picture, BARS, 4, name);
        assert_eq!(
            home.output(&format!("cells {name}")),
            home.output(&format!("cells from-{name}/photo.png"))
        );

        home.output(&format!("filter from-{name}/photo.png --palette {name} -o {name}.png"));
        assert_stripes(&opened(&home, &format!("{name}.png")), BARS, 12, name);
    }
}

#[test]
#[ignore = "needs libheif"]
fn a_phone_s_heic_is_whole_upright_and_in_srgb() {
    for (name, expected) in [("phone.heic", BARS), ("hdr-pq.heic", TONE_MAPPED_BARS)] {
        let picture = fixture(name);
        assert_eq!(picture.dimensions(), (192, 100), "{name}");
        assert_stripes(&picture, expected, 6, name);
        assert_near(&picture[(16, 92)].0, &[0, 0, 0, 255], 4, name);
    }
}

#[test]
#[ignore = "needs libheif"]
fn an_avif_s_premultiplied_alpha_does_not_darken_it() {
    let picture = fixture("premultiplied.avif");
    assert_near(&picture[(8, 8)].0, &[200, 40, 40, 255], 4, "opaque");
    assert_near(&picture[(56, 8)].0, &[200, 40, 40, 102], 4, "translucent");
}

#[test]
#[ignore = "needs libheif"]
fn a_heic_that_is_cut_short_is_refused() {
    let home = home_with(&["phone.heic"]);
    let bytes = fs::read(home.path("phone.heic")).unwrap();
    for length in [20, 300, bytes.len() - 300] {
        fs::write(home.path("cut.heic"), &bytes[..length]).unwrap();
        let output = home.run("filter cut.heic -o cut.png");
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && complaint.contains("damaged"), "{length}: {complaint}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_colour_table_agrees_with_ffmpeg() {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(1);
    let entries: String =
        (0..729).map(|_| format!("{} {} {}\n", random.f32(), random.f32(), random.f32())).collect();
    home.write("a.cube", &format!("LUT_3D_SIZE 9\n{entries}"));
    image::RgbImage::from_fn(90, 60, |_, _| [(); 3].map(|()| random.u8(..)).into())
        .save(home.path("a.png"))
        .unwrap();
    home.output("filter a.png --set lut.file=a.cube -o ours.png");
    let arguments = "-v error -i a.png -vf lut3d=a.cube:interp=tetrahedral theirs.png";
    assert!(
        std::process::Command::new("ffmpeg")
            .args(arguments.split(' '))
            .current_dir(home.path(""))
            .status()
            .unwrap()
            .success()
    );
    let [ours, theirs] =
        ["ours.png", "theirs.png"].map(|name| image::open(home.path(name)).unwrap().into_rgb8());
    // ffmpeg rounds down.
    assert!(ours.iter().zip(theirs.iter()).all(|(ours, theirs)| ours.abs_diff(*theirs) <= 1));
}
