//! Kinds of photo and palette that are easily misread. The files are made here, byte by byte.

use super::*;

fn opened(bytes: &[u8]) -> anyhow::Result<(Image, Option<Dpi>)> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), bytes).unwrap();
    load_photo_with_dpi(file.path())
}

/// A TIFF file of two pixels side by side in one strip. Every tag holds shorts, but for the resolutions, which are
/// fractions.
fn tiff(tags: &[(u16, &[u16])], strip: &[u8]) -> Vec<u8> {
    let length = [strip.len() as u16];
    let mut tags = [&[(256, &[2][..]), (257, &[1]), (273, &[8]), (279, &length)], tags].concat();
    tags.sort();
    let mut bytes = [b"II*\0\0\0\0\0", strip, &vec![0; strip.len() % 2]].concat();
    let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
    for (tag, values) in tags {
        let is_resolution = matches!(tag, 282 | 283);
        let kind: u16 = if is_resolution { 5 } else { 3 };
        let count = if is_resolution { 1 } else { values.len() as u32 };
        let mut value: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        if value.len() > 4 {
            let place = bytes.len() as u32;
            // A value that does not fit in its entry lies elsewhere, and the entry holds its place.
            bytes.extend(value);
            value = place.to_le_bytes().to_vec();
        }
        value.resize(4, 0);
        directory
            .extend([&tag.to_le_bytes()[..], &kind.to_le_bytes(), &count.to_le_bytes(), &value].concat());
    }
    let place = bytes.len() as u32;
    bytes[4..8].copy_from_slice(&place.to_le_bytes());
    [bytes, directory, vec![0; 4]].concat()
}

#[test]
fn every_kind_of_tiff_has_its_colours() {
    const BITS: u16 = 258;
    const MODEL: u16 = 262;
    const SAMPLES: u16 = 277;
    const EXTRA: u16 = 338;
    let grey = |value: u8| [value, value, value, 255];
    let floats = [0.2_f32, 1.5].map(f32::to_le_bytes);
    let map = [200, 40, 40, 80, 40, 200].map(|value| value * 257);
    let ycbcr = [(BITS, &[8; 3][..]), (MODEL, &[6]), (SAMPLES, &[3]), (530, &[1, 1])];
    let premultiplied = [(BITS, &[8; 4][..]), (MODEL, &[2]), (SAMPLES, &[4]), (EXTRA, &[1])];
    let with_alpha = [(BITS, &[8; 2][..]), (MODEL, &[1]), (SAMPLES, &[2]), (EXTRA, &[2])];
    for (case, bytes, expected) in [
        ("indexed", tiff(&[(BITS, &[1]), (MODEL, &[3]), (320, &map)], &[0x40]), [RED, BLUE]),
        ("4 bits", tiff(&[(BITS, &[4]), (MODEL, &[1])], &[0x3f]), [grey(51), grey(255)]),
        ("16 bits", tiff(&[(BITS, &[16]), (MODEL, &[1])], &[51, 51, 0, 0]), [grey(51), grey(0)]),
        (
            "floats",
            tiff(&[(BITS, &[32]), (MODEL, &[1]), (339, &[3])], floats.as_flattened()),
            [grey(51), grey(255)],
        ),
        ("grey and alpha", tiff(&with_alpha, &[90, 30, 7, 255]), [[90, 90, 90, 30], grey(7)]),
        ("YCbCr", tiff(&ycbcr, &[88, 101, 208, 60, 128, 128]), [RED, grey(60)]),
        ("premultiplied", tiff(&premultiplied, &[40, 8, 8, 51, 9, 9, 9, 255]), [[200, 40, 40, 51], grey(9)]),
        // The end of a line, and the codes for one white pixel and one black.
        (
            "Group 3",
            tiff(&[(BITS, &[1]), (259, &[3]), (MODEL, &[0])], &[0, 0x11, 0xd0]),
            [grey(255), grey(0)],
        ),
    ] {
        let (photo, _) = opened(&bytes).unwrap_or_else(|error| panic!("{case}: {error:#}"));
        for (&pixel, expected) in photo.pixels.iter().zip(expected) {
            assert_near(pixel, expected, case);
        }
        assert!(opened(&bytes[..bytes.len() - 20]).is_err(), "{case}");
    }
    assert!(
        error_text(opened(&tiff(&[(BITS, &[8]), (MODEL, &[1]), (339, &[2])], &[1, 2]))).contains("signed")
    );

    let turned =
        [(BITS, &[8][..]), (MODEL, &[1]), (274, &[6]), (282, &[300, 0, 1, 0]), (283, &[150, 0, 1, 0])];
    let (photo, dpi) = opened(&tiff(&turned, &[1, 2])).unwrap();
    assert_eq!(photo.size, [1, 2]);
    assert_eq!(dpi, Some([150.0, 300.0]));
}

