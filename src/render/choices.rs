//! The settings of a look that are one of a list.

use serde::{Deserialize, Serialize};

pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &[Self];

    /// As flags and look files spell it.
    fn name(self) -> &'static str;

    fn about(self) -> &'static str;
}

macro_rules! choices {
    ($($(#[$doc:meta])* $kind:ident { $($variant:ident $name:literal $about:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $kind {
            $(#[doc = $about] #[serde(rename = $name)] $variant,)*
        }

        impl Choice for $kind {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn about(self) -> &'static str {
                match self { $(Self::$variant => $about,)* }
            }
        }
    )*};
}

choices! {
    /// How the distance between two colours is measured.
    Metric {
        Lab "lab" "Nearest to the eye (CIE76)",
        Rgb "rgb" "Nearest in red, green and blue",
    }

    Dither {
        None "none" "Flat areas of colour",
        Bayer "bayer" "A regular crosshatch, steady in motion",
        BlueNoise "blue-noise" "An even grain, steady in motion",
        FloydSteinberg "floyd-steinberg" "The finest detail, for stills: it is slow, and flickers in motion",
    }

    Sampling {
        Nearest "nearest" "Hard pixels",
        Bilinear "bilinear" "Smooth",
        Bicubic "bicubic" "Smooth and sharper",
    }

    /// What lies outside the source.
    Border {
        Transparent "transparent" "Nothing",
        Clamp "clamp" "The edge, drawn out",
        Wrap "wrap" "The picture, repeated",
        Mirror "mirror" "The picture, mirrored",
    }

    /// A warp or a map projection.
    Shape {
        Rotate "rotate" "Turns and scales the view",
        Swirl "swirl" "Twists the middle",
        Fisheye "fisheye" "Magnifies the middle",
        Kaleidoscope "kaleidoscope" "Mirrors one wedge all the way round",
        Tunnel "tunnel" "Lines an endless tube",
        LittlePlanet "little-planet" "Curls the bottom edge into the centre",
        Torus "torus" "A ring, the true shape of a wrapped universe",
        Globe "globe" "A lit sphere",
        Albers "albers" "Albers equal-area conic projection",
        LambertAzimuthal "lambert-azimuthal" "Lambert azimuthal equal-area projection",
        LambertConic "lambert-conic" "Lambert conformal conic projection",
        Mercator "mercator" "Mercator projection",
        Orthographic "orthographic" "Orthographic projection",
        Polyconic "polyconic" "American polyconic projection",
        Robinson "robinson" "Robinson projection",
        Stereographic "stereographic" "Oblique stereographic projection",
        TransverseMercator "transverse-mercator" "Transverse Mercator projection",
        WinkelTripel "winkel-tripel" "Winkel tripel projection",
    }
}

impl Shape {
    /// Whether it bends the view. The others wrap a whole map around something.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Rotate | Self::Swirl | Self::Fisheye | Self::Kaleidoscope)
    }

    pub fn can_turn(self) -> bool {
        !matches!(self, Self::Swirl | Self::Fisheye)
    }
}
