//! The colours that a script gives to states, which become those of the layer's theme.

use anyhow::{Result, bail};

use super::values::Int;
use crate::life::{DEAD, State, Transition};
use crate::picture::{Colour, Gradient};
use crate::render::{Theme, state_colour};

/// Remembers a layer's theme while a script's colours replace it, since Golly drops those with the rule or the pattern.
#[derive(Clone, Default)]
pub struct LayerColours {
    /// The theme as it was before the script changed it.
    usual: Option<Theme>,
}

pub fn colour_of(theme: &Theme, transition: &Transition, state: State) -> Colour {
    if state == DEAD {
        return theme.background;
    }
    state_colour(theme, transition, state).unwrap_or_else(|| theme.ages.at(0.0))
}

pub fn colour_from(channels: &[i64]) -> Result<Colour> {
    let channel = |index: usize| Int(channels[index]).within(0, 255, "a colour's channel");
    Ok(Colour([channel(0)?, channel(1)?, channel(2)?]))
}

impl LayerColours {
    pub fn restore(&mut self, theme: &mut Theme) {
        if let Some(usual) = self.usual.take() {
            *theme = usual;
        }
    }

    /// Golly's `setcolors`. The numbers are two ends of a gradient, or a state and its colour any number of times, or
    /// nothing to restore the theme.
    pub fn set(&mut self, theme: &mut Theme, transition: &Transition, numbers: &[i64]) -> Result<()> {
        let highest = transition.states() - 1;
        let mut colours: Vec<Colour> =
            (0..=highest).map(|state| colour_of(theme, transition, state as State)).collect();
        let first_live = colours[1];
        let mut sets_live = false;
        match numbers.len() {
            0 => {
                self.restore(theme);
                return Ok(());
            }
            6 => {
                let from = colour_from(numbers)?;
                let to = colour_from(&numbers[3..])?;
                for (step, colour) in colours[1..].iter_mut().enumerate() {
                    *colour = from.towards(to, step as f32 / f32::from((highest - 1).max(1)));
                }
                sets_live = true;
            }
            count if count % 4 == 0 => {
                for entry in numbers.chunks(4) {
                    let colour = colour_from(&entry[1..])?;
                    match Int(entry[0]).within::<i16>(-1, highest.into(), "a state")? {
                        -1 => colours[1..].fill(colour),
                        state => colours[state as usize] = colour,
                    }
                    sets_live |= entry[0] < 0;
                }
            }
            _ => bail!("the colours are six numbers for a gradient, or four for each state"),
        }
        if self.usual.is_none() {
            self.usual = Some(theme.clone());
        }
        theme.background = colours[0];
        if highest > 1 {
            theme.states = colours[1..].to_vec();
        } else if sets_live || colours[1] != first_live {
            let Colour([red, green, blue]) = colours[1];
            theme.ages = Gradient::even(&[u32::from_be_bytes([0, red, green, blue]); 2]);
            theme.trail_length = 0.0;
        }
        Ok(())
    }
}
