//! Values that several commands take.

use std::path::Path;

use anyhow::Result;

use super::output::warn;
use crate::formats::rule_file::RuleSearch;
use crate::life::{Rule, grouped};

/// Parsed here and not by clap, because a rule that cannot be used is bad input and not bad usage.
/// Its file may lie beside the `pattern`.
pub fn parse_rule(text: Option<&str>, pattern: Option<&Path>) -> Result<Option<Rule>> {
    let found = text.map(|text| RuleSearch::beside(pattern).find(text)).transpose()?;
    Ok(found.inspect(|found| warn(&found.warnings)).map(|found| found.rule))
}

/// `WxH`, or one number for a square.
pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    side(width).zip(side(height)).map(Into::into).ok_or_else(|| {
        format!("write a width and a height from 1 to {}, such as 1920x1080", grouped(u32::MAX))
    })
}
