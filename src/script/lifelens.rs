//! The table `lifelens`: looks, pictures, identification, the census and soups.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use mlua::{FromLua, Lua, Table, Value};
use serde_json::json;

use super::Deed;
use super::cell_array::CellArray;
use super::function_table::{FunctionTable, SharedSession};
use super::grants::FileUse;
use super::json::Json;
use super::script_session::ScriptSession;
use super::values::{Area, Int, Text};
use crate::analysis::{self, LONGEST_SEARCH, Limit, common_name};
use crate::export::{self, Export, ExportSubject, Framed, Looping};
use crate::formats;
use crate::life::{Rect, Soup, SoupSymmetry};
use crate::media::{self, Medium, SavedLooks};
use crate::render::stack::{built_in_looks, with_usual_stages};
use crate::render::stages::kernel::{Kernel, KernelCode};
use crate::render::stages::lut::Lut;
use crate::render::{Look, compile_kernel};
use crate::sim::Snapshot;
use crate::task::Control;

const MAX_SOUP_SIDE: i64 = 4096;

pub fn table(lua: &Lua, session: &SharedSession) -> mlua::Result<Table> {
    let functions = FunctionTable::new(lua, session)?;
    functions.table.set("version", env!("CARGO_PKG_VERSION"))?;
    functions.add("looks", |_, ()| Ok(named_looks().map(|look| look.0).collect::<Vec<_>>()))?;
    functions.add("getlook", |session, ()| media::look_text(&session.layers.layer().view.look))?;
    functions.add_visible("setlook", |session, Text(wanted)| {
        let look = match named_looks().find(|look| look.0.eq_ignore_ascii_case(&wanted)) {
            Some((_, look)) => look,
            None if wanted.contains('\n') => {
                let mut look = media::parse_look(&wanted)?;
                load_files_of(&mut look, session)?;
                look
            }
            None if wanted.contains('.') => media::load_look(&session.path(&wanted, FileUse::LoadLook)?)?,
            None => bail!("there is no look '{wanted}'; lifelens.looks() lists them"),
        };
        let layer = session.layers.layer();
        layer.colours = Default::default();
        layer.view.look.choose(0, with_usual_stages(look));
        layer.view.has_filters = true;
        Ok(())
    })?;
    functions.add_visible("set", |session, (Text(key), SettingText(value))| {
        let mut look = session.layers.layer().view.look.clone();
        media::set_in_look(&mut look, &format!("{key}={value}"))?;
        load_files_of(&mut look, session)?;
        session.layers.layer().view.look = look;
        Ok(())
    })?;
    functions.add("render", |session, (Text(name), options): (Text, Option<RenderOptions>)| {
        render(session, &name, options.unwrap_or_default())
    })?;
    functions.add("export", |session, Text(name)| {
        let Ok(kind) = formats::FileKind::of_path(Path::new(&name)) else {
            return render(session, &name, RenderOptions::default());
        };
        let path = session.path(&name, FileUse::Write)?;
        let pattern = session.layers.current_document().for_reading()?.pattern(None)?;
        let warnings = formats::save(&pattern, &path, kind)?;
        session.warn(warnings)
    })?;
    functions.add("identify", |session, (cells, limit): (Option<CellArray>, Option<Int>)| {
        let (start, control) = analysis_input(session, cells)?;
        let limit = generation_limit(limit)?.unwrap_or(LONGEST_SEARCH);
        let found = analysis::identify(&start, &Default::default(), limit, &control);
        // A search that the user has stopped must end as a stop, and not as its own error.
        session.check_in()?;
        Ok(Json(serde_json::to_value(found?)?))
    })?;
    functions.add("census", |session, (cells, limit): (Option<CellArray>, Option<Int>)| {
        let (start, control) = analysis_input(session, cells)?;
        let census = analysis::census_summary(&start, Limit::of(generation_limit(limit)?), &control);
        session.check_in()?;
        let census = census?;
        let entry = |(apgcode, count): &(Arc<str>, usize)| json!({"apgcode": &**apgcode, "name": common_name(apgcode), "count": count});
        Ok(Json(json!({
            "lifespan": census.lifespan,
            "population": census.population,
            "other_cells": census.other_cells,
            "objects": census.counts.iter().map(entry).collect::<Vec<_>>(),
        })))
    })?;
    functions.add(
        "soup",
        |_, (width, height, seed, density, symmetry): (Int, Int, Int, Option<f64>, Option<Text>)| {
            let area = Rect::centred(
                width.within(1, MAX_SOUP_SIDE, "the width")?,
                height.within(1, MAX_SOUP_SIDE, "the height")?,
            );
            let density = density.unwrap_or(0.5);
            ensure!((0.0..=1.0).contains(&density), "the density must be from 0 to 1, and is {density}");
            let soup = Soup::new(area, density, seed.0 as u64);
            let symmetry: SoupSymmetry = match symmetry {
                Some(Text(name)) => name.parse().map_err(anyhow::Error::msg)?,
                None => SoupSymmetry::default(),
            };
            let cells = symmetry.cells(&soup).map_err(anyhow::Error::msg)?;
            CellArray::of_pattern(&cells, false)
        },
    )?;
    Ok(functions.table)
}

