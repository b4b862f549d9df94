//! An RLE file's three parts: what precedes the cells, the cells, and what follows them.

use super::header::{ClaimedSize, Header};
use super::{BodyReader, Dialect, is_header, resembles_body};
use crate::formats::draft::Draft;
use crate::formats::encoding::{is_blank, trim};
use crate::formats::lines::{Lines, ReadError, quoted};
use crate::formats::markup::{CODE_END_TAG, CODE_ENDS};
use crate::formats::rule_end::RuleEnd;
use crate::formats::rule_file::RuleSource;
use crate::formats::{comments, limits};
use crate::life::{Pattern, Point, Rule};

const ONLY_A_RULE: &str = "this is a rule and not a pattern; open it in the window, or name it with --rule";

/// `bare_body_line` is the number of the line on which the cells start, if the text has no header.
pub fn read(
    lines: &mut Lines<'_>,
    draft: &mut Draft,
    bare_body_line: Option<usize>,
) -> Result<Pattern, ReadError> {
    let mut preamble = Preamble::read(lines, draft, bare_body_line)?;
    let cells_start = if bare_body_line.is_some() { 0 } else { preamble.read_headers(lines, draft)? };
    let named = preamble.header_rule.or(preamble.old_style_rule);
    let mut deferred = None;
    if let Some(rule) = named {
        let is_deferred = draft.try_defer_rule(&rule.text);
        if is_deferred {
            deferred = Some(rule);
        } else {
            rule.apply(draft)?;
        }
    }
    let corner = preamble.position.or(preamble.size.map(|size| size.corner(draft.rule().topology)));
    draft.frame = preamble.size.zip(corner).and_then(|(size, corner)| size.frame(corner));
    let mut body = BodyReader::new(Dialect::Rle, corner.unwrap_or_default());
    let mut after_end = body.feed(&lines.piece()[cells_start..], lines, draft)?.map(str::to_owned);
    while after_end.is_none() && lines.advance()? {
        if lines.starts_with('#') {
            draft.comment(lines, lines.whole()?)?;
        } else {
            after_end = body.feed(lines.piece(), lines, draft)?.map(str::to_owned);
        }
    }
    let cells = body.finish(lines, draft)?;
    match after_end {
        Some(text) => {
            let deferred_rule = deferred.as_ref().map(|rule| rule.text.as_str());
            keep_trailing_text(&text, deferred_rule, lines, draft)?;
        }
        None if bare_body_line.is_none() => {
            draft.warn("the cells do not end in '!', so the file may be cut short")
        }
        None => {}
    }
    if let Some(rule) = deferred {
        rule.apply(draft)?;
    }
    Ok(cells)
}

/// A rule as a file names it, kept until it is known which of several holds.
struct NamedRule {
    text: String,
    /// An error without a cause, which points at the text.
    place: ReadError,
}

impl NamedRule {
    /// `text` is a slice of the current line.
    fn new(text: &str, lines: &Lines<'_>) -> Self {
        Self { text: text.to_owned(), place: lines.error_at(text, "") }
    }

    fn apply(&self, draft: &mut Draft) -> Result<(), ReadError> {
        draft.name_rule(&self.text).map_err(|cause| self.place.with_cause(cause))
    }
}

/// What the lines before the cells say.
#[derive(Default)]
struct Preamble {
    position: Option<Point>,
    size: Option<ClaimedSize>,
    /// The rule of the last header that has one.
    header_rule: Option<NamedRule>,
    /// The rule of a `#r` line, which holds only if no header has one.
    old_style_rule: Option<NamedRule>,
}

