//! Each stage against values that are worked out here, in the plain way and in double precision.

use std::f64::consts::PI;
use std::sync::Arc;

use super::*;
use crate::picture::{Colour, Curve, Palette, Viewport};
use crate::render::stages::Filter;
use crate::render::stages::blur::Blur;
use crate::render::stages::feedback::Feedback;
use crate::render::stages::glow::Glow;
use crate::render::stages::pixel_size::PixelSize;
use crate::render::stages::scan_lines::ScanLines;
use crate::render::stages::sharpen::Sharpen;
use crate::render::stages::vignette::Vignette;
use crate::render::{Dither, Metric, Shape, Stage, Theme};

on_both!(
    blur_and_sharpen_follow_a_gaussian,
    a_blur_lets_no_hidden_colour_bleed,
    a_vignette_and_scan_lines_follow_their_formulas,
    large_pixels_are_means_and_a_dither_after_them_is_as_coarse,
    glow_adds_the_eased_light_of_its_surroundings,
    feedback_leaves_a_moved_and_faded_copy,
    a_mix_lies_between_the_picture_before_and_the_stage_s,
    stages_hand_on_more_than_bytes_hold,
    a_ramp_is_spread_from_black_to_white,
    a_globe_has_no_seam_and_no_pinch,
);

/// A smooth picture with one sharp edge.
fn scene() -> Arc<Image> {
    photo([150, 100], |x, y| [(x * 255 / 149) as u8, if x + y < 120 { 40 } else { 200 }, (2 * y) as u8, 255])
}

fn filtered(pipeline: &mut RenderPipeline, look: &Look, photo: &Arc<Image>) -> Image {
    pipeline.filter(look, photo, photo.size, 0.0).unwrap()
}

/// Checks each channel of each pixel against what `wanted` gives for its place and its number.
fn assert_follows(picture: &Image, tolerance: f64, wanted: impl Fn([u32; 2], usize) -> f64) {
    for place in pixel_places(picture.size) {
        for channel in 0..3 {
            let found = f64::from(pixel_at(picture, place)[channel]);
            let wanted = wanted(place, channel).clamp(0.0, 255.0);
            assert!(
                (found - wanted).abs() <= tolerance,
                "{found} and not {wanted} at {place:?}, channel {channel}"
            );
        }
    }
}

/// The weighted mean about a place, with the edges drawn out.
fn weighted_mean(
    picture: &Image,
    [x, y]: [u32; 2],
    channel: usize,
    reach: i32,
    weight: impl Fn(f64) -> f64,
) -> f64 {
    let weights: Vec<(i32, f64)> = (-reach..=reach).map(|n| (n, weight(n.into()))).collect();
    let within =
        |along: u32, step: i32, axis: usize| along.saturating_add_signed(step).min(picture.size[axis] - 1);
    let row = |y: u32| {
        weights
            .iter()
            .map(|&(dx, weight)| weight * f64::from(pixel_at(picture, [within(x, dx, 0), y])[channel]))
            .sum::<f64>()
    };
    let sum: f64 = weights.iter().map(|&(dy, weight)| weight * row(within(y, dy, 1))).sum();
    let total_weight: f64 = weights.iter().map(|(_, weight)| weight).sum();
    sum / total_weight.powi(2)
}

fn blur_and_sharpen_follow_a_gaussian(pipeline: &mut RenderPipeline) {
    let photo = scene();
    // A wide blur works on a smaller copy, which costs a little accuracy.
    for (radius, tolerance) in [(1.5, 1.0), (4.5, 7.0)] {
        let soft = |place, channel| {
            weighted_mean(&photo, place, channel, (3.0 * radius) as i32 + 1, |n| {
                (-n * n / f64::from(2.0 * radius * radius)).exp()
            })
        };
        assert_follows(&filtered(pipeline, &Look::of(Blur { radius }), &photo), tolerance, soft);
        assert_follows(
            &filtered(pipeline, &Look::of(Sharpen { amount: 0.8, radius }), &photo),
            tolerance,
            |place, channel| 1.8 * f64::from(pixel_at(&photo, place)[channel]) - 0.8 * soft(place, channel),
        );
    }
}

