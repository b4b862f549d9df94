//! What a show takes of the desktop.

use anyhow::{Context as _, Result};
use winit::event_loop::ActiveEventLoop;
use winit::window::Fullscreen;

use super::projector::Projector;
use super::screen_saver::ScreenSaverHold;
use crate::gl::GlWindow;
use crate::ui::ShowPlace;

/// The screen of a show: the first window made full screen, or a projector's window. Either way the screen saver is held off.
///
/// The event loop calls `follow` with the place of the show that is under way. So however a show ends, the desktop is
/// left as it was found.
#[derive(Default)]
pub struct ShowScreen {
    place: Option<ShowPlace>,
    /// It is taken away as soon as it is closed or fails, which is before the show has ended.
    pub projector: Option<Projector>,
    screen_saver: Option<ScreenSaverHold>,
    /// Whether the first window filled the screen before the show began, so that it still does afterwards.
    was_full_screen: bool,
}

impl ShowScreen {
    pub fn is_in_use(&self) -> bool {
        self.place.is_some()
    }

    /// Gives back what the last show took, and takes what a show at `place` needs. A failure is not tried again.
    pub fn follow(
        &mut self,
        place: Option<ShowPlace>,
        event_loop: &ActiveEventLoop,
        first: &GlWindow,
    ) -> Result<()> {
        if place == self.place {
            return Ok(());
        }
        if self.place == Some(ShowPlace::FullScreen) && !self.was_full_screen {
            first.window.set_fullscreen(None);
        }
        *self = Self { place, ..Self::default() };
        match place {
            None => return Ok(()),
            Some(ShowPlace::FullScreen) => {
                self.was_full_screen = first.window.fullscreen().is_some();
                first.window.set_fullscreen(Some(Fullscreen::Borderless(None)));
            }
            Some(ShowPlace::Projector) => {
                let projector =
                    Projector::open(event_loop, first).context("the projector's window cannot open")?;
                self.projector = Some(projector);
            }
        }
        self.screen_saver = Some(ScreenSaverHold::start());
        Ok(())
    }
}
