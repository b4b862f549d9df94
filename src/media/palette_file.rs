//! Palette files, told apart by their content.

use std::path::Path;

use anyhow::{Context as _, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::{photo, read_start};
use crate::picture::{Colour, Palette, Rgba};

const MAX_FILE_BYTES: usize = 1 << 22;
/// How many colours are drawn from a photo.
const EXTRACTED_COLOURS: usize = 16;
const ADOBE_BYTES: usize = 3 * Palette::MOST_COLOURS;
const NES_BYTES: usize = 3 * 64;
/// A NES palette may be followed by seven copies, for the ways in which the console can tint its picture.
const TINTED_NES_BYTES: usize = 8 * NES_BYTES;
/// A VGA card has six bits for each channel.
const VGA_WHITE: u8 = 63;

/// Reads a palette file, or takes the colours of a photo. Also returns a warning, if the file's colours had to be
/// reduced or brightened.
pub fn load_palette(path: &Path) -> anyhow::Result<(Palette, Option<String>)> {
    read(path).with_context(|| format!("cannot use {} as a palette", path.display()))
}

fn read(path: &Path) -> anyhow::Result<(Palette, Option<String>)> {
    let bytes = read_start(path, MAX_FILE_BYTES + 1)?;
    if photo::is_photo(&bytes) {
        match photo::decode(path) {
            Ok((picture, _)) => return Ok((of_picture(&picture.pixels), None)),
            Err(error) if parse_table(&bytes).is_none() => return Err(error),
            // A table has no signature, so its first colours may look like that of a photo.
            Err(_) => {}
        }
    }
    let is_named_act = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("act"));
    parse(&bytes, is_named_act)
}

fn of_picture(pixels: &[Rgba]) -> Palette {
    Palette::distinct(pixels).unwrap_or_else(|| Palette::extracted(pixels, EXTRACTED_COLOURS))
}

