//! The settings of a look that are one of a list. Users read each variant's comment, in the help and the panel.

use strum::{EnumMessage, IntoStaticStr, VariantArray};

/// An enum without fields that a user picks from. Its variants give the names, and their comments the help.
pub trait Choice: Copy + PartialEq + EnumMessage + VariantArray + Into<&'static str> {
    const ALL: &'static [Self] = Self::VARIANTS;

    /// The name in flags and look files.
    fn name(self) -> &'static str {
        self.into()
    }

    /// One line of help.
    fn about(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}

/// A `Choice` whose type is not known, so that the panel and the look file can treat all of them alike.
pub trait AnyChoice {
    /// The name and the help of each option.
    fn options(&self) -> Vec<(&'static str, &'static str)>;

    /// The place of the chosen option among `options`.
    fn place(&self) -> usize;

    fn choose(&mut self, place: usize);

    /// The names of all options, with commas between them.
    fn names(&self) -> String {
        self.options().iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
    }
}

impl<C: Choice> AnyChoice for C {
    fn options(&self) -> Vec<(&'static str, &'static str)> {
        C::ALL.iter().map(|choice| (choice.name(), choice.about())).collect()
    }

    fn place(&self) -> usize {
        C::ALL.iter().position(|choice| choice == self).unwrap_or_default()
    }

    fn choose(&mut self, place: usize) {
        *self = C::ALL[place];
    }
}

impl Choice for CellShape {}
impl Choice for Material {}
impl Choice for HeightSource {}
impl Choice for GrainKind {}
impl Choice for Metric {}
impl Choice for Dither {}
impl Choice for Sampling {}
impl Choice for Border {}
impl Choice for Shape {}

/// The outline that a cell is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum CellShape {
    /// A square, or a hexagon on that lattice
    Square,
    /// The same, with round corners
    Rounded,
    /// A disc
    Dot,
    /// Neighbours merge into smooth outlines
    Blob,
    /// Outlines that are smooth at any size, with trails as terraces
    Liquid,
}

/// What a relief is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Material {
    /// Dull, as plaster or paper is
    Matt,
    /// With a white highlight, as enamel has
    Gloss,
    /// Polished, with reflections in its own colour
    Metal,
    /// Partly clear, with bright rims
    Glass,
}

/// What gives a relief its heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum HeightSource {
    /// Live cells stand up, and trails lie flat
    Cells,
    /// Cells grow as they take the colours of old age
    Age,
    /// Trails stand up too, and sink as they fade
    Trails,
}

/// What a grain is that of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum GrainKind {
    /// Fine specks, most of all in the middle tones
    Film,
    /// Crossing fibres, most of all in the light parts
    Paper,
}

/// How the distance between two colours is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Metric {
    /// Nearest to the eye (CIE76)
    Lab,
    /// Nearest in red, green and blue
    Rgb,
    /// The palette as a ramp: black to white is spread from its darkest colour to its lightest
    Lightness,
}

/// How a palette's colours are mixed to stand for those between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Dither {
    /// Flat areas of colour
    None,
    /// A regular crosshatch, steady in motion
    Bayer,
    /// An even grain, steady in motion
    BlueNoise,
    /// The finest detail, for stills: it is slow, and flickers in motion
    FloydSteinberg,
}

/// How a picture is read between its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Sampling {
    /// Hard pixels
    Nearest,
    /// Smooth
    Bilinear,
    /// Smooth and sharper
    Bicubic,
}

/// What lies outside the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Border {
    /// Nothing
    Transparent,
    /// The edge, drawn out
    Clamp,
    /// The picture, repeated
    Wrap,
    /// The picture, mirrored
    Mirror,
}

/// A warp or a map projection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Shape {
    /// Turns and scales the view
    Rotate,
    /// Twists the middle
    Swirl,
    /// Magnifies the middle
    Fisheye,
    /// Mirrors one wedge all the way round
    Kaleidoscope,
    /// Lines an endless tube
    Tunnel,
    /// Curls the bottom edge into the centre
    LittlePlanet,
    /// A ring, the true shape of a wrapped universe
    Torus,
    /// A lit sphere
    Globe,
    /// Albers equal-area conic projection
    Albers,
    /// Lambert azimuthal equal-area projection
    LambertAzimuthal,
    /// Lambert conformal conic projection
    LambertConic,
    /// Mercator projection
    Mercator,
    /// Orthographic projection
    Orthographic,
    /// American polyconic projection
    Polyconic,
    /// Robinson projection
    Robinson,
    /// Oblique stereographic projection
    Stereographic,
    /// Transverse Mercator projection
    TransverseMercator,
    /// Winkel tripel projection
    WinkelTripel,
}

impl Shape {
    /// Whether the shape bends the view. The others wrap a whole map around something.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Rotate | Self::Swirl | Self::Fisheye | Self::Kaleidoscope)
    }

    /// Whether the shape heeds a warp's angle and spin.
    pub fn can_turn(self) -> bool {
        !matches!(self, Self::Swirl | Self::Fisheye)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names<C: Choice>() -> String {
        for choice in C::ALL {
            assert!(choice.about().starts_with(char::is_uppercase));
            assert!(!choice.about().contains('\n'));
        }
        C::ALL.iter().map(|choice| choice.name()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn flags_and_look_files_keep_their_spelling() {
        assert_eq!(names::<Metric>(), "lab rgb lightness");
        assert_eq!(names::<CellShape>(), "square rounded dot blob liquid");
        assert_eq!(names::<Dither>(), "none bayer blue-noise floyd-steinberg");
        assert_eq!(names::<Sampling>(), "nearest bilinear bicubic");
        assert_eq!(names::<Border>(), "transparent clamp wrap mirror");
        assert_eq!(
            names::<Shape>(),
            "rotate swirl fisheye kaleidoscope tunnel little-planet torus globe albers lambert-azimuthal \
             lambert-conic mercator orthographic polyconic robinson stereographic transverse-mercator \
             winkel-tripel"
        );
    }
}
