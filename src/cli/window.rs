//! `lifelens` with no command.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, value_parser};

use super::look::{LookArgs, named_look};
use super::{Hardware, input, parse_rule};
use crate::app::{self, Launch, ShowOptions, ShowPlace};
use crate::document::{self, Document, Grouping, Opened, ViewChange};
use crate::formats::rule_file::RuleSource;
use crate::formats::{SeveralPatterns, scripts_in};
use crate::media;
use crate::render::Look;
use crate::render::stack::with_usual_stages;
use crate::script::is_script;

#[derive(Debug, Args, PartialEq)]
pub struct WindowArgs {
    /// Projects, patterns, zips, photos and films to open, each in a tab, rule files to install, and scripts to be asked about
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
    /// Put the show in a second window, which fills a second monitor if there is one
    #[arg(long, requires = "show")]
    projector: bool,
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
        let mut trusted_kernels = Vec::new();
        let look = self.apply_look_flags(&mut documents, &mut trusted_kernels)?;
        let looks = self.show_looks.iter().map(|name| named_look(name)).collect::<Result<Vec<_>>>()?;
        let looks = (look.is_some() || !looks.is_empty()).then_some(looks);
        let place = if self.projector { ShowPlace::Projector } else { ShowPlace::FullScreen };
        app::run(Launch {
            show: self.show.then_some(ShowOptions { place, looks, seconds_a_look: self.show_seconds }),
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

    /// Applies the flags to each project's own look, as a step that undo takes back, and adds the kernels that they
    /// trust to `trusted_kernels`. Returns the look for the first tab and for those that bring none, if the flags ask
    /// for one.
    fn apply_look_flags(
        &self,
        documents: &mut [Document],
        trusted_kernels: &mut Vec<String>,
    ) -> Result<Option<Look>> {
        if !self.look.changes_look() {
            // Even a kernel that is bypassed for now is trusted by `--trust`.
            for project in documents.iter().filter(|document| document.is_project()) {
                let chosen = self.look.resolve_from(project.view().look.clone())?;
                trusted_kernels.extend(chosen.trusted_kernels);
            }
            return Ok(None);
        }
        for project in documents.iter_mut().filter(|document| document.is_project()) {
            let chosen = self.look.resolve_from(project.view().filtered_look())?;
            trusted_kernels.extend(chosen.trusted_kernels);
            let look = Box::new(with_usual_stages(chosen.look));
            project.change_view(ViewChange::Look { look, has_filters: true }, Grouping::NewStep);
        }
        if let Some(first) = documents.first()
            && first.is_project()
        {
            return Ok(Some(first.view().look.clone()));
        }
        let chosen = self.look.resolve()?;
        trusted_kernels.extend(chosen.trusted_kernels);
        Ok(Some(chosen.look))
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

#[cfg(test)]
mod tests {
    use clap::Parser as _;

    use super::*;
    use crate::cli::Cli;
    use crate::document::{SaveFormat, View};
    use crate::render::Stage;
    use crate::render::stages::kernel::Kernel;
    use crate::render::stages::tone::Tone;

    const KERNEL: &str = "flat.cl";

    /// A project in `folder` whose look has a kernel, and the kernel's file.
    fn project_with_kernel(folder: &Path) -> (Document, String) {
        let file = folder.join(KERNEL).to_string_lossy().into_owned();
        std::fs::write(&file, "// Nothing compiles this.").unwrap();
        let mut document = Document::of_soup(Default::default(), None).unwrap();
        let mut look = document.view().look.clone();
        look.add(Stage::new(Kernel { file: file.clone(), ..Kernel::default() }));
        document.set_view(View { look, ..document.view().clone() });
        document.save(&folder.join("a.lifelens"), SaveFormat::Project, None).unwrap();
        (document, file)
    }

    fn flags(line: &str) -> WindowArgs {
        Cli::parse_from(line.split(' ')).window
    }

    #[test]
    fn trust_alone_trusts_a_project_s_kernels_and_keeps_its_look() {
        let folder = tempfile::tempdir().unwrap();
        let (project, kernel) = project_with_kernel(folder.path());
        let mut documents = [project];
        let mut trusted = Vec::new();
        flags("lifelens").apply_look_flags(&mut documents, &mut trusted).unwrap();
        assert!(trusted.is_empty());

        let look = flags("lifelens --trust").apply_look_flags(&mut documents, &mut trusted).unwrap();
        assert_eq!(trusted, [kernel]);
        assert!(look.is_none());
        assert!(!documents[0].is_dirty());
    }

    #[test]
    fn a_flag_changes_a_project_s_own_look_and_trusts_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (project, _) = project_with_kernel(folder.path());
        let mut documents = [project];
        let mut trusted = Vec::new();
        let look =
            flags("lifelens --tone 1").apply_look_flags(&mut documents, &mut trusted).unwrap().unwrap();
        assert_eq!(look, documents[0].view().look);
        assert_eq!(look.active::<Kernel>().count(), 1);
        assert_eq!(look.active::<Tone>().count(), 1);
        assert!(trusted.is_empty());
        assert!(documents[0].is_dirty());
    }
}
