//! Settings that are declared once. The panel, the look file, `--set` and the help all read that declaration.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::choice::AnyChoice;
use super::movement::Tracks;
use crate::picture::{Colour, Curve, Gradient, Palette};

/// Declares a struct with its defaults and its `HasSettings`.
///
/// A field is `name: Type = default, "Label";`, and its one line of comment is the help that users read. A number
/// also has its range, its decimals and its unit after the label. Fields inside `unstored` are no settings, and
/// start with their type's default.
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $(#[doc = $about:literal] $field:ident: $kind:ty = $default:expr, $label:literal
                $(, $range:expr, $decimals:literal, $unit:literal)?;)*
            $(unstored { $($(#[$note:meta])* $other:ident: $other_kind:ty,)* })?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $(#[doc = $about] pub $field: $kind,)*
            $($($(#[$note])* pub $other: $other_kind,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($($other: Default::default(),)*)? }
            }
        }

        impl $crate::render::stack::HasSettings for $name {
            fn settings(&mut self) -> Vec<$crate::render::stack::Setting<'_>> {
                vec![$($crate::render::stack::Setting {
                    key: stringify!($field),
                    label: $label,
                    about: $about.trim_start(),
                    value: (&mut self.$field
                        $(, $crate::render::stack::Scale { range: $range, decimals: $decimals, unit: $unit })?,).into(),
                }),*]
            }
        }
    };
}

/// A struct whose fields can be listed, and so shown, stored and set by name. `settings!` implements it.
pub trait HasSettings {
    /// The settings in the order of their declaration.
    fn settings(&mut self) -> Vec<Setting<'_>>;
}

/// One field of a struct, borrowed for editing, with what the user is told of it.
pub struct Setting<'a> {
    /// The name in a look file.
    pub key: &'static str,
    /// The name in the panel.
    pub label: &'static str,
    /// One line of help.
    pub about: &'static str,
    pub value: Value<'a>,
}

/// The values that a number may take, and how it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub range: RangeInclusive<f32>,
    pub decimals: usize,
    pub unit: &'static str,
}

impl Scale {
    /// The range in double precision, with its ends as they are written. A cast would turn 0.1 into 0.10000000149.
    pub fn wide_range(&self) -> RangeInclusive<f64> {
        let wide = |end: f32| end.to_string().parse().unwrap_or(end.into());
        wide(*self.range.start())..=wide(*self.range.end())
    }
}

/// The value of an annotated constant in a user's kernel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or a colour like #ff8800")]
pub enum Constant {
    Number(f32),
    Colour(Colour),
}

