//! The rows of the sheet that choose a shape and a size.

use egui::{Align2, Button, ComboBox, FontId, Rect, Role, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use super::export_frame::vector;
use super::segments::{self, equal_width, segments};
use crate::media::{OutputSize, Paper};
use crate::picture::{Image, Size};
use crate::ui::look::{described, labelled};
use crate::ui::numbers;

/// Each shape of screen on offer, with its name and its tooltip.
const RATIOS: [([u32; 2], &str, &str); 4] = [
    ([16, 9], "16:9", "For monitors and televisions"),
    ([9, 16], "9:16", "Fills a phone that is held upright"),
    ([4, 5], "4:5", "For an upright post"),
    ([1, 1], "Square", "As wide as it is high"),
];
const USUAL_SHORTER_SIDE: u32 = 1080;
const USUAL_PAPER: OutputSize =
    OutputSize::Paper { paper: Paper::A4, is_landscape: false, dpi: Paper::USUAL_DPI };
const TILE_HEIGHT: f32 = 46.0;

/// The rows for one export's size, in one pass of the interface.
pub struct SizeRows<'a> {
    pub size: &'a mut OutputSize,
    /// The pixels of the screen or of the photo that the frame holds.
    pub framed: Size,
    /// The pixels that the file will have. They may be a pixel fewer than `size` says, if the format needs that.
    pub pixels: Size,
    pub offers_paper: bool,
}

impl SizeRows<'_> {
    pub fn show(&mut self, ui: &mut Ui) {
        self.shape_tiles(ui);
        if let OutputSize::Paper { paper, is_landscape, dpi } = self.size {
            paper_rows(ui, paper, is_landscape, dpi);
        } else {
            self.pixel_fields(ui);
            self.usual_sizes(ui);
        }
    }

    fn shape_tiles(&mut self, ui: &mut Ui) {
        let count = 1 + RATIOS.len() + usize::from(self.offers_paper);
        let width = equal_width(ui, count);
        let old = *self.size;
        let (old_ratio, shorter_side) = match old {
            OutputSize::Pixels { size, ratio: Some(ratio) } => (Some(ratio), size[0].min(size[1])),
            _ => (None, USUAL_SHORTER_SIDE),
        };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = segments::GAP;
            let mut offer =
                |name: &str, about: &str, shape: Option<Size>, is_chosen: bool, size: OutputSize| {
                    if tile(ui, width, name, shape, is_chosen).on_hover_text(about).clicked() && !is_chosen {
                        *self.size = size;
                    }
                };
            let is_free = matches!(old, OutputSize::Free { .. });
            offer("Free", "Drag the frame to any shape", None, is_free, OutputSize::Free { scale: 1.0 });
            for (ratio, name, about) in RATIOS {
                offer(
                    name,
                    about,
                    Some(ratio),
                    old_ratio == Some(ratio),
                    OutputSize::of_ratio(ratio, shorter_side),
                );
            }
            if self.offers_paper {
                let is_paper = matches!(old, OutputSize::Paper { .. });
                offer(
                    "Paper",
                    "A0 to A6, or letter, for printing",
                    USUAL_PAPER.fixed_pixels(),
                    is_paper,
                    USUAL_PAPER,
                );
            }
        });
    }

    fn pixel_fields(&mut self, ui: &mut Ui) {
        labelled(ui, "Pixels", |ui| {
            for (axis, name) in ["Width", "Height"].into_iter().enumerate() {
                let mut side = self.pixels[axis];
                let field =
                    numbers::field(&mut side).range(1..=Image::LONGEST_SIDE).clamp_existing_to_range(false);
                if described(ui.add(field), name, "Drag, or click to type").changed() {
                    self.set_side(axis, side);
                }
                if axis == 0 {
                    ui.weak("×");
                }
            }
            let mut is_linked = !matches!(self.size, OutputSize::Pixels { ratio: None, .. });
            let link =
                ui.checkbox(&mut is_linked, "Linked").on_hover_text("A change to one side keeps the shape");
            if link.changed() {
                *self.size =
                    OutputSize::Pixels { size: self.pixels, ratio: is_linked.then_some(self.pixels) };
            }
        });
    }

    fn set_side(&mut self, axis: usize, side: u32) {
        match self.size {
            OutputSize::Free { scale } => *scale = f64::from(side) / f64::from(self.framed[axis]),
            OutputSize::Pixels { size, ratio: Some(ratio) } => {
                let unit = f64::from(side) / f64::from(ratio[axis].max(1));
                *size = ratio.map(|share| (f64::from(share) * unit).round() as u32);
            }
            OutputSize::Pixels { size, ratio: None } => size[axis] = side,
            OutputSize::Paper { .. } => {}
        }
    }

    fn usual_sizes(&mut self, ui: &mut Ui) {
        let offers = match *self.size {
            OutputSize::Free { .. } => [
                (0.5, "Half", "Half as many pixels each way as the frame holds"),
                (1.0, "Actual", "As many pixels as the frame holds"),
                (2.0, "Double", "Twice as many pixels each way as the frame holds"),
            ]
            .map(|(scale, name, about)| (OutputSize::Free { scale }, name, about)),
            OutputSize::Pixels { ratio: Some(ratio), .. } => [
                (720, "720p", "The shorter side has 720 pixels"),
                (1080, "1080p", "The shorter side has 1080 pixels"),
                (2160, "4K", "The shorter side has 2160 pixels"),
            ]
            .map(|(side, name, about)| (OutputSize::of_ratio(ratio, side), name, about)),
            _ => return,
        };
        let chosen = labelled(ui, "", |ui| segments(ui, &offers, *self.size));
        *self.size = chosen.unwrap_or(*self.size);
    }
}

