//! How a document is looked at.

use std::ops::RangeInclusive;

use crate::life::{Generation, Rect, Selection};
use crate::render::stack::with_usual_stages;
use crate::render::{Camera, Look, PhotoMode, motion};
use crate::sim::{FilmPacing, Speed};

/// All that is chosen about a document besides its cells.
///
/// The document owns the look, the selection, the pace and the photo mode. The camera and the clock belong to the pane
/// that shows it, and the document only keeps what it was last told of them, so that it can be stored and shown again.
///
/// Opening the timeline gives the cells a film, which lasts for as long as the timeline is open or there are
/// keyframes. The clock is then the film's playhead, and `pacing` ties it to the generation. With no film, the clock
/// just goes while the cells run, so that a spin keeps its pace at any speed.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    /// The clock that the look moves by.
    pub seconds: f64,
    /// In a document, this has the keyframes of the camera and of later looks too.
    pub look: Look,
    /// Without this, the look's filters are all bypassed.
    pub has_filters: bool,
    pub selection: Option<Selection>,
    pub speed: Speed,
    /// The generations in a step.
    pub step_size: u128,
    pub photo_mode: PhotoMode,
    /// The generation at 0 seconds, if the cells have a film.
    pub film_start: Option<Generation>,
    /// Whether the ruler and the keyframes are unfolded from the transport.
    pub is_timeline_open: bool,
}

/// A new value for one part of a view. The window and scripts send these, so that neither overwrites what it did
/// not change.
#[derive(Clone, Debug, PartialEq)]
pub enum ViewChange {
    Camera(Camera),
    Clock { seconds: f64 },
    Look { look: Box<Look>, has_filters: bool },
    Selection(Option<Selection>),
    Pace { speed: Speed, step_size: u128 },
    PhotoMode(PhotoMode),
    Film { start: Option<Generation>, is_timeline_open: bool },
}

impl View {
    /// The default view, with a camera that keeps `sight` in the window.
    pub fn of(sight: Option<Rect>) -> Self {
        Self {
            camera: Camera::looking_at(sight),
            seconds: 0.0,
            look: with_usual_stages(Look::default()),
            has_filters: true,
            selection: None,
            speed: Speed::default(),
            step_size: 1,
            photo_mode: PhotoMode::default(),
            film_start: None,
            is_timeline_open: false,
        }
    }

    /// The changes that make this view into the other.
    pub fn changes_to(&self, new: &Self) -> Vec<ViewChange> {
        let mut changes = Vec::new();
        if self.camera != new.camera {
            changes.push(ViewChange::Camera(new.camera));
        }
        if self.seconds != new.seconds {
            changes.push(ViewChange::Clock { seconds: new.seconds });
        }
        if self.look != new.look || self.has_filters != new.has_filters {
            changes.push(ViewChange::Look { look: Box::new(new.look.clone()), has_filters: new.has_filters });
        }
        if self.selection != new.selection {
            changes.push(ViewChange::Selection(new.selection.clone()));
        }
        if self.speed != new.speed || self.step_size != new.step_size {
            changes.push(ViewChange::Pace { speed: new.speed, step_size: new.step_size });
        }
        if self.photo_mode != new.photo_mode {
            changes.push(ViewChange::PhotoMode(new.photo_mode));
        }
        if self.film_start != new.film_start || self.is_timeline_open != new.is_timeline_open {
            changes.push(ViewChange::Film { start: new.film_start, is_timeline_open: new.is_timeline_open });
        }
        changes
    }

    pub fn apply(&mut self, change: ViewChange) {
        match change {
            ViewChange::Camera(camera) => self.camera = camera,
            ViewChange::Clock { seconds } => self.seconds = seconds,
            ViewChange::Look { look, has_filters } => {
                self.look = *look;
                self.has_filters = has_filters;
            }
            ViewChange::Selection(selection) => self.selection = selection,
            ViewChange::Pace { speed, step_size } => {
                self.speed = speed;
                self.step_size = step_size;
            }
            ViewChange::PhotoMode(mode) => self.photo_mode = mode,
            ViewChange::Film { start, is_timeline_open } => {
                self.film_start = start;
                self.is_timeline_open = is_timeline_open;
            }
        }
    }

    /// Which generation the film shows at each time, if there is a film. Its length is `motion::length` of the look.
    pub fn pacing(&self) -> Option<FilmPacing> {
        Some(FilmPacing::new(self.film_start?, self.speed, self.step_size))
    }

    /// The first and the last generation of the film, if there is one. They are at least a step apart.
    pub fn film_generations(&self) -> Option<RangeInclusive<Generation>> {
        let pacing = self.pacing()?;
        let one_step = 1.0 / f64::from(pacing.steps_per_second);
        // A look keeps its length in single precision, which may fall just short of the last step.
        let seconds = (motion::length(&self.look) * 1000.0).round() / 1000.0;
        Some(pacing.start..=pacing.generation_at(seconds.max(one_step)))
    }

    /// Takes over the look of another view, and the start and the speed of its film.
    pub fn take_style_of(&mut self, other: &Self) {
        self.look = other.look.clone();
        self.has_filters = other.has_filters;
        self.film_start = other.film_start;
        self.is_timeline_open &= other.film_start.is_some();
        if other.film_start.is_some() {
            self.speed = other.speed;
            self.step_size = other.step_size;
        }
    }

    /// The look at the playhead, with nothing that belongs to the film.
    pub fn present_look(&self) -> Look {
        self.look.alone(self.look.place_at(self.seconds))
    }

    pub fn filtered_look(&self) -> Look {
        if self.has_filters { self.look.clone() } else { self.look.without_filters() }
    }
}

impl ViewChange {
    /// Whether it only reports what belongs to the pane.
    pub fn is_of_pane(&self) -> bool {
        matches!(self, Self::Camera(_) | Self::Clock { .. })
    }
}
