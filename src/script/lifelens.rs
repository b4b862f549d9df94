//! The table `lifelens`: looks, pictures, identification, the census and soups.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use mlua::{FromLua, IntoLua, Lua, Table, Value};
use serde_json::json;

use super::Deed;
use super::cell_array::CellArray;
use super::grants::Use;
use super::session::Session;
use super::table::{Functions, Shared};
use super::values::{Area, Int, Text};
use crate::analysis::{self, LONGEST_SEARCH, Limit, common_name};
use crate::export::{self, Export, Framed, Looping, Subject};
use crate::formats;
use crate::life::{Rect, Soup, SoupSymmetry};
use crate::media::{self, Medium, SavedLooks};
use crate::render::stack::{built_in_looks, with_usual_stages};
use crate::render::stages::kernel::{Kernel, KernelCode};
use crate::render::{Look, compile_kernel};
use crate::sim::Snapshot;
use crate::task::Control;

const LARGEST_SOUP: i64 = 4096;

pub fn table(lua: &Lua, session: &Shared) -> mlua::Result<Table> {
    let functions = Functions::new(lua, session)?;
    functions.table.set("version", env!("CARGO_PKG_VERSION"))?;
    functions.add("looks", |_, ()| Ok(named_looks().map(|look| look.0).collect::<Vec<_>>()))?;
    functions.add("getlook", |session, ()| media::look_text(&session.layers.layer().view.look))?;
    functions.add_visible("setlook", |session, Text(wanted)| {
        let look = match named_looks().find(|look| look.0.eq_ignore_ascii_case(&wanted)) {
            Some((_, look)) => look,
            None if wanted.contains('\n') => media::parse_look(&wanted)?,
            None if wanted.contains('.') => media::load_look(&session.path(&wanted, Use::LoadLook)?)?,
            None => bail!("there is no look '{wanted}'; lifelens.looks() lists them"),
        };
        let layer = session.layers.layer();
        layer.colours = Default::default();
        layer.view.look = with_usual_stages(look);
        layer.view.has_filters = true;
        Ok(())
    })?;
    functions.add_visible("set", |session, (Text(key), Setting(value))| {
        let mut look = session.layers.layer().view.look.clone();
        media::set_in_look(&mut look, &format!("{key}={value}"))?;
        session.layers.layer().view.look = look;
        Ok(())
    })?;
    functions.add("render", |session, (Text(name), wishes): (Text, Option<Wishes>)| {
        render(session, &name, wishes.unwrap_or_default())
    })?;
    functions.add("export", |session, Text(name)| {
        let Ok(kind) = formats::FileKind::of_path(Path::new(&name)) else {
            return render(session, &name, Wishes::default());
        };
        let path = session.path(&name, Use::Write)?;
        let pattern = session.layers.sheet().document()?.pattern(None)?;
        session.warn(formats::save(&pattern, &path, kind)?)
    })?;
    functions.add("identify", |session, (cells, longest): (Option<CellArray>, Option<Int>)| {
        let (start, control) = subject(session, cells)?;
        let found = analysis::identify(
            &start,
            &Default::default(),
            most(longest)?.unwrap_or(LONGEST_SEARCH),
            &control,
        );
        session.attend()?;
        Ok(Json(serde_json::to_value(found?)?))
    })?;
    functions.add("census", |session, (cells, longest): (Option<CellArray>, Option<Int>)| {
        let (start, control) = subject(session, cells)?;
        let census = analysis::census(&start, Limit::of(most(longest)?), &control);
        session.attend()?;
        let census = census?;
        let entry = |tally: &analysis::Tally| {
            json!({"apgcode": &*tally.apgcode, "name": common_name(&tally.apgcode), "count": tally.objects.len()})
        };
        Ok(Json(json!({
            "lifespan": census.lifespan,
            "population": census.population,
            "other_cells": census.other_cells,
            "objects": census.tallies.iter().map(entry).collect::<Vec<_>>(),
        })))
    })?;
    functions.add(
        "soup",
        |_, (width, height, seed, density, symmetry): (Int, Int, Int, Option<f64>, Option<Text>)| {
            let area = Rect::centred(
                width.within(1, LARGEST_SOUP, "the width")?,
                height.within(1, LARGEST_SOUP, "the height")?,
            );
            let density = density.unwrap_or(0.5);
            ensure!((0.0..=1.0).contains(&density), "the density must be from 0 to 1, and is {density}");
            let soup = Soup::new(area, density, seed.0 as u64);
            let symmetry = symmetry
                .map_or(Ok(SoupSymmetry::default()), |name| name.0.parse())
                .map_err(anyhow::Error::msg)?;
            CellArray::of_pattern(&symmetry.cells(&soup).map_err(anyhow::Error::msg)?, false)
        },
    )?;
    Ok(functions.table)
}

/// As in the gallery, the user's own come first.
fn named_looks() -> impl Iterator<Item = (String, Look)> {
    let own = SavedLooks::usual().map(|saved| saved.list()).unwrap_or_default();
    let own = own.into_iter().filter_map(|(name, look)| Some((name, look.ok()?)));
    own.chain(built_in_looks().map(|(name, look)| (name.to_owned(), look)))
}

