//! `lifelens` with no command.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, value_parser};

use super::look::{LookArgs, named_look};
use super::{Hardware, input, parse_rule};
use crate::app::{self, Launch, ShowLaunch};
use crate::document::{self, Document, Opened};
use crate::formats::rule_file::RuleSource;
use crate::formats::{SeveralPatterns, scripts_in};
use crate::media;
use crate::script::is_script;

#[derive(Debug, Args, PartialEq)]
pub struct WindowArgs {
    /// Projects, patterns, zips, photos and films to open, each in a tab, rule files to install, and Lua scripts to be asked about
    file: Vec<PathBuf>,
    /// Start paused, as a pattern file does anyway
    #[arg(long)]
    paused: bool,
    /// Run a pattern file at once
    #[arg(long, conflicts_with = "paused")]
    run: bool,
    /// Fill the screen, and keep the cells lively
    #[arg(long, conflicts_with = "paused")]
    show: bool,
    /// The looks that the show goes through [default: the one given, or those last chosen]
    #[arg(long, value_name = "NAME|FILE,...", value_delimiter = ',', requires = "show")]
    show_looks: Vec<PathBuf>,
    /// The time that each look has [default: 45, or as last chosen]
    #[arg(long, value_name = "N", requires = "show", value_parser = value_parser!(u32).range(2..=3600))]
    show_seconds: Option<u32>,
    /// Have the picture follow the cells with a lag, so that nothing flashes
    #[arg(long)]
    damp_flashing: bool,
    /// A rule in place of the file's, such as B36/S23 or B3/S23:T512,512
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    soup: input::SoupArgs,
    #[command(flatten)]
    look: LookArgs,
}

impl WindowArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let rule = parse_rule(self.rule.as_deref(), self.file.first().map(PathBuf::as_path))?;
        let mut documents = Vec::new();
        let mut warnings = Vec::new();
        // Scripts, rule files and zips, which the window opens itself because it may have to ask about them.
        let mut others = Vec::new();
        for path in &self.file {
            if holds_script(path) {
                others.push(path.clone());
                continue;
            }
            let opened = if media::holds_pictures(path) {
                Document::open(path, None)
            } else {
                input::open(path, rule.clone())
            };
            if let Err(error) = &opened
                && (error.is::<SeveralPatterns>() || RuleSource::is_named_as_one(path))
            {
                others.push(path.clone());
                continue;
            }
            let Opened { document, warnings: more } = opened?;
            warnings.extend(more);
            let mut document = started(document, self.run);
            if self.paused {
                document.cue(document::Cue::Pause);
            }
            documents.push(document);
        }
        if self.soup.soup().is_some() {
            let soup = self.soup.document(rule.unwrap_or_default())?;
            documents.push(started(soup, !self.paused));
        } else if documents.is_empty() && rule.is_some() {
            // The rule needs a tab of its own, even if earlier tabs come back.
            documents.push(started(document::welcome(rule), !self.paused));
        } else if documents.is_empty() && others.iter().any(|path| RuleSource::is_named_as_one(path)) {
            // A rule file switches the active tab, which must not be one from last time.
            documents.push(Document::of_soup(Default::default(), None)?);
        }
        let mut look = None;
        let mut trusted_kernels = Vec::new();
        if self.look != LookArgs::default() {
            let chosen = self.look.resolve()?;
            look = Some(chosen.look);
            trusted_kernels = chosen.trusted_kernels;
        }
        let looks = self.show_looks.iter().map(|name| named_look(name)).collect::<Result<Vec<_>>>()?;
        let looks = (look.is_some() || !looks.is_empty()).then_some(looks);
        app::run(Launch {
            show: self.show.then_some(ShowLaunch { looks, seconds_a_look: self.show_seconds }),
            damps_flashing: self.damp_flashing,
            placeholder: started(document::welcome(None), !self.paused),
            documents,
            others,
            warnings,
            look,
            trusted_kernels,
            preference: hardware.preference()?,
            device: hardware.device.clone(),
            megabytes: hardware.memory,
        })
    }
}

/// Whether the file is a script, or a zip with one in it. The window asks before it runs either.
fn holds_script(path: &Path) -> bool {
    if is_script(path) && path.is_file() {
        return true;
    }
    !document::is_project(path) && !scripts_in(path).is_empty()
}

fn started(mut document: Document, runs: bool) -> Document {
    if runs {
        document.run();
    }
    document
}
