//! The one description of colours and filters. Flags, files and the panel all edit it.

use std::sync::Arc;

use super::choice::CellShape;
use super::effect::Effect;
use super::movement::{CAMERA_KEYS, Movement, Tracks};
use super::plan::{PassHead, PassInput, PassPlan};
use super::planner::{PassPlanner, PlanSetup};
use super::setting::{Scale, Setting, Value};
use super::stages::palette::Matching;
use super::stages::warp::{self, Warp};
use super::stages::{Filter, Variant};
use super::theme::Theme;
use crate::picture::{Image, Palette, Size};

/// A stage that measures in cells takes this share of a photo's shorter side for one.
const PHOTO_CELL_SHARE: f32 = 0.008;

settings! {
    /// All that decides how cells or a photo are drawn: a theme, a style of cell, a stack of stages, and how their
    /// numbers move.
    ///
    /// It is plain data, cheap enough to clone and compare on every frame. Drawing reads its numbers as they stand, so
    /// a look that moves goes through `motion::look_at` first.
    ///
    /// The look of a document or an export stands for its whole film: it also has the camera's movements, the length,
    /// and the looks that follow it. `alone` gives one look without those.
    pub struct Look {
        /// Lines between cells, when zoomed in. A warp, a palette or large pixels would break them, so those hide them
        grid_lines: bool = true, "Grid lines";
        /// The time after which the keyframes of its motion start again
        seconds: f32 = 10.0, "Length", 0.1..=3600.0, 1, " s";
        /// How gap, age_span, trail_length, camera_x, camera_y and camera_height move
        motion: Tracks = Tracks::new(), "Motion";
        unstored {
            theme: Theme,
            cells: CellStyle,
            /// The stages, in the order in which they run.
            stages: Vec<Stage>,
            /// The looks that a film changes to, in order of time. A project stores them, and a look file does not.
            later_looks: Vec<LookKeyframe>,
        }
    }
}

settings! {
    /// How cells are drawn, apart from their colours.
    pub struct CellStyle {
        /// The outline of a cell, when zoomed in
        shape: CellShape = CellShape::Square, "Shape";
        /// The room between cells, as a share of one
        gap: f32 = 0.0, "Gap", 0.0..=0.6, 2, "";
        /// Draws the icons of a rule that has them, when zoomed in, in place of the shape
        icons: bool = true, "Rule's icons";
        /// Fades each generation into the next, when they come more slowly than frames
        smooth: bool = false, "Fade between generations";
        /// Repeats a torus to fill the picture
        repeats: bool = false, "Repeat a torus";
    }
}

/// One entry of a look's stack: a filter, and how much of it shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// A stage that is off is bypassed, and keeps its settings.
    pub on: bool,
    /// The share of the way from the picture before the stage to its result.
    pub mix: f32,
    pub filter: Filter,
    /// How `mix` and the filter's numbers move.
    pub motion: Tracks,
}

impl Stage {
    pub fn new(filter: impl Into<Filter>) -> Self {
        Self { on: true, mix: 1.0, filter: filter.into(), motion: Tracks::new() }
    }

    /// Whether the stage shows now, or may as its mix moves.
    pub fn is_active(&self) -> bool {
        self.on && (self.mix > 0.0 || self.motion.contains_key("mix"))
    }

    /// The settings of its filter, and then `mix`, `on` and `motion`.
    pub fn settings(&mut self) -> Vec<Setting<'_>> {
        let mut settings = self.filter.effect_mut().settings();
        let mix = Value::Number(&mut self.mix, Scale { range: 0.0..=1.0, decimals: 2, unit: "" });
        settings.push(Setting {
            key: "mix",
            label: "Mix",
            about: "Blends from the picture before this filter to its result",
            value: mix,
        });
        settings.push(Setting {
            key: "on",
            label: "On",
            about: "Off, the filter is bypassed",
            value: Value::Switch(&mut self.on),
        });
        settings.push(Setting {
            key: "motion",
            label: "Motion",
            about: "How its numbers move",
            value: Value::Motion(&mut self.motion),
        });
        settings
    }
}

