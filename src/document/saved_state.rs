//! What a document was when it was last opened or saved, apart from its cells, whose history knows that itself.

use super::{Recording, View};
use crate::render::stack::Movement;
use crate::render::{Look, motion};
use crate::sim::FilmPacing;

/// Something that a pattern file cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Rule,
    Grid,
    /// Changes to the look of a project.
    Look,
    Keys,
    Recording,
}

impl Loss {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rule => "the rule",
            Self::Grid => "the grid",
            Self::Look => "the look",
            Self::Keys => "the keyframes",
            Self::Recording => "the recording",
        }
    }
}

/// The look and the recording against which later ones count as unsaved work.
#[derive(Clone)]
pub struct SavedState {
    look: Look,
    has_filters: bool,
    pacing: Option<FilmPacing>,
    recording: Option<Recording>,
}

impl SavedState {
    pub fn new(view: &View, recording: Option<&Recording>) -> Self {
        Self {
            look: view.look.clone(),
            has_filters: view.has_filters,
            pacing: view.pacing(),
            recording: recording.cloned(),
        }
    }

    pub fn has_look_of(&self, view: &View) -> bool {
        self.look == view.look && self.has_filters == view.has_filters
    }

    /// Whether there is unsaved work. Any change of look is an edit of a project. Elsewhere looks are only tried on,
    /// and just their keyframes are work.
    pub fn differs_from(&self, view: &View, recording: Option<&Recording>, is_project: bool) -> bool {
        let has_new_look = if is_project {
            // The start and the speed decide which cells each keyframe meets.
            let is_retimed = motion::keyframe_count(&view.look) > 0 && self.pacing != view.pacing();
            is_retimed || !self.has_look_of(view)
        } else {
            !keys_of(&self.look).eq(keys_of(&view.look)) || self.look.later_looks != view.look.later_looks
        };
        has_new_look || self.recording.as_ref() != recording
    }
}

/// The numbers of a look that the user has keyed, each with its name.
pub fn keys_of(look: &Look) -> impl Iterator<Item = (&String, &Movement)> {
    let tracks = look.motion.iter().chain(look.stages.iter().flat_map(|stage| &stage.motion));
    tracks.filter(|(_, movement)| matches!(movement, Movement::Keys(_)))
}
