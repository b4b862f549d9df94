//! The words of the scripts in some comments, each with its place, so that one can be changed and the rest left alone.

use std::ops::Range;

use crate::formats::comments;

/// One word between `[[` and `]]`, or the part of a quoted string that lies on one line.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    /// A part of a string has the quotation marks that belong to it.
    pub text: &'a str,
    pub is_quoted: bool,
    line: usize,
    /// The byte of the line at which it begins.
    start: usize,
}

impl Word<'_> {
    /// A decimal, or a fraction such as `-1/4`.
    pub fn number(&self) -> Option<f64> {
        let (above, below) = self.text.split_once('/').unwrap_or((self.text, "1"));
        let quotient = above.parse::<f64>().ok()? / below.parse::<f64>().ok()?;
        quotient.is_finite().then_some(quotient)
    }

    /// The nearest whole number. One that is written as such is exact, however large.
    pub fn whole_number(&self) -> Option<i64> {
        self.text.parse().ok().or_else(|| Some(self.number()?.round() as i64))
    }

    /// Whether it has the form of a command, or of a keyword among a command's arguments.
    pub fn is_keyword(&self) -> bool {
        self.text.starts_with(|letter: char| letter.is_ascii_uppercase())
            && self.text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    }
}

/// The words that are still to be read.
pub struct Words<'a>(std::iter::Peekable<std::vec::IntoIter<Word<'a>>>);

/// Where the reading stands. A script and a string may each go on over several lines.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Prose,
    Script,
    String,
}

impl<'a> Words<'a> {
    pub fn of(comments: &'a [String]) -> Self {
        let mut words: Vec<Word<'a>> = Vec::new();
        let mut within = Within::Prose;
        for (line, comment) in comments.iter().enumerate() {
            if within == Within::Prose && !comment.contains("[[") {
                continue;
            }
            for span in spans_of_words(comment) {
                let text = &comment[span.clone()];
                match (within, text, words.last_mut()) {
                    (Within::Prose, "[[", _) => within = Within::Script,
                    (Within::Prose, ..) => continue,
                    (Within::Script, "]]", _) => within = Within::Prose,
                    (Within::String, _, Some(last)) if last.line == line => {
                        last.text = &comment[last.start..span.end]
                    }
                    _ => {
                        if text.starts_with('"') {
                            within = Within::String;
                        }
                        words.push(Word {
                            text,
                            is_quoted: within == Within::String,
                            line,
                            start: span.start,
                        });
                    }
                }
                if within == Within::String && text.ends_with('"') {
                    within = Within::Script;
                }
            }
        }
        Self(words.into_iter().peekable())
    }

    pub fn next_if(&mut self, is_wanted: impl FnOnce(&Word<'a>) -> bool) -> Option<Word<'a>> {
        self.0.next_if(is_wanted)
    }

    /// The next word, if it is a number.
    pub fn next_number(&mut self) -> Option<Word<'a>> {
        self.next_if(|word| word.number().is_some())
    }

    /// The parts of the string that comes next. There are none if something else does.
    pub fn next_string(&mut self) -> Vec<Word<'a>> {
        let mut parts = Vec::new();
        while let Some(part) = self.next_if(|word| word.is_quoted) {
            parts.push(part);
            if part.text.ends_with('"') {
                break;
            }
        }
        parts
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        self.0.next()
    }
}

/// The places of a line's words, after its marker. LifeViewer takes braces for spaces.
fn spans_of_words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (_, text) = comments::split(line);
    let words = text.split([' ', '\t', '{', '}']).filter(|word| !word.is_empty());
    words.map(move |word| {
        let start = word.as_ptr().addr() - line.as_ptr().addr();
        start..start + word.len()
    })
}

/// The comments with these words replaced. An empty text removes a word, and a line that is left with nothing goes.
pub fn with_replaced(comments: &[String], mut replacements: Vec<(Word<'_>, String)>) -> Vec<String> {
    replacements.sort_by_key(|(word, _)| (word.line, word.start));
    let mut replacements = replacements.into_iter().peekable();
    let mut lines = Vec::new();
    for (index, old) in comments.iter().enumerate() {
        let mut line = String::new();
        let mut copied = 0;
        while let Some((word, text)) = replacements.next_if(|(word, _)| word.line == index) {
            line += &old[copied..word.start];
            line += &text;
            copied = word.start + word.text.len();
            if text.is_empty() && old[copied..].starts_with(' ') {
                copied += 1;
            }
        }
        line += &old[copied..];
        let (_, text) = comments::split(&line);
        let is_emptied = copied > 0 && matches!(text.trim(), "" | "[[ ]]");
        if !is_emptied {
            lines.push(line);
        }
    }
    lines
}

pub fn removals<'a>(words: impl IntoIterator<Item = Word<'a>>) -> Vec<(Word<'a>, String)> {
    words.into_iter().map(|word| (word, String::new())).collect()
}
