//! The show, in the window and on a projector.

use super::*;

#[test]
fn a_show_hides_the_panels_changes_looks_and_still_paints() {
    let mut user = User::new();
    user.press(Modifiers::NONE, Key::F9);
    user.click("Aurora");
    user.click("Start");
    assert!(user.0.query_by_label("Export").is_none() && user.status().is_running);
    assert_eq!(user.framing().look.theme, look_named("ember").theme);
    user.0.run_steps(200);
    assert_eq!(user.framing().look.theme, look_named("neon").theme);
    assert_eq!(user.0.output().platform_output.cursor_icon, egui::CursorIcon::None);
    user.drag(&[(0, 0), (5, 0)]);
    assert!(user.interface().status().active().tab.is_dirty);
    user.press(Modifiers::NONE, Key::Escape);
    assert!(user.0.query_by_label("Export").is_some());
    let requests = &user.0.state().for_window;
    assert!(requests.contains(&WindowRequest::Show(true)) && requests.contains(&WindowRequest::Show(false)));
    assert!(!requests.iter().any(|request| matches!(request, WindowRequest::RememberLook(_))));
}
