//! The real window under headless Weston.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use image::RgbImage;

use crate::Home;
use crate::shell::Running;

fn on_wayland<'a>(command: &'a mut Command, home: &Home) -> &'a mut Command {
    command.env("XDG_RUNTIME_DIR", home.path("")).env("WAYLAND_DISPLAY", "wayland").env_remove("DISPLAY")
}

fn screenshot(home: &Home) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let mut shooter = Command::new("weston-screenshooter");
    assert!(on_wayland(&mut shooter, home).current_dir(&folder).status().unwrap().success());
    let picture = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    fs::create_dir_all("target/screenshots").unwrap();
    fs::copy(&picture, "target/screenshots/wayland.png").unwrap();
    image::open(picture).unwrap().into_rgb8()
}

#[test]
#[ignore = "needs Weston"]
fn window_shows_its_picture_on_wayland() {
    let home = Home::new();
    let options = "--backend=headless-backend.so --use-pixman --no-config --socket=wayland --idle-time=0 \
        --debug --width=1400 --height=900";
    let mut weston = Command::new("weston");
    on_wayland(&mut weston, &home).args(options.split_whitespace()).stderr(Stdio::null());
    let mut weston = Running::start(&mut weston);
    weston.wait_for("Weston's socket", || home.path("wayland").exists());

    // Neither the desktop nor the panel has these colours.
    home.write("colours.hex", "010203\nfdfefc\n");
    let mut command =
        home.command("--soup 40 --paused --engine cpu --palette colours.hex --palette-metric rgb");
    on_wayland(&mut command, &home)
        .env("WAYLAND_DEBUG", "client")
        .stderr(File::create(home.path("log")).unwrap());
    let mut window = Running::start(&mut command);
    window.wait_for("the app id", || home.read("log").contains(r#"set_app_id("lifelens")"#));
    window.wait_for("the cells", || {
        let picture = screenshot(&home);
        let count = |colour: [u8; 3]| picture.pixels().filter(|pixel| pixel.0 == colour).count();
        count([1, 2, 3]) > 10_000 && count([0xfd, 0xfe, 0xfc]) > 10_000
    });
}
