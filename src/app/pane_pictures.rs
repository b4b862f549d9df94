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
use crate::workspace::{MAX_PANES, PROJECTOR_PANE, Worker};

/// How long the picture in one look fades into that in the next.
const FADE: Duration = Duration::from_millis(280);
const FADE_IN_A_SHOW: Duration = Duration::from_millis(1200);

/// The texture of one pane, and what is known of the picture in it.
struct PanePicture {
    presenter: Presenter,
    /// What the worker was last asked to draw. It is `None` for a pane that is not on screen.
    framing: Option<Framing>,
    /// The pane's top left corner in the window, in pixels.
    corner: [u32; 2],
    /// Whether the worker holds this pane's frame.
    is_lent: bool,
    /// Whether the picture has been drawn since its pane came on screen.
    is_drawn: bool,
    frames: Meter,
    /// The tab in the last frame, and the count of its fades.
    shown: Option<(DocumentId, u32)>,
    /// The picture in the look before, and when it began to fade.
    fading: Option<(Texture, Instant)>,
    /// What is shown in the picture's place while flashing is damped.
    afterimage: Option<Afterimage>,
}

impl PanePicture {
    /// Counts a frame that has been drawn, and starts a fade if its look is new. The presenter must still hold the
    /// picture before it.
    fn note_new_frame(&mut self, shown: &Shown) {
        let starts_fade = self.shown.is_some_and(|(tab, fades)| tab == shown.tab && fades < shown.fades);
        self.shown = Some((shown.tab, shown.fades));
        if starts_fade {
            self.fading = self.copy_for_fade().map(|old| (old, Instant::now()));
        }
        self.is_drawn = true;
        if let Some(afterimage) = &mut self.afterimage {
            afterimage.note_change();
        }
        self.frames.add(1, Instant::now());
    }

    /// A copy of the present picture. There is none while an afterimage is shown in its place.
    fn copy_for_fade(&self) -> Option<Texture> {
        if self.afterimage.is_some() {
            return None;
        }
        let (texture, size) = self.presenter.picture()?;
        // A fade is only a nicety, so one that there is no room for is left out.
        texture.copy(size).ok()
    }

    fn fade_time(&self) -> Duration {
        let is_in_show = self.framing.as_ref().is_some_and(|framing| framing.drifts);
        if is_in_show { FADE_IN_A_SHOW } else { FADE }
    }

    /// Draws the picture into the current window, under what is left of the one that is fading.
    fn draw(&self, canvas: &CanvasShader, window_height: u32) {
        let Some((texture, size)) = self.presenter.picture().filter(|_| self.is_drawn) else { return };
        let [left, top] = self.corner.map(|pixels| pixels as i32);
        // GL counts rows from the bottom.
        let corner = [left, window_height as i32 - top - size[1] as i32];
        canvas.draw(self.afterimage.as_ref().map_or(texture, Afterimage::texture), size, corner, 1.0);
        if let Some((old, start)) = &self.fading
            && old.size == size
        {
            canvas.draw(old, size, corner, 1.0 - start.elapsed().div_duration_f32(self.fade_time()));
        }
    }

    /// Frees all that a pane holds which has left the screen. No frame may be lent.
    fn free(&mut self) {
        self.presenter.free();
        self.is_drawn = false;
        self.shown = None;
        self.fading = None;
    }
}

/// A change from one path to a slower one, of which the window tells the user.
pub struct StepDown {
    pub from: Path,
    pub to: Path,
    /// `None` if the whole device failed, of which the worker tells the user.
    pub error: Option<anyhow::Error>,
}

/// The pictures of all the panes, on their way between the worker and the screen.
///
/// `request_frames` lends the worker a frame for each pane, and `take_back` receives it when it has been drawn. A
/// pane has at most one frame out at a time. If lending or taking back fails, the pane steps down to the next path,
/// and only the failure of the last path is an error.
pub struct PanePictures {
    panes: Vec<PanePicture>,
    gl: Gl,
    canvas: CanvasShader,
    /// Whether the worker has given up the OpenCL device, so that each pane must step down before it lends again.
    has_left_device: bool,
    steps_down: Vec<StepDown>,
}

