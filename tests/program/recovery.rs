//! Crashes, failing devices, and what is remembered between launches.

use crate::Home;
use crate::desktop::Window;
use crate::window::{body, home_with_empty_pattern};

const STROKE: &str = "to 300 300 mousedown 1 to 460 300 mouseup 1";

#[test]
#[ignore = "needs an X display"]
fn window_offers_what_a_killed_one_had_painted_and_asks_before_quitting() {
    let home = home_with_empty_pattern("B3/S23");
    let mut window = Window::open(&home, "cells.rle --paused", 1.0);
    window.act(STROKE);
    let is_whole = |entry: std::fs::DirEntry| {
        std::fs::read_to_string(entry.path()).is_ok_and(|text| text.contains("cells.rle"))
    };
    window.wait_for("the autosave", |_| {
        home.path("data/lifelens/autosave").read_dir().into_iter().flatten().flatten().any(is_whole)
    });
    window.wait_until_idle();
    // This is kill -9.
    drop(window);

    let mut window = Window::open(&home, "--paused", 1.0);
    window.wait_until_idle();
    window.screenshot("restore");
    window.act("key Return");
    window.wait_for_title("*cells.rle - lifelens");
    window.act("key ctrl+q");
    window.wait_until_idle();
    window.act("key Return");
    window.wait_for_exit();
    assert_eq!(body(&home.read("cells.rle")), "21o!");

    let mut window = Window::open(&home, "", 1.0);
    window.wait_for_title("cells.rle - lifelens");
    window.act("key ctrl+shift+s");
    window.wait_until_idle();
    window.act("type copy.rle");
    window.act("key Return");
    window.wait_for_title("copy.rle - lifelens");
    assert_eq!(home.read("copy.rle"), home.read("cells.rle"));
    window.quit();
}

#[test]
#[ignore = "needs an X display"]
fn window_comes_back_with_its_size_theme_and_look() {
    let home = home_with_empty_pattern("B3/S23");
    let mut window = Window::open(&home, "cells.rle --paused --theme classic", 1.0);
    window.resize(1000, 640);
    window.act("to 5 5 key shift+c key l");
    window.wait_until_idle();
    let before = window.screenshot("light");
    window.quit();
    let mut window = Window::open(&home, "cells.rle --paused", 1.0);
    window.act("to 5 5");
    window.wait_until_idle();
    let after = window.screenshot("light-again");
    assert_eq!(
        (after.dimensions(), after[(20, 500)], after[(300, 300)]),
        ((1000, 640), before[(20, 500)], before[(300, 300)])
    );
    assert!(after[(20, 500)].0.iter().all(|&channel| channel > 200) && after[(300, 300)].0[2] > 150);
}

/// Paints, makes the fault come, and checks that no cell was lost on the way to `path`.
fn survive(fault: &str, keys: &str, path: &str) {
    let home = home_with_empty_pattern("B3/S23:T600,600");
    let mut command = home.command("cells.rle --paused --engine opencl");
    command.env("LIFELENS_FAULT", fault);
    let mut window = Window::of_command(&home, command);
    window.act("key 8");
    window.wait_until_idle();
    window.act(STROKE);
    home.write("painted.rle", &window.save("cells.rle"));
    let before = window.log();
    assert!(!before.contains("failed"), "the fault came too early: {before}");
    window.act(keys);
    window
        .wait_for("the next path", |window| window.log()[before.len()..].contains(&format!("path {path} ")));
    window.act("key space key space");
    let saved = window.save("cells.rle");
    let field = |name: &str| saved.split_once(name).unwrap().1.lines().next().unwrap();
    let wanted = home.output(&format!(
        "run painted.rle -g {} --rule {} -o - --engine cpu",
        field("Gen="),
        field("rule = ")
    ));
    assert_eq!(saved, wanted);
    assert!(window.log().contains("failed ("), "{}", window.log());
    window.wait_until_idle();
    let picture = window.screenshot(&fault.replace(':', "-"));
    assert!((200..400).any(|y| (200..600).any(|x| picture[(x, y)].0[1] > 150)), "no cell is drawn");
    window.quit();
}

#[test]
#[ignore = "needs an X display and an OpenCL device"]
fn window_outlives_a_lost_device() {
    survive("launch:600", "key Return", "cpu");
}

#[test]
#[ignore = "needs an X display and an OpenCL device"]
fn window_outlives_a_kernel_that_does_not_build() {
    let type_rule = |digit: u8| format!("key alt+r sleep 0.5 key B 3 {digit} slash S 2 3 Return sleep 0.5");
    survive("build:5", &format!("{} key space", [5, 6, 7, 8].map(type_rule).join(" ")), "cpu");
}

#[test]
#[ignore = "needs an X display and an OpenCL device"]
fn window_outlives_a_device_out_of_memory() {
    // Painting takes a little memory on the device each time, and so does going back.
    survive(
        "allocate:120",
        &format!("{} key space", "key ctrl+z sleep 0.1 key ctrl+y sleep 0.1 ".repeat(60)),
        "cpu",
    );
}

#[test]
#[ignore = "needs an X display on a GPU"]
fn gpu_window_takes_the_copy_path_when_sharing_fails() {
    survive("acquire:150", "key Return", "copy");
}

#[test]
#[ignore = "needs an X display on a GPU"]
fn gpu_window_sets_a_damaged_kernel_cache_aside_and_says_so() {
    let home = home_with_empty_pattern("B3/S23");
    let open = || {
        let mut command = home.command("cells.rle --paused");
        command.env("XDG_CACHE_HOME", home.path("cache"));
        Window::of_command(&home, command)
    };
    open().quit();
    for entry in home.path("cache/lifelens/kernels").read_dir().unwrap() {
        std::fs::write(entry.unwrap().path(), "damage").unwrap();
    }
    let mut window = open();
    window.wait_for("the notice", |window| window.log().contains("Warning(\"the cached kernel"));
    assert!(window.log().contains("path shared "), "{}", window.log());
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_run_starts_again_on_the_processor_when_the_device_fails() {
    // A smaller soup would start on the processor, and a device that fails as a rival only loses.
    let (home, arguments) = (Home::new(), "run --soup 8192 --rule B3/S23:T8192 -g 6000");
    for fault in ["build:0", "launch:20"] {
        let output = home.command(arguments).env("LIFELENS_FAULT", fault).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("starting again without it"), "{fault}");
        assert_eq!(String::from_utf8(output.stdout).unwrap(), home.output(arguments));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_that_was_asked_for_fails_with_an_error_and_not_a_fallback() {
    for (fault, cause) in [("build:0", "injected"), ("launch:2", "injected"), ("allocate:0", "out of memory")]
    {
        let output = Home::new()
            .command("run --soup 64 -g 100 --engine opencl")
            .env("LIFELENS_FAULT", fault)
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{fault}: {output:?}"
        );
    }
}

#[test]
#[ignore = "needs PoCL"]
fn a_platform_without_devices_is_skipped() {
    let pocl_devices = |setting: &str| {
        let output = Home::new().command("doctor --json").env("POCL_DEVICES", setting).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        report["devices"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|device| device["platform"] == "Portable Computing Language")
            .count()
    };
    assert_eq!([pocl_devices("pthread"), pocl_devices("none")], [1, 0]);
}
