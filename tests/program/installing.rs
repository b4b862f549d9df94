//! The package, the manuals, and what a bare system lacks.

use std::fs;
use std::process::Command;

use crate::Home;
use crate::command_line::complaint;

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_manuals_cover_the_commands_and_not_their_own_flag() {
    let home = Home::new();
    home.output("--write-manuals pages");
    for (name, word) in [
        ("lifelens.1", "doctor"),
        ("lifelens-run.1", "generations"),
        ("lifelens.bash", "--dither"),
        ("_lifelens", "--dither"),
        ("lifelens.fish", "dither"),
    ] {
        let text = home.read(&format!("pages/{name}"));
        assert!(text.contains(word) && !text.contains("manuals"), "{name}");
    }
}

#[test]
#[ignore = "needs the libraries of X11 and Wayland"]
fn window_names_the_package_of_a_missing_library() {
    let control = fs::read_to_string("packaging/control").unwrap();
    let depends = control.lines().find(|line| line.starts_with("Depends:")).unwrap();
    for (display, library, package) in [
        ("DISPLAY", "libxcb.so.1", "libxcb1"),
        ("DISPLAY", "libX11.so.6", "libx11-6"),
        ("DISPLAY", "libX11-xcb.so.1", "libx11-xcb1"),
        ("DISPLAY", "libXcursor.so.1", "libxcursor1"),
        ("DISPLAY", "libXi.so.6", "libxi6"),
        ("DISPLAY", "libxkbcommon.so.0", "libxkbcommon0"),
        ("DISPLAY", "libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("WAYLAND_DISPLAY", "libwayland-client.so.0", "libwayland-client0"),
        ("WAYLAND_DISPLAY", "libwayland-egl.so.1", "libwayland-egl1"),
        ("WAYLAND_DISPLAY", "libxkbcommon.so.0", "libxkbcommon0"),
        ("WAYLAND_DISPLAY", "libEGL.so.1", "libegl1"),
    ] {
        let home = Home::new();
        // The loader stops at the first file of the name, and this one is empty.
        home.write(library, "");
        let mut command = home.command("--engine cpu");
        command
            .env_remove("WAYLAND_DISPLAY")
            .env(display, home.path("no display"))
            .env("LD_LIBRARY_PATH", home.path(""));
        let message = complaint(&mut command, 1);
        assert!(message.contains(&format!("needs {library}; on Debian, install {package}")), "{message}");
        assert!(depends.split(", ").any(|name| name == package), "{package}");
    }
}

#[test]
#[ignore = "needs Debian's packaging tools"]
fn debian_package_holds_a_working_program_and_its_desktop_files() {
    let home = Home::new();
    let mut packer = Command::new("packaging/deb");
    packer.arg(env!("CARGO_BIN_EXE_lifelens")).arg(home.path("")).env("DPKG_DEB_COMPRESSOR_TYPE", "none");
    let package = output(&mut packer);
    output(Command::new("dpkg-deb").args(["--extract", package.trim()]).arg(home.path("root")));

    let version = output(Command::new(home.path("root/usr/bin/lifelens")).arg("--version"));
    assert_eq!(version.trim(), concat!("lifelens ", env!("CARGO_PKG_VERSION")));
    let entry = home.path("root/usr/share/applications/lifelens.desktop");
    assert_eq!(output(Command::new("desktop-file-validate").arg(entry)), "");
    assert!(home.path("root/usr/share/man/man1/lifelens.1.gz").is_file());
    let copyright = home.read("root/usr/share/doc/lifelens/copyright");
    for holder in ["The lifelens authors", "The Inter Project", "Phosphor Icons", "==== winit "] {
        assert!(copyright.contains(holder), "{holder}");
    }
}

/// `cargo install --git` searches the whole repository, and installs nothing if two packages have programs.
#[test]
#[ignore = "needs a checkout"]
fn only_one_package_of_the_repository_has_a_program() {
    let has_program = |manifest: &&str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["metadata", "--no-deps", "--format-version", "1", "--manifest-path", manifest]);
        output(&mut cargo).contains(r#""kind":["bin"]"#)
    };
    let mut find = Command::new("find");
    let manifests =
        output(find.args([".", "-name", "target", "-prune", "-o", "-name", "Cargo.toml", "-print"]));
    assert_eq!(manifests.lines().filter(has_program).collect::<Vec<_>>(), ["./Cargo.toml"]);
}