/// A look that takes the place of the one before it, at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct LookKeyframe {
    /// The time, in seconds, at which the fade into this look is complete.
    pub at: f64,
    pub fade_seconds: f64,
    /// It has no camera and no later looks of its own.
    pub look: Look,
}

impl LookKeyframe {
    pub const USUAL_FADE_SECONDS: f64 = 1.0;
    /// The most looks that one film goes through after its first.
    pub const MOST: usize = 100;
}

impl Look {
    pub const MOST_STAGES: usize = 32;

    /// The default look with this one stage.
    pub fn of(filter: impl Into<Filter>) -> Self {
        Self::default().with(filter)
    }

    /// This look with one more stage at the end.
    pub fn with(mut self, filter: impl Into<Filter>) -> Self {
        self.stages.push(Stage::new(filter));
        self
    }

    /// Puts a stage where its kind usually stands, and returns that place.
    pub fn add(&mut self, stage: Stage) -> usize {
        let rank = stage.filter.rank();
        let last_before = self.stages.iter().rposition(|other| other.filter.rank() <= rank);
        let place = last_before.map_or(0, |last| last + 1);
        self.stages.insert(place, stage);
        place
    }

    /// The first stage of a kind. If there is none, one is added that is off.
    pub fn stage_like(&mut self, filter: Filter) -> &mut Stage {
        let place = match self.stages.iter().position(|stage| stage.filter.name() == filter.name()) {
            Some(place) => place,
            None => self.add(Stage { on: false, ..Stage::new(filter) }),
        };
        &mut self.stages[place]
    }

    /// The settings of the first stage of a kind, which is added if there is none, and switched on if asked.
    pub fn first_mut<V: Variant>(&mut self, switches_on: bool) -> &mut V {
        let stage = self.stage_like(V::default().into());
        stage.on |= switches_on;
        V::of_mut(&mut stage.filter).expect("the stage is of this kind")
    }

    pub fn active_stages(&self) -> impl DoubleEndedIterator<Item = &Stage> {
        self.stages.iter().filter(|stage| stage.is_active())
    }