/// Every look that has a name. As in the gallery, the user's own come first.
fn named_looks() -> impl Iterator<Item = (String, Look)> {
    let own = SavedLooks::usual().map(|saved| saved.list()).unwrap_or_default();
    let own = own.into_iter().filter_map(|(name, look)| Some((name, look.ok()?)));
    own.chain(built_in_looks().map(|(name, look)| (name.to_owned(), look)))
}

fn generation_limit(generations: Option<Int>) -> Result<Option<u128>> {
    generations.map(|generations| generations.within(1, i64::MAX, "the generations")).transpose()
}

/// The cells to analyse, and a control that the user's stop cancels. They are the given cells under the current rule,
/// or else the current layer's.
fn analysis_input(session: &mut ScriptSession, cells: Option<CellArray>) -> Result<(Snapshot, Control)> {
    let document = session.layers.current_document();
    let start = match cells {
        Some(cells) => {
            document.check(&cells)?;
            Snapshot::of_cells(document.rule().clone(), Default::default(), cells.pattern()?)
        }
        None => document.universe()?.snapshot()?,
    };
    let mut control = Control::default();
    control.cancel = session.cancel.clone();
    Ok((start, control))
}

fn render(session: &mut ScriptSession, name: &str, options: RenderOptions) -> Result<()> {
    let path = session.path_of_render(name)?;
    let mut look = session.layers.layer().view.filtered_look();
    load_kernels(session, &mut look)?;
    let [usual_width, usual_height] = look.output_size(Export::USUAL_SIZE);
    let number = |given: Option<Int>, usual: u32, max: u32, what: &str| match given {
        Some(given) => given.within(1, max.into(), what),
        None => Ok(usual),
    };
    let size = [
        number(options.width, usual_width, u32::MAX, "the width")?,
        number(options.height, usual_height, u32::MAX, "the height")?,
    ];
    let rate = number(
        options.fps,
        Export::USUAL_FRAMES_PER_SECOND.into(),
        Export::MOST_FRAMES_PER_SECOND.into(),
        "fps",
    )?;
    let usual_frames =
        if Medium::prepare(&path)?.is_film() { Export::usual_frames(&look, rate as u16) } else { 1 };
    let export = Export {
        framed: options.view.map_or(Framed::Whole, Framed::Area),
        frames: number(options.frames, usual_frames, Export::MOST_FRAMES, "the frames")?,
        step: match options.step {
            Some(step) => step.within(0, i64::MAX, "the step")?,
            None => 1,
        },
        frames_per_second: rate as u16,
        speed: options.speed.map(|speed| speed.within(1, u16::MAX.into(), "the speed")).transpose()?,
        looping: Looping::of(options.loops, options.frames.is_some()),
        is_transparent: options.is_transparent,
        ..Export::still(path, look, size)
    };
    let subject = ExportSubject::of(&export, session.layers.current_document().for_reading()?, 0)?;
    let outcome = export::write(&export, subject, session.layers.backend(), &session.cancel, &|_| ());
    session.check_in()?;
    match outcome? {
        Some(remark) => session.warn(vec![remark]),
        None => Ok(()),
    }
}

