//! The bar below the picture: run, step, speed and the timeline.

use egui::{ProgressBar, Slider, Ui};

use crate::document::CellStatus;
use crate::life::{Generation, grouped};
use crate::sim::{Progress, Speed};
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::icons;
use crate::ui::requests::Requests;
use crate::ui::style::BAR_HEIGHT;
use crate::ui::widgets::{fixed_width, named};
use crate::workspace::TabCommand;

#[derive(Default)]
pub struct Transport {
    /// The timeline's slider is held, so a progress bar must not take its place.
    is_scrubbing: bool,
}

impl Transport {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cells: &CellStatus,
        speed: &mut Speed,
        states: &ActionStates,
        requests: &mut Requests,
    ) {
        ui.horizontal(|ui| {
            ui.set_height(BAR_HEIGHT);
            ui.spacing_mut().item_spacing.x = 2.0;
            states.button(ui, icons::RESET, Action::Reset, requests);
            states.button(ui, icons::STEP_BACK, Action::StepBack, requests);
            states.button(
                ui,
                if cells.is_moving() { icons::PAUSE } else { icons::PLAY },
                Action::RunOrPause,
                requests,
            );
            states.button(ui, icons::STEP, Action::Step, requests);
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.add_space(10.0);

            let mut notch = speed.notch();
            let slider = ui.add(Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false));
            named(slider, "Speed").on_hover_text("Speed  (+ and -)");
            *speed = Speed::at(notch);
            fixed_width(ui, 92.0, |ui| drop(ui.label(speed.to_string())));
            ui.separator();
            self.timeline(ui, cells, requests);
        });
    }

    fn timeline(&mut self, ui: &mut Ui, cells: &CellStatus, requests: &mut Requests) {
        if let Some(Progress { goal, share }) = cells.progress.filter(|_| !self.is_scrubbing) {
            if ui.button("Stop").clicked() {
                requests.tab_command(TabCommand::Pause);
            }
            ui.add(ProgressBar::new(share).text(format!("Going to generation {}", grouped(goal.0))));
            return;
        }
        let first = cells.timeline.start().0;
        let last = cells.timeline.end().0;
        let shown = cells.progress.map_or(cells.generation, |progress| progress.goal);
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
        self.is_scrubbing = slider.is_pointer_button_down_on();
        if slider.on_hover_text(format!("Generations {} to {}", grouped(first), grouped(last))).changed() {
            requests.tab_command(TabCommand::GoTo(Generation((first + offset as u128).min(last))));
        }
    }
}
