//! How a video's frames are stored, as ffmpeg's `showinfo` filter reports it for the first one.

use anyhow::{Result, ensure};
use moxcms::{CicpColorPrimaries, TransferCharacteristics};

use crate::media::photo::CodePoints;
use crate::picture::Size;

/// ffmpeg's names of pixel formats with alpha contain one of these.
const ALPHA_FORMATS: [&str; 11] =
    ["yuva", "ayuv", "vuya", "gbrap", "rgba", "bgra", "argb", "abgr", "ya8", "ya16", "pal8"];
/// These formats can change between progressive and interlaced frames midway, as broadcasts do.
const SWITCHING_CODECS: [&str; 3] = ["mpeg2video", "h264", "vc1"];
/// ffmpeg would take these matrices for BT.601, or refuse them.
const UNREADABLE_MATRICES: [&str; 5] = ["ictcp", "ipt-c2", "ycgco", "ycgco-re", "ycgco-ro"];
/// The deinterlacer refuses frames that are only a few pixels wide or tall.
const SMALLEST_INTERLACED_SIDE: u32 = 16;

/// What decides how a video's frames become sRGB. The first frame stands for all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameFormat {
    pub colours: CodePoints,
    /// ffmpeg's name for the matrix from YUV to RGB, if the video names none itself.
    pub assumed_matrix: Option<&'static str>,
    pub is_yuv: bool,
    pub has_alpha: bool,
    pub may_be_interlaced: bool,
    /// The quarter turns, anticlockwise, by which ffmpeg has set interlaced frames upright. Their fields lie in rows
    /// only as the frames are stored. It is 0 for frames that are not interlaced.
    pub turns_of_fields: u8,
}

impl FrameFormat {
    /// `log` holds what `showinfo` printed, and `size` is that of the stored frames.
    pub fn of_log(log: &[String], codec: &str, size: Size) -> Result<Self> {
        let pixel_format = field(log, "n:", "fmt:");
        let is_interlaced = matches!(field(log, "n:", "i:"), "T" | "B");
        let matrix = field(log, "color_range:", "color_space:");
        let primaries = primaries(field(log, "color_range:", "color_primaries:"));
        let transfer = transfer(field(log, "color_range:", "color_trc:"));
        ensure!(
            !UNREADABLE_MATRICES.contains(&matrix),
            "ffmpeg cannot convert its colours, which are {matrix}"
        );

        let colours = CodePoints::new(primaries, transfer);
        let assumed_matrix = if !matches!(matrix, "" | "unknown" | "reserved") {
            None
        } else if primaries == CicpColorPrimaries::Bt2020 || colours.is_hdr() {
            Some("bt2020")
        } else if is_high_definition(size) {
            Some("bt709")
        } else {
            Some("bt601")
        };
        let is_yuv = pixel_format.starts_with("yuv");
        let can_switch = is_yuv && SWITCHING_CODECS.contains(&codec);
        let is_large_enough = size.iter().all(|side| *side >= SMALLEST_INTERLACED_SIDE);
        Ok(Self {
            colours,
            assumed_matrix,
            is_yuv,
            has_alpha: ALPHA_FORMATS.iter().any(|name| pixel_format.contains(name)),
            may_be_interlaced: (is_interlaced || can_switch) && is_large_enough,
            turns_of_fields: if is_interlaced { quarter_turns(log) } else { 0 },
        })
    }
}

/// The value of a word such as `fmt:yuv420p`, on the first line that begins so. It is empty if there is none.
fn field<'a>(log: &'a [String], line_start: &str, name: &str) -> &'a str {
    let lines = log.iter().filter(|line| line.starts_with(line_start));
    lines
        .flat_map(|line| line.split_whitespace())
        .find_map(|word| word.strip_prefix(name))
        .unwrap_or_default()
}

/// Reads the turns from a line such as `displaymatrix: rotation of -90.00 degrees`.
fn quarter_turns(log: &[String]) -> u8 {
    let degrees =
        |line: &String| line.split_once("rotation of ")?.1.strip_suffix(" degrees")?.parse::<f64>().ok();
    let degrees = log.iter().find_map(degrees).unwrap_or(0.0);
    (degrees / 90.0).round().rem_euclid(4.0) as u8
}

/// Whether a frame is larger than that of any standard television, whichever way up it is.
fn is_high_definition([width, height]: Size) -> bool {
    width.max(height) >= 1280 || width.min(height) > 576
}

/// The primaries of standard television count as those of sRGB. They are close, and many programs write their
/// names when they mean only the matrix.
fn primaries(name: &str) -> CicpColorPrimaries {
    match name {
        "bt709" | "bt470m" | "bt470bg" | "smpte170m" | "smpte240m" => CicpColorPrimaries::Bt709,
        "film" => CicpColorPrimaries::GenericFilm,
        "bt2020" => CicpColorPrimaries::Bt2020,
        "smpte431" => CicpColorPrimaries::Smpte431,
        "smpte432" => CicpColorPrimaries::Smpte432,
        "ebu3213" | "jedec-p22" => CicpColorPrimaries::Ebu3213,
        _ => CicpColorPrimaries::Unspecified,
    }
}

/// Every curve of ordinary television counts as that of sRGB.
fn transfer(name: &str) -> TransferCharacteristics {
    match name {
        "smpte2084" => TransferCharacteristics::Smpte2084,
        "arib-std-b67" => TransferCharacteristics::Hlg,
        "linear" => TransferCharacteristics::Linear,
        "log100" => TransferCharacteristics::Log100,
        "log316" => TransferCharacteristics::Log100sqrt10,
        _ => TransferCharacteristics::Srgb,
    }
}
