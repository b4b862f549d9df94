//! What a picture of cells must show.

use super::*;
use crate::picture::{Colour, Gradient, Place};
use crate::render::stack::{CellShape, CellStyle, built_in_looks, surprise};
use crate::render::{Choice as _, Shape, Stage, Theme};

on_both!(
    cells_are_crisp_and_every_pixel_of_a_wide_picture_is_drawn,
    ages_and_trails_move_with_steps_and_follow_a_pan,
    a_lone_cell_shows_however_far_out,
    far_out_a_wire_is_bright_and_a_field_still_shows_its_density,
    every_tenth_grid_line_is_bold_under_every_shape,
    a_bounded_grid_has_its_edge_just_outside,
    the_mean_light_of_a_checkerboard_is_the_same_at_every_zoom,
    shapes_have_their_areas_and_soft_edges,
);

fn cells_are_crisp_and_every_pixel_of_a_wide_picture_is_drawn(pipeline: &mut RenderPipeline) {
    let look = unlined_look(|look| look.theme = Theme::named("classic").unwrap());
    let far = 1 << 55;
    let view = Viewport {
        size: [203, 37],
        centre: [Place::at(far), Place::at(-far).moved(0.3)],
        zoom: 5.3,
        tiling: Default::default(),
    };
    let cells = [view.cell_at([0.5, 0.5]), view.cell_at([202.5, 36.5]), [far, -far]];
    let picture = draw(pipeline, &look, &life_lens(&look, view), &cells, false);
    for [x, y] in pixel_places(view.size) {
        let lives = cells.contains(&view.cell_at([x, y].map(|along| f64::from(along) + 0.5)));
        assert_eq!(pixel_at(&picture, [x, y]), if lives { [37, 52, 54, 255] } else { [125, 173, 207, 255] });
    }
}

fn ages_and_trails_move_with_steps_and_follow_a_pan(pipeline: &mut RenderPipeline) {
    let [black, red, green, blue, white, grey] =
        [0x000000, 0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0x676767].map(Colour::hex);
    // Ages 0, 1 and 4 fall on the stops. Halfway along, a trail has 43.5% of its lightness.
    let theme = Theme {
        background: black,
        ages: Gradient { stops: vec![(0.0, red), (0.5, green), (1.0, blue)] },
        age_span: 4.0,
        trails: Gradient { stops: vec![(0.0, white)] },
        trail_length: 2.0,
        ..Theme::default()
    };
    let look = unlined_look(|look| look.theme = theme);
    let mut view = Viewport::new([64, 64]);
    let mut shown = |view: Viewport, cells: &[[i64; 2]], stepped: bool| {
        let picture = draw(pipeline, &look, &life_lens(&look, view), cells, stepped);
        [[0, 0], [1, 0], [2, 0]]
            .map(|cell| Colour::of(pixel_at(&picture, view.corner_of(cell).map(|along| along as u32 + 2))))
    };
    assert_eq!(shown(view, &[[0, 0], [1, 0], [2, 0]], false), [red; 3]);
    assert_eq!(shown(view, &[[0, 0], [1, 0]], false), [red, red, black], "an erased cell leaves no trail");
    assert_eq!(shown(view, &[[0, 0]], true), [green, white, black]);
    view.pan([-17.0, 9.0]);
    assert_eq!(shown(view, &[[0, 0]], false), [green, white, black], "a pan is no step");
    assert_eq!(shown(view, &[[0, 0], [2, 0]], true)[1..], [grey, red]);
    assert_eq!(shown(view, &[[0, 0], [2, 0]], true)[1..], [black, green]);
    assert_eq!(shown(view, &[[0, 0]], true), [blue, black, white]);
    pipeline.forget();
    let picture = draw(pipeline, &look, &life_lens(&look, view), &[], true);
    assert!(picture.pixels.iter().all(|&pixel| pixel == black.opaque()));
}

fn a_lone_cell_shows_however_far_out(pipeline: &mut RenderPipeline) {
    let look = unlined_look(|_| {});
    for zoom in [1.0, 0.3, 0.01, 1e-7, Viewport::FARTHEST_ZOOM] {
        pipeline.forget();
        let frame_plan = life_lens(&look, Viewport { zoom, ..Viewport::new([31, 20]) });
        let picture = draw(pipeline, &look, &frame_plan, &[[3, -2]], false);
        let background = look.theme.background.opaque();
        assert!(picture.pixels.iter().any(|&pixel| difference(pixel, background) > 60), "at {zoom}");
    }
}

