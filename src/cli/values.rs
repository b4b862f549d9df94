//! Values that several commands take.

use std::path::Path;

use anyhow::Result;

use super::output::warn;
use crate::formats::rule_file::RuleSearch;
use crate::life::{Rect, Rule, grouped};
use crate::media::Paper;
use crate::picture::Size;

/// The rule that `--rule` names, whose file may lie beside the `pattern`.
///
/// It is parsed here and not by clap, because a rule that cannot be used is bad input and not bad usage.
pub fn parse_rule(text: Option<&str>, pattern: Option<&Path>) -> Result<Option<Rule>> {
    let Some(text) = text else { return Ok(None) };
    let found = RuleSearch::beside(pattern).find(text)?;
    warn(&found.warnings);
    Ok(Some(found.rule))
}

/// `WxH`, or one number for a square.
pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    match (side(width), side(height)) {
        (Some(width), Some(height)) => Ok([width, height]),
        _ => Err(format!("write a width and a height from 1 to {}, such as 1920x1080", grouped(u32::MAX))),
    }
}

/// What `render --size` names.
#[derive(Clone, Copy, Debug)]
pub enum PictureSize {
    Pixels(Size),
    Paper(Paper),
}

/// `WxH`, or the name of a paper.
pub fn parse_picture_size(text: &str) -> Result<PictureSize, String> {
    if let Some(paper) = Paper::named(text) {
        return Ok(PictureSize::Paper(paper));
    }
    let pixels =
        parse_size(text).map_err(|advice| format!("{advice}, or a paper from A0 to A6, or letter"))?;
    Ok(PictureSize::Pixels(pixels))
}

/// A length of time that is more than nothing.
pub fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds > 0.0);
    seconds.ok_or("write a number of seconds above 0, such as 2.5")
}

/// `X,Y,WxH`: the top-left cell of a rectangle, and its size.
pub fn parse_area(text: &str) -> Result<Rect, &'static str> {
    const ADVICE: &str = "write a corner and a size in cells, such as -80,-45,160x90";
    let coordinate = |text: &str| match text.trim().parse() {
        Ok(number) if (-Rect::REACH..=Rect::REACH).contains(&number) => Ok(number),
        _ => Err(ADVICE),
    };
    let parts: Vec<&str> = text.split(',').collect();
    let [left, top, size] = parts[..] else { return Err(ADVICE) };
    let [width, height] = parse_size(size).map_err(|_| ADVICE)?;
    Ok(Rect::new(coordinate(left)?, coordinate(top)?, width.into(), height.into()))
}
