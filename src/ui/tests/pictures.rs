//! Looks, photos and exports, as a user meets them.

use super::*;
use crate::picture::{Curve, Palette};

fn with_photo() -> User {
    let mut user = User::new();
    user.0.event(Input::PasteImage(egui::ColorImage::filled([40, 20], egui::Color32::WHITE).into()));
    user.wait();
    user
}

#[test]
fn a_curve_point_is_added_dragged_up_to_its_neighbour_and_removed() {
    let mut user = with_photo();
    user.view().look.first_mut::<Tone>(false).curve = Curve { points: vec![[0.0, 0.0], [100.0, 100.0]] };
    user.click("Settings of Lab tone");
    let plot = user.0.get_by_label("Tone curve").rect();
    user.drag_over(&[plot.center()], PointerButton::Primary, Modifiers::NONE);
    user.drag_over(
        &[plot.center(), plot.center_top(), plot.right_top()],
        PointerButton::Primary,
        Modifiers::NONE,
    );
    assert_eq!(
        user.view().look.first_mut::<Tone>(false).curve.points[1],
        [100.0 - Curve::CLOSEST_POINTS, 100.0]
    );
    assert_eq!(user.view().look.first_mut::<Tone>(false).curve.check(), Ok(()));
    user.0.get_by_label("Curve point 2").click_secondary();
    user.wait();
    assert_eq!(user.view().look.first_mut::<Tone>(false).curve.points.len(), 2);
}

#[test]
fn a_palette_is_edited_and_keeps_its_last_colour() {
    let mut user = with_photo();
    let palette = Palette::try_from(vec![Default::default()]).unwrap();
    user.interface().handle_event(Event::Palette(None, palette));
    user.click("Settings of Palette");
    user.click("Add a colour");
    assert_eq!(user.view().look.first_mut::<Matching>(false).colours.colours().len(), 2);
    for _ in 0..2 {
        user.0.get_by_label("Colour 1").click_secondary();
        user.wait();
        assert_eq!(user.view().look.first_mut::<Matching>(false).colours.colours().len(), 1);
    }
}

#[test]
fn a_pasted_photo_takes_no_paint_and_is_turned_into_cells_in_a_new_tab() {
    let mut user = with_photo();
    user.drag(&[(3, 3), (9, 9)]);
    user.press(Modifiers::NONE, Key::Space);
    assert!(user.interface().status().cells().is_none());
    user.click("Before and after");
    assert_eq!(user.framing().photo_mode.split, Some(0.5));
    user.click("Turn into cells");
    user.click("Bring to life");
    assert_eq!((user.interface().status().tabs.len(), user.cells().len()), (2, 400 * 200));
}

#[test]
fn a_photo_is_exported_at_its_full_size_with_the_format_s_extension() {
    let mut user = with_photo();
    user.press(Modifiers::COMMAND, Key::E);
    user.click("JPEG");
    user.click("Export JPEG…");
    let Some(WindowRequest::ChoosePath(purpose)) = user.0.state_mut().for_window.pop() else { panic!() };
    user.interface().chose(purpose, "no folder/photo".into());
    let [WindowRequest::Command(Command::Export(_, export))] = &user.interface().take_requests()[..] else {
        panic!()
    };
    assert_eq!((export.size, export.path.to_str()), ([40, 20], Some("no folder/photo.jpg")));
}

#[test]
fn closing_a_photo_brings_back_the_view_that_it_hid() {
    let mut user = User::new();
    user.drag(&[(0, 0)]);
    user.press(Modifiers::NONE, Key::ArrowLeft);
    let view = user.view().camera.view;
    user.interface().paste_photo(&egui::ColorImage::filled([40, 20], egui::Color32::WHITE));
    user.wait();
    user.click("Close Pasted picture");
    assert_eq!(user.view().camera.view, view);
}