impl PanePictures {
    pub fn new(gl: &Gl, choice: &PathChoice) -> Result<Self> {
        let picture = |_| {
            let presenter = Presenter::new(gl, choice)?;
            Ok(PanePicture {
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
        let panes = (0..MAX_PANES).map(picture).collect::<Result<_>>()?;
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

    /// Tells the worker what each pane of the first window shows, given with the pane's corner, and what a projector
    /// does. The worker always holds a frame for each pane on screen, and draws into it when something has changed.
    pub fn request_frames(
        &mut self,
        worker: &Worker,
        framings: Vec<(Framing, [u32; 2])>,
        projector: Option<Framing>,
    ) -> Result<()> {
        let mut framings: Vec<_> = framings.into_iter().map(Some).collect();
        framings.resize(MAX_PANES, None);
        framings[PROJECTOR_PANE] = projector.map(|framing| (framing, [0; 2]));
        let mut frames = Vec::new();
        for (index, placed) in framings.into_iter().enumerate() {
            let (framing, corner) = placed.unzip();
            if let Some(framing) = &framing
                && !self.panes[index].is_lent
            {
                frames.push((index, self.frame_to_lend(index, framing.view.size)?));
                self.panes[index].is_lent = true;
            }
            let pane = &mut self.panes[index];
            pane.corner = corner.unwrap_or_default();
            pane.is_drawn &= framing.is_some();
            if pane.framing != framing {
                if framing.is_none() && !pane.is_lent {
                    pane.free();
                }
                pane.framing = framing.clone();
                worker.frame(index, framing);
            }
        }
        if !frames.is_empty() {
            worker.lend(frames);
        }
        Ok(())
    }

    /// Receives a pane's frame from the worker. `shown` is what the frame holds, if it was drawn.
    pub fn take_back(&mut self, index: usize, frame: Frame, shown: Option<&Shown>) -> Result<()> {
        let pane = &mut self.panes[index];
        pane.is_lent = false;
        if let Some(shown) = shown {
            if !pane.is_drawn && index == 0 {
                log::info!("first frame");
            }
            pane.note_new_frame(shown);
        }
        let outcome = pane.presenter.take_back(frame, shown.map(|shown| shown.view.size));
        if pane.framing.is_none() {
            pane.free();
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(error) => self.step_down_after(index, error),
        }
    }

    /// Fills the window with the backdrop. It comes first in a frame.
    pub fn clear(&self, backdrop: [u8; 3]) {
        self.canvas.clear(backdrop);
    }

    /// Moves each pane's afterimage towards its picture, or drops it unless `damps`. It comes before `draw`.
    /// Returns whether an afterimage is still on its way.
    pub fn damp_flashing(&mut self, damps: bool) -> Result<bool> {
        let mut is_moving = false;
        for pane in &mut self.panes {
            let old = pane.afterimage.take();
            let Some((texture, size)) = pane.presenter.picture().filter(|_| pane.is_drawn && damps) else {
                continue;
            };
            let mut afterimage = match old.filter(|old| old.texture().size == size) {
                Some(afterimage) => afterimage,
                None => Afterimage::new(&self.gl, size)?,
            };
            is_moving |= afterimage.follow(texture, &self.canvas)?;
            pane.afterimage = Some(afterimage);
        }
        Ok(is_moving)
    }

    /// Draws the panes of the first window.
    pub fn draw(&self, window_height: u32) {
        for pane in &self.panes[..PROJECTOR_PANE] {
            pane.draw(&self.canvas, window_height);
        }
    }

    /// Fills a projector's window, which must be the current one.
    pub fn draw_projector(&self, window_height: u32) {
        self.canvas.clear([0; 3]);
        self.panes[PROJECTOR_PANE].draw(&self.canvas, window_height);
    }

    /// Ends the fades whose time is up. Returns whether any is still under way.
    pub fn end_old_fades(&mut self) -> bool {
        for pane in &mut self.panes {
            if pane.fading.as_ref().is_some_and(|(_, start)| start.elapsed() >= pane.fade_time()) {
                pane.fading = None;
            }
        }
        self.panes.iter().any(|pane| pane.fading.is_some())
    }

    /// A frame for a pane that has none out, from the first path that can give one.
    fn frame_to_lend(&mut self, index: usize, size: Size) -> Result<Frame> {
        loop {
            if self.has_left_device
                && let Some(step) = self.step_down(index)
            {
                self.steps_down.push(step);
                continue;
            }
            match self.panes[index].presenter.lend(size) {
                Ok(frame) => return Ok(frame),
                Err(error) => self.step_down_after(index, error)?,
            }
        }
    }

    /// Moves a pane to the next path because of `error`, which is returned if there is no path left.
    fn step_down_after(&mut self, index: usize, error: anyhow::Error) -> Result<()> {
        let Some(step) = self.step_down(index) else { return Err(error) };
        self.steps_down.push(StepDown { error: Some(error), ..step });
        Ok(())
    }

    /// Moves a pane to the next path, if there is one.
    fn step_down(&mut self, index: usize) -> Option<StepDown> {
        let pane = &mut self.panes[index];
        let from = pane.presenter.path();
        let had_next_path = pane.presenter.step_down();
        if !had_next_path {
            return None;
        }
        // The framing is then sent to the worker again, which has the picture drawn again.
        pane.framing = None;
        Some(StepDown { from, to: pane.presenter.path(), error: None })
    }
}
