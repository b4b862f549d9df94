mod cubes;
mod looks;
mod photos;
mod strips;

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use image::{AnimationDecoder, DynamicImage, ImageEncoder as _, RgbImage};

use super::*;
use crate::picture::{Colour, Image, Palette, Rgba};
use crate::render::Look;
use crate::render::stages::palette::Matching;

const RED: Rgba = [200, 40, 40, 255];
const BLUE: Rgba = [40, 80, 200, 255];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn error_text<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().unwrap())
}

/// Red on the left and blue on the right, as the photos among the fixtures are.
fn flag() -> DynamicImage {
    RgbImage::from_fn(32, 16, |x, _| image::Rgb(Colour::of(if x < 16 { RED } else { BLUE }).0)).into()
}

/// Allows each channel to be off by 4, for lossy formats and conversions of colour.
fn assert_near(pixel: Rgba, expected: Rgba, case: &str) {
    assert!((0..4).all(|n| pixel[n].abs_diff(expected[n]) <= 4), "{case}: {pixel:?}");
}

#[test]
fn every_kind_of_photo_opens_upright_whatever_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let deep = DynamicImage::from(flag().into_rgba16());
    let written =
        [("png", &deep), ("bmp", &flag()), ("gif", &flag()), ("webp", &flag())].map(|(kind, photo)| {
            let path = folder.path().join(format!("{kind}.rle"));
            photo.save_with_format(&path, image::ImageFormat::from_extension(kind).unwrap()).unwrap();
            path
        });
    let kept =
        ["cmyk.jpg", "on-its-side.jpg", "lossy.webp", "indexed.png"].map(|name| fixture("photos").join(name));
    for path in written.iter().chain(&kept) {
        let photo = load_photo(path).unwrap();
        let case = path.display().to_string();
        assert!(holds_pictures(path), "{case}");
        assert_eq!(photo.size, [32, 16], "{case}");
        assert_near(photo.pixels[2], RED, &case);
        assert_near(photo.pixels[29], BLUE, &case);
    }
}

#[test]
fn display_p3_is_converted_to_srgb() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut encoder = image::codecs::png::PngEncoder::new(file.as_file());
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    encoder.write_image(&[200, 100, 50, 77], 1, 1, image::ExtendedColorType::Rgba8).unwrap();
    assert_near(load_photo(file.path()).unwrap().pixels[0], [215, 93, 31, 77], "P3");
}

#[test]
fn a_broken_or_oversized_photo_is_refused_with_its_cause() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let refusal = |bytes: &[u8]| {
        fs::write(file.path(), bytes).unwrap();
        error_text(load_photo(file.path()))
    };
    let [jpeg, png] = ["photos/cmyk.jpg", "photos/indexed.png"].map(|name| fs::read(fixture(name)).unwrap());
    assert!(refusal(&jpeg[..jpeg.len() - 9]).contains("cut short"));
    assert!(refusal(&png[..png.len() - 20]).contains("damaged"));
    assert!(refusal(b"x = 3, y = 3").contains("not a PNG"));
    let mut huge = png;
    huge[16..24].copy_from_slice([30_000u32.to_be_bytes(); 2].as_flattened());
    let checksum = crc32fast::hash(&huge[12..29]);
    huge[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert!(refusal(&huge).contains("30000x30000"));
}

