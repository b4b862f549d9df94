//! The camera, colours and options.

use anyhow::Result;

use crate::life::{DEAD, LIVE, Point, State};
use crate::picture::{Colour, Place, Viewport};
use crate::render::Camera;
use crate::script::algorithm::Algorithm;
use crate::script::function_table::FunctionTable;
use crate::script::layer_colours::{colour_from, colour_of};
use crate::script::script_session::ScriptSession;
use crate::script::values::{Area, Int, Numbers, Text, checked_point, long_number, separated};

/// The highest magnification, which is the base-2 logarithm of the points that a cell takes.
const CLOSEST_MAGNIFICATION: i64 = 5;

pub fn add(g: &FunctionTable<'_>) -> mlua::Result<()> {
    add_camera(g)?;
    g.add("update", |session, ()| session.host.show(&mut session.layers, true))?;
    g.add("autoupdate", |session, is_on: bool| {
        session.is_auto_updating = is_on;
        Ok(())
    })?;
    g.add_visible("setcolors", |session, Numbers(numbers)| set_colours(session, &numbers))?;
    g.add("getcolors", |session, state: Option<Int>| {
        let transition = session.layers.current_document().rule().transition.clone();
        let highest = i64::from(transition.states() - 1);
        let state = match state {
            Some(state) => state.within(-1, highest, "the state")?,
            None => -1,
        };
        let states = if state == -1 { 0..=highest } else { state..=state };
        let theme = &session.layers.layer().view.look.theme;
        let mut numbers = Vec::<u8>::new();
        for state in states {
            numbers.push(state as State);
            numbers.extend(colour_of(theme, &transition, state as State).0);
        }
        Ok(numbers)
    })?;
    let channels = |Colour([red, green, blue]): Colour| (red, green, blue);
    g.add("getcolor", move |session, name: Text| Ok(channels(named_colour(session, &name.0)?)))?;
    g.add("setcolor", move |session, (name, red, green, blue): (Text, Int, Int, Int)| {
        let colour = colour_from(&[red.0, green.0, blue.0])?;
        let old = named_colour(session, &name.0)?;
        match state_named(&name.0) {
            Some(state) => set_colours(session, &[state.into(), red.0, green.0, blue.0])?,
            None => *session.options.colour(&name.0)? = colour,
        }
        Ok(channels(old))
    })?;
    g.add("getcursor", |session, ()| Ok(session.options.cursor()))?;
    g.add("setcursor", |session, name: Text| session.options.set_cursor(&name.0))?;
    g.add("getoption", |session, name: Text| option(session, &name.0))?;
    g.add_visible("setoption", |session, (name, Int(value)): (Text, Int)| {
        let old = option(session, &name.0)?;
        match view_switch(session, &name.0) {
            Some(is_on) => *is_on = value != 0,
            None if name.0 == "drawingstate" => {
                let highest = i64::from(session.layers.current_document().rule().transition.states() - 1);
                session.drawing_state = Some(value.clamp(0, highest) as State);
            }
            None if name.0 == "hashing" && value != old => {
                let algorithm = if value == 0 { Algorithm::QuickLife } else { Algorithm::HashLife };
                super::rules::set_algorithm(session, algorithm)?;
            }
            None if name.0 == "hashing" => {}
            None => session.options.set_number(&name.0, value)?,
        }
        Ok(old)
    })
}

fn set_colours(session: &mut ScriptSession, numbers: &[i64]) -> Result<()> {
    let transition = session.layers.current_document().rule().transition.clone();
    let layer = session.layers.layer();
    layer.colours.set(&mut layer.view.look.theme, &transition, numbers)
}

/// The state whose colour has this old name, such as `deadcells` or `livecells0`.
fn state_named(name: &str) -> Option<State> {
    match name {
        "deadcells" => Some(DEAD),
        _ if name.starts_with("livecells") => Some(LIVE),
        _ => None,
    }
}

fn named_colour(session: &mut ScriptSession, name: &str) -> Result<Colour> {
    let Some(state) = state_named(name) else { return session.options.colour(name).copied() };
    let transition = session.layers.current_document().rule().transition.clone();
    Ok(colour_of(&session.layers.layer().view.look.theme, &transition, state))
}

