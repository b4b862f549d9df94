//! The flags that choose colours and filters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{Hardware, warn};
use crate::engine::Backend;
use crate::media::{self, SavedLooks};
use crate::picture::Palette;
use crate::render::stack::{HasSettings as _, Setting, built_in_looks};
use crate::render::stages::Filter;
use crate::render::stages::gradient_map::GradientMap;
use crate::render::stages::kernel::{Kernel, KernelCode};
use crate::render::stages::lut::Lut;
use crate::render::stages::palette::Matching;
use crate::render::stages::tone::Tone;
use crate::render::stages::warp::Warp;
use crate::render::{
    Border, Choice, Dither, Look, Metric, Sampling, Shape, Stage, Theme, compile_kernel, motion,
};

#[derive(clap::Args, Debug, Default, PartialEq)]
#[command(next_help_heading = "Look")]
pub struct LookArgs {
    #[arg(long, value_name = "NAME|FILE", help = format!("A look to start from: a TOML file, an exported PNG file, one of your own, or {}", names(built_in_looks())))]
    look: Option<PathBuf>,
    /// The colours of cells, or of a photo through a gradient map
    #[arg(long, value_name = "NAME", value_parser = theme_names())]
    theme: Option<String>,
    /// The Lab tone curve, at a strength from 0 to 1
    #[arg(long, value_name = "S", value_parser = parse_strength, allow_negative_numbers = true)]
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
    /// Your own filter: an OpenCL file, or one of the examples ripple, prism and halftone
    #[arg(long, value_name = "NAME|FILE.cl")]
    kernel: Option<String>,
    /// Run the kernels that come with a look's file or a project
    #[arg(long)]
    trust: bool,
    /// Any setting of a look, such as warp.twist=300; it may be repeated, and --help lists them
    #[arg(long, value_name = "KEY=VALUE", long_help = settings_help())]
    set: Vec<String>,
}

/// The look that the flags describe, and which of its kernels may run.
///
/// A kernel is a program. One that the user names with a flag is trusted. One that comes in a look's file or in a
/// project is trusted only with `--trust`.
pub struct ChosenLook {
    pub look: Look,
    /// The files of the kernels that the user has named or trusted.
    pub trusted_kernels: Vec<String>,
}

impl ChosenLook {
    /// For a command with no window: compiles the look's kernels, and returns the backend on which to draw a job of
    /// so many cell updates. A kernel that is not trusted is an error.
    pub fn prepare(&mut self, hardware: &Hardware, updates: f64) -> anyhow::Result<Backend> {
        let files: Vec<String> = self.look.active::<Kernel>().map(|kernel| kernel.file.clone()).collect();
        // A kernel needs a device, however small the job is.
        let backend = hardware.backend_for(if files.is_empty() { updates } else { f64::INFINITY })?;
        let moved = motion::at_greatest(&self.look);
        for kernel in self.look.all_mut::<Kernel>().filter(|kernel| files.contains(&kernel.file)) {
            let file = &kernel.file;
            ensure!(
                self.trusted_kernels.contains(file) || media::example_kernel(file).is_some(),
                "the look runs the kernel {file}, which is a program; add --trust if you trust its author"
            );
            let compile = || {
                let code = KernelCode::parse(&media::read_kernel(file)?).map_err(anyhow::Error::msg)?;
                warn_of_unknown_constant(&moved, file, &code);
                ensure!(!hardware.has_failed_device, "it needs the OpenCL device, which has failed");
                compile_kernel(backend.compute.as_ref(), code)
            };
            let compiled = compile().with_context(|| format!("cannot use the kernel {file}"))?;
            kernel.code = Some(Arc::new(compiled));
        }
        Ok(backend)
    }
}

/// Warns if the look gives a value to a constant that the kernel in `file` does not declare.
fn warn_of_unknown_constant(look: &Look, file: &str, code: &KernelCode) {
    let stages = look.active::<Kernel>().filter(|kernel| kernel.file == file);
    let mut names = stages.flat_map(|kernel| kernel.values.keys());
    let is_declared = |name: &String| code.declarations.iter().any(|known| known.name == *name);
    if let Some(name) = names.find(|name| !is_declared(name)) {
        warn(&[format!("the kernel {file} has no constant {name}")]);
    }
}

