//! `.cube` files.

use crate::media::{cube_text, load_cube, load_look, parse_cube, save_look, set_in_look};
use crate::render::Look;

const ENTRIES: &str = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 0.5\n";

#[test]
fn a_cube_as_graders_save_it_is_the_clean_one() {
    let clean = format!("LUT_3D_SIZE 2\n{ENTRIES}");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cube");
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("\u{feff}# Made by hand\r\nTITLE \"Warm #2\"\r\n\r\n{}", clean.replace('\n', "\r\n"))
            .into_bytes(),
        format!("DOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.0 1.0 1.0\n{}", clean.replace(' ', "\t")).into_bytes(),
        format!("LUT_3D_INPUT_RANGE 0.0 1.0\r{}", clean.replace('\n', "\r").replace("0.5", "5e-1"))
            .into_bytes(),
        clean.replace("0.5", "0,5").trim_end().into(),
        utf16,
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(*load_cube(&path).unwrap().tables.unwrap().0, parse_cube(&clean).unwrap());
    }
}

#[test]
fn a_bad_cube_is_refused_with_its_line() {
    for (text, cause) in [
        ("LUT_3D_SIZE 1".to_owned(), "line 1: the size must be from 2 to 129"),
        ("LUT_3D_SIZE 2\n0 0 0\n\n0 nan 0".to_owned(), "line 4: expected 3 numbers"),
        ("LUT_3D_SIZE 2\n0 0 0\n1 0 0\n".to_owned(), "line 3: it ends after 2 of its 8 colours"),
        (format!("LUT_3D_SIZE 2\n{ENTRIES}0 0 0"), "line 10: there are more colours than the 8 of its size"),
        ("secret = 1".to_owned(), "line 1: this is no keyword of a .cube file"),
        (
            format!("LUT_3D_SIZE 2\nDOMAIN_MAX 1 0 1\n{ENTRIES}"),
            "line 10: the least input must be below the greatest",
        ),
    ] {
        assert_eq!(format!("{:#}", parse_cube(&text).unwrap_err()), cause);
    }
}

#[test]
fn tables_are_written_exactly_and_travel_beside_their_look() {
    let text =
        format!("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -0.1 4\nLUT_3D_SIZE 2\n0.1 0 0\n1 1 0.333333\n{ENTRIES}");
    let tables = parse_cube(&text).unwrap();
    assert_eq!(parse_cube(&cube_text(&tables)).unwrap(), tables);

    let folder = tempfile::tempdir().unwrap();
    let cube = folder.path().join("a.cube");
    let file = folder.path().join("a.toml");
    std::fs::write(&cube, text).unwrap();
    let mut look = Look::default();
    set_in_look(&mut look, &format!("lut.file={}", cube.display())).unwrap();
    crate::media::load_cubes(&mut look).unwrap();
    save_look(&look, &file).unwrap();
    assert!(std::fs::read_to_string(&file).unwrap().contains("file = \"a.cube\""));
    assert_eq!(load_look(&file).unwrap(), look);
}