fn add_camera(g: &FunctionTable<'_>) -> mlua::Result<()> {
    g.add_visible("setpos", |session, (x, y): (Text, Text)| {
        let signed = |text: &str| {
            let (sign, size) = long_number(text)?;
            let size = i128::try_from(size)?;
            anyhow::Ok(if sign == Some('-') { -size } else { size })
        };
        let middle = checked_point(signed(&x.0)?, signed(&y.0)?)?;
        aim(camera(session), Some(middle), None);
        Ok(())
    })?;
    g.add("getpos", |session, mark: Option<Text>| {
        let [x, y] = camera(session).view.centre.map(|place| separated(place.cell, mark.as_ref()));
        Ok((x, y))
    })?;
    g.add_visible("setmag", |session, magnification: Int| {
        aim(camera(session), None, Some(magnification.0.clamp(-64, CLOSEST_MAGNIFICATION) as i32));
        Ok(())
    })?;
    g.add("getmag", |session, ()| {
        let camera = camera(session);
        let points_per_cell = camera.view.zoom / camera.density;
        Ok((points_per_cell.log2().floor() as i64).min(CLOSEST_MAGNIFICATION))
    })?;
    g.add("getscale", |session, ()| Ok(camera(session).density))?;
    g.add_visible("fit", |session, ()| {
        let bounds = session.layers.current_document().bounds()?;
        camera(session).look_at(bounds);
        Ok(())
    })?;
    g.add_visible("fitsel", |session, ()| {
        let area = session.layers.required_selection()?;
        camera(session).look_at(Some(area));
        Ok(())
    })?;
    g.add("visrect", |session, area: Area| {
        let area = area.required()?;
        let view = camera(session).view;
        let is_shown = |axis: usize, cell: i64| {
            2.0 * Place::at(cell).minus(view.centre[axis]).abs() * view.zoom <= view.size[axis].into()
        };
        Ok(is_shown(0, area.left)
            && is_shown(0, area.right)
            && is_shown(1, area.top)
            && is_shown(1, area.bottom))
    })?;
    g.add("getview", |session, index: Option<Int>| {
        // Layers are never tiled, so all have the same size.
        session.layers.index(index)?;
        let camera = camera(session);
        let [width, height] = camera.view.size.map(|side| (f64::from(side) / camera.density) as u32);
        Ok((width, height))
    })?;
    g.add("setview", |session, (width, height): (Int, Int)| {
        if !session.host.is_watching() {
            camera(session).resize([width, height].map(|side| side.0.clamp(1, 1 << 15) as u32));
        }
        Ok(())
    })
}

fn camera(session: &mut ScriptSession) -> &mut Camera {
    &mut session.layers.layer().view.camera
}

/// Moves the camera at once. What is not given stays as it is.
pub fn aim(camera: &mut Camera, middle: Option<Point>, magnification: Option<i32>) {
    let Viewport { size, centre, zoom, tiling } = camera.view;
    let centre = middle.map_or(centre, |cell| [cell.x, cell.y].map(Place::at));
    let zoom = magnification.map_or(zoom, |power| 2_f64.powi(power) * camera.density);
    *camera = Camera::at(centre, zoom, camera.density);
    camera.resize(size);
    camera.set_tiling(tiling);
}

/// The switch in the current layer's view that this option of Golly's stands for, if there is one.
fn view_switch<'a>(session: &'a mut ScriptSession, name: &str) -> Option<&'a mut bool> {
    let view = &mut session.layers.layer().view;
    match name {
        "autofit" => Some(&mut view.camera.is_following),
        "showgrid" => Some(&mut view.look.grid_lines),
        "showicons" => Some(&mut view.look.cells.icons),
        _ => None,
    }
}

fn option(session: &mut ScriptSession, name: &str) -> Result<i64> {
    if name == "drawingstate" {
        let state = session.drawing_state.unwrap_or(session.host.input().drawing_state);
        let highest = i64::from(session.layers.current_document().rule().transition.states()) - 1;
        return Ok(i64::from(state).min(highest));
    }
    if name == "hashing" {
        return Ok((session.layers.current_document().algorithm == Algorithm::HashLife).into());
    }
    match view_switch(session, name) {
        Some(is_on) => Ok(i64::from(*is_on)),
        None => session.options.number(name),
    }
}
