//! What every kind of stage provides.

use super::plan::OperationKind;
use super::planner::PassPlanner;
use super::setting::HasSettings;

/// What all stages of one kind have in common.
pub struct StageKind {
    /// The name in look files and for `--set`.
    pub name: &'static str,
    /// The name in the panel.
    pub title: &'static str,
    /// One line of help.
    pub about: &'static str,
    /// The stage's functions for each pixel.
    pub operations: &'static [&'static OperationKind],
    /// The OpenCL source of those functions.
    pub source: &'static str,
}

/// What a stage does, given its settings.
///
/// An effect never touches pixels. It describes its work to a `PassPlanner`, so that one description serves both
/// renderers. Its first setting is its main control, which the panel shows while the stage is on.
pub trait Effect: HasSettings {
    fn kind(&self) -> &'static StageKind;

    /// Adds the stage's work to the plan. `mix` is the share of its result that shows, and is 0 only while it moves.
    fn plan(&self, mix: f32, planner: &mut PassPlanner);

    /// Whether the setting with this key has any effect, as the others stand.
    fn reads(&self, _key: &str) -> bool {
        true
    }

    /// Whether the setting with this key is so rarely needed that the panel folds it away.
    fn is_rare(&self, _key: &str) -> bool {
        false
    }

    /// Brings the other settings into line after the user has changed this one in the panel.
    fn adjust(&mut self, _key: &str) {}

    /// Whether the stage is applied to photos as well as to cells.
    fn suits_photos(&self) -> bool {
        true
    }

    /// Whether the stage is applied to cells.
    fn suits_cells(&self) -> bool {
        true
    }

    /// Whether the stage's result moves with the clock.
    fn is_animated(&self) -> bool {
        false
    }

    /// Whether lines one pixel wide would come out of the stage broken.
    fn breaks_lines(&self) -> bool {
        false
    }

    /// For how many steps a picture lingers in the stage.
    fn echo_steps(&self) -> u32 {
        0
    }
}
