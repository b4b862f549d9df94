//! Colour look-up tables as `.cube` files, in Adobe's form and in DaVinci Resolve's.
//!
//! A look or a script from someone else may name any private file as one, so no error quotes the text.

use std::fmt::Write as _;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use super::read_start;
use crate::picture::{ColourTable, ColourTables};
use crate::render::Look;
use crate::render::stages::lut::Lut;

pub const MAX_CUBE_BYTES: usize = 96 << 20;
const MAX_CUBE_SIDE: usize = 129;
const MAX_CURVE_ENTRIES: usize = 65_536;
/// Tables for high dynamic range go far past 1, but nothing sound goes past this.
const MAX_VALUE: f32 = 1e6;

pub fn load_cube(path: &Path) -> Result<Lut> {
    let read = || {
        // Reading a pipe would never end.
        ensure!(path.is_file(), "there is no such file");
        let bytes = read_start(path, MAX_CUBE_BYTES + 1)?;
        ensure!(bytes.len() <= MAX_CUBE_BYTES, "the file is over the limit of {} MB", MAX_CUBE_BYTES >> 20);
        let tables = parse_cube(&encoding_rs::UTF_8.decode(&bytes).0)?;
        Ok(Lut {
            file: std::path::absolute(path)?.to_string_lossy().into_owned(),
            tables: Some(tables.into()),
        })
    };
    read().with_context(|| format!("cannot use {} as a colour table", path.display()))
}

/// Reads each file that the look names and has no tables from. It goes on past a fault, and returns the first that
/// concerns a stage that is on.
pub fn load_cubes(look: &mut Look) -> Result<()> {
    let active: Vec<String> = look.active::<Lut>().map(|lut| lut.file.clone()).collect();
    let mut outcome = Ok(());
    for lut in look.all_mut::<Lut>().filter(|lut| lut.tables.is_none() && !lut.file.is_empty()) {
        match load_cube(Path::new(&lut.file)) {
            Ok(loaded) => *lut = loaded,
            Err(error) if active.contains(&lut.file) => outcome = outcome.and(Err(error)),
            Err(_) => {}
        }
    }
    outcome
}

pub fn parse_cube(text: &str) -> Result<ColourTables> {
    let mut parser = CubeParser::default();
    let mut last_line = 1;
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let words: Vec<&str> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        if !words.is_empty() {
            last_line = number;
            parser.read_line(&words).with_context(|| format!("line {number}"))?;
        }
    }
    parser.finish().with_context(|| format!("line {last_line}"))
}

/// A file that gives exactly these tables.
pub fn cube_text(tables: &ColourTables) -> String {
    let present =
        [("1D", &tables.curves), ("3D", &tables.cube)].map(|(kind, table)| Some((kind, table.as_ref()?)));
    let mut text = String::new();
    for (kind, ColourTable { side, domain: [least, most], .. }) in present.iter().flatten() {
        _ = writeln!(text, "LUT_{kind}_SIZE {side}");
        if present.iter().all(Option::is_some) {
            _ = writeln!(text, "LUT_{kind}_INPUT_RANGE {} {}", least[0], most[0]);
        } else {
            _ = writeln!(text, "DOMAIN_MIN {} {} {}", least[0], least[1], least[2]);
            _ = writeln!(text, "DOMAIN_MAX {} {} {}", most[0], most[1], most[2]);
        }
    }
    for [red, green, blue] in present.iter().flatten().flat_map(|(_, table)| &table.entries) {
        _ = writeln!(text, "{red} {green} {blue}");
    }
    text
}

/// What the lines so far have said. Each pair has what concerns the curves, and then what concerns the cube.
#[derive(Default)]
struct CubeParser {
    sides: [usize; 2],
    ranges: [Option<[f32; 2]>; 2],
    domain_min: Option<[f32; 3]>,
    domain_max: Option<[f32; 3]>,
    entries: Vec<[f32; 3]>,
}

impl CubeParser {
    fn entries_wanted(&self) -> usize {
        self.sides[0] + self.sides[1].pow(3)
    }

    fn read_line(&mut self, words: &[&str]) -> Result<()> {
        let is_keyword = words[0].starts_with(|letter: char| letter.is_ascii_alphabetic())
            && words[0].parse::<f32>().is_err();
        if !is_keyword {
            ensure!(self.entries_wanted() > 0, "LUT_3D_SIZE or LUT_1D_SIZE must come before the colours");
            ensure!(
                self.entries.len() < self.entries_wanted(),
                "there are more colours than the {} of its size",
                self.entries_wanted()
            );
            self.entries.push(numbers(words)?);
            return Ok(());
        }
        ensure!(self.entries.is_empty(), "expected three numbers");
        let values = &words[1..];
        match words[0].to_ascii_uppercase().as_str() {
            "TITLE" => {}
            "LUT_1D_SIZE" => self.sides[0] = side(values, MAX_CURVE_ENTRIES)?,
            "LUT_3D_SIZE" => self.sides[1] = side(values, MAX_CUBE_SIDE)?,
            "LUT_1D_INPUT_RANGE" => self.ranges[0] = Some(numbers(values)?),
            "LUT_3D_INPUT_RANGE" => self.ranges[1] = Some(numbers(values)?),
            "DOMAIN_MIN" => self.domain_min = Some(numbers(values)?),
            "DOMAIN_MAX" => self.domain_max = Some(numbers(values)?),
            "LUT_IN_VIDEO_RANGE" | "LUT_OUT_VIDEO_RANGE" => {
                bail!("it is made for video levels; save it for the full range")
            }
            _ => bail!("this is no keyword of a .cube file"),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<ColourTables> {
        let wanted = self.entries_wanted();
        ensure!(wanted > 0, "it has no LUT_3D_SIZE and no LUT_1D_SIZE");
        ensure!(self.entries.len() == wanted, "it ends after {} of its {wanted} colours", self.entries.len());
        let has_domain = self.domain_min.is_some() || self.domain_max.is_some();
        ensure!(
            !has_domain || self.sides.contains(&0),
            "with two tables, it is not clear which the DOMAIN belongs to"
        );
        let cube_entries = self.entries.split_off(self.sides[0]);
        let table = |index: usize, entries: Vec<[f32; 3]>| {
            let [least, most] = self.ranges[index].unwrap_or([0.0, 1.0]);
            let domain = [self.domain_min.unwrap_or([least; 3]), self.domain_max.unwrap_or([most; 3])];
            let is_wide_enough = |channel: usize| domain[1][channel] - domain[0][channel] > 1.0 / MAX_VALUE;
            ensure!((0..3).all(is_wide_enough), "the least input must be below the greatest");
            Ok((!entries.is_empty()).then_some(ColourTable { side: self.sides[index], domain, entries }))
        };
        Ok(ColourTables { curves: table(0, self.entries.clone())?, cube: table(1, cube_entries)? })
    }
}

fn side(words: &[&str], most: usize) -> Result<usize> {
    let side = if let [word] = words { word.parse().ok() } else { None };
    side.filter(|side| (2..=most).contains(side))
        .with_context(|| format!("the size must be from 2 to {most}"))
}

/// Programs in some languages write a decimal comma, which can mean nothing else here.
fn numbers<const N: usize>(words: &[&str]) -> Result<[f32; N]> {
    let number =
        |word: &&str| word.replace(',', ".").parse().ok().filter(|number: &f32| number.abs() <= MAX_VALUE);
    let numbers: Option<Vec<f32>> = words.iter().map(number).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).with_context(|| format!("expected {N} numbers"))
}
