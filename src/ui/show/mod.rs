//! A show as it is seen: the camera drifts, the looks change, and nothing covers the picture.

mod drift;
mod programme;
mod show_mode;

use crate::render::Look;
pub use show_mode::ShowMode;

/// Where the audience sees a show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShowPlace {
    /// In the window, which fills the screen and hides its panels.
    #[default]
    FullScreen,
    /// In a second window, while the first keeps its panels.
    Projector,
}

/// How a show is to run. What is `None` is as it was last chosen in the dialog.
#[derive(Clone, Debug, Default)]
pub struct ShowOptions {
    pub place: ShowPlace,
    /// If this is empty, the tab's own look stays throughout.
    pub looks: Option<Vec<Look>>,
    pub seconds_a_look: Option<u32>,
}
