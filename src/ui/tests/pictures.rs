//! Looks, photos and exports, as a user meets them.

use super::*;
use crate::picture::{Curve, Palette};
use crate::scene::{PictureCommand, PictureEvent};
use crate::ui::pictures::PictureFile;

fn with_photo() -> User {
    let mut user = User::new();
    user.0.event(Input::PasteImage(egui::ColorImage::filled([40, 20], egui::Color32::WHITE).into()));
    user.wait();
    user
}

#[test]
fn a_thumbnail_sets_the_whole_look_and_a_control_resets_alone() {
    let mut user = User::new();
    user.click("Ember look");
    let (_, mut ember) = Look::built_in().find(|(name, _)| *name == "ember").unwrap();
    assert_eq!(user.interface().framing().look, ember);
    user.click("Reset brightness");
    ember.glow.strength = Look::default().glow.strength;
    assert_eq!(user.interface().look, ember);
}

#[test]
fn a_curve_point_is_added_dragged_up_to_its_neighbour_and_removed() {
    let mut user = with_photo();
    user.interface().look.tone.curve = Curve { points: vec![[0.0, 0.0], [100.0, 100.0]] };
    user.click("Lab tone");
    let plot = user.0.get_by_label("Tone curve").rect();
    user.drag_over(&[plot.center()], PointerButton::Primary, Modifiers::NONE);
    user.drag_over(
        &[plot.center(), plot.center_top(), plot.right_top()],
        PointerButton::Primary,
        Modifiers::NONE,
    );
    assert_eq!(user.interface().look.tone.curve.points[1], [100.0 - Curve::CLOSEST_POINTS, 100.0]);
    assert_eq!(crate::render::dials::check_ranges(&user.interface().look), Ok(()));
    user.0.get_by_label("Curve point 2").click_secondary();
    user.wait();
    assert_eq!(user.interface().look.tone.curve.points.len(), 2);
}

#[test]
fn a_palette_is_edited_and_keeps_its_last_colour() {
    let mut user = with_photo();
    let palette = Palette::try_from(vec![Default::default()]).unwrap();
    user.interface().hear(Event::Picture(Box::new(PictureEvent::Palette(palette))));
    user.wait();
    user.click("Add a colour");
    assert_eq!(user.interface().look.palette.colours.colours().len(), 2);
    for _ in 0..2 {
        user.0.get_by_label("Colour 1").click_secondary();
        user.wait();
        assert_eq!(user.interface().look.palette.colours.colours().len(), 1);
    }
}

#[test]
fn a_pasted_photo_shields_the_universe_until_it_is_turned_into_cells() {
    let mut user = with_photo();
    user.drag(&[(3, 3), (9, 9)]);
    user.press(Modifiers::NONE, Key::Space);
    assert_eq!((user.cells(), user.interface().status.generation), (vec![], Generation(0)));
    user.click("Before and after");
    assert_eq!(user.interface().framing().photo.unwrap().split, Some(0.5));
    user.click("Turn into cells");
    user.click("Bring to life");
    assert_eq!((user.interface().framing().photo, user.cells().len()), (None, 400 * 200));
}

#[test]
fn a_photo_is_exported_at_its_full_size_with_the_format_s_extension() {
    let mut user = with_photo();
    user.press(Modifiers::COMMAND, Key::E);
    user.click("JPEG");
    user.click("Choose a file…");
    user.interface().chose(Purpose::Picture(PictureFile::Export("jpg")), "no folder/photo".into());
    let [Request::Command(Command::Picture(command))] = &user.interface().take_requests()[..] else {
        panic!()
    };
    let PictureCommand::Export(export, Some(_)) = &**command else { panic!() };
    assert_eq!((export.size, export.path.to_str()), ([40, 20], Some("no folder/photo.jpg")));
}

#[test]
fn closing_a_photo_brings_back_the_view_that_it_hid() {
    let mut user = User::new();
    user.press(Modifiers::NONE, Key::ArrowLeft);
    let view = user.interface().camera.view;
    user.interface().paste_photo(&egui::ColorImage::filled([40, 20], egui::Color32::WHITE));
    user.wait();
    user.click("Close photo");
    assert_eq!(user.interface().camera.view, view);
}
