//! A document as a forum's post, and the view that a post asks for.

use anyhow::{Context as _, Result};

use super::Document;
use crate::document::clipboard::check_copy_size;
use crate::document::reshape;
use crate::document::viewer_view::{self, ViewerFrame};
use crate::formats::life_viewer::{Label, ViewerSettings};
use crate::formats::{self, PatternFile, Reading};
use crate::life::{Generation, Point, Rect, Selection, Topology};

/// LifeViewer's grid holds cells up to about this far from the origin.
const VIEWER_REACH: i64 = 2000;

impl Document {
    /// As `of_pattern`, for a file whose LifeViewer script may be followed.
    pub fn of_reading(Reading { pattern, viewer_middle, .. }: Reading) -> Self {
        Self { viewer_middle, ..Self::of_pattern(pattern) }
    }

    /// Gives a document that has just been read the view and the playback of its LifeViewer script. Returns a remark
    /// on the commands that were left out.
    pub fn follow_viewer_script(&mut self) -> Option<String> {
        let middle = self.viewer_middle.take()?;
        let start = self.start().ok()?;
        let frame = ViewerFrame { middle, bounds: start.expected_stats().bounds };
        let settings = ViewerSettings::of(self.comments());
        let stop = settings.stop.map(|generations| start.generation.after(generations.into()));
        let mut view = self.view.clone();
        let left_out = viewer_view::follow(&mut view, settings, frame, &start.rule.transition);
        self.set_view(view);
        self.if_cells(|simulation| simulation.stop_at(stop));
        (!left_out.is_empty()).then(|| {
            format!(
                "these commands for LifeViewer have no effect here, and stay in the comments: {}",
                left_out.join(", ")
            )
        })
    }

    /// The selection, or else all cells, as a post with the name, comments, labels and view. Also returns warnings.
    pub fn post(&mut self, selection: Option<Selection>) -> Result<(String, Vec<String>)> {
        let selection = selection.unwrap_or(Rect::EVERYWHERE.into());
        let universe = self.cells()?;
        let rule = universe.rule().clone();
        // Only a rule that alternates needs the generation, and LifeViewer's STOP counts from 0.
        let generation =
            Generation(if rule.transition.alternates() { universe.generation().0 % 2 } else { 0 });
        let cells = reshape::read(universe, &selection)?;
        check_copy_size(&cells)?;
        let bounds = cells.stats().bounds.context("there are no cells to copy")?;

        let is_unbounded = rule.topology == Topology::Unbounded;
        let is_far = is_unbounded && !Rect::centred(2 * VIEWER_REACH, 2 * VIEWER_REACH).encloses(bounds);
        // An even shift leaves triangles pointing as they did.
        let origin = if is_far {
            Point::new(bounds.middle().x & !1, bounds.middle().y & !1)
        } else {
            Point::default()
        };
        let middle =
            if is_unbounded { origin.offset(bounds.width() / 2, bounds.height() / 2) } else { origin };

        let comments = Label::kept_in(self.comments(), |cell| selection.contains(cell));
        let mut comments = Label::moved_in(&comments, |cell| cell.offset(-origin.x, -origin.y));
        if PatternFile::name_in(&comments).is_none()
            && let Some(title) = self.title()
        {
            comments.insert(0, format!("#N {title}"));
        }
        let comments = viewer_view::settings_of(&self.view, middle, &rule.transition).written_into(&comments);
        let cells = cells.translated(-origin.x, -origin.y).into();
        formats::post_of(&PatternFile { cells, rule, generation, comments })
    }
}