#[test]
fn every_kind_of_palette_file_is_read() {
    let expected = [Colour::of(RED), Colour::of(BLUE)];
    let adobe = [&[200, 40, 40, 40, 80, 200][..], &[0; 762], &[0, 2, 255, 255]].concat();
    let files: [&[u8]; 7] = [
        b"GIMP Palette\nName: Flag\nColumns: 2\nChannels: RGBA\n# note\n200  40  40 255\tRed 1\n40\t80\t200\n",
        b"\xef\xbb\xbfC82828\r\n#2850c8\r\n\r\n",
        b"JASC-PAL\r\n0100\r\n2\r\n200 40 40\r\n40 80 200 255\r\n",
        b"RIFF\x18\0\0\0PAL data\x0c\0\0\0\0\x03\x02\0\xc8\x28\x28\0\x28\x50\xc8\0",
        b"; paint.net Palette File\nFFC82828\n802850C8 ; half clear\n",
        &adobe,
        &fs::read(fixture("photos/indexed.png")).unwrap(),
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in files {
        fs::write(file.path(), bytes).unwrap();
        let (palette, warning) = load_palette(file.path()).unwrap();
        let case = String::from_utf8_lossy(bytes);
        assert_eq!(palette.colours(), expected, "{case}");
        assert_eq!(warning, None, "{case}");
    }
    assert_eq!(palette_file::parse(&adobe[..768], false).unwrap().0.colours().len(), 256);
}

#[test]
fn a_long_palette_is_reduced_and_a_broken_one_refused() {
    let long: String = (0..1000).map(|n| format!("{:06x}\n", n * 16_001)).collect();
    let (palette, warning) = palette_file::parse(long.as_bytes(), false).unwrap();
    assert_eq!(palette.colours().len(), Palette::MOST_COLOURS);
    assert!(warning.unwrap().contains("1000"));
    for (bytes, cause) in [
        (&b""[..], "not 0"),
        (b"GIMP Palette\n1 2 3\n1 2 300\n", "line 3"),
        (b"JASC-PAL\n0100\n9\n1 2 3\n", "promises 9"),
        (b"RIFF\0\0\0\0PAL data\xff\0\0\0\0\x03\xff\xff", "cut short"),
        ("\u{e9}\u{e9}\u{e9}\u{e9}".as_bytes(), "line 1"),
        (b"\0\x01\x02", "not a GIMP"),
    ] {
        assert!(error_text(palette_file::parse(bytes, false)).contains(cause), "{cause}");
    }
}

#[test]
fn a_grid_is_read_in_either_order_and_refused_in_any_other_form() {
    let npy = |kind: &str, order: &str, shape: &str, count: u8| {
        let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
        let values: Vec<u8> = (0..count).flat_map(|n| f32::from(n).to_le_bytes()).collect();
        npy::read(
            &[b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), &values].concat()[..],
        )
    };
    let by_rows = npy("<f4", "False", "2, 3, 2", 12).unwrap();
    assert_eq!(by_rows.size, [3, 2]);
    assert_eq!(by_rows.points[4], [8.0, 9.0]);
    assert_eq!(npy("<f4", "True", "2, 3, 2", 12).unwrap().points[4], [3.0, 9.0]);
    assert!(error_text(npy("<f8", "False", "2, 3, 2", 24)).contains("float32"));
    assert!(error_text(npy("<f4", "False", "2, 6", 12)).contains("(2,6)"));
    assert!(error_text(npy("<f4", "False", "9000, 9000, 2", 12)).contains("cut short"));
    assert!(error_text(npy("<f4", "False", "90000, 0, 2", 12)).contains("limits"));
    assert!(error_text(npy::read(&b"not a grid at all"[..])).contains("not a NumPy"));

    let big_endian = npy(">f4", "False", "1, 1, 2", 2).unwrap();
    assert_eq!(big_endian.points, [[0.0, f32::from_be_bytes(1f32.to_le_bytes())]]);
    let nested = "[".repeat(150);
    for shape in [&nested, "4294967296, 4294967296, 2", "0xffffffffff, 0xffffffffff, 2", "-1, 1, 2"] {
        assert!(error_text(npy("<f4", "False", shape, 12)).contains("header is damaged"), "{shape}");
    }
    assert!(error_text(npy::read(&b"\x93NUMPY\x02\0\xff\xff\xff\xff"[..])).contains("header is damaged"));
}

/// A red picture whose blue part grows by a pixel a frame.
fn frame(number: usize) -> Image {
    Image { size: [33, 17], pixels: (0..33 * 17).map(|n| if n <= number { BLUE } else { RED }).collect() }
}

fn save(path: &Path, look: &Look, frames: u32) -> anyhow::Result<()> {
    let settings = EncodeSettings {
        notes: vec![("Rule", "B3/S23".to_owned())],
        ..EncodeSettings::new([33, 17], frames, 25, look)
    };
    let mut numbers = 0..;
    save_frames(&settings, path, &mut || Ok(frame(numbers.next().unwrap())))
}

