//! A save that is interrupted or fails leaves the old file whole, and nothing else.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt as _;
use std::os::unix::process::ExitStatusExt as _;
use std::process::Command;

use crate::Home;
use crate::command_line::complaint;
use crate::shell::{Running, through};

/// A run that only a refusal before the work can end.
const ENDLESS: &str = "run --soup 64 --rule B3/S23:T64 -g 1e30";
const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;

/// The folder `out` holds the old file, and serves for temporary files too.
struct SaveOverOldFile {
    home: Home,
    name: &'static str,
}

impl SaveOverOldFile {
    fn over(name: &'static str) -> Self {
        let home = Home::new();
        fs::create_dir(home.path("out")).unwrap();
        home.write(&format!("out/{name}"), "old");
        Self { home, name }
    }

    fn command(&self, script: &str, arguments: &str) -> Command {
        let mut command = self.home.command(&format!("{arguments} --engine cpu -o out/{}", self.name));
        through(script, command.env("TMPDIR", self.home.path("out")))
    }

    fn assert_untouched(&self) {
        let names = fs::read_dir(self.home.path("out")).unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(names.collect::<Vec<_>>(), [self.name]);
        assert_eq!(self.home.read(&format!("out/{}", self.name)), "old");
    }

    /// Sends the signal once the new file is being written. With `is_named`, that file must also show in the folder.
    fn interrupt(&self, signal: i32, script: &str, arguments: &str, is_named: bool) {
        let mut program = Running::start(&mut self.command(script, arguments));
        let id = program.0.id();
        let folder = self.home.path("out").canonicalize().unwrap();
        program.wait_for("the writing", || {
            let mut open = fs::read_dir(format!("/proc/{id}/fd")).into_iter().flatten().flatten();
            let is_open =
                open.any(|file| fs::read_link(file.path()).is_ok_and(|path| path.starts_with(&folder)));
            is_open && (!is_named || fs::read_dir(&folder).unwrap().count() > 1)
        });
        assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {id}")]).status().unwrap().success());
        assert_eq!(program.0.wait().unwrap().signal(), Some(signal));
        self.assert_untouched();
    }
}

#[test]
fn a_signal_during_a_save_leaves_only_the_old_file() {
    const PLAINLY: &str = r#"exec "$@""#;
    const WITH_A_MOCK_FFMPEG: &str =
        r#"printf '#!/bin/sh\nexec cat\n' >ffmpeg; chmod +x ffmpeg; PATH=$PWD:$PATH exec "$@""#;
    const FILM: &str = "render --soup 32 --view 0,0,32 --size 64 --frames 1000000";
    for signal in [SIGINT, SIGTERM] {
        SaveOverOldFile::over("soup.rle.gz").interrupt(signal, PLAINLY, "run --soup 12000 -g 0", true);
        SaveOverOldFile::over("film.gif").interrupt(signal, PLAINLY, FILM, false);
        SaveOverOldFile::over("film.mp4").interrupt(signal, WITH_A_MOCK_FFMPEG, FILM, true);
    }
}

/// The size limit fails a write halfway, as a full disk does.
#[test]
fn a_write_that_runs_out_of_room_says_so() {
    for (name, arguments) in [
        ("soup.rle", "run --soup 300 -g 0"),
        ("soup.mc.gz", "run --soup 300 -g 0"),
        ("soup.png", "render --soup 300 --size 300"),
        ("soup.gif", "render --soup 300 --size 300 --frames 2"),
    ] {
        let save = SaveOverOldFile::over(name);
        let message = complaint(&mut save.command(r#"ulimit -f 2; exec "$@""#, arguments), 1);
        assert!(message.contains(&format!("cannot save out/{name}: ")), "{message}");
        assert!(message.contains("File too large"), "{message}");
        save.assert_untouched();
    }
}

#[test]
fn an_unwritable_folder_says_so() {
    const BOUND_BY_PERMISSIONS: &str = r#"[ "$(id -u)" = 0 ] || exec "$@"
        exec setpriv --bounding-set=-dac_override --inh-caps=-dac_override "$@""#;
    let save = SaveOverOldFile::over("soup.rle");
    let set_mode =
        |mode: u32| fs::set_permissions(save.home.path("out"), Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    let message = complaint(&mut save.command(BOUND_BY_PERMISSIONS, ENDLESS), 1);
    set_mode(0o755);
    assert!(message.contains("cannot save out/soup.rle: Permission denied"), "{message}");
    save.assert_untouched();
}

#[test]
fn a_read_only_file_is_reported_before_the_work() {
    for (name, arguments) in
        [("soup.rle", ENDLESS), ("soup.png", "render --soup 64 --rule B3/S23:T64 -g 1e30")]
    {
        let save = SaveOverOldFile::over(name);
        fs::set_permissions(save.home.path("out").join(name), Permissions::from_mode(0o444)).unwrap();
        assert!(complaint(&mut save.command(r#"exec "$@""#, arguments), 1).contains("read-only"));
        save.assert_untouched();
    }
}

#[test]
fn a_full_standard_error_changes_no_exit_status() {
    let home = Home::new();
    home.write("cut.rle", "x = 9, y = 1, rule = B3/S23:T4,4\n9o!");
    for (arguments, status) in [("run absent.rle -g 1", 1), ("run cut.rle -g 1", 0), ("run", 2)] {
        let output = through(r#"exec "$@" 2>/dev/full"#, &home.command(arguments)).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}");
    }
}
