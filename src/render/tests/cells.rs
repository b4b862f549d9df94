//! What a picture of cells must show.

use super::{at, draw, gap, look, native};
use crate::picture::{Colour, Gradient, Place, Viewport};
use crate::render::{Chain, Choice as _, Lens, Look, Shape, Subject, Theme, dials};

on_both!(
    cells_are_crisp_and_every_pixel_of_a_wide_picture_is_drawn,
    ages_and_trails_move_with_steps_and_follow_a_pan,
    a_lone_cell_shows_however_far_out,
    a_bounded_grid_has_its_edge_just_outside,
    glow_lights_the_surroundings_only,
);

fn flat(look: &Look, view: Viewport) -> Lens {
    Lens::new(look, &view, Subject::Unbounded, 0.0)
}

fn cells_are_crisp_and_every_pixel_of_a_wide_picture_is_drawn(chain: &mut Chain) {
    let look = look(|look| look.theme = Theme::named("classic").unwrap());
    let far = 1 << 55;
    let view = Viewport {
        size: [203, 37],
        centre: [Place::at(far), Place::at(-far).moved(0.3)],
        zoom: 5.3,
        is_hexagonal: false,
    };
    let cells = [view.cell_at([0.5, 0.5]), view.cell_at([202.5, 36.5]), [far, -far]];
    let picture = draw(chain, &look, &flat(&look, view), &cells, false);
    for (x, y) in (0..203).flat_map(|x| (0..37).map(move |y| (x, y))) {
        let lives = cells.contains(&view.cell_at([x, y].map(|along| f64::from(along) + 0.5)));
        assert_eq!(at(&picture, [x, y]), if lives { [37, 52, 54, 255] } else { [125, 173, 207, 255] });
    }
}

fn ages_and_trails_move_with_steps_and_follow_a_pan(chain: &mut Chain) {
    let [black, red, green, blue, white, grey] =
        [0x000000, 0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0x676767].map(Colour::hex);
    // Ages 0, 1 and 4 fall on the stops. Halfway along, a trail has 43.5% of its lightness.
    let theme = Theme {
        background: black,
        ages: Gradient { stops: vec![(0.0, red), (0.5, green), (1.0, blue)] },
        age_span: 4.0,
        trails: Gradient { stops: vec![(0.0, white)] },
        trail_length: 2.0,
    };
    let look = look(|look| look.theme = theme);
    let mut view = Viewport::new([64, 64]);
    let mut shown = |view: Viewport, cells: &[[i64; 2]], stepped: bool| {
        let picture = draw(chain, &look, &flat(&look, view), cells, stepped);
        [[0, 0], [1, 0], [2, 0]]
            .map(|cell| Colour::of(at(&picture, view.corner_of(cell).map(|along| along as u32 + 2))))
    };
    assert_eq!(shown(view, &[[0, 0], [1, 0], [2, 0]], false), [red; 3]);
    assert_eq!(shown(view, &[[0, 0], [1, 0]], false), [red, red, black], "an erased cell leaves no trail");
    assert_eq!(shown(view, &[[0, 0]], true), [green, white, black]);
    view.pan([-17.0, 9.0]);
    assert_eq!(shown(view, &[[0, 0]], false), [green, white, black], "a pan is no step");
    assert_eq!(shown(view, &[[0, 0], [2, 0]], true)[1..], [grey, red]);
    assert_eq!(shown(view, &[[0, 0], [2, 0]], true)[1..], [black, green]);
    assert_eq!(shown(view, &[[0, 0]], true), [blue, black, white]);
    chain.forget();
    let picture = draw(chain, &look, &flat(&look, view), &[], true);
    assert!(picture.pixels.iter().all(|&pixel| pixel == black.opaque()));
}

fn a_lone_cell_shows_however_far_out(chain: &mut Chain) {
    let look = look(|_| {});
    for zoom in [1.0, 0.3, 0.01, 1e-7, Viewport::FARTHEST_ZOOM] {
        chain.forget();
        let picture =
            draw(chain, &look, &flat(&look, Viewport { zoom, ..Viewport::new([31, 20]) }), &[[3, -2]], false);
        assert!(
            picture.pixels.iter().any(|&pixel| gap(pixel, look.theme.background.opaque()) > 12),
            "at {zoom}"
        );
    }
}

