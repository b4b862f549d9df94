//! Hexagonal cells and dying cells.

use super::{at, draw, native, opencl};
use crate::frame::{Coverage, Values};
use crate::picture::{Image, Place, Viewport, pixel_count};
use crate::render::{Chain, Lens, Look, Subject};

fn hexagonal_lens(look: &Look, zoom: f64, subject: Subject) -> Lens {
    let centre = [Place::at(1 << 50).moved(0.3), Place::at(-7)];
    Lens::new(look, &Viewport { centre, zoom, is_hexagonal: true, ..Viewport::new([97, 61]) }, subject, 0.0)
}

/// Every coverage from 0 to 255, one in each cell.
fn every_state(chain: &mut Chain) -> Image {
    let look = Look::default().without_filters();
    let lens = Lens::new(&look, &Viewport { zoom: 1.0, ..Viewport::new([256, 2]) }, Subject::Unbounded, 0.0);
    let (lens, blocks) = (lens.clone().with_dying_cells(true), lens.blocks());
    let values = (0..pixel_count(blocks.size)).map(|block| (block % blocks.size[0] as usize) as u8).collect();
    chain.picture_of(&look, &lens, Coverage { blocks, values: Values::Host(values) }, false).unwrap()
}

#[test]
fn a_hexagon_is_drawn_where_the_pointer_finds_it() {
    let look = Look { grid_lines: false, ..Look::default().without_filters() };
    let lens = hexagonal_lens(&look, 23.0, Subject::Unbounded);
    let brightness = |picture: &Image, pixel| at(picture, pixel)[1];
    for pointer in [[48.5, 30.5], [0.5, 60.5], [96.5, 0.5], [0.5, 0.5], [96.5, 60.5]] {
        let cell = lens.cell_at(pointer).unwrap();
        let picture = draw(&mut native(), &look, &lens, &[cell], false);
        for (x, y) in (0..97).flat_map(|x| (0..61).map(move |y| (x, y))) {
            let is_under = lens.cell_at([f64::from(x) + 0.5, f64::from(y) + 0.5]) == Some(cell);
            assert!(
                if is_under {
                    brightness(&picture, [x, y]) > 110
                } else {
                    brightness(&picture, [x, y]) < 150
                },
                "{x} {y}"
            );
        }
    }
}

#[test]
fn the_six_neighbours_of_a_hexagonal_rule_surround_a_cell() {
    let view = Viewport { zoom: 20.0, is_hexagonal: true, ..Viewport::new([100, 100]) };
    let [x, y] = view.pixel_of([0, 0], [0.5; 2]);
    let around = [0, 1, 2, 3, 4, 5].map(|sixth| {
        let (sin, cos) = (f64::from(sixth) * std::f64::consts::FRAC_PI_3).sin_cos();
        view.cell_at([x + 11.0 * cos, y + 11.0 * sin])
    });
    assert_eq!(around, [[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]]);
}

#[test]
fn dying_cells_have_colours_of_their_own() {
    let picture = every_state(&mut native());
    let mut colours = [0, 1, 85, 170, 254, 255].map(|coverage| at(&picture, [coverage, 0])).to_vec();
    colours.dedup();
    assert_eq!(colours.len(), 6);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_draws_hexagons_and_dying_cells_alike() {
    assert!(every_state(&mut opencl()).pixels == every_state(&mut native()).pixels);
    let (look, far) = (Look::default().without_filters(), 1 << 50);
    let mut random = fastrand::Rng::with_seed(3);
    let cells: Vec<[i64; 2]> = (0..3000).map(|_| [far + random.i64(-60..60), random.i64(-60..60)]).collect();
    for zoom in [0.3, 1.0, 3.7, 17.0] {
        let lens = hexagonal_lens(&look, zoom, Subject::Grid { start: [far - 2, -40], end: [far + 50, -5] });
        let [wanted, found] =
            [native(), opencl()].map(|mut chain| draw(&mut chain, &look, &lens, &cells, false));
        assert!(found.pixels == wanted.pixels, "zoom {zoom}");
    }
}