    /// The settings of each active stage of a kind, in the later looks too.
    pub fn active<'a, V: Variant + 'a>(&'a self) -> impl Iterator<Item = &'a V> {
        self.all_looks().flat_map(Self::active_stages).filter_map(|stage| V::of(&stage.filter))
    }

    /// The settings of each stage of a kind, bypassed ones and those of the later looks too.
    pub fn all_mut<'a, V: Variant + 'a>(&'a mut self) -> impl Iterator<Item = &'a mut V> {
        let later_stages = self.later_looks.iter_mut().flat_map(|keyframe| &mut keyframe.look.stages);
        self.stages.iter_mut().chain(later_stages).filter_map(|stage| V::of_mut(&mut stage.filter))
    }

    /// This look, and then the later ones.
    pub fn all_looks(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.later_looks.iter().map(|keyframe| &keyframe.look))
    }

    /// Makes one change to this look and to each later one.
    pub fn change_all(&mut self, mut change: impl FnMut(&mut Self)) {
        change(self);
        for keyframe in &mut self.later_looks {
            change(&mut keyframe.look);
        }
    }

    /// Whether the two draw the same, whatever stages they bypass.
    pub fn draws_like(&self, other: &Self) -> bool {
        self.grid_lines == other.grid_lines
            && self.theme == other.theme
            && self.cells == other.cells
            && self.clone().without_camera().motion == other.clone().without_camera().motion
            && self.active_stages().eq(other.active_stages())
    }

    pub fn without_filters(&self) -> Self {
        let mut bare = self.clone();
        bare.change_all(|look| look.stages.clear());
        bare
    }

    pub fn without_warps(mut self) -> Self {
        self.change_all(|look| look.stages.retain(|stage| Warp::of(&stage.filter).is_none()));
        self
    }

    pub fn is_warped(&self) -> bool {
        self.active::<Warp>().next().is_some()
    }

    /// The camera's path is over one pattern, so it stays behind when a look goes on to another.
    pub fn without_camera(mut self) -> Self {
        self.motion.retain(|key, _| !CAMERA_KEYS.contains(&key.as_str()));
        self
    }

    /// The movements of the look itself and of the stages that are on, in the later looks too.
    pub fn movements(&self) -> impl Iterator<Item = &Movement> {
        self.all_looks().flat_map(|look| {
            let stages = look.stages.iter().filter(|stage| stage.on);
            look.motion.values().chain(stages.flat_map(|stage| stage.motion.values()))
        })
    }

    pub fn has_motion(&self) -> bool {
        self.movements().next().is_some() || !self.later_looks.is_empty()
    }

    /// Whether the picture moves with the clock.
    pub fn is_animated(&self) -> bool {
        self.has_motion() || self.effects().any(Effect::is_animated)
    }

    /// Whether grid lines are wanted, and no stage would break them.
    pub fn shows_lines(&self) -> bool {
        self.grid_lines && !self.effects().any(Effect::breaks_lines)
    }

    /// For how many steps a picture lingers in the stages, of whichever look keeps it longest.
    pub fn echo_steps(&self) -> u32 {
        self.all_looks().map(Self::own_echo_steps).fold(0, u32::max)
    }

    /// How many steps build up the ages, the trails and the echoes, of whichever look needs most.
    pub fn memory_steps(&self) -> u32 {
        self.all_looks().map(|look| look.theme.memory_steps() + look.own_echo_steps()).fold(0, u32::max)
    }

    fn own_echo_steps(&self) -> u32 {
        self.active_stages().map(|stage| stage.filter.effect().echo_steps()).sum()
    }

    /// The colours that the result keeps to, if it does.
    pub fn final_palette(&self) -> Option<&Palette> {
        let last = self.active_stages().next_back()?;
        let is_unmixed = last.mix == 1.0 && !last.motion.contains_key("mix");
        if !is_unmixed || !self.later_looks.is_empty() {
            return None;
        }
        Matching::of(&last.filter).map(|matching| &matching.colours)
    }

    /// The size of the result: that of a warp's coordinate grid if there is one, or `otherwise`.
    pub fn output_size(&self, otherwise: Size) -> Size {
        self.active::<Warp>().find_map(|warp| warp.remap.as_ref()).map_or(otherwise, |remap| remap.size)
    }

    /// Whether any active stage applies to a photo.
    pub fn changes_photos(&self) -> bool {
        self.effects().any(Effect::suits_photos)
    }

    /// The passes that stretch all of a photo over the output, through the stages that suit photos.
    pub fn plan_for_photo(&self, photo: &Arc<Image>, output: Size, seconds: f64) -> PassPlan {
        let unit = output[0].min(output[1]) as f32;
        let setup = PlanSetup {
            output,
            unit,
            cell_pixels: PHOTO_CELL_SHARE * unit,
            seconds,
            photo: Some(photo.clone()),
            ..PlanSetup::default()
        };
        let mut planner = PassPlanner::new(setup, PassInput::Photo(photo.clone()), photo.size);
        let stages: Vec<&Stage> =
            self.active_stages().filter(|stage| stage.filter.effect().suits_photos()).collect();
        // A warp that comes first also resizes, and the points of a coordinate grid are in the photo's own pixels.
        let starts_with_warp = stages.first().is_some_and(|first| Warp::of(&first.filter).is_some());
        if !starts_with_warp {
            let has_remap = self.active::<Warp>().any(|warp| warp.remap.is_some());
            let size = if has_remap { photo.size } else { output };
            // Even a bypassed warp says how the photo is sampled.
            let any_warp = self.stages.iter().find_map(|stage| Warp::of(&stage.filter));
            let sampling = any_warp.map_or(Warp::default().sampling, |warp| warp.sampling);
            let mapping = warp::resizing(photo.size, size, sampling);
            planner.begin_pass(PassHead::Resample(Box::new(mapping)), PassInput::Photo(photo.clone()), size);
        }
        for stage in stages {
            stage.filter.effect().plan(stage.mix, &mut planner);
        }
        planner.finish()
    }

    fn effects(&self) -> impl Iterator<Item = &dyn Effect> {
        self.all_looks().flat_map(Self::active_stages).map(|stage| stage.filter.effect())
    }
}