fn a_bounded_grid_has_its_edge_just_outside(chain: &mut Chain) {
    let look = look(|_| {});
    let lens =
        Lens::new(&look, &Viewport::new([64, 64]), Subject::Grid { start: [-2, -2], end: [2, 2] }, 0.0);
    let picture = draw(chain, &look, &lens, &[], false);
    let [outside, edge, first, last, far_edge] =
        [14, 15, 16, 47, 48].map(|x| Colour::of(at(&picture, [x, 30])));
    assert_eq!(
        [outside, first, last, far_edge],
        [look.theme.outside(), look.theme.background, look.theme.background, edge]
    );
    assert!(edge.lab()[0] > 25.0);
}

fn glow_lights_the_surroundings_only(chain: &mut Chain) {
    let look = look(|look| (look.glow.on, look.glow.radius) = (true, 8.0));
    let picture = draw(chain, &look, &flat(&look, Viewport::new([129, 101])), &[[0, 0]], false);
    let [near, farther, far] =
        [73, 78, 128].map(|x| gap(at(&picture, [x, 54]), look.theme.background.opaque()));
    assert!(near > farther && farther > 0 && far == 0, "{near} {farther} {far}");
}

#[test]
fn painting_lands_under_the_pointer_through_every_warp() {
    let (start, end) = ([-12, -8], [12, 8]);
    for (&shape, subject) in Shape::ALL
        .iter()
        .flat_map(|shape| [(shape, Subject::Unbounded), (shape, Subject::Grid { start, end })])
    {
        let look = look(|look| {
            look.theme = Theme::named("plain").unwrap();
            look.warp.choose(shape);
            (look.warp.shading, look.warp.spin) = (0.0, 10.0);
        });
        let mut view = Viewport::fitted([160, 120], start, end, 32.0);
        view.pan([7.0, -4.0]);
        let lens = Lens::new(&look, &view, subject, 1.5);
        let mut painted = 0;
        for pixel in (0..14).map(|n| [41 + 6 * n, 96 - 37 * n % 45]) {
            let under = |offset: [f64; 2]| {
                lens.cell_at([0, 1].map(|axis| f64::from(pixel[axis]) + 0.5 + offset[axis]))
            };
            // On the border of two cells, a pixel shows both.
            let is_inside = |cell: &[i64; 2]| {
                [[-0.6, -0.6], [0.6, 0.6], [0.6, -0.6], [-0.6, 0.6]]
                    .iter()
                    .all(|&offset| under(offset) == Some(*cell))
            };
            let is_on_grid =
                |cell: &[i64; 2]| (0..2).all(|axis| (start[axis]..end[axis]).contains(&cell[axis]));
            if let Some(cell) = under([0.0; 2]).filter(is_inside).filter(is_on_grid) {
                assert!(
                    at(&draw(&mut native(), &look, &lens, &[cell], false), pixel)[0] > 150,
                    "{shape:?} {subject:?} {pixel:?}"
                );
                painted += 1;
            }
        }
        assert!(painted > 0, "{shape:?} {subject:?}");
    }
}

#[test]
fn nothing_lies_under_the_pointer_beside_a_globe() {
    let lens = flat(&look(|look| look.warp.choose(Shape::Globe)), Viewport::new([200, 100]));
    assert_eq!(lens.cell_at([5.0, 50.0]), None);
    assert!(lens.cell_at([100.0, 50.0]).is_some());
}

#[test]
fn every_built_in_look_draws_at_extremes_of_size_and_zoom() {
    let subjects = [Subject::Unbounded, Subject::Grid { start: [0, 0], end: [1, 60_000] }];
    for ((name, look), subject) in
        Look::built_in().flat_map(|look| subjects.map(|subject| (look.clone(), subject)))
    {
        assert_eq!(dials::check_ranges(&look), Ok(()), "{name}");
        let mut chain = native();
        for (size, zoom) in [
            ([1, 1], Viewport::CLOSEST_ZOOM),
            ([70, 3], Viewport::FARTHEST_ZOOM),
            ([0, 5], 1.0),
            ([2, 33], 0.7),
        ] {
            let lens = Lens::new(&look, &Viewport { zoom, ..Viewport::new(size) }, subject, 1e6);
            let picture = draw(&mut chain, &look, &lens, &[[0, 0]], true);
            assert!(
                picture.size == size && picture.pixels.iter().all(|pixel| pixel[3] == 255),
                "{name} at {size:?}"
            );
        }
    }
}
