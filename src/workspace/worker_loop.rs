//! The worker thread. It steps in slices, and between two of them draws into the lent frames.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::messages::WorkerRequest;
use super::{Command, Event, MAX_PANES, PROJECTOR_PANE, Reach, Reply, Status, Workspace};
use crate::drawing::PanePainter;
use crate::sim::Simulation;
use crate::task::Throttle;

const MIN_FRAME_INTERVAL: Duration = Duration::from_micros(1_000_000 / 120);
/// While the look moves, frames come at 60 a second if they are cheap, and just over 30 if they are not.
const MOVING_FRAMES: Throttle = busy_frames(2);
/// While an engine has no time to spare, frames take a thirtieth of the time, within the same bounds.
const FRAMES_FLAT_OUT: Throttle = busy_frames(30);
/// A replay shows where it has got to only if it takes longer than this.
const HIDDEN_REPLAY_TIME: Duration = Duration::from_millis(200);

const fn busy_frames(parts: u32) -> Throttle {
    Throttle::one_part_in(parts)
        .at_most_every(Duration::from_micros(1_000_000 / 60))
        .at_least_every(Duration::from_micros(32_500))
}

/// The worker thread's state: the workspace, and a painter for each pane.
///
/// Each turn of `serve` handles all waiting requests, ticks the workspace, draws the frames that are stale, and tells the
/// window what has changed. With nothing to do it sleeps until a request comes.
pub struct WorkerLoop {
    workspace: Workspace,
    panes: [PanePainter; MAX_PANES],
    outbox: Sender<Reply>,
    /// A reply has been sent since the window was last woken.
    has_replied: bool,
    /// The status that the window was last sent.
    status: Status,
    /// How many commands have been handled or skipped.
    handled: u64,
    /// The window has not heard that the last command was handled.
    owes_receipt: bool,
    next_frame: Instant,
    /// The last time at which no tab was replaying.
    last_time_without_replay: Instant,
}

impl WorkerLoop {
    pub fn new(workspace: Workspace, outbox: Sender<Reply>) -> Self {
        let now = Instant::now();
        Self {
            status: workspace.status(),
            workspace,
            panes: Default::default(),
            outbox,
            has_replied: false,
            handled: 0,
            owes_receipt: false,
            next_frame: now,
            last_time_without_replay: now,
        }
    }

    /// Returns once the window has hung up. `wake` tells the window that there are replies.
    pub fn serve(mut self, inbox: &Receiver<WorkerRequest>, wake: &impl Fn()) {
        if let Err(error) = self.workspace.start() {
            self.reply(Reply::Failed(error));
            return;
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
            self.handle_all(first.into_iter().chain(inbox.try_iter()).collect());
            next_work = self.work();
            if self.has_replied {
                self.has_replied = false;
                wake();
            }
        }
        self.workspace.flush();
        for index in 0..MAX_PANES {
            self.return_frame(index);
        }
    }

    /// Gives a pane's frame back undrawn, if it has one.
    fn return_frame(&mut self, index: usize) {
        if let Some(frame) = self.panes[index].take_frame() {
            self.reply(Reply::Frame(index, frame, None));
        }
    }

    /// A drag may move a large piece faster than it can be placed, so a place is passed over if the next deed
    /// that waits is to place the same piece again.
    fn handle_all(&mut self, mut requests: VecDeque<WorkerRequest>) {
        while let Some(request) = requests.pop_front() {
            let piece = deed_in(&request).and_then(Command::piece);
            let next_piece = requests.iter().find_map(deed_in).and_then(Command::piece);
            if piece.is_some() && piece == next_piece {
                self.handled += 1;
            } else {
                self.handle(request);
            }
        }
    }

    fn handle(&mut self, request: WorkerRequest) {
        match request {
            WorkerRequest::Command(command) => {
                self.owes_receipt |= command.may_change_tabs();
                self.handled += 1;
                if *command == Command::ToggleRecording {
                    // A recording begins with the picture as it is, even if nothing moves.
                    for pane in &mut self.panes {
                        pane.draw_again();
                    }
                }
                self.workspace.execute(*command);
            }
            WorkerRequest::Framing(index, framing) => {
                if framing.is_none() {
                    self.return_frame(index);
                }
                self.panes[index].set_framing(framing.map(|framing| *framing))
            }
            // The next tick takes its result.
            WorkerRequest::TaskEnded => {}
            WorkerRequest::Lend(frames) => {
                for (index, frame) in frames {
                    self.panes[index].lend(frame);
                }
            }
        }
    }

