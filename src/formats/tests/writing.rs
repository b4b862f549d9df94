//! What is written can be read back.

use std::fs;
use std::path::Path;

use super::{FORMATS, drawn, glider_at, plain, reading, written};
use crate::formats::{FileKind, Format, PatternFile, clipboard_text, load, write};
use crate::life::{Generation, LifeLike, Pattern, Point, Rect, Rule, Topology};

fn sample() -> PatternFile {
    PatternFile {
        cells: glider_at(-7, 9).into(),
        rule: "B36/S23:T40,30".parse().unwrap(),
        generation: Generation(100),
        comments: ["#N Glider", "#O Richard Guy", "#C Five cells."].map(String::from).into(),
    }
}

#[test]
fn the_fixtures_are_what_is_written_and_what_is_read() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/patterns");
    let picture =
        PatternFile { cells: glider_at(0, 0).into(), comments: sample().comments, ..PatternFile::default() };
    for (name, pattern) in [
        ("glider.rle", sample()),
        ("glider.rle.gz", sample()),
        ("glider.mc", sample()),
        ("glider.cells", picture),
    ] {
        let path = folder.join(name);
        let found = load(&path, None).unwrap();
        let kind = FileKind::of_path(&path).unwrap();
        assert_eq!((&found.pattern, found.rewritable), (&pattern, Some(kind)), "{name}");
        if !kind.gzipped {
            let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            assert_eq!(written(&pattern, kind), (text.into_bytes(), Vec::new()), "{name}");
        }
    }
}

#[test]
fn random_documents_come_back_whole() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let width = random.u32(1..200);
        let height = random.u32(1..200);
        let topology = random.choice([Topology::Unbounded, Topology::Torus { width, height }]).unwrap();
        let reach = (Rect::REACH - 200) >> random.u32(..60);
        let far =
            Rect::new(random.i64(-reach..=reach), random.i64(-reach..=reach), width.into(), height.into());
        let area = topology.grid().unwrap_or(far);
        let count = random.usize(..4000) >> random.u32(..12);
        let point = |_| Point::new(random.i64(area.left..area.right), random.i64(area.top..area.bottom));
        let pattern = PatternFile {
            cells: (0..count).map(point).collect::<Pattern>().into(),
            rule: Rule { transition: LifeLike::random(&mut random).into(), topology },
            generation: Generation(random.u128(..=Generation::LATEST_START.0) >> random.u32(..128)),
            comments: sample().comments[..random.usize(..=3)].into(),
        };
        for format in FORMATS {
            let kind = FileKind { format, gzipped: random.u8(..8) == 0 };
            let found = reading(written(&pattern, kind).0);
            assert_eq!((found.rewritable, found.warnings), (Some(kind), Vec::new()));
            if format == Format::Plaintext {
                let shape = |pattern: &PatternFile| {
                    let bounds = pattern.cells.stats().bounds?;
                    Some(pattern.cells.expanded().unwrap().translated(-bounds.left, -bounds.top))
                };
                assert_eq!(shape(&found.pattern), shape(&pattern));
                assert_eq!(found.pattern.comments, pattern.comments);
            } else {
                assert_eq!(found.pattern, pattern);
            }
        }
    }
}

#[test]
fn the_farthest_corners_come_back() {
    let corners = [Point::new(-Rect::REACH, -Rect::REACH), Point::new(Rect::REACH, Rect::REACH)];
    let pattern = PatternFile { cells: Pattern::from_iter(corners).into(), ..PatternFile::default() };
    for format in [Format::Rle, Format::Macrocell] {
        let (bytes, warnings) = written(&pattern, plain(format));
        assert_eq!(reading(bytes).pattern, pattern);
        assert_eq!(warnings.iter().any(|warning| warning.contains("Golly")), format == Format::Rle);
    }
    let refusal = write(&pattern, plain(Format::Plaintext), &mut Vec::new()).unwrap_err();
    assert!(refusal.to_string().contains("1,000,000,000 characters; save as .rle"), "{refusal}");
}

#[test]
fn comments_cannot_turn_into_rules_positions_or_cells() {
    let comments = ["#P 1 2", "#r 23/36", "#R B2/S", "#G 5", "#CXRLE Pos=1,1", "x = 1, y = 1\r3o!\nOOO"];
    for comment in comments.map(String::from).into_iter().chain(["é".repeat(20_000)]) {
        let pattern = PatternFile {
            cells: glider_at(0, 0).into(),
            comments: vec![comment.clone()],
            ..PatternFile::default()
        };
        for format in FORMATS {
            let (bytes, _) = written(&pattern, plain(format));
            assert!(bytes.split(|&byte| byte == b'\n').all(|line| line.len() < 10_000));
            let found = reading(bytes).pattern;
            assert_eq!(
                PatternFile::description(&found.comments).replace('\n', ""),
                comment.replace(['\r', '\n'], "")
            );
            assert_eq!(PatternFile { comments: pattern.comments.clone(), ..found }, pattern);
        }
    }
}

#[test]
fn rle_lines_wrap_between_items() {
    let cells = (0..300).map(|index| Point::new(index * 13, 0)).collect::<Pattern>().into();
    let (bytes, _) = written(&PatternFile { cells, ..PatternFile::default() }, FileKind::RLE);
    let text = String::from_utf8(bytes).unwrap();
    assert!(text.lines().skip(1).all(|line| line.len() <= 70 && line.ends_with(['b', 'o', '!'])), "{text}");
}

