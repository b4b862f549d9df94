//! What must hold for any bytes given to each parser: no panic, and what is accepted survives a save.

use std::fs::File;
use std::io::{Cursor, Write as _};

use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::document::stored::Portable;
use crate::document::{Document, project};
use crate::formats::life_viewer::Label;
use crate::formats::rule_file::{RuleSearch, RuleSource, rule_from_text, rule_to_text};
use crate::formats::{self, FileKind, Format};
use crate::life::{Generation, Rect, Rule};
use crate::{media, picture};

/// Larger patterns are only read, because writing them would slow the search.
const MOST_CELLS_SAVED: u128 = 2000;

/// The check that has this name. It panics at a fault.
pub fn target(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "pattern" => pattern,
        "post" => post,
        "rule" => rule,
        "rule_file" => rule_file,
        "zip" => zip,
        "palette" => palette,
        "grid" => grid,
        "cube" => cube,
        "look" => look,
        "project" => project,
        _ => return None,
    })
}

fn pattern(bytes: &[u8]) {
    let Ok(reading) = formats::read(bytes, None) else { return };
    let pattern = &reading.pattern;
    let stats = pattern.cells.stats();
    if stats.population.0 > MOST_CELLS_SAVED {
        return;
    }
    let has_two_states = pattern.rule.transition.states() == 2;
    let is_compact = has_two_states && stats.bounds.is_none_or(|bounds| bounds.area() < 1e5);
    for format in [Format::Rle, Format::Macrocell].into_iter().chain(is_compact.then_some(Format::Plaintext))
    {
        let mut saved = Vec::new();
        let outcome = formats::write(pattern, FileKind { format, gzipped: false }, &mut saved);
        if outcome.is_ok_and(|warnings| warnings.is_empty()) {
            let again = formats::read(&saved, None).expect("a saved pattern is readable").pattern;
            assert_eq!((&again.rule, again.generation), (&pattern.rule, pattern.generation), "{format:?}");
            assert_eq!(again.cells, pattern.cells, "{format:?}");
        }
    }
}

/// A text as the window takes it from the clipboard, and gives it back as a post.
fn post(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(count) = Generation::parse_count(&text) {
        assert_eq!(Generation::parse_count(&count.to_string()), Ok(count));
    }
    for posted in formats::several_patterns_in(&text).unwrap_or_default() {
        pattern(posted.text.as_bytes());
    }
    let Ok(reading) = formats::read(bytes, None) else { return };
    if reading.pattern.cells.stats().population.0 > MOST_CELLS_SAVED {
        return;
    }
    let comments = reading.pattern.comments.clone();
    let mut labels = Label::all_in(&comments);
    labels.retain(|label| label.cell.x < Rect::REACH);
    let moved = Label::all_in(&Label::moved_in(&comments, |cell| cell.offset(1, 0)));
    assert!(
        labels.iter().zip(&moved).all(|(old, new)| new.cell == old.cell.offset(1, 0) && new.text == old.text)
    );
    let mut document = Document::of_reading(reading);
    document.follow_viewer_script();
    if let Ok((text, warnings)) = document.post(None)
        && warnings.is_empty()
    {
        formats::read(text.as_bytes(), None).expect("a post is readable");
    }
}

fn rule(bytes: &[u8]) {
    if let Ok(rule) = String::from_utf8_lossy(bytes).parse::<Rule>() {
        assert_eq!(rule.to_string().parse::<Rule>().as_ref(), Ok(&rule), "{rule}");
    }
}

fn rule_file(bytes: &[u8]) {
    let Some(Ok(source)) = RuleSource::of_text(&String::from_utf8_lossy(bytes), "fuzz") else { return };
    // On a bounded grid, empty space may come alive.
    let name = format!("{}:T9", source.name);
    let mut search = RuleSearch::default();
    search.attach(source);
    let Ok(found) = search.find(&name) else { return };
    let again = rule_from_text(&rule_to_text(&found.rule)).expect("a stored rule is readable");
    assert_eq!(again, found.rule);
    assert!(
        again.transition.table().map(|table| &table.diagram)
            == found.rule.transition.table().map(|table| &table.diagram)
    );
}

fn zip(bytes: &[u8]) {
    if let Ok(reading) = formats::load(file_of(bytes).path(), None) {
        assert!(reading.pattern.cells.stats().is_within_reach());
    }
}

fn palette(bytes: &[u8]) {
    if let Ok((palette, _)) = media::load_palette(file_of(bytes).path()) {
        assert!((1..=picture::Palette::MOST_COLOURS).contains(&palette.colours().len()));
    }
}

fn grid(bytes: &[u8]) {
    if let Ok(remap) = media::load_remap(file_of(bytes).path()) {
        assert_eq!(remap.points.len(), picture::pixel_count(remap.size));
    }
}

fn cube(bytes: &[u8]) {
    if let Ok(tables) = media::parse_cube(&String::from_utf8_lossy(bytes)) {
        let again = media::parse_cube(&media::cube_text(&tables)).expect("written tables are readable");
        assert!(again == tables);
    }
}

fn look(bytes: &[u8]) {
    let file = file_of(bytes);
    if let Ok(look) = media::load_look(file.path()) {
        media::save_look(&look, file.path()).expect("a look that was read can be saved");
        assert_eq!(media::load_look(file.path()).expect("a saved look is readable"), look);
    }
}

/// The input is the parts of a project, each with its name on the first line, and with a zero byte between two. As a
/// zip, nearly every input would fail at a checksum.
fn project(bytes: &[u8]) {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for part in bytes.split(|&byte| byte == 0) {
        let mut pieces = part.splitn(2, |&byte| byte == b'\n');
        let name = String::from_utf8_lossy(pieces.next().unwrap_or_default());
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        if zip.start_file(name, options).is_err() {
            return;
        }
        zip.write_all(pieces.next().unwrap_or_default()).expect("memory takes any bytes");
    }
    let zip = zip.finish().expect("memory takes any bytes");
    let folder = tempfile::tempdir().expect("the temporary folder is writable");
    let place = Portable { folder: folder.path(), kernel_folder: Some(folder.path()) };
    if let Ok((copy, _)) = project::read(zip, place) {
        let path = folder.path().join("saved.lifelens");
        project::save(Document::of_copy(copy).copy(), &path).expect("a project that was read can be saved");
        let saved = File::open(path).expect("it has just been saved");
        project::read(saved, place).expect("a saved project is readable");
    }
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().expect("the temporary folder is writable");
    std::fs::write(file.path(), bytes).expect("the temporary folder has room");
    file
}
