//! `lifelens cells`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::{ArgGroup, Args, value_parser};

use super::look::one_of;
use super::outputs::Overwrite;
use super::{parse_rule, print_pattern, warn};
use crate::document::{Document, Font, Lettering, Photo, SaveFormat};
use crate::formats::{self, PatternFile};
use crate::life::{Coloured, Generation, Rule};
use crate::render::{Dither, Look, Painting, Seeding};

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("source").required(true))]
pub struct CellsArgs {
    /// A picture, whose light parts become live cells; of a film, the first frame
    #[arg(group = "source")]
    picture: Option<PathBuf>,
    /// Text to write in cells, in place of a picture; it may have several lines
    #[arg(long, group = "source", allow_hyphen_values = true)]
    text: Option<String>,
    /// Where to save the pattern: .rle, .cells or .mc, each with or without .gz, or .lifelens; - prints RLE
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
    /// The pattern's rule [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// Cells along the picture's longer side [default: one for each pixel, up to 400]
    #[arg(long, value_name = "N", conflicts_with = "text", help_heading = "Picture")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Seeding::MOST_CELLS_ACROSS)))]
    across: Option<u32>,
    /// The lightness, from 1 to 99, at which half of the cells live [default: 55]
    #[arg(long, value_name = "L", conflicts_with = "text", help_heading = "Picture")]
    #[arg(value_parser = value_parser!(u8).range(1..=99))]
    threshold: Option<u8>,
    /// How greys become a mixture of live and dead cells [default: blue-noise]
    #[arg(long, value_name = "KIND", value_parser = one_of::<Dither>(), conflicts_with = "text", help_heading = "Picture")]
    dither: Option<Dither>,
    /// The dark parts live, as suits a drawing on white
    #[arg(long, conflicts_with = "text", help_heading = "Picture")]
    invert: bool,
    /// Keep the picture's own colours, reduced to so many, under a rule in colours
    #[arg(long, alias = "colors", value_name = "N", conflicts_with_all = ["text", "threshold", "invert"], help_heading = "Picture")]
    #[arg(value_parser = value_parser!(u8).range(2..=i64::from(Coloured::MOST_COLOURS)))]
    colours: Option<u8>,

    /// With --colours, the percentage of the cells that live [default: 65]
    #[arg(long, value_name = "PERCENT", requires = "colours", help_heading = "Picture")]
    #[arg(value_parser = value_parser!(u8).range(1..=100))]
    fill: Option<u8>,

    /// The height of a capital letter, in cells [default: 16]
    #[arg(long, value_name = "N", conflicts_with = "picture", help_heading = "Text")]
    #[arg(value_parser = value_parser!(u32).range(i64::from(*Lettering::HEIGHTS.start())..=i64::from(*Lettering::HEIGHTS.end())))]
    height: Option<u32>,
    /// sans, mono, or a TrueType or OpenType file [default: sans]
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "picture", help_heading = "Text")]
    font: Option<PathBuf>,
    /// Thicker strokes
    #[arg(long, conflicts_with = "picture", help_heading = "Text")]
    bold: bool,
}

impl CellsArgs {
    pub fn perform(&self) -> Result<()> {
        if self.output.as_path() == "-" {
            return print_pattern(&self.pattern()?);
        }
        let format = SaveFormat::of_path(&self.output)?;
        let inputs = [self.picture.as_deref(), self.font.as_deref()];
        self.overwrite.protecting(inputs.into_iter().flatten()).check_named(&self.output)?;
        let pattern = self.pattern()?;
        let warnings = match format {
            SaveFormat::Pattern(kind) => formats::save(&pattern, &self.output, kind)?,
            SaveFormat::Project => Document::of_pattern(pattern).save(&self.output, format, None)?,
        };
        warn(&warnings);
        Ok(())
    }

    fn pattern(&self) -> Result<PatternFile> {
        let mut rule = parse_rule(self.rule.as_deref(), None)?.unwrap_or_default();
        let cells = match &self.picture {
            Some(path) => {
                let photo = Photo::open(path)?;
                let base = rule.transition.base_for_colours();
                ensure!(
                    self.colours.is_none() || base.is_some(),
                    "--colours needs a Life-like rule, such as B36/S23"
                );
                let on_plane =
                    Rule { transition: base.map(Into::into).unwrap_or_default(), ..Rule::default() };
                let seeded = photo.seed(self.seeding(&photo), &Look::default(), on_plane)?;
                if self.colours.is_some() {
                    rule.transition = seeded.rule.transition;
                }
                seeded.cells
            }
            None => self.lettering()?.cells()?.into(),
        };
        let bounds = cells.stats().bounds.context("no cell would live")?;
        ensure!(
            rule.topology.extent().encloses(bounds),
            "the cells take {}x{}, which does not fit the grid of {rule}",
            bounds.width(),
            bounds.height()
        );
        Ok(PatternFile { cells, rule, generation: Generation::default(), comments: Vec::new() })
    }

    fn seeding(&self, photo: &Photo) -> Seeding {
        let usual = Seeding::default();
        let [width, height] = photo.image.size;
        Seeding {
            cells_across: self.across.unwrap_or(width.max(height).min(usual.cells_across)),
            threshold: self.threshold.map_or(usual.threshold, f32::from),
            dither: self.dither.unwrap_or(usual.dither),
            is_inverted: self.invert,
            painting: self.colours.map(|colours| Painting {
                colours,
                fill: self.fill.map_or(Painting::default().fill, f32::from),
            }),
        }
    }

    fn lettering(&self) -> Result<Lettering> {
        let usual = Lettering::default();
        Ok(Lettering {
            text: self.text.clone().unwrap_or_default(),
            height: self.height.unwrap_or(usual.height),
            font: self.font.as_deref().map_or(usual.font, Font::named),
            is_bold: self.bold,
        })
    }
}
