//! The one description of colours and filters. Flags, files and the panel all edit it.

use std::sync::Arc;

use super::choice::CellShape;
use super::effect::Effect;
use super::movement::{CAMERA, Movement, Tracks};
use super::plan::{Head, Input, Plan};
use super::planner::{Planner, Setup};
use super::setting::{Scale, Setting, Value};
use super::stages::palette::Matching;
use super::stages::warp::{self, Warp};
use super::stages::{Filter, Variant};
use super::theme::Theme;
use crate::picture::{Image, Palette, Size};

settings! {
    pub struct Look {
        /// Lines between cells, when zoomed in. A warp, a palette or large pixels would break them, so those hide them
        grid_lines: bool = true, "Grid lines";
        /// The time after which the keys of its motion start again
        seconds: f32 = 10.0, "Length", 0.1..=3600.0, 1, " s";
        /// How gap, age_span, trail_length, camera_x, camera_y and camera_height move
        motion: Tracks = Tracks::new(), "Motion";
        unstored {
            theme: Theme,
            cells: CellStyle,
            /// In the order in which they run.
            stages: Vec<Stage>,
        }
    }
}

settings! {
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

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// Off, it is bypassed and keeps its settings.
    pub on: bool,
    pub mix: f32,
    pub filter: Filter,
    pub motion: Tracks,
}

impl Stage {
    pub fn new(filter: impl Into<Filter>) -> Self {
        Self { on: true, mix: 1.0, filter: filter.into(), motion: Tracks::new() }
    }

    pub fn is_active(&self) -> bool {
        self.on && (self.mix > 0.0 || self.motion.contains_key("mix"))
    }

