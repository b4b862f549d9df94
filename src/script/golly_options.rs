//! Golly's settings that have no counterpart here. A script can set them and read them back, and no more.

use std::collections::HashMap;

use anyhow::{Context as _, Result, bail};

use super::algorithm::Algorithm;
use crate::picture::Colour;

/// The options that are numbers, each with its first value and its range.
const NUMBER_OPTIONS: [(&str, i64, [i64; 2]); 5] = [
    ("boldspacing", 10, [2, 1000]),
    ("maxdelay", 2000, [0, 5000]),
    ("mindelay", 250, [0, 5000]),
    ("opacity", 50, [1, 100]),
    ("showbuttons", 1, [0, 4]),
];
/// The options that are 0 or 1, and start as 1.
const SWITCHES_ON: &str = "restoreview savexrle showboldlines showcellborders showeditbar showfiles showpopulation showprogress \
    showscrollbars showstatusbar showtoolbar synccursors";
/// The options that are 0 or 1, and start as 0.
const SWITCHES_OFF: &str = "fullscreen hyperspeed showallstates showexact showhashinfo showlayerbar showoverlay \
    showscripts showtimeline smartscale stacklayers swapcolors switchlayers syncviews tilelayers";
const CURSORS: [&str; 6] = ["Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"];

/// The options, colours and cursor that one run of a script has set.
#[derive(Default)]
pub struct GollyOptions {
    numbers: HashMap<String, i64>,
    colours: HashMap<String, Colour>,
    cursor: usize,
}

fn first_value_and_range(name: &str) -> Result<(i64, [i64; 2])> {
    let is_in = |names: &str| names.split_whitespace().any(|known| known == name);
    match NUMBER_OPTIONS.iter().find(|(known, ..)| *known == name) {
        Some(&(_, first, range)) => Ok((first, range)),
        None if is_in(SWITCHES_ON) => Ok((1, [0, 1])),
        None if is_in(SWITCHES_OFF) => Ok((0, [0, 1])),
        None => bail!("there is no option '{name}'"),
    }
}

/// Golly still takes the older names of an option and of two colours.
fn present_name(name: &str) -> &str {
    match name {
        "showpatterns" => "showfiles",
        "hashing" => "HashLife",
        "nothashing" => "QuickLife",
        _ => name,
    }
}

impl GollyOptions {
    pub fn number(&self, name: &str) -> Result<i64> {
        let name = present_name(name);
        let (first, _) = first_value_and_range(name)?;
        Ok(self.numbers.get(name).copied().unwrap_or(first))
    }

    pub fn set_number(&mut self, name: &str, value: i64) -> Result<()> {
        let name = present_name(name);
        let (_, [least, most]) = first_value_and_range(name)?;
        self.numbers.insert(name.to_owned(), value.clamp(least, most));
        Ok(())
    }

    pub fn colour(&mut self, name: &str) -> Result<&mut Colour> {
        let name = present_name(name);
        let usual = match name {
            "border" => [128, 128, 128],
            "paste" => [255, 0, 0],
            "select" => [75, 175, 0],
            _ if Algorithm::named(name).is_ok() => [255; 3],
            _ => bail!("there is no colour '{name}'"),
        };
        Ok(self.colours.entry(name.to_owned()).or_insert(Colour(usual)))
    }

    pub fn cursor(&self) -> &'static str {
        CURSORS[self.cursor]
    }

    /// Returns the name of the cursor that this one replaces.
    pub fn set_cursor(&mut self, name: &str) -> Result<&'static str> {
        let cursor = CURSORS.iter().position(|known| known.eq_ignore_ascii_case(name));
        let cursor = cursor.with_context(|| format!("there is no cursor '{name}'"))?;
        let previous = self.cursor();
        self.cursor = cursor;
        Ok(previous)
    }
}
