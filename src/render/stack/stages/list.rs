//! The list of the kinds of stage.

use super::{
    blur, feedback, glow, gradient_map, grain, kernel, lut, palette, pixel_size, relief, scan_lines, sharpen,
    tone, vignette, warp,
};
use crate::render::stack::effect::Effect;

/// The settings of one kind of stage, so that a look can be searched for stages by their type.
pub trait Variant: Default + Into<Filter> {
    /// The settings in `filter`, if it is of this kind.
    fn of(filter: &Filter) -> Option<&Self>;
    fn of_mut(filter: &mut Filter) -> Option<&mut Self>;
}

/// Declares `Filter` with a variant for each type of settings, and the conversions between the two.
macro_rules! stages {
    ($($module:ident::$name:ident,)*) => {
        /// A kind of stage with its settings. All that differs between kinds is reached through `effect`.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Filter {
            $($name($module::$name),)*
        }

        impl Filter {
            /// One of each kind, with its defaults.
            pub fn all() -> Vec<Self> {
                vec![$(Self::$name(Default::default()),)*]
            }

            pub fn effect(&self) -> &dyn Effect {
                match self {
                    $(Self::$name(effect) => effect,)*
                }
            }

            pub fn effect_mut(&mut self) -> &mut dyn Effect {
                match self {
                    $(Self::$name(effect) => effect,)*
                }
            }
        }

        $(impl From<$module::$name> for Filter {
            fn from(effect: $module::$name) -> Self {
                Self::$name(effect)
            }
        }

        impl Variant for $module::$name {
            fn of(filter: &Filter) -> Option<&Self> {
                if let Filter::$name(effect) = filter { Some(effect) } else { None }
            }

            fn of_mut(filter: &mut Filter) -> Option<&mut Self> {
                if let Filter::$name(effect) = filter { Some(effect) } else { None }
            }
        })*
    };
}

// The stages are listed in the order in which they suit each other. `Look::add` places a new stage by it.
stages! {
    relief::Relief,
    glow::Glow,
    feedback::Feedback,
    warp::Warp,
    kernel::Kernel,
    blur::Blur,
    sharpen::Sharpen,
    vignette::Vignette,
    pixel_size::PixelSize,
    tone::Tone,
    gradient_map::GradientMap,
    lut::Lut,
    grain::Grain,
    palette::Matching,
    scan_lines::ScanLines,
}

impl Filter {
    /// The name of its kind in look files.
    pub fn name(&self) -> &'static str {
        self.effect().kind().name
    }

    /// The kind with this name, with its defaults.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().into_iter().find(|filter| filter.name() == name)
    }

    /// The place of its kind in the list above.
    pub(in crate::render::stack) fn rank(&self) -> usize {
        Self::all().iter().position(|filter| filter.name() == self.name()).unwrap_or_default()
    }
}
