//! The real window, used as a person would. An empty pattern opens at 8 pixels a cell.

use std::collections::HashSet;

use image::{GenericImageView as _, RgbImage};

use crate::Home;
use crate::desktop::Window;

pub fn home_with_empty_pattern(rule: &str) -> Home {
    let home = Home::new();
    home.write("cells.rle", &format!("x = 0, y = 0, rule = {rule}\n!\n"));
    home
}

pub fn body(rle: &str) -> String {
    rle.lines().filter(|line| !line.starts_with(['#', 'x'])).collect()
}

/// A part of the window that shows only the picture.
fn canvas(screenshot: &RgbImage) -> RgbImage {
    screenshot.view(150, 150, 700, 480).to_image()
}

/// Paints under all three filters and runs it. The cells must be the native engine's.
fn paint_and_run(engine: &str, paths: &[&str]) {
    let home = home_with_empty_pattern("B3/S23:T600,600");
    let filters = "--warp swirl --tone 1 --palette pico-8";
    let mut window = Window::open(&home, &format!("cells.rle --paused --engine {engine} {filters}"), 1.0);
    assert!(paths.iter().any(|path| window.log().contains(&format!("path {path} "))), "{}", window.log());
    window.act("to 500 400 key 8 key shift+b");
    window.wait_until_idle();
    let empty = canvas(&window.screenshot(&format!("{engine}-empty")));
    window.act("to 250 500 mousedown 1 to 400 250 to 600 520 to 780 280 mouseup 1 to 1100 700");
    home.write("painted.rle", &window.save("cells.rle"));
    window.wait_until_idle();
    let painted = canvas(&window.screenshot(&format!("{engine}-painted")));

    window.act("key Return");
    let generation = |rle: &str| rle.lines().next()?.split_once("Gen=")?.1.parse::<u32>().ok();
    window.wait_for("generation 30", |window| generation(&window.save("cells.rle")) >= Some(30));
    window.screenshot(&format!("{engine}-running"));
    window.act("key Return");
    let saved = window.save("cells.rle");
    assert_eq!(
        saved,
        home.output(&format!("run painted.rle -g {} -o - --engine cpu", generation(&saved).unwrap()))
    );
    window.wait_until_idle();
    let evolved = canvas(&window.screenshot(&format!("{engine}-evolved")));
    assert!(empty != painted && painted != evolved);
    let palette: HashSet<String> = include_str!("../fixtures/filters/palette.csv")
        .lines()
        .map(|row| row.split_once(',').unwrap().1.to_owned())
        .collect();
    let is_in_palette = |picture: &RgbImage| {
        picture.pixels().all(|&image::Rgb([r, g, b])| palette.contains(&format!("{r},{g},{b}")))
    };
    assert!(is_in_palette(&evolved));

    window.act("key 0");
    window.wait_for("the picture without filters", |window| {
        !is_in_palette(&canvas(&window.screenshot(&format!("{engine}-plain"))))
    });
    window.quit();
}

#[test]
#[ignore = "needs an X display"]
fn window_paints_and_runs_under_three_filters_without_opencl() {
    paint_and_run("cpu", &["cpu"]);
}

#[test]
#[ignore = "needs an X display and an OpenCL device"]
fn window_paints_and_runs_under_three_filters_with_any_device() {
    paint_and_run("opencl", &["copy", "shared"]);
}

#[test]
#[ignore = "needs an X display on a GPU"]
fn gpu_window_paints_and_runs_under_three_filters_in_the_shared_texture() {
    assert_eq!(Home::new().json("doctor")["path"], "shared");
    paint_and_run("auto", &["shared"]);
}

#[test]
#[ignore = "needs an X display"]
fn window_strokes_have_no_gaps_and_are_undone_whole() {
    let home = home_with_empty_pattern("B3/S23");
    let mut window = Window::open(&home, "cells.rle --paused", 1.0);
    window.act("to 300 300 mousedown 1 to 460 300 to 300 300 mouseup 1");
    assert_eq!(body(&window.save("cells.rle")), "21o!");
    window.act("to 380 200 mousedown 3 to 380 400 mouseup 3");
    assert_eq!(body(&window.save("cells.rle")), "10ob10o!");
    window.act("to 300 300 mousedown 1 to 300 308 mouseup 1 to 460 300 click 1");
    assert_eq!(body(&window.save("cells.rle")), "10ob9o$o!");
    window.act("key ctrl+z key ctrl+z key ctrl+z key ctrl+z");
    assert_eq!(body(&window.save("cells.rle")), "!");
}

