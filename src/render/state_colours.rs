//! The colour of each state, from the theme and the rule together.

use super::Theme;
use super::paints::paint_of_theme;
use crate::life::{LIVE, State, Transition};
use crate::picture::Colour;
use crate::picture::colour::squared_distance;

/// A rule's colour is changed if its lightness in Lab is nearer than this to the background's.
const LEAST_CONTRAST: f32 = 12.0;

/// The colour of a state that is not dead: the theme's, or else the rule's, or else that of a dying cell.
/// `None` where the cell's age decides, as it does under every rule of two states.
pub fn state_colour(theme: &Theme, transition: &Transition, state: State) -> Option<Colour> {
    let states = transition.states();
    if states <= 2 {
        return None;
    }
    if transition.coloured().is_some() {
        return Some(paint_colour(theme, transition, state));
    }
    if let Some(&colour) = theme.states.get(usize::from(state - LIVE)) {
        return Some(colour);
    }
    if let Some(colour) = rule_colour(transition, state) {
        let is_for_light_ground = rule_colour(transition, 0).is_some_and(Colour::is_light);
        return Some(suited_to_background(colour, is_for_light_ground, theme.background));
    }
    if state <= LIVE {
        return None;
    }
    let gone = match transition.marks() {
        Some(_) => 0.75,
        None => f32::from(state - LIVE) / f32::from(states - 1),
    };
    Some(theme.fading(gone))
}

/// The colour of a state under a rule in colours, or under the one that a Life-like rule would become. A photo's own
/// colours are taken as they are, whatever the ground.
pub fn paint_colour(theme: &Theme, transition: &Transition, state: State) -> Colour {
    let index = usize::from(state - LIVE);
    theme
        .states
        .get(index)
        .copied()
        .or_else(|| rule_colour(transition, state))
        .unwrap_or_else(|| paint_of_theme(theme, index))
}

/// The colours of the ages, or of the paints of a rule in colours. A photo's paints reach down to the ground's own colour,
/// so the one that stands out most serves for all.
pub fn live_colours(theme: &Theme, transition: &Transition) -> Vec<Colour> {
    let Some(rule) = transition.coloured() else {
        return theme.ages.stops.iter().map(|&(_, colour)| colour).collect();
    };
    let paints = (LIVE..=rule.colours()).map(|state| paint_colour(theme, transition, state));
    if transition.own_paints().is_empty() {
        return paints.collect();
    }
    let distance = |paint: &Colour| squared_distance(paint.channels(), theme.background.channels());
    paints.max_by(|a, b| distance(a).total_cmp(&distance(b))).into_iter().collect()
}

fn rule_colour(transition: &Transition, state: State) -> Option<Colour> {
    transition.style()?.colours.get(&state).copied().map(Colour)
}

/// Makes one of a rule's colours stand out from the theme's background.
fn suited_to_background(mut colour: Colour, is_for_light_ground: bool, background: Colour) -> Colour {
    if is_for_light_ground != background.is_light() {
        colour = with_reversed_lightness(colour);
    }
    let contrast = (colour.lab()[0] - background.lab()[0]).abs();
    if contrast < LEAST_CONTRAST {
        let opposite = if background.is_light() { Colour([0; 3]) } else { Colour([255; 3]) };
        colour = colour.towards(opposite, 0.2);
    }
    colour
}

/// Every channel moves by the same amount, so the hue stays.
fn with_reversed_lightness(Colour(channels): Colour) -> Colour {
    let [red, green, blue] = channels.map(u16::from);
    let extremes = red.max(green).max(blue) + red.min(green).min(blue);
    Colour(channels.map(|channel| (u16::from(channel) + 255 - extremes) as u8))
}
