//! The scene's thread. It steps in slices, and between two of them draws into a lent frame.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::pictures::Darkroom;
use super::worker::{Framing, Reply, Request, Shown};
use super::{Command, Event, Forecast, Opening, PictureEvent, Scene, Status, lens_of};
use crate::cl::Compute;
use crate::engine::{Backend, Kind, is_device_fault};
use crate::frame::Frame;
use crate::life::{Generation, Point, Rect};
use crate::render::Chain;

const FASTEST_FRAMES: Duration = Duration::from_micros(1_000_000 / 120);
/// While the engine has no time to spare, frames come at 60 a second if they are cheap, and just
/// over 30 if they are not.
const BUSY_FRAMES: [Duration; 2] = [Duration::from_micros(1_000_000 / 60), Duration::from_micros(32_500)];
const WORK_A_FRAME: u32 = 30;
/// A journey through history shows where it has got to only if it takes longer than this.
const UNSEEN_TRAVEL: Duration = Duration::from_millis(200);

pub struct Desk {
    scene: Scene,
    chain: Chain,
    darkroom: Darkroom,
    outbox: Sender<Reply>,
    has_replied: bool,
    framing: Option<Framing>,
    frame: Option<Frame>,
    /// The scene's revision and generation in the last frame; no revision once the framing has changed.
    drawn: (Option<u64>, Generation),
    status: Status,
    next_frame: Instant,
    last_at_rest: Instant,
    began: Instant,
}

impl Desk {
    pub fn new(
        backend: &Backend,
        opening: Opening,
        autosaves: Option<PathBuf>,
        outbox: Sender<Reply>,
    ) -> Result<Self> {
        let set_up = |backend: &Backend| -> Result<(Scene, Chain)> {
            Ok((Scene::new(backend, opening.clone())?, Chain::new(backend.compute.as_ref())?))
        };
        let (mut scene, chain) = match set_up(backend) {
            Err(error) if is_device_fault(&error) && backend.pinned != Some(Kind::OpenCl) => {
                let (mut scene, chain) = set_up(&backend.without_device())?;
                scene.announce_device_fault(&error, "");
                (scene, chain)
            }
            set_up => set_up?,
        };
        scene.keep_work(autosaves);
        log::debug!("the scene is set up");
        let now = Instant::now();
        Ok(Self {
            scene,
            chain,
            darkroom: Darkroom::default(),
            outbox,
            has_replied: false,
            framing: None,
            frame: None,
            drawn: Default::default(),
            status: Status::default(),
            next_frame: now,
            last_at_rest: now,
            began: now,
        })
    }

