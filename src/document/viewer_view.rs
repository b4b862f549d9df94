//! A view as LifeViewer's settings, and the other way round.

use std::collections::BTreeMap;

use super::View;
use crate::formats::life_viewer::{ViewerColour, ViewerSettings};
use crate::life::{LIVE, Point, Rect, State, Transition};
use crate::picture::{Colour, Gradient, Place};
use crate::render::{Camera, Theme, state_colour};
use crate::sim::Speed;

/// Below this zoom our grid lines have faded away, but LifeViewer would still draw its own.
const MIN_GRID_ZOOM: f64 = 6.0;
/// The side of LifeViewer's picture on the forum, in pixels.
const VIEWER_SIDE: f64 = 560.0;
const MAX_STEPS_PER_SECOND: u32 = 60;
const MAX_STEP_SIZE: u128 = 64;

/// Our themes, each with those of LifeViewer that it is like.
const LIKE_THEMES: [(&str, &[&str]); 7] = [
    ("plain", &["Mono", "Gray", "Golly", "Caterer"]),
    ("polar", &["Blues"]),
    ("fire", &["Fire", "Generations"]),
    ("phosphor", &["Poison", "LifeHistory"]),
    ("gold", &["Yellow", "MCell"]),
    ("paper", &["Inverse", "Day", "Book", "Life32"]),
    ("chart", &["Catagolue"]),
];

/// What LifeViewer's camera goes by.
#[derive(Clone, Copy)]
pub struct ViewerFrame {
    /// The corner of this cell is where `X 0 Y 0` looks.
    pub middle: Point,
    pub bounds: Option<Rect>,
}

/// Gives the view what the settings say. Returns the commands that it has nothing for.
pub fn follow(
    view: &mut View,
    settings: ViewerSettings,
    frame: ViewerFrame,
    transition: &Transition,
) -> Vec<String> {
    aim(&mut view.camera, &settings, frame, transition);
    if let Some(rate) = settings.steps_per_second {
        view.speed = Speed::nearest(rate);
    }
    if let Some(size) = settings.step_size {
        view.step_size = size.into();
    }
    if let Some(has_grid) = settings.has_grid {
        view.look.grid_lines = has_grid;
    }
    let mut left_out = settings.left_out;
    if let Some(name) = settings.theme.filter(|name| name != "Custom") {
        let like = LIKE_THEMES.iter().find(|(_, names)| names.contains(&name.as_str()));
        match like.and_then(|(ours, _)| Theme::named(ours)) {
            Some(theme) => view.look.theme = theme,
            None => left_out.push(format!("THEME {name}")),
        }
    }
    // The colours of a post are only a sketch of its theme, so a theme that gives the same sketch is better.
    let gives_them = |theme: &Theme| colours_of(theme, transition) == settings.colours;
    if !settings.colours.is_empty() && !gives_them(&view.look.theme) {
        match Theme::built_in().find(|(_, theme)| gives_them(theme)) {
            Some((_, theme)) => view.look.theme = theme,
            None => recolour(&mut view.look.theme, &settings.colours, transition),
        }
    }
    left_out
}

/// The settings under which LifeViewer shows what this view does.
pub fn settings_of(view: &View, middle: Point, transition: &Transition) -> ViewerSettings {
    let camera = &view.camera;
    let from_middle =
        |axis: usize, cell: i64| camera.view.centre[axis].minus(Place::at(cell)).clamp(-4000.0, 4000.0);
    let y = from_middle(1, middle.y);
    let zoom = (camera.view.zoom / camera.density).clamp(1.0 / 32.0, 64.0);
    let rate = view.speed.steady_rate();
    let steps_per_second = rate.min(MAX_STEPS_PER_SECOND);
    let step_size = view.step_size.saturating_mul((rate / steps_per_second).into()).min(MAX_STEP_SIZE);
    ViewerSettings {
        zoom: Some(zoom),
        x: Some(from_middle(0, middle.x) - slant(transition) * y),
        y: Some(y),
        steps_per_second: Some(steps_per_second.into()),
        step_size: (step_size > 1).then_some(step_size as u32),
        has_grid: Some(view.look.shows_lines() && zoom >= MIN_GRID_ZOOM),
        colours: colours_of(&view.look.theme, transition),
        ..ViewerSettings::default()
    }
}

