//! Writes a picture or a film. Frames are paced by generation and never by the clock, so the window and
//! `render` write the same file.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::frames::{LeadIn, draw_frame};
use super::svg;
use crate::document::{Document, Photo};
use crate::engine::{Backend, Cancel};
use crate::frame::Frame;
use crate::life::Rect;
use crate::media::{Medium, Reel};
use crate::picture::{Place, Size, Viewport};
use crate::render::stages::warp::Warp;
use crate::render::{Chain, Lens, Look};
use crate::sim::{Player, Replay};

/// What is exported. It is a copy, so the document may change meanwhile.
pub enum Subject {
    /// The way to the first frame's generation. Ages and trails need the steps before it.
    Cells(Box<Replay>),
    Photo(Photo),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    pub path: PathBuf,
    pub look: Look,
    pub size: Size,
    pub framed: Framed,
    pub frames: u32,
    /// Generations from one frame to the next.
    pub step: u64,
    pub frames_a_second: u16,
    /// The clock at the first frame, for a spin and for the user's kernels.
    pub seconds: f64,
}

/// Which cells an export shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framed {
    /// All that live in any frame.
    Whole,
    /// These, with no margin.
    Area(Rect),
    /// All that this view shows.
    View(Viewport),
}

impl Export {
    pub const USUAL_SIZE: Size = [1920, 1080];
    pub const USUAL_FRAMES: u32 = 120;
    pub const USUAL_FRAMES_A_SECOND: u16 = 30;
    pub const MOST_FRAMES: u32 = 1_000_000;
    pub const MOST_FRAMES_A_SECOND: u16 = 240;

    pub fn still(path: PathBuf, look: Look, size: Size) -> Self {
        Self {
            path,
            look,
            size,
            framed: Framed::Whole,
            frames: 1,
            step: 1,
            frames_a_second: Self::USUAL_FRAMES_A_SECOND,
            seconds: 0.0,
        }
    }

    /// A photo, or cells from so many generations after the document's present one.
    pub fn subject(&self, document: &Document, generations: u128) -> Result<Subject> {
        if let Some(photo) = document.photo() {
            return Ok(Subject::Photo(photo.clone()));
        }
        let timeline = document.simulation().context("there is nothing to export")?.timeline();
        let replay = timeline.replay_to(timeline.history().now(), self.lead_in_generations());
        Ok(Subject::Cells(Box::new(replay.then_run(generations))))
    }

    /// `progress` hears the share that is done.
    pub fn write(
        &self,
        subject: Subject,
        backend: &Backend,
        cancel: &Cancel,
        progress: &dyn Fn(f32),
    ) -> Result<()> {
        match subject {
            Subject::Cells(replay) => self.of_cells(*replay, backend, cancel, progress),
            Subject::Photo(photo) => super::photos::write(self, &photo, backend, cancel, progress),
        }
    }

    fn of_cells(
        &self,
        replay: Replay,
        backend: &Backend,
        cancel: &Cancel,
        progress: &dyn Fn(f32),
    ) -> Result<()> {
        let mut reel = self.reel()?;
        let (pace, first) = (u128::from(self.step.max(1)), replay.generations());
        let lead_in = (first / pace).min(self.look.memory_steps().into());
        let (mut player, mut chain) = (Player::new(replay, backend)?, Chain::new(backend.compute.as_ref())?);
        play(&mut player, first - lead_in * pace, cancel)?;
        let view = self
            .view(&mut player, lead_in * pace, cancel)?
            .on_lattice(player.universe().rule().transition.is_hexagonal());
        if Medium::of(&self.path)? == Medium::Svg {
            let picture = svg::Picture { look: &self.look, view, has_background: true };
            return picture.save(&self.path, &mut player, lead_in as u32, pace, cancel);
        }
        let lens = |player: &mut Player, frame: u32| {
            let seconds = self.seconds + f64::from(frame) / f64::from(self.frames_a_second);
            Lens::new(&self.look, &view, player.universe().rule(), seconds).without_edge()
        };
        // A step of the lead-in is not drawn, and takes a small part of a frame's time.
        let share = |steps: u32, frames: u32| {
            (steps as f32 + 10.0 * frames as f32) / (lead_in as f32 + 10.0 * self.frames as f32)
        };

        let (look, steps) = (&self.look, lead_in as u32);
        LeadIn { look, lens: &lens(&mut player, 0), steps, pace }.play(
            &mut player,
            &mut chain,
            cancel,
            |step| {
                progress(share(step, 0));
                Ok(())
            },
        )?;
        reel.notes = vec![
            ("Rule", player.universe().rule().to_string()),
            ("Generation", player.universe().generation().0.to_string()),
        ];
        let mut number = 0;
        reel.save(&self.path, &mut || {
            progress(share(steps, number));
            play(&mut player, if number > 0 { self.step.into() } else { 0 }, cancel)?;
            let (lens, stepped) = (lens(&mut player, number), number > 0 && self.step > 0);
            number += 1;
            Frame::image_of(|frame| draw_frame(player.universe(), look, &lens, stepped, &mut chain, frame))
        })
    }

