//! `lifelens` with no command.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::look::LookArgs;
use super::{Hardware, input, parse_rule};
use crate::app::{self, Launch};
use crate::render::Look;
use crate::scene::{Opening, Photo, WELCOME_VIEW, welcome};

#[derive(Debug, Args, PartialEq)]
pub struct Window {
    /// The pattern or photo to open
    file: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// A rule in place of the file's, such as B36/S23 or B3/S23:T512,512
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    soup: input::SoupArgs,
    #[command(flatten)]
    look: LookArgs,
}

impl Window {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let rule = parse_rule(self.rule.as_deref())?;
        let photo = self.file.as_deref().map(Photo::of_file).transpose()?.flatten();
        let file = self.file.as_ref().filter(|_| photo.is_none());
        let (opening, warnings) = match (file, self.soup.soup()) {
            (Some(path), _) => input::open(path, rule)?,
            (None, Some(soup)) => (Opening::of_soup(rule.unwrap_or_default(), Some(soup))?, Vec::new()),
            (None, None) => (welcome(rule), Vec::new()),
        };
        let is_welcome = file.is_none() && self.soup.soup().is_none();
        app::run(Launch {
            sight: if is_welcome { Some(WELCOME_VIEW) } else { opening.sight() },
            opening,
            warnings,
            photo,
            look: (self.look != LookArgs::default())
                .then(|| self.look.resolve(Look::default()))
                .transpose()?,
            is_paused: self.paused,
            preference: hardware.preference()?,
            device: hardware.device.clone(),
            megabytes: hardware.memory,
        })
    }
}
