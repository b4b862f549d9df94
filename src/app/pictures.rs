//! The textures of the panes: lends them to the worker, takes them back, and draws them.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::document::DocumentId;
use crate::drawing::{Framing, Shown};
use crate::frame::Frame;
use crate::gl::{Afterimage, CanvasShader, Gl, Texture};
use crate::picture::Size;
use crate::present::{Path, PathChoice, Presenter};
use crate::sim::Meter;
use crate::workspace::{MOST_PANES, Worker};

const FADE: Duration = Duration::from_millis(280);
const FADE_IN_A_SHOW: Duration = Duration::from_millis(1200);

struct Picture {
    presenter: Presenter,
    /// As the worker last heard it.
    framing: Option<Framing>,
    /// In the window, in pixels.
    corner: [u32; 2],
    is_lent: bool,
    /// It has been drawn since its pane came on screen.
    is_drawn: bool,
    frames: Meter,
    /// The tab in the last frame, and the count of its fades.
    shown: Option<(DocumentId, u32)>,
    /// The picture in the look before, and when it began to fade.
    fading: Option<(Texture, Instant)>,
    /// It is shown in the picture's place while flashing is damped.
    afterimage: Option<Afterimage>,
}

/// A path that was given up.
pub struct StepDown {
    pub from: Path,
    pub to: Path,
    /// `None` if the whole device failed, of which the worker tells the user.
    pub error: Option<anyhow::Error>,
}

pub struct Pictures {
    panes: Vec<Picture>,
    gl: Gl,
    canvas: CanvasShader,
    has_left_device: bool,
    steps_down: Vec<StepDown>,
}

impl Pictures {
    pub fn new(gl: &Gl, choice: &PathChoice) -> Result<Self> {
        let picture = |_| {
            let presenter = Presenter::new(gl, choice)?;
            Ok(Picture {
                presenter,
                framing: None,
                corner: [0; 2],
                is_lent: false,
                is_drawn: false,
                shown: None,
                fading: None,
                afterimage: None,
                frames: Meter::new(Instant::now()),
            })
        };
        let panes = (0..MOST_PANES).map(picture).collect::<Result<_>>()?;
        Ok(Self {
            panes,
            gl: gl.clone(),
            canvas: CanvasShader::new(gl)?,
            has_left_device: false,
            steps_down: Vec::new(),
        })
    }

    pub fn frames_per_second(&self, pane: usize) -> f64 {
        self.panes[pane].frames.rate()
    }

    pub fn leave_device(&mut self) {
        self.has_left_device = true;
    }

    pub fn take_steps_down(&mut self) -> Vec<StepDown> {
        std::mem::take(&mut self.steps_down)
    }

    /// The worker always holds a frame for each pane, and draws into it when something has changed.
    pub fn ask(&mut self, worker: &Worker, framings: Vec<(Framing, [u32; 2])>) -> Result<()> {
        let mut framings = framings.into_iter();
        for index in 0..MOST_PANES {
            let (framing, corner) = framings.next().unzip();
            if let Some(framing) = &framing {
                self.lend(worker, index, framing.view.size)?;
            }
            let pane = &mut self.panes[index];
            pane.corner = corner.unwrap_or_default();
            pane.is_drawn &= framing.is_some();
            if pane.framing != framing {
                pane.framing = framing.clone();
                worker.frame(index, framing);
            }
        }
        Ok(())
    }

    /// `shown` is what the frame holds, if it was drawn.
    pub fn take_back(&mut self, index: usize, frame: Frame, shown: Option<&Shown>) -> Result<()> {
        let pane = &mut self.panes[index];
        pane.is_lent = false;
        if let Some(shown) = shown {
            let last = pane.shown.replace((shown.tab, shown.fades));
            if last.is_some_and(|(tab, fades)| tab == shown.tab && fades < shown.fades) {
                // A fade is only a nicety, so one that there is no room for is left out.
                let old = pane
                    .presenter
                    .picture()
                    .filter(|_| pane.afterimage.is_none())
                    .and_then(|(texture, size)| texture.copy(size).ok());
                pane.fading = old.map(|old| (old, Instant::now()));
            }
            if !std::mem::replace(&mut pane.is_drawn, true) && index == 0 {
                log::info!("first frame");
            }
            pane.afterimage.iter_mut().for_each(Afterimage::note_change);
            pane.frames.add(1, Instant::now());
        }
        pane.presenter
            .take_back(frame, shown.map(|shown| shown.view.size))
            .or_else(|error| self.step_down(index, error))
    }

    /// Comes first in a frame.
    pub fn clear(&self, backdrop: [u8; 3]) {
        self.canvas.clear(backdrop);
    }

    /// Comes before `draw`. Returns whether an afterimage is still on its way.
    pub fn damp_flashing(&mut self, damps: bool) -> Result<bool> {
        let mut is_moving = false;
        for pane in &mut self.panes {
            let old = pane.afterimage.take();
            let Some((texture, size)) = pane.presenter.picture().filter(|_| pane.is_drawn && damps) else {
                continue;
            };
            let old = old.filter(|old| old.texture().size == size);
            let mut afterimage = old.map_or_else(|| Afterimage::new(&self.gl, size), Ok)?;
            is_moving |= afterimage.follow(texture, &self.canvas)?;
            pane.afterimage = Some(afterimage);
        }
        Ok(is_moving)
    }

    /// Returns whether a fade is under way.
    pub fn draw(&mut self, window_height: u32) -> bool {
        for pane in &mut self.panes {
            let fade = if pane.framing.as_ref().is_some_and(|framing| framing.drifts) {
                FADE_IN_A_SHOW
            } else {
                FADE
            };
            pane.fading.take_if(|(_, start)| start.elapsed() >= fade);
            let Some((texture, size)) = pane.presenter.picture().filter(|_| pane.is_drawn) else { continue };
            let [left, top] = pane.corner.map(|pixels| pixels as i32);
            let corner = [left, window_height as i32 - top - size[1] as i32];
            self.canvas.draw(
                pane.afterimage.as_ref().map_or(texture, Afterimage::texture),
                size,
                corner,
                1.0,
            );
            if let Some((old, start)) = pane.fading.as_ref().filter(|(old, _)| old.size == size) {
                self.canvas.draw(old, size, corner, 1.0 - start.elapsed().div_duration_f32(fade));
            }
        }
        self.panes.iter().any(|pane| pane.fading.is_some())
    }

    fn lend(&mut self, worker: &Worker, index: usize, size: Size) -> Result<()> {
        while !self.panes[index].is_lent {
            if self.has_left_device && self.take_next_path(index, None).is_ok() {
                continue;
            }
            match self.panes[index].presenter.lend(size) {
                Ok(frame) => {
                    worker.lend(index, frame);
                    self.panes[index].is_lent = true;
                }
                Err(error) => self.step_down(index, error)?,
            }
        }
        Ok(())
    }

    fn step_down(&mut self, index: usize, error: anyhow::Error) -> Result<()> {
        self.take_next_path(index, Some(error)).or_else(|error| error.map_or(Ok(()), Err))
    }

    /// Gives the error back if there is no path left.
    fn take_next_path(
        &mut self,
        index: usize,
        error: Option<anyhow::Error>,
    ) -> Result<(), Option<anyhow::Error>> {
        let pane = &mut self.panes[index];
        let from = pane.presenter.path();
        if !pane.presenter.step_down() {
            return Err(error);
        }
        // Sent again, the framing has the picture drawn again.
        pane.framing = None;
        self.steps_down.push(StepDown { from, to: pane.presenter.path(), error });
        Ok(())
    }
}