/// Compiles the kernels that the script has put in the look, which would otherwise be left out of the picture.
fn load_kernels(session: &mut ScriptSession, look: &mut Look) -> Result<()> {
    let unloaded = look.active::<Kernel>().filter(|kernel| kernel.code.is_none());
    let files: Vec<String> = unloaded.map(|kernel| kernel.file.clone()).collect();
    for kernel in look.all_mut::<Kernel>().filter(|kernel| files.contains(&kernel.file)) {
        let mut file = kernel.file.clone();
        if media::example_kernel(&file).is_none() {
            file = session.access.current.join(file).to_string_lossy().into_owned();
            session.require(Deed::unlimited(format!("run the kernel {file}, which is a program")))?;
        }
        let load = || {
            let code = KernelCode::parse(&media::read_kernel(&file)?).map_err(anyhow::Error::msg)?;
            compile_kernel(session.layers.backend().compute.as_ref(), code)
        };
        let compiled = load().with_context(|| format!("cannot run the kernel {file}"))?;
        kernel.code = Some(Arc::new(compiled));
    }
    Ok(())
}

/// The table that `render` takes.
#[derive(Default)]
struct RenderOptions {
    width: Option<Int>,
    height: Option<Int>,
    frames: Option<Int>,
    step: Option<Int>,
    fps: Option<Int>,
    speed: Option<Int>,
    view: Option<Rect>,
    loops: bool,
    is_transparent: bool,
}

impl FromLua for RenderOptions {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let mut options = Self::default();
        for pair in Table::from_lua(value, lua)?.pairs::<Text, Value>() {
            let (Text(key), value) = pair?;
            match key.as_str() {
                "width" => options.width = lua.unpack(value)?,
                "height" => options.height = lua.unpack(value)?,
                "frames" => options.frames = lua.unpack(value)?,
                "step" => options.step = lua.unpack(value)?,
                "fps" => options.fps = lua.unpack(value)?,
                "speed" => options.speed = lua.unpack(value)?,
                "view" => options.view = Area::from_lua(value, lua)?.0,
                "loop" => options.loops = lua.unpack(value)?,
                "transparent" => options.is_transparent = lua.unpack(value)?,
                _ => {
                    let known = "width, height, frames, step, fps, speed, view, loop and transparent";
                    return Err(mlua::Error::runtime(format!("'{key}' is none of {known}")));
                }
            }
        }
        Ok(options)
    }
}

/// A value, as a look file spells it.
struct SettingText(String);

impl FromLua for SettingText {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match value {
            Value::Boolean(is_on) => Ok(Self(is_on.to_string())),
            other => Ok(Self(Text::from_lua(other, lua)?.0)),
        }
    }
}

/// Reads the colour tables that a script has named in a look, with the leave that any other file needs.
fn load_files_of(look: &mut Look, session: &mut ScriptSession) -> Result<()> {
    for lut in look.all_mut::<Lut>().filter(|lut| lut.tables.is_none() && !lut.file.is_empty()) {
        lut.file = session.path(&lut.file, FileUse::Read)?.to_string_lossy().into_owned();
    }
    // The window reads a kernel before it asks whether that may run, which would reach another machine.
    for kernel in look.all_mut::<Kernel>() {
        session.ask_to_reach(&kernel.file)?;
    }
    media::load_cubes(look)
}
