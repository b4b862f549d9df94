//! `@COLORS`, `@NAMES` and `@ICONS`. As in Golly, a line that is none of theirs is skipped.

use std::collections::{BTreeMap, HashMap};

use super::source::{Fault, Section};
use crate::formats::encoding::{is_blank, trim};
use crate::life::State;
use crate::life::style::{Icons, Rgb};

const MAX_ICON_SIDE: usize = 63;
const MAX_NAME_CHARACTERS: usize = 80;

/// The colour of each state. Live states that the section does not list run from red to yellow.
pub fn colours(section: Option<Section<'_>>, states: u16) -> BTreeMap<State, Rgb> {
    // The six numbers are the red, green and blue of the first live state, and then those of the last.
    let gradient = |ends: [u8; 6]| {
        (1..states).map(move |state| {
            let share = f32::from(state - 1) / f32::from((states - 2).max(1));
            let channel =
                |index: usize| f32::from(ends[index]) * (1.0 - share) + f32::from(ends[index + 3]) * share;
            (state as State, [0, 1, 2].map(|index| channel(index).round() as u8))
        })
    };
    let mut colours: BTreeMap<State, Rgb> = gradient([255, 0, 0, 255, 255, 0]).collect();
    for (_, line) in section.into_iter().flat_map(Section::lines) {
        let words = line.split(|c: char| is_blank(c) || c == '#').filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse::<u8>().ok()).take(6).collect();
        match numbers[..] {
            _ if line.starts_with('#') => {}
            [a, b, c, d, e, f] => colours.extend(gradient([a, b, c, d, e, f])),
            [state, red, green, blue, ..] if u16::from(state) < states => {
                colours.insert(state, [red, green, blue]);
            }
            _ => {}
        }
    }
    colours
}

pub fn names(section: Section<'_>, states: u16) -> BTreeMap<State, String> {
    let mut names = BTreeMap::new();
    for (_, line) in section.lines() {
        if let Some((state, name)) = line.split_once(is_blank)
            && let Ok(state) = state.parse::<State>()
            && u16::from(state) < states
        {
            let name = trim(name).chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARACTERS).collect();
            names.insert(state, name);
        }
    }
    names
}

/// A set of icons for each XPM picture, and for each shape that the section names.
pub fn icons(section: Section<'_>) -> Result<Vec<Icons>, Fault> {
    let mut sets = Vec::new();
    let mut lines = section.lines();
    while let Some((number, line)) = lines.next() {
        let covers: fn(f32, f32) -> bool = match line {
            "XPM" => {
                let strings =
                    lines.by_ref().filter_map(|(_, line)| Some(line.strip_prefix('"')?.rsplit_once('"')?.0));
                let fault =
                    "the XPM is not a strip of squares, each pixel in a listed colour such as #80C0FF";
                sets.push(xpm(strings).ok_or((number, fault.to_owned()))?);
                continue;
            }
            "circles" => |x, y| x.hypot(y) < 0.9,
            "diamonds" => |x, y| x.abs() + y.abs() < 1.0,
            "hexagons" => |x, y| x.abs().max(y.abs()).max((x - y).abs()) < 0.9,
            "triangles" => {
                sets.push(Icons::drawn(4, |state, x, y| (if y > x { 1 } else { 2 }) & state != 0));
                continue;
            }
            _ => continue,
        };
        sets.push(Icons::drawn(2, |_, x, y| covers(x, y)));
    }
    Ok(sets)
}

/// Reads an XPM picture from its quoted strings: the sizes, then the colours, and then the rows of pixels. It must
/// be a column of square icons.
fn xpm<'a>(mut strings: impl Iterator<Item = &'a str>) -> Option<Icons> {
    let numbers: Vec<usize> =
        strings.next()?.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [side @ 1..=MAX_ICON_SIDE, height @ (1..), colours, key_bytes @ 1..=2, ..] = numbers[..] else {
        return None;
    };
    let mut palette = HashMap::new();
    for line in strings.by_ref().take(colours) {
        let key = line.as_bytes().get(..key_bytes)?;
        let (_, digits) = line.rsplit_once('#')?;
        palette.insert(key, xpm_colour(trim(digits))?);
    }
    let keys = strings.take(height).flat_map(|row| row.as_bytes().chunks(key_bytes));
    let pixels: Vec<Rgb> = keys.map(|key| palette.get(key).copied()).collect::<Option<_>>()?;
    let is_whole = height % side == 0 && Some(pixels.len()) == side.checked_mul(height);
    is_whole.then_some(Icons { side, pixels })
}

/// A colour of two or four hexadecimal digits to a channel. Of four, the first two are kept.
fn xpm_colour(digits: &str) -> Option<Rgb> {
    if !matches!(digits.len(), 6 | 12) {
        return None;
    }
    let channel = |index: usize| {
        let start = index * (digits.len() / 3);
        u8::from_str_radix(digits.get(start..start + 2)?, 16).ok()
    };
    Some([channel(0)?, channel(1)?, channel(2)?])
}