fn a_blur_lets_no_hidden_colour_bleed(pipeline: &mut RenderPipeline) {
    let half = photo([40, 40], |x, _| if x < 20 { [200, 0, 0, 255] } else { [0, 255, 0, 0] });
    let soft = filtered(pipeline, &Look::of(Blur { radius: 5.0 }), &half);
    assert!((64..192).contains(&pixel_at(&soft, [20, 9])[3]));
    assert!(soft.pixels.iter().all(|&[red, green, _, alpha]| alpha == 0 || (red == 200 && green == 0)));
}

fn a_vignette_and_scan_lines_follow_their_formulas(pipeline: &mut RenderPipeline) {
    let photo = scene();
    let colour = Colour([10, 80, 250]);
    let vignetted = filtered(pipeline, &Look::of(Vignette { strength: 0.7, radius: 0.25, colour }), &photo);
    assert_follows(&vignetted, 0.6, |[x, y], channel| {
        let far = ((f64::from(x) - 74.5) / 75.0).hypot((f64::from(y) - 49.5) / 50.0) / 2f64.sqrt();
        let far = ((far - 0.25) / 0.75).clamp(0.0, 1.0);
        let share = 0.7 * (3.0 * far.powi(2) - 2.0 * far.powi(3));
        (1.0 - share) * f64::from(pixel_at(&photo, [x, y])[channel]) + share * f64::from(colour.0[channel])
    });
    let lined = filtered(pipeline, &Look::of(ScanLines { strength: 0.6, lines: 24.0 }), &photo);
    assert_follows(&lined, 0.6, |[x, y], channel| {
        f64::from(pixel_at(&photo, [x, y])[channel]) * [0.7, 1.0, 0.7, 0.4][y as usize % 4]
    });
}

fn large_pixels_are_means_and_a_dither_after_them_is_as_coarse(pipeline: &mut RenderPipeline) {
    let photo = scene();
    let look = Look::of(PixelSize { rows: 14.0 });
    // The 100 rows of the photo make 14 squares, of 7 or 8 pixels.
    let square_around = |pixel, end| (0..end).filter(move |other| other * 14 / 100 == pixel * 14 / 100);
    assert_follows(&filtered(pipeline, &look, &photo), 0.7, |[x, y], channel| {
        let square: Vec<_> =
            square_around(y, 100).flat_map(|y| square_around(x, 150).map(move |x| [x, y])).collect();
        square.iter().map(|&place| f64::from(pixel_at(&photo, place)[channel])).sum::<f64>()
            / square.len() as f64
    });
    for dither in [Dither::Bayer, Dither::FloydSteinberg] {
        let look = look.clone().with(Matching::of_palette(Palette::named("one-bit").unwrap(), dither));
        let art = filtered(pipeline, &look, &super::photo([150, 100], |_, _| [188, 188, 188, 255]));
        assert_follows(&art, 0.0, |place, channel| {
            pixel_at(&art, place.map(|pixel| square_around(pixel, 150).next().unwrap()))[channel].into()
        });
        assert!((0.45..0.55).contains(&mean_light(&art)), "{dither:?}");
    }
}

fn glow_adds_the_eased_light_of_its_surroundings(pipeline: &mut RenderPipeline) {
    let plain = unlined_look(|look| look.theme = Theme::named("plain").unwrap());
    let view = Viewport::new([130, 100]);
    let cells = [[0, 0], [1, 0], [-3, 2]];
    let [before, after] = [plain.clone(), plain.clone().with(Glow { strength: 2.0, radius: 10.0 })]
        .map(|look| draw(pipeline, &look, &life_lens(&look, view), &cells, false));
    assert_follows(&after, 4.0, |place, channel| {
        let blurred = weighted_mean(&before, place, channel, 20, |n| {
            2.0 * (-(n / 3.0).powi(2)).exp() + (-(n / 10.4).powi(2)).exp()
        });
        let light = 2.0 * (blurred - f64::from(plain.theme.background.0[channel])) / 255.0;
        let value = f64::from(pixel_at(&before, place)[channel]);
        value + light / (1.0 + light) * (255.0 - value)
    });
}