fn far_out_a_wire_is_bright_and_a_field_still_shows_its_density(pipeline: &mut RenderPipeline) {
    // A block is 32 cells a side, and one pixel. Each column of blocks gets so many cells in every block.
    let cells_in_column = |x: i64| match x {
        -28 => 1,
        -20..0 => 30,
        0..20 => 120,
        _ => 0,
    };
    let mut cells = Vec::new();
    for x in -32..32 {
        for y in -8..8 {
            cells.extend((0..cells_in_column(x)).map(|n| [32 * x + n % 32, 32 * y + n / 32]));
        }
    }
    let view = Viewport { zoom: 1.0 / 32.0, ..Viewport::new([64, 16]) };
    for (name, theme) in Theme::built_in() {
        let contrast = |colour: Colour| (colour.lab()[0] - theme.background.lab()[0]).abs();
        let look = unlined_look(|look| look.theme = theme.clone());
        pipeline.forget();
        let picture = draw(pipeline, &look, &life_lens(&look, view), &cells, false);
        let [wire, ash, soup] = [4, 22, 42].map(|x| contrast(Colour::of(pixel_at(&picture, [x, 8]))));
        assert!(wire > 0.65 * contrast(theme.live(0)), "{name}: {wire}");
        assert!(ash > 8.0 && soup > ash && wire > soup, "{name}: {ash}, {soup}, {wire}");
    }
}

fn every_tenth_grid_line_is_bold_under_every_shape(pipeline: &mut RenderPipeline) {
    let centre = [-1_000_000_003, 7].map(Place::at);
    let view = Viewport { centre, zoom: 12.0, ..Viewport::new([360, 360]) };
    for &shape in CellShape::ALL {
        let look = Look { cells: CellStyle { shape, ..CellStyle::default() }, ..Look::default() };
        let picture = draw(pipeline, &look, &life_lens(&look, view), &[], false);
        let contrast =
            |pixel: [u32; 2]| Colour::of(pixel_at(&picture, pixel)).lab()[0] - look.theme.background.lab()[0];
        for step in -12..12 {
            let cell = centre.map(|place| place.cell + step);
            let [x, y] = view.corner_of(cell).map(|along| along as u32);
            for (axis, pixel) in [[x, y + 6], [x + 6, y]].into_iter().enumerate() {
                let wanted = if cell[axis] % 10 == 0 { 13.0..30.0 } else { 3.5..11.0 };
                assert!(wanted.contains(&contrast(pixel)), "{shape:?} {cell:?} {axis}: {}", contrast(pixel));
            }
        }
    }
}

fn a_bounded_grid_has_its_edge_just_outside(pipeline: &mut RenderPipeline) {
    let look = unlined_look(|_| {});
    let frame_plan = FramePlan::new(&look, &Viewport::new([64, 64]), &rule("B3/S23:T4"), 0.0);
    let picture = draw(pipeline, &look, &frame_plan, &[], false);
    let [outside, edge, first, last, far_edge] =
        [14, 15, 16, 47, 48].map(|x| Colour::of(pixel_at(&picture, [x, 30])));
    assert_eq!(outside, look.theme.outside());
    assert_eq!([first, last], [look.theme.background; 2]);
    assert_eq!(far_edge, edge);
    assert!(edge.lab()[0] > 25.0);
}

fn the_mean_light_of_a_checkerboard_is_the_same_at_every_zoom(pipeline: &mut RenderPipeline) {
    let theme = Theme { background: Colour::hex(0), ages: Gradient::even(&[0xffffff]), ..Theme::default() };
    let look = unlined_look(|look| look.theme = theme);
    let cells: Vec<[i64; 2]> = pixel_places([420, 420])
        .filter(|[x, y]| (x + y) % 2 == 0)
        .map(|place| place.map(|along| i64::from(along) - 210))
        .collect();
    let lights = [2000, 1300, 800, 600, 410, 400, 390, 210, 190, 50].map(|pixels| {
        let view =
            Viewport { zoom: f64::from(pixels) / 400.0, ..Viewport::new([pixels.min(400) * 9 / 10; 2]) };
        mean_light(&draw(pipeline, &look, &life_lens(&look, view), &cells, false))
    });
    assert!(lights.iter().all(|light| (0.44..=0.51).contains(light)), "{lights:?}");
}

