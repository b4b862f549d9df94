//! A show in real windows: the projector, and the hold on the screen saver.

use std::process::Command;
use std::sync::mpsc::{self, Sender};

use image::RgbImage;

use crate::Home;
use crate::desktop::{BUS_VARIABLE, Window};
use crate::shell::Running;

const DARK: [u8; 3] = [1, 2, 3];
const LIGHT: [u8; 3] = [0xfd, 0xfe, 0xfc];

/// Whether the picture has cells, and nothing but the two colours of the palette.
fn is_only_cells(picture: &RgbImage) -> bool {
    let count = |colour: [u8; 3]| picture.pixels().filter(|pixel| pixel.0 == colour).count();
    count(DARK) > 0 && count(LIGHT) > 0 && count(DARK) + count(LIGHT) == picture.pixels().len()
}

fn wait_for_next_picture(window: &mut Window<'_>, name: &str) {
    let before = window.screenshot(name);
    window.wait_for("the next picture", |window| window.screenshot(name) != before);
}

fn project(engine: &str, paths: &[&str]) {
    let home = Home::new();
    home.write("colours.hex", "010203\nfdfefc\n");
    let look = "--palette colours.hex --palette-metric rgb";
    let mut window =
        Window::open(&home, &format!("--soup 60 --show --projector --engine {engine} {look}"), 1.0);
    assert!(paths.iter().any(|path| window.log().contains(&format!("path {path} "))), "{}", window.log());
    let name = format!("{engine}-projector");
    window.in_projector(|projector| {
        for size in [(640, 360), (300, 500)] {
            projector.resize(size.0, size.1);
            projector.wait_for("a picture that fills the projector", |projector| {
                let picture = projector.screenshot(&name);
                picture.dimensions() == size && is_only_cells(&picture)
            });
        }
        wait_for_next_picture(projector, &name);
    });

    // This key switches the filters off.
    window.act("key 0");
    window.in_projector(|projector| {
        projector.wait_for("the look that the first window chose", |projector| {
            !projector.screenshot(&name).pixels().any(|pixel| pixel.0 == DARK)
        });
        projector.act("key Escape");
    });
    window.wait_for("the end of the show", |window| !window.has_projector());
    assert!(!window.log().contains("failed"), "{}", window.log());
    window.quit();
}

#[test]
#[ignore = "needs an X display"]
fn window_projects_a_show_without_opencl() {
    project("cpu", &["cpu"]);
}

#[test]
#[ignore = "needs an X display and an OpenCL device"]
fn window_projects_a_show_with_any_device() {
    project("opencl", &["copy", "shared"]);
}

#[test]
#[ignore = "needs an X display on a GPU"]
fn gpu_window_projects_a_show_from_the_shared_texture() {
    project("auto", &["shared"]);
}

/// Stands in for a desktop's screen saver, and reports each call.
struct ScreenSaver {
    calls: Sender<String>,
}

#[zbus::interface(name = "org.freedesktop.ScreenSaver")]
impl ScreenSaver {
    fn inhibit(&self, program: &str, reason: &str) -> u32 {
        self.calls.send(format!("{program}: {reason}")).unwrap();
        7
    }

    fn un_inhibit(&self, cookie: u32) {
        self.calls.send(format!("released {cookie}")).unwrap();
    }
}

#[test]
#[ignore = "needs an X display and dbus-daemon"]
fn window_holds_off_the_screen_saver_for_as_long_as_a_show_lasts_and_quits_with_a_projector_open() {
    let home = Home::new();
    let address = format!("unix:path={}", home.path("bus").display());
    let policy = r#"<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>"#;
    home.write("bus.conf", &format!("<busconfig><listen>{address}</listen>{policy}</busconfig>"));
    let mut bus = Running::start(Command::new("dbus-daemon").arg("--config-file").arg(home.path("bus.conf")));
    bus.wait_for("the bus", || home.path("bus").exists());
    let (sender, calls) = mpsc::channel();
    let service = zbus::connection::Builder::address(address.as_str()).unwrap();
    let service = service.name("org.freedesktop.ScreenSaver").unwrap();
    let service = service.serve_at("/org/freedesktop/ScreenSaver", ScreenSaver { calls: sender }).unwrap();
    let _connection = pollster::block_on(service.build()).unwrap();

    let open = |arguments: &str| {
        let mut command = home.command(arguments);
        command.env(BUS_VARIABLE, &address);
        Window::of_command(&home, command)
    };
    let wait_for_call = |window: &mut Window<'_>, call: &str| {
        window.wait_for(call, |_| calls.try_recv().is_ok_and(|made| made == call));
    };
    let mut window = open("--soup 20 --engine cpu --show");
    wait_for_call(&mut window, "lifelens: A show is running");
    assert!(calls.try_recv().is_err());
    window.act("key Escape");
    wait_for_call(&mut window, "released 7");
    window.quit();

    let mut window = open("--soup 20 --engine cpu --show --projector");
    wait_for_call(&mut window, "lifelens: A show is running");
    assert!(window.has_projector());
    window.quit();
}

#[test]
#[ignore = "needs an X display"]
fn window_outlives_a_projector_that_another_program_destroys() {
    let home = Home::new();
    let mut window = Window::open(&home, "--soup 20 --engine cpu --show --projector", 1.0);
    window.wait_for_title("Soup 1 copy - lifelens");
    window.in_projector(|projector| {
        // winit panics if a window is gone before it has handled the window's rise, so that comes first.
        for _ in 0..3 {
            wait_for_next_picture(projector, "destroyed-projector");
        }
        projector.destroy();
    });
    window.wait_for_title("Soup 1 - lifelens");
    window.quit();
}