fn feedback_leaves_a_moved_and_faded_copy(pipeline: &mut RenderPipeline) {
    let view = Viewport { zoom: 4.0, ..Viewport::new([200, 200]) };
    for (feedback, place) in [
        (Feedback { persistence: 0.5, zoom: 0.0, turn: 0.0, rise: 5.0 }, [182.0, 92.0]),
        (Feedback { persistence: 0.5, zoom: 10.0, turn: 0.0, rise: 0.0 }, [190.2, 102.2]),
        (
            Feedback { persistence: 0.5, zoom: 0.0, turn: 15.0, rise: 0.0 },
            [100.0 + 82.0 * (PI / 12.0).cos(), 102.0 + 82.0 * (PI / 12.0).sin()],
        ),
    ] {
        let look = unlined_look(|look| look.theme = Theme::named("classic").unwrap()).with(feedback);
        pipeline.forget();
        draw(pipeline, &look, &life_lens(&look, view), &[[20, 0]], false);
        // Drawing one generation twice adds nothing.
        for stepped in [true, false] {
            let picture = draw(pipeline, &look, &life_lens(&look, view), &[], stepped);
            let echo = pixel_at(&picture, place.map(|along| along as u32));
            assert!(difference(echo, [81, 112, 130, 255]) <= 1, "{place:?}");
            assert_eq!(pixel_at(&picture, [182, 102]), [125, 173, 207, 255]);
        }
    }
}

fn a_mix_lies_between_the_picture_before_and_the_stage_s(pipeline: &mut RenderPipeline) {
    let view = Viewport::new([150, 100]);
    let diffusing = Matching { dither: Dither::FloydSteinberg, ..Matching::default() };
    let others: [Filter; 3] =
        [diffusing.into(), Warp::of_shape(Shape::Rotate).into(), PixelSize { rows: 20.0 }.into()];
    for filter in Filter::all().into_iter().filter(|filter| filter.name() != "sharpen").chain(others) {
        let [none, some, all] = [0.0, 0.25, 1.0].map(|mix| {
            let look = unlined_look(|look| look.stages.push(Stage { mix, ..Stage::new(filter.clone()) }));
            pipeline.forget();
            draw(pipeline, &look, &life_lens(&look, view), &[[0, 0], [4, 2], [-7, -4]], false)
        });
        // The sheet of a turned view is not on the output's own pixels, and the result of a tone or a grain may lie past white.
        let strays = pixel_places(view.size).filter(|&place| {
            let wanted = [0, 1, 2, 3].map(|n| {
                (0.75 * f32::from(pixel_at(&none, place)[n]) + 0.25 * f32::from(pixel_at(&all, place)[n]))
                    as u8
            });
            difference(pixel_at(&some, place), wanted) > 2
        });
        let allowed_strays = if matches!(filter.name(), "warp" | "tone" | "grain") { 200 } else { 0 };
        assert!(strays.count() <= allowed_strays, "{filter:?}");
    }
}

fn stages_hand_on_more_than_bytes_hold(pipeline: &mut RenderPipeline) {
    let ramp = photo([256, 4], |x, _| [x as u8, x as u8, x as u8, 255]);
    let line = |points: [[f32; 2]; 2]| Tone { curve: Curve { points: points.to_vec() }, ..Tone::default() };
    // The blur is too narrow to see, but it stores the picture between the two tones.
    let look = Look::of(line([[0.0, 0.0], [100.0, 8.0]]))
        .with(Blur { radius: 0.05 })
        .with(line([[0.0, 0.0], [8.0, 100.0]]));
    assert_follows(&filtered(pipeline, &look, &ramp), 1.0, |[x, _], _| x.into());

    let edge = photo([100, 100], |x, _| if x < 50 { [0, 0, 0, 255] } else { [255; 4] });
    let sharp = Look::of(Sharpen { amount: 4.0, radius: 2.0 });
    assert_eq!(filtered(pipeline, &sharp, &edge), *edge);
    let look = sharp.with(Blur { radius: 0.05 }).with(ScanLines { strength: 0.5, lines: 50.0 });
    let dimmed = filtered(pipeline, &look, &edge);
    // Beside the edge, sharpening has gone so far past white that half of it is still white.
    let [dark_side, light_side, far_from_edge] = [49, 50, 90].map(|x| pixel_at(&dimmed, [x, 1])[0]);
    assert!(dark_side <= 1, "{dark_side}");
    assert!(light_side >= 254, "{light_side}");
    assert!((126..=129).contains(&far_from_edge), "{far_from_edge}");
}