fn shapes_have_their_areas_and_soft_edges(pipeline: &mut RenderPipeline) {
    use std::f64::consts::PI;
    let theme = Theme { background: Colour::hex(0), ages: Gradient::even(&[0xffffff]), ..Theme::default() };
    // A tile 0.8 across with corners of radius 0.2 lacks what their circle lacks of its own tile.
    let hexagon = 0.75f64.sqrt();
    for (shape, is_hexagonal, area) in [
        (CellShape::Square, false, 0.64),
        (CellShape::Rounded, false, 0.64 - 0.16 + 0.04 * PI),
        (CellShape::Dot, false, 0.16 * PI),
        (CellShape::Blob, false, (0.58f64 * 0.8).powi(2) * PI),
        (CellShape::Square, true, 0.64 * hexagon),
        (CellShape::Rounded, true, (0.64 - 0.16) * hexagon + 0.04 * PI),
        (CellShape::Dot, true, 0.16 * PI),
        (CellShape::Blob, true, 0.16 * PI),
    ] {
        let look = unlined_look(|look| {
            look.theme = theme.clone();
            look.cells = CellStyle { shape, gap: 0.2, ..CellStyle::default() };
        });
        let view = Viewport {
            zoom: 41.0,
            tiling: if is_hexagonal { crate::picture::Tiling::Hexagons } else { Default::default() },
            ..Viewport::new([100, 100])
        };
        let picture = draw(pipeline, &look, &life_lens(&look, view), &[[0, 0]], false);
        let found = mean_light(&picture) * 1e4 / 41f64.powi(2);
        assert!((found / area - 1.0).abs() < 0.02, "{shape:?} {is_hexagonal}: {found} and not {area}");
        assert!(picture.pixels.iter().any(|pixel| (10..250).contains(&pixel[1])), "{shape:?}");
    }
    for (shape, is_joined) in [(CellShape::Blob, true), (CellShape::Dot, false)] {
        let look = unlined_look(|look| {
            look.theme = theme.clone();
            look.cells.shape = shape;
        });
        let frame_plan = life_lens(&look, Viewport { zoom: 40.0, ..Viewport::new([100, 100]) });
        let picture = draw(pipeline, &look, &frame_plan, &[[0, 0], [-1, -1]], false);
        assert_eq!(pixel_at(&picture, [50, 50])[1] == 255, is_joined);
    }
}

#[test]
fn in_every_theme_the_faintest_live_cell_stands_out_far_more_than_any_trail() {
    for (name, theme) in Theme::built_in() {
        let contrast = |colour: Colour| (colour.lab()[0] - theme.background.lab()[0]).abs();
        let live = (0..=255).map(|age| contrast(theme.live(age))).fold(f32::MAX, f32::min);
        let trail = (0..=255).map(|steps| contrast(theme.trail(steps))).fold(0.0, f32::max);
        assert!(live > 1.7 * trail, "{name}: {live} against {trail}");
    }
}

#[test]
fn grid_lines_stay_out_of_what_would_break_them_and_the_edge_out_of_an_export() {
    let is_plain = |look: &Look, frame_plan: &FramePlan| {
        draw(&mut native(), look, frame_plan, &[], false).pixels.windows(2).all(|pair| pair[0] == pair[1])
    };
    let view = Viewport { zoom: 16.0, ..Viewport::new([64, 64]) };
    let greys = Matching {
        colours: crate::picture::Palette::extracted(&noise([40, 40]).pixels, 256),
        ..Matching::default()
    };
    let looks = [Look::default(), Look::of(Warp::default()), Look::of(greys)];
    assert_eq!(looks.map(|look| is_plain(&look, &life_lens(&look, view))), [false, true, true]);
    let look = unlined_look(|_| {});
    let frame_plan = FramePlan::new(&look, &view, &rule("B3/S23:T2"), 0.0);
    assert!(!is_plain(&look, &frame_plan));
    assert!(is_plain(&look, &frame_plan.without_edge()));
}

