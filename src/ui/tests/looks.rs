//! The look panel: its filters, its gallery, and undo.

use super::*;
use crate::media::GalleryChange;
use crate::picture::{Curve, Palette};
use crate::render::stack::Subject;
use crate::render::stages::Filter;
use crate::render::{Choice as _, Theme};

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

    fn can_see(&self, label: &str) -> bool {
        self.0.query_all_by_label(label).next().is_some()
    }

    fn paste_white_photo(&mut self) {
        self.0.event(Input::PasteImage(egui::ColorImage::filled([40, 20], egui::Color32::WHITE).into()));
        self.wait();
    }
}

#[test]
fn warp_tone_and_palette_are_in_sight_under_every_built_in_look_in_a_small_window() {
    let mut user = User::new();
    user.0.set_size(vec2(800.0, 490.0));
    let assert_in_sight = |user: &User, case: &str| {
        for label in ["Warp", "Lab tone", "Palette"] {
            let switch = user.0.get_by_role_and_label(Role::CheckBox, label).rect();
            assert!(switch.bottom() < 450.0, "{label} under {case} is at {switch:?}");
        }
    };
    for _ in Subject::Cells.built_in_places() {
        user.write(".");
        let stages = user.stages();
        assert_in_sight(&user, &stages);
    }
    for label in ["Warp", "Lab tone", "Palette"] {
        user.click(label);
        assert_in_sight(&user, label);
    }
    assert_eq!(user.stages(), "warp tone palette");
}

#[test]
fn a_filter_that_is_off_is_folded_and_its_switch_brings_its_main_control() {
    let mut user = User::new();
    for (filter, main_control) in [("Warp", "Kind"), ("Lab tone", "Strength"), ("Palette", "Swatches")] {
        assert!(!user.can_see(main_control));
        user.click(filter);
        assert!(user.can_see(main_control) && !user.can_see("Mix"));
        user.click(&format!("Settings of {filter}"));
        assert!(user.can_see("Mix"));
        user.click(filter);
        assert!(!user.can_see(main_control));
    }
}

#[test]
fn a_card_that_opens_below_the_edge_of_a_small_window_scrolls_into_sight() {
    let mut user = User::new();
    user.0.set_size(vec2(800.0, 490.0));
    user.wait();
    user.click("Settings of Lab tone");
    let mix = user.0.get_by_role_and_label(Role::Slider, "Mix").rect();
    assert!(mix.bottom() < 460.0, "{mix:?}");
}

#[test]
fn fit_takes_a_whole_ratio_for_cells_and_fills_the_view_with_a_photo() {
    let mut user = User::new();
    user.interface().paste_text("x = 0, y = 0\no1200bo!".to_owned(), true);
    user.wait();
    assert_eq!(user.view().camera.view.zoom, 0.5);
    user.0.event(Input::PasteImage(egui::ColorImage::filled([1202, 2], egui::Color32::WHITE).into()));
    user.wait();
    assert!((0.7..0.8).contains(&user.view().camera.view.zoom));
}

#[test]
fn a_switch_shows_its_filter_even_if_it_was_mixed_out_and_all_were_off() {
    let mut user = User::new();
    user.view().look.stages[0].mix = 0.0;
    user.view().has_filters = false;
    user.click("Warp");
    assert!(user.framing().look.is_warped());
}

#[test]
fn rare_settings_and_the_tools_for_arranging_wait_until_they_are_wanted() {
    let mut user = User::new();
    user.click("Warp");
    assert!(!user.can_see("Arrange Warp") && !user.can_see("Advanced"));
    user.click("Settings of Warp");
    assert!(user.can_see("Arrange Warp") && !user.can_see("Sampling"));
    user.click("Advanced");
    assert!(user.can_see("Sampling"));
}

#[test]
fn only_a_slider_that_was_touched_has_an_arrow_which_takes_it_back() {
    let mut user = User::new();
    user.click("Ember look");
    let ember = look_named("ember");
    assert!(user.framing().look.draws_like(&ember) && !user.can_see("Reset brightness"));
    user.slide("Brightness");
    assert!(!user.view().look.draws_like(&ember));
    user.click("Reset brightness");
    assert!(user.view().look.draws_like(&ember) && !user.can_see("Reset brightness"));
    user.slide("Brightness");
    user.click("Neon look");
    assert!(user.can_see("Brightness") && !user.can_see("Reset brightness"));
}