/// Reads any kind of palette but a photo. Only the extension `.act` tells a dark Adobe table from a VGA one.
pub(super) fn parse(bytes: &[u8], is_named_act: bool) -> anyhow::Result<(Palette, Option<String>)> {
    ensure!(bytes.len() <= MAX_FILE_BYTES, "the file is over the limit of {} MB", MAX_FILE_BYTES >> 20);
    let has_no_controls = !bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let colours = if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"PAL ") {
        parse_riff(&bytes[12..]).context("the RIFF palette is cut short")?
    } else if let Some(blocks) = bytes.strip_prefix(b"ASEF") {
        parse_swatches(blocks).context("the Adobe Swatch Exchange file is damaged")?
    } else if has_no_controls || Encoding::for_bom(bytes).is_some() {
        let (text, ..) = UTF_8.decode(bytes);
        match parse_text(&text) {
            Ok(colours) => colours,
            Err(error) if bytes.is_ascii() => return Err(error),
            // A table of bright colours has no control characters either.
            Err(error) => parse_table(bytes).ok_or(error)?,
        }
    } else if !is_named_act && let Some(colours) = parse_vga(bytes) {
        let warning = format!("the palette's values end at {VGA_WHITE}, so they were read as VGA's six bits");
        return Ok((Palette::try_from(colours).map_err(anyhow::Error::msg)?, Some(warning)));
    } else {
        parse_table(bytes).context(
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

/// Finds the `data` chunk of a Microsoft palette. It holds a version, a count, and four bytes for each colour.
fn parse_riff(mut chunks: &[u8]) -> Option<Vec<Colour>> {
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
fn parse_table(bytes: &[u8]) -> Option<Vec<Colour>> {
    let mut count = Palette::MOST_COLOURS;
    let mut transparent_place = None;
    if matches!(bytes.len(), NES_BYTES | TINTED_NES_BYTES) {
        count = NES_BYTES / 3;
    } else {
        match *bytes.get(ADOBE_BYTES..)? {
            [] | [0, 0, 0, 0] => {}
            [count_high, count_low, place_high, place_low] => {
                let stated_count = usize::from(u16::from_be_bytes([count_high, count_low]));
                if stated_count > 0 {
                    count = count.min(stated_count);
                }
                transparent_place = Some(usize::from(u16::from_be_bytes([place_high, place_low])));
            }
            _ => return None,
        }
    }
    let entries = bytes.as_chunks().0[..count].iter().enumerate();
    let opaque_entries = entries.filter(|(place, _)| Some(*place) != transparent_place);
    Some(opaque_entries.map(|(_, colour)| Colour(*colour)).collect())
}

/// A table of 256 colours with six bits in each channel, widened to eight.
fn parse_vga(bytes: &[u8]) -> Option<Vec<Colour>> {
    if bytes.len() != ADOBE_BYTES || bytes.iter().any(|&value| value > VGA_WHITE) {
        return None;
    }
    let widen = |value: u8| (f32::from(value) * 255.0 / f32::from(VGA_WHITE)).round() as u8;
    Some(bytes.as_chunks().0.iter().map(|colour| Colour(colour.map(widen))).collect())
}

/// Reads an Adobe Swatch Exchange file from after its signature. After a version and a count, each block has a kind
/// and a length. Those of kind 1 are colours.
fn parse_swatches(bytes: &[u8]) -> Option<Vec<Colour>> {
    let (&[_, _, _, _, count @ ..], mut blocks) = bytes.split_first_chunk::<8>()?;
    let mut colours = Vec::new();
    for _ in 0..u32::from_be_bytes(count) {
        let (&[_, kind, length @ ..], rest) = blocks.split_first_chunk::<6>()?;
        let (block, later_blocks) = rest.split_at_checked(u32::from_be_bytes(length) as usize)?;
        blocks = later_blocks;
        if kind == 1 {
            colours.push(parse_swatch(block)?);
        }
    }
    Some(colours)
}

/// Reads one colour's block: a name in UTF-16, a colour model, and a float for each channel.
fn parse_swatch(block: &[u8]) -> Option<Colour> {
    let (name_length, rest) = block.split_first_chunk()?;
    let (model, values) =
        rest.get(2 * usize::from(u16::from_be_bytes(*name_length))..)?.split_first_chunk()?;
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

/// A line of a text palette with its number, counted from 1.
type NumberedLine<'a> = (usize, &'a str);

/// Reads a GIMP, JASC, Paint.NET or hex palette. An entry with an alpha of 0 is no colour, unless all are so, which
/// means that the writer left the alpha unset.
fn parse_text(text: &str) -> anyhow::Result<Vec<Colour>> {
    let trimmed_lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    let lines: Vec<NumberedLine<'_>> =
        (1..).zip(trimmed_lines).filter(|(_, line)| !line.is_empty()).collect();
    let entries = match lines.as_slice() {
        [(_, "GIMP Palette"), rest @ ..] => gimp_entries(rest)?,
        [(_, "JASC-PAL"), _version, (_, count), rest @ ..] => match count.parse() {
            Ok(count) if count <= rest.len() => {
                parse_entries(&rest[..count], &[], |line| parse_decimal(line, true))?
            }
            _ => bail!("it promises {count:.10} colours and has {}", rest.len()),
        },
        all => parse_entries(all, &[";"], parse_hexadecimal)?,
    };
    let has_alpha = entries.iter().any(|entry| entry[3] > 0);
    Ok(entries.into_iter().filter(|entry| entry[3] > 0 || !has_alpha).map(Colour::of).collect())
}

fn gimp_entries(lines: &[NumberedLine<'_>]) -> anyhow::Result<Vec<Rgba>> {
    // Without this header a name follows the three channels, and that may be a number too.
    let has_alpha = lines.iter().any(|(_, line)| line.starts_with("Channels:") && line.ends_with("RGBA"));
    parse_entries(lines, &["#", "Name:", "Columns:", "Channels:"], |line| parse_decimal(line, has_alpha))
}

/// Reads a colour from each line but those that begin with one of `skipped_prefixes`.
fn parse_entries(
    lines: &[NumberedLine<'_>],
    skipped_prefixes: &[&str],
    parse_line: impl Fn(&str) -> Option<Rgba>,
) -> anyhow::Result<Vec<Rgba>> {
    let mut entries = Vec::new();
    for (number, line) in lines {
        if skipped_prefixes.iter().any(|prefix| line.starts_with(prefix)) {
            continue;
        }
        let entry =
            parse_line(line).with_context(|| format!("line {number}: '{line:.30}' is not a colour"))?;
        entries.push(entry);
    }
    Ok(entries)
}

fn parse_decimal(line: &str, has_alpha: bool) -> Option<Rgba> {
    let mut channels = line.split_whitespace().map(|channel| channel.parse().ok());
    let mut next = || channels.next().flatten();
    let red = next()?;
    let green = next()?;
    let blue = next()?;
    let alpha = if has_alpha { next() } else { None };
    Some([red, green, blue, alpha.unwrap_or(u8::MAX)])
}

/// RRGGBB, or Paint.NET's AARRGGBB.
fn parse_hexadecimal(line: &str) -> Option<Rgba> {
    let digits = line.split(';').next()?.trim();
    if digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Some(u32::from_str_radix(digits, 16).ok()?.rotate_left(8).to_be_bytes());
    }
    digits.parse().ok().map(Colour::opaque)
}