fn paper_rows(ui: &mut Ui, paper: &mut Paper, is_landscape: &mut bool, dpi: &mut u16) {
    labelled(ui, "Paper", |ui| {
        let list = ComboBox::from_id_salt("paper").width(72.0).height(400.0).selected_text(paper.name());
        let list = list.show_ui(ui, |ui| {
            for offer in Paper::ALL {
                ui.selectable_value(paper, offer, offer.name());
            }
        });
        described(list.response, "Size of paper", "The size of the print");
        let field = numbers::field(dpi).range(Paper::DPI_RANGE);
        described(
            ui.add(field),
            "Dots to an inch",
            "300 suits a print that is seen from near, and 150 a large poster",
        );
        ui.weak("dpi");
    });
    let ways = [(false, "Upright", "Higher than it is wide"), (true, "Landscape", "Wider than it is high")];
    let chosen = labelled(ui, "", |ui| segments(ui, &ways, *is_landscape));
    *is_landscape = chosen.unwrap_or(*is_landscape);
}

/// Draws a button with a small picture of a shape above its name. With no `shape`, the picture is two corners.
fn tile(ui: &mut Ui, width: f32, name: &str, shape: Option<Size>, is_chosen: bool) -> egui::Response {
    const PICTURE_POINTS: f32 = 18.0;
    let button = ui.add_sized(vec2(width, TILE_HEIGHT), Button::new("").selected(is_chosen));
    button.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name));
    let ink = ui.style().interact_selectable(&button, is_chosen).text_color();
    let centre = button.rect.center_top() + vec2(0.0, 16.0);
    let painter = ui.painter();
    if let Some(shape) = shape.map(vector) {
        let outline = Rect::from_center_size(centre, shape * PICTURE_POINTS / shape.max_elem());
        painter.rect_stroke(outline, 2, (1.2, ink), StrokeKind::Inside);
    } else {
        for direction in [-1.0, 1.0] {
            let corner = centre + direction * vec2(8.0, 7.0);
            let arm = direction * 9.0;
            painter.line(vec![corner - arm * Vec2::X, corner, corner - arm * Vec2::Y], (1.2, ink));
        }
    }
    let foot = button.rect.center_bottom() - vec2(0.0, 4.0);
    painter.text(foot, Align2::CENTER_BOTTOM, name, FontId::proportional(11.0), ink);
    button
}