/// Among hexagons LifeViewer's X goes straight across the screen, so each row down adds this many columns.
fn slant(transition: &Transition) -> f64 {
    if transition.is_hexagonal() { 0.5 } else { 0.0 }
}

fn aim(camera: &mut Camera, settings: &ViewerSettings, frame: ViewerFrame, transition: &Transition) {
    if settings.zoom.or(settings.x).or(settings.y).or(settings.track.map(|[x, _]| x)).is_some() {
        // What the script leaves open is as it would be in a view that fits the cells.
        let area = frame.bounds.unwrap_or(Rect::centred(1, 1));
        let fitting_zoom = (VIEWER_SIDE / area.width().max(area.height()) as f64).min(32.0);
        let mut centre = [Place::between(area.left, area.right), Place::between(area.top, area.bottom)];
        if let Some(y) = settings.y {
            centre[1] = Place::at(frame.middle.y).moved(y);
        }
        if let Some(x) = settings.x {
            centre[0] = Place::at(frame.middle.x).moved(x + slant(transition) * settings.y.unwrap_or(0.0));
        }
        *camera = Camera::at(centre, settings.zoom.unwrap_or(fitting_zoom), 1.0);
        camera.drift = settings.track;
    }
    camera.is_following |= settings.fits;
}

fn colours_of(theme: &Theme, transition: &Transition) -> BTreeMap<ViewerColour, [u8; 3]> {
    let mut colours = vec![(ViewerColour::Background, theme.background)];
    if transition.states() == 2 {
        colours.extend([
            (ViewerColour::Alive, theme.ages.at(0.0)),
            (ViewerColour::AliveRamp, theme.ages.at(1.0)),
            (ViewerColour::Dead, theme.trail(1)),
            (ViewerColour::DeadRamp, theme.background),
        ]);
    }
    for state in (1..transition.states()).map(|state| state as State).filter(|_| transition.states() > 2) {
        let colour = state_colour(theme, transition, state).unwrap_or(theme.ages.at(0.0));
        // LifeViewer gives the states of a rule with colours the same ones.
        let own = transition.style().and_then(|style| style.colours.get(&state));
        if own != Some(&colour.0) {
            colours.push((ViewerColour::State(state), colour));
        }
    }
    colours.into_iter().map(|(what, Colour(channels))| (what, channels)).collect()
}

fn recolour(theme: &mut Theme, colours: &BTreeMap<ViewerColour, [u8; 3]>, transition: &Transition) {
    let gradient = |first: ViewerColour, last: ViewerColour| {
        let first = *colours.get(&first)?;
        let ends = [first, colours.get(&last).copied().unwrap_or(first)];
        Some(Gradient::even(&ends.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]))))
    };
    if let Some(&background) = colours.get(&ViewerColour::Background) {
        theme.background = Colour(background);
    }
    let live = ViewerColour::State(LIVE);
    if let Some(ages) = gradient(ViewerColour::Alive, ViewerColour::AliveRamp).or(gradient(live, live)) {
        theme.ages = ages;
        // Once a script colours the live cells, LifeViewer draws only the trails that it asks for.
        theme.trail_length = 0.0;
    }
    if let Some(trails) = gradient(ViewerColour::Dead, ViewerColour::DeadRamp) {
        theme.trails = trails;
        theme.trail_length = Theme::default().trail_length;
    }
    if transition.states() > 2 && colours.keys().any(|what| matches!(what, ViewerColour::State(_))) {
        let colour = |state: State| match colours.get(&ViewerColour::State(state)) {
            Some(&given) => Colour(given),
            None => state_colour(theme, transition, state).unwrap_or(theme.ages.at(0.0)),
        };
        theme.states = (1..transition.states()).map(|state| colour(state as State)).collect();
    }
}
