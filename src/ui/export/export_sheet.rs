//! The sheet that takes the side panel's place during an export.

use egui::emath::RectTransform;
use egui::{
    Align, Align2, Button, FontId, Frame, Layout, Margin, Panel, Pos2, Rect, Role, Sense, Ui, WidgetInfo,
    pos2, vec2,
};

use super::export_form::ExportForm;
use super::export_frame::{ExportFrame, Fit, vector};
use super::export_source::ExportSource;
use super::frame_handles::FrameHandles;
use super::previewer::{PreviewQuestion, Previewer};
use crate::config::{Settings, SettingsChange};
use crate::document::Cue;
use crate::export::{Export, ExportPreview, Framed, Looping, PreviewRequest};
use crate::life::grouped;
use crate::media::{Medium, OutputSize};
use crate::picture::{Image, Size, Viewport};
use crate::render::stages::pixel_size::PixelSize;
use crate::ui::canvas::Pane;
use crate::ui::files::Purpose;
use crate::ui::icons;
use crate::ui::notices::sentence;
use crate::ui::requests::Requests;
use crate::ui::widgets::{icon_button, scrolling};
use crate::workspace::{Status, TabCommand};

/// The preview takes this share of the sheet's height, within `PREVIEW_POINTS`.
const PREVIEW_SHARE: f32 = 0.26;
const PREVIEW_POINTS: [f32; 2] = [84.0, 260.0];
/// The opacity of the black beside the frame.
const DIMMING: u8 = 165;
const SECTION_GAP: f32 = 6.0;

/// The export sheet, with its frame on the canvas.
///
/// `show` draws the sheet in the side panel's place, and `show_frame` must follow the canvas in every pass, whether the
/// sheet is open or not. The export is composed within the frame: a warp or a vignette is centred there, and not in
/// the pane. So the pane shows the flat picture around the frame, and the preview is painted inside it.
#[derive(Default)]
pub struct ExportSheet {
    is_open: bool,
    /// The sheet was on screen in the last pass.
    was_shown: bool,
    form: ExportForm,
    previewer: Previewer,
}

