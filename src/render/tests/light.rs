//! Relief, liquid, grain, gradient maps, colour tables and painted trails, against values worked out here.

use super::*;
use crate::formats::rule_file::rule_from_text;
use crate::picture::{Colour, ColourTable, ColourTables, Gradient};
use crate::render::stack::CellShape;
use crate::render::stages::gradient_map::GradientMap;
use crate::render::stages::grain::Grain;
use crate::render::stages::lut::Lut;
use crate::render::stages::relief::Relief;
use crate::render::{Shape, Theme};

on_both!(
    a_relief_follows_its_light_and_leaves_far_ground_alone,
    a_matt_slope_is_lit_by_its_cosine,
    a_liquid_has_straight_edges_and_round_drops,
    a_gradient_map_goes_by_luma,
    a_cube_is_interpolated_in_tetrahedra_after_its_curves,
    grain_keeps_the_mean_and_moves_only_if_asked,
    a_trail_has_the_colour_of_its_cell,
    a_photo_has_no_seam_on_a_closed_shape,
);

const GROUND: Colour = Colour([100; 3]);

fn white_on_grey(shape: CellShape) -> Look {
    unlined_look(|look| {
        look.theme = Theme {
            background: GROUND,
            ages: Gradient::even(&[0xc8c8c8]),
            trail_length: 0.0,
            ..Theme::default()
        };
        look.cells.shape = shape;
    })
}

/// Cells are 20 pixels wide. Returns the picture, and the pixel at the top-left corner of the cell at the origin.
fn close_up(pipeline: &mut RenderPipeline, look: &Look, cells: &[[i64; 2]]) -> (Image, [u32; 2]) {
    let view = Viewport { zoom: 20.0, ..Viewport::new([240, 240]) };
    pipeline.forget();
    let picture = draw(pipeline, look, &life_lens(look, view), cells, true);
    (picture, view.corner_of([0, 0]).map(|along| along.round() as u32))
}

fn a_relief_follows_its_light_and_leaves_far_ground_alone(pipeline: &mut RenderPipeline) {
    // Each side is a pixel just inside a block, and one just outside it.
    let [right, top, left, bottom] =
        [[[37, 20], [43, 20]], [[20, 2], [20, -4]], [[2, 20], [-4, 20]], [[20, 37], [20, 43]]];
    for (light_angle, near, far) in [(0.0, right, left), (90.0, top, bottom), (180.0, left, right)] {
        let look = white_on_grey(CellShape::Square).with(Relief { light_angle, ..Relief::default() });
        let (picture, [x, y]) = close_up(pipeline, &look, &[[0, 0], [1, 0], [0, 1], [1, 1]]);
        let grey =
            |[dx, dy]: [i32; 2]| pixel_at(&picture, [x.strict_add_signed(dx), y.strict_add_signed(dy)])[0];
        assert!(grey(near[0]) > 215 && grey(far[0]) < 150, "{light_angle}");
        assert!(grey(near[1]) >= 99 && grey(far[1]) < 80, "{light_angle}");
        assert_eq!(grey([-60, -60]), 100);
        assert!(grey([20, 20]).abs_diff(200) <= 6);
    }
}

fn a_matt_slope_is_lit_by_its_cosine(pipeline: &mut RenderPipeline) {
    let ramp = photo([500, 500], |x, _| Colour([(4 * x.saturating_sub(200)).min(255) as u8; 3]).opaque());
    let mut look =
        Look::of(Relief { light_angle: 180.0, bevel: 1.0, depth: 3.0, shadow: 0.0, ..Relief::default() });
    crate::media::set_in_look(&mut look, "relief.material=matt").unwrap();
    let picture = pipeline.filter(&look, &ramp, ramp.size, 0.0).unwrap();
    // A whole edge has a slope of 1.5 times the depth, and rises over the root of 2 pi times the bevel of 4 pixels.
    let slope = 1.5 * 3.0 * (4.0 * std::f64::consts::TAU.sqrt()) * 4.0 / 255.0;
    let light_height = 40f64.to_radians();
    let cosine = (light_height + slope.atan()).sin();
    let wanted = 128.0 * (1.0 + 0.75 * (cosine - light_height.sin()));
    assert!((f64::from(pixel_at(&picture, [232, 250])[0]) - wanted).abs() < 2.0, "{wanted}");
}

fn a_liquid_has_straight_edges_and_round_drops(pipeline: &mut RenderPipeline) {
    let look = white_on_grey(CellShape::Liquid);
    let row: Vec<[i64; 2]> = (-9..9).map(|x| [x, 0]).collect();
    let (picture, [_, top]) = close_up(pipeline, &look, &row);
    assert!(
        pixel_places(picture.size)
            .all(|[x, y]| difference(pixel_at(&picture, [x, y]), pixel_at(&picture, [0, y])) <= 1)
    );
    // Across a row the spline is (1.5 - d)² / 2, which meets the level of 0.445 at 0.557 cells from the middle.
    let thickness = (0..240).filter(|&y| pixel_at(&picture, [0, y])[0] > 158).count();
    assert_eq!((thickness, pixel_at(&picture, [0, top + 10])[0]), (22, 200));

    // A lone cell's outline lies 0.396 cells from its middle along an axis, and 0.407 along a diagonal.
    let (picture, _) = close_up(pipeline, &look, &[[0, 0]]);
    let area = picture.pixels.iter().filter(|pixel| pixel[0] > 158).count();
    assert!((195..=212).contains(&area), "{area}");
}

