//! Every look and cell shape against a stored picture.
//!
//! `LIFELENS_STORE_PICTURES=1` stores them anew. Such a run compares nothing, so it fails.

use std::path::{Path, PathBuf};

use super::*;
use crate::picture::Viewport;
use crate::render::Choice as _;
use crate::render::stack::{CellShape, CellStyle, built_in_looks};

/// Processors round differently, which may tip a pixel to another colour of a palette. So this many pixels may
/// differ by more than `TOLERANCE` in a channel.
const MAX_STRAY_PIXELS: usize = 40;
const TOLERANCE: u8 = 2;

/// A small soup after twelve steps, each of which is drawn so that ages and trails build up.
fn picture(look: &Look, is_hexagonal: bool) -> Image {
    let mut engine = crate::engine::native(Rule::default()).unwrap();
    let soup = crate::life::Soup::new(crate::life::Rect::centred(20, 12), 0.4, 5);
    engine.apply(&[crate::life::Edit::Soup(soup)]).unwrap();
    let frame_plan = life_lens(
        look,
        Viewport {
            zoom: 7.0,
            tiling: if is_hexagonal { crate::picture::Tiling::Hexagons } else { Default::default() },
            ..Viewport::new([160, 100])
        },
    );
    let mut pipeline = native();
    let mut picture = Image::default();
    for _ in 0..12 {
        engine.advance(1, &Default::default()).unwrap();
        let coverage = engine.survey(frame_plan.blocks()).unwrap();
        picture = pipeline.picture_of(look, &frame_plan, coverage, true).unwrap();
    }
    picture
}

/// Each built-in look, and each cell shape on both lattices, with the name of its file.
fn named_pictures() -> Vec<(String, Image)> {
    let mut pictures = Vec::new();
    for (name, look) in built_in_looks() {
        pictures.push((name.to_owned(), picture(&look, false)));
    }
    for &shape in CellShape::ALL {
        let look = Look { cells: CellStyle { shape, gap: 0.15, ..CellStyle::default() }, ..Look::default() };
        for (lattice, is_hexagonal) in [("square", false), ("hexagonal", true)] {
            pictures.push((format!("{}-on-{lattice}", shape.name()), picture(&look, is_hexagonal)));
        }
    }
    pictures
}

fn stored_path(name: &str) -> PathBuf {
    Path::new("tests/fixtures/pictures").join(format!("{name}.png"))
}

fn are_alike(found: &Image, stored: &Image) -> bool {
    found.size == stored.size && found.count_differing(stored, TOLERANCE) <= MAX_STRAY_PIXELS
}

fn write(picture: &Image, path: &Path) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    image::save_buffer(
        path,
        picture.pixels.as_flattened(),
        picture.size[0],
        picture.size[1],
        image::ColorType::Rgba8,
    )
    .unwrap();
}

#[test]
fn every_look_and_shape_is_as_it_was_stored() {
    let pictures = named_pictures();
    if std::env::var_os("LIFELENS_STORE_PICTURES").is_some() {
        for (name, picture) in &pictures {
            write(picture, &stored_path(name));
        }
        panic!(
            "stored {} pictures and compared none; look them over, then run without LIFELENS_STORE_PICTURES",
            pictures.len()
        );
    }
    let evidence = Path::new("target/pictures");
    let mut changed = Vec::new();
    for (name, found) in pictures {
        let stored = crate::media::load_photo(&stored_path(&name)).unwrap();
        if !are_alike(&found, &stored) {
            write(&found, &evidence.join(format!("{name}-found.png")));
            write(&stored, &evidence.join(format!("{name}-stored.png")));
            changed.push(name);
        }
    }
    assert!(changed.is_empty(), "{changed:?} differ; both pictures of each are in target/pictures");
}
