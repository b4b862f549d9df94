//! The bar below a film: play, step and seek.

use egui::{Slider, Ui};

use crate::document::{Cue, Playhead};
use crate::media::Film;
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::icons;
use crate::ui::requests::Requests;
use crate::ui::style::BAR_HEIGHT;
use crate::ui::widgets::{fixed_width, named};
use crate::workspace::TabCommand;

pub fn show(ui: &mut Ui, film: &Film, playhead: Playhead, states: &ActionStates, requests: &mut Requests) {
    let schedule = film.schedule;
    ui.horizontal(|ui| {
        ui.set_height(BAR_HEIGHT);
        ui.spacing_mut().item_spacing.x = 2.0;
        states.button(ui, icons::RESET, Action::Reset, requests);
        states.button(ui, icons::STEP_BACK, Action::Steps(-1), requests);
        let icon = if playhead.is_playing { icons::PAUSE } else { icons::PLAY };
        states.button(ui, icon, Action::RunOrPause, requests);
        states.button(ui, icons::STEP, Action::Steps(1), requests);
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.add_space(10.0);
        fixed_width(ui, 124.0, |ui| {
            ui.label(timestamp(schedule.tick.in_seconds(playhead.start)));
            ui.weak(format!("of {}", timestamp(schedule.seconds())));
        });
        ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(20.0);
        let mut tick = playhead.start;
        let slider = Slider::new(&mut tick, 0..=schedule.end - 1).smart_aim(false).show_value(false);
        let slider = named(ui.add(slider), "Position");
        // A held slider differs from the playhead on every frame, though the pointer may not have moved. So the last
        // tick that was sought is remembered until the slider is let go, and is not sought again.
        let is_held = slider.is_pointer_button_down_on();
        let sought = if is_held { ui.data(|data| data.get_temp(slider.id)) } else { None };
        if slider.changed() && sought != Some(tick) {
            requests.tab_command(TabCommand::Cue(Cue::Seek(tick)));
            ui.data_mut(|data| data.insert_temp(slider.id, tick));
        } else if !is_held {
            ui.data_mut(|data| data.remove::<u64>(slider.id));
        }
    });
}

/// Writes a time as minutes, seconds and hundredths, such as `1:05.20`.
fn timestamp(seconds: f64) -> String {
    let hundredths = (100.0 * seconds).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
