//! The worker thread. It steps in slices, and between two of them draws into the lent frames.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::messages::Request;
use super::pane::Pane;
use super::{Event, MOST_PANES, Reply, Status, Workspace};
use crate::export::Recorder;
use crate::sim::Simulation;

const FASTEST_FRAMES: Duration = Duration::from_micros(1_000_000 / 120);
/// While an engine has no time to spare, or the look moves, frames come at 60 a second if they are cheap, and just
/// over 30 if they are not.
const BUSY_FRAMES: [Duration; 2] = [Duration::from_micros(1_000_000 / 60), Duration::from_micros(32_500)];
const WORK_A_FRAME: u32 = 30;
/// A replay shows where it has got to only if it takes longer than this.
const UNSEEN_REPLAY: Duration = Duration::from_millis(200);

pub struct WorkerLoop {
    workspace: Workspace,
    panes: [Pane; MOST_PANES],
    /// With when it began.
    recorder: Option<(Recorder, Instant)>,
    outbox: Sender<Reply>,
    has_replied: bool,
    /// As the window last heard it.
    status: Status,
    handled: u64,
    /// The window has not heard that the last command was handled.
    owes_receipt: bool,
    next_frame: Instant,
    /// The last time at which no tab was replaying.
    last_arrival: Instant,
}

impl WorkerLoop {
    pub fn new(workspace: Workspace, outbox: Sender<Reply>) -> Self {
        let now = Instant::now();
        Self {
            status: workspace.status(),
            workspace,
            panes: Default::default(),
            recorder: None,
            outbox,
            has_replied: false,
            handled: 0,
            owes_receipt: false,
            next_frame: now,
            last_arrival: now,
        }
    }

