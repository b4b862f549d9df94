//! What the filters must do to a photo.

use super::*;
use crate::frame::Frame;
use crate::picture::{Colour, Palette};
use crate::render::stages::warp::Remap;
use crate::render::{
    Border, Choice as _, Dither, Metric, PhotoMode, PhotoRenderer, PreviewRenderer, Sampling, show_photo,
};

on_both!(
    no_filter_changes_no_pixel,
    shrinking_averages_fine_detail,
    hidden_colours_do_not_bleed,
    each_border_supplies_its_own_pixels,
    dithers_keep_the_light_of_a_grey,
    the_last_of_256_colours_is_reached,
    a_zoomed_view_shows_the_export_s_pixels_and_left_of_a_split_the_photo_s,
);

fn no_filter_changes_no_pixel(pipeline: &mut RenderPipeline) {
    let photo = noise([131, 67]);
    assert_eq!(pipeline.filter(&Look::default(), &photo, photo.size, 0.0).unwrap(), *photo);
    pipeline.tile_photos(50);
    let copy = Arc::new((*photo).clone());
    assert_eq!(pipeline.filter(&Look::default(), &copy, photo.size, 0.0).unwrap(), *photo);
}

fn shrinking_averages_fine_detail(pipeline: &mut RenderPipeline) {
    let stripes = photo([600, 300], |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    for size in [[300, 150], [77, 41], [13, 290], [1, 1]] {
        let small = pipeline.filter(&Look::default(), &stripes, size, 0.0).unwrap();
        assert!(
            small.pixels.iter().all(|&pixel| difference(pixel, [128, 128, 128, 255]) <= 2),
            "at {size:?}"
        );
    }
}

fn hidden_colours_do_not_bleed(pipeline: &mut RenderPipeline) {
    let half = photo([4, 4], |x, _| if x < 2 { [200, 0, 0, 255] } else { [0, 255, 0, 0] });
    let large = pipeline.filter(&Look::default(), &half, [32, 32], 0.0).unwrap();
    assert!(large.pixels.iter().any(|pixel| (64..192).contains(&pixel[3])));
    assert!(large.pixels.iter().all(|&[red, green, _, alpha]| green == 0 && (alpha == 0 || red == 200)));
}

fn each_border_supplies_its_own_pixels(pipeline: &mut RenderPipeline) {
    let ramp = photo([3, 1], |x, _| [10 * (x as u8 + 1), 0, 0, 255]);
    let points = [-4.0, -2.0, -1.0, 1.0, 3.0, 4.0, 7.0, f32::NAN].map(|x| [x, 0.0]).to_vec();
    let remap = Some(Arc::new(Remap { size: [8, 1], points }));
    for (border, reds) in [
        (Border::Transparent, [0, 0, 0, 20, 0, 0, 0, 0]),
        (Border::Clamp, [10, 10, 10, 20, 30, 30, 30, 0]),
        (Border::Wrap, [30, 20, 30, 20, 10, 20, 20, 0]),
        (Border::Mirror, [30, 20, 10, 20, 30, 20, 20, 0]),
    ] {
        for &sampling in Sampling::ALL {
            let look = Look::of(Warp { remap: remap.clone(), border, sampling, ..Warp::default() });
            let expected = reds.map(|red| [red, 0, 0, if red > 0 { 255 } else { 0 }]);
            assert_eq!(
                pipeline.filter(&look, &ramp, [8, 1], 0.0).unwrap().pixels,
                expected,
                "{border:?} {sampling:?}"
            );
        }
    }
}

fn dithers_keep_the_light_of_a_grey(pipeline: &mut RenderPipeline) {
    let grey = photo([64, 64], |_, _| [128, 128, 128, 255]);
    // The first of them is no dither at all.
    for &dither in &Dither::ALL[1..] {
        for &metric in Metric::ALL {
            let look = Look::of(Matching {
                colours: Palette::named("one-bit").unwrap(),
                metric,
                dither,
                ..Matching::default()
            });
            let picture = pipeline.filter(&look, &grey, grey.size, 0.0).unwrap();
            assert!(picture.pixels.iter().all(|pixel| [[0, 0, 0, 255], [255; 4]].contains(pixel)));
            let light = mean_light(&picture);
            assert!((light - 0.216).abs() < 0.01, "{light} with {dither:?} and {metric:?}");
        }
    }
}

fn the_last_of_256_colours_is_reached(pipeline: &mut RenderPipeline) {
    let colours: Vec<Colour> = (0..=255).map(|n| Colour([n, 255 - n, 40])).collect();
    let strip = photo([256, 1], |x, _| colours[x as usize].opaque());
    let look =
        Look::of(Matching { colours: Palette::try_from(colours.clone()).unwrap(), ..Matching::default() });
    let matched = pipeline.filter(&look, &strip, strip.size, 0.0).unwrap();
    assert_eq!(pixel_at(&matched, [255, 0]), [255, 0, 40, 255]);
    assert_eq!(matched, *strip);
}

fn a_zoomed_view_shows_the_export_s_pixels_and_left_of_a_split_the_photo_s(pipeline: &mut RenderPipeline) {
    let photo = photo([90, 40], |x, y| [2 * x as u8, 6 * y as u8, 99, 255]);
    let look = Look::of(Warp::default())
        .with(Tone::default())
        .with(Matching { dither: Dither::BlueNoise, ..Matching::default() });
    let export = pipeline.filter(&look, &photo, photo.size, 0.0).unwrap();
    let mut view = Viewport { zoom: 3.0, ..Viewport::new([100, 60]) };
    view.pan([-30.0, -75.0]);
    let result = PhotoRenderer::default()
        .result(&photo, &look, PhotoMode::default(), view.zoom, 0.0, pipeline)
        .unwrap();
    let shown =
        Frame::image_of(|frame| show_photo(&photo, &result, Some(0.37), &view, pipeline, frame)).unwrap();
    for place in pixel_places(view.size) {
        let [x, y] = view.cell_at(place.map(|along| f64::from(along) + 0.5));
        let source = if place[0] < 37 { &photo } else { &export };
        let wanted = if x < 0 { [0; 4] } else { pixel_at(source, [x as u32, y as u32]) };
        let found = pixel_at(&shown, place);
        let both_are_clear = found[3] == 0 && wanted[3] == 0;
        assert!(found == wanted || both_are_clear, "{place:?}");
    }
}

#[test]
fn thumbnails_follow_every_frame_and_an_empty_view_has_them_too() {
    let gallery: Arc<[Look]> = crate::render::stack::built_in_looks().map(|(_, look)| look).collect();
    let look = Look::default();
    let mut pipeline = native();
    let mut renderer = PreviewRenderer::default();
    let stock = || {
        let look = Look::default();
        let mut pipeline = native();
        let row: Vec<[i64; 2]> = (0..12).map(|x| [x, 0]).collect();
        draw(&mut pipeline, &look, &life_lens(&look, Viewport::new([800, 600])), &row, false);
        crate::render::PreviewSource::of_cells(&mut pipeline)
    };
    let mut earlier = Vec::new();
    for cells in [&[][..], &[[30, 9], [31, 9], [32, 9]], &[[-20, 0], [-20, 1]], &[]] {
        pipeline.forget();
        draw(&mut pipeline, &look, &life_lens(&look, Viewport::new([800, 600])), cells, false);
        renderer.has_drawn(true);
        let due = renderer.previews_due().unwrap();
        std::thread::sleep(due.saturating_duration_since(std::time::Instant::now()));
        let previews = renderer.previews(&mut pipeline, None, &look, &gallery, stock).unwrap().unwrap();
        assert_eq!(previews.thumbnails.len(), gallery.len());
        assert!(renderer.previews_due().is_none());
        assert!(previews.lightness[..8].iter().sum::<u32>() > 0, "nothing is dark");
        assert!(previews.lightness[56..].iter().sum::<u32>() > 0, "nothing is light");
        let live = previews.thumbnails[0].pixels.iter().filter(|pixel| pixel[1] > 200).count();
        assert_eq!(live, 25 * if cells.is_empty() { 12 } else { cells.len() });
        earlier.push(previews.thumbnails);
    }
    for (n, thumbnail) in earlier[0].iter().enumerate() {
        assert!(!earlier[0][..n].contains(thumbnail), "look {n} has the thumbnail of another");
    }
    assert!(earlier[0] == earlier[3], "the two empty views differ");
}
