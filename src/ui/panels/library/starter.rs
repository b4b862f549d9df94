//! The patterns under "Start here", whose thumbnails move.

use std::time::Duration;

use egui::{Context, Response, TextureHandle, Ui};

use super::card::Card;
use crate::engine::{self, Cancel, Engine};
use crate::life::{Clip, Edit, Rect, Rule};
use crate::ui::card::{self, Face, LONGEST_SIDE};
use crate::ui::thumbnail::thumbnail;
use crate::ui::widgets::named;

const SECONDS_PER_GENERATION: f64 = 0.08;
/// A thumbnail comes to rest after so many generations, so that a pointer left on it does not keep the window drawing.
const GENERATIONS_PLAYED: u64 = 240;

/// The name of each pattern, the cells across and down that its thumbnail shows, and whether what leaves those comes
/// back on the other side.
const STARTERS: [(&str, [i64; 2], bool); 6] = [
    ("Glider", [9, 7], true),
    ("Gosper glider gun", [38, 28], false),
    ("Pulsar", [17, 17], false),
    ("Lightweight spaceship", [15, 9], true),
    ("Kok's galaxy", [13, 13], false),
    ("R-pentomino", [19, 14], false),
];

/// A card that runs its pattern while it is pointed at or has the keyboard focus. It needs an engine only meanwhile.
pub struct Starter {
    /// The pattern's index among the built-in cards.
    pub index: usize,
    /// The first generation, in the middle of the area that the thumbnail shows.
    start: Clip,
    rule: Rule,
    /// `None` until it is first drawn, and after each change of generation.
    thumbnail: Option<TextureHandle>,
    playing: Option<Playing>,
}

struct Playing {
    engine: Box<dyn Engine>,
    generation: u64,
    /// When the next generation is due, in egui's seconds.
    due: f64,
}

impl Starter {
    pub fn all(cards: &[Card]) -> Vec<Self> {
        let starter = |(name, [width, height], wraps): (&str, [i64; 2], bool)| {
            let index = cards.iter().position(|card| card.entry.name == name)?;
            let clip = cards[index].clip()?;
            let corner = Rect::centred(clip.area().width(), clip.area().height()).corner();
            let start = Clip::new(clip.cells_from(corner), Rect::centred(width, height));
            let rule =
                if wraps { format!("B3/S23:T{width},{height}").parse().ok()? } else { Rule::default() };
            Some(Self { index, start, rule, thumbnail: None, playing: None })
        };
        STARTERS.into_iter().filter_map(starter).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, name: &str, is_chosen: bool) -> Response {
        let response = card::show(ui, name, is_chosen, |response| {
            let is_watched = response.hovered() || response.has_focus();
            if let Err(error) = self.play(&response.ctx, is_watched) {
                log::info!("a thumbnail stays still: {error}");
            }
            let still = || thumbnail(&response.ctx, &self.start, LONGEST_SIDE);
            Face::Cells(self.thumbnail.get_or_insert_with(still))
        });
        // The same pattern has a card under its own kind too, which a screen reader must tell from this one.
        named(response, &format!("Start with {name}"))
    }

    /// Moves the thumbnail on if a generation is due, or puts it back to the start.
    fn play(&mut self, context: &Context, is_watched: bool) -> engine::Result<()> {
        if !is_watched {
            if self.playing.is_some() {
                self.playing = None;
                self.thumbnail = None;
            }
            return Ok(());
        }
        let now = context.input(|input| input.time);
        let playing = match &mut self.playing {
            Some(playing) => playing,
            None => {
                let mut engine = engine::native(self.rule.clone())?;
                engine.apply(&[Edit::add(self.start.cells().clone())])?;
                self.playing.insert(Playing { engine, generation: 0, due: now })
            }
        };
        if playing.generation == GENERATIONS_PLAYED {
            return Ok(());
        }
        if now >= playing.due {
            playing.engine.advance(1, &Cancel::default())?;
            playing.generation += 1;
            playing.due = now + SECONDS_PER_GENERATION;
            let cells = Clip::new(playing.engine.read(self.start.area())?, self.start.area());
            self.thumbnail = Some(thumbnail(context, &cells, LONGEST_SIDE));
        }
        context.request_repaint_after(Duration::from_secs_f64(playing.due - now));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::built_in;

    #[test]
    fn every_starter_is_a_built_in_pattern_that_fits_its_thumbnail() {
        let cards: Vec<Card> = built_in().into_iter().map(Card::new).collect();
        let starters = Starter::all(&cards);
        assert_eq!(starters.len(), STARTERS.len());
        for Starter { start, .. } in starters {
            assert!(start.area().encloses(start.cells().stats().bounds.unwrap()));
        }
    }
}
