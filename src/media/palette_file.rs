//! Palette files, told apart by their content.

use std::path::Path;

use anyhow::{Context as _, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::{photo, read_start};
use crate::picture::{Colour, Palette, Rgba};

const LONGEST_FILE: usize = 1 << 22;
/// How many colours are drawn from a photo.
const EXTRACTED_COLOURS: usize = 16;
const ADOBE_BYTES: usize = 3 * Palette::MOST_COLOURS;
const NES_BYTES: usize = 3 * 64;
/// A NES palette may be followed by seven copies, for the ways in which the console can tint its picture.
const TINTED_NES_BYTES: usize = 8 * NES_BYTES;
/// A VGA card has six bits for each channel.
const VGA_WHITE: u8 = 63;

/// Also returns a warning, if the file had to be reduced or brightened.
pub fn load_palette(path: &Path) -> anyhow::Result<(Palette, Option<String>)> {
    let load = || {
        let bytes = read_start(path, LONGEST_FILE + 1)?;
        // A table has no signature, so its first colours may look like one.
        match photo::is_photo(&bytes).then(|| photo::decode(path)) {
            Some(Ok((picture, _))) => Ok((of_picture(&picture.pixels), None)),
            Some(Err(error)) if table(&bytes).is_none() => Err(error),
            _ => parse(&bytes, path.extension().is_some_and(|end| end.eq_ignore_ascii_case("act"))),
        }
    };
    load().with_context(|| format!("cannot use {} as a palette", path.display()))
}

fn of_picture(pixels: &[Rgba]) -> Palette {
    Palette::distinct(pixels).unwrap_or_else(|| Palette::extracted(pixels, EXTRACTED_COLOURS))
}

/// Only its name tells a dark Adobe table from a VGA one.
pub(super) fn parse(bytes: &[u8], is_named_act: bool) -> anyhow::Result<(Palette, Option<String>)> {
    ensure!(bytes.len() <= LONGEST_FILE, "the file is over the limit of {} MB", LONGEST_FILE >> 20);
    let has_no_controls = !bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let colours = if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"PAL ") {
        riff(&bytes[12..]).context("the RIFF palette is cut short")?
    } else if let Some(blocks) = bytes.strip_prefix(b"ASEF") {
        swatches(blocks).context("the Adobe Swatch Exchange file is damaged")?
    } else if has_no_controls || Encoding::for_bom(bytes).is_some() {
        text(&UTF_8.decode(bytes).0)
            .or_else(|error| table(bytes).filter(|_| !bytes.is_ascii()).ok_or(error))?
    } else if let Some(colours) = vga(bytes).filter(|_| !is_named_act) {
        let warning = format!("the palette's values end at {VGA_WHITE}, so they were read as VGA's six bits");
        return Ok((Palette::try_from(colours).map_err(anyhow::Error::msg)?, Some(warning)));
    } else {
        table(bytes).context(
            "it is not a GIMP, JASC, RIFF, Paint.NET, Adobe, VGA, NES or hex palette, nor a picture",
        )?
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

/// Bare colours, known only by their length: a NES palette, or an Adobe table, which may end in a count and in the
/// place of an entry that is transparent.
fn table(bytes: &[u8]) -> Option<Vec<Colour>> {
    let (count, clear) = match (bytes.len(), bytes.get(ADOBE_BYTES..)) {
        (NES_BYTES | TINTED_NES_BYTES, _) => (NES_BYTES / 3, None),
        (_, Some([] | [0, 0, 0, 0])) => (Palette::MOST_COLOURS, None),
        (_, Some(&[a, b, c, d])) => {
            let [count, clear] = [[a, b], [c, d]].map(|number| usize::from(u16::from_be_bytes(number)));
            (if count == 0 { Palette::MOST_COLOURS } else { count.min(Palette::MOST_COLOURS) }, Some(clear))
        }
        _ => return None,
    };
    let entries = bytes.as_chunks().0[..count].iter().enumerate();
    Some(entries.filter(|(place, _)| Some(*place) != clear).map(|(_, colour)| Colour(*colour)).collect())
}

fn vga(bytes: &[u8]) -> Option<Vec<Colour>> {
    let widen = |value: u8| (f32::from(value) * 255.0 / f32::from(VGA_WHITE)).round() as u8;
    (bytes.len() == ADOBE_BYTES && bytes.iter().all(|&value| value <= VGA_WHITE))
        .then(|| bytes.as_chunks().0.iter().map(|colour| Colour(colour.map(widen))).collect())
}

/// After a version and a count, each block has a kind and a length. Those of kind 1 are colours.
fn swatches(bytes: &[u8]) -> Option<Vec<Colour>> {
    let (&[_, _, _, _, count @ ..], mut blocks) = bytes.split_first_chunk::<8>()?;
    let mut colours = Vec::new();
    for _ in 0..u32::from_be_bytes(count) {
        let (&[_, kind, length @ ..], rest) = blocks.split_first_chunk::<6>()?;
        let block;
        (block, blocks) = rest.split_at_checked(u32::from_be_bytes(length) as usize)?;
        if kind == 1 {
            colours.push(swatch(block)?);
        }
    }
    Some(colours)
}

/// A name in UTF-16, a model, and a float for each channel.
fn swatch(block: &[u8]) -> Option<Colour> {
    let (letters, rest) = block.split_first_chunk()?;
    let (model, values) = rest.get(2 * usize::from(u16::from_be_bytes(*letters))..)?.split_first_chunk()?;
    let values: Vec<f32> = values.as_chunks().0.iter().map(|bytes| f32::from_be_bytes(*bytes)).collect();
    let shares = match (model, &values[..]) {
        (b"RGB ", &[red, green, blue, ..]) => [red, green, blue],
        (b"Gray", &[grey, ..]) => [grey; 3],
        (b"CMYK", &[cyan, magenta, yellow, black, ..]) => {
            [cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black))
        }
        (b"LAB ", &[lightness, a, b, ..]) => return Some(Colour::from_lab([100.0 * lightness, a, b])),
        _ => return None,
    };
    Some(Colour(shares.map(|share| (255.0 * share).round() as u8)))
}

/// An entry with an alpha of 0 is no colour, unless all are so, which means that the writer left the alpha unset.
fn text(text: &str) -> anyhow::Result<Vec<Colour>> {
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    let lines: Vec<(usize, &str)> = lines.filter(|(_, line)| !line.is_empty()).collect();
    let each = |lines: &[(usize, &str)],
                is_remark: fn(&str) -> bool,
                entry: &dyn Fn(&str) -> Option<Rgba>| {
        let entries = lines.iter().filter(|(_, line)| !is_remark(line));
        entries
            .map(|(n, line)| entry(line).with_context(|| format!("line {n}: '{line:.30}' is not a colour")))
            .collect::<anyhow::Result<Vec<Rgba>>>()
    };
    let entries = match lines.as_slice() {
        [(_, "GIMP Palette"), rest @ ..] => {
            // Otherwise a name follows the channels, and that may be a number too.
            let has_alpha =
                rest.iter().any(|(_, line)| line.starts_with("Channels:") && line.ends_with("RGBA"));
            each(
                rest,
                |line| ["#", "Name:", "Columns:", "Channels:"].iter().any(|start| line.starts_with(start)),
                &|line| decimal(line, has_alpha),
            )?
        }
        [(_, "JASC-PAL"), _version, (_, count), rest @ ..] => match count.parse() {
            Ok(count) if count <= rest.len() => each(&rest[..count], |_| false, &|line| decimal(line, true))?,
            _ => bail!("it promises {count:.10} colours and has {}", rest.len()),
        },
        all => each(all, |line| line.starts_with(';'), &hexadecimal)?,
    };
    let has_alpha = entries.iter().any(|entry| entry[3] > 0);
    Ok(entries.into_iter().filter(|entry| entry[3] > 0 || !has_alpha).map(Colour::of).collect())
}

fn decimal(line: &str, has_alpha: bool) -> Option<Rgba> {
    let mut channels = line.split_whitespace().map(|channel| channel.parse().ok());
    let mut next = || channels.next().flatten();
    Some([next()?, next()?, next()?, next().filter(|_| has_alpha).unwrap_or(u8::MAX)])
}

/// RRGGBB, or Paint.NET's AARRGGBB.
fn hexadecimal(line: &str) -> Option<Rgba> {
    let digits = line.split(';').next()?.trim();
    if digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Some(u32::from_str_radix(digits, 16).ok()?.rotate_left(8).to_be_bytes());
    }
    digits.parse().ok().map(Colour::opaque)
}