fn a_ramp_is_spread_from_black_to_white(pipeline: &mut RenderPipeline) {
    let colours = Palette::named("game-boy").unwrap();
    let matching = Matching::of_palette(colours.clone(), Dither::None);
    assert_eq!(matching.metric, Metric::Lightness);
    assert_eq!(Matching::of_palette(Palette::default(), Dither::None).metric, Metric::Lab);
    let greys = photo([256, 1], |x, _| [x as u8, x as u8, x as u8, 255]);
    let mut found = filtered(pipeline, &Look::of(matching), &greys).pixels;
    found.dedup();
    assert_eq!(found, colours.colours().iter().map(|colour| colour.opaque()).collect::<Vec<_>>());
}

fn a_globe_has_no_seam_and_no_pinch(pipeline: &mut RenderPipeline) {
    let sweep = photo([200, 100], |x, _| [x as u8, 255 - x as u8, 0, 255]);
    for (angle, tilt) in [(90.0, 0.0), (180.0, 0.0), (0.0, 90.0), (40.0, -70.0)] {
        let look = Look::of(Warp { angle, tilt, shading: 0.0, ..Warp::of_shape(Shape::Globe) });
        let globe = pipeline.filter(&look, &sweep, [200, 200], 0.0).unwrap();
        let steps = pixel_places([100, 100])
            .map(|[x, y]| difference(pixel_at(&globe, [50 + x, 50 + y]), pixel_at(&globe, [51 + x, 50 + y])));
        assert!((1..12).contains(&steps.max().unwrap()), "turned by {angle} and tilted by {tilt}");
    }
}

#[test]
fn neighbouring_stages_that_work_on_each_pixel_share_one_pass() {
    let look = Look::of(Warp::default())
        .with(Vignette::default())
        .with(Tone::default())
        .with(Matching::default())
        .with(ScanLines::default());
    assert_eq!(look.plan_for_photo(&scene(), [90, 60], 0.0).passes.len(), 1);
    assert_eq!(life_lens(&look, Viewport::new([90, 60])).plan.passes.len(), 1);
    assert_eq!(life_lens(&Look::default(), Viewport::new([90, 60])).plan.passes.len(), 0);
}

#[test]
fn every_filter_plainly_changes_the_picture_as_the_panel_starts_it() {
    use crate::render::stack::{Subject, starting_filter};
    use crate::render::stages::Filter;

    let row_of_cells = |y: i64| (-40..40).filter(|x| x % 5 < 3).map(move |x| [x, y]).collect::<Vec<_>>();
    let picture = |look: &Look| {
        let frame_plan = life_lens(look, Viewport { zoom: 5.0, ..Viewport::new([400, 400]) });
        let mut pipeline = native();
        draw(&mut pipeline, look, &frame_plan, &row_of_cells(-33), true);
        draw(&mut pipeline, look, &frame_plan, &row_of_cells(30), true)
    };
    let plain = unlined_look(|_| {});
    let unfiltered = picture(&plain);
    // A kernel needs a device, a colour table a file, and grain a larger picture. Each has tests of its own.
    for filter in Filter::all()
        .iter()
        .filter(|filter| !matches!(filter, Filter::Kernel(_) | Filter::Lut(_) | Filter::Grain(_)))
    {
        let filtered = picture(&plain.clone().with(starting_filter(filter, Subject::Cells)));
        let changed_pixels = unfiltered.count_differing(&filtered, 12);
        assert!(changed_pixels > 300, "{}: {changed_pixels}", filter.name());
    }
}
