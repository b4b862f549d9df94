//! The look panel: its stack of stages, its gallery, and undo.

use super::*;
use crate::media::GalleryChange;

impl User {
    /// The names of the look's stages. Those that are bypassed are in brackets.
    fn stages(&mut self) -> String {
        let name = |stage: &crate::render::Stage| {
            if stage.on { stage.filter.name().to_owned() } else { format!("({})", stage.filter.name()) }
        };
        self.view().look.stages.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn slide(&mut self, label: &str) {
        let slider = self.0.get_by_role_and_label(Role::Slider, label).rect();
        self.drag_over(
            &[slider.center(), slider.left_center() + vec2(20.0, 0.0)],
            PointerButton::Primary,
            Modifiers::NONE,
        );
    }
}

#[test]
fn warp_tone_and_palette_are_in_sight_at_first_with_their_main_controls() {
    let user = User::new();
    let controls = [
        (Role::CheckBox, "Warp"),
        (Role::CheckBox, "Lab tone"),
        (Role::CheckBox, "Palette"),
        (Role::Slider, "Strength"),
        (Role::ComboBox, "Colours"),
        (Role::Button, "Add a stage"),
    ];
    for (role, label) in controls {
        assert!(user.0.get_by_role_and_label(role, label).rect().bottom() < 770.0, "{label}");
    }
}

#[test]
fn stages_are_added_duplicated_dragged_bypassed_mixed_and_removed() {
    let mut user = User::new();
    user.click("Arrange Warp");
    user.click("Remove");
    user.click("Add a stage");
    user.click("Vignette");
    assert_eq!(user.stages(), "vignette (tone) (palette)");
    user.slide("Mix");
    assert!(user.view().look.stages[0].mix < 0.3);
    user.click("Settings of Vignette");

    // The grip stands left of the stage's switch.
    let grip = user.0.get_by_label("Vignette").rect().left_center() - vec2(13.0, 0.0);
    let last = user.0.get_by_label("Add a stage").rect().center();
    user.drag_over(&[grip, grip + vec2(0.0, 20.0), last], PointerButton::Primary, Modifiers::NONE);
    user.click("Palette");
    user.click("Vignette");
    assert_eq!(user.stages(), "(tone) palette (vignette)");
    user.click("Arrange Lab tone");
    user.click("Duplicate");
    assert_eq!(user.stages(), "(tone) (tone) palette (vignette)");
}

#[test]
fn undo_takes_back_whichever_came_last_of_the_look_and_the_cells() {
    let mut user = User::new();
    let state = |user: &mut User| (user.cells().len(), user.view().look.clone());
    let mut states = vec![state(&mut user)];
    for step in 0..4 {
        match step {
            0 | 2 => user.drag(&[(step, 0)]),
            1 => user.slide("Strength"),
            _ => user.click("Ember look"),
        }
        states.push(state(&mut user));
    }
    assert!(states.windows(2).all(|pair| pair[0] != pair[1]));
    for (keys, order) in
        [(Modifiers::COMMAND, [3, 2, 1, 0]), (Modifiers::COMMAND | Modifiers::SHIFT, [1, 2, 3, 4])]
    {
        for step in order {
            user.press(keys, Key::Z);
            assert_eq!(state(&mut user), states[step]);
        }
    }
}

#[test]
fn keys_step_through_the_looks_and_one_that_is_held_shows_the_look_before() {
    let mut user = User::new();
    user.write("..,");
    let ember = look_named("ember");
    let neon = look_named("neon");
    assert!(user.framing().look.draws_like(&ember) && user.framing().fades == 3);
    for (pressed, wanted) in [(true, neon), (false, ember)] {
        user.0.event(Input::Key {
            key: Key::C,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        });
        user.wait();
        assert!(user.framing().look.draws_like(&wanted));
    }
    user.click("Surprise me");
    assert!(built_in_looks().all(|(_, look)| !look.draws_like(&user.framing().look)));
}

#[test]
fn the_user_s_own_looks_are_kept_renamed_and_deleted_in_the_gallery() {
    let mut user = User::new();
    let change = |user: &mut User| {
        let requests = std::mem::take(&mut user.0.state_mut().for_window);
        requests
            .into_iter()
            .find_map(
                |request| if let WindowRequest::Gallery(change) = request { Some(change) } else { None },
            )
            .unwrap()
    };
    user.click("Keep…");
    user.write("Mine ");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(change(&mut user), GalleryChange::Keep("Mine".to_owned(), Box::new(user.view().look.clone())));

    user.interface().set_own_looks(vec![("Mine".to_owned(), look_named("ink"))]);
    user.wait();
    user.click("Mine look");
    assert!(user.view().look.draws_like(&look_named("ink")));
    user.click("More about looks");
    user.click("Rename…");
    user.write("2");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(change(&mut user), GalleryChange::Rename { from: "Mine".to_owned(), to: "Mine2".to_owned() });
    user.0.get_by_label("Mine look").click_secondary();
    user.wait();
    user.0.get_by_label_contains("Delete").click();
    user.wait();
    user.click("Delete Mine for good");
    assert_eq!(change(&mut user), GalleryChange::Delete("Mine".to_owned()));
}