#[test]
fn plaintext_says_what_other_programs_will_miss_and_keeps_a_small_margin() {
    let lost = ["the rule B36/S23:T40,30", "the generation 100", "the position -7,9"];
    assert_eq!(
        written(&sample(), plain(Format::Plaintext)).1,
        lost.map(|what| format!("other programs will not read {what} from a .cells file"))
    );
    let pattern = PatternFile { cells: drawn(2, 1, "O . OO").into(), ..PatternFile::default() };
    assert_eq!(written(&pattern, plain(Format::Plaintext)), (b".\n..O\n.\n..OO\n".to_vec(), Vec::new()));
}

#[test]
fn plaintext_comes_back_with_its_rule_generation_and_position() {
    let table = "x = 1, y = 1, rule = Own\no!\n@RULE Own\n@TABLE\nn_states:2\nneighborhood:vonNeumann\n\nsymmetries:none\n010001";
    let under_table = PatternFile { rule: reading(table).pattern.rule, ..sample() };
    let with_lookalike = PatternFile { comments: vec!["#C lifelens rule: B2/S".to_owned()], ..sample() };
    for pattern in [sample(), under_table, with_lookalike] {
        let found = reading(written(&pattern, plain(Format::Plaintext)).0);
        assert_eq!(found.pattern, pattern);
        assert_eq!(found.rewritable, Some(plain(Format::Plaintext)));
    }
}

#[test]
fn a_copy_keeps_its_margins_and_nothing_outside_them() {
    let cells = drawn(-3, 5, "O..OOO ...O");
    let copy = |area| clipboard_text(&cells, area, &Rule::default());
    assert_eq!(copy(Rect::new(-1, 4, 12, 7)), "x = 12, y = 7, rule = B3/S23\n$b3o$bo!\n");
    assert_eq!(copy(Rect::new(50, 50, 2, 2)), "x = 2, y = 2, rule = B3/S23\n!\n");
}

#[test]
fn a_full_disk_is_an_error_in_every_kind() {
    for (format, gzipped) in FORMATS.into_iter().flat_map(|format| [(format, false), (format, true)]) {
        assert!(write(&sample(), FileKind { format, gzipped }, &mut [0; 20].as_mut_slice()).is_err());
    }
}

#[test]
fn the_extension_chooses_the_kind() {
    let kind = |name: &str| FileKind::of_path(Path::new(name));
    assert_eq!(kind("a.b/c.RLE").unwrap(), FileKind::RLE);
    assert_eq!(kind("c.cells").unwrap(), plain(Format::Plaintext));
    assert_eq!(kind("c.mc.gz").unwrap(), FileKind { format: Format::Macrocell, gzipped: true });
    for name in ["rle", "c.gz", "c.lif", "c.rle/d", ""] {
        assert!(kind(name).unwrap_err().to_string().contains(".rle, .cells or .mc"), "{name}");
    }
}

#[test]
fn every_state_comes_back_or_the_format_refuses() {
    let text = "x = 9, y = 2, rule = 23/2/256:T0,20\n.AB2X3pAyO$qC!";
    let pattern = reading(text).pattern;
    assert!(
        String::from_utf8(written(&pattern, plain(Format::Rle)).0).unwrap().ends_with(&format!("{text}\n"))
    );
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(reading(written(&pattern, plain(format)).0).pattern, pattern);
    }
    let refusal = write(&pattern, plain(Format::Plaintext), &mut Vec::new()).unwrap_err();
    assert!(refusal.to_string().contains("only live and dead cells"));

    let fewer = crate::formats::read(text.as_bytes(), Some("/2/3".parse().unwrap())).unwrap();
    assert_eq!(fewer.pattern.cells.stats().population.0, 2);
    assert_eq!(fewer.warnings, ["cells in states above 2 were read as dead"]);
}

#[test]
fn what_could_not_be_read_again_is_refused_and_macrocell_holds_it() {
    let mut square = Pattern::default();
    for corner in Rect::new(0, 0, 532, 532).points() {
        square.blend_tile(Point::new(64 * corner.x, 64 * corner.y), &[u64::MAX; 64], crate::life::Blend::Add);
    }
    let solid = PatternFile { cells: square.into(), ..PatternFile::default() };
    let far_apart = [Point::new(0, 0), Point::new(30_000, 30_000)].into_iter();
    let steep = far_apart.chain((0..5000).map(|y| Point::new(30_000, y))).collect::<Pattern>();
    let steep = PatternFile { cells: steep.into(), ..PatternFile::default() };
    for (pattern, kind) in
        [(solid, FileKind::RLE), (steep, FileKind { format: Format::Plaintext, gzipped: true })]
    {
        let refusal = write(&pattern, kind, &mut std::io::sink()).unwrap_err().to_string();
        assert!(refusal.contains("opened again") && refusal.contains(".mc"), "{refusal}");
        let (bytes, _) = written(&pattern, plain(Format::Macrocell));
        assert_eq!(crate::formats::read(&bytes, None).unwrap().pattern.cells.stats(), pattern.cells.stats());
    }
    let too_late = PatternFile { generation: Generation::LATEST_START.after(1), ..sample() };
    assert!(
        write(&too_late, FileKind::RLE, &mut std::io::sink()).unwrap_err().to_string().contains("generation")
    );
}
