//! Hexagonal, triangular and dying cells.

use super::*;
use crate::picture::{Colour, Place, Tiling};
use crate::render::Choice as _;
use crate::render::stack::{CellShape, CellStyle};

const TILINGS: [Tiling; 3] =
    [Tiling::Hexagons, Tiling::Triangles { are_flipped: false }, Tiling::Triangles { are_flipped: true }];

fn tiled_plan(look: &Look, tiling: Tiling, zoom: f64, rule: Rule) -> FramePlan {
    let centre = [Place::at(1 << 50).moved(0.3), Place::at(-7)];
    FramePlan::new(look, &Viewport { centre, zoom, tiling, ..Viewport::new([97, 61]) }, &rule, 0.0)
}

/// A row of cells in states 0 to 4, of which the theme gives the first two live ones their colours.
fn every_state(pipeline: &mut RenderPipeline) -> Vec<Colour> {
    let look = unlined_look(|look| look.theme.states = vec![Colour::hex(0xff0000), Colour::hex(0x00ff00)]);
    let rule = rule("/2/5");
    let file = crate::formats::read(b"x = 5, y = 1, rule = /2/5\n.ABCD!", None).unwrap();
    let cells = file.pattern.cells.to_pattern().unwrap();
    let mut engine = crate::engine::native(rule.clone()).unwrap();
    engine.apply(&[crate::life::Edit::add(cells)]).unwrap();
    let frame_plan = FramePlan::new(&look, &Viewport::new([80, 16]), &rule, 0.0);
    let picture =
        pipeline.picture_of(&look, &frame_plan, engine.survey(frame_plan.blocks()).unwrap(), false).unwrap();
    (0..5).map(|x| Colour::of(pixel_at(&picture, [44 + 8 * x, 12]))).collect()
}

#[test]
fn a_hexagon_or_a_triangle_is_drawn_where_the_pointer_finds_it() {
    let look = Look { grid_lines: false, ..Look::default() };
    let pointers = [[48.5, 30.5], [0.5, 60.5], [96.5, 0.5], [0.5, 0.5], [96.5, 60.5]];
    for (tiling, pointer) in TILINGS.into_iter().flat_map(|tiling| pointers.map(|pointer| (tiling, pointer)))
    {
        let frame_plan = tiled_plan(&look, tiling, 23.0, Rule::default());
        let cell = frame_plan.cell_at(pointer).unwrap();
        let picture = draw(&mut native(), &look, &frame_plan, &[cell], false);
        for [x, y] in pixel_places(picture.size) {
            let is_under = frame_plan.cell_at([f64::from(x) + 0.5, f64::from(y) + 0.5]) == Some(cell);
            let brightness = pixel_at(&picture, [x, y])[1];
            if is_under {
                assert!(brightness > 110, "{x} {y}");
            } else {
                assert!(brightness < 200, "{x} {y}");
            }
        }
    }
}

#[test]
fn the_six_neighbours_of_a_hexagonal_rule_surround_a_cell() {
    let view = Viewport { zoom: 20.0, tiling: Tiling::Hexagons, ..Viewport::new([100, 100]) };
    let [x, y] = view.pixel_of([0, 0], [0.5; 2]);
    let around = [0, 1, 2, 3, 4, 5].map(|sixth| {
        let (sin, cos) = (f64::from(sixth) * std::f64::consts::FRAC_PI_3).sin_cos();
        view.cell_at([x + 11.0 * cos, y + 11.0 * sin])
    });
    assert_eq!(around, [[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]]);
}

#[test]
fn each_state_has_the_theme_s_colour_or_one_of_its_own() {
    let mut colours = every_state(&mut native());
    assert_eq!(colours[1..3], [Colour::hex(0xff0000), Colour::hex(0x00ff00)]);
    colours.dedup();
    assert_eq!(colours.len(), 5);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_draws_hexagons_of_every_shape_and_states_alike() {
    assert_eq!(every_state(&mut opencl()), every_state(&mut native()));
    let mut random = fastrand::Rng::with_seed(3);
    let cells: Vec<[i64; 2]> =
        (0..3000).map(|_| [(1 << 50) + random.i64(-60..60), random.i64(-8..8)]).collect();
    for (tiling, zoom) in
        TILINGS.into_iter().flat_map(|tiling| [0.3, 1.0, 3.7, 17.0].map(|zoom| (tiling, zoom)))
    {
        for &shape in CellShape::ALL {
            let look =
                Look { cells: CellStyle { shape, gap: 0.0, ..CellStyle::default() }, ..Look::default() };
            let frame_plan = tiled_plan(&look, tiling, zoom, rule("B3/S23:T0,16"));
            let [wanted, found] = [native(), opencl()]
                .map(|mut pipeline| draw(&mut pipeline, &look, &frame_plan, &cells, false));
            let apart = found.count_differing(&wanted, 1);
            assert!(apart <= 6, "{shape:?} at zoom {zoom}: {apart}");
        }
    }
}

#[test]
fn the_triangles_that_touch_one_are_those_that_its_rule_counts() {
    for grid in ["", ":T20,20", ":P22,20"] {
        let rule = rule(&format!("B1/SL{grid}"));
        let view =
            Viewport { zoom: 100.0, tiling: crate::render::tiling_of(&rule), ..Viewport::new([100, 100]) };
        let mut engine = crate::engine::native(rule).unwrap();
        engine
            .apply(&[crate::life::Edit::add([crate::life::Point::default()].into_iter().collect())])
            .unwrap();
        engine.advance(1, &Default::default()).unwrap();
        let born = engine.read(crate::life::Rect::EVERYWHERE).unwrap().points();
        let [base, tip] = if view.tiling.points_down([0, 0]) == Some(true) { [0.0, 1.0] } else { [1.0, 0.0] };
        let mut touching = std::collections::BTreeSet::new();
        for corner in [[-0.5, base], [1.5, base], [0.5, tip]] {
            let [x, y] = view.pixel_of([0, 0], corner);
            for sixth in 0..6 {
                let (sin, cos) = ((f64::from(sixth) + 0.5) * std::f64::consts::FRAC_PI_3).sin_cos();
                touching.insert(view.cell_at([x + 9.0 * cos, y + 9.0 * sin]));
            }
        }
        touching.remove(&[0, 0]);
        assert_eq!(touching, born.iter().map(|cell| [cell.x, cell.y]).collect(), "{grid}");
    }
}
