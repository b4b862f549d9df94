//! Text, written in live cells.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use ab_glyph::{Font as _, FontArc, GlyphId, OutlinedGlyph, PxScale, ScaleFont as _, point};
use anyhow::{Context as _, Result, ensure};
use epaint_default_fonts::{HACK_REGULAR, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};

use crate::life::{LIVE, Pattern, Point, Rect, Run, RunWriter};
use crate::media;

const MAX_CELLS: f32 = (1 << 25) as f32;
const MAX_FONT_FILE_BYTES: usize = 128 << 20;
/// From one baseline to the next, in heights of a capital.
const LINE_SPACING: f32 = 1.7;
/// How much of a cell, out of 255, a letter must cover to make it live. It is under a half, so that a thin stroke
/// that lies between two cells is not lost.
const MIN_COVER: u8 = 88;

#[derive(Clone, Debug, PartialEq)]
pub enum Font {
    Sans,
    Mono,
    File(PathBuf),
}

impl Font {
    pub fn named(name: &Path) -> Self {
        match name.to_string_lossy().to_lowercase().as_str() {
            "sans" => Self::Sans,
            "mono" => Self::Mono,
            _ => Self::File(name.to_owned()),
        }
    }

    /// This font, and then those that stand in for letters that it lacks.
    fn load(&self) -> Result<Vec<FontArc>> {
        let first = match self {
            Self::Sans => FontArc::try_from_slice(UBUNTU_LIGHT)?,
            Self::Mono => FontArc::try_from_slice(HACK_REGULAR)?,
            Self::File(path) => media::read_start(path, MAX_FONT_FILE_BYTES)
                .map_err(anyhow::Error::from)
                .and_then(|bytes| {
                    FontArc::try_from_vec(bytes).ok().context("it is not a TrueType or OpenType file")
                })
                .with_context(|| format!("cannot use {} as a font", path.display()))?,
        };
        Ok(vec![first, FontArc::try_from_slice(HACK_REGULAR)?, FontArc::try_from_slice(NOTO_EMOJI_REGULAR)?])
    }
}

/// A text, and how to write it in cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Lettering {
    pub text: String,
    /// The height of a capital letter, in cells.
    pub height: u32,
    pub font: Font,
    pub is_bold: bool,
}

/// A letter of a line that is being laid out.
struct PlacedLetter {
    font_index: usize,
    id: GlyphId,
    /// In cells from the start of the line.
    x: f32,
}

impl Default for Lettering {
    fn default() -> Self {
        Self { text: String::new(), height: 16, font: Font::Sans, is_bold: false }
    }
}

impl Lettering {
    pub const HEIGHTS: RangeInclusive<u32> = 8..=1000;

    /// The text as live cells. The lines are centred on each other, and the whole on the origin.
    pub fn cells(&self) -> Result<Pattern> {
        let glyphs = self.lay_out()?;
        let corners = glyphs.iter().map(OutlinedGlyph::px_bounds).map(|bounds| {
            Rect::new(bounds.min.x as i64, bounds.min.y as i64, bounds.width() as i64, bounds.height() as i64)
        });
        let Some(area) = corners.reduce(Rect::union) else { return Ok(Pattern::default()) };
        check_size(area.width() as f32, area.height() as f32)?;
        let mut cover = vec![0_u8; area.area() as usize];
        for glyph in &glyphs {
            let corner = glyph.px_bounds().min;
            let start = (corner.y as i64 - area.top) * area.width() + corner.x as i64 - area.left;
            glyph.draw(|x, y, share| {
                let cell = &mut cover[(start + i64::from(y) * area.width() + i64::from(x)) as usize];
                *cell = cell.saturating_add((255.0 * share) as u8);
            });
        }
        let spread = self.spread();
        let mut cells = RunWriter::default();
        for (y, row) in (0..).zip(cover.chunks(area.width() as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|left, right| (*left >= MIN_COVER) == (*right >= MIN_COVER)) {
                if run[0] >= MIN_COVER {
                    let length = run.len() as i64 + spread;
                    for down in 0..=spread {
                        cells.push(Run { start: Point::new(x, y + down), length, state: LIVE });
                    }
                }
                x += run.len() as i64;
            }
        }
        let cells = cells.finish();
        let Some(bounds) = cells.stats().bounds else { return Ok(cells) };
        let centred = Rect::centred(bounds.width(), bounds.height());
        Ok(cells.translated(centred.left - bounds.left, centred.top - bounds.top))
    }

