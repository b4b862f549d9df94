//! The colour of each state, from the theme and the rule together.

use super::Theme;
use crate::life::{LIVE, State, Transition};
use crate::picture::Colour;

/// In Lab's lightness, between any state and the background.
const LEAST_CONTRAST: f32 = 12.0;

/// `None` where the cell's age decides, as it does under every rule of two states.
pub fn state_colour(theme: &Theme, transition: &Transition, state: State) -> Option<Colour> {
    let (states, style) = (transition.states(), transition.style());
    let of_rule = |state: State| Some(Colour(*style?.colours.get(&state)?));
    let is_light = |colour: Colour| colour.lab()[0] > 50.0;
    let own = of_rule(state).map(|Colour(channels)| {
        // Colours that were chosen for the opposite ground keep their hue, and reverse their lightness.
        let is_reversed = of_rule(0).is_some_and(is_light) != is_light(theme.background);
        let ends = u16::from(channels.into_iter().max().unwrap_or(0))
            + u16::from(channels.into_iter().min().unwrap_or(0));
        let colour = Colour(
            channels
                .map(|channel| if is_reversed { (u16::from(channel) + 255 - ends) as u8 } else { channel }),
        );
        let is_faint = (colour.lab()[0] - theme.background.lab()[0]).abs() < LEAST_CONTRAST;
        if is_faint {
            colour.towards(Colour([if is_light(theme.background) { 0 } else { 255 }; 3]), 0.2)
        } else {
            colour
        }
    });
    let gone = match transition.marks() {
        Some(_) => 0.75,
        None => f32::from(state - LIVE) / f32::from(states - 1),
    };
    let fading = (state > LIVE).then(|| theme.fading(gone));
    theme.states.get(usize::from(state - LIVE)).copied().or(own).or(fading).filter(|_| states > 2)
}