    pub fn serve(mut self, inbox: &Receiver<Request>, wake: &impl Fn()) {
        let mut next_work = Some(Instant::now());
        loop {
            let first = match next_work {
                Some(time) => inbox.recv_timeout(time.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                break;
            }
            for request in first.into_iter().chain(inbox.try_iter()) {
                match request {
                    Request::Command(command) => {
                        // What was on screen before a leap is no trail of what comes after it.
                        if matches!(command, Command::GoTo(_)) {
                            self.chain.forget();
                        }
                        self.scene.execute(command);
                    }
                    Request::Framing(framing) => (self.framing, self.drawn.0) = (Some(*framing), None),
                    Request::Lend(frame) => self.frame = Some(frame),
                }
            }
            next_work = self.work();
            if std::mem::take(&mut self.has_replied) {
                wake();
            }
        }
        if let Some(frame) = self.frame.take() {
            self.reply(Reply::Frame(frame, None));
        }
    }

    /// Returns when there will be more to do.
    fn work(&mut self) -> Option<Instant> {
        let next_slice = self.scene.tick();
        let now = Instant::now();
        if !self.scene.is_travelling() {
            self.last_at_rest = now;
        } else if now < self.last_at_rest + UNSEEN_TRAVEL {
            return next_slice;
        }
        if self.scene.has_just_left_device() {
            self.pass_on_events();
        }
        let has_drawn = self.wants_frame() && now >= self.next_frame;
        if has_drawn {
            self.draw();
        }
        self.preview();
        // Flat out, the window hears from the scene once a frame and not once a slice.
        if has_drawn || !self.scene.is_behind {
            let status = self.scene.status();
            if status != self.status {
                self.status = status.clone();
                self.reply(Reply::Status(Box::new(status)));
            }
        }
        self.pass_on_events();
        // A fault in drawing or counting may have started a journey.
        let next_slice = next_slice.or(self.scene.is_travelling().then_some(now));
        next_slice
            .into_iter()
            .chain(self.wants_frame().then_some(self.next_frame))
            .chain(self.darkroom.previews_due())
            .min()
    }

    fn pass_on_events(&mut self) {
        if let Some(warnings) = self.scene.universe().backend().compute.as_ref().map(Compute::take_warnings) {
            self.scene.warn(warnings);
        }
        for event in self.scene.take_events() {
            match event {
                Event::Replaced(_) => {
                    self.chain.forget();
                    self.drawn.0 = None;
                }
                Event::LeftDevice => (self.chain, self.drawn.0) = (Chain::native(), None),
                _ => {}
            }
            self.reply(Reply::Event(event));
        }
    }

    fn preview(&mut self) {
        let Some(framing) = &self.framing else { return };
        match self.darkroom.previews(&mut self.chain, &framing.look) {
            Ok(Some(previews)) => {
                self.reply(Reply::Event(Event::Picture(Box::new(PictureEvent::Previews(previews)))))
            }
            Ok(None) => {}
            Err(error) => self.scene.report(&error),
        }
    }

    fn wants_frame(&self) -> bool {
        let is_stale =
            |framing: &Framing| framing.look.is_animated() || self.drawn.0 != Some(self.scene.revision);
        self.frame.is_some() && self.framing.as_ref().is_some_and(is_stale)
    }

    fn draw(&mut self) {
        let (Some(mut frame), Some(framing)) = (self.frame.take(), self.framing.clone()) else { return };
        let has_device = self.scene.universe().backend().compute.is_some();
        if !frame.fits(framing.view.size) || !(has_device || matches!(frame, Frame::Host(_))) {
            return self.reply(Reply::Frame(frame, None));
        }
        let start = Instant::now();
        let shown = self.picture(&framing, &mut frame).inspect_err(|error| self.scene.report(error)).ok();
        log::trace!("drew generation {} in {:?}", self.scene.universe().generation().0, start.elapsed());
        self.drawn = (Some(self.scene.revision), self.scene.universe().generation());
        self.reply(Reply::Frame(frame, shown));
        self.darkroom.has_drawn(framing.previews);

        let interval = if self.scene.is_behind || framing.look.is_animated() {
            (WORK_A_FRAME * start.elapsed()).clamp(BUSY_FRAMES[0], BUSY_FRAMES[1])
        } else {
            FASTEST_FRAMES
        };
        // Counting from when the frame was due keeps the rate, though slices overrun it.
        self.next_frame = self.next_frame.max(start.checked_sub(interval / 2).unwrap_or(start)) + interval;
    }

    fn picture(
        &mut self,
        Framing { view, look, forecasts, photo, .. }: &Framing,
        frame: &mut Frame,
    ) -> Result<Shown> {
        let (universe, seconds) = (self.scene.universe(), self.began.elapsed().as_secs_f64());
        if let Some(photo) = photo {
            self.darkroom.draw_photo(photo, look, view, seconds, &mut self.chain, frame)?;
            return Ok(Shown { view: *view, seconds, forecasts: Vec::new() });
        }
        // Trails tell of the past, so they mean nothing after going back.
        if universe.generation() < self.drawn.1 {
            self.chain.forget();
        }
        let (lens, stepped) =
            (lens_of(look, view, universe.rule(), seconds), universe.generation() > self.drawn.1);
        self.chain.draw_cells(look, &lens, universe.survey(lens.blocks())?, stepped, frame)?;
        let [first, last] = view.cells_shown().map(|[x, y]| Point::new(x, y));

        let forecasts =
            if *forecasts { Forecast::within(universe, Rect::spanning(first, last))? } else { Vec::new() };
        Ok(Shown { view: *view, seconds, forecasts })
    }

    fn reply(&mut self, reply: Reply) {
        self.has_replied = true;
        drop(self.outbox.send(reply));
    }
}
