//! Messages that float over the picture. Good news fades; the rest stays until dismissed.

use egui::{Align2, Area, Context, Id, Label, Rect, RichText, vec2};

use super::{icons, style, widgets};
use crate::workspace::Notice;

const MOST: usize = 4;
const SECONDS_OF_GOOD_NEWS: f64 = 3.0;

#[derive(Default)]
pub struct Notices {
    /// Each with the time at which it was first shown.
    shown: Vec<(Notice, Option<f64>)>,
}

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        log::info!("{notice:?}");
        self.shown.retain(|(other, _)| *other != notice);
        self.shown.push((notice, None));
        self.shown.drain(..self.shown.len().saturating_sub(MOST));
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
            self.shown.retain_mut(|(notice, since)| {
                let (text, colour) = match notice {
                    Notice::Done(text) => {
                        let left = *since.get_or_insert(now) + SECONDS_OF_GOOD_NEWS - now;
                        context.request_repaint_after_secs(left.max(0.0) as f32);
                        style::card(ui.visuals()).show(ui, |ui| ui.label(&*text));
                        return left > 0.0;
                    }
                    Notice::Warning(text) => (text, ui.visuals().warn_fg_color),
                    Notice::Error(text) => (text, ui.visuals().error_fg_color),
                };
                let card = style::card(ui.visuals()).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.label(RichText::new(icons::WARNING).size(18.0).color(colour));
                        ui.vertical(|ui| {
                            ui.set_max_width(ui.available_width() - 44.0);
                            ui.add_space(5.0);
                            ui.add(Label::new(sentence(text)).wrap());
                        });
                        widgets::icon_button(ui, icons::CLOSE, "Dismiss", false).clicked()
                    })
                });
                !card.inner.inner
            });
        });
    }
}

/// Errors are written to follow a colon. One that starts with a path keeps its spelling.
pub fn sentence(text: &str) -> String {
    let text = text
        .split_once(" (os error ")
        .filter(|(_, rest)| !rest.contains(' '))
        .map_or(text, |(words, _)| words);
    let starts_with_word =
        text.split(' ').next().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    match text.split_at_checked(1) {
        Some((first, rest)) if starts_with_word => first.to_uppercase() + rest,
        _ => text.to_owned(),
    }
}