#[test]
#[ignore = "needs an X display"]
fn window_at_scale_one_and_a_half_zooms_about_the_pointer() {
    let home = home_with_empty_pattern("B3/S23");
    let mut window = Window::open(&home, "cells.rle --paused", 1.5);
    window.act("to 301 301 mousedown 1 to 317 301 mouseup 1 to 309 301 click --repeat 3 4");
    window.wait_until_idle();
    window.act("click 3");
    assert_eq!(body(&window.save("cells.rle")), "obo!");
}

#[test]
#[ignore = "needs an X display"]
fn window_copies_through_the_system_clipboard_and_pastes_turned() {
    let home = Home::new();
    home.write("cells.rle", "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    let mut window = Window::open(&home, "cells.rle --paused", 1.0);
    for keys in ["to 300 300 key ctrl+a", "key ctrl+x", "key ctrl+v"] {
        window.act(keys);
        window.wait_until_idle();
    }
    window.act("key greater click 1");
    let saved = window.save("cells.rle");
    assert!(saved.contains("#N Glider") && body(&saved) == "o$obo$2o!", "{saved}");
    assert!(home.read("config/lifelens/settings.json").contains("cells.rle"));
}

#[test]
#[ignore = "needs an X display"]
fn window_is_painted_from_the_keyboard_and_then_with_the_mouse_again() {
    let home = home_with_empty_pattern("B3/S23");
    let mut window = Window::open(&home, "cells.rle --paused", 1.0);
    window.act("to 5 5 key shift+Tab");
    window.wait_until_idle();
    window.act("keydown space key Right Right keyup space");
    window.wait_until_idle();
    window.screenshot("caret");
    assert_eq!(body(&window.save("cells.rle")), "3o!");
    window.act("to 300 300 mousedown 1 to 460 300 mouseup 1");
    let saved = body(&window.save("cells.rle"));
    assert!(saved.starts_with("21o"), "{saved}");
}

/// Three tabs: cells go from one to another, and two run side by side.
fn work_in_tabs(engine: &str) {
    let home = home_with_empty_pattern("B3/S23");
    home.write("glider.rle", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    RgbImage::from_pixel(400, 300, image::Rgb([200, 40, 90])).save(home.path("photo.png")).unwrap();
    let mut window = Window::open(&home, &format!("glider.rle cells.rle photo.png --engine {engine}"), 1.0);
    window.wait_for_title("glider.rle - lifelens");
    window.act("to 300 300 key ctrl+a");
    window.wait_until_idle();
    window.act("key ctrl+c key ctrl+shift+Tab");
    window.wait_for("the photo", |window| {
        let image::Rgb([red, green, _]) = window.screenshot(&format!("{engine}-photo"))[(500, 400)];
        red > 180 && green < 80
    });
    window.act("key ctrl+Prior key ctrl+v");
    window.wait_until_idle();
    window.act("click 1");
    window.wait_until_idle();
    window.act("key Escape");
    window.wait_for_title("*cells.rle - lifelens");
    let drawn = window.save("cells.rle");
    assert_eq!(body(&drawn), "bo$2bo$3o!");

    window.act("key ctrl+d key ctrl+backslash key space key space");
    window.wait_until_idle();
    window.screenshot(&format!("{engine}-side-by-side"));
    window.act("key ctrl+w");
    window.wait_for_title("cells.rle - lifelens");
    window.act("key space key ctrl+s");
    window.wait_until_idle();
    window.screenshot(&format!("{engine}-question"));
    window.act("key Escape");
    window.wait_until_idle();
    window.quit();
    assert_eq!(home.read("cells.rle"), drawn);
}

#[test]
#[ignore = "needs an X display"]
fn window_works_in_tabs_without_opencl() {
    work_in_tabs("cpu");
}

#[test]
#[ignore = "needs an X display and an OpenCL device"]
fn window_works_in_tabs_with_any_device() {
    work_in_tabs("opencl");
}

#[test]
#[ignore = "needs an X display"]
fn window_runs_a_script_from_a_bound_key_though_another_line_of_the_keys_is_bad() {
    let home = home_with_empty_pattern("B3/S23");
    std::fs::create_dir_all(home.path("config/lifelens/scripts")).unwrap();
    home.write("config/lifelens/scripts/dot.lua", "golly().setcell(0, 0, 1)");
    home.write(
        "config/lifelens/keys.toml",
        "version = 1\n[keys]\n\"J\" = \"fly\"\n\"Ctrl+Alt+D\" = \"script:dot.lua\"\n",
    );
    let mut window = Window::open(&home, "cells.rle --paused", 1.0);
    assert!(window.log().contains("line 3"), "{}", window.log());
    window.act("to 300 300 key ctrl+alt+d");
    window.wait_for_title("*cells.rle - lifelens");
    window.wait_until_idle();
    assert_eq!(body(&window.save("cells.rle")), "o!");
}
