//! The text of one rule file, in sections.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::formats::encoding::{Source, is_blank, trim};
use crate::formats::lines::{Lines, ReadError};

const LARGEST_MEGABYTES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct RuleSource {
    pub name: String,
    /// What a message calls it.
    pub origin: String,
    pub path: Option<PathBuf>,
    /// Every line ends in `\n`.
    text: String,
    first_line: usize,
    /// The section that an old `.table` or `.tree` file is the whole of.
    bare: Option<&'static str>,
}

/// A line's number, and what is wrong with it.
pub type Fault = (usize, String);

#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub source: &'a RuleSource,
    pub kind: &'a str,
    body: &'a str,
    /// That of its heading.
    pub line: usize,
}

impl<'a> Section<'a> {
    /// Those that are not blank, with their numbers.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        (self.line + 1..).zip(self.body.lines().map(trim)).filter(|(_, line)| !line.is_empty())
    }

    pub fn text(self) -> String {
        format!("@{}\n{}", self.kind, self.body)
    }

    pub fn describe(self, (line, cause): Fault) -> String {
        format!("{}, line {}: {cause}", self.source.origin, line.max(1))
    }
}

impl RuleSource {
    /// In the order in which Golly tries them.
    pub const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

    /// The name after `@RULE`, if the line starts a rule.
    pub fn heading(line: &str) -> Option<&str> {
        trim(line).strip_prefix("@RULE").filter(|rest| rest.starts_with(is_blank)).map(trim)
    }

    pub fn is_named_as_one(path: &Path) -> bool {
        path.extension()
            .is_some_and(|end| Self::EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)))
    }

    /// For a rule that is given a line at a time, from its heading on.
    pub fn starting(name: &str, origin: &str, first_line: usize) -> Self {
        Self { name: name.to_owned(), origin: origin.to_owned(), first_line, ..Self::default() }
    }

    pub fn push_line(&mut self, line: &str) -> Result<(), String> {
        self.text.extend([line.trim_end_matches(is_blank), "\n"]);
        if self.text.len() > LARGEST_MEGABYTES * 1_000_000 {
            return Err(format!("the rule is longer than the limit of {LARGEST_MEGABYTES} MB"));
        }
        Ok(())
    }

    /// It is named after the file.
    pub fn read(file: &Path, bytes: Source<'_>) -> Result<Self, String> {
        let origin = file.display().to_string();
        let mut source = Self::starting(&file.file_stem().unwrap_or_default().to_string_lossy(), &origin, 1);
        let is = |kind: &&str| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(kind));
        source.bare = ["TABLE", "TREE"].into_iter().find(is);
        let attempt = || {
            let mut lines = Lines::new(bytes)?;
            while lines.advance()? {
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

    /// Text that starts with a rule's heading, after any comments and a forum's markup.
    pub fn of_text(text: &str, origin: &str) -> Option<Result<Self, String>> {
        let is_markup = |line: &str| ["[code]", "[/code]", "```", "Code: Select all"].contains(&trim(line));
        let is_filler = |line: &str| trim(line).is_empty() || line.starts_with('#') || is_markup(line);
        let lines = || text.lines().flat_map(|line| line.split('\r'));
        let name = Self::heading(lines().find(|line| !is_filler(line))?.trim_start_matches("[code]"))?;
        let mut source = Self::starting(name, origin, 1);
        let bare = |line| {
            if is_markup(line) {
                ""
            } else {
                str::trim_start_matches(line, "[code]").trim_end_matches("[/code]")
            }
        };
        Some(lines().try_for_each(|line| source.push_line(bare(line))).map(|()| source))
    }

    /// The name in its heading.
    pub fn own_name(&self) -> Option<&str> {
        self.text.lines().find_map(Self::heading)
    }

    /// The first of one of these kinds.
    pub fn section(&self, kinds: &[&str]) -> Option<Section<'_>> {
        if let Some(kind) = self.bare {
            return kinds.contains(&kind).then_some(Section {
                source: self,
                kind,
                body: &self.text,
                line: 0,
            });
        }
        let mut rest = &self.text[..];
        for line in self.first_line.. {
            let heading;
            (heading, rest) = rest.split_once('\n')?;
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

    /// All of it as a `.rule` file, under this name.
    pub fn whole(&self, name: &str) -> String {
        let heading = self.bare.map(|kind| format!("@{kind}"));
        let lines = heading
            .as_deref()
            .into_iter()
            .chain(self.text.lines().filter(|line| Self::heading(line).is_none()));
        lines.fold(format!("@RULE {name}\n"), |text, line| text + line + "\n")
    }
}
