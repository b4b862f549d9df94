//! Pans and zooms by the wheel and the trackpad.

use egui::{Event, MouseWheelSource, MouseWheelUnit, Ui, Vec2};

use crate::config::Scrolling;
use crate::render::Camera;

/// The distance in points that counts as one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 50.0;
const ZOOM_PER_NOTCH: f64 = std::f64::consts::SQRT_2;
/// A wheel of high resolution reports eighths of a notch.
const WHEEL_STEPS_PER_NOTCH: f32 = 8.0;
/// Scrolling that follows two fingers within this time is part of the same gesture.
const GESTURE_GAP_SECONDS: f64 = 0.3;

/// Moves a camera by scrolling and pinching: two fingers pan, and a wheel, a pinch, or scrolling with Ctrl zooms.
///
/// Only macOS says what is scrolling, and only macOS reports a pinch; Windows sends one as scrolling with Ctrl.
/// Wayland gives notches for a wheel and points for fingers. X11 and Windows give notches for both, so there the
/// guess is that a wheel turns in whole steps and fingers do not. The user's setting overrules all of that.
#[derive(Default)]
pub struct Navigation {
    pub scrolling: Scrolling,
    /// When two fingers last scrolled, on egui's clock.
    last_finger_time: Option<f64>,
}

impl Navigation {
    /// Applies this frame's scrolling and pinching. `anchor` is the pixel under the pointer, which a zoom keeps in place.
    pub fn steer(&mut self, ui: &Ui, camera: &mut Camera, anchor: [f64; 2]) {
        let now = ui.input(|input| input.time);
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Zoom(factor) => camera.zoom_by(factor.into(), Some(anchor)),
                // A gesture begins and ends with an event that moves nothing.
                Event::MouseWheel { unit, delta, source, modifiers, .. } if delta != Vec2::ZERO => {
                    let points = if unit == MouseWheelUnit::Point { delta } else { delta * POINTS_PER_NOTCH };
                    let pans = match self.scrolling {
                        Scrolling::Automatic => self.note_fingers(source, unit, delta, now),
                        Scrolling::Zoom => false,
                        Scrolling::Pan => true,
                    };
                    if modifiers.ctrl || modifiers.command {
                        zoom(camera, points.y, anchor);
                    } else if pans {
                        // Shift turns a wheel sideways. macOS has done that already.
                        let is_sideways = modifiers.shift && points.x == 0.0;
                        let points = if is_sideways { points.yx() } else { points };
                        pan(camera, points * ui.pixels_per_point());
                    } else if points.y == 0.0 {
                        pan(camera, points * ui.pixels_per_point());
                    } else {
                        zoom(camera, points.y, anchor);
                    }
                }
                _ => {}
            }
        }
    }

    /// Returns whether two fingers made this scroll. If so, it remembers that for the rest of the gesture, in which
    /// they may happen on a whole step.
    fn note_fingers(
        &mut self,
        source: MouseWheelSource,
        unit: MouseWheelUnit,
        delta: Vec2,
        now: f64,
    ) -> bool {
        let steps = delta * WHEEL_STEPS_PER_NOTCH;
        let is_in_steps = (steps - steps.round()).length() < 0.001;
        let is_in_gesture = self.last_finger_time.is_some_and(|time| now - time < GESTURE_GAP_SECONDS);
        let is_by_fingers = match source {
            MouseWheelSource::Wheel => false,
            MouseWheelSource::Trackpad | MouseWheelSource::Momentum => true,
            MouseWheelSource::Unknown => unit == MouseWheelUnit::Point || !is_in_steps || is_in_gesture,
        };
        if is_by_fingers {
            self.last_finger_time = Some(now);
        }
        is_by_fingers
    }
}

fn pan(camera: &mut Camera, pixels: Vec2) {
    camera.drag([pixels.x.into(), pixels.y.into()]);
}

fn zoom(camera: &mut Camera, points: f32, anchor: [f64; 2]) {
    let notches = points / POINTS_PER_NOTCH;
    camera.zoom_by(ZOOM_PER_NOTCH.powf(notches.into()), Some(anchor));
}