impl LookArgs {
    /// Whether any flag asks for a change of look. `--trust` alone does not.
    pub fn changes_look(&self) -> bool {
        *self != Self { trust: self.trust, ..Self::default() }
    }

    /// Applies the flags to the default look.
    pub fn resolve(&self) -> anyhow::Result<ChosenLook> {
        self.resolve_from(Look::default())
    }

    /// As `resolve`. A photo shows a theme only through a gradient map, so `--theme` also sets one.
    pub fn resolve_for_photos(&self) -> anyhow::Result<ChosenLook> {
        let mut chosen = self.resolve()?;
        let has_own_ramp = self.set.iter().any(|assignment| assignment.starts_with("gradient_map."));
        if self.theme.is_some() && !has_own_ramp {
            let ramp = chosen.look.theme.ramp();
            chosen.look.first_mut::<GradientMap>(true).colours = ramp;
        }
        Ok(chosen)
    }

    /// Applies the flags to `start`, or to the look that `--look` names. The camera keeps its keys either way.
    pub fn resolve_from(&self, start: Look) -> anyhow::Result<ChosenLook> {
        let mut look = match &self.look {
            Some(name) => named_look(name)?.with_camera_of(&start),
            None => start,
        };
        // These are compared with whole paths below, so they must be spelled in the same way.
        let mut untrusted = Vec::new();
        if !self.trust {
            for file in kernel_files(&mut look) {
                if let Ok(path) = whole_path(&file) {
                    untrusted.push(path);
                }
            }
        }
        if let Some(theme) = self.theme.as_deref().and_then(Theme::named) {
            look.theme = theme;
        }
        if let Some(strength) = self.tone {
            look.first_mut::<Tone>(true).strength = strength;
        }
        self.set_palette(&mut look)?;
        self.set_warp(&mut look)?;
        if let Some(file) = &self.kernel {
            look.add(Stage::new(Kernel { file: file.clone(), ..Kernel::default() }));
        }
        for assignment in &self.set {
            media::set_in_look(&mut look, assignment)
                .with_context(|| format!("cannot use --set {assignment}"))?;
        }
        for kernel in look.all_mut::<Kernel>().filter(|kernel| media::example_kernel(&kernel.file).is_none())
        {
            kernel.file = whole_path(&kernel.file)?;
        }
        media::load_cubes(&mut look)?;
        let mut trusted_kernels = kernel_files(&mut look);
        trusted_kernels.retain(|file| !untrusted.contains(file));
        Ok(ChosenLook { look, trusted_kernels })
    }

    /// The files that went into a look that `resolve` gave.
    pub fn files<'a>(&'a self, look: &'a Look) -> impl Iterator<Item = &'a Path> {
        let named = [&self.look, &self.palette, &self.remap].into_iter().flatten().map(PathBuf::as_path);
        named
            .chain(look.active::<Lut>().map(|lut| Path::new(&lut.file)))
            .chain(look.active::<Kernel>().map(|kernel| Path::new(&kernel.file)))
    }

    fn set_palette(&self, look: &mut Look) -> anyhow::Result<()> {
        if self.palette.is_none() && self.palette_metric.is_none() && self.dither.is_none() {
            return Ok(());
        }
        let matching = look.first_mut::<Matching>(self.palette.is_some());
        if let Some(wanted) = &self.palette {
            matching.colours = match wanted.to_str().and_then(Palette::named) {
                Some(palette) => palette,
                None => name_or_file(wanted, "palette", Palette::built_in, load_palette)?,
            };
            if matching.metric == Metric::Lightness && !matching.colours.is_ramp() {
                matching.metric = Metric::Lab;
            }
        }
        matching.metric = self.palette_metric.unwrap_or(matching.metric);
        matching.dither = self.dither.unwrap_or(matching.dither);
        let has_palette = look.active::<Matching>().next().is_some();
        let asks_for_dither = self.dither.is_some_and(|dither| dither != Dither::None);
        // A `--set` may still switch the palette on.
        if asks_for_dither && !has_palette && self.set.is_empty() {
            warn(&["--dither does nothing without --palette".to_owned()]);
        }
        Ok(())
    }

