//! The bar below the picture: play, step, speed and the one playhead, with the timeline that unfolds from it.

use egui::{Align, Button, Layout, Panel, ProgressBar, RichText, Slider, Ui};

use self::speed_menu::SpeedMenu;
use crate::document::{CellStatus, Cue};
use crate::life::{Generation, grouped};
use crate::media::FilmSchedule;
use crate::render::stack::Movement;
use crate::sim::Progress;
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::canvas::Pane;
use crate::ui::look::described;
use crate::ui::motion::{TimeSource, show_timeline};
use crate::ui::requests::Requests;
use crate::ui::style::{self, BAR_HEIGHT};
use crate::ui::widgets::named;
use crate::ui::{icons, numbers};
use crate::workspace::{Status, TabCommand};

mod speed_menu;

/// A bar that is at least this wide, in points, has room for the speed's slider and a video's length.
const WIDE_BAR: f32 = 640.0;

/// The controls for time in the active tab, whether that holds cells, a video or a photo.
///
/// Folded, it is one row whose slider scrubs through the history or the video. Unfolded, the ruler in seconds takes
/// that slider's place, so there is never a second playhead.
#[derive(Default)]
pub struct Transport {
    /// The history's slider is held, so a progress bar must not take its place.
    is_scrubbing: bool,
    /// The last tick of a video that was sought while its slider has been held.
    sought_tick: Option<u64>,
    speed_menu: SpeedMenu,
}

impl Transport {
    /// Adds the bar as a panel at the bottom. A photo that stands still has none.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        pane: &mut Pane,
        states: &ActionStates,
        requests: &mut Requests,
    ) {
        let is_still = pane.clock().source() == TimeSource::Photo && !pane.is_moving_photo();
        // Side by side the bar stays, so that the panes do not jump as the other becomes active.
        if is_still && status.panes.len() == 1 {
            return;
        }
        Panel::bottom("transport").frame(style::bar(ui.visuals())).resizable(false).show(ui, |ui| {
            ui.horizontal(|ui| self.controls(ui, status, pane, states, requests));
            if pane.view.is_timeline_open {
                show_timeline(ui, pane);
            }
        });
    }

    fn controls(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        pane: &mut Pane,
        states: &ActionStates,
        requests: &mut Requests,
    ) {
        let is_wide = ui.available_width() >= WIDE_BAR;
        let is_playing = pane.clock().is_playing() || status.cells().is_some_and(CellStatus::is_moving);
        ui.set_height(BAR_HEIGHT);
        ui.spacing_mut().item_spacing.x = 0.0;
        states.button(ui, icons::RESET, Action::Reset, requests);
        states.button(ui, icons::STEP_BACK, Action::Steps(-1), requests);
        states.button(ui, if is_playing { icons::PAUSE } else { icons::PLAY }, Action::RunOrPause, requests);
        states.button(ui, icons::STEP, Action::Steps(1), requests);
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.add_space(6.0);
        if status.cells().is_some() {
            self.speed_menu.show(ui, &mut pane.view, is_wide);
        }
        let mut rest = ui.available_rect_before_wrap();
        let mut right = ui.new_child(egui::UiBuilder::new().layout(Layout::right_to_left(Align::Center)));
        fold_button(&mut right, pane.view.is_timeline_open, is_wide, requests);
        rest.max.x = right.min_rect().left() - 12.0;
        ui.scope_builder(egui::UiBuilder::new().max_rect(rest), |ui| {
            if pane.view.is_timeline_open {
                // Far beyond the film, the time has more digits than there is room for.
                ui.shrink_clip_rect(rest.expand(4.0));
                time_field(ui, pane);
            } else if let Some(cells) = status.cells() {
                self.history_slider(ui, cells, requests);
            } else if let TimeSource::Video { schedule, frame, .. } = pane.clock().source() {
                self.video_slider(ui, schedule, frame[0], is_wide, requests);
            }
        });
    }

    fn history_slider(&mut self, ui: &mut Ui, cells: &CellStatus, requests: &mut Requests) {
        if let Some(Progress { goal, share }) = cells.progress
            && !self.is_scrubbing
        {
            let about = format!("Going to generation {}", grouped(goal.0));
            if ui.button("Stop").on_hover_text(&about).clicked() {
                requests.tab_command(TabCommand::Pause);
            }
            let has_room = ui.available_width() > 8.0 * about.len() as f32;
            let bar = ProgressBar::new(share).desired_width(ui.available_width());
            described(ui.add(if has_room { bar.text(&about) } else { bar }), &about, &about);
            return;
        }
        let first = cells.timeline.start().0;
        let last = cells.timeline.end().0;
        let shown = cells.progress.map_or(cells.generation, |progress| progress.goal);
        let mut offset = shown.0.saturating_sub(first) as f64;
        if ui.available_width() > 260.0 {
            ui.weak("History");
        }
        ui.spacing_mut().slider_width = ui.available_width().max(20.0);
        let slider = Slider::new(&mut offset, 0.0..=(last - first).max(1) as f64)
            .integer()
            .smart_aim(false)
            .show_value(false);
        let slider = named(ui.add_enabled(last > first, slider), "History");
        self.is_scrubbing = slider.is_pointer_button_down_on();
        let about = format!("Drag through generations {} to {}", grouped(first), grouped(last));
        let slider = slider.on_disabled_hover_text("Once the cells have run, drag here to go back");
        if slider.on_hover_text(about).changed() {
            requests.tab_command(TabCommand::GoTo(Generation((first + offset as u128).min(last))));
        }
    }

    fn video_slider(
        &mut self,
        ui: &mut Ui,
        schedule: FilmSchedule,
        mut tick: u64,
        is_wide: bool,
        requests: &mut Requests,
    ) {
        let start = ui.cursor().left();
        ui.label(timestamp(schedule.tick.in_seconds(tick)));
        if is_wide {
            ui.weak(format!("of {}", timestamp(schedule.seconds())));
        }
        // The slider must not jump as the digits change.
        let times_width = if is_wide { 132.0 } else { 62.0 };
        ui.add_space((start + times_width - ui.cursor().left()).max(0.0));
        ui.spacing_mut().slider_width = ui.available_width().max(20.0);
        let slider = Slider::new(&mut tick, 0..=schedule.end - 1).smart_aim(false).show_value(false);
        let slider = described(ui.add(slider), "Position", "Drag through the film");
        // A held slider differs from the playhead on every frame, though the pointer may not have moved.
        if slider.changed() && self.sought_tick != Some(tick) {
            requests.tab_command(TabCommand::Cue(Cue::Seek(tick)));
            self.sought_tick = Some(tick);
        }
        if !slider.is_pointer_button_down_on() {
            self.sought_tick = None;
        }
    }
}

