//! Values that several commands take.

use anyhow::Result;

use crate::life::{Rule, grouped};

/// Parsed here and not by clap, because a rule that cannot be used is bad input and not bad usage.
pub fn parse_rule(text: Option<&str>) -> Result<Option<Rule>> {
    Ok(text.map(str::parse).transpose()?)
}

/// `WxH`, or one number for a square.
pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    side(width).zip(side(height)).map(Into::into).ok_or_else(|| {
        format!("write a width and a height from 1 to {}, such as 1920x1080", grouped(u32::MAX))
    })
}