/// The pixel that is read from a PNG file with these chunks and this one stored pixel, of three bytes or six.
fn png_with(chunks: &[(&[u8; 4], &[u8])], pixel: &[u8]) -> Rgba {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(if pixel.len() == 6 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    let mut writer = encoder.write_header().unwrap();
    for (name, data) in chunks {
        writer.write_chunk(png::chunk::ChunkType(**name), data).unwrap();
    }
    writer.write_image_data(pixel).unwrap();
    writer.finish().unwrap();
    opened(&bytes).unwrap().0.pixels[0]
}

#[test]
fn a_png_s_colour_chunks_count_in_their_order_of_rank() {
    let [linear, usual] = [100_000_u32, 45_455].map(u32::to_be_bytes);
    let p3 = [31_270_u32, 32_900, 68_000, 32_000, 26_500, 69_000, 15_000, 6000].map(u32::to_be_bytes);
    // By the sRGB formula, 55 out of 255 in linear light is 128, and 100 out of 65,535 is 5.
    assert_near(png_with(&[(b"gAMA", &linear)], &[55; 3]), [128, 128, 128, 255], "gAMA");
    assert_eq!(png_with(&[(b"gAMA", &linear)], &[0, 100, 0, 100, 0, 100]), [5, 5, 5, 255]);
    assert_eq!(png_with(&[(b"gAMA", &usual)], &[9, 55, 200]), [9, 55, 200, 255]);
    assert_eq!(png_with(&[(b"sRGB", &[0]), (b"gAMA", &linear)], &[55; 3]), [55, 55, 55, 255]);
    assert_near(
        png_with(&[(b"cICP", &[1, 8, 0, 1]), (b"sRGB", &[0])], &[55; 3]),
        [128, 128, 128, 255],
        "cICP",
    );
    assert_near(png_with(&[(b"cICP", &[1, 13, 0, 0])], &[16, 235, 16]), [0, 255, 0, 255], "narrow");
    for chunk in [(b"cICP", &[12, 13, 0, 1][..]), (b"cHRM", p3.as_flattened())] {
        assert_near(png_with(&[chunk], &[200, 100, 50]), [215, 93, 31, 255], "Display P3");
    }
}

#[test]
fn dots_to_an_inch_are_saved_and_read() {
    let folder = tempfile::tempdir().unwrap();
    let look = Look::default();
    for (name, mark) in
        [("a.png", &b"pHYs\0\0\x2e\x23\0\0\x17\x12\x01"[..]), ("a.jpg", b"\x01\x01\x2c\0\x96")]
    {
        let path = folder.path().join(name);
        let settings =
            EncodeSettings { dpi: Some([300.0, 150.0]), ..EncodeSettings::new([33, 17], 1, 1, &look) };
        save_frames(&settings, &path, &mut || Ok(frame(0))).unwrap();
        assert!(fs::read(&path).unwrap().windows(mark.len()).any(|bytes| bytes == mark), "{name}");
        assert_eq!(load_photo_with_dpi(&path).unwrap().1.unwrap().map(f64::round), [300.0, 150.0]);
    }
}

#[test]
fn clear_entries_are_no_colours_and_any_line_end_will_do() {
    let adobe = [&[200, 40, 40, 0, 0, 0, 40, 80, 200][..], &[0; 759], &[0, 3, 0, 1]].concat();
    let swatch = |colour: Rgba| {
        let floats = [0, 1, 2].map(|n| (f32::from(colour[n]) / 255.0).to_be_bytes());
        [b"\0\x01\0\0\0\x16\0\x01\0\0RGB ", floats.as_flattened(), b"\0\x02"].concat()
    };
    let swatches = [b"ASEF\0\x01\0\0\0\0\0\x03\xc0\x02\0\0\0\0".to_vec(), swatch(RED), swatch(BLUE)].concat();
    let wide: Vec<u8> = "\u{feff}c82828\r\n2850c8".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 8] = [
        b"GIMP Palette\rChannels: RGBA\r0 0 0 0 Clear\r200 40 40 255\r40 80 200 9\r",
        b"GIMP Palette\n200 40 40 0\n40 80 200 1\n",
        b"JASC-PAL\n0100\n3\n200 40 40 255\n1 2 3 0\n40 80 200 255\n",
        b"JASC-PAL\n0100\n2\n200 40 40 0\n40 80 200 0\n",
        b"00FFFFFF\rFFC82828\r2850c8",
        &adobe,
        &swatches,
        &wide,
    ];
    for (number, bytes) in files.into_iter().enumerate() {
        let (palette, _) = palette_file::parse(bytes, false).unwrap();
        assert_eq!(palette.colours(), [RED, BLUE].map(Colour::of), "{number}");
    }
    assert!(error_text(palette_file::parse(&swatches[..50], false)).contains("Swatch Exchange"));
}

#[test]
fn a_vga_palette_is_brightened_with_a_warning_and_a_nes_one_is_read() {
    let table = [0, 21, 63].repeat(256);
    let (palette, warning) = palette_file::parse(&table, false).unwrap();
    assert_eq!(palette.colours()[0], Colour([0, 85, 255]));
    assert!(warning.unwrap().contains("VGA"));
    assert_eq!(palette_file::parse(&table, true).unwrap().0.colours()[0], Colour([0, 21, 63]));
    for copies in [64, 512] {
        let (palette, warning) = palette_file::parse(&[0, 30, 116].repeat(copies), false).unwrap();
        assert_eq!(palette.colours(), [Colour([0, 30, 116]); 64]);
        assert_eq!(warning, None);
    }
}