fn a_gradient_map_goes_by_luma(pipeline: &mut RenderPipeline) {
    let colours = Gradient::even(&[0x102080, 0xe04020, 0xfff0c0]);
    let source = noise([70, 9]);
    let look = Look::of(GradientMap { colours: colours.clone(), on_cells: false });
    let picture = pipeline.filter(&look, &source, source.size, 0.0).unwrap();
    for (before, after) in source.pixels.iter().zip(&picture.pixels).filter(|(before, _)| before[3] > 100) {
        let luma =
            0.2126 * f32::from(before[0]) + 0.7152 * f32::from(before[1]) + 0.0722 * f32::from(before[2]);
        let [red, green, blue] = colours.at(luma / 255.0).0;
        assert!(difference(*after, [red, green, blue, before[3]]) <= 2, "{before:?} {after:?}");
    }
    assert_eq!(close_up(pipeline, &look, &[[0, 0]]).0, close_up(pipeline, &Look::default(), &[[0, 0]]).0);
}

fn a_cube_is_interpolated_in_tetrahedra_after_its_curves(pipeline: &mut RenderPipeline) {
    // The least, the greatest and the middle of three channels are straight within each tetrahedron, and not trilinear.
    let sorted = |mut channels: [f32; 3]| {
        channels.sort_by(f32::total_cmp);
        channels
    };
    let domain = [[0.0; 3], [1.0; 3]];
    let entries = (0..27)
        .map(|index| sorted([index % 3, index / 3 % 3, index / 9].map(|step| step as f32 / 2.0)))
        .collect();
    let cube = Some(ColourTable { side: 3, domain, entries });
    let curves = Some(ColourTable { side: 2, domain, entries: vec![[1.0, 0.0, 0.0], [0.0, 1.0, 0.5]] });
    let look = Look::of(Lut { tables: Some(ColourTables { curves, cube }.into()), ..Lut::default() });
    let mut random = fastrand::Rng::with_seed(1);
    let source = photo([70, 30], |_, _| Colour([(); 3].map(|()| random.u8(..=85) * 3)).opaque());
    let picture = pipeline.filter(&look, &source, source.size, 0.0).unwrap();
    for (&before, &after) in source.pixels.iter().zip(&picture.pixels) {
        let [red, green, blue] = Colour::of(before).channels();
        let wanted = Colour(sorted([255.0 - red, green, blue / 2.0]).map(|channel| channel.round() as u8));
        assert!(difference(after, wanted.opaque()) <= 1, "{before:?} {after:?}");
    }
}

fn grain_keeps_the_mean_and_moves_only_if_asked(pipeline: &mut RenderPipeline) {
    let grey = photo([300, 300], |_, _| [128, 128, 128, 255]);
    let mut grained = |amount: f32, moves: bool, seconds: f64| {
        let look = Look::of(Grain { amount, moves, size: 0.5, ..Grain::default() });
        pipeline.filter(&look, &grey, grey.size, seconds).unwrap()
    };
    let moment = |picture: &Image, power: i32| {
        picture.pixels.iter().map(|pixel| (f64::from(pixel[1]) - 128.0).powi(power)).sum::<f64>() / 90_000.0
    };
    let strong = grained(1.0, false, 0.0);
    assert!(moment(&strong, 1).abs() < 0.5);
    // Even noise has a variance of a third, of which blending keeps about 0.6. Mid grey takes 45 times layers of 0.8 and 0.5.
    assert!((17.0..22.0).contains(&moment(&strong, 2).sqrt()), "{}", moment(&strong, 2).sqrt());
    assert!((moment(&grained(0.5, false, 0.0), 2) / moment(&strong, 2) - 0.25).abs() < 0.01);
    assert_eq!(grained(1.0, false, 1.0), strong);
    assert!(grained(1.0, true, 1.0).count_differing(&strong, 2) > 60_000);
}

fn a_trail_has_the_colour_of_its_cell(pipeline: &mut RenderPipeline) {
    for shape in [CellShape::Square, CellShape::Liquid] {
        let mut look = white_on_grey(shape);
        look.theme.trail_length = 40.0;
        look.theme.states = vec![Colour([100, 100, 200]), Colour([200, 100, 100])];
        let view = Viewport { zoom: 4.0, ..Viewport::new([32, 32]) };
        let frame_plan = FramePlan::new(&look, &view, &rule_from_text("Immigration").unwrap(), 0.0);
        pipeline.forget();
        let [live, trail] = [2, 0].map(|state| {
            let blocks = frame_plan.blocks();
            let values = Values::Host(vec![Blocks::coverage_of_state(state, 3); pixel_count(blocks.size)]);
            pixel_at(
                &pipeline.picture_of(&look, &frame_plan, Coverage { blocks, values }, true).unwrap(),
                [16, 16],
            )
        });
        assert_eq!(live, [200, 100, 100, 255], "{shape:?}");
        assert!(difference(trail, [155, 100, 100, 255]) <= 1, "{shape:?} {trail:?}");
    }
}

fn a_photo_has_no_seam_on_a_closed_shape(pipeline: &mut RenderPipeline) {
    let ramps = photo([256, 256], |x, y| [x as u8, y as u8, 0, 255]);
    for shape in [Shape::Torus, Shape::Tunnel, Shape::LittlePlanet] {
        let look = Look::of(Warp { angle: 100.0, ..Warp::of_shape(shape) });
        let picture = pipeline.filter(&look, &ramps, [400, 400], 0.0).unwrap();
        let is_step = |a: [u32; 2], b: [u32; 2]| {
            let pair = [a, b].map(|place| pixel_at(&picture, place));
            pair.iter().all(|pixel| pixel[3] == 255) && difference(pair[0], pair[1]) > 110
        };
        // A seam is hundreds of pixels long. The torus also hides a little of itself.
        let steps = pixel_places([399, 399])
            .filter(|&[x, y]| is_step([x, y], [x + 1, y]) || is_step([x, y], [x, y + 1]))
            .count();
        assert!(steps < 60, "{shape:?} {steps}");
    }
}
