//! Saving and loading on a real file system.

use std::fs;
use std::path::Path;

use anyhow::bail;
use tempfile::tempdir;

use super::{GLIDER_RLE, glider_at};
use crate::formats::{FileKind, PatternFile, load, save, save_atomically};

fn save_glider(path: &Path) -> anyhow::Result<Vec<String>> {
    save(&PatternFile { cells: glider_at(0, 0).into(), ..PatternFile::default() }, path, FileKind::RLE)
}

#[test]
fn a_failed_save_leaves_the_old_file_and_no_other() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("old.rle");
    fs::write(&path, "3o!").unwrap();
    let outcome = save_atomically(&path, |out| {
        out.write_all(&[b'o'; 100_000])?;
        bail!("the disk is full")
    });
    assert!(format!("{:#}", outcome.unwrap_err()).ends_with("old.rle: the disk is full"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "3o!");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("old.rle");
    fs::write(&path, "3o!").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(format!("{:#}", save_glider(&path).unwrap_err()).contains("read-only"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "3o!");
}

#[test]
fn loading_goes_by_content_and_errors_name_the_path() {
    let folder = tempdir().unwrap();
    for name in ["wrong-extension.lif", "not-compressed.rle.gz"] {
        let path = folder.path().join(name);
        assert!(load(&path, None).unwrap_err().to_string().contains(name));
        fs::write(&path, GLIDER_RLE).unwrap();
        let found = load(&path, None).unwrap();
        assert_eq!((found.pattern.cells, found.rewritable), (glider_at(0, 0).into(), Some(FileKind::RLE)));
    }
    assert!(format!("{:#}", load(folder.path(), None).unwrap_err()).contains("folder"));
    assert!(save_glider(&folder.path().join("absent/new.rle")).unwrap_err().to_string().contains("new.rle"));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt as _, PermissionsExt as _, symlink};
    use std::process::Command;
    use std::thread;

    use super::*;

    #[test]
    fn a_new_file_gets_the_usual_permissions_and_an_old_one_keeps_its_own() {
        let folder = tempdir().unwrap();
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        let usual = folder.path().join("usual");
        let path = folder.path().join("new.rle");
        fs::write(&usual, "").unwrap();
        save_glider(&path).unwrap();
        assert_eq!(mode(&path), mode(&usual));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o604)).unwrap();
        save_glider(&path).unwrap();
        assert_eq!(mode(&path), 0o604);
    }

    #[test]
    fn a_link_stays_a_link_whether_or_not_its_target_exists() {
        let folder = tempdir().unwrap();
        let link = folder.path().join("link.rle");
        symlink("target.rle", &link).unwrap();
        for _ in 0..2 {
            save_glider(&link).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(folder.path().join("target.rle")).unwrap(), GLIDER_RLE);
        }
    }

    #[test]
    fn a_pipe_is_written_and_not_replaced() {
        let folder = tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = thread::spawn({
            let pipe = pipe.clone();
            move || fs::read_to_string(pipe).unwrap()
        });
        save_glider(&pipe).unwrap();
        assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), GLIDER_RLE);
    }
}
