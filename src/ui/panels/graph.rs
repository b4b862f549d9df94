//! Population over time.

use egui::{Align2, FontId, Mesh, Pos2, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::life::{Generation, Population, grouped};
use crate::ui::style;
use crate::ui::widgets::named;

const MOST_SAMPLES: usize = 1200;

/// The generations that were shown, thinned evenly as they pile up.
#[derive(Default)]
pub struct Graph {
    samples: Vec<(Generation, Population)>,
}

impl Graph {
    pub fn add(&mut self, generation: Generation, population: Population) {
        self.samples.truncate(self.samples.partition_point(|&(earlier, _)| earlier < generation));
        self.samples.push((generation, population));
        if self.samples.len() > MOST_SAMPLES {
            let first = self.samples[0].0.0;
            let bucket = (generation.0 - first).div_ceil(MOST_SAMPLES as u128 / 2);
            self.samples.dedup_by_key(|(generation, _)| (generation.0 - first) / bucket);
        }
    }

    pub fn keep_only_latest(&mut self) {
        self.samples.drain(..self.samples.len().saturating_sub(1));
    }

    pub fn show(&self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 130.0), Sense::hover());
        let (plot, weak, font) = (
            response.rect.shrink2(vec2(8.0, 20.0)),
            ui.visuals().weak_text_color(),
            FontId::proportional(11.0),
        );
        painter.rect_filled(response.rect, 6.0, ui.visuals().extreme_bg_color);
        let &[(first, _), .., (last, _)] = &self.samples[..] else {
            painter.text(
                plot.center(),
                Align2::CENTER_CENTER,
                "Run the pattern to see its population",
                font,
                weak,
            );
            return;
        };
        let most = self.samples.iter().map(|(_, population)| population.0).max().unwrap_or(0).max(1);
        let place = |&(generation, population): &(Generation, Population)| {
            plot.lerp_inside(vec2(
                (generation.0 - first.0) as f32 / (last.0 - first.0) as f32,
                1.0 - population.0 as f32 / most as f32,
            ))
        };
        let points: Vec<Pos2> = self.samples.iter().map(place).collect();
        let mut under = Mesh::default();
        for (index, point) in (0..).zip(&points) {
            under.colored_vertex(*point, style::accent(ui).gamma_multiply(0.22));
            under.colored_vertex(pos2(point.x, plot.bottom()), style::accent(ui).gamma_multiply(0.04));
            if index > 0 {
                under.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
                under.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
            }
        }
        painter.add(under);
        painter.extend(
            points
                .windows(2)
                .map(|pair| Shape::line_segment([pair[0], pair[1]], Stroke::new(1.2, style::accent(ui)))),
        );
        painter.text(
            plot.left_top() - vec2(0.0, 3.0),
            Align2::LEFT_BOTTOM,
            format!("Peak {}", grouped(most)),
            font.clone(),
            weak,
        );
        painter.text(
            plot.left_bottom() + vec2(0.0, 3.0),
            Align2::LEFT_TOP,
            grouped(first.0),
            font.clone(),
            weak,
        );
        painter.text(plot.right_bottom() + vec2(0.0, 3.0), Align2::RIGHT_TOP, grouped(last.0), font, weak);

        let response = named(response, "Population graph");
        if let Some(pointer) = response.hover_pos() {
            let index = points.partition_point(|point| point.x < pointer.x).min(points.len() - 1);
            let (generation, population) = self.samples[index];
            painter.circle_filled(points[index], 3.0, ui.visuals().text_color());
            response.on_hover_text_at_pointer(format!(
                "{} cells in generation {}",
                grouped(population.0),
                grouped(generation.0)
            ));
        }
    }
}