impl Preamble {
    /// Stops on the header, or on the first line of cells if there is none.
    fn read(
        lines: &mut Lines<'_>,
        draft: &mut Draft,
        bare_body_line: Option<usize>,
    ) -> Result<Self, ReadError> {
        let mut preamble = Self::default();
        let mut at_top = true;
        let mut has_rule_file = false;
        while lines.advance()? {
            while let Some(name) = RuleSource::heading(lines.piece()).filter(|_| bare_body_line.is_none()) {
                let source = RuleSource::starting(name, "the rule before the cells", lines.number());
                for comment in attach_leading_rule(source, lines, draft)? {
                    match comment.strip_prefix("#CXRLE") {
                        Some(fields) => preamble.read_extension(fields, lines, draft)?,
                        None => draft.comment(lines, comment)?,
                    }
                }
                has_rule_file = true;
            }
            let is_past_preamble = match bare_body_line {
                Some(number) => number == lines.number(),
                None => is_header(lines.piece()),
            };
            if is_past_preamble {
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
                preamble.old_style_rule = Some(NamedRule::new(rule, lines));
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
        if has_rule_file {
            return Err(lines.error(ONLY_A_RULE));
        }
        Err(lines.error("no pattern found; the text is empty or holds only comments"))
    }

    /// Goes on from the first header to the cells, and returns where in the current line those start. Pasted and
    /// converted files can have several headers with comments between them, and the last one holds.
    fn read_headers(&mut self, lines: &mut Lines<'_>, draft: &mut Draft) -> Result<usize, ReadError> {
        loop {
            if is_header(lines.piece()) {
                let header = Header::parse(lines)?;
                self.take_header(&header, lines, draft);
                if !header.body.is_empty() {
                    return Ok(lines.piece().trim_end_matches(is_blank).len() - header.body.len());
                }
            } else if lines.starts_with('#') {
                let line = lines.whole()?;
                match line.strip_prefix("#r ").map(trim) {
                    Some(rule) => self.old_style_rule = Some(NamedRule::new(rule, lines)),
                    None => draft.comment(lines, line)?,
                }
            } else if !trim(lines.piece()).is_empty() {
                return Ok(0);
            }
            if !lines.advance()? {
                return Ok(lines.piece().len());
            }
        }
    }

    fn take_header(&mut self, header: &Header<'_>, lines: &Lines<'_>, draft: &mut Draft) {
        self.size = Some(header.size);
        let Some(rule) = header.rule else { return };
        if self.header_rule.as_ref().is_some_and(|earlier| earlier.text != rule) {
            draft.mark_lossy();
        }
        self.header_rule = Some(NamedRule::new(rule, lines));
    }

    /// Reads the fields of a `#CXRLE` line, such as `Pos=-7,9 Gen=100`.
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
}

/// Keeps the text after the `!` as comments, any further pattern included, up to the file of the `deferred_rule`.
fn keep_trailing_text(
    rest_of_line: &str,
    deferred_rule: Option<&str>,
    lines: &mut Lines<'_>,
    draft: &mut Draft,
) -> Result<(), ReadError> {
    let mut line = trim(rest_of_line);
    loop {
        if let Some((name, rule)) = RuleSource::heading(line).zip(deferred_rule) {
            let source = RuleSource::starting(name, "the rule after the cells", lines.number());
            return attach_rule(source, rule, lines, draft);
        }
        let is_more_cells = resembles_body(line) && line.contains('$') && line.contains(['o', 'A']);
        if is_header(line) || is_more_cells {
            draft.warn("only the first pattern was read; more cells follow its '!'");
            draft.mark_lossy();
        }
        match line {
            "" => {}
            _ if CODE_ENDS.contains(&line) || line.starts_with(CODE_END_TAG) => draft.mark_lossy(),
            _ if line.starts_with('#') => draft.comment(lines, line)?,
            _ => draft.comment(lines, comments::marked('C', line))?,
        }
        if !lines.advance()? {
            return Ok(());
        }
        line = trim(lines.piece());
    }
}

/// Reads a rule file from its heading to the end of the text, or to a forum's closing markup, into the draft.
fn attach_rule(
    mut source: RuleSource,
    wanted: &str,
    lines: &mut Lines<'_>,
    draft: &mut Draft,
) -> Result<(), ReadError> {
    if Rule::split(wanted).is_ok_and(|(name, _)| !name.eq_ignore_ascii_case(&source.name)) {
        return Err(lines.error(format!(
            "this rule is {}, but the header names {}",
            quoted(&source.name),
            quoted(wanted)
        )));
    }
    let heading = format!("@RULE {}", source.name);
    let mut line = &*heading;
    loop {
        source.push_line(line).map_err(|cause| lines.error(cause))?;
        if !lines.advance()? || CODE_ENDS.contains(&lines.whole()?) {
            draft.attach(source);
            return Ok(());
        }
        line = lines.piece().trim_end_matches(CODE_END_TAG);
    }
}

/// Reads a rule file that comes before the cells into the draft, and stops on the line after it. Returns the comments
/// at its end, if they are the pattern's.
fn attach_leading_rule(
    mut source: RuleSource,
    lines: &mut Lines<'_>,
    draft: &mut Draft,
) -> Result<Vec<String>, ReadError> {
    let mut end = RuleEnd::default();
    let mut line = format!("@RULE {}", source.name);
    let mut last_comments = Vec::new();
    loop {
        source.push_line(&line).map_err(|cause| lines.error(cause))?;
        if !lines.advance()? {
            return Err(lines.error(ONLY_A_RULE));
        }
        let whole = lines.whole()?;
        if end.is_before(whole) || RuleSource::heading(whole).is_some() {
            break;
        }
        line = lines.piece().trim_end_matches(CODE_END_TAG).to_owned();
        if ["#C", "#N", "#O"].iter().any(|marker| whole.starts_with(marker)) {
            last_comments.push(whole.to_owned());
        } else if !whole.is_empty() {
            last_comments.clear();
        }
        if whole.ends_with(CODE_END_TAG) {
            source.push_line(&line).map_err(|cause| lines.error(cause))?;
            break;
        }
    }
    draft.attach(source);
    Ok(if is_header(lines.piece()) { last_comments } else { Vec::new() })
}
