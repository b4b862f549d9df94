//! The bar below the picture: run, step, speed and the timeline.

use std::collections::BTreeSet;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{PopupCloseBehavior, ProgressBar, Slider, TextEdit, Ui};

use crate::document::{CellStatus, View};
use crate::life::{Generation, grouped};
use crate::sim::{Progress, Speed};
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::icons;
use crate::ui::requests::Requests;
use crate::ui::style::BAR_HEIGHT;
use crate::ui::widgets::{entered, fixed_width, named};
use crate::workspace::TabCommand;

/// The controls for time in a tab of cells. The speed and the step size are edited in the view; everything else is a
/// request.
#[derive(Default)]
pub struct Transport {
    /// The timeline's slider is held, so a progress bar must not take its place.
    is_scrubbing: bool,
    /// What has been typed into the menu of step sizes.
    step_text: String,
}

impl Transport {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cells: &CellStatus,
        view: &mut View,
        states: &ActionStates,
        requests: &mut Requests,
    ) {
        let View { speed, step_size, .. } = view;
        ui.horizontal(|ui| {
            ui.set_height(BAR_HEIGHT);
            ui.spacing_mut().item_spacing.x = 2.0;
            states.button(ui, icons::RESET, Action::Reset, requests);
            states.button(ui, icons::STEP_BACK, Action::Steps(-1), requests);
            let icon = if cells.is_moving() { icons::PAUSE } else { icons::PLAY };
            states.button(ui, icon, Action::RunOrPause, requests);
            states.button(ui, icons::STEP, Action::Steps(1), requests);
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.add_space(10.0);

            let mut notch = speed.notch();
            let slider = ui.add(Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false));
            named(slider, "Speed").on_hover_text("Steps a second  (+ and -)");
            *speed = Speed::at(notch);
            fixed_width(ui, 104.0, |ui| {
                ui.label(speed.to_string());
            });
            self.step_menu(ui, step_size);
            ui.separator();
            self.timeline(ui, cells, requests);
        });
    }

    fn step_menu(&mut self, ui: &mut Ui, size: &mut u128) {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let menu = MenuButton::new(format!("Step {}", as_power(*size))).config(config);
        let (button, _) = menu.ui(ui, |ui| {
            let field = TextEdit::singleline(&mut self.step_text).hint_text("30, 2^20 or 10^6").margin(4);
            let field = named(ui.add(field), "Step size");
            if let Ok(typed) = Generation::parse_count(&self.step_text)
                && typed > 0
                && entered(&field)
            {
                *size = typed;
                self.step_text.clear();
                ui.close();
            } else if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            ui.horizontal(|ui| {
                for choice in nearby_step_sizes(*size) {
                    if ui.button(as_power(choice)).clicked() {
                        *size = choice;
                    }
                }
            });
        });
        button.on_hover_text("The generations from one picture to the next  ({ and })");
    }

    fn timeline(&mut self, ui: &mut Ui, cells: &CellStatus, requests: &mut Requests) {
        if let Some(Progress { goal, share }) = cells.progress
            && !self.is_scrubbing
        {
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

/// The step sizes to offer: 1, and the powers of two and of ten on either side of `size`.
fn nearby_step_sizes(size: u128) -> BTreeSet<u128> {
    let above = |base: u128| base.pow(size.ilog(base)).saturating_mul(base).min(Generation::LATEST_START.0);
    let below = |base: u128| base.pow((size - 1).max(1).ilog(base));
    BTreeSet::from([1, below(10), below(2), above(2), above(10)])
}

/// Writes a large power of two or of ten as a power, and any other number in full.
fn as_power(number: u128) -> String {
    for base in [2_u128, 10] {
        if number > 9999 && base.pow(number.ilog(base)) == number {
            return format!("{base}^{}", number.ilog(base));
        }
    }
    grouped(number)
}
