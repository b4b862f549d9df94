//! The text of one rule file, in sections.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::formats::encoding::{ByteSource, is_blank, trim};
use crate::formats::lines::{Lines, ReadError};
use crate::formats::markup::{CODE_END_TAG, CODE_TAG, is_markup};
use crate::formats::rle::is_header;
use crate::formats::rule_end::RuleEnd;

const MAX_RULE_MEGABYTES: usize = 32;

/// The text of one rule file, with where it came from.
///
/// It may be a file of its own, an entry of a zip, pasted text, or lines inside a pattern's file. It is not parsed
/// here: `section` finds its parts, and `assemble` makes a rule of them.
#[derive(Clone, Debug, Default)]
pub struct RuleSource {
    pub name: String,
    /// What a message calls the source, such as its path.
    pub origin: String,
    pub path: Option<PathBuf>,
    /// Every line ends in `\n`.
    text: String,
    /// The number that the first line of `text` has in the file that it came from.
    first_line: usize,
    /// The section that an old `.table` or `.tree` file is the whole of.
    bare_section: Option<&'static str>,
}

/// A line's number, and what is wrong with it.
pub type Fault = (usize, String);

/// The lines of a rule file from a heading such as `@TABLE` up to the next heading.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub source: &'a RuleSource,
    /// The heading without its `@`.
    pub kind: &'a str,
    body: &'a str,
    /// The number of the heading's line.
    pub line: usize,
}

impl<'a> Section<'a> {
    /// The lines that are not blank, trimmed and with their numbers.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        (self.line + 1..).zip(self.body.lines().map(trim)).filter(|(_, line)| !line.is_empty())
    }

    pub fn text(self) -> String {
        format!("@{}\n{}", self.kind, self.body)
    }

    /// A message for a fault in this section, which names the source and the line.
    pub fn describe(self, (line, cause): Fault) -> String {
        format!("{}, line {}: {cause}", self.source.origin, line.max(1))
    }
}

impl RuleSource {
    /// The extensions of rule files, in the order in which Golly tries them.
    pub const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

    /// The name after `@RULE`, if the line starts a rule.
    pub fn heading(line: &str) -> Option<&str> {
        trim(line)
            .trim_start_matches(CODE_TAG)
            .strip_prefix("@RULE")
            .filter(|rest| rest.starts_with(is_blank))
            .map(trim)
    }

    /// Whether the path has the extension of a rule file.
    pub fn is_named_as_one(path: &Path) -> bool {
        path.extension()
            .is_some_and(|end| Self::EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)))
    }

    /// An empty source, for a rule that is then given to `push_line` from its heading on.
    pub fn starting(name: &str, origin: &str, first_line: usize) -> Self {
        Self { name: name.to_owned(), origin: origin.to_owned(), first_line, ..Self::default() }
    }

    pub fn push_line(&mut self, line: &str) -> Result<(), String> {
        self.text.extend([line.trim_end_matches(is_blank), "\n"]);
        if self.text.len() > MAX_RULE_MEGABYTES * 1_000_000 {
            return Err(format!("the rule is longer than the limit of {MAX_RULE_MEGABYTES} MB"));
        }
        Ok(())
    }

    /// Adds a line of a rule file that is written inside a pattern's file. The first line starts the source.
    pub fn push_embedded_line(
        source: &mut Option<Self>,
        line: &str,
        line_number: usize,
    ) -> Result<(), String> {
        let name = Self::heading(line).unwrap_or_default();
        let source = source.get_or_insert_with(|| Self::starting(name, "the rule in the file", line_number));
        source.push_line(line)
    }

    /// Reads the bytes of a rule file. The rule is named after `file`, which is not opened.
    pub fn read(file: &Path, bytes: ByteSource<'_>) -> Result<Self, String> {
        let origin = file.display().to_string();
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let mut source = Self::starting(&name, &origin, 1);
        let is_extension = |kind: &&str| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(kind));
        source.bare_section = ["TABLE", "TREE"].into_iter().find(is_extension);
        let attempt = || {
            let mut lines = Lines::new(bytes)?;
            while lines.advance()? {
                // This refuses a line that is too long to come in one piece.
                lines.whole()?;
                source.push_line(lines.piece()).map_err(|cause| lines.error(cause))?;
            }
            Ok(source)
        };
        attempt().map_err(|error: ReadError| format!("{origin}, {error}"))
    }

    pub fn load(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Ok(Self { path: std::path::absolute(path).ok(), ..Self::read(path, Box::new(file))? })
    }

    /// Reads text that starts with a rule's heading, after any comments and a forum's markup. `None` for other text, and
    /// for a rule that a pattern follows.
    pub fn of_text(text: &str, origin: &str) -> Option<Result<Self, String>> {
        let is_filler = |line: &str| trim(line).is_empty() || line.starts_with('#') || is_markup(line);
        let lines = || text.lines().flat_map(|line| line.split('\r'));
        let first_line = lines().find(|line| !is_filler(line))?;
        let name = Self::heading(first_line)?;
        let mut end = RuleEnd::default();
        if lines().any(|line| end.is_before(line) && is_header(line)) {
            return None;
        }
        let mut source = Self::starting(name, origin, 1);
        for line in lines() {
            // A line of markup is left blank, so that the later lines keep their numbers.
            let line = if is_markup(line) {
                ""
            } else {
                line.trim_start_matches(CODE_TAG).trim_end_matches(CODE_END_TAG)
            };
            if let Err(cause) = source.push_line(line) {
                return Some(Err(cause));
            }
        }
        Some(Ok(source))
    }

    /// The name in its heading.
    pub fn own_name(&self) -> Option<&str> {
        self.text.lines().find_map(Self::heading)
    }

    /// The first section that is of one of these kinds.
    pub fn section(&self, kinds: &[&str]) -> Option<Section<'_>> {
        if let Some(kind) = self.bare_section {
            let section = Section { source: self, kind, body: &self.text, line: 0 };
            return kinds.contains(&kind).then_some(section);
        }
        let mut rest = &self.text[..];
        for line in self.first_line.. {
            let (heading, after_line) = rest.split_once('\n')?;
            rest = after_line;
            let kind = heading.strip_prefix('@').and_then(|heading| heading.split(is_blank).next());
            if let Some(kind) = kind.filter(|kind| kinds.contains(kind)) {
                let end = if rest.starts_with('@') {
                    0
                } else {
                    rest.find("\n@").map_or(rest.len(), |end| end + 1)
                };
                return Some(Section { source: self, kind, body: &rest[..end], line });
            }
        }
        None
    }

    /// The whole source as the text of a `.rule` file, under this name.
    pub fn whole(&self, name: &str) -> String {
        let mut text = format!("@RULE {name}\n");
        if let Some(kind) = self.bare_section {
            text += &format!("@{kind}\n");
        }
        for line in self.text.lines().filter(|line| Self::heading(line).is_none()) {
            text.push_str(line);
            text.push('\n');
        }
        text
    }
}