    /// Returns once the window has hung up. `wake` tells the window that there are replies.
    pub fn serve(mut self, inbox: &Receiver<Request>, wake: &impl Fn()) {
        if let Err(error) = self.workspace.start() {
            return self.reply(Reply::Failed(error));
        }
        let mut next_work = Some(Instant::now());
        loop {
            let first = match next_work {
                Some(time) => inbox.recv_timeout(time.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                break;
            }
            first.into_iter().chain(inbox.try_iter()).for_each(|request| self.handle(request));
            next_work = self.work();
            if std::mem::take(&mut self.has_replied) {
                wake();
            }
        }
        self.workspace.flush();
        for index in 0..MOST_PANES {
            if let Some(frame) = self.panes[index].take_frame() {
                self.reply(Reply::Frame(index, frame, None));
            }
        }
    }

    fn handle(&mut self, request: Request) {
        match request {
            Request::Command(command) => {
                self.owes_receipt |= command.may_change_tabs();
                self.handled += 1;
                self.workspace.execute(*command);
            }
            Request::Framing(index, framing) => {
                self.panes[index].set_framing(framing.map(|framing| *framing))
            }
            Request::Lend(index, frame) => self.panes[index].lend(frame),
            Request::Record(true) => {
                self.recorder = Some((Recorder::default(), Instant::now()));
                self.panes.iter_mut().for_each(Pane::draw_again);
            }
            Request::Record(false) => {
                let recorder = self.recorder.take();
                let recording =
                    recorder.and_then(|(recorder, start)| recorder.finish(start.elapsed().as_secs_f64()));
                self.reply(Reply::Event(
                    recording.map_or(Event::warning("no cells were recorded"), Event::Recorded),
                ));
            }
        }
    }

    /// Returns when there will be more to do.
    fn work(&mut self) -> Option<Instant> {
        self.workspace.set_recording(self.recorder.is_some());
        let next_slice = self.workspace.tick(Instant::now());
        let now = Instant::now();
        self.pass_on_events();
        if !self.any_shown(is_replaying) {
            self.last_arrival = now;
        } else if now < self.last_arrival + UNSEEN_REPLAY {
            return Some(next_slice.unwrap_or(now));
        }
        self.panes.iter_mut().for_each(|pane| pane.update_kernels(self.workspace.kernels()));
        let has_drawn = self.wants_frame() && now >= self.next_frame;
        if has_drawn {
            self.draw(now);
        }
        self.preview();
        // Flat out, the window hears from the workspace once a frame and not once a slice.
        if has_drawn
            || self.owes_receipt
            || now > self.next_frame + UNSEEN_REPLAY && self.any_shown(Simulation::is_within_step)
            || !self.any_shown(Simulation::is_behind)
        {
            self.report_status();
        }
        self.pass_on_events();
        // A fault in drawing or counting may have started a replay.
        let times = [
            next_slice,
            self.any_shown(is_replaying).then_some(now),
            self.wants_frame().then_some(self.next_frame),
        ];
        times.into_iter().chain(self.panes.iter().map(Pane::due)).flatten().min()
    }

    fn any_shown(&self, is_so: impl Fn(&Simulation) -> bool) -> bool {
        self.workspace.shown().filter_map(|document| document.simulation()).any(is_so)
    }

    fn wants_frame(&self) -> bool {
        self.workspace.shown().any(|document| self.panes.iter().any(|pane| pane.is_stale(document)))
    }

    fn draw(&mut self, start: Instant) {
        for index in 0..MOST_PANES {
            let compute = self.workspace.backend().compute.clone();
            let pane = &mut self.panes[index];
            let Some(document) = pane.tab().and_then(|tab| self.workspace.shown_mut(tab)) else { continue };
            let Some(mut frame) = pane.is_stale(document).then(|| pane.take_frame()).flatten() else {
                continue;
            };
            let outcome = pane.draw(document, compute.as_ref(), &mut frame);
            if let (Some((recorder, began)), Ok(Some(shown))) = (&mut self.recorder, &outcome)
                && let Some(sight) =
                    pane.sight(document, shown).filter(|_| shown.tab == self.status.active_id())
            {
                recorder.note(start.duration_since(*began).as_secs_f64(), sight);
            }
            let shown = outcome.inspect_err(|error| self.workspace.report(error)).ok().flatten();
            // The window must hear of a failed device before it lends another frame on it.
            self.pass_on_events();
            self.reply(Reply::Frame(index, frame, shown));
        }
        let busy = |work_a_frame: u32| (work_a_frame * start.elapsed()).clamp(BUSY_FRAMES[0], BUSY_FRAMES[1]);
        let interval = if self.any_shown(Simulation::is_behind) {
            busy(WORK_A_FRAME)
        } else if self.panes.iter().any(Pane::is_animated) {
            busy(2)
        } else {
            FASTEST_FRAMES
        };
        // Counting from when the frame was due keeps the rate, though slices overrun it.
        self.next_frame = self.next_frame.max(start.checked_sub(interval / 2).unwrap_or(start)) + interval;
    }

    fn preview(&mut self) {
        for index in 0..MOST_PANES {
            match self.panes[index].previews() {
                Ok(Some(previews)) => self.reply(Reply::Event(Event::Previews(previews))),
                Ok(None) => {}
                Err(error) => self.workspace.report(&error),
            }
        }
    }

    fn report_status(&mut self) {
        self.workspace.count();
        let status = self.workspace.status();
        if status != self.status {
            self.status = status.clone();
            self.reply(Reply::Status(Box::new(status)));
        }
        if std::mem::take(&mut self.owes_receipt) {
            self.reply(Reply::Handled(self.handled));
        }
    }

    fn pass_on_events(&mut self) {
        for event in self.workspace.take_events() {
            if event == Event::LeftDevice {
                self.panes.iter_mut().for_each(Pane::leave_device);
            }
            self.reply(Reply::Event(event));
        }
    }

    fn reply(&mut self, reply: Reply) {
        self.has_replied = true;
        drop(self.outbox.send(reply));
    }
}

fn is_replaying(simulation: &Simulation) -> bool {
    simulation.timeline().is_seeking() && simulation.progress().is_some()
}
