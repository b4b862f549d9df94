//! What tells code from prose in a forum's post.

use super::encoding::trim;
use super::rle::is_header;

/// The lines that forums and chats put around code.
const MARKUP: [&str; 4] = ["[code]", "[/code]", "```", "Code: Select all"];

pub fn is_markup(line: &str) -> bool {
    MARKUP.iter().any(|mark| mark.eq_ignore_ascii_case(trim(line)))
}

/// Follows the lines of a rule that comes before a pattern, to tell where it ends.
#[derive(Default)]
pub struct RuleEnd {
    has_transitions: bool,
}

impl RuleEnd {
    /// Whether the rule has ended before this line. A header before the transitions is only an example in its notes.
    pub fn is_before(&mut self, line: &str) -> bool {
        self.has_transitions |= line.starts_with("@TABLE") || line.starts_with("@TREE");
        is_markup(line) || self.has_transitions && is_header(line)
    }
}
