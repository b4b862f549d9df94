//! Keeps the preview of an export up to date.

use egui::{
    Color32, ColorImage, Context, Painter, Pos2, Rect, TextureFilter, TextureHandle, TextureOptions,
    TextureWrapMode, pos2,
};

use super::export_source::TabContent;
use crate::export::{ExportPreview, PreviewRequest};
use crate::ui::requests::Requests;
use crate::workspace::Command;

/// The side of a square of the pattern that shows through a transparent picture, in points.
const CHECK_POINTS: f32 = 8.0;

/// What a preview is of.
#[derive(Clone, PartialEq)]
pub struct PreviewQuestion {
    pub content: TabContent,
    pub request: PreviewRequest,
}

impl PreviewQuestion {
    /// Whether the two are of the same file, however finely each is drawn.
    fn is_of_same_file(&self, other: &Self) -> bool {
        self.content == other.content
            && self.request.export == other.request.export
            && self.request.medium == other.request.medium
    }

    /// Whether the answer to this is as good as that to the other.
    fn serves_for(&self, other: &Self) -> bool {
        let is_true_picture = !self.request.is_draft || !self.request.has_quicker_draft();
        let is_as_fine = is_true_picture && self.request.shown_size == other.request.shown_size;
        self.is_of_same_file(other) && (other.request.is_draft || is_as_fine)
    }
}

/// Asks the workspace for previews, and holds the last that came.
///
/// The sheet tells it in every pass what is wanted, and it asks only if that has changed. A new question cancels the
/// one before, and is answered first with a draft if the file is large. While things move there are only drafts, and
/// each waits for the last to come, or none ever would.
#[derive(Default)]
pub struct Previewer {
    wanted: Option<PreviewQuestion>,
    asked: Option<PreviewQuestion>,
    /// The number of the last question. An answer to any other is dropped.
    serial: u64,
    is_waiting: bool,
    answer: Option<(PreviewQuestion, Result<ExportPreview, String>)>,
    /// The picture of the answer, once it has been shown.
    texture: Option<TextureHandle>,
    checks: Option<TextureHandle>,
}

impl Previewer {
    /// Asks for this preview, unless that has been done. It is a draft while things are moving.
    pub fn want(&mut self, mut question: PreviewQuestion, requests: &mut Requests) {
        if self.answer.as_ref().is_some_and(|(old, _)| old.content.tab != question.content.tab) {
            self.answer = None;
        }
        let is_moving = question.request.is_draft;
        let is_answered = self.answer.as_ref().is_some_and(|(old, _)| old.is_of_same_file(&question));
        question.request.is_draft |= !is_answered && question.request.has_quicker_draft();
        let is_asked = self.asked.as_ref().is_some_and(|asked| asked.serves_for(&question));
        let awaits_draft = self.is_waiting && self.asked.as_ref().is_some_and(|asked| asked.request.is_draft);
        let must_wait = is_moving && awaits_draft;
        if !is_asked && !must_wait {
            self.serial += 1;
            self.is_waiting = true;
            let request = Box::new(question.request.clone());
            requests.command(Command::PreviewExport {
                tab: question.content.tab,
                serial: self.serial,
                request,
            });
            self.asked = Some(question.clone());
        }
        self.wanted = Some(question);
    }

    /// Stops the work on a preview, and lets go of the last.
    pub fn stop(&mut self, requests: &mut Requests) {
        if self.is_waiting {
            requests.command(Command::StopExportPreview);
        }
        *self = Self { serial: self.serial, ..Self::default() };
    }

    pub fn receive(&mut self, serial: u64, outcome: Result<ExportPreview, String>) {
        if serial == self.serial
            && let Some(asked) = &self.asked
        {
            self.answer = Some((asked.clone(), outcome));
            self.texture = None;
            self.is_waiting = false;
        }
    }

    /// The last answer, if it is of the file that is wanted now.
    pub fn current(&self) -> Option<&Result<ExportPreview, String>> {
        let (question, outcome) = self.answer.as_ref()?;
        self.wanted.as_ref()?.is_of_same_file(question).then_some(outcome)
    }

    /// The last preview that came, and what it is of, even if that is no longer wanted.
    pub fn latest(&self) -> Option<(&PreviewRequest, &ExportPreview)> {
        let (question, outcome) = self.answer.as_ref()?;
        Some((&question.request, outcome.as_ref().ok()?))
    }

    /// Paints the latest preview over `place`, if there is one. If that has another shape, its middle fills the place.
    pub fn paint(&mut self, painter: &Painter, place: Rect) {
        let Some((PreviewQuestion { request, content }, Ok(preview))) = &self.answer else { return };
        // A warp leaves the surroundings of a photo clear.
        let may_be_clear = request.export.is_transparent || content.photo.is_some();
        if may_be_clear && request.medium.has_alpha() {
            let checks = self.checks.get_or_insert_with(|| checks(painter.ctx()));
            let repeats = Rect::from_min_size(Pos2::ZERO, place.size() / (2.0 * CHECK_POINTS));
            painter.image(checks.id(), place, repeats, Color32::WHITE);
        } else {
            painter.rect_filled(place, 0, Color32::BLACK);
        }
        let texture = self.texture.get_or_insert_with(|| texture_of(painter.ctx(), preview));
        let stretch = place.size() / texture.resolution_vec2();
        let shown = Rect::from_center_size(pos2(0.5, 0.5), stretch / stretch.max_elem());
        painter.image(texture.id(), place, shown, Color32::WHITE);
    }
}

fn texture_of(context: &Context, preview: &ExportPreview) -> TextureHandle {
    let size = preview.picture.size.map(|side| side as usize);
    let picture = ColorImage::from_rgba_unmultiplied(size, preview.picture.pixels.as_flattened());
    // A small file shows its pixels on the canvas, and a large one must not shimmer in the sheet.
    let options = TextureOptions {
        magnification: TextureFilter::Nearest,
        mipmap_mode: Some(TextureFilter::Linear),
        ..TextureOptions::LINEAR
    };
    context.load_texture("export preview", picture, options)
}

fn checks(context: &Context) -> TextureHandle {
    let greys = [150, 110, 110, 150].map(Color32::from_gray);
    let options = TextureOptions { wrap_mode: TextureWrapMode::Repeat, ..TextureOptions::NEAREST };
    context.load_texture("transparency", ColorImage::new([2, 2], greys.into()), options)
}
