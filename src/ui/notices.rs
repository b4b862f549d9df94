//! Messages that float over the picture.

use egui::{Align2, Area, Color32, Context, Id, Label, Rect, RichText, Ui, vec2};

use super::{icons, style, widgets};
use crate::workspace::Notice;

const MAX_NOTICES: usize = 4;
const DONE_NOTICE_SECONDS: f64 = 3.0;

/// The stack of messages in the bottom-left corner of the picture.
///
/// A `Notice::Done` goes after a few seconds; a warning or an error stays until it is dismissed. No message is in the
/// stack twice, and the oldest makes way once there are `MAX_NOTICES`.
#[derive(Default)]
pub struct Notices {
    /// Each notice, oldest first. A `Notice::Done` also has the time at which it was first drawn.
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

    pub fn show(&mut self, context: &Context, canvas: Rect) {
        if self.shown.is_empty() {
            return;
        }
        let now = context.input(|input| input.time);
        let place = Area::new(Id::unique("notices"))
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(canvas.left_bottom() + vec2(12.0, -12.0));
        place.show(context, |ui| {
            ui.set_max_width((canvas.width() - 24.0).min(520.0));
            for (notice, mut first_drawn) in std::mem::take(&mut self.shown) {
                let stays = match &notice {
                    Notice::Done(text) => show_done(ui, text, *first_drawn.get_or_insert(now), now),
                    Notice::Warning(text) => show_problem(ui, text, ui.visuals().warn_fg_color),
                    Notice::Error(text) => show_problem(ui, text, ui.visuals().error_fg_color),
                };
                if stays {
                    self.shown.push((notice, first_drawn));
                }
            }
        });
    }
}

/// Draws the report of a success. Returns whether it stays for the next frame.
fn show_done(ui: &mut Ui, text: &str, first_drawn: f64, now: f64) -> bool {
    let seconds_left = first_drawn + DONE_NOTICE_SECONDS - now;
    ui.ctx().request_repaint_after_secs(seconds_left.max(0.0) as f32);
    style::card(ui.visuals()).show(ui, |ui| ui.label(text));
    seconds_left > 0.0
}

/// Draws a warning or an error. Returns whether it stays for the next frame.
fn show_problem(ui: &mut Ui, text: &str, colour: Color32) -> bool {
    let mut is_dismissed = false;
    style::card(ui.visuals()).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(icons::WARNING).size(18.0).color(colour));
            ui.vertical(|ui| {
                ui.set_max_width(ui.available_width() - 44.0);
                ui.add_space(5.0);
                ui.add(Label::new(sentence(text)).wrap());
            });
            is_dismissed = widgets::icon_button(ui, icons::CLOSE, "Dismiss", false).clicked();
        });
    });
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
