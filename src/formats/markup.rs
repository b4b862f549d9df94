//! What tells code from prose in a forum's post.

use super::encoding::trim;

/// The tags that a forum puts around code.
pub const CODE_TAG: &str = "[code]";
pub const CODE_END_TAG: &str = "[/code]";
/// What forums and chats put before code, and after it. These may share a line with the code.
pub const CODE_STARTS: [&str; 4] = [CODE_TAG, "```", "`", "Code: Select all"];
pub const CODE_ENDS: [&str; 3] = [CODE_END_TAG, "```", "`"];
/// The lines that are nothing but markup.
const MARKUP: [&str; 4] = [CODE_TAG, CODE_END_TAG, "```", "Code: Select all"];

pub fn is_markup(line: &str) -> bool {
    MARKUP.iter().any(|mark| mark.eq_ignore_ascii_case(trim(line)))
}
