//! A picture that follows another with a lag, so that nothing in it can flash.

use std::time::Instant;

use anyhow::Result;

use super::{Canvas, Gl, Texture};

/// The seconds in which it makes two thirds of a change.
const LAG: f32 = 0.25;

pub struct Afterimage {
    /// Of half floats, since bytes would stop short of their goal.
    texture: Texture,
    /// When it was last moved on, unless it had arrived by then.
    last_step: Option<Instant>,
    last_change: Instant,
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
    pub fn follow(&mut self, picture: &Texture, canvas: &Canvas) -> Result<bool> {
        let is_moving = self.last_change.elapsed().as_secs_f32() < 7.0 * LAG;
        let last_step = std::mem::replace(&mut self.last_step, is_moving.then(Instant::now));
        let seconds = last_step.map_or(0.0, |last| last.elapsed().as_secs_f32());
        let share =
            if std::mem::take(&mut self.is_blank) || !is_moving { 1.0 } else { 1.0 - (-seconds / LAG).exp() };
        canvas.draw_onto(picture, &self.texture, share)?;
        Ok(is_moving)
    }
}
