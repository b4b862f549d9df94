//! Pictures that are large enough to be encoded in several strips, read back by other code than wrote them.

use super::*;
use crate::picture::Size;

/// Noise above and flat shapes below, so that strips are compressed in both ways.
fn mixed_picture(size: Size, colour: impl Fn(&mut fastrand::Rng) -> Rgba) -> Image {
    let mut random = fastrand::Rng::with_seed(1);
    let [width, height] = size.map(|side| side as usize);
    let mut pixels: Vec<Rgba> = (0..width * height).map(|_| colour(&mut random)).collect();
    for index in width * height / 2..width * height {
        pixels[index] = pixels[(index % width / 37 + index / width / 29) % pixels.len()];
    }
    Image { size, pixels }
}

fn saved(name: &str, picture: &Image, look: &Look, frames: u32) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let settings = EncodeSettings::new(picture.size, frames, 10, look);
    save_frames(&settings, &path, &mut || Ok(picture.clone())).unwrap();
    fs::read(path).unwrap()
}

/// Decodes a PNG file with every checksum checked.
fn png_pixels(file: &[u8]) -> Vec<u8> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.ignore_checksums(false);
    let mut reader = decoder.read_info().unwrap();
    reader.next_frame(&mut vec![0; reader.output_buffer_size().unwrap()]).unwrap();
    reader.finish().unwrap();
    image::load_from_memory(file).unwrap().into_rgba8().into_raw()
}

#[test]
fn a_png_in_strips_is_exact_in_every_layout() {
    for size in [[1, 1], [7, 3], [1021, 700]] {
        let opaque = mixed_picture(size, |random| [random.u8(..9), random.u8(..), 200, 255]);
        let translucent = mixed_picture(size, |random| random.u32(..).to_le_bytes());
        for picture in [opaque, translucent] {
            let file = saved("a.png", &picture, &Look::default(), 1);
            assert!(png_pixels(&file) == picture.pixels.as_flattened(), "{size:?}");
        }
        for count in [2, 3, 16, 17] {
            let colours: Vec<Colour> = (0..count).map(|shade| Colour([shade, 0, 9])).collect();
            let picture = mixed_picture(size, |random| random.choice(&colours).unwrap().opaque());
            let look = Look::of(Matching { colours: colours.try_into().unwrap(), ..Matching::default() });
            let file = saved("a.png", &picture, &look, 1);
            assert!(png_pixels(&file) == picture.pixels.as_flattened(), "{count} colours at {size:?}");
        }
    }
}

#[test]
fn every_frame_of_an_apng_in_strips_is_exact() {
    let picture = mixed_picture([700, 500], |random| [random.u8(..), 7, random.u8(..3), 255]);
    let file = std::io::Cursor::new(saved("a.apng", &picture, &Look::default(), 4));
    let frames = image::codecs::png::PngDecoder::new(file).unwrap().apng().unwrap().into_frames();
    let frames = frames.collect_frames().unwrap();
    assert_eq!(frames.len(), 4);
    assert!(frames.iter().all(|frame| frame.buffer().as_raw() == picture.pixels.as_flattened()));
}

#[test]
fn a_jpeg_in_strips_has_the_pixels_of_one_that_is_encoded_whole() {
    use libjpeg_turbo_rs::{PixelFormat, Subsampling};
    for size in [[1, 1], [9, 64], [9, 65], [203, 707], [32_768, 70]] {
        let picture = mixed_picture(size, |random| [random.u8(..), random.u8(..), random.u8(..), 255]);
        let [width, height] = size.map(|side| side as usize);
        let bytes = picture.pixels.as_flattened();
        let whole =
            libjpeg_turbo_rs::compress(bytes, width, height, PixelFormat::Rgba, 92, Subsampling::S444);
        let in_strips = saved("a.jpg", &picture, &Look::default(), 1);
        let [whole, in_strips] =
            [whole.unwrap(), in_strips].map(|file| image::load_from_memory(&file).unwrap());
        assert!(whole == in_strips, "{size:?}");
    }
}
