//! The speed of a run, and the generations in its steps.

use std::collections::BTreeSet;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Atom, Button, PopupCloseBehavior, RichText, Slider, TextEdit, Ui, vec2};

use crate::document::View;
use crate::life::{Generation, grouped};
use crate::sim::Speed;
use crate::ui::icons;
use crate::ui::look::described;
use crate::ui::widgets::{entered, named};

/// A button that says how fast the cells run, and its menu. Both edit the view.
#[derive(Default)]
pub struct SpeedMenu {
    /// What has been typed for the size of a step.
    step_text: String,
}

impl SpeedMenu {
    /// The speed's slider stands beside the button in a bar that `is_wide`, and is otherwise in the menu.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, is_wide: bool) {
        if is_wide {
            speed_slider(ui, &mut view.speed);
        }
        let about = match view.step_size {
            1 => format!("Speed: {}", view.speed),
            size => format!("Speed: {}, in steps of {} generations", view.speed, as_power(size)),
        };
        let button =
            Button::new((summary(view, is_wide), RichText::new(icons::CARET_DOWN).weak(), Atom::grow()));
        let button =
            button.frame_when_inactive(false).min_size(vec2(if is_wide { 136.0 } else { 64.0 }, 0.0));
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = MenuButton::from_button(button).config(config).ui(ui, |ui| {
            ui.set_width(220.0);
            if !is_wide {
                ui.weak(format!("Speed: {}", view.speed));
                ui.spacing_mut().slider_width = ui.available_width();
                speed_slider(ui, &mut view.speed);
                ui.separator();
            }
            self.step_size(ui, &mut view.step_size, is_wide);
        });
        described(button, "Speed and step", &about);
    }

    fn step_size(&mut self, ui: &mut Ui, size: &mut u128, takes_focus: bool) {
        ui.weak(format!("Generations in a step: {}", as_power(*size)));
        let field = TextEdit::singleline(&mut self.step_text).hint_text("30, 2^20 or 10^6").margin(4);
        let field = named(ui.add(field), "Step size");
        if let Ok(typed) = Generation::parse_count(&self.step_text)
            && typed > 0
            && entered(&field)
        {
            *size = typed;
            self.step_text.clear();
            ui.close();
        } else if takes_focus && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        ui.horizontal_wrapped(|ui| {
            for choice in nearby_step_sizes(*size) {
                if ui.selectable_label(choice == *size, as_power(choice)).clicked() {
                    *size = choice;
                }
            }
        });
    }
}

fn speed_slider(ui: &mut Ui, speed: &mut Speed) {
    let mut notch = speed.notch();
    let slider = ui.add(Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false));
    described(slider, "Speed", "Steps a second");
    *speed = Speed::at(notch);
}

/// The speed in few letters. A narrow bar only says that the steps are long, and leaves their size to the menu.
fn summary(view: &View, is_wide: bool) -> String {
    let speed = match view.speed.rate() {
        Some(rate) if !is_wide && rate >= 1000.0 => format!("{}k/s", rate / 1000.0),
        Some(rate) if !is_wide || view.step_size > 1 => format!("{}/s", grouped(rate)),
        _ => view.speed.to_string(),
    };
    let size = as_power(view.step_size);
    match view.step_size {
        1 => speed,
        _ if speed.len() + size.len() <= if is_wide { 24 } else { 8 } => format!("{speed} × {size}"),
        _ => format!("{speed} ×"),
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
