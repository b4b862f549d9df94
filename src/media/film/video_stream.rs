//! What ffmpeg must be told to decode the pictures of a video.

use std::path::Path;

use super::frame_format::FrameFormat;
use crate::media::Tick;
use crate::media::ffmpeg::Arguments;

/// The pictures of a video as its file stores them. They are probed once, when the film is opened.
#[derive(Clone, Debug, PartialEq)]
pub struct VideoStream {
    pub pictures: PictureTrack,
    /// The unit in which the file counts time, which ffmpeg calls its time base.
    pub unit: Tick,
    pub format: FrameFormat,
}

/// Where ffmpeg finds the pictures of a video.
#[derive(Clone, Debug, PartialEq)]
pub struct PictureTrack {
    /// What ffmpeg calls the kind of file.
    pub container: &'static str,
    /// The track's place among all the streams of the file.
    pub index: u32,
    /// The track that holds the alpha, which an animated AVIF file keeps apart from its colours.
    pub alpha_index: Option<u32>,
    /// The decoder to use in place of ffmpeg's choice. Its own decoders of VP8 and VP9 leave the alpha out.
    pub decoder: Option<&'static str>,
}

impl PictureTrack {
    /// Adds the file as an input, and sends these pictures through `filters` to the output that follows.
    pub fn filtered(&self, mut arguments: Arguments, path: &Path, filters: &str) -> Arguments {
        if let Some(decoder) = self.decoder {
            arguments = arguments.words(&format!("-c:v {decoder}"));
        }
        let index = self.index;
        let options = match self.alpha_index {
            Some(alpha) => format!("-filter_complex [0:{index}][0:{alpha}]alphamerge,{filters} -an"),
            None => format!("-map 0:{index} -vf {filters}"),
        };
        arguments.input(self.container, path).words(&options)
    }
}
