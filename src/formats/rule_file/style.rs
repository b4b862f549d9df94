//! `@COLORS`, `@NAMES` and `@ICONS`. As in Golly, a line that is none of theirs is skipped.

use std::collections::{BTreeMap, HashMap};

use super::source::{Fault, Section};
use crate::formats::encoding::{is_blank, trim};
use crate::life::State;
use crate::life::style::{Icons, Rgb};

const LARGEST_ICON: usize = 63;
const LONGEST_NAME: usize = 80;

pub fn colours(section: Option<Section<'_>>, states: u16) -> BTreeMap<State, Rgb> {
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
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).take(6).collect();
        match numbers[..] {
            _ if line.starts_with('#') => {}
            [a, b, c, d, e, f] => colours.extend(gradient([a, b, c, d, e, f])),
            [state, red, green, blue, ..] if u16::from(state) < states => {
                colours.extend([(state, [red, green, blue])])
            }
            _ => {}
        }
    }
    colours
}

pub fn names(section: Section<'_>, states: u16) -> BTreeMap<State, String> {
    let named = |(_, line): (usize, &str)| {
        let (state, name) = line.split_once(is_blank)?;
        let name = trim(name).chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
        Some((state.parse().ok().filter(|&state| u16::from(state) < states)?, name))
    };
    section.lines().filter_map(named).collect()
}

pub fn icons(section: Section<'_>) -> Result<Vec<Icons>, Fault> {
    let (mut sets, mut lines) = (Vec::new(), section.lines());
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

fn xpm<'a>(mut strings: impl Iterator<Item = &'a str>) -> Option<Icons> {
    let numbers: Vec<usize> =
        strings.next()?.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [side @ 1..=LARGEST_ICON, height @ (1..), colours, width @ 1..=2, ..] = numbers[..] else {
        return None;
    };
    let colour = |line: &'a str| {
        let (key, digits) = (line.as_bytes().get(..width)?, trim(line.rsplit_once('#')?.1));
        let each = Some(digits.len() / 3).filter(|_| matches!(digits.len(), 6 | 12))?;
        let channel = |index: usize| u8::from_str_radix(digits.get(index * each..index * each + 2)?, 16).ok();
        Some((key, [channel(0)?, channel(1)?, channel(2)?]))
    };
    let palette: HashMap<&[u8], Rgb> = strings.by_ref().take(colours).map(colour).collect::<Option<_>>()?;
    let keys = strings.take(height).flat_map(|row| row.as_bytes().chunks(width));
    let pixels: Vec<Rgb> = keys.map(|key| palette.get(key).copied()).collect::<Option<_>>()?;
    (height % side == 0 && Some(pixels.len()) == side.checked_mul(height)).then_some(Icons { side, pixels })
}
