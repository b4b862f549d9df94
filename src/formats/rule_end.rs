//! Where a rule that comes before a pattern ends.

use super::markup::is_markup;
use super::rle::is_header;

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
