//! The flags that choose colours and filters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::warn;
use crate::media;
use crate::picture::Palette;
use crate::render::{Border, Choice, Dither, Look, Metric, Sampling, Shape, Theme};

#[derive(clap::Args, Debug, Default, PartialEq)]
#[command(next_help_heading = "Look")]
pub struct LookArgs {
    #[arg(long, value_name = "NAME|FILE", help = format!("A look to start from: a TOML file, or {}", names(Look::built_in())))]
    look: Option<PathBuf>,
    /// The colours of cells
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Theme::built_in().map(|theme| theme.0)))]
    theme: Option<String>,
    /// The Lab tone curve, at a strength from 0 to 1
    #[arg(long, value_name = "S", value_parser = strength, allow_negative_numbers = true)]
    tone: Option<f32>,
    #[arg(long, value_name = "NAME|FILE", help = format!("Keep to a palette: a palette file, a picture, or {}", names(Palette::built_in())))]
    palette: Option<PathBuf>,
    /// How the nearest colour is found [default: lab]
    #[arg(long, value_name = "METRIC", value_parser = one_of::<Metric>())]
    palette_metric: Option<Metric>,
    /// How the palette's colours are mixed [default: none]
    #[arg(long, value_name = "KIND", value_parser = one_of::<Dither>())]
    dither: Option<Dither>,
    /// A warp or map projection
    #[arg(long, value_name = "NAME", value_parser = one_of::<Shape>())]
    warp: Option<Shape>,
    /// Your own warp: float32, height by width by (x, y), with pixel centres at whole numbers
    #[arg(long, value_name = "FILE.npy", conflicts_with = "warp")]
    remap: Option<PathBuf>,
    /// How the source is read between its pixels [default: bilinear]
    #[arg(long, value_name = "KIND", value_parser = one_of::<Sampling>())]
    sampling: Option<Sampling>,
    /// What lies outside the source [default: transparent]
    #[arg(long, value_name = "KIND", value_parser = one_of::<Border>())]
    border: Option<Border>,
}

impl LookArgs {
    /// `base` is the look to start from when `--look` names none.
    pub fn resolve(&self, base: Look) -> anyhow::Result<Look> {
        let mut look = match &self.look {
            Some(wanted) => name_or_file(wanted, "look", Look::built_in, media::load_look)?,
            None => base,
        };
        if let Some(theme) = self.theme.as_deref().and_then(Theme::named) {
            look.theme = theme;
        }
        if let Some(strength) = self.tone {
            (look.tone.on, look.tone.strength) = (true, strength);
        }
        if let Some(wanted) = &self.palette {
            look.palette.colours = name_or_file(wanted, "palette", Palette::built_in, load_palette)?;
            look.palette.on = true;
        }
        if let Some(shape) = self.warp {
            look.warp.choose(shape);
        }
        if let Some(path) = &self.remap {
            (look.warp.on, look.warp.remap) = (true, Some(Arc::new(media::load_remap(path)?)));
        }
        look.palette.metric = self.palette_metric.unwrap_or(look.palette.metric);
        look.palette.dither = self.dither.unwrap_or(look.palette.dither);
        look.warp.sampling = self.sampling.unwrap_or(look.warp.sampling);
        look.warp.border = self.border.unwrap_or(look.warp.border);
        if !look.palette.on && self.dither.is_some_and(|dither| dither != Dither::None) {
            warn(&["--dither does nothing without --palette".to_owned()]);
        }
        Ok(look)
    }
}

fn load_palette(path: &Path) -> anyhow::Result<Palette> {
    let (palette, warning) = media::load_palette(path)?;
    warn(warning.as_slice());
    Ok(palette)
}

fn name_or_file<T, List: Iterator<Item = (&'static str, T)>>(
    wanted: &Path,
    kind: &str,
    built_in: fn() -> List,
    load: fn(&Path) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    match built_in().find(|(name, _)| wanted.as_os_str().eq_ignore_ascii_case(name)) {
        Some((_, found)) => Ok(found),
        None if wanted.exists() => load(wanted),
        None => bail!(
            "'{}' is neither a file nor a built-in {kind}; choose from {}",
            wanted.display(),
            names(built_in())
        ),
    }
}

fn names<T>(list: impl Iterator<Item = (&'static str, T)>) -> String {
    list.map(|(name, _)| name).collect::<Vec<_>>().join(", ")
}

fn one_of<C: Choice + Send + Sync>() -> impl TypedValueParser<Value = C> {
    let values = C::ALL.iter().map(|choice| PossibleValue::new(choice.name()).help(choice.about()));
    PossibleValuesParser::new(values)
        .try_map(|name| C::ALL.iter().copied().find(|choice| choice.name() == name).ok_or("not a choice"))
}

fn strength(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|strength| (0.0..=1.0).contains(strength)).ok_or("give a number from 0 to 1")
}