fn most(generations: Option<Int>) -> Result<Option<u128>> {
    generations.map(|generations| generations.within(1, i64::MAX, "the generations")).transpose()
}

/// The given cells under the current rule, or else the current layer.
fn subject(session: &mut Session, cells: Option<CellArray>) -> Result<(Snapshot, Control)> {
    let sheet = session.layers.sheet();
    let start = match cells {
        Some(cells) => {
            sheet.check(&cells)?;
            Snapshot::of_cells(sheet.rule().clone(), Default::default(), cells.pattern()?)
        }
        None => sheet.universe()?.snapshot()?,
    };
    let mut control = Control::default();
    control.cancel = session.cancel.clone();
    Ok((start, control))
}

fn render(session: &mut Session, name: &str, wishes: Wishes) -> Result<()> {
    let path = session.path_of_render(name)?;
    let mut look = session.layers.layer().view.filtered_look();
    load_kernels(session, &mut look)?;
    let [usual_width, usual_height] = look.output_size(Export::USUAL_SIZE);
    let number = |given: Option<Int>, usual: u32, most: u32, what: &str| {
        given.map_or(Ok(usual), |given| given.within(1, most.into(), what))
    };
    let size = [
        number(wishes.width, usual_width, u32::MAX, "the width")?,
        number(wishes.height, usual_height, u32::MAX, "the height")?,
    ];
    let rate = number(
        wishes.fps,
        Export::USUAL_FRAMES_PER_SECOND.into(),
        Export::MOST_FRAMES_PER_SECOND.into(),
        "fps",
    )?;
    let usual_frames =
        if Medium::prepare(&path)?.is_film() { Export::usual_frames(&look, rate as u16) } else { 1 };
    let export = Export {
        framed: wishes.view.map_or(Framed::Whole, Framed::Area),
        frames: number(wishes.frames, usual_frames, Export::MOST_FRAMES, "the frames")?,
        step: wishes.step.map_or(Ok(1), |step| step.within(0, i64::MAX, "the step"))?,
        frames_per_second: rate as u16,
        speed: wishes.speed.map(|speed| speed.within(1, u16::MAX.into(), "the speed")).transpose()?,
        looping: Looping::of(wishes.loops, wishes.frames.is_some()),
        is_transparent: wishes.is_transparent,
        ..Export::still(path, look, size)
    };
    let subject = Subject::of(&export, session.layers.sheet().document()?, 0)?;
    let outcome = export::write(&export, subject, session.layers.backend(), &session.cancel, &|_| ());
    session.attend()?;
    session.warn(Vec::from_iter(outcome?))
}

/// Compiles the kernels that the script has put in the look, which would otherwise be left out of the picture.
fn load_kernels(session: &mut Session, look: &mut Look) -> Result<()> {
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
        kernel.code = Some(Arc::new(load().with_context(|| format!("cannot run the kernel {file}"))?));
    }
    Ok(())
}

/// The table that `render` takes.
#[derive(Default)]
struct Wishes {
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

impl FromLua for Wishes {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let mut wishes = Self::default();
        for pair in Table::from_lua(value, lua)?.pairs::<Text, Value>() {
            let (Text(key), value) = pair?;
            match key.as_str() {
                "width" => wishes.width = lua.unpack(value)?,
                "height" => wishes.height = lua.unpack(value)?,
                "frames" => wishes.frames = lua.unpack(value)?,
                "step" => wishes.step = lua.unpack(value)?,
                "fps" => wishes.fps = lua.unpack(value)?,
                "speed" => wishes.speed = lua.unpack(value)?,
                "view" => wishes.view = Area::from_lua(value, lua)?.0,
                "loop" => wishes.loops = lua.unpack(value)?,
                "transparent" => wishes.is_transparent = lua.unpack(value)?,
                _ => {
                    let known = "width, height, frames, step, fps, speed, view, loop and transparent";
                    return Err(mlua::Error::runtime(format!("'{key}' is none of {known}")));
                }
            }
        }
        Ok(wishes)
    }
}

/// A value, as a look file spells it.
struct Setting(String);

impl FromLua for Setting {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        Ok(Self(if let Value::Boolean(is_on) = value {
            is_on.to_string()
        } else {
            Text::from_lua(value, lua)?.0
        }))
    }
}

/// An answer with the same fields as the command line's.
struct Json(serde_json::Value);

impl IntoLua for Json {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        use serde_json::Value::{Array, Bool, Null, Number, Object, String};
        match self.0 {
            Null => Ok(Value::Nil),
            Bool(is_so) => is_so.into_lua(lua),
            Number(number) => {
                number.as_i64().map_or_else(|| number.as_f64().into_lua(lua), |whole| whole.into_lua(lua))
            }
            String(text) => text.into_lua(lua),
            Array(items) => lua.create_sequence_from(items.into_iter().map(Self))?.into_lua(lua),
            Object(fields) => lua
                .create_table_from(fields.into_iter().map(|(key, value)| (key, Self(value))))?
                .into_lua(lua),
        }
    }
}
