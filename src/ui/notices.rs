//! Messages that float over the picture.

use egui::{Color32, Context, Label, RichText, Ui};

use super::floating::{Card, Spot};
use super::{icons, widgets};
use crate::workspace::Notice;

const MAX_NOTICES: usize = 4;
const DONE_NOTICE_SECONDS: f64 = 3.0;
const MAX_WIDTH: f32 = 480.0;

/// The stack of messages in the bottom-right corner of the picture, with the newest lowest.
///
/// A `Notice::Done` goes after a few seconds. A warning or an error stays until it is dismissed, or until the user
/// has seen it and leaves the tab. No message is in the stack twice, and the oldest makes way once there are
/// `MAX_NOTICES`.
#[derive(Default)]
pub struct Notices {
    /// Each notice, oldest first, with the time at which it was first drawn.
    shown: Vec<(Notice, Option<f64>)>,
}

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        log::info!("{notice:?}");
        self.shown.retain(|(other, _)| *other != notice);
        self.shown.push((notice, None));
        if self.shown.len() > MAX_NOTICES {
            self.shown.remove(0);
        }
    }

    /// Drops the reports of success, which would be stale by the time that they could be shown.
    pub fn drop_passing(&mut self) {
        self.shown.retain(|(notice, _)| !matches!(notice, Notice::Done(_)));
    }

    pub fn dismiss_all(&mut self) {
        self.shown.clear();
    }

    /// Drops the messages that have been on screen, since they were about the tab that the user is leaving.
    pub fn leave_tab(&mut self) {
        self.shown.retain(|(_, first_drawn)| first_drawn.is_none());
    }

    pub fn show(&mut self, context: &Context) {
        let now = context.input(|input| input.time);
        for index in (0..self.shown.len()).rev() {
            let (notice, first_drawn) = &mut self.shown[index];
            let (Notice::Done(text) | Notice::Warning(text) | Notice::Error(text)) = &*notice;
            let stays = Card::new(("notice", text), Spot::BottomRight).show(context, |ui| {
                ui.set_max_width(ui.available_width().min(MAX_WIDTH));
                let first_drawn = *first_drawn.get_or_insert(now);
                match notice {
                    Notice::Done(_) => show_done(ui, text, first_drawn, now),
                    Notice::Warning(_) => show_problem(ui, text, ui.visuals().warn_fg_color),
                    Notice::Error(_) => show_problem(ui, text, ui.visuals().error_fg_color),
                }
            });
            if stays == Some(false) {
                self.shown.remove(index);
                context.request_repaint();
            }
        }
    }
}

/// Draws the report of a success. Returns whether it stays for the next frame.
fn show_done(ui: &mut Ui, text: &str, first_drawn: f64, now: f64) -> bool {
    let seconds_left = first_drawn + DONE_NOTICE_SECONDS - now;
    ui.ctx().request_repaint_after_secs(seconds_left.max(0.0) as f32);
    ui.label(text);
    seconds_left > 0.0
}

/// Draws a warning or an error. Returns whether it stays for the next frame.
fn show_problem(ui: &mut Ui, text: &str, colour: Color32) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(icons::WARNING).size(18.0).color(colour));
        ui.vertical(|ui| {
            ui.set_max_width(ui.available_width() - 44.0);
            ui.add_space(5.0);
            ui.add(Label::new(sentence(text)).wrap());
        });
        widgets::icon_button(ui, icons::CLOSE, "Dismiss", false).clicked()
    });
    let is_dismissed = row.inner;
    !is_dismissed
}

/// Makes a sentence of an error, which is written to follow a colon: adds a capital and drops the system's error
/// number. An error that starts with a path keeps its spelling.
pub fn sentence(text: &str) -> String {
    let text = match text.split_once(" (os error ") {
        Some((words, number)) if !number.contains(' ') => words,
        _ => text,
    };
    let first_word = text.split(' ').next().unwrap_or_default();
    let starts_with_word = first_word.bytes().all(|byte| byte.is_ascii_lowercase());
    match text.split_at_checked(1) {
        Some((first, rest)) if starts_with_word => first.to_uppercase() + rest,
        _ => text.to_owned(),
    }
}
