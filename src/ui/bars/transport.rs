//! The bar below the picture: run, step, speed and the timeline.

use egui::{Label, ProgressBar, RichText, Slider, Ui};

use super::{BAR_HEIGHT, fixed_width};
use crate::life::{Generation, grouped};
use crate::scene::{Command, Speed};
use crate::ui::action::Action;
use crate::ui::widgets::named;
use crate::ui::{Interface, icons};

impl Interface {
    pub(super) fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.set_height(BAR_HEIGHT);
            ui.spacing_mut().item_spacing.x = 2.0;
            self.action_button(ui, icons::RESET, Action::Reset);
            self.action_button(ui, icons::STEP_BACK, Action::StepBack);
            self.action_button(
                ui,
                if self.is_moving() { icons::PAUSE } else { icons::PLAY },
                Action::RunOrPause,
            );
            self.action_button(ui, icons::STEP, Action::Step);
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.add_space(10.0);

            let mut notch = self.speed.notch();
            let slider = ui.add(Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false));
            if named(slider, "Speed").on_hover_text("Speed  (+ and -)").changed() {
                self.set_speed(Speed::at(notch));
            }
            fixed_width(ui, 92.0, |ui| drop(ui.label(self.speed.to_string())));
            ui.separator();
            self.timeline(ui);
        });
    }

    fn timeline(&mut self, ui: &mut Ui) {
        let is_scrubbing = ui.input(|input| input.pointer.any_down());
        if let Some((goal, share)) =
            self.status.journey.filter(|_| !is_scrubbing || self.status.timeline.is_none())
        {
            if ui.button("Stop").clicked() {
                self.send(Command::Pause);
            }
            ui.add(ProgressBar::new(share).text(format!("Going to generation {}", grouped(goal.0))));
            return;
        }
        let Some(timeline) = &self.status.timeline else {
            ui.add(
                Label::new(RichText::new("History is off: this universe is too large for it").weak())
                    .truncate(),
            );
            return;
        };
        let (first, last) = (timeline.generations.start().0, timeline.generations.end().0);
        let shown = self.status.journey.map_or(self.status.generation, |(goal, _)| goal);
        let mut offset = shown.0.saturating_sub(first) as f64;
        if ui.available_width() > 200.0 {
            ui.weak("Timeline");
        }
        ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(20.0);
        let slider = Slider::new(&mut offset, 0.0..=(last - first).max(1) as f64)
            .integer()
            .smart_aim(false)
            .show_value(false);
        let slider = named(ui.add_enabled(last > first, slider), "Timeline");
        if slider.on_hover_text(format!("Generations {} to {}", grouped(first), grouped(last))).changed() {
            self.send(Command::GoTo(Generation((first + offset as u128).min(last))));
        }
    }
}
