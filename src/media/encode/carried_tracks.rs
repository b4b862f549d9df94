//! Carries the sound and the subtitles of a video into the video that is made from it.

use std::ops::Range;

use anyhow::Result;

use super::Medium;
use super::codecs::{Codec, Codecs};
use crate::media::Film;
use crate::media::ffmpeg::Arguments;
use crate::media::film::{ContainerTrack, TrackKind};

/// Adds the film's file as a second input, and chooses its tracks for the output that follows. The new pictures
/// must be the first input. A track that cannot be carried is named in a warning. With a `trim`, only those ticks
/// of the film are read.
pub fn add(
    mut arguments: Arguments,
    film: &Film,
    trim: Option<Range<u64>>,
    medium: Medium,
    codecs: &Codecs,
) -> Result<Arguments> {
    let Some(pictures) = film.picture_track() else { return Ok(arguments) };
    let mut options = Vec::new();
    for track in &film.other_tracks {
        let codec = match track.kind {
            TrackKind::Sound if track.is_readable => {
                // Sound that is copied could be cut only where one of its packets ends.
                let codec = if trim.is_some() {
                    codecs.for_new_sound(medium)?
                } else {
                    codecs.for_sound(medium, track)?
                };
                let is_usable = codec.is_copy() || can_decode(film, pictures.container, track);
                is_usable.then_some(codec)
            }
            TrackKind::Subtitles => codecs.for_subtitles(medium, &track.codec),
            _ => None,
        };
        let Some(Codec { name, options: own_options }) = codec else {
            warn_of_loss(film, track);
            continue;
        };
        // The new pictures are the output's stream 0.
        let stream = (options.len() + 1).to_string();
        let own_options = own_options.replace("STREAM", &stream);
        options.push(format!("-map 1:{} -c:{stream} {name} {own_options}", track.index));
    }
    if options.is_empty() {
        return Ok(arguments);
    }
    let mut ending = String::new();
    if let Some(trim) = trim {
        let start = film.schedule.tick.in_seconds(trim.start);
        let length = film.schedule.tick.in_seconds(trim.end - trim.start);
        arguments = arguments.words(&format!("-ss {start:.6}"));
        ending = format!("-t {length:.6}");
    }
    Ok(arguments
        .input(pictures.container, &film.path)
        // In some containers time begins with the first track in use, so the old pictures are used too.
        .words(&format!("-map 1:{} -c copy {ending} -f null -", pictures.index))
        .words(&format!("-map 0:v {} -flags:a +bitexact {ending}", options.join(" "))))
}

/// Tries to decode the start of a track of sound. ffmpeg knows more formats than it has decoders for, such as an
/// iPhone's spatial sound.
fn can_decode(film: &Film, container: &str, track: &ContainerTrack) -> bool {
    let trial = format!("-map 0:{} -frames:a 1 -f null -", track.index);
    Arguments::new().input(container, &film.path).words(&trial).printed().is_ok()
}

fn warn_of_loss(film: &Film, track: &ContainerTrack) {
    let reason = match track.kind {
        TrackKind::Pictures => "only the first track of pictures is filtered".to_owned(),
        TrackKind::Sound => "ffmpeg cannot decode its sound".to_owned(),
        TrackKind::Subtitles => {
            format!("ffmpeg cannot turn subtitles of the format {} into text", track.codec)
        }
    };
    log::warn!("track {} of {} is left out, because {reason}", track.index + 1, film.path.display());
}