#[test]
fn painting_lands_under_the_pointer_through_any_number_of_warps() {
    let warp = |shape: Shape, mix: f32| Stage {
        mix,
        ..Stage::new(Warp { shading: 0.0, spin: 10.0, twist: 60.0, ..Warp::of_shape(shape) })
    };
    let singles = Shape::ALL.iter().map(|&shape| vec![warp(shape, 1.0)]);
    let several = [
        vec![warp(Shape::Swirl, 1.0), warp(Shape::Fisheye, 1.0), warp(Shape::Rotate, 1.0)],
        vec![warp(Shape::Globe, 1.0), Stage::new(Tone::default()), warp(Shape::Kaleidoscope, 1.0)],
        vec![warp(Shape::Rotate, 0.1), warp(Shape::Mercator, 0.9)],
    ];
    for stages in singles.chain(several) {
        for text in ["B3/S23", "B3/S23:T24,16"] {
            assert_painting_lands(&stages, &rule(text));
        }
    }
}

/// Paints the cell that the frame plan finds under each of some pixels, and checks that the pixel lights up.
fn assert_painting_lands(stages: &[Stage], rule: &Rule) {
    let start = [-12, -8];
    let end = [12, 8];
    let look = unlined_look(|look| {
        look.theme = Theme::named("plain").unwrap();
        look.stages = stages.to_vec();
    });
    let mut view = Viewport::fitted([160, 120], start, end, 32.0);
    view.pan([7.0, -4.0]);
    let frame_plan = FramePlan::new(&look, &view, rule, 1.5);
    let mut painted = 0;
    for pixel in (0..14).map(|n| [41 + 6 * n, 96 - 37 * n % 45]) {
        let under = |offset: [f64; 2]| {
            frame_plan.cell_at([0, 1].map(|axis| f64::from(pixel[axis]) + 0.5 + offset[axis]))
        };
        let Some(cell) = under([0.0; 2]) else { continue };
        // On the border of two cells, a pixel shows both.
        let corners = [[-0.6, -0.6], [0.6, 0.6], [0.6, -0.6], [-0.6, 0.6]];
        let is_inside_cell = corners.iter().all(|&offset| under(offset) == Some(cell));
        let is_on_grid = (0..2).all(|axis| (start[axis]..end[axis]).contains(&cell[axis]));
        if is_inside_cell && is_on_grid {
            let picture = draw(&mut native(), &look, &frame_plan, &[cell], false);
            assert!(pixel_at(&picture, pixel)[0] > 150, "{stages:?} {rule} {pixel:?}");
            painted += 1;
        }
    }
    assert!(painted > 0, "{stages:?} {rule}");
}

#[test]
fn nothing_lies_under_the_pointer_beside_a_globe() {
    let frame_plan = life_lens(&Look::of(Warp::of_shape(Shape::Globe)), Viewport::new([200, 100]));
    assert_eq!(frame_plan.cell_at([5.0, 50.0]), None);
    assert!(frame_plan.cell_at([100.0, 50.0]).is_some());
}

#[test]
fn every_built_in_look_and_surprise_draws_at_extremes_of_size_and_zoom() {
    let surprises = (0..20).map(|seed| ("a surprise", surprise(&mut fastrand::Rng::with_seed(seed))));
    for (name, look) in built_in_looks().chain(surprises) {
        for rule in [Rule::default(), rule("B3/S23:T1,60000")] {
            let mut pipeline = native();
            for (size, zoom) in [
                ([1, 1], Viewport::CLOSEST_ZOOM),
                ([70, 3], Viewport::FARTHEST_ZOOM),
                ([0, 5], 1.0),
                ([2, 33], 0.7),
            ] {
                let frame_plan = FramePlan::new(&look, &Viewport { zoom, ..Viewport::new(size) }, &rule, 1e6);
                let picture = draw(&mut pipeline, &look, &frame_plan, &[[0, 0]], true);
                assert_eq!(picture.size, size, "{name}");
                assert!(picture.pixels.iter().all(|pixel| pixel[3] == 255), "{name} at {size:?}");
            }
        }
    }
}
