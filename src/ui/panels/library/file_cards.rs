//! The cards of the files that are in view.

use std::collections::HashMap;

use anyhow::Result;
use egui::{Context, Response, Ui};

use super::card::Card;
use super::waker::repainting_waker;
use crate::library::{FileIndex, Listed};
use crate::task::Task;
use crate::ui::card::{self, Face};
use crate::ui::icons;

/// One task reads at most so many files, so that cards appear a few at a time.
const FILES_PER_BATCH: usize = 12;
/// Beyond so many cards, those that are out of view are forgotten.
const MAX_CARDS: usize = 240;

/// A file's card, or why it cannot be read.
pub type ReadCard = Result<Card, String>;

/// Reads files and makes their thumbnails in the background, and keeps the latest. A file is known by its index.
///
/// Whatever needs a card asks for it in every frame, by `show` or `want`. `end_frame` then starts on those that are
/// missing.
#[derive(Default)]
pub struct FileCards {
    cards: HashMap<usize, ReadCard>,
    /// The files that were asked for in this frame, the most urgent first.
    wanted: Vec<usize>,
    reading: Option<Task<Vec<(usize, ReadCard)>>>,
}

impl FileCards {
    /// `None` while the file has not been read.
    pub fn get(&self, index: usize) -> Option<&ReadCard> {
        self.cards.get(&index)
    }

    /// Asks for a file, however large it is.
    pub fn want(&mut self, index: usize) {
        self.wanted.insert(0, index);
    }

    /// Draws a file's card, and asks for the file if it is small and in view.
    pub fn show(&mut self, ui: &mut Ui, index: usize, listed: &Listed, is_chosen: bool) -> Response {
        let card = self.cards.get(&index);
        let size = format!("{:.1} MB", listed.bytes as f64 / 1e6);
        let response = card::show(ui, &listed.name, is_chosen, |response| {
            if !listed.is_large() && !self.wanted.contains(&index) {
                self.wanted.push(index);
            }
            match card {
                Some(Ok(card)) => card.face(&response.ctx),
                Some(Err(_)) => Face::Text(icons::WARNING),
                None if listed.is_large() => Face::Text(&size),
                None => Face::Text("…"),
            }
        });
        match card {
            Some(Err(cause)) => response.on_hover_text(cause),
            _ => response.on_hover_text(&listed.name),
        }
    }

    /// Takes the cards that have been read since the last frame.
    pub fn collect(&mut self) -> Result<()> {
        if let Some(outcome) = self.reading.as_mut().and_then(Task::poll) {
            self.reading = None;
            self.cards.extend(outcome?);
        }
        Ok(())
    }

    pub fn end_frame(&mut self, context: &Context, files: &FileIndex) -> Result<()> {
        let wanted = std::mem::take(&mut self.wanted);
        if self.cards.len() > MAX_CARDS {
            self.cards.retain(|index, _| wanted.contains(index));
        }
        let missing = wanted.into_iter().filter(|index| !self.cards.contains_key(index));
        let batch: Vec<(usize, Listed)> =
            missing.take(FILES_PER_BATCH).map(|index| (index, files.listed(index).clone())).collect();
        if self.reading.is_some() || batch.is_empty() {
            return Ok(());
        }
        let waker = repainting_waker(context);
        let context = context.clone();
        let task = Task::spawn_waking("library", &waker, move |_| {
            Ok(batch.into_iter().map(|(index, listed)| (index, read(&listed, &context))).collect())
        })?;
        self.reading = Some(task);
        Ok(())
    }
}

fn read(listed: &Listed, context: &Context) -> ReadCard {
    let card = Card::new(listed.read().map_err(|error| format!("{error:#}"))?);
    card.thumbnail(context);
    Ok(card)
}