impl ExportSheet {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
    }

    /// Opens the sheet with the tab's recording chosen.
    pub fn open_for_recording(&mut self) {
        self.form.choose_recording();
        self.is_open = true;
    }

    pub fn receive_preview(&mut self, serial: u64, outcome: Result<ExportPreview, String>) {
        self.previewer.receive(serial, outcome);
    }

    #[cfg(test)]
    pub fn preview_picture(&self) -> Option<&Image> {
        self.previewer.latest().map(|(_, preview)| &*preview.picture)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        pane: &mut Pane,
        settings: &Settings,
        requests: &mut Requests,
    ) {
        let source = &ExportSource::of(pane, status.active());
        if !self.was_shown {
            self.was_shown = true;
            self.form.sizes = settings.export_sizes;
            hold_still(source, requests);
            source.bring_photo_into_view(&mut pane.view.camera);
        }
        self.form.follow(source);
        let preview_height =
            (PREVIEW_SHARE * ui.available_height()).clamp(PREVIEW_POINTS[0], PREVIEW_POINTS[1]);
        let footer = Frame::NONE.inner_margin(Margin { top: 8, bottom: 2, ..Margin::ZERO });
        self.header(ui);
        self.preview(ui, source, preview_height);
        // The footer is laid out before the rows, which get the room that it leaves.
        Panel::bottom("export footer").frame(footer).resizable(false).show(ui, |ui| {
            self.footer(ui, source, status.export.is_some(), requests);
        });
        let true_frames = self.true_frames();
        scrolling(ui, "export", |ui| {
            self.form.format_rows(ui, source);
            ui.add_space(SECTION_GAP);
            self.form.size_rows(ui, source);
            self.form.frame_row(ui, source, &mut pane.view.camera);
            ui.add_space(SECTION_GAP);
            self.form.film_rows(ui, source, true_frames, requests);
            self.form.option_rows(ui, source);
        });
        // A number that is being dragged is stored once it is let go.
        if self.form.sizes != settings.export_sizes && !ui.input(|input| input.pointer.any_down()) {
            requests.setting(SettingsChange::ExportSizes(self.form.sizes));
        }
    }

    /// Lays the frame over the active pane and keeps the preview up to date, if the sheet `is_shown`.
    pub fn show_frame(
        &mut self,
        ui: &Ui,
        is_shown: bool,
        status: &Status,
        pane: &mut Pane,
        requests: &mut Requests,
    ) {
        if !is_shown {
            self.was_shown = false;
            self.previewer.stop(requests);
            return;
        }
        let source = ExportSource::of(pane, status.active());
        self.form.follow(&source);
        let is_aimed = self.form.aimed_by(&source).is_some();
        if !is_aimed {
            self.take_input(ui, &source, pane);
        }
        let source = ExportSource::of(pane, status.active());
        self.form.follow(&source);
        self.ask_for_preview(ui, &source, requests);
        self.follow_fitted_view(ui, &source, pane);

        let handles = self.handles(ui, &source, pane);
        // The pane's own picture is a good likeness while a preview is on its way, unless the export is unlike it.
        let is_unlike_pane = is_aimed || source.look.is_warped();
        // A photo that is seen from near is sharper than any preview of all of it.
        let is_close_up = (handles.frame.size() - handles.pane.size()).max_elem() > 1.0;
        if is_unlike_pane || (self.previewer.current().is_some() && !is_close_up) {
            self.previewer.paint(&ui.painter_at(handles.pane), handles.frame);
        }
        handles.dim_outside(ui, if is_aimed { u8::MAX } else { DIMMING });
        handles.paint_outline(ui, !is_aimed);
    }

    fn handles(&self, ui: &Ui, source: &ExportSource, pane: &Pane) -> FrameHandles {
        let corner = vector(pane.corner());
        let to_points = |pixel: Pos2| (pixel + corner) / ui.pixels_per_point();
        let pane_rect =
            Rect::from_min_max(to_points(Pos2::ZERO), to_points(vector(source.view.size).to_pos2()));
        let bounds = match source.photo() {
            Some(photo) => {
                let corners =
                    [[0, 0], photo.image.size.map(i64::from)].map(|pixel| pane.shown_view().corner_of(pixel));
                let [start, end] = corners.map(|[x, y]| to_points(pos2(x as f32, y as f32)));
                Rect::from_min_max(start, end)
            }
            None => pane_rect,
        };
        let extent = Rect::from_min_size(Pos2::ZERO, vector(source.extent()));
        FrameHandles {
            pane: pane_rect,
            bounds,
            frame: RectTransform::from_to(extent, bounds).transform_rect(self.form.area(source)),
            keeps_shape: self.form.size(source).fixed_pixels().is_some(),
            pushes_picture: source.photo().is_none(),
        }
    }

    fn take_input(&mut self, ui: &Ui, source: &ExportSource, pane: &mut Pane) {
        let handles = self.handles(ui, source, pane);
        let change = handles.interact(ui);
        if let Some(frame) = change.frame.filter(|_| handles.bounds.is_positive()) {
            let extent = Rect::from_min_size(Pos2::ZERO, vector(source.extent()));
            let area = RectTransform::from_to(handles.bounds, extent).transform_rect(frame);
            self.form.frame.place(area, source.extent());
            // The sheet, which was drawn first, shows numbers that depend on the frame.
            ui.ctx().request_repaint();
        }
        if change.pan != egui::Vec2::ZERO {
            let pixels = change.pan * ui.pixels_per_point();
            pane.view.camera.drag([pixels.x.into(), pixels.y.into()]);
        }
    }

    fn ask_for_preview(&mut self, ui: &Ui, source: &ExportSource, requests: &mut Requests) {
        let export = self.form.previewed_export(source);
        let is_draft = source.is_moving || ui.ctx().dragged_id().is_some();
        let shown_size = fitted_within(export.size, source.view.size);
        let request = PreviewRequest { export, medium: self.form.medium(source), shown_size, is_draft };
        let was_current = self.previewer.current().is_some();
        self.previewer.want(PreviewQuestion { content: source.content.clone(), request }, requests);
        if was_current != self.previewer.current().is_some() {
            ui.ctx().request_repaint();
        }
    }

    /// While the export fits the pattern by itself, moves the camera so that the frame lies on the view that it chose.
    fn follow_fitted_view(&mut self, ui: &Ui, source: &ExportSource, pane: &mut Pane) {
        let Some((request, ExportPreview { view: Some(view), .. })) = self.previewer.latest() else { return };
        let is_fitted = request.export.framed == Framed::Whole;
        if self.form.frame.fit() != Fit::Pattern
            || !is_fitted
            || request.export.size != self.form.pixels(source)
        {
            return;
        }
        let mut goal = source.reframing().resized(*view, source.view.size);
        goal.zoom = goal.zoom.clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM);
        let camera = &mut pane.view.camera;
        if goal.centre != camera.view.centre || goal.zoom != camera.view.zoom {
            camera.fly_to(goal);
            self.form.frame = ExportFrame::around_pattern(camera.view);
            ui.ctx().request_repaint();
        }
    }

    /// The frames of a loop, once the preview has found how many it takes.
    fn true_frames(&self) -> Option<u32> {
        let preview = self.previewer.current()?.as_ref().ok()?;
        let (request, _) = self.previewer.latest()?;
        (request.export.looping != Looping::Off).then_some(preview.frames)
    }

    fn header(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.heading("Export");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let close = icon_button(ui, icons::CLOSE, "Close the export sheet", false);
                if close.on_hover_text("Close (Esc)").clicked() {
                    self.is_open = false;
                }
            });
        });
    }

    fn preview(&mut self, ui: &mut Ui, source: &ExportSource, height: f32) {
        let (well, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let is_current = self.previewer.current().is_some();
        let name = if is_current { "Preview" } else { "The preview is on its way" };
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        ui.painter().rect_filled(well, 6, ui.visuals().extreme_bg_color);
        let shape = vector(self.form.pixels(source));
        let room = well.shrink(8.0);
        let place = Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem());
        let painter = ui.painter();
        self.previewer.paint(painter, place);
        if !is_current && !source.is_moving {
            painter.rect_filled(place, 0, ui.visuals().extreme_bg_color.gamma_multiply(0.4));
        }
        if self.previewer.latest().is_some() {
            painter.rect_stroke(place, 0, ui.visuals().window_stroke, egui::StrokeKind::Outside);
        } else {
            let text = if is_current { "No preview" } else { "Drawing the preview…" };
            let colour = ui.visuals().weak_text_color();
            ui.painter().text(well.center(), Align2::CENTER_CENTER, text, FontId::proportional(12.0), colour);
        }
    }

    fn footer(&mut self, ui: &mut Ui, source: &ExportSource, is_exporting: bool, requests: &mut Requests) {
        let mut export = self.form.export(source);
        if export.looping == Looping::Nearest {
            // The user has seen the loop's true length, so that is what is asked for, and no warning will follow.
            export.frames = self.true_frames().unwrap_or(export.frames);
        }
        let medium = self.form.medium(source);
        let size_error = Image::check_size(export.size).err();
        match (&size_error, self.previewer.current()) {
            (Some(error), _) | (None, Some(Err(error))) => {
                ui.colored_label(ui.visuals().error_fg_color, sentence(error));
            }
            (None, Some(Ok(ExportPreview { remark: Some(remark), .. }))) => {
                ui.small(format!("{}.", sentence(remark)));
            }
            _ => {}
        }
        if let Some(remark) = rows_remark(&export, source).filter(|_| medium != Medium::Svg) {
            ui.small(remark);
        }
        ui.weak(self.summary(&export, medium, source));
        let button = Button::new(format!("Export {}…", self.form.medium_name(source))).selected(true);
        let button = ui.add_enabled_ui(size_error.is_none() && !is_exporting, |ui| {
            ui.add_sized(vec2(ui.available_width(), 30.0), button)
        });
        let button = button.inner.on_hover_text("Asks where to put the file");
        if button.clicked() {
            // The cells must not run on while the file is chosen.
            hold_still(source, requests);
            requests.choose_path(Purpose::Export(source.content.tab, Box::new(export), medium));
        }
    }

    /// The size and the length that the file will have.
    fn summary(&self, export: &Export, medium: Medium, source: &ExportSource) -> String {
        let [width, height] = export.size;
        let pixels = format!("{width} × {height} pixels");
        if let OutputSize::Paper { paper, is_landscape, .. } = self.form.size(source) {
            let [across, down] = paper.millimetres(is_landscape);
            return format!("{across} × {down} mm, {pixels}");
        }
        if !medium.is_film() {
            return pixels;
        }
        if let Some(film) = source.film().filter(|_| export.recording.is_none()) {
            let ticks = export.trim.as_ref().map_or(film.schedule.end, |trim| trim.end - trim.start);
            let sound = if film.has_sound() && medium.is_video() { ", with sound" } else { "" };
            return format!("{pixels}, {:.2} s{sound}", film.schedule.tick.in_seconds(ticks));
        }
        let frames = if export.looping == Looping::Off { Some(export.frames) } else { self.true_frames() };
        let Some(frames) = frames else { return format!("{pixels}, finding the loop…") };
        let seconds = f64::from(frames) / f64::from(export.frames_per_second);
        let unit = if frames == 1 { "frame" } else { "frames" };
        format!("{pixels}, {seconds:.2} s, {} {unit}", grouped(frames))
    }
}

/// Says how many rows of large pixels the file will have, if its size does not allow as many as the look asks for.
fn rows_remark(export: &Export, source: &ExportSource) -> Option<String> {
    let filter = export.look.active::<PixelSize>().next()?;
    let rows = filter.rows_in(export.size[0].min(export.size[1]), source.photo().is_some());
    let wanted = filter.rows.round() as u32;
    (rows != wanted)
        .then(|| format!("This size has room for {rows} equal rows of large pixels, and not {wanted}."))
}

/// Pauses the cells or the film, so that the file is of the moment that the preview shows.
fn hold_still(source: &ExportSource, requests: &mut Requests) {
    if source.is_moving {
        let is_film = source.film().is_some();
        requests.tab_command(if is_film { TabCommand::Cue(Cue::Pause) } else { TabCommand::Pause });
    }
}

/// The largest size with the shape of `size` that fits in `room`.
fn fitted_within(size: Size, room: Size) -> Size {
    let fitted = vector(size) * (vector(room) / vector(size)).min_elem();
    [fitted.x, fitted.y].map(|side| side.round().max(1.0) as u32)
}