    /// Returns when there will be more to do.
    fn work(&mut self) -> Option<Instant> {
        let next_slice = self.workspace.tick(Instant::now());
        let now = Instant::now();
        self.pass_on_events();
        if !self.any_shown(is_replaying) {
            self.last_time_without_replay = now;
        } else if now < self.last_time_without_replay + HIDDEN_REPLAY_TIME {
            return Some(next_slice.unwrap_or(now));
        }
        for pane in &mut self.panes {
            pane.update_kernels(|look| self.workspace.kernels().supply(look));
        }
        let has_drawn = self.wants_frame() && now >= self.next_frame;
        if has_drawn {
            self.draw(now);
        }
        self.preview();
        // Flat out, the window hears from the workspace once a frame and not once a slice.
        let is_in_long_step =
            now > self.next_frame + HIDDEN_REPLAY_TIME && self.any_shown(Simulation::is_within_step);
        let is_flat_out = self.any_shown(Simulation::is_behind);
        if has_drawn || self.owes_receipt || is_in_long_step || !is_flat_out {
            self.report_status();
        }
        self.pass_on_events();
        // A fault in drawing or counting may have started a replay.
        let times = [
            next_slice,
            self.any_shown(is_replaying).then_some(now),
            self.wants_frame().then_some(self.next_frame),
        ];
        times.into_iter().chain(self.panes.iter().map(PanePainter::due)).flatten().min()
    }

    fn any_shown(&self, is_so: impl Fn(&Simulation) -> bool) -> bool {
        self.workspace.shown().filter_map(|document| document.simulation()).any(is_so)
    }

    fn wants_frame(&self) -> bool {
        self.workspace.shown().any(|document| self.panes.iter().any(|pane| pane.is_stale(document)))
    }

    fn draw(&mut self, start: Instant) {
        let mut frames = Vec::new();
        for index in 0..MAX_PANES {
            let compute = self.workspace.backend().compute.clone();
            let pane = &mut self.panes[index];
            let Some(document) = pane.tab().and_then(|tab| self.workspace.shown_mut(tab)) else { continue };
            if !pane.is_stale(document) {
                continue;
            }
            let Some(mut frame) = pane.take_frame() else { continue };
            let outcome = pane.draw(document, compute.as_ref(), &mut frame);
            if let Ok(Some(shown)) = &outcome
                && index != PROJECTOR_PANE
                && let Some(sight) = pane.sight(shown)
            {
                self.workspace.record(start, shown.tab, sight);
            }
            let shown = match outcome {
                Ok(shown) => shown,
                Err(error) => {
                    self.workspace.report(&error);
                    None
                }
            };
            // The window must hear of a failed device before it lends another frame on it.
            self.pass_on_events();
            frames.push(Reply::Frame(index, frame, shown));
        }
        // The frames go back together, so that they are lent together again and the panes keep in step.
        for frame in frames {
            self.reply(frame);
        }
        let interval = if self.any_shown(Simulation::is_behind) {
            FRAMES_FLAT_OUT.period(start.elapsed())
        } else if self.panes.iter().any(PanePainter::is_animated) {
            MOVING_FRAMES.period(start.elapsed())
        } else {
            MIN_FRAME_INTERVAL
        };
        // Counting from when the frame was due keeps the rate, though slices overrun it.
        let earliest_due = start.checked_sub(interval / 2).unwrap_or(start);
        self.next_frame = self.next_frame.max(earliest_due) + interval;
    }

    fn preview(&mut self) {
        for index in 0..MAX_PANES {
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
        if self.owes_receipt {
            self.owes_receipt = false;
            self.reply(Reply::Handled(self.handled));
        }
    }

    fn pass_on_events(&mut self) {
        for event in self.workspace.take_events() {
            if event == Event::LeftDevice {
                for pane in &mut self.panes {
                    pane.leave_device();
                }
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

/// The request's command, unless that only comes of looking around.
fn deed_in(request: &WorkerRequest) -> Option<&Command> {
    match request {
        WorkerRequest::Command(command) if command.reach() > Reach::Passive => Some(command),
        _ => None,
    }
}
