//! What every kind of stage provides.

use super::plan::OperationKind;
use super::planner::Planner;
use super::setting::Settings;

pub struct Kind {
    /// As look files and `--set` spell it.
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    /// Its function for each pixel, with the OpenCL source of that.
    pub operation: Option<(&'static OperationKind, &'static str)>,
}

/// Its first setting is its main control, which the panel always shows.
pub trait Effect: Settings {
    fn kind(&self) -> &'static Kind;

    /// `mix` is 0 only while it moves.
    fn plan(&self, mix: f32, planner: &mut Planner);

    /// Whether this setting matters, as the others stand.
    fn reads(&self, _key: &str) -> bool {
        true
    }

    /// Follows a change that the user has made to this setting in the panel.
    fn adjust(&mut self, _key: &str) {}

    fn suits_photos(&self) -> bool {
        true
    }

    /// Whether it moves with the clock.
    fn is_animated(&self) -> bool {
        false
    }

    /// Whether lines one pixel wide would come out of it broken.
    fn breaks_lines(&self) -> bool {
        false
    }

    /// For how many steps a picture lingers in it.
    fn echo_steps(&self) -> u32 {
        0
    }
}
