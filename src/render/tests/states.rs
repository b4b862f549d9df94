//! The colours and icons of a rule's states.

use super::*;
use crate::formats::rule_file::rule_from_text;
use crate::picture::Colour;
use crate::render::{Theme, state_colour};

on_both!(icons_take_the_colour_of_their_state_and_only_when_zoomed_in);

/// A rule of three states, with these sections of a rule file.
fn styled(style: &str) -> Rule {
    rule_from_text(&format!(
        "Test\n@RULE Test\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n{style}"
    ))
    .unwrap()
}

fn icons_take_the_colour_of_their_state_and_only_when_zoomed_in(pipeline: &mut RenderPipeline) {
    // Only its top right quarter is filled.
    let rule = styled(
        "@COLORS\n2 0 200 0\n@ICONS\nXPM\n\"2 2 2 1\"\n\". c #000000\"\n\"A c #FFFFFF\"\n\".A\"\n\"..\"",
    );
    for (zoom, icons, share) in [(16.0, true, 0.25), (16.0, false, 1.0), (4.0, true, 1.0)] {
        let look = unlined_look(|look| look.cells.icons = icons);
        let frame_plan = FramePlan::new(&look, &Viewport { zoom, ..Viewport::new([64, 64]) }, &rule, 0.0);
        let values = survey(&frame_plan, &[[0, 0]]).into_host().unwrap().into_iter();
        let values = values.map(|value| value.min(Blocks::coverage_of_state(2, 3))).collect();
        let coverage = Coverage { blocks: frame_plan.blocks(), values: Values::Host(values) };
        let picture = pipeline.picture_of(&look, &frame_plan, coverage, false).unwrap();
        let green: Vec<[u32; 2]> =
            pixel_places([64, 64]).filter(|&place| pixel_at(&picture, place) == [0, 200, 0, 255]).collect();
        assert_eq!(green.len() as f64, share * zoom * zoom, "zoom {zoom}");
        let cell = |[x, y]: [u32; 2]| frame_plan.cell_at([f64::from(x) + 0.5, f64::from(y) + 0.5]).unwrap();
        // The green reaches the top and the right of its cell.
        let [left, top] = green[0];
        let [right, _] = green[green.len() - 1];
        assert_eq!(cell([left, top - 1]), [0, -1]);
        assert_eq!(cell([right + 1, top]), [1, 0]);
    }
}

#[test]
fn a_rules_colours_give_way_to_the_themes_and_stand_out_from_any_ground() {
    let dark = Theme::default();
    let light = Theme::named("ink").unwrap();
    let on_white = styled("@COLORS\n0 255 255 255\n1 0 0 0\n2 128 0 0").transition;
    let colours = |theme: &Theme| [1, 2].map(|state| state_colour(theme, &on_white, state).unwrap().0);
    assert_eq!(colours(&light), [[0, 0, 0], [128, 0, 0]]);
    assert_eq!(colours(&dark), [[255; 3], [255, 127, 127]]);
    assert_eq!(colours(&Theme { states: vec![Colour([1, 2, 3])], ..light })[0], [1, 2, 3]);
}