#[test]
fn filters_are_added_duplicated_dragged_bypassed_mixed_reset_and_removed() {
    let mut user = User::new();
    user.click("Add a filter");
    user.click("Vignette");
    assert_eq!(user.stages(), "(warp) vignette (tone) (palette)");
    user.slide("Mix");
    assert!(user.view().look.stages[1].mix < 0.3);
    user.click("Arrange Vignette");
    user.click("Reset settings");
    assert_eq!(user.view().look.stages[1].mix, 1.0);
    user.click("Settings of Vignette");

    let bar = user.0.get_by_label("Settings of Vignette").rect().center();
    let last = user.0.get_by_label("Settings of Palette").rect().center_bottom();
    user.drag_over(&[bar, bar + vec2(0.0, 20.0), last], PointerButton::Primary, Modifiers::NONE);
    user.click("Palette");
    assert_eq!(user.stages(), "(warp) (tone) palette vignette");

    user.click("Settings of Lab tone");
    user.click("Arrange Lab tone");
    assert!(!user.can_see("Remove"), "the only tone stays at hand");
    user.click("Duplicate");
    assert_eq!(user.stages(), "(warp) (tone) (tone) palette vignette");
    user.click("Arrange Lab tone");
    user.click("Remove");
    assert_eq!(user.stages(), "(warp) (tone) palette vignette");
}

#[test]
fn the_gallery_is_one_row_that_follows_the_look_and_unfolds() {
    let mut user = User::new();
    assert!(user.can_see("Ink look") && !user.can_see("Risograph look"));
    user.write(",");
    assert!(user.can_see("Teaching look") && !user.can_see("Ink look"));
    user.click("All looks");
    assert!(user.can_see("Teaching look") && user.can_see("Ink look"));
}

#[test]
fn cells_and_photos_are_each_offered_only_what_applies() {
    let mut user = User::new();
    user.click("All looks");
    assert!(user.can_see("Neon look") && user.can_see("Settings of cells") && !user.can_see("Noir look"));
    user.click("Comet look");
    user.write(".");
    assert!(user.view().look.draws_like(&look_named("teaching")), "the looks for photos are passed over");

    user.paste_white_photo();
    assert!(user.can_see("Noir look") && user.can_see("Planet look"));
    for label in ["Aurora look", "Teaching look", "Colours", "Settings of cells"] {
        assert!(!user.can_see(label), "{label}");
    }
    user.click("Original look");
    assert!(!user.view().look.changes_photos());
    user.write(".");
    assert!(user.view().look.draws_like(&look_named("vivid")));
    user.click("Add a filter");
    assert!(user.can_see("Blur") && !user.can_see("Glow"));
}

#[test]
fn no_two_things_in_the_panel_share_a_name() {
    let mut names: Vec<&str> = built_in_looks().map(|(name, _)| name).collect();
    names.extend(Theme::built_in().map(|(name, _)| name));
    names.extend(Palette::built_in().map(|(name, _)| name));
    names.extend(Filter::all().iter().map(|filter| filter.effect().kind().title));
    names.extend(Shape::ALL.iter().map(|shape| shape.name()));
    names.extend(Curve::PRESETS.map(|(name, _)| name));
    let mut seen = std::collections::HashSet::new();
    for name in names {
        assert!(seen.insert(name.to_lowercase()), "{name}");
    }
}

#[test]
fn undo_takes_back_whichever_came_last_of_the_look_and_the_cells() {
    let mut user = User::new();
    user.click("Lab tone");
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
            key: Key::W,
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
    user.click("More about looks");
    user.click(crate::ui::action::Action::KeepLook.name());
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

#[test]
fn picking_a_colour_gives_the_rule_colours_and_undo_takes_them_back() {
    let mut user = User::new();
    user.drag(&[(0, 0), (1, 0)]);
    for (colour, rule) in [(2, "Immigration"), (3, "QuadLife")] {
        user.click(&format!("Paint colour {colour}"));
        user.drag(&[(0, 2 * colour), (1, 2 * colour)]);
        assert_eq!(user.status().rule.to_string(), rule);
    }
    let mut states = Vec::new();
    user.0.state_mut().driver.cells().for_each_run(|run| states.push((run.start.y, run.state)));
    states.sort_unstable();
    assert_eq!(states, [(0, 1), (4, 2), (6, 3)]);
    for _ in 0..4 {
        user.press(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!((user.status().rule.to_string(), user.cells()), ("B3/S23".to_owned(), vec![(0, 0), (1, 0)]));
}

#[test]
fn a_photo_comes_alive_in_its_own_colours_with_one_click() {
    let mut user = User::new();
    user.paste_white_photo();
    user.click("Come alive");
    assert_eq!(user.status().rule.transition.own_paints(), [[255; 3]; 2]);
    // The photo becomes 400 by 200 cells, of which 65% live.
    assert!((51_000..53_000).contains(&user.cells().len()));
}
