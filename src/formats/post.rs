//! A forum's post: prose with patterns and rules in it.

use super::encoding::trim;
use super::markup::{CODE_END_TAG, CODE_TAG, is_markup};
use super::rle::{is_header, resembles_body};
use super::rule_end::RuleEnd;
use super::rule_file::RuleSource;
use super::{FileKind, PatternFile, comments};

/// A choice among more would be of no use.
const MAX_PATTERNS: usize = 500;

/// One of the patterns of a post, as a text that can be read by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PostedPattern {
    /// Its name, or else the words that lead up to it, or else its header.
    pub title: String,
    pub text: String,
}

/// The patterns with a header in a text, if there are several. Each comes with its own comments, and with the text of its rule.
pub fn several_patterns_in(text: &str) -> Option<Vec<PostedPattern>> {
    // Most texts have one header, and splitting would copy all of such a text.
    text.lines().filter(|line| is_header(line)).nth(1)?;
    let mut splitter = PostSplitter::default();
    for line in text.lines().flat_map(|line| line.split('\r')) {
        if line.starts_with('#') {
            splitter.add(trim(line));
            continue;
        }
        for part in line.split(CODE_TAG).flat_map(|part| part.split_inclusive(CODE_END_TAG)) {
            splitter.add(trim(part));
        }
        if line.is_empty() {
            splitter.add(line);
        }
    }
    Some(splitter.finish()).filter(|patterns| patterns.len() > 1)
}

#[derive(Default)]
struct PostSplitter {
    patterns: Vec<PostedPattern>,
    /// The name and the text of each rule.
    rules: Vec<(String, String)>,
    within: Within,
    /// The comments since the last prose, which belong to the next pattern.
    comments: String,
    prose: String,
}

#[derive(Default)]
enum Within {
    #[default]
    Prose,
    Rule(RuleEnd),
    /// A header, with any comments, and no cells yet.
    Header,
    Cells,
    /// The lines straight after a pattern, where its LifeViewer script often stands.
    Trailer,
    TrailingScript,
}

impl PostSplitter {
    fn add(&mut self, line: &str) {
        let is_closed = line.ends_with(CODE_END_TAG);
        let line = line.trim_end_matches(CODE_END_TAG);
        if let Some(name) = RuleSource::heading(line) {
            self.rules.push((name.to_owned(), String::new()));
            self.within = Within::Rule(RuleEnd::default());
        }
        if let Within::Rule(end) = &mut self.within {
            if end.is_before(line) {
                self.within = Within::Prose;
            } else if let Some((_, text)) = self.rules.last_mut() {
                text.extend([line, "\n"]);
            }
        }
        if !matches!(self.within, Within::Rule(_)) && !self.add_to_pattern(line) {
            self.add_outside(line);
        }
        if is_closed {
            self.within = Within::Prose;
        }
    }

    /// Returns whether the line belongs to the last pattern.
    fn add_to_pattern(&mut self, line: &str) -> bool {
        let begins_next = line.starts_with("#CXRLE") || line.starts_with("#N") || is_header(line);
        let has_open_script = line.rfind("[[") > line.rfind("]]");
        self.within = match self.within {
            _ if is_markup(line) => Within::Prose,
            Within::Header | Within::Cells if line.starts_with('#') || line.is_empty() => {
                return self.append(line);
            }
            Within::Header if is_header(line) => Within::Header,
            Within::Header | Within::Cells if !is_header(line) && line.contains('!') => Within::Trailer,
            Within::Header | Within::Cells if !is_header(line) => Within::Cells,
            Within::TrailingScript if !line.contains("]]") && !begins_next => Within::TrailingScript,
            Within::Trailer | Within::TrailingScript if has_open_script => Within::TrailingScript,
            Within::Trailer | Within::TrailingScript
                if line.contains("]]") || line.starts_with('#') && !begins_next =>
            {
                Within::Trailer
            }
            _ => Within::Prose,
        };
        !matches!(self.within, Within::Prose) && self.append(line)
    }

    fn append(&mut self, line: &str) -> bool {
        if let Some(pattern) = self.patterns.last_mut() {
            pattern.text.extend([line, "\n"]);
        }
        true
    }

    fn add_outside(&mut self, line: &str) {
        if is_header(line) && self.patterns.len() < MAX_PATTERNS {
            let comments = std::mem::take(&mut self.comments);
            let prose = std::mem::take(&mut self.prose);
            let name = comments.lines().find_map(comments::name);
            let title =
                name.unwrap_or(if prose.is_empty() { line } else { &prose }).chars().take(100).collect();
            self.patterns.push(PostedPattern { title, text: format!("{comments}{line}\n") });
            // A paste that has lost its line breaks has the cells on the header's line.
            self.within = if line.ends_with('!') { Within::Trailer } else { Within::Header };
        } else if line.starts_with('#') {
            self.comments.extend([line, "\n"]);
        } else if !line.is_empty() && !is_markup(line) && !resembles_body(line) {
            self.comments.clear();
            self.prose = line.to_owned();
        }
    }

    fn finish(mut self) -> Vec<PostedPattern> {
        for pattern in &mut self.patterns {
            let header = pattern.text.lines().find(|line| is_header(line)).unwrap_or_default();
            let names_it = |(name, _): &&(String, String)| {
                header.split([' ', '=', ':']).any(|word| word.eq_ignore_ascii_case(name))
            };
            if let Some((_, rule)) = self.rules.iter().rfind(names_it) {
                pattern.text += rule;
            }
        }
        self.patterns
    }
}

/// A pattern as RLE between a forum's marks for code. Also returns the writer's warnings.
pub fn post_of(pattern: &PatternFile) -> anyhow::Result<(String, Vec<String>)> {
    let mut bytes = Vec::new();
    let warnings = super::write(pattern, FileKind::RLE, &mut bytes)?;
    // A comment must not end the code. The invisible joiner keeps the forum from seeing a mark there.
    let mut text = String::new();
    let whole = String::from_utf8(bytes)?;
    let mut copied = 0;
    for (place, _) in whole.to_ascii_lowercase().match_indices(CODE_END_TAG) {
        text.extend([&whole[copied..=place], "\u{2060}"]);
        copied = place + 1;
    }
    Ok((format!("{CODE_TAG}\n{text}{}{CODE_END_TAG}\n", &whole[copied..]), warnings))
}