    /// The cells by which a bold stroke is thicker.
    fn spread(&self) -> i64 {
        if self.is_bold { i64::from(self.height / 10).max(1) } else { 0 }
    }

    /// Places the outlines of the letters. Each starts on a whole cell, so that it has the same cells wherever it
    /// stands.
    fn lay_out(&self) -> Result<Vec<OutlinedGlyph>> {
        let fonts = self.font.load()?;
        let scales: Vec<PxScale> = fonts.iter().map(|font| self.scale(font)).collect();
        let text = self.text.replace('\t', "    ");
        let mut glyphs = Vec::new();
        for (row, line) in text.lines().enumerate() {
            let baseline = row as f32 * (LINE_SPACING * self.height as f32).round();
            let mut letters: Vec<PlacedLetter> = Vec::new();
            let mut width = 0.0;
            // Variation selectors and joiners only choose among an emoji's forms.
            for letter in
                line.chars().filter(|letter| !matches!(letter, '\u{fe00}'..='\u{fe0f}' | '\u{200d}'))
            {
                let font_index = fonts
                    .iter()
                    .position(|font| font.glyph_id(letter).0 != 0)
                    .with_context(|| format!("the font has no letter {letter:?}"))?;
                let font = fonts[font_index].as_scaled(scales[font_index]);
                let id = font.glyph_id(letter);
                if let Some(before) = letters.last()
                    && before.font_index == font_index
                {
                    width += font.kern(before.id, id).round();
                }
                letters.push(PlacedLetter { font_index, id, x: width });
                width += font.h_advance(id).round() + self.spread() as f32;
                check_size(width, baseline + self.height as f32)?;
            }
            for PlacedLetter { font_index, id, x } in letters {
                let position = point(x - (width / 2.0).round(), baseline);
                let glyph = id.with_scale_and_position(scales[font_index], position);
                if let Some(outline) = fonts[font_index].outline_glyph(glyph) {
                    glyphs.push(outline);
                }
            }
        }
        Ok(glyphs)
    }

    /// The scale that gives a font's capitals the wanted height. A font without capitals is taken to have them at the
    /// usual share of its height.
    fn scale(&self, font: &FontArc) -> PxScale {
        let capital = Some(font.glyph_id('H')).filter(|id| id.0 != 0).and_then(|id| font.outline(id));
        let share = capital.map_or(0.6, |capital| capital.bounds.height().abs() / font.height_unscaled());
        PxScale::from(self.height as f32 / share.clamp(0.2, 1.0))
    }
}

fn check_size(width: f32, height: f32) -> Result<()> {
    ensure!(width * height <= MAX_CELLS, "the text would cover more than 33 million cells; make it smaller");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(text: &str, height: u32, font: Font) -> Result<Pattern> {
        Lettering { text: text.to_owned(), height, font, is_bold: false }.cells()
    }

    #[test]
    fn an_h_has_the_height_asked_for_and_two_whole_stems() {
        for font in [Font::Sans, Font::Mono] {
            for height in 8..60 {
                let cells = cells("H", height, font.clone()).unwrap();
                let bounds = cells.stats().bounds.unwrap();
                let points = cells.points();
                assert_eq!(bounds.height(), i64::from(height), "{font:?}");
                for y in bounds.top..bounds.bottom {
                    let has =
                        |is_left: bool| points.iter().any(|point| point.y == y && (point.x < 0) == is_left);
                    assert!(has(true) && has(false), "{font:?} at {height}");
                }
            }
        }
    }

    #[test]
    fn each_letter_is_the_same_wherever_it_stands() {
        let population = |text: &str| cells(text, 13, Font::Sans).unwrap().stats().population.0;
        assert_eq!(population("g g g\r\n\tg"), 4 * population("g"));
        assert_eq!(population(" \n"), 0);
    }

    #[test]
    fn a_missing_letter_and_a_huge_text_are_refused() {
        assert!(cells("a命", 16, Font::Sans).unwrap_err().to_string().contains('命'));
        assert!(cells(&"W".repeat(9999), 1000, Font::Mono).unwrap_err().to_string().contains("33 million"));
    }
}
