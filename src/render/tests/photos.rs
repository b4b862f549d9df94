//! What the filters must do to a photo.

use std::sync::Arc;

use super::{at, gap, look, noise, photo};
use crate::picture::{Colour, Palette, Viewport};
use crate::render::{
    Border, Chain, Choice as _, Dither, Lens, Look, Metric, Remap, Sampling, Shape, Subject,
};

on_both!(
    no_filter_changes_no_pixel,
    shrinking_averages_fine_detail,
    hidden_colours_do_not_bleed,
    each_border_supplies_its_own_pixels,
    dithers_keep_the_mean_of_a_grey,
    the_last_of_256_colours_is_reached,
    a_split_shows_the_photo_as_it_was_on_the_left,
);

fn no_filter_changes_no_pixel(chain: &mut Chain) {
    let photo = noise([131, 67]);
    assert_eq!(chain.filter(&Look::for_photos(), &photo, photo.size).unwrap(), *photo);
    chain.limit_images(50);
    let copy = Arc::new((*photo).clone());
    assert_eq!(chain.filter(&Look::for_photos(), &copy, photo.size).unwrap(), *photo);
}

fn shrinking_averages_fine_detail(chain: &mut Chain) {
    let stripes = photo([600, 300], |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    for size in [[300, 150], [77, 41], [13, 290], [1, 1]] {
        let small = chain.filter(&Look::for_photos(), &stripes, size).unwrap();
        assert!(small.pixels.iter().all(|&pixel| gap(pixel, [128, 128, 128, 255]) <= 2), "at {size:?}");
    }
}

fn hidden_colours_do_not_bleed(chain: &mut Chain) {
    let half = photo([4, 4], |x, _| if x < 2 { [200, 0, 0, 255] } else { [0, 255, 0, 0] });
    let large = chain.filter(&Look::for_photos(), &half, [32, 32]).unwrap();
    assert!(large.pixels.iter().any(|pixel| (64..192).contains(&pixel[3])));
    assert!(large.pixels.iter().all(|&[red, green, _, alpha]| green == 0 && (alpha == 0 || red == 200)));
}

fn each_border_supplies_its_own_pixels(chain: &mut Chain) {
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
            let mut look = look(|look| (look.warp.on, look.warp.remap) = (true, remap.clone()));
            (look.warp.border, look.warp.sampling) = (border, sampling);
            let expected = reds.map(|red| [red, 0, 0, if red > 0 { 255 } else { 0 }]);
            assert_eq!(
                chain.filter(&look, &ramp, [8, 1]).unwrap().pixels,
                expected,
                "{border:?} {sampling:?}"
            );
        }
    }
}

fn dithers_keep_the_mean_of_a_grey(chain: &mut Chain) {
    let grey = photo([64, 64], |_, _| [64, 64, 64, 255]);
    for &dither in Dither::ALL {
        let mut look = look(|look| {
            look.palette.colours = Palette::try_from(vec![Colour([0; 3]), Colour([255; 3])]).unwrap()
        });
        (look.palette.on, look.palette.metric, look.palette.dither) = (true, Metric::Rgb, dither);
        let pixels = chain.filter(&look, &grey, grey.size).unwrap().pixels;
        assert!(pixels.iter().all(|pixel| [[0, 0, 0, 255], [255; 4]].contains(pixel)));
        let white = pixels.iter().filter(|pixel| pixel[0] == 255).count();
        assert!(
            white.abs_diff(if dither == Dither::None { 0 } else { 1028 }) < 30,
            "{white} with {dither:?}"
        );
    }
}

fn the_last_of_256_colours_is_reached(chain: &mut Chain) {
    let colours: Vec<Colour> = (0..=255).map(|n| Colour([n, 255 - n, 40])).collect();
    let strip = photo([256, 1], |x, _| colours[x as usize].opaque());
    let look = look(|look| {
        (look.palette.on, look.palette.colours) = (true, Palette::try_from(colours.clone()).unwrap())
    });
    let matched = chain.filter(&look, &strip, strip.size).unwrap();
    assert_eq!(at(&matched, [255, 0]), [255, 0, 40, 255]);
    assert_eq!(matched, *strip);
}

fn a_split_shows_the_photo_as_it_was_on_the_left(chain: &mut Chain) {
    let photo = noise([90, 40]);
    let view = Viewport::fitted([100, 50], [0, 0], [90, 40], 1.0);
    let mut filtered = look(|look| look.warp.choose(Shape::Swirl));
    (filtered.tone.on, filtered.palette.on) = (true, true);
    let lens = |look: &Look| Lens::new(look, &view, Subject::Photo(photo.size), 0.0);
    let split = chain.picture_of_photo(&filtered, &lens(&filtered).split(0.37), &photo).unwrap();
    let [before, after] = [&Look::for_photos(), &filtered]
        .map(|look| chain.picture_of_photo(look, &lens(look), &photo).unwrap());
    for place in (0..100).flat_map(|x| (0..50).map(move |y| [x, y])) {
        assert_eq!(at(&split, place), at(if place[0] < 37 { &before } else { &after }, place));
    }
    assert_eq!([[4, 20], [95, 20], [50, 4], [50, 45]].map(|outside| at(&after, outside)[3]), [0; 4]);
}
