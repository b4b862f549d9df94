//! What a pane does with its film: its playhead, its timeline, and the keyframes of its camera and its looks.

use super::Pane;
use crate::document::View;
use crate::life::Generation;
use crate::render::stack::{Movement, with_usual_stages};
use crate::render::{CAMERA_KEYS, Look, Timecode, motion};
use crate::ui::motion::{MotionClock, PaneClock, TimeSource, tidy};

impl Pane {
    pub fn clock(&self) -> &PaneClock {
        &self.clock
    }

    /// Where the playhead is.
    pub fn timecode(&self) -> Timecode {
        Timecode { seconds: self.clock.seconds(), population: self.population }
    }

    /// The look of the whole film, with the camera's keyframes and all the looks that it goes through.
    pub fn film(&self) -> Look {
        let mut film = self.film.clone();
        film.replace(self.place, self.view.look.clone());
        film
    }

    /// The view as the document has it, whose look is that of the whole film. An export is made from this.
    pub fn whole_view(&self) -> View {
        View { look: self.film(), seconds: self.clock.seconds(), ..self.view.clone() }
    }

    /// Changes the look of the whole film.
    pub fn change_film<T>(&mut self, change: impl FnOnce(&mut Look) -> T) -> T {
        self.take_in_edits();
        let had_one_look = self.film.later_looks.is_empty();
        let outcome = change(&mut self.film);
        if had_one_look && !self.film.later_looks.is_empty() {
            self.lengthen_to_video();
        }
        self.offer_present_look();
        outcome
    }

    /// Puts what the panels have done to the present look into the film. A new keyframe brings the timeline out.
    fn take_in_edits(&mut self) {
        let keyframes_before = motion::keyframe_count(&self.film.alone(self.place));
        let has_new_keyframe = motion::keyframe_count(&self.view.look) > keyframes_before;
        self.film.replace(self.place, self.view.look.clone());
        if has_new_keyframe && keyframes_before == 0 {
            self.lengthen_to_video();
        }
        if has_new_keyframe {
            self.open_for_keyframe();
        }
    }

    /// Keeps the first keyframes that a video gets from starting again before its end.
    fn lengthen_to_video(&mut self) {
        if let TimeSource::Video { schedule, .. } = self.clock.source() {
            let seconds = schedule.seconds().min(Movement::LONGEST_SECONDS);
            self.film.seconds = self.film.seconds.max(seconds as f32);
        }
    }

    /// Gives the panels the look at the playhead to edit.
    pub(super) fn offer_present_look(&mut self) {
        let time = MotionClock::of(&self.film, self.timecode()).time();
        let is_reached = |at: f64| at <= time + MotionClock::REACH_SECONDS;
        self.place = self.film.later_looks.partition_point(|keyframe| is_reached(keyframe.at));
        self.view.look = self.film.alone(self.place);
    }

    /// Brings the film into line with the playhead, the panels and the history. It is done once in each frame.
    pub(super) fn tend_film(&mut self) {
        self.change_film(|_| {});
        let is_keyframed = motion::keyframe_count(&self.film) > 0;
        let is_open = self.view.is_timeline_open;
        let has_played_out = self.clock.is_playing() && self.clock.seconds() > motion::length(&self.film);
        match self.clock.source() {
            TimeSource::Cells { .. } if !is_open && !is_keyframed => self.view.film_start = None,
            // A show forgets its history as it goes, and its film is never wound back.
            TimeSource::Cells { first, .. } if !self.drifts => {
                self.view.film_start = self.view.film_start.map(|start| start.max(first));
            }
            // A photo has no generations to go on to, so its film starts again.
            TimeSource::Photo if is_open && has_played_out => self.clock.set(0.0),
            _ => {}
        }
    }

    /// Goes to a time in the film, with the cells, the camera and the look.
    pub fn seek(&mut self, seconds: f64) {
        self.clock.seek(seconds, &self.view);
        self.camera_seconds = None;
        self.change_film(|_| {});
    }

