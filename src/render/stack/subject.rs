//! What a look is applied to, and what suits each.

use super::choice::{Border, Dither, Metric};
use super::look::{Look, Stage};
use super::presets::{built_in_looks, palette};
use super::stages::Filter;
use super::stages::palette::Matching;
use super::stages::tone::Tone;
use super::stages::warp::Warp;
use crate::picture::Curve;

/// The built-in looks that are made for photos alone.
const FOR_PHOTOS: [&str; 5] = ["vivid", "noir", "faded", "cyanotype", "newsprint"];
/// The looks that are offered first for cells. They differ in kind, and not only in colour.
const LEADING_FOR_CELLS: [&str; 12] = [
    "aurora", "ember", "neon", "ink", "enamel", "papercut", "contour", "bullion", "dew", "beads", "plaster",
    "planet",
];
/// The looks that are offered first for photos, after the one that changes nothing.
const LEADING_FOR_PHOTOS: [&str; 7] =
    ["vivid", "noir", "faded", "cyanotype", "contour", "bullion", "risograph"];
/// The built-in look that has no filters.
const UNFILTERED: &str = "aurora";

/// What a look is applied to. A film counts as a photo.
///
/// Any look can be applied to either, but a photo shows nothing of its colours or its cells. The window asks the subject
/// which looks and filters are worth offering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Cells,
    Photo,
}

impl Subject {
    /// The places in `built_in_looks` of the looks that suit the subject, in the order in which to offer them.
    pub fn built_in_places(self) -> Vec<usize> {
        let names: Vec<&str> = built_in_looks().map(|(name, _)| name).collect();
        let place_of = |wanted: &str| names.iter().position(|&name| name == wanted);
        let mut places: Vec<usize> = self.leading_looks().into_iter().filter_map(place_of).collect();
        for (place, (name, look)) in built_in_looks().enumerate() {
            let is_suited =
                if self == Self::Cells { !FOR_PHOTOS.contains(&name) } else { look.changes_photos() };
            if is_suited && !places.contains(&place) {
                places.push(place);
            }
        }
        places
    }

    /// The names of the built-in looks that come first.
    pub fn leading_looks(self) -> Vec<&'static str> {
        match self {
            Self::Cells => LEADING_FOR_CELLS.into(),
            Self::Photo => [UNFILTERED].into_iter().chain(LEADING_FOR_PHOTOS).collect(),
        }
    }

    pub fn is_changed_by(self, filter: &Filter) -> bool {
        match self {
            Self::Cells => filter.effect().suits_cells(),
            Self::Photo => filter.effect().suits_photos(),
        }
    }

    /// Whether two looks make the same picture of the subject.
    pub fn draws_alike(self, first: &Look, second: &Look) -> bool {
        let shows = |stage: &&Stage| self.is_changed_by(&stage.filter);
        match self {
            Self::Cells => first.draws_like(second),
            Self::Photo => first.active_stages().filter(shows).eq(second.active_stages().filter(shows)),
        }
    }

    /// Switches a stage on so that it shows. One that still has its starting settings gets those for this subject.
    pub fn switch_on(self, stage: &mut Stage) {
        stage.on = true;
        if !stage.is_active() {
            stage.mix = 1.0;
        }
        if stage.filter == starting_filter(&stage.filter, Self::Cells) {
            stage.filter = starting_filter(&stage.filter, self);
        }
    }
}

/// Adds a warp, a tone and a palette, bypassed, to a look that has none, so that they are at hand in the panel.
pub fn with_usual_stages(mut look: Look) -> Look {
    for filter in Filter::all().iter().filter(|filter| is_usual_filter(filter)) {
        let has_room = look.stages.len() < Look::MOST_STAGES;
        let has_one = look.stages.iter().any(|stage| stage.filter.name() == filter.name());
        if has_room && !has_one {
            look.add(Stage { on: false, ..Stage::new(starting_filter(filter, Subject::Cells)) });
        }
    }
    look
}

/// Whether the filter is of a kind that every look in the window has.
pub fn is_usual_filter(filter: &Filter) -> bool {
    matches!(filter, Filter::Warp(_) | Filter::Tone(_) | Filter::Matching(_))
}

/// A filter of the same kind as `like`, as the panel starts it: set so that it plainly shows on the subject, and
/// flatters it.
pub fn starting_filter(like: &Filter, subject: Subject) -> Filter {
    match (like, subject) {
        (Filter::Warp(_), _) => {
            Warp { twist: 150.0, radius: 1.3, border: Border::Mirror, ..Warp::default() }.into()
        }
        (Filter::Tone(_), Subject::Cells) => Tone {
            curve: Curve { points: vec![[0.0, 0.0], [20.0, 30.0], [100.0, 100.0]] },
            strength: 0.5,
            chroma: 1.5,
            hue: 50.0,
        }
        .into(),
        (Filter::Tone(_), Subject::Photo) => Tone { strength: 0.7, chroma: 1.2, ..Tone::default() }.into(),
        (Filter::Matching(_), Subject::Cells) => {
            Matching { metric: Metric::Lab, ..palette("synthwave", Dither::None) }.into()
        }
        (Filter::Matching(_), Subject::Photo) => palette("pico-8", Dither::BlueNoise).into(),
        _ => Filter::named(like.name()).unwrap_or_else(|| like.clone()),
    }
}
