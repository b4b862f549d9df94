//! Chooses among the encoders that the user's ffmpeg has.

use std::io::Write as _;

use anyhow::{Context as _, Result};

use super::Medium;
use crate::media::ffmpeg::Arguments;
use crate::media::film::ContainerTrack;

/// One of ffmpeg's encoders, with the options that it is run with.
#[derive(Clone, Copy)]
pub struct Codec {
    pub name: &'static str,
    pub options: &'static str,
}

impl Codec {
    pub fn is_copy(self) -> bool {
        self.name == COPY.name
    }
}

/// Each list has the best first. `BITS` stands for a bit rate, for encoders that cannot aim at a quality.
const MP4: &[Codec] = &[
    Codec { name: "libx264", options: "-crf 16" },
    Codec { name: "libopenh264", options: "-b:v BITS" },
    Codec { name: "h264_videotoolbox", options: "-b:v BITS" },
    Codec { name: "h264_mf", options: "-b:v BITS" },
    VP9,
    AV1,
    Codec { name: "mpeg4", options: "-q:v 2" },
];
const WEBM: &[Codec] = &[VP9, VP8, AV1];
const WEBM_WITH_ALPHA: &[Codec] = &[VP9, VP8];
const VP9: Codec = Codec { name: "libvpx-vp9", options: "-crf 22 -b:v 0 -cpu-used 4 -row-mt 1" };
const VP8: Codec = Codec { name: "libvpx", options: "-crf 8 -b:v BITS -auto-alt-ref 0" };
const AV1: Codec = Codec { name: "libsvtav1", options: "-crf 22" };
const COPY: Codec = Codec { name: "copy", options: "" };

/// Each format of sound has a few usual layouts of speakers, and ffmpeg picks the nearest. Opus refuses any other,
/// such as the 5.1 of a DVD, whose rear speakers are at the sides. `STREAM` stands for the track's place in the output.
const AAC_LAYOUTS: &str = "-filter:STREAM aformat=channel_layouts=mono|stereo|3.0|4.0|5.0|5.1|7.1";
const OPUS_LAYOUTS: &str = "-filter:STREAM aformat=channel_layouts=mono|stereo|3.0|quad|5.0|5.1|6.1|7.1";
/// The lowest rate of MP3 that is copied into MP4, in hertz. The lower rates of old AVI and FLV files are an
/// extension of MP3 that MP4 does not allow.
const LOWEST_MP3_RATE_IN_MP4: u32 = 16_000;
const MP4_SOUND: &[Codec] = &[Codec { name: "aac", options: AAC_LAYOUTS }];
const WEBM_SOUND: &[Codec] = &[
    Codec { name: "libopus", options: OPUS_LAYOUTS },
    Codec {
        name: "libvorbis",
        options: "-q:STREAM 6 -filter:STREAM aformat=channel_layouts=mono|stereo|5.1|7.1",
    },
];

/// The formats of subtitles that are text. The others are pictures, which neither container can hold.
const TEXT_SUBTITLES: [&str; 6] = ["subrip", "ass", "ssa", "mov_text", "webvtt", "text"];
const MP4_SUBTITLES: &[Codec] = &[Codec { name: "mov_text", options: "" }];
const WEBM_SUBTITLES: &[Codec] = &[Codec { name: "webvtt", options: "" }];

/// The names of the encoders that ffmpeg lists.
pub struct Codecs(Vec<String>);

impl Codecs {
    pub fn ask() -> Result<Self> {
        let list = Arguments::new().words("-encoders").printed()?;
        Ok(Self(list.lines().filter_map(|line| line.split_whitespace().nth(1)).map(str::to_owned).collect()))
    }

    /// The best encoder of pictures that works. One may be listed and yet not work, as when Fedora has only a stub
    /// of OpenH264. If none passes its trial, the best one is left to say what is wrong.
    pub fn for_pictures(&self, medium: Medium, has_alpha: bool) -> Result<Codec> {
        let wanted = match medium {
            Medium::Mp4 => MP4,
            _ if has_alpha => WEBM_WITH_ALPHA,
            _ => WEBM,
        };
        for codec in self.listed(wanted) {
            if encode_trial_frame(codec.name).is_ok() {
                return Ok(codec);
            }
        }
        self.first(wanted)
    }

    /// Sound that the container can hold is copied as it is.
    pub fn for_sound(&self, medium: Medium, track: &ContainerTrack) -> Result<Codec> {
        match (medium, track.codec.as_str()) {
            (Medium::Mp4, "mp3") if track.sample_rate < Some(LOWEST_MP3_RATE_IN_MP4) => self.first(MP4_SOUND),
            (Medium::Mp4, "aac" | "mp3" | "ac3" | "eac3" | "alac") | (Medium::WebM, "opus" | "vorbis") => {
                Ok(COPY)
            }
            _ => self.for_new_sound(medium),
        }
    }

    /// The best encoder for sound that is not copied.
    pub fn for_new_sound(&self, medium: Medium) -> Result<Codec> {
        self.first(if medium == Medium::Mp4 { MP4_SOUND } else { WEBM_SOUND })
    }

    pub fn for_subtitles(&self, medium: Medium, format: &str) -> Option<Codec> {
        if !TEXT_SUBTITLES.contains(&format) {
            return None;
        }
        self.listed(if medium == Medium::Mp4 { MP4_SUBTITLES } else { WEBM_SUBTITLES }).next()
    }

    fn listed(&self, wanted: &[Codec]) -> impl Iterator<Item = Codec> {
        wanted.iter().copied().filter(|codec| self.0.iter().any(|name| name == codec.name))
    }

    fn first(&self, wanted: &[Codec]) -> Result<Codec> {
        self.listed(wanted).next().with_context(|| {
            let names: Vec<&str> = wanted.iter().map(|codec| codec.name).collect();
            format!("this ffmpeg has none of the encoders {}", names.join(", "))
        })
    }
}

fn encode_trial_frame(name: &str) -> Result<()> {
    let input = "-f rawvideo -pix_fmt yuv420p -s 128x128 -i pipe:0";
    let mut ffmpeg = Arguments::new().words(&format!("{input} -c:v {name} -f null -")).start()?;
    ffmpeg.input()?.write_all(&[128; 128 * 128 * 3 / 2])?;
    ffmpeg.finish()?;
    Ok(())
}
