//! A film that changes from one whole look to another.

use super::look::{Look, LookKeyframe};
use super::motion;
use super::movement::{CAMERA_KEYS, Movement, within};

/// The one or two looks that are seen at a time. A look's place counts from 0, for the film's first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LookBlend {
    pub place: usize,
    /// How much of the next look has faded in, if any has.
    pub next_share: Option<f32>,
}

impl Look {
    /// The place of the last look whose keyframe is at or before a time.
    pub fn place_at(&self, seconds: f64) -> usize {
        let time = within(seconds, motion::length(self));
        self.later_looks.partition_point(|keyframe| keyframe.at <= time + Movement::TIME_TOLERANCE)
    }

    pub fn blend_at(&self, seconds: f64) -> LookBlend {
        let place = self.place_at(seconds);
        let Some(next) = self.later_looks.get(place) else { return LookBlend { place, next_share: None } };
        let time = within(seconds, motion::length(self));
        let fade_start = self.fade_start(place + 1);
        let share = (time - fade_start) / (next.at - fade_start);
        LookBlend { place, next_share: (time > fade_start).then_some(share as f32) }
    }

    /// The time of the keyframe of the look at a place.
    pub fn time_of(&self, place: usize) -> f64 {
        place.checked_sub(1).map_or(0.0, |index| self.later_looks[index].at)
    }

    /// When the fade into a later look begins. That is never before the keyframe of the look that it replaces.
    pub fn fade_start(&self, place: usize) -> f64 {
        let keyframe = &self.later_looks[place - 1];
        (keyframe.at - keyframe.fade_seconds).max(self.time_of(place - 1))
    }

    /// The look at a place, with nothing that belongs to the film. It is fit to be remembered, or given to another tab.
    pub fn alone(&self, place: usize) -> Self {
        let mut look = match place.checked_sub(1) {
            Some(index) => self.later_looks[index].look.clone(),
            None => Self { later_looks: Vec::new(), ..self.clone() }.without_camera(),
        };
        let needs_length = motion::keyframe_count(&look) > 0;
        look.seconds = if needs_length { motion::length(self) as f32 } else { Self::default().seconds };
        look
    }

    /// The look at a place, with the film's camera and length, and so ready to be drawn.
    pub fn filmed(&self, place: usize) -> Self {
        let mut look = self.alone(place);
        look.take_camera_of(self);
        look.seconds = motion::length(self) as f32;
        look
    }

    /// The look for a picture of the user's own view at a time. It keeps the other looks only for a fade.
    pub fn for_still(&self, seconds: f64) -> Self {
        let LookBlend { place, next_share } = self.blend_at(seconds);
        let look = if next_share.is_some() { self.clone() } else { self.filmed(place) };
        Self { seconds: motion::length(self) as f32, ..look.without_camera() }
    }

    /// Puts another look at a place. The film's camera, length and other looks stay.
    pub fn replace(&mut self, place: usize, look: Self) {
        let mut look =
            Self { later_looks: Vec::new(), seconds: Self::default().seconds, ..look }.without_camera();
        if let Some(index) = place.checked_sub(1) {
            self.later_looks[index].look = look;
            return;
        }
        look.take_camera_of(self);
        look.seconds = self.seconds;
        look.later_looks = std::mem::take(&mut self.later_looks);
        *self = look;
    }

    /// As `replace`, for a look that the user has chosen. A look file may bring a flight, which a film with none
    /// takes over, and keyframes, whose length a film with no others takes over.
    pub fn choose(&mut self, place: usize, look: Self) {
        let has_own_keyframes = motion::moves_camera(self) || !self.later_looks.is_empty();
        if !has_own_keyframes && motion::keyframe_count(&look) > 0 {
            self.seconds = look.seconds;
        }
        if !motion::moves_camera(self) {
            self.take_camera_of(&look);
        }
        self.replace(place, look);
    }

    /// Adds a keyframe with the look that is there already, unless there is one, or there are too many. Returns the
    /// place of the look at that time.
    pub fn add_look_keyframe(&mut self, at: f64) -> usize {
        let place = self.later_looks.partition_point(|keyframe| keyframe.at <= at);
        if self.time_of(place) == at || self.later_looks.len() >= LookKeyframe::MOST {
            return place;
        }
        let look = Self { seconds: Self::default().seconds, ..self.alone(place) };
        let keyframe = LookKeyframe { at, fade_seconds: LookKeyframe::USUAL_FADE_SECONDS, look };
        self.later_looks.insert(place, keyframe);
        self.seconds = self.seconds.max(at as f32);
        place + 1
    }

    /// Removes one of several looks. If that is the first, the film then starts with the second.
    pub fn remove_look_keyframe(&mut self, place: usize) {
        let removed = self.later_looks.remove(place.saturating_sub(1));
        if place == 0 {
            self.replace(0, removed.look);
        }
    }

    /// This look for the whole of the other's film, whose camera stays if it has one.
    pub fn with_camera_of(self, other: &Self) -> Self {
        if !motion::moves_camera(other) {
            return self;
        }
        let mut film = other.filmed(0);
        film.replace(0, self);
        film
    }

    fn take_camera_of(&mut self, other: &Self) {
        for key in CAMERA_KEYS {
            if let Some(movement) = other.motion.get(key) {
                self.motion.insert(key.to_owned(), movement.clone());
            }
        }
    }
}
