//! Every look and cell shape against a stored picture. `LIFELENS_STORE_PICTURES=1` stores them anew.

use std::path::Path;

use super::*;
use crate::picture::Viewport;
use crate::render::Choice as _;
use crate::render::stack::{CellShape, CellStyle, built_in_looks};

fn picture(look: &Look, is_hexagonal: bool) -> Image {
    let mut engine = crate::engine::native(Rule::default()).unwrap();
    let soup = crate::life::Soup::new(crate::life::Rect::centred(20, 12), 0.4, 5);
    engine.apply(&[crate::life::Edit::Soup(soup)]).unwrap();
    let (lens, mut chain) =
        (flat(look, Viewport { zoom: 7.0, is_hexagonal, ..Viewport::new([160, 100]) }), native());
    let pictures = (0..12).map(|_| {
        engine.advance(1, &Default::default()).unwrap();
        chain.picture_of(look, &lens, engine.survey(lens.blocks()).unwrap(), true).unwrap()
    });
    pictures.last().unwrap()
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
    let looks = built_in_looks().map(|(name, look)| (name.to_owned(), picture(&look, false)));
    let shapes = CellShape::ALL.iter().flat_map(|&shape| {
        let look = Look { cells: CellStyle { shape, gap: 0.15, ..CellStyle::default() }, ..Look::default() };
        [("square", false), ("hexagonal", true)].map(|(lattice, is_hexagonal)| {
            (format!("{}-on-{lattice}", shape.name()), picture(&look, is_hexagonal))
        })
    });
    let mut changed = Vec::new();
    for (name, found) in looks.chain(shapes) {
        let path = Path::new("tests/fixtures/pictures").join(format!("{name}.png"));
        if std::env::var_os("LIFELENS_STORE_PICTURES").is_some() {
            write(&found, &path);
        }
        let stored = crate::media::load_photo(&path).unwrap();
        // Processors round differently, which may tip a pixel to another colour of a palette.
        if found.size != stored.size
            || found.pixels.iter().zip(&stored.pixels).filter(|(a, b)| gap(**a, **b) > 2).count() > 40
        {
            for (picture, which) in [(&found, "found"), (&stored, "stored")] {
                write(picture, &Path::new("target/pictures").join(format!("{name}-{which}.png")));
            }
            changed.push(name);
        }
    }
    assert!(changed.is_empty(), "{changed:?} differ; both pictures of each are in target/pictures");
}
