//! The plans for glow, Lab tone and palette, with everything worked out that is the same for each pixel.

use super::{Dither, Lens, Look, Metric};
use crate::picture::thresholds::{BAYER, BLUE_NOISE, Thresholds};
use crate::picture::{Colour, Piece, Rgba, Size, pixel_count};

/// How many texels the glow's blur reaches to each side.
pub const GLOW_REACH: usize = 10;

/// Of two colours that would both mend a pixel's error, an ordered dither takes the nearer, which mixes more
/// finely. Each is marked down by this times its squared distance.
pub const COARSENESS: f32 = 2e-5;

/// The glow is the picture's difference from the background, shrunk, blurred, and laid back over it.
pub struct GlowPlan {
    /// Pixels to a texel of the shrunk picture, each way.
    pub factor: u32,
    pub texels: Size,
    pub weights: [f32; 2 * GLOW_REACH + 1],
    pub background: [f32; 4],
    pub strength: f32,
}

impl GlowPlan {
    pub fn new(look: &Look, lens: &Lens) -> Option<Self> {
        // A sheet that is wrapped around a shape is larger than the output, and so are its cells.
        let [width, height] = if look.warp.wraps_a_map() { lens.sheet.size } else { lens.size };
        let reach = 2.0 * look.glow.radius / 100.0 * width.min(height) as f32;
        let factor = (reach / GLOW_REACH as f32).ceil().max(2.0);
        let bell = |distance: f32, width: f32| (-(distance / width).powi(2)).exp();
        // A bright core inside a wide halo.
        let weights = std::array::from_fn(|n| {
            let distance = n.abs_diff(GLOW_REACH) as f32 * factor / reach;
            2.0 * bell(distance, 0.15) + bell(distance, 0.52)
        });
        let total: f32 = weights.iter().sum();
        look.glow.on.then(|| Self {
            factor: factor as u32,
            texels: lens.sheet.size.map(|side| side.div_ceil(factor as u32)),
            weights: weights.map(|weight| weight / total),
            background: look.theme.background.opaque().map(f32::from),
            strength: look.glow.strength,
        })
    }

    /// The memory that the blur takes: the texels before and after.
    pub fn bytes(&self) -> usize {
        2 * pixel_count(self.texels) * size_of::<[f32; 4]>()
    }
}

pub struct TonePlan {
    pub start: f32,
    pub pieces: Vec<Piece>,
    pub strength: f32,
    /// The complex number that a + bi is multiplied by.
    pub turn: [f32; 2],
}

pub struct PalettePlan {
    /// Each colour where the metric measures it.
    pub points: Vec<[f32; 4]>,
    pub colours: Vec<Rgba>,
    pub metric: Metric,
    pub thresholds: &'static Thresholds,
    /// How many of the 256 thresholds a whole share is worth; 0 without an ordered dither.
    pub grain: f32,
}

/// The stages that change each pixel where it is.
#[derive(Default)]
pub struct Colouring {
    pub tone: Option<TonePlan>,
    pub palette: Option<PalettePlan>,
}

impl Colouring {
    /// Leaves out a palette that diffuses its errors, since that cannot be done pixel by pixel.
    pub fn new(look: &Look) -> Self {
        let (tone, hue) = (&look.tone, look.tone.hue.to_radians());
        Self {
            tone: tone.on.then(|| TonePlan {
                start: tone.curve.start(),
                pieces: tone.curve.pieces(),
                strength: tone.strength,
                turn: [tone.chroma * hue.cos(), tone.chroma * hue.sin()],
            }),
            palette: (look.palette.on && look.palette.dither != Dither::FloydSteinberg)
                .then(|| PalettePlan::new(look)),
        }
    }
}

impl PalettePlan {
    pub fn new(look: &Look) -> Self {
        let (settings, colours) = (&look.palette, look.palette.colours.colours());
        let point = |colour: &Colour| {
            let [x, y, z] = if settings.metric == Metric::Lab { colour.lab() } else { colour.channels() };
            [x, y, z, 0.0]
        };
        let is_ordered = matches!(settings.dither, Dither::Bayer | Dither::BlueNoise);
        Self {
            points: colours.iter().map(point).collect(),
            colours: colours.iter().map(|colour| colour.opaque()).collect(),
            metric: settings.metric,
            thresholds: if settings.dither == Dither::BlueNoise { &BLUE_NOISE } else { &BAYER },
            grain: if is_ordered { settings.dither_strength * 256.0 } else { 0.0 },
        }
    }
}
