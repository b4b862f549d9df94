//! The tone curve, with points to drag, over a histogram of lightness.

use egui::emath::RectTransform;
use egui::{Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};

use super::controls::{described, handle, list, widest_gap};
use crate::picture::Curve;
use crate::ui::focus;

const HEIGHT: f32 = 150.0;

/// Draws the presets and the plot of a curve, both of whose axes run from 0 to 100. `histogram` counts pixels, from
/// black to white.
pub fn editor(ui: &mut Ui, curve: &mut Curve, histogram: &[u32]) {
    let selected =
        Curve::PRESETS.iter().find(|preset| preset.1 == curve.points).map_or("custom", |preset| preset.0);
    list(ui, "Curve", "Ready-made curves", selected, |ui| {
        for (name, points) in Curve::PRESETS {
            if ui.selectable_label(name == selected, name).clicked() {
                curve.points = points.to_vec();
            }
        }
    });

    let (area, plot) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
    let plot = described(plot, "Tone curve", "Lightness in, across; lightness out, up. Click to add a point");
    let to_screen = RectTransform::from_to(Rect::from_x_y_ranges(0.0..=100.0, 100.0..=0.0), area.shrink(8.0));
    let painter = ui.painter();
    let visuals = ui.visuals();
    painter.rect_filled(area, 5, visuals.extreme_bg_color);
    paint_histogram(ui, to_screen, histogram);
    painter.line_segment(
        [to_screen * pos2(0.0, 0.0), to_screen * pos2(100.0, 100.0)],
        visuals.widgets.noninteractive.bg_stroke,
    );

    if plot.clicked() {
        let gap = widest_gap(curve.points.iter().map(|point| point[0]), 100.0);
        let point = plot
            .interact_pointer_pos()
            .map_or(pos2(gap, curve.at(gap)), |pointer| to_screen.inverse() * pointer);
        let point = point.clamp(pos2(0.0, 0.0), pos2(100.0, 100.0));
        let is_clear = curve.points.iter().all(|other| (other[0] - point.x).abs() >= Curve::CLOSEST_POINTS);
        if is_clear && curve.points.len() < Curve::MOST_POINTS {
            let index = curve.points.partition_point(|other| other[0] < point.x);
            curve.points.insert(index, point.into());
        }
    }
    let line = (0..=200)
        .map(|step| step as f32 / 2.0)
        .map(|lightness| to_screen * pos2(lightness, curve.at(lightness)));
    painter.line(line.collect(), Stroke::new(1.8, visuals.hyperlink_color));
    points(ui, to_screen, &mut curve.points);
}

fn paint_histogram(ui: &Ui, to_screen: RectTransform, histogram: &[u32]) {
    let tallest = histogram.iter().copied().max().unwrap_or(0).max(1);
    let width = 100.0 / histogram.len() as f32;
    for (bin, &count) in histogram.iter().enumerate() {
        let left = bin as f32 * width;
        // Without the square root, the background of a universe would flatten every other bar.
        let height = 100.0 * (count as f32 / tallest as f32).sqrt();
        let bar = Rect::from_two_pos(to_screen * pos2(left, 0.0), to_screen * pos2(left + width, height));
        ui.painter().rect_filled(bar, 0, ui.visuals().widgets.inactive.bg_fill);
    }
}

/// Draws the handles of a curve, and moves or removes them. A point stays between its neighbours, and two always
/// remain.
fn points(ui: &Ui, to_screen: RectTransform, points: &mut Vec<[f32; 2]>) {
    let mut removed = None;
    for index in 0..points.len() {
        let centre = to_screen * points[index].into();
        let point = handle(ui, Rect::from_center_size(centre, vec2(14.0, 14.0)), index, "Curve point");
        if focus::is_removed(&point) {
            removed.get_or_insert(index);
        }
        let [x, y] = points[index];
        let steps = focus::arrows(&point);
        let wanted = match point.interact_pointer_pos() {
            Some(pointer) if point.dragged() => Some(to_screen.inverse() * pointer),
            _ if steps != Vec2::ZERO => Some(pos2(x + steps.x, y - steps.y)),
            _ => None,
        };
        if let Some(wanted) = wanted {
            let low =
                index.checked_sub(1).map_or(0.0, |previous| points[previous][0] + Curve::CLOSEST_POINTS);
            let high = points.get(index + 1).map_or(100.0, |next| next[0] - Curve::CLOSEST_POINTS);
            let new_x = if low <= high { wanted.x.clamp(low, high) } else { x };
            points[index] = [new_x, wanted.y.clamp(0.0, 100.0)];
        }
        let radius = if point.hovered() || point.dragged() { 5.0 } else { 3.5 };
        ui.painter().circle_filled(centre, radius, ui.visuals().strong_text_color());
    }
    if let Some(index) = removed
        && points.len() > 2
    {
        points.remove(index);
    }
}
