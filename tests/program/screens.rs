//! The main screens of the real window against stored pictures.
//!
//! `LIFELENS_STORE_PICTURES=1` stores them anew. Such a run compares nothing, so it fails.

use std::path::Path;

use image::RgbImage;

use crate::Home;
use crate::desktop::Window;

/// Drivers smooth edges differently. So this many pixels may differ by more than `TOLERANCE` in a channel, which is
/// fewer than one short word has.
const MAX_STRAY_PIXELS: usize = 60;
const TOLERANCE: u8 = 16;
const LAPTOP_SIZE: [u32; 2] = [1280, 800];
const SMALL_SIZE: [u32; 2] = [800, 490];

#[derive(Clone, Copy, PartialEq)]
enum Panels {
    Dark,
    Light,
}

/// A walk through one window, which notes each screen that is not as it was stored.
struct Walk<'a> {
    window: Window<'a>,
    /// What the names of this walk's pictures end in.
    variant: String,
    changed: Vec<String>,
}

impl Walk<'_> {
    /// Each step is a script for xdotool, and is dealt with before the next.
    fn take(&mut self, steps: &[&str]) {
        for step in steps {
            self.window.act(step);
            self.window.wait_until_idle();
        }
    }

    fn compare(&mut self, screen: &str) {
        // Nothing lights up or shows a tooltip while the pointer is in this corner.
        self.take(&["to 1 1"]);
        let name = format!("{screen}-{}", self.variant);
        let found = self.window.screenshot(&name);
        let path = Path::new("tests/fixtures/screens").join(format!("{name}.png"));
        if is_storing() {
            found.save(path).unwrap();
        } else if !are_alike(&found, &image::open(path).unwrap().into_rgb8()) {
            self.changed.push(name);
        }
    }
}

fn is_storing() -> bool {
    std::env::var_os("LIFELENS_STORE_PICTURES").is_some()
}

fn are_alike(found: &RgbImage, stored: &RgbImage) -> bool {
    let differing = found.pixels().zip(stored.pixels()).filter(|(found, stored)| {
        found.0.into_iter().zip(stored.0).any(|(found, stored)| found.abs_diff(stored) > TOLERANCE)
    });
    found.dimensions() == stored.dimensions() && differing.count() <= MAX_STRAY_PIXELS
}

fn compare_screens([width, height]: [u32; 2], panels: Panels) {
    let home = Home::new();
    let window = Window::open(&home, "--paused --engine cpu", 1.0);
    window.resize(width, height);
    let theme = if panels == Panels::Light { "light" } else { "dark" };
    let mut walk = Walk { window, variant: format!("{width}x{height}-{theme}"), changed: Vec::new() };
    if panels == Panels::Light {
        walk.take(&["key shift+c"]);
    }
    walk.take(&["key f"]);
    walk.compare("welcome");

    let click_library_page = format!("to {} 60 click 1", width - 158);
    let click_gun = format!("to {} 185 click 1", width - 160);
    walk.take(&["key ctrl+n", &click_library_page, &click_gun, "to 280 200 click 1"]);
    walk.compare("placing");

    let click_look_page = format!("to {} 60 click 1", width - 275);
    walk.take(&["key Escape", "key Escape", &click_look_page, "key ctrl+g", "type 120", "key Return"]);
    walk.take(&["key alt+k", "key shift+k"]);
    walk.compare("timeline");

    walk.take(&["key shift+k", "key alt+k", "key ctrl+e"]);
    walk.compare("export");

    walk.take(&["key Escape", "key ctrl+p", "type lesson", "key Return"]);
    walk.compare("lesson");

    assert!(!is_storing(), "stored the screens and compared none; look them over, then run again");
    assert!(walk.changed.is_empty(), "{:?} differ; today's pictures are in target/screenshots", walk.changed);
}

#[test]
#[ignore = "needs an X display"]
fn window_screens_are_as_stored_on_a_laptop_with_dark_panels() {
    compare_screens(LAPTOP_SIZE, Panels::Dark);
}

#[test]
#[ignore = "needs an X display"]
fn window_screens_are_as_stored_on_a_laptop_with_light_panels() {
    compare_screens(LAPTOP_SIZE, Panels::Light);
}

#[test]
#[ignore = "needs an X display"]
fn window_screens_are_as_stored_when_small_with_dark_panels() {
    compare_screens(SMALL_SIZE, Panels::Dark);
}

#[test]
#[ignore = "needs an X display"]
fn window_screens_are_as_stored_when_small_with_light_panels() {
    compare_screens(SMALL_SIZE, Panels::Light);
}
