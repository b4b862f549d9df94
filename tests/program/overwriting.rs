//! No command destroys an input, or a file whose name the user did not give, unless it is told to.

use std::fs;

use crate::Home;
use crate::command_line::complaint;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

fn home_with_files() -> Home {
    let home = Home::new();
    home.write("x.rle", GLIDER);
    home.write("nothing.lua", "");
    home.output("render x.rle --size 16 -o a.png");
    home.output("filter a.png -o a.jpg");
    home
}

#[test]
fn a_result_replaces_an_input_only_with_overwrite() {
    for (arguments, input) in [
        ("run x.rle -g 9 -o x.rle", "x.rle"),
        ("run ./x.rle -g 9 --population x.rle", "x.rle"),
        ("script nothing.lua x.rle -o x.rle", "x.rle"),
        ("filter a.jpg -o a.jpg --size 5", "a.jpg"),
        ("filter a.jpg --palette a.png -o a.png --size 5", "a.png"),
        ("render x.rle --look a.png -o a.png --size 5", "a.png"),
        ("filter a.jpg -o ./ --size 5", "a.jpg"),
    ] {
        let home = home_with_files();
        let before = fs::read(home.path(input)).unwrap();
        let message = complaint(&mut home.command(arguments), 1);
        assert!(message.contains(input) && message.contains("--overwrite"), "{arguments}: {message}");
        assert_eq!(fs::read(home.path(input)).unwrap(), before, "{arguments}");
        home.output(&format!("{arguments} --overwrite"));
        assert_ne!(fs::read(home.path(input)).unwrap(), before, "{arguments}");
    }
}

#[test]
fn a_file_that_the_user_names_is_replaced_but_not_by_two_results() {
    let home = home_with_files();
    home.write("old.rle", "old");
    home.output("run x.rle -g 4 -o old.rle");
    assert!(home.read("old.rle").contains("3o!"));
    let twice = "run x.rle -g 4 -o new.rle --population ./new.rle --overwrite";
    assert!(complaint(&mut home.command(twice), 1).contains("the same file"));
}

#[test]
fn a_batch_that_would_replace_another_file_does_no_work() {
    let home = home_with_files();
    image::RgbImage::new(4, 4).save(home.path("b.bmp")).unwrap();
    fs::create_dir(home.path("out")).unwrap();
    home.write("out/b.png", "unrelated");
    let message = complaint(&mut home.command("filter a.jpg b.bmp -o out"), 1);
    assert!(message.contains("b.png would be replaced"), "{message}");
    assert!(home.read("out/b.png") == "unrelated" && !home.path("out/a.jpg").exists());
    // This name is one that the result would have only if the input were a film.
    home.write("out/a.apng", "unrelated");
    home.output("filter a.jpg -o out");
}

#[test]
fn numbered_frames_do_not_mix_with_earlier_ones() {
    let home = home_with_files();
    home.write("f7.png", "another name");
    home.write("f007.png", "from another film");
    let film = "render x.rle --size 16 --frames 2 -o f%03d.png";
    assert!(complaint(&mut home.command(film), 1).contains("f007.png"));
    assert!(!home.path("f000.png").exists());
    fs::remove_file(home.path("f007.png")).unwrap();
    home.output(film);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::os::unix::fs::{PermissionsExt as _, symlink};
    use std::process::Command;

    use super::*;

    fn mode(home: &Home, name: &str) -> u32 {
        fs::metadata(home.path(name)).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn an_input_is_known_behind_a_link_and_behind_standard_input() {
        let home = home_with_files();
        symlink("x.rle", home.path("link.rle")).unwrap();
        assert!(complaint(&mut home.command("run link.rle -g 9 -o x.rle"), 1).contains("--overwrite"));
        let mut piped = home.command("run - -g 9 -o x.rle");
        assert!(
            complaint(piped.stdin(fs::File::open(home.path("x.rle")).unwrap()), 1).contains("--overwrite")
        );
    }

    #[test]
    fn replaced_frames_keep_their_links_and_permissions() {
        let home = home_with_files();
        home.write("elsewhere", "old");
        symlink("elsewhere", home.path("0.png")).unwrap();
        home.write("1.png", "old");
        fs::set_permissions(home.path("1.png"), fs::Permissions::from_mode(0o600)).unwrap();
        home.output("render x.rle --size 16 --frames 2 -o %d.png --overwrite");
        assert!(
            home.path("0.png").is_symlink()
                && fs::read(home.path("elsewhere")).unwrap().starts_with(b"\x89PNG")
        );
        assert_eq!(mode(&home, "1.png"), 0o600);
    }

    #[test]
    fn a_folder_that_refuses_to_set_permissions_takes_a_save() {
        let home = home_with_files();
        home.write(
            "refuse.c",
            "#include <errno.h>\nint fchmod(int file, unsigned mode) { errno = EPERM; return -1; }",
        );
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o", "refuse.so", "refuse.c"]).current_dir(home.path(""));
        assert!(compiler.status().unwrap().success());
        home.write("private.rle", "old");
        fs::set_permissions(home.path("private.rle"), fs::Permissions::from_mode(0o600)).unwrap();
        let output =
            home.command("run x.rle -g 0 -o private.rle").env("LD_PRELOAD", home.path("refuse.so")).output();
        assert!(output.unwrap().status.success() && home.read("private.rle").contains("3o!"));
        assert_eq!(mode(&home, "private.rle"), 0o600);
    }
}