    fn set_warp(&self, look: &mut Look) -> anyhow::Result<()> {
        let is_named = self.warp.is_some() || self.remap.is_some();
        if !is_named && self.sampling.is_none() && self.border.is_none() {
            return Ok(());
        }
        let warp = look.first_mut::<Warp>(is_named);
        if let Some(shape) = self.warp {
            warp.choose(shape);
        }
        if is_named {
            warp.remap = self.remap.as_deref().map(media::load_remap).transpose()?.map(Arc::new);
        }
        warp.sampling = self.sampling.unwrap_or(warp.sampling);
        warp.border = self.border.unwrap_or(warp.border);
        Ok(())
    }
}

fn whole_path(kernel_file: &str) -> anyhow::Result<String> {
    let path = std::path::absolute(kernel_file).context("a kernel has no file")?;
    Ok(path.to_string_lossy().into_owned())
}

fn kernel_files(look: &mut Look) -> Vec<String> {
    look.all_mut::<Kernel>().map(|kernel| kernel.file.clone()).collect()
}

/// The look of this name or in this file. The user's own come first, since a later release may build in a look of the
/// same name.
pub fn named_look(wanted: &Path) -> anyhow::Result<Look> {
    if !wanted.exists()
        && let Ok(saved) = SavedLooks::usual()
    {
        for (name, look) in saved.list() {
            if wanted.as_os_str().eq_ignore_ascii_case(&name) {
                return look;
            }
        }
    }
    name_or_file(wanted, "look", built_in_looks, media::load_look)
}

fn settings_help() -> String {
    let mut help = String::from(
        "Any setting of a look, by its name in a look file. It may be repeated. A filter that is named is switched on, \
         and added if the look has none; warp.2.twist is that of the second warp. Every filter also has mix, from 0 to \
         1, and on. A number moves with a setting like glow.motion.mix={wave='sine',from=0,to=1,seconds=4}, \
         motion.camera_x={keys=[[0,-20],[10,40,'linear']]} or motion.gap={population=[50,500],from=0,to=0.5}.\n",
    );
    let mut describe = |part: &str, settings: Vec<Setting<'_>>| {
        for Setting { key, about, value, .. } in settings {
            help += &format!("\n{part}{key} = {}\n    {about}", value.allowed());
        }
    };
    let mut look = Look::default();
    describe("", look.settings());
    describe("theme.", look.theme.settings());
    describe("cells.", look.cells.settings());
    for mut filter in Filter::all() {
        describe(&format!("{}.", filter.name()), filter.effect_mut().settings());
    }
    help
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

/// A parser for the built-in themes. The help lists their names, and not their aliases.
fn theme_names() -> PossibleValuesParser {
    let names = Theme::built_in().map(|(name, _)| PossibleValue::new(name));
    let aliases = Theme::ALIASES.map(|(alias, _)| PossibleValue::new(alias).hide(true));
    PossibleValuesParser::new(names.chain(aliases))
}

/// A parser for the choices of a setting, which lists them in the help.
pub fn one_of<C: Choice + Send + Sync>() -> impl TypedValueParser<Value = C> {
    let values = C::ALL.iter().map(|choice| PossibleValue::new(choice.name()).help(choice.about()));
    PossibleValuesParser::new(values)
        .try_map(|name| C::ALL.iter().copied().find(|choice| choice.name() == name).ok_or("not a choice"))
}

fn parse_strength(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|strength| (0.0..=1.0).contains(strength)).ok_or("give a number from 0 to 1")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        look: LookArgs,
    }

    fn look_of(flag: &str, name: &str) -> Look {
        Flags::try_parse_from(["lifelens", flag, name]).unwrap().look.resolve().unwrap().look
    }

    #[test]
    fn the_released_names_of_themes_and_palettes_still_give_their_colours() {
        for name in ["aurora", "ink", "blueprint", "teaching"] {
            assert_eq!(look_of("--theme", name).theme, look_of("--look", name).theme, "{name}");
        }
        for name in ["risograph", "cyanotype"] {
            assert_eq!(look_of("--palette", name).final_palette(), look_of("--look", name).final_palette());
        }
        assert_eq!(look_of("--palette", "neon"), look_of("--palette", "synthwave"));
        assert_eq!(look_of("--theme", "ember"), look_of("--theme", "fire"));
        assert_eq!(look_of("--theme", "neon"), look_of("--theme", "electric"));
    }
}
