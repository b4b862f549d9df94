//! Golly's settings that have no counterpart here. A script can set them and read them back, and no more.

use std::collections::HashMap;

use anyhow::{Context as _, Result};

use super::algorithm::Algorithm;
use crate::picture::Colour;

/// Each with its first value, if that is not 0, and its range, if that is not 0 to 1.
const RANGED: [(&str, i64, [i64; 2]); 5] = [
    ("boldspacing", 10, [2, 1000]),
    ("maxdelay", 2000, [0, 5000]),
    ("mindelay", 250, [0, 5000]),
    ("opacity", 50, [1, 100]),
    ("showbuttons", 1, [0, 4]),
];
const ON: &str = "restoreview savexrle showboldlines showcellborders showeditbar showfiles showpopulation showprogress \
    showscrollbars showstatusbar showtoolbar synccursors";
const OFF: &str = "fullscreen hyperspeed showallstates showexact showhashinfo showlayerbar showoverlay \
    showscripts showtimeline smartscale stacklayers swapcolors switchlayers syncviews tilelayers";
const CURSORS: [&str; 6] = ["Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"];

#[derive(Default)]
pub struct Options {
    numbers: HashMap<String, i64>,
    colours: HashMap<String, Colour>,
    cursor: usize,
}

fn first_value_and_range(name: &str) -> Result<(i64, [i64; 2])> {
    let is_in = |names: &str| names.split_whitespace().any(|known| known == name);
    let ranged = RANGED.iter().find(|known| known.0 == name).map(|known| (known.1, known.2));
    let switch = (is_in(ON) || is_in(OFF)).then(|| (is_in(ON).into(), [0, 1]));
    ranged.or(switch).with_context(|| format!("there is no option '{name}'"))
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

impl Options {
    pub fn number(&self, name: &str) -> Result<i64> {
        let name = present_name(name);
        Ok(self.numbers.get(name).copied().unwrap_or(first_value_and_range(name)?.0))
    }

    pub fn set_number(&mut self, name: &str, value: i64) -> Result<()> {
        let name = present_name(name);
        let [least, most] = first_value_and_range(name)?.1;
        self.numbers.insert(name.to_owned(), value.clamp(least, most));
        Ok(())
    }

    pub fn colour(&mut self, name: &str) -> Result<&mut Colour> {
        let name = present_name(name);
        let usual = match name {
            "border" => [128, 128, 128],
            "paste" => [255, 0, 0],
            "select" => [75, 175, 0],
            _ => Algorithm::named(name)
                .ok()
                .map(|_| [255; 3])
                .with_context(|| format!("there is no colour '{name}'"))?,
        };
        Ok(self.colours.entry(name.to_owned()).or_insert(Colour(usual)))
    }

    pub fn cursor(&self) -> &'static str {
        CURSORS[self.cursor]
    }

    /// Returns the one before.
    pub fn set_cursor(&mut self, name: &str) -> Result<&'static str> {
        let cursor = CURSORS.iter().position(|known| known.eq_ignore_ascii_case(name));
        let cursor = cursor.with_context(|| format!("there is no cursor '{name}'"))?;
        Ok(CURSORS[std::mem::replace(&mut self.cursor, cursor)])
    }
}
