//! What only Windows needs.

use std::fs::{self, File};
use std::os::windows::fs::{MetadataExt as _, OpenOptionsExt as _};
use std::os::windows::process::CommandExt as _;
use std::process::Stdio;
use std::time::Duration;

use crate::Home;

const FILE_SHARE_READ: u32 = 1;
const FILE_SHARE_WRITE: u32 = 2;
const FILE_ATTRIBUTE_HIDDEN: u32 = 2;

#[test]
fn a_star_in_a_name_is_expanded_unless_it_is_quoted() {
    let home = Home::new();
    for name in ["a.png", "b.png"] {
        home.output(&format!("render glider --size 32x32 -o {name}"));
    }
    fs::create_dir(home.path("out")).unwrap();
    assert!(!home.command("filter -o out").raw_arg(r#""*.png""#).output().unwrap().status.success());
    home.output("filter *.png -o out");
    assert_eq!(fs::read_dir(home.path("out")).unwrap().count(), 2);
}

#[test]
fn a_save_waits_for_a_program_that_holds_the_file() {
    let home = Home::new();
    home.write("out.rle", "old");
    // As a virus scanner does, this lets others write the file but not replace it.
    let held = File::options()
        .read(true)
        .share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE)
        .open(home.path("out.rle"))
        .unwrap();
    let mut run = home.command("run glider -g 4 -o out.rle").stdout(Stdio::null()).spawn().unwrap();
    let is_written = |entry: fs::DirEntry| {
        entry.file_name().to_string_lossy().starts_with(".lifelens-")
            && fs::metadata(entry.path()).is_ok_and(|file| file.len() > 0)
    };
    while !fs::read_dir(home.path("")).unwrap().flatten().any(is_written) {
        assert_eq!(run.try_wait().unwrap(), None, "it did not wait");
        std::thread::sleep(Duration::from_millis(5));
    }
    std::thread::sleep(Duration::from_millis(200));
    drop(held);
    assert!(run.wait().unwrap().success());
    assert!(home.read("out.rle").contains("Gen=4"));
    assert_eq!(fs::metadata(home.path("out.rle")).unwrap().file_attributes() & FILE_ATTRIBUTE_HIDDEN, 0);
}

#[test]
fn a_script_must_ask_before_it_so_much_as_looks_at_another_machine() {
    for text in [
        r"io.open([[\\host.invalid\share\a.rle]])",
        r"g.open('//host.invalid/share/a.rle')",
        r"g.getfiles([[\\?\UNC\host.invalid\share]])",
        r"os.rename('a', [[\\host.invalid\share\a]])",
        r"g.opendialog('', '', [[\\host.invalid\share]], 'a.rle')",
        r"lifelens.set('lut.file', '//host.invalid/share/a.cube')",
        r"lifelens.set('kernel.file', '//host.invalid/share/a.cl')",
        r"lifelens.set('kernel.file', [[\??\UNC\host.invalid\share\a.cl]])",
    ] {
        let (status, _, messages) = Home::new().script(text, "");
        assert!(
            status == 1
                && messages.contains("may not connect to")
                && messages.contains(r"\host.invalid\share"),
            "{text}: {messages}"
        );
    }
}

#[test]
fn a_look_cannot_name_a_file_on_another_machine() {
    let home = Home::new();
    home.write("look.toml", "version = 3\n[[stage]]\nkind = 'lut'\nfile = '//host.invalid/share/a.cube'");
    let message =
        crate::command_line::complaint(&mut home.command("render glider --look look.toml -o a.png"), 1);
    assert!(message.contains(r"names a file on \\host.invalid\share"), "{message}");
}
