//! The row of the timeline in which whole looks are keyframes.

use egui::{Color32, Mesh, Rect, Ui};

use super::diamond::{self, Keyframed};
use super::lane::{Lane, LaneEdit};
use super::row::Row;
use super::ruler::TimeScale;
use crate::render::Look;
use crate::render::stack::Movement;
use crate::ui::canvas::Pane;
use crate::ui::look::{described, labelled, painted};
use crate::ui::numbers;

const HINTS: [&str; 2] = [
    "To change look on the way, click the diamond at a later time and choose another look",
    "Click the diamond, then choose a look",
];

/// Returns the time that the user has gone to.
pub fn show(ui: &mut Ui, ruler: TimeScale, pane: &mut Pane) -> Option<f64> {
    let row = Row::next(ui, ruler);
    let now = pane.new_keyframe_time();
    pane.change_film(|film| {
        let is_keyframed = !film.later_looks.is_empty();
        let count = if is_keyframed { film.later_looks.len() + 1 } else { 0 };
        let times: Vec<f64> = (0..count).map(|place| film.time_of(place)).collect();
        let here = times.iter().position(|&at| at == now);
        let name = row.name_menu(ui, "Look", |ui| menu(ui, film, here));
        described(name, "How the look changes", "The fade into the look at the playhead");
        let is_toggled = show_diamond(&mut row.diamond_column(ui), is_keyframed, here, now);

        let lane = Lane { scale: row.scale, name: "Look", times };
        lane.paint_ground(ui);
        if is_keyframed {
            paint_looks(ui, row.scale, film);
        } else {
            lane.paint_hint(ui, &HINTS);
        }
        let edit = lane.show(ui, |ui, place| fade_field(ui, film, place));
        match (edit, here) {
            (Some(LaneEdit::Add(at)), _) => drop(film.add_look_keyframe(at)),
            // The film's first look stays at its start.
            (Some(LaneEdit::Move(place @ 1.., at)), _) => film.later_looks[place - 1].at = at,
            (Some(LaneEdit::Remove(place)), _) => film.remove_look_keyframe(place),
            (None, Some(place)) if is_toggled => film.remove_look_keyframe(place),
            (None, None) if is_toggled => drop(film.add_look_keyframe(now)),
            _ => {}
        }
        edit?.sought_time()
    })
}

/// Returns whether the diamond was clicked.
fn show_diamond(ui: &mut Ui, is_keyframed: bool, here: Option<usize>, now: f64) -> bool {
    let keyframed = match here {
        Some(_) => Keyframed::Here,
        None if is_keyframed => Keyframed::Elsewhere,
        None => Keyframed::Never,
    };
    let about = match keyframed {
        Keyframed::Here => keyframed.tooltip(),
        _ => "Sets a keyframe at the playhead. The film fades into the look that you then choose",
    };
    ui.add_enabled_ui(is_keyframed || now > 0.0, |ui| diamond::button(ui, "the look", keyframed))
        .inner
        .on_hover_text(about)
        .on_disabled_hover_text("The film starts with this look. Go to the time at which it should change")
        .clicked()
}

fn menu(ui: &mut Ui, film: &mut Look, here: Option<usize>) {
    match here {
        Some(place) => fade_field(ui, film, place),
        None => drop(ui.weak("Go to a keyframe of the look to change its fade.")),
    }
    if !film.later_looks.is_empty() {
        ui.separator();
        if ui.button("Keep only the first look").clicked() {
            film.later_looks.clear();
            ui.close();
        }
    }
}

fn fade_field(ui: &mut Ui, film: &mut Look, place: usize) {
    let Some(keyframe) = place.checked_sub(1).and_then(|index| film.later_looks.get_mut(index)) else {
        ui.weak("The film starts with this look.");
        return;
    };
    labelled(ui, "Fade", |ui| {
        let field = numbers::field(&mut keyframe.fade_seconds).range(0.0..=Movement::LONGEST_SECONDS);
        let field = ui.add(field.speed(0.02).max_decimals(1).suffix(" s"));
        described(field, "Fade", "How long the fade into this look takes. It ends at the keyframe");
    });
}

/// Paints a band in the colour of each look's cells, which blends where the looks do.
fn paint_looks(ui: &Ui, scale: TimeScale, film: &Look) {
    let colours: Vec<Color32> =
        film.all_looks().map(|look| painted(look.theme.ages.at(0.3)).gamma_multiply(0.4)).collect();
    let mut stops = vec![(0.0, colours[0])];
    for place in 1..colours.len() {
        stops.push((film.fade_start(place), colours[place - 1]));
        stops.push((film.time_of(place), colours[place]));
    }
    stops.push((scale.seconds, colours[colours.len() - 1]));
    let band: Rect = scale.area.shrink(4.0);
    let mut mesh = Mesh::default();
    for (seconds, colour) in stops {
        let x = scale.x_of(seconds.min(scale.seconds));
        mesh.colored_vertex(egui::pos2(x, band.top()), colour);
        mesh.colored_vertex(egui::pos2(x, band.bottom()), colour);
    }
    for corner in 2..mesh.vertices.len() as u32 {
        mesh.add_triangle(corner - 2, corner - 1, corner);
    }
    ui.painter().add(mesh);
}