    /// How many generations before the first frame matter to it.
    fn lead_in_generations(&self) -> u128 {
        u128::from(self.step.max(1)).saturating_mul(self.look.memory_steps().into())
    }

    /// Finds what is wrong before any work is done.
    fn reel(&self) -> Result<Reel<'_>> {
        let Self { size, frames, frames_a_second, ref look, .. } = *self;
        let reel = Reel::new(size, frames, frames_a_second, look);
        reel.check(&self.path)?;
        Ok(reel)
    }

    /// The first frame is `ahead` generations on from the player.
    fn view(&self, player: &mut Player, ahead: u128, cancel: &Cancel) -> Result<Viewport> {
        const CLOSEST_FIT: f64 = 64.0;
        let fitted = |area: Rect, closest: f64| {
            Viewport::fitted(self.size, [area.left, area.top], [area.right, area.bottom], closest)
        };
        let filling = |centre: [Place; 2], cells: [f64; 2]| {
            let zoom = (f64::from(self.size[0]) / cells[0]).min(f64::from(self.size[1]) / cells[1]);
            Viewport { size: self.size, centre, zoom: zoom.max(Viewport::FARTHEST_ZOOM), is_hexagonal: false }
        };
        let exactly =
            |area: Rect| filling(fitted(area, 1.0).centre, [area.width() as f64, area.height() as f64]);
        match (self.framed, player.universe().rule().topology.grid()) {
            (Framed::View(view), _) => Ok(Viewport {
                is_hexagonal: view.is_hexagonal,
                ..filling(view.centre, view.size.map(|side| f64::from(side) / view.zoom))
            }),
            (Framed::Area(area), _) => Ok(exactly(area)),
            (Framed::Whole, Some(grid))
                if self.look.active::<Warp>().next().is_some_and(Warp::wraps_a_map) =>
            {
                Ok(fitted(grid, Viewport::CLOSEST_ZOOM))
            }
            (Framed::Whole, Some(grid)) if is_lively(grid, player.universe().stats()?.bounds) => {
                Ok(exactly(grid))
            }
            (Framed::Whole, _) => {
                let mut scout = player.fork()?;
                let mut reach: Option<Rect> = None;
                for frame in 0..self.frames {
                    play(&mut scout, if frame > 0 { self.step.into() } else { ahead }, cancel)?;
                    reach = reach.into_iter().chain(scout.universe().stats()?.bounds).reduce(Rect::union);
                }
                Ok(reach.map_or(Viewport::new(self.size), |reach| fitted(reach.grown(2), CLOSEST_FIT)))
            }
        }
    }
}

/// Whether cells would not be lost in a picture of their whole grid.
fn is_lively(grid: Rect, cells: Option<Rect>) -> bool {
    grid.width().max(grid.height()) <= 256 || cells.is_none_or(|cells| cells.area() >= grid.area() / 4.0)
}

fn play(player: &mut Player, generations: u128, cancel: &Cancel) -> Result<()> {
    player.play(generations, cancel)?;
    ensure!(!cancel.is_set(), "the export was cancelled");
    Ok(())
}
