//! An RLE file's three parts: what precedes the cells, the cells, and what follows them.

use super::header::Header;
use super::{Body, Dialect, is_header, resembles_body};
use crate::formats::draft::Draft;
use crate::formats::encoding::trim;
use crate::formats::lines::{Lines, ReadError, quoted};
use crate::formats::{comments, limits};
use crate::life::{Pattern, Point};

pub fn read(
    lines: &mut Lines<'_>,
    draft: &mut Draft,
    bare_body_line: Option<usize>,
) -> Result<Pattern, ReadError> {
    let preamble = Preamble::read(lines, draft, bare_body_line)?;
    let header = bare_body_line.is_none().then(|| Header::parse(lines)).transpose()?;
    match header.and_then(|header| header.rule) {
        Some(rule) => draft.name_rule(rule).map_err(|cause| lines.error_at(rule, cause))?,
        None => preamble.name_old_style_rule(draft)?,
    }
    let corner = preamble.position.or(header.map(|header| header.corner(draft.rule().topology)));
    let mut body = Body::new(Dialect::Rle, corner.unwrap_or_default());
    let first = header.map_or(lines.piece(), |header| header.body);
    let mut after_end = body.feed(first, lines, draft)?.map(str::to_owned);
    while after_end.is_none() && lines.advance()? {
        if lines.starts_with('#') {
            draft.comment(lines, lines.whole()?)?;
        } else {
            after_end = body.feed(lines.piece(), lines, draft)?.map(str::to_owned);
        }
    }
    let cells = body.finish(lines, draft)?;
    match after_end {
        Some(text) => keep_trailing_text(&text, lines, draft)?,
        None if bare_body_line.is_none() => {
            draft.warn("the cells do not end in '!', so the file may be cut short")
        }
        None => {}
    }
    Ok(cells)
}

#[derive(Default)]
struct Preamble {
    position: Option<Point>,
    /// A `#r` line's rule, with an error that points at it.
    old_style_rule: Option<(String, ReadError)>,
}

impl Preamble {
    /// Stops on the header, or on the first line of cells if there is none.
    fn read(
        lines: &mut Lines<'_>,
        draft: &mut Draft,
        bare_body_line: Option<usize>,
    ) -> Result<Self, ReadError> {
        let (mut preamble, mut at_top) = (Self::default(), true);
        while lines.advance()? {
            if bare_body_line.map_or_else(|| is_header(lines.piece()), |number| number == lines.number()) {
                return Ok(preamble);
            }
            let line = lines.whole()?;
            if let Some(fields) = line.strip_prefix("#CXRLE") {
                if at_top {
                    preamble.read_extension(fields, lines, draft)?;
                    continue;
                }
                draft.warn("a #CXRLE line after other comments is ignored, as in Golly");
                draft.comment(lines, comments::marked('C', line))?;
            } else if let Some(rule) = line.strip_prefix("#r ").map(trim) {
                preamble.old_style_rule = Some((rule.to_owned(), lines.error_at(rule, "")));
            } else if line.starts_with('#') {
                at_top = false;
                draft.comment(lines, line)?;
            } else if !line.is_empty() {
                draft.mark_lossy();
                if bare_body_line.is_some() {
                    draft.warn("text before the cells was skipped, and no header names their rule");
                }
            }
        }
        Err(lines.error("no pattern found; the text is empty or holds only comments"))
    }

    fn read_extension(
        &mut self,
        fields: &str,
        lines: &Lines<'_>,
        draft: &mut Draft,
    ) -> Result<(), ReadError> {
        let mut words = fields.split(|c: char| c == '=' || c.is_whitespace()).filter(|word| !word.is_empty());
        while let Some(key) = words.next() {
            let value = words.next().unwrap_or(&key[key.len()..]);
            let wrong = |cause| lines.error_at(value, cause);
            if key.eq_ignore_ascii_case("Gen") {
                draft.set_generation(value).map_err(wrong)?;
            } else if key.eq_ignore_ascii_case("Pos") {
                let malformed = || wrong(format!("a position is written Pos=-7,9, not {}", quoted(value)));
                let (x, y) = value.split_once(',').ok_or_else(malformed)?;
                let y = if y.is_empty() { words.next().ok_or_else(malformed)? } else { y };
                let coordinate = |text| limits::coordinate(text).map_err(|cause| lines.error_at(text, cause));
                self.position = Some(Point::new(coordinate(x)?, coordinate(y)?));
            } else {
                draft.mark_lossy();
            }
        }
        Ok(())
    }

    fn name_old_style_rule(&self, draft: &mut Draft) -> Result<(), ReadError> {
        let Some((rule, place)) = &self.old_style_rule else { return Ok(()) };
        draft.name_rule(rule).map_err(|cause| place.with_cause(cause))
    }
}

/// Keeps the text after the `!` as comments, any further pattern included.
fn keep_trailing_text(rest_of_line: &str, lines: &mut Lines<'_>, draft: &mut Draft) -> Result<(), ReadError> {
    let mut line = trim(rest_of_line);
    loop {
        if is_header(line) || resembles_body(line) && line.contains('$') && line.contains(['o', 'A']) {
            draft.warn("only the first pattern was read; more cells follow its '!'");
            draft.mark_lossy();
        }
        match line {
            "" => {}
            "[/code]" | "```" | "`" => draft.mark_lossy(),
            _ if line.starts_with('#') => draft.comment(lines, line)?,
            _ => draft.comment(lines, comments::marked('C', line))?,
        }
        if !lines.advance()? {
            return Ok(());
        }
        line = trim(lines.piece());
    }
}
