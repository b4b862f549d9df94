//! Making numbers and the camera move, and starting a show.

use super::*;
use crate::render::motion;
use crate::render::stack::{Easing, Movement};

impl User {
    fn go_along_ruler(&mut self, share: f32) {
        let ruler = self.0.get_by_label("Ruler").rect().shrink2(vec2(7.0, 0.0));
        self.drag_over(&[ruler.lerp_inside([share, 0.5])], PointerButton::Primary, Modifiers::NONE);
    }
}

#[test]
fn one_click_makes_a_slider_swing_and_keys_are_then_set_by_the_slider() {
    let mut user = User::new();
    let movement = |user: &mut User| user.framing().look.stages[1].motion.get("strength").cloned();
    user.click("Lab tone");
    user.click("Move strength");
    assert!(matches!(movement(&mut user), Some(Movement::Wave { .. })) && user.framing().look.is_animated());
    user.click("How lab tone strength moves");
    user.click("Keys");
    user.press(Modifiers::NONE, Key::Escape);
    user.go_along_ruler(0.4);
    user.slide("Strength");
    let keys = movement(&mut user).unwrap().keys().to_vec();
    assert!(matches!(keys[..], [first, second] if first.at == 0.0 && second.at == 4.0 && second.value < 0.3));

    user.0.get_by_label("Lab tone strength key 1").click_secondary();
    user.wait();
    user.click("Linear");
    assert_eq!(movement(&mut user).unwrap().keys()[0].easing, Easing::Linear);
    user.click("Stop lab tone strength moving");
    assert!(movement(&mut user).is_none() && user.0.query_by_label("Ruler").is_none());
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(movement(&mut user).unwrap().keys().len(), 2);
}

#[test]
fn the_camera_is_keyed_at_two_times_and_goes_with_the_ruler_but_not_to_a_new_tab() {
    let mut user = User::new();
    let across = |user: &mut User| motion::camera_of(&user.view().camera.view)[0];
    user.write("mK");
    user.go_along_ruler(1.0);
    user.view().camera.drag([-800.0, 0.0]);
    let far = across(&mut user);
    user.click("Key camera");
    user.go_along_ruler(0.5);
    assert!(far > 90.0 && (across(&mut user) - far / 2.0).abs() < 0.01 && user.framing().cue.seconds == 5.0);
    let [key, ruler] = ["Camera key 2", "Ruler"].map(|label| user.0.get_by_label(label).rect().center());
    user.drag_over(
        &[key, key - vec2(20.0, 0.0), pos2(ruler.x, key.y)],
        PointerButton::Primary,
        Modifiers::NONE,
    );
    assert!((across(&mut user) - far).abs() < 0.01);
    user.write("r");
    assert_eq!(across(&mut user), 0.0);
    user.press(Modifiers::COMMAND, Key::N);
    assert!(!user.framing().look.has_motion());
}

#[test]
fn camera_keys_give_a_star_and_outlast_a_change_of_look() {
    let mut user = User::new();
    user.write("mK");
    assert!(user.interface().status().active().tab.is_dirty);
    let keys = user.view().look.motion.get("camera_height").cloned();
    let theme = user.view().look.theme.clone();
    user.write(".");
    assert!(user.view().look.theme != theme && keys.is_some());
    assert_eq!(user.view().look.motion.get("camera_height"), keys.as_ref());
}