/// The field behind a setting, by its type.
pub enum Value<'a> {
    Switch(&'a mut bool),
    Number(&'a mut f32, Scale),
    Choice(&'a mut dyn AnyChoice),
    Colour(&'a mut Colour),
    Colours(&'a mut Vec<Colour>),
    Gradient(&'a mut Gradient),
    Curve(&'a mut Curve),
    Palette(&'a mut Palette),
    Path(&'a mut String),
    Constants(&'a mut BTreeMap<String, Constant>),
    Motion(&'a mut Tracks),
}

/// `settings!` makes each `Value` from a tuple of the field and, for a number, its scale. This declares the
/// conversions of those that have no scale.
macro_rules! plain_values {
    ($($variant:ident($kind:ty)),*) => {$(
        impl<'a> From<(&'a mut $kind,)> for Value<'a> {
            fn from((value,): (&'a mut $kind,)) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

plain_values!(
    Switch(bool),
    Colour(Colour),
    Colours(Vec<Colour>),
    Gradient(Gradient),
    Curve(Curve),
    Palette(Palette),
    Path(String),
    Constants(BTreeMap<String, Constant>),
    Motion(Tracks)
);

impl<'a> From<(&'a mut f32, Scale)> for Value<'a> {
    fn from((value, scale): (&'a mut f32, Scale)) -> Self {
        Self::Number(value, scale)
    }
}

impl<'a, C: AnyChoice> From<(&'a mut C,)> for Value<'a> {
    fn from((value,): (&'a mut C,)) -> Self {
        Self::Choice(value)
    }
}

impl Value<'_> {
    pub const MOST_COLOURS: usize = 255;

    /// Sets the value from stored data, without checking its range; `check` does that. Maps are added to.
    pub fn read<'de, D: Deserializer<'de>>(&mut self, source: D) -> Result<(), D::Error> {
        match self {
            Self::Switch(value) => **value = Deserialize::deserialize(source)?,
            Self::Number(value, _) => **value = Deserialize::deserialize(source)?,
            Self::Choice(value) => {
                let name = String::deserialize(source)?;
                let Some(place) = value.options().iter().position(|(option, _)| *option == name) else {
                    return Err(D::Error::custom(format!("'{name:.40}' is not one of {}", value.names())));
                };
                value.choose(place);
            }
            Self::Colour(value) => **value = Deserialize::deserialize(source)?,
            Self::Colours(value) => **value = Deserialize::deserialize(source)?,
            Self::Gradient(value) => **value = Deserialize::deserialize(source)?,
            Self::Curve(value) => **value = Deserialize::deserialize(source)?,
            Self::Palette(value) => **value = Deserialize::deserialize(source)?,
            Self::Path(value) => **value = Deserialize::deserialize(source)?,
            Self::Constants(value) => value.extend(BTreeMap::<String, Constant>::deserialize(source)?),
            Self::Motion(value) => value.extend(Tracks::deserialize(source)?),
        }
        Ok(())
    }

    /// Whether the value is allowed. A complaint is worded to follow the setting's name.
    pub fn check(&self) -> Result<(), String> {
        let is_not_finite =
            |constant: &Constant| matches!(constant, Constant::Number(number) if !number.is_finite());
        match self {
            Self::Number(value, Scale { range, .. }) if !range.contains(&**value) => {
                Err(format!("is {value}, and must be from {} to {}", range.start(), range.end()))
            }
            Self::Colours(colours) if colours.len() > Self::MOST_COLOURS => {
                Err(format!("has more than {} colours", Self::MOST_COLOURS))
            }
            Self::Constants(constants) if constants.values().any(is_not_finite) => {
                Err("must be finite".to_owned())
            }
            Self::Gradient(gradient) => gradient.check(),
            Self::Curve(curve) => curve.check(),
            _ => Ok(()),
        }
    }

    /// The values that are allowed, in words for the help.
    pub fn allowed(&self) -> String {
        match self {
            Self::Switch(_) => "true or false".to_owned(),
            Self::Number(_, Scale { range, .. }) => format!("{} to {}", range.start(), range.end()),
            Self::Choice(choice) => choice.names(),
            Self::Colour(_) => "#rrggbb".to_owned(),
            Self::Colours(_) | Self::Palette(_) => r##"["#rrggbb", ...]"##.to_owned(),
            Self::Gradient(_) => r##"[[0 to 1, "#rrggbb"], ...]"##.to_owned(),
            Self::Curve(_) => "[[0 to 100, 0 to 100], ...]".to_owned(),
            Self::Path(_) => "a path or a name".to_owned(),
            Self::Constants(_) => "{ NAME = value, ... }".to_owned(),
            Self::Motion(_) => "{ NAME = movement, ... }".to_owned(),
        }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Switch(value) => value.serialize(out),
            Self::Number(value, _) => value.serialize(out),
            Self::Choice(value) => value.options()[value.place()].0.serialize(out),
            Self::Colour(value) => value.serialize(out),
            Self::Colours(value) => value.serialize(out),
            Self::Gradient(value) => value.serialize(out),
            Self::Curve(value) => value.serialize(out),
            Self::Palette(value) => value.serialize(out),
            Self::Path(value) => value.serialize(out),
            Self::Constants(value) => value.serialize(out),
            Self::Motion(value) => value.serialize(out),
        }
    }
}
