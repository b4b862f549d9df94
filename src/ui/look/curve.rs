//! The tone curve, with points to drag, over a histogram of lightness.

use egui::emath::RectTransform;
use egui::{Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};

use super::controls::{described, handle, list, widest_gap};
use crate::picture::Curve;
use crate::ui::focus;

const HEIGHT: f32 = 150.0;

/// `histogram` counts pixels, from black to white.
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
    let screen = RectTransform::from_to(Rect::from_x_y_ranges(0.0..=100.0, 100.0..=0.0), area.shrink(8.0));
    let (painter, visuals) = (ui.painter(), ui.visuals());
    painter.rect_filled(area, 5, visuals.extreme_bg_color);
    let (tallest, width) =
        (histogram.iter().copied().max().unwrap_or(0).max(1), 100.0 / histogram.len() as f32);
    for (bin, &count) in histogram.iter().enumerate() {
        // A root, or the background of a universe would flatten everything else.
        let (left, height) = (bin as f32 * width, 100.0 * (count as f32 / tallest as f32).sqrt());
        let bar = Rect::from_two_pos(screen * pos2(left, 0.0), screen * pos2(left + width, height));
        painter.rect_filled(bar, 0, visuals.widgets.inactive.bg_fill);
    }
    painter.line_segment(
        [screen * pos2(0.0, 0.0), screen * pos2(100.0, 100.0)],
        visuals.widgets.noninteractive.bg_stroke,
    );

    if plot.clicked() {
        let gap = widest_gap(curve.points.iter().map(|point| point[0]), 100.0);
        let point = plot
            .interact_pointer_pos()
            .map_or(pos2(gap, curve.at(gap)), |pointer| screen.inverse() * pointer);
        let point = point.clamp(pos2(0.0, 0.0), pos2(100.0, 100.0));
        let is_clear = curve.points.iter().all(|other| (other[0] - point.x).abs() >= Curve::CLOSEST_POINTS);
        if is_clear && curve.points.len() < Curve::MOST_POINTS {
            curve.points.insert(curve.points.partition_point(|other| other[0] < point.x), point.into());
        }
    }
    let line = (0..=200)
        .map(|step| step as f32 / 2.0)
        .map(|lightness| screen * pos2(lightness, curve.at(lightness)));
    painter.line(line.collect(), Stroke::new(1.8, visuals.hyperlink_color));
    points(ui, screen, &mut curve.points);
}

fn points(ui: &Ui, screen: RectTransform, points: &mut Vec<[f32; 2]>) {
    let mut removed = None;
    for n in 0..points.len() {
        let centre = screen * points[n].into();
        let point = handle(ui, Rect::from_center_size(centre, vec2(14.0, 14.0)), n, "Curve point");
        removed = removed.or(focus::is_removed(&point).then_some(n));
        let dragged = point
            .interact_pointer_pos()
            .filter(|_| point.dragged())
            .map(|pointer| screen.inverse() * pointer);
        let steps = focus::arrows(&point);
        if let Some(wanted) =
            dragged.or((steps != Vec2::ZERO).then(|| pos2(points[n][0] + steps.x, points[n][1] - steps.y)))
        {
            let low = n.checked_sub(1).map_or(0.0, |n| points[n][0] + Curve::CLOSEST_POINTS);
            let high = points.get(n + 1).map_or(100.0, |next| next[0] - Curve::CLOSEST_POINTS);
            points[n] = [
                if low <= high { wanted.x.clamp(low, high) } else { points[n][0] },
                wanted.y.clamp(0.0, 100.0),
            ];
        }
        let radius = if point.hovered() || point.dragged() { 5.0 } else { 3.5 };
        ui.painter().circle_filled(centre, radius, ui.visuals().strong_text_color());
    }
    if let Some(n) = removed.filter(|_| points.len() > 2) {
        points.remove(n);
    }
}