#[test]
fn a_png_is_indexed_in_the_palette_s_order_and_says_how_it_was_made() {
    let folder = tempfile::tempdir().unwrap();
    let mut look = Look::default();
    look.first_mut::<Matching>(true).colours =
        Palette::try_from([[0; 4], RED, BLUE, RED].map(Colour::of).to_vec()).unwrap();
    let path = folder.path().join("a.PNG");
    save(&path, &look, 1).unwrap();
    let mut reader = png::Decoder::new(BufReader::new(File::open(&path).unwrap())).read_info().unwrap();
    let note = |keyword: &str| {
        reader.info().utf8_text.iter().find(|note| note.keyword == keyword).unwrap().get_text().unwrap()
    };
    assert_eq!(note("Rule"), "B3/S23");
    assert_eq!(parse_look(&note("Look")).unwrap(), look);
    let mut indices = vec![0; 33 * 17];
    reader.next_frame(&mut indices).unwrap();
    // Four colours take two bits each.
    assert_eq!(indices[0], 0b10_01_01_01);
    assert_eq!(load_photo(&path).unwrap(), frame(0));
}

#[test]
fn gif_and_apng_hold_every_frame_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let [gif, apng] = ["a.gif", "a.apng"].map(|name| {
        save(&folder.path().join(name), &Look::default(), 3).unwrap();
        BufReader::new(File::open(folder.path().join(name)).unwrap())
    });
    let gif = image::codecs::gif::GifDecoder::new(gif).unwrap().into_frames();
    for frames in [gif, image::codecs::png::PngDecoder::new(apng).unwrap().apng().unwrap().into_frames()] {
        let frames = frames.collect_frames().unwrap();
        assert_eq!(frames.len(), 3);
        for (number, read) in frames.iter().enumerate() {
            assert_eq!(read.buffer().as_raw(), frame(number).pixels.as_flattened());
            assert_eq!(std::time::Duration::from(read.delay()).as_millis(), 40);
        }
    }
}

#[test]
fn a_gif_of_many_colours_stays_close_to_them() {
    let folder = tempfile::tempdir().unwrap();
    let picture = Image {
        size: [32, 32],
        pixels: (0..1024).map(|n| [(n % 32) as u8 * 2, (n / 32) as u8 * 2, 90, 255]).collect(),
    };
    let look = Look::default();
    let settings = EncodeSettings::new(picture.size, 1, 1, &look);
    save_frames(&settings, &folder.path().join("a.gif"), &mut || Ok(picture.clone())).unwrap();
    let saved = load_photo(&folder.path().join("a.gif")).unwrap();
    for (read, wanted) in saved.pixels.iter().zip(&picture.pixels) {
        assert!((0..4).all(|n| read[n].abs_diff(wanted[n]) <= 12), "{read:?} for {wanted:?}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_holds_every_frame() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["-a.mp4", "a b.webm"] {
        let path = folder.path().join(name);
        save(&path, &Look::default(), 3).unwrap();
        let mut decoder = std::process::Command::new("ffmpeg");
        let frames = decoder
            .arg("-i")
            .arg(&path)
            .args(["-f", "rawvideo", "-pix_fmt", "rgba", "-"])
            .output()
            .unwrap()
            .stdout;
        // The sides are padded to even numbers.
        assert_eq!(frames.len(), 3 * 34 * 18 * 4, "{name}");
        assert_near(frames.as_chunks().0[34 * 8 + 16], RED, name);
    }
}

#[test]
fn a_film_that_stops_halfway_leaves_the_old_file_and_nothing_else() {
    for medium in Medium::ALL.into_iter().filter(|medium| medium.is_film()) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a").with_extension(medium.extensions()[0]);
        fs::write(&path, "old").unwrap();
        let look = Look::default();
        let settings = EncodeSettings::new([33, 17], 5, 25, &look);
        let mut frames = (0..2).map(frame);
        let mut next_frame = || frames.next().ok_or_else(|| anyhow::anyhow!("cancelled"));
        let outcome = save_frames(&settings, &path, &mut next_frame);
        assert!(outcome.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