    /// Sets the clock back to 0 for a reset, which moves the cells or the video by itself.
    pub fn reset_clock(&mut self) {
        self.clock.set(0.0);
        self.camera_seconds = None;
    }

    /// Whether the tab holds a still photo whose look moves, or may be given keyframes in the open timeline.
    pub fn is_moving_photo(&self) -> bool {
        self.clock.source() == TimeSource::Photo && (self.view.is_timeline_open || self.film.is_animated())
    }

    /// Starts or stops the look of a photo.
    pub fn play_or_pause_photo(&mut self) {
        self.clock.pause_photo(self.clock.is_playing());
    }

    /// Unfolds or folds the timeline. Cells that have no film get one that starts with the present generation.
    pub fn set_timeline_open(&mut self, is_open: bool) {
        if is_open == self.view.is_timeline_open {
            return;
        }
        self.view.is_timeline_open = is_open;
        self.clock.pause_photo(is_open);
        match self.clock.source() {
            TimeSource::Cells { .. } if is_open && self.view.film_start.is_none() => self.start_film_here(),
            TimeSource::Photo if is_open => self.clock.set(0.0),
            _ => {}
        }
    }

    /// Opens the timeline for a keyframe that was just set, and pauses there. A show is not interrupted.
    fn open_for_keyframe(&mut self) {
        if self.view.is_timeline_open || self.drifts {
            return;
        }
        let time_before = self.clock.seconds();
        let was_running = matches!(self.clock.source(), TimeSource::Cells { is_running: true, .. });
        self.set_timeline_open(true);
        // A film that has only now begun has its playhead at 0, and its first keyframes belong there.
        if self.clock.seconds() != time_before {
            self.film.change_all(move_lone_keyframes_to_start);
        }
        if was_running {
            self.clock.seek(self.clock.seconds(), &self.view);
        }
    }

    /// Whether the cells are at a generation before the film's first.
    pub fn is_before_film(&self) -> bool {
        matches!(self.clock.source(), TimeSource::Cells { generation, .. } if Some(generation) < self.view.film_start)
    }

    /// Makes the present generation the film's first.
    pub fn start_film_here(&mut self) {
        if let TimeSource::Cells { generation, .. } = self.clock.source() {
            self.view.film_start = Some(generation);
            self.clock.set(0.0);
        }
    }

    pub fn can_end_film_here(&self) -> bool {
        self.film_that_ends_here().is_some()
    }

    /// Makes the present generation the film's last.
    pub fn end_film_here(&mut self) {
        let Some((start, seconds)) = self.film_that_ends_here() else { return };
        self.view.film_start = Some(start);
        self.clock.set(seconds);
        self.change_film(|film| film.seconds = seconds as f32);
    }

    /// The start and the length of a film that ends with the present generation. It is as long as it is now, unless
    /// the history is too short for that. `None` if even the keyframes would not fit.
    fn film_that_ends_here(&self) -> Option<(Generation, f64)> {
        let TimeSource::Cells { generation, first, .. } = self.clock.source() else { return None };
        let view = self.whole_view();
        let film = view.film_generations()?;
        let span = film.end().0 - film.start().0;
        let history = generation.0 - first.0;
        if span <= history {
            let seconds = (motion::length(&view.look) * 1000.0).round() / 1000.0;
            return Some((Generation(generation.0 - span), seconds));
        }
        // Whole tenths of a second, so that a keyframe can lie at the very end.
        let pacing = view.pacing()?;
        let longest = *pacing.times_of(pacing.start.after(history)).start();
        let seconds = (10.0 * longest + Movement::TIME_TOLERANCE).floor() / 10.0;
        let span = pacing.generation_at(seconds).0 - pacing.start.0;
        let has_room = span > 0 && seconds >= motion::last_keyframe_time(&view.look);
        has_room.then(|| (Generation(generation.0 - span), seconds))
    }

