//! The tracks of a video file, as ffmpeg lists them when it opens one.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::media::ffmpeg::Arguments;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackKind {
    Pictures,
    Sound,
    Subtitles,
}

/// One track of pictures, sound or subtitles in a video file.
#[derive(Clone, Debug, PartialEq)]
pub struct ContainerTrack {
    /// Its place among all the streams of the file, by which ffmpeg's `-map` chooses it.
    pub index: u32,
    pub kind: TrackKind,
    /// What ffmpeg calls its format.
    pub codec: String,
    /// The rate of a track of sound, in hertz.
    pub sample_rate: Option<u32>,
    /// False if ffmpeg does not know the format, or if a broadcast announces the track and never sends it.
    pub is_readable: bool,
}

/// The tracks of a file in their order. Cover pictures, fonts and data such as time codes are left out.
pub fn list(container: &str, path: &Path) -> Result<Vec<ContainerTrack>> {
    // ffmpeg insists on an output, and this one needs no packet.
    let log = Arguments::new().input(container, path).words("-f ffmetadata -").logged()?.log;
    let mut tracks: Vec<ContainerTrack> = Vec::new();
    for line in log.iter().take_while(|line| !line.starts_with("Output #")) {
        ensure!(
            !(line.starts_with("DOVI configuration record") && line.contains(" profile: 5,")),
            "it is Dolby Vision of profile 5, whose colours only a Dolby Vision player can work out"
        );
        // A broadcast lists a track under each programme that has it.
        if let Some(track) = parse(line)
            && !tracks.contains(&track)
        {
            tracks.push(track);
        }
    }
    tracks.sort_by_key(|track| track.index);
    Ok(tracks)
}

/// Reads a line such as `Stream #0:1[0x2](eng): Audio: aac (LC), 48000 Hz, stereo, fltp`.
fn parse(line: &str) -> Option<ContainerTrack> {
    let (label, rest) = line.strip_prefix("Stream #0:")?.split_once(": ")?;
    let (kind, details) = rest.split_once(": ")?;
    let kind = match kind {
        "Video" if !details.contains("(attached pic)") => TrackKind::Pictures,
        "Audio" => TrackKind::Sound,
        "Subtitle" => TrackKind::Subtitles,
        _ => return None,
    };
    let index = label.split(['[', '(']).next()?.parse().ok()?;
    let codec = details.split([' ', ',']).next()?.to_owned();
    let sample_rate = details.split(", ").find_map(|detail| detail.strip_suffix(" Hz")?.parse().ok());
    let is_readable = codec != "none" && (kind != TrackKind::Sound || sample_rate.is_some());
    Some(ContainerTrack { index, kind, codec, sample_rate, is_readable })
}
