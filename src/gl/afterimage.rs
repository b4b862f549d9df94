//! A picture that follows another with a lag, so that nothing in it can flash.

use std::time::Instant;

use anyhow::Result;

use super::{CanvasShader, Gl, Texture};

/// The time in which the afterimage makes two thirds of a change.
const LAG_SECONDS: f32 = 0.25;
/// This long after the last change, under a thousandth of it is left, and the afterimage jumps to the picture.
const SETTLING_SECONDS: f32 = 7.0 * LAG_SECONDS;

/// A moving average of a picture, which the window shows in its place while flashing is damped.
///
/// Call `note_change` whenever the picture is drawn anew, and `follow` in each frame until it has arrived.
pub struct Afterimage {
    /// It holds half floats, since bytes would stop short of their goal.
    texture: Texture,
    /// When it was last moved on, unless it had arrived by then.
    last_step: Option<Instant>,
    last_change: Instant,
    /// Nothing has been drawn into the texture yet.
    is_blank: bool,
}

impl Afterimage {
    pub fn new(gl: &Gl, size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            texture: Texture::of_half_floats(gl, size)?,
            last_step: None,
            last_change: Instant::now(),
            is_blank: true,
        })
    }

    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    pub fn note_change(&mut self) {
        self.last_change = Instant::now();
    }

    /// Moves towards the picture. Returns whether there is further to go.
    pub fn follow(&mut self, picture: &Texture, canvas: &CanvasShader) -> Result<bool> {
        let is_moving = self.last_change.elapsed().as_secs_f32() < SETTLING_SECONDS;
        let seconds = self.last_step.map_or(0.0, |last| last.elapsed().as_secs_f32());
        let share = if self.is_blank || !is_moving { 1.0 } else { 1.0 - (-seconds / LAG_SECONDS).exp() };
        self.last_step = is_moving.then(Instant::now);
        self.is_blank = false;
        canvas.draw_onto(picture, &self.texture, share)?;
        Ok(is_moving)
    }
}