    /// The time of a new keyframe of the camera or the look. One past the film's end makes the film longer.
    pub fn new_keyframe_time(&self) -> f64 {
        MotionClock::snapped(self.clock.seconds())
    }

    /// Sets a keyframe that has the camera where it is now at the playhead.
    pub fn set_camera_keyframe(&mut self) {
        self.change_film(|_| {});
        self.open_for_keyframe();
        let now = self.new_keyframe_time();
        let seconds = self.clock.seconds();
        let values = motion::camera_of(&self.view.camera.view);
        self.change_film(|film| {
            for (key, value) in CAMERA_KEYS.into_iter().zip(values) {
                let value = tidy(value, &(f64::MIN..=f64::MAX));
                let movement = film.motion.entry(key.to_owned()).or_insert(Movement::key(now, value));
                let mut times = movement.keys().iter().map(|keyframe| keyframe.at);
                let near = times.find(|at| (at - seconds).abs() <= MotionClock::REACH_SECONDS);
                movement.set_key(near.unwrap_or(now), value);
            }
            film.seconds = film.seconds.max(now as f32);
        });
        // The camera stops following, and keeps this place as the window changes size.
        self.view.camera.fly_to(self.view.camera.view);
        self.camera_seconds = Some(seconds);
    }

    /// Whether the camera is where its keyframes have it, and so has not been aimed anew.
    pub fn is_camera_on_path(&self) -> bool {
        const TOLERANCE_CELLS: f64 = 1e-3;
        let view = self.view.camera.view;
        let is_where_it_is_at = |seconds: f64| {
            let on_path = motion::view_at(&self.film, view, Timecode { seconds, ..self.timecode() });
            let mut pairs = motion::camera_of(&view).into_iter().zip(motion::camera_of(&on_path));
            pairs.all(|(found, wanted)| (found - wanted).abs() <= TOLERANCE_CELLS.max(1e-9 * wanted.abs()))
        };
        // A keyframe that was just set lies on the nearest tenth of a second.
        is_where_it_is_at(self.clock.seconds()) || is_where_it_is_at(self.new_keyframe_time())
    }

    /// Puts the camera where its keyframes have it, if the playhead has moved. While that stands, the user is free to
    /// aim the camera for the next keyframe.
    pub(super) fn follow_camera_keyframes(&mut self) {
        let timecode = self.timecode();
        let has_moved = self.camera_seconds != Some(timecode.seconds);
        self.camera_seconds = Some(timecode.seconds);
        if has_moved
            && motion::moves_camera(&self.film)
            && matches!(self.clock.source(), TimeSource::Cells { .. })
        {
            self.view.camera.fly_to(motion::view_at(&self.film, self.view.camera.view, timecode));
        }
    }

    /// Changes the whole look at the playhead, and leaves the keyframes of the camera and the other looks. In a film
    /// of several looks, it sets a keyframe, as moving a slider that has keyframes does.
    pub fn fade_into(&mut self, look: Look) {
        let is_editing_film = self.view.is_timeline_open && !self.clock.is_playing();
        let now = self.new_keyframe_time();
        if motion::has_keys(&look) && self.view.film_start.is_none() && !self.view.is_timeline_open {
            self.reset_clock();
        }
        self.change_film(|_| {});
        let present_place = self.place;
        self.change_film(|film| {
            let sets_keyframe = is_editing_film
                && !film.later_looks.is_empty()
                && now <= motion::length(film) + MotionClock::REACH_SECONDS;
            let place = if sets_keyframe { film.add_look_keyframe(now) } else { present_place };
            film.choose(place, with_usual_stages(look));
        });
        self.view.has_filters = true;
        self.fades += 1;
        self.is_plain = false;
    }
}

/// A number with one keyframe has the same value at all times, so this changes no picture.
fn move_lone_keyframes_to_start(look: &mut Look) {
    for track in motion::tracks(look).unwrap_or_default() {
        if let Movement::Keys(keys) = track.movement
            && let [only] = &mut keys[..]
        {
            only.at = 0.0;
        }
    }
}