fn fold_button(ui: &mut Ui, is_open: bool, is_wide: bool, requests: &mut Requests) {
    let caret = RichText::new(if is_open { icons::CARET_DOWN } else { icons::CARET_UP }).weak();
    let button = Button::selectable(is_open, "Timeline").frame_when_inactive(true);
    let button = ui.add(if is_wide { button.right_text(caret) } else { button });
    let about =
        Action::MotionStrip.tooltip(ui, "A ruler in seconds, and keyframes for the camera and the look");
    if described(button, "Timeline", &about).clicked() {
        requests.action(Action::MotionStrip);
    }
}

fn time_field(ui: &mut Ui, pane: &mut Pane) {
    if pane.is_before_film() {
        ui.weak("Before 0 s").on_hover_text("The film starts at a later generation. Click the ruler");
        return;
    }
    let mut seconds = pane.clock().seconds();
    let longest = seconds.max(Movement::LONGEST_SECONDS);
    let field = numbers::field(&mut seconds).range(0.0..=longest).speed(0.02).fixed_decimals(2).suffix(" s");
    ui.spacing_mut().interact_size.x = 62.0;
    if described(ui.add(field), "Time", "Where the playhead is. Drag, or click to type").changed() {
        pane.seek(seconds);
    }
}

/// Writes a time as minutes, seconds and hundredths, such as `1:05.20`.
fn timestamp(seconds: f64) -> String {
    let hundredths = (100.0 * seconds).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
