//! Palette files, told apart by their content.

use std::path::Path;

use anyhow::{Context as _, bail, ensure};

use super::{photo, read_start};
use crate::picture::{Colour, Palette, Rgba};

const LONGEST_FILE: usize = 1 << 22;
/// How many colours are drawn from a photo.
const EXTRACTED_COLOURS: usize = 16;
const ADOBE_BYTES: usize = 3 * Palette::MOST_COLOURS;

/// Also returns a warning, if the file had to be reduced.
pub fn load_palette(path: &Path) -> anyhow::Result<(Palette, Option<String>)> {
    let load = || {
        let bytes = read_start(path, LONGEST_FILE + 1)?;
        // An Adobe table has no signature, so its first colours may look like one.
        match photo::is_photo(&bytes).then(|| photo::decode(path)) {
            Some(Ok(picture)) => Ok((of_picture(&picture.pixels), None)),
            Some(Err(error)) if adobe(&bytes).is_none() => Err(error),
            _ => parse(&bytes),
        }
    };
    load().with_context(|| format!("cannot use {} as a palette", path.display()))
}

fn of_picture(pixels: &[Rgba]) -> Palette {
    Palette::distinct(pixels).unwrap_or_else(|| Palette::extracted(pixels, EXTRACTED_COLOURS))
}

pub(super) fn parse(bytes: &[u8]) -> anyhow::Result<(Palette, Option<String>)> {
    ensure!(bytes.len() <= LONGEST_FILE, "the file is over the limit of {} MB", LONGEST_FILE >> 20);
    let is_text = !bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let colours = if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"PAL ") {
        riff(&bytes[12..]).context("the RIFF palette is cut short")?
    } else if is_text {
        text(&String::from_utf8_lossy(bytes))
            .or_else(|error| adobe(bytes).filter(|_| !bytes.is_ascii()).ok_or(error))?
    } else {
        adobe(bytes)
            .context("it is not a GIMP, JASC, RIFF, Paint.NET, Adobe or hex palette, nor a picture")?
    };
    if colours.len() <= Palette::MOST_COLOURS {
        return Ok((Palette::try_from(colours).map_err(anyhow::Error::msg)?, None));
    }
    let pixels: Vec<Rgba> = colours.iter().map(|colour| colour.opaque()).collect();
    let palette =
        Palette::distinct(&pixels).unwrap_or_else(|| Palette::extracted(&pixels, Palette::MOST_COLOURS));
    let warning =
        format!("the palette's {} colours were reduced to {}", colours.len(), palette.colours().len());
    Ok((palette, Some(warning)))
}

fn riff(mut chunks: &[u8]) -> Option<Vec<Colour>> {
    loop {
        let (name, rest) = chunks.split_first_chunk::<4>()?;
        let (length, body) = rest.split_first_chunk()?;
        if name == b"data" {
            let ([_, _, low, high], entries) = body.split_first_chunk()?;
            let entries = entries.as_chunks().0.get(..usize::from(u16::from_le_bytes([*low, *high])))?;
            return Some(entries.iter().copied().map(Colour::of).collect());
        }
        chunks = body.get((u32::from_le_bytes(*length) as usize).next_multiple_of(2)..)?;
    }
}

fn adobe(bytes: &[u8]) -> Option<Vec<Colour>> {
    let (table, count) = match bytes.split_at_checked(ADOBE_BYTES)? {
        (table, [] | [0, 0, _, _]) => (table, Palette::MOST_COLOURS),
        (table, &[high, low, _, _]) => (table, usize::from(u16::from_be_bytes([high, low]))),
        _ => return None,
    };
    Some(table.as_chunks().0.iter().take(count).copied().map(Colour).collect())
}

fn text(text: &str) -> anyhow::Result<Vec<Colour>> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    let lines: Vec<(usize, &str)> = lines.filter(|(_, line)| !line.is_empty()).collect();
    let each = |lines: &[(usize, &str)], is_remark: fn(&str) -> bool, colour: fn(&str) -> Option<Colour>| {
        let entries = lines.iter().filter(|(_, line)| !is_remark(line));
        entries
            .map(|(n, line)| colour(line).with_context(|| format!("line {n}: '{line:.30}' is not a colour")))
            .collect()
    };
    match lines.as_slice() {
        [(_, "GIMP Palette"), rest @ ..] => each(
            rest,
            |line| ["#", "Name:", "Columns:", "Channels:"].iter().any(|start| line.starts_with(start)),
            decimal,
        ),
        [(_, "JASC-PAL"), _version, (_, count), rest @ ..] => match count.parse() {
            Ok(count) if count <= rest.len() => each(&rest[..count], |_| false, decimal),
            _ => bail!("it promises {count:.10} colours and has {}", rest.len()),
        },
        all => each(all, |line| line.starts_with(';'), hexadecimal),
    }
}

/// Whatever follows the three channels is an alpha or a name.
fn decimal(line: &str) -> Option<Colour> {
    let mut channels = line.split_whitespace().map(|channel| channel.parse().ok());
    Some(Colour([channels.next()??, channels.next()??, channels.next()??]))
}

/// RRGGBB, or Paint.NET's AARRGGBB.
fn hexadecimal(line: &str) -> Option<Colour> {
    let digits = line.split(';').next()?.trim();
    let has_alpha = digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    digits[if has_alpha { 2 } else { 0 }..].parse().ok()
}
