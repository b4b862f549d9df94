//! `lifelens filter`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::look::LookArgs;
use super::render::UPDATES_A_PIXEL;
use super::{Hardware, parse_size};
use crate::engine::Cancel;
use crate::export::{Export, Subject};
use crate::media::Medium;
use crate::picture::{Size, pixel_count};

#[derive(Debug, Args)]
pub struct Filter {
    /// A PNG, JPEG, WebP, GIF, BMP or TIFF file
    image: PathBuf,
    /// Where to save the result: .png, .jpg or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// In pixels [default: that of the image, or of the --remap grid]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,
    #[command(flatten)]
    look: LookArgs,
}

impl Filter {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        Medium::of(&self.output)?;
        crate::formats::check_writable(&self.output)?;
        let (mut look, trusted) = self.look.resolve()?;
        let photo = crate::document::Photo::open(&self.image)?;
        super::warn(
            &photo.film.iter().flat_map(|film| crate::export::losses(film, &self.output)).collect::<Vec<_>>(),
        );
        let size = self.size.unwrap_or(look.output_size(photo.image.size));
        let backend =
            LookArgs::prepare(&mut look, &trusted, hardware, UPDATES_A_PIXEL * pixel_count(size) as f64)?;
        Export::still(self.output.clone(), look, size).write(
            Subject::Photo(photo),
            &backend,
            &Cancel::default(),
            &|_| (),
        )
    }
}