    /// Those of its kind, and then `mix`, `on` and `motion`.
    pub fn settings(&mut self) -> Vec<Setting<'_>> {
        let mut settings = self.filter.effect_mut().settings();
        let mix = Value::Number(&mut self.mix, Scale { range: 0.0..=1.0, decimals: 2, unit: "" });
        settings.push(Setting {
            key: "mix",
            label: "Mix",
            about: "Blends from the picture before this stage to its result",
            value: mix,
        });
        settings.push(Setting {
            key: "on",
            label: "On",
            about: "Off, the stage is bypassed",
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

impl Look {
    pub const MOST_STAGES: usize = 32;

    /// One stage and nothing else.
    pub fn of(filter: impl Into<Filter>) -> Self {
        Self::default().with(filter)
    }

    /// With one more stage at the end.
    pub fn with(mut self, filter: impl Into<Filter>) -> Self {
        self.stages.push(Stage::new(filter));
        self
    }

    /// Puts a stage where its kind usually stands, and returns that place.
    pub fn add(&mut self, stage: Stage) -> usize {
        let place = self
            .stages
            .iter()
            .rposition(|other| other.filter.rank() <= stage.filter.rank())
            .map_or(0, |last| last + 1);
        self.stages.insert(place, stage);
        place
    }

    /// The first stage of a kind. If there is none, one is added that is off.
    pub fn stage_like(&mut self, filter: Filter) -> &mut Stage {
        let place = self.stages.iter().position(|stage| stage.filter.name() == filter.name());
        let place = place.unwrap_or_else(|| self.add(Stage { on: false, ..Stage::new(filter) }));
        &mut self.stages[place]
    }

    /// The settings of `stage_like`, which is switched on if asked.
    pub fn first_mut<V: Variant>(&mut self, switches_on: bool) -> &mut V {
        let stage = self.stage_like(V::default().into());
        stage.on |= switches_on;
        V::of_mut(&mut stage.filter).expect("the stage is of this kind")
    }

    pub fn active_stages(&self) -> impl DoubleEndedIterator<Item = &Stage> {
        self.stages.iter().filter(|stage| stage.is_active())
    }

    pub fn active<'a, V: Variant + 'a>(&'a self) -> impl Iterator<Item = &'a V> {
        self.active_stages().filter_map(|stage| V::of(&stage.filter))
    }

    /// Bypassed ones too.
    pub fn all_mut<'a, V: Variant + 'a>(&'a mut self) -> impl Iterator<Item = &'a mut V> {
        self.stages.iter_mut().filter_map(|stage| V::of_mut(&mut stage.filter))
    }

    /// Whether the two draw the same, whatever stages they bypass.
    pub fn draws_like(&self, other: &Self) -> bool {
        (self.grid_lines, &self.theme, &self.cells) == (other.grid_lines, &other.theme, &other.cells)
            && self.clone().without_camera().motion == other.clone().without_camera().motion
            && self.active_stages().eq(other.active_stages())
    }

    pub fn without_filters(&self) -> Self {
        Self { stages: Vec::new(), ..self.clone() }
    }

    pub fn without_warps(mut self) -> Self {
        self.stages.retain(|stage| Warp::of(&stage.filter).is_none());
        self
    }

    pub fn is_warped(&self) -> bool {
        self.active::<Warp>().next().is_some()
    }

    /// The camera's path is over one pattern, so it stays behind when a look goes on to another.
    pub fn without_camera(mut self) -> Self {
        self.motion.retain(|key, _| !CAMERA.contains(&key.as_str()));
        self
    }

    /// Those that can be seen.
    pub fn movements(&self) -> impl Iterator<Item = &Movement> {
        let stages = self.stages.iter().filter(|stage| stage.on);
        self.motion.values().chain(stages.flat_map(|stage| stage.motion.values()))
    }

    pub fn has_motion(&self) -> bool {
        self.movements().next().is_some()
    }

    /// Whether the picture moves with the clock.
    pub fn is_animated(&self) -> bool {
        self.has_motion() || self.effects().any(Effect::is_animated)
    }

    pub fn shows_lines(&self) -> bool {
        self.grid_lines && !self.effects().any(Effect::breaks_lines)
    }

    /// For how many steps a picture lingers in the stages.
    pub fn echo_steps(&self) -> u32 {
        self.effects().map(Effect::echo_steps).sum()
    }

    /// How many steps build up the ages, the trails and the echoes.
    pub fn memory_steps(&self) -> u32 {
        self.theme.memory_steps() + self.echo_steps()
    }

    /// The colours that the result keeps to, if it does.
    pub fn final_palette(&self) -> Option<&Palette> {
        let last = self
            .active_stages()
            .next_back()
            .filter(|stage| stage.mix == 1.0 && !stage.motion.contains_key("mix"))?;
        Matching::of(&last.filter).map(|matching| &matching.colours)
    }

    /// A coordinate grid has a size of its own.
    pub fn output_size(&self, otherwise: Size) -> Size {
        self.active::<Warp>().find_map(|warp| warp.remap.as_ref()).map_or(otherwise, |remap| remap.size)
    }

    pub fn changes_photos(&self) -> bool {
        self.effects().any(Effect::suits_photos)
    }

    /// All of a photo, stretched over the output.
    pub fn plan_for_photo(&self, photo: &Arc<Image>, output: Size, seconds: f64) -> Plan {
        let unit = output[0].min(output[1]) as f32;
        let setup = Setup { output, unit, seconds, photo: Some(photo.clone()), ..Setup::default() };
        let mut planner = Planner::new(setup, Input::Photo(photo.clone()), photo.size);
        let stages: Vec<&Stage> =
            self.active_stages().filter(|stage| stage.filter.effect().suits_photos()).collect();
        // A warp that comes first also resizes, and the points of a coordinate grid are in the photo's own pixels.
        if stages.first().is_none_or(|first| Warp::of(&first.filter).is_none()) {
            let size =
                if self.active::<Warp>().any(|warp| warp.remap.is_some()) { photo.size } else { output };
            let warp =
                self.stages.iter().find_map(|stage| Warp::of(&stage.filter)).cloned().unwrap_or_default();
            let mapping = warp::resizing(photo.size, size, warp.sampling);
            planner.begin(Head::Resample(Box::new(mapping)), Input::Photo(photo.clone()), size);
        }
        stages.iter().for_each(|stage| stage.filter.effect().plan(stage.mix, &mut planner));
        planner.finish()
    }

    fn effects(&self) -> impl Iterator<Item = &dyn Effect> {
        self.active_stages().map(|stage| stage.filter.effect())
    }
}
