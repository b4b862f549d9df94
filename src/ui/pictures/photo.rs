//! The window while a photo is open.

use egui::{Button, Color32, CursorIcon, Rect, Sense, Slider, Stroke, Ui, pos2, vec2};

use crate::life::grouped;
use crate::render::Seeding;
use crate::scene::{Command, Photo, PhotoFraming, PictureCommand};
use crate::ui::action::Action;
use crate::ui::canvas::zoom_factor;
use crate::ui::look::{choice, described, labelled};
use crate::ui::widgets::scrolling;
use crate::ui::{Interface, focus, icons};

impl Interface {
    pub fn open_photo(&mut self, photo: Photo) {
        self.send(Command::Pause);
        self.pictures.left_camera.get_or_insert(self.camera);
        self.camera.is_following = false;
        self.camera.look_at(Some(photo.area()));
        self.pictures.photo = Some(PhotoFraming { photo, split: None, seeding: None });
    }

    pub(in crate::ui) fn close_photo(&mut self) {
        self.pictures.photo = None;
        self.camera = self.pictures.left_camera.take().unwrap_or(self.camera);
    }

    /// Whether an action would work on a universe that a photo hides.
    pub(in crate::ui) fn is_hidden_by_photo(&self, action: Action) -> bool {
        use Action as A;
        let is_about_files = matches!(
            action,
            A::New
                | A::NewSoup
                | A::Open
                | A::OpenClipboard
                | A::Paste
                | A::Save
                | A::SaveAs
                | A::Export
                | A::Quit
        );
        let is_about_view =
            matches!(action, A::ZoomIn | A::ZoomOut | A::ZoomTo(_) | A::Fit | A::Pan(..) | A::Filters);
        let is_about_window =
            matches!(action, A::Escape | A::Panels | A::LightPanels | A::FullScreen | A::Commands);
        self.pictures.photo.is_some() && !(is_about_files || is_about_view || is_about_window)
    }

    /// Carries out what means something else, or nothing, for a photo. Says whether that was so.
    pub(in crate::ui) fn perform_on_photo(&mut self, action: Action) -> bool {
        let Some(framing) = &mut self.pictures.photo else { return false };
        match action {
            Action::Fit => self.camera.look_at(Some(framing.photo.area())),
            Action::Escape => {
                (framing.seeding, self.has_panels) = (None, true);
                self.notices.dismiss_all();
            }
            Action::Save | Action::SaveAs => self.perform(Action::Export),
            _ => return self.is_hidden_by_photo(action),
        }
        true
    }

    pub(in crate::ui) fn photo_panel(&mut self, ui: &mut Ui) {
        scrolling(ui, "photo", |ui| {
            if !self.seeding_controls(ui) {
                self.look_controls(ui);
            }
        });
    }

    pub(in crate::ui) fn photo_options(&mut self, ui: &mut Ui) {
        self.action_button(ui, icons::FIT, Action::Fit);
        let Some(PhotoFraming { split, seeding, .. }) = &mut self.pictures.photo else { return };
        let compare =
            ui.add_enabled(seeding.is_none(), Button::selectable(split.is_some(), "Before and after"));
        if compare.on_hover_text("Shows the photo as it was, left of a line that you can drag").clicked() {
            *split = split.xor(Some(0.5));
        }
        let seed = ui.add(Button::selectable(seeding.is_some(), "Turn into cells"));
        if seed.on_hover_text("Makes a universe from the photo's light and dark").clicked() {
            *seeding = seeding.xor(Some(Seeding::default()));
        }
        if ui.button("Close photo").on_hover_text("Goes back to the universe").clicked() {
            self.close_photo();
        }
    }

    /// Says whether the photo is being turned into cells.
    fn seeding_controls(&mut self, ui: &mut Ui) -> bool {
        let Some(PhotoFraming { photo, seeding: Some(seeding), .. }) = &mut self.pictures.photo else {
            return false;
        };
        ui.heading("Turn into cells");
        let [width, height] = seeding.size(photo.image.size).map(grouped);
        ui.weak(format!("{width} × {height} cells. The white ones live."));
        ui.spacing_mut().slider_width = 140.0;
        labelled(ui, "Size", |ui| {
            let slider =
                Slider::new(&mut seeding.cells_across, 16..=Seeding::MOST_CELLS_ACROSS).logarithmic(true);
            described(ui.add(slider), "Size", "Cells along the longer side");
        });
        labelled(ui, "Threshold", |ui| {
            let slider = Slider::new(&mut seeding.threshold, 1.0..=99.0).fixed_decimals(0);
            described(ui.add(slider), "Threshold", "The lightness at which half of the cells live");
        });
        choice(ui, "Dither", &mut seeding.dither);
        ui.checkbox(&mut seeding.is_inverted, "Dark parts live")
            .on_hover_text("For drawings and text on white");
        let command = PictureCommand::Seed(photo.clone(), *seeding);
        let confirm =
            ui.add_sized(vec2(ui.available_width(), 30.0), Button::new("Bring to life").selected(true));
        if confirm.on_hover_text("Opens these cells as a new universe").clicked() {
            self.send_picture(command);
        }
        true
    }

    pub(in crate::ui) fn photo_canvas(&mut self, ui: &mut Ui) {
        let (rect, scale) = (ui.max_rect(), ui.pixels_per_point());
        let response = ui.allocate_rect(rect, Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        self.fit_camera_to(ui);
        if response.dragged() {
            self.camera.drag(<[f32; 2]>::from(response.drag_delta() * scale).map(f64::from));
        }
        if let Some(pointer) = response.hover_pos() {
            let anchor = Some(<[f32; 2]>::from((pointer - rect.min) * scale).map(f64::from));
            for factor in ui.input(|input| input.events.iter().filter_map(zoom_factor).collect::<Vec<_>>()) {
                self.camera.zoom_by(factor, anchor);
            }
        }
        if self.camera.glide(ui.input(|input| input.stable_dt).into(), None) {
            ui.ctx().request_repaint();
        }
        if let Some(PhotoFraming { split: Some(share), seeding: None, .. }) = &mut self.pictures.photo {
            divider(ui, rect, share);
        }
        self.notices.show(ui.ctx(), rect);
    }
}

fn divider(ui: &Ui, canvas: Rect, share: &mut f32) {
    let centre = |share: f32| pos2(canvas.left() + share * canvas.width(), canvas.center().y);
    let area = Rect::from_center_size(centre(*share), vec2(28.0, canvas.height()));
    let grip = ui
        .interact(area, ui.scope_id().with("divider"), Sense::drag())
        .on_hover_cursor(CursorIcon::ResizeHorizontal);
    *share = (*share + grip.drag_delta().x / canvas.width() + focus::arrows(&grip).x / 100.0).clamp(0.0, 1.0);
    described(grip, "Divider", "Before on the left, after on the right");
    let (centre, painter) = (centre(*share), ui.painter());
    painter.vline(centre.x, canvas.y_range(), Stroke::new(1.5, Color32::WHITE));
    painter.circle(centre, 13.0, Color32::from_gray(16), Stroke::new(1.5, Color32::WHITE));
    for side in [-1.0, 1.0] {
        let arrow = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)].map(|point| centre + point * side);
        painter.line(arrow.to_vec(), Stroke::new(1.5, Color32::WHITE));
    }
}
