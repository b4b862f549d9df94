//! `lifelens script`.

use std::collections::VecDeque;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::outputs::Overwrite;
use super::values::parse_area;
use super::{Hardware, input, parse_rule, print_pattern, warn};
use crate::config::SettingsStore;
use crate::document::{Document, SaveFormat, View};
use crate::engine::Cancel;
use crate::formats;
use crate::life::Rect;
use crate::media;
use crate::render::stages::kernel::Kernel;
use crate::render::{Camera, Look};
use crate::script::{self, Answer, Ending, Folders, Host, Layers, Message, Prompt, ScriptSetup, Source};

/// A script that has asked this often for an event is probably waiting for one.
const POLLS_BEFORE_HINT: u32 = 1_000_000;

#[derive(Debug, Args)]
pub struct ScriptArgs {
    /// A Lua or Python file
    script: PathBuf,
    /// The pattern that it starts with: a file, a project, an apgcode, a name from the library, or - [default: none]
    pattern: Option<PathBuf>,
    /// A rule in place of the pattern's
    #[arg(long)]
    rule: Option<String>,
    /// Where to save the current layer at the end: .rle, .cells or .mc, each with or without .gz, or .lifelens; - prints RLE
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// The selection that it starts with
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_area, allow_hyphen_values = true)]
    select: Option<Rect>,
    /// Answers one prompt; may be given several times. A prompt with no answer takes its default
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Vec<String>,
    /// One result of getevent, such as 'click 3 4 left none'; may be given several times
    #[arg(long, value_name = "TEXT")]
    event: Vec<String>,
    /// Let it use any file, read the environment, start programs and load native code. Python always needs this
    #[arg(long)]
    trust: bool,
}

impl ScriptArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let file = self.output.as_deref().filter(|&path| path != "-");
        let format = file.map(SaveFormat::of_path).transpose()?;
        if let Some(path) = file {
            let inputs = [Some(self.script.as_path()), self.pattern.as_deref()];
            self.overwrite.protecting(inputs.into_iter().flatten()).check_named(path)?;
        }
        let document = self.starting_document()?;
        let first_view = document.view().clone();
        let cancel = Cancel::default();
        let setup = ScriptSetup {
            layers: Layers::new(vec![document], 0, hardware.backend_for_run(0.0)?, cancel.clone())?,
            folders: Folders::usual(SettingsStore::usual().library_folders())?,
            is_trusted: self.trust,
            cancel,
        };
        let first_camera = setup.layers.all()[0].view.camera;
        let terminal =
            TerminalHost { answers: self.answer.clone().into(), events: self.event.clone().into(), polls: 0 };
        script::run(&Source::File(self.script.clone()), setup, Box::new(terminal), |ending, layers, _| {
            match ending {
                Ending::Finished if self.output.is_none() => return Ok(()),
                Ending::Finished => {}
                Ending::Stopped => bail!("the script was stopped"),
                Ending::Failed(error) => return Err(error),
            }
            let current = layers.current();
            let warnings = match file.zip(format) {
                None => return print_pattern(&layers.document(current)?.pattern(None)?),
                Some((path, SaveFormat::Pattern(kind))) => {
                    formats::save(&layers.document(current)?.pattern(None)?, path, kind)?
                }
                Some((path, SaveFormat::Project)) => {
                    self.save_project(layers, &first_view, first_camera, path)?
                }
            };
            warn(&warnings);
            Ok(io::stdout().flush()?)
        })
    }

    /// The pattern with its selection. A project keeps its own selection unless `--select` gives another.
    fn starting_document(&self) -> Result<Document> {
        let mut document = match &self.pattern {
            Some(path) => input::open_cells(path, self.rule.as_deref())?,
            None => {
                let rule = parse_rule(self.rule.as_deref(), None)?.unwrap_or_default();
                Document::of_soup(rule, None)?
            }
        };
        if let Some(area) = self.select {
            let selection = document.topology().and_then(|topology| area.intersection(topology.extent()));
            document.set_view(View { selection: selection.map(Into::into), ..document.view().clone() });
        }
        Ok(document)
    }

    /// Saves the current layer with its name and its view. Returns warnings.
    ///
    /// `first_view` is the one that the pattern came with, and `first_camera` the one that the script started from.
    fn save_project(
        &self,
        layers: &mut Layers,
        first_view: &View,
        first_camera: Camera,
        path: &Path,
    ) -> Result<Vec<String>> {
        let current = layers.current();
        let layer = &layers.all()[current];
        let name = layer.name.clone();
        let mut view = View { step_size: layers.step_size(current), ..layer.view.clone() };
        self.locate_new_kernels(&mut view.look, first_view.look.clone())?;

        let document = layers.document(current)?;
        // A camera that neither a window nor the script has aimed would miss what the script has drawn.
        let is_aimed = first_view.camera.view.size != [1, 1] || view.camera != first_camera;
        if !is_aimed {
            view.camera = Camera::looking_at(document.cells()?.stats()?.bounds);
        }
        document.set_view(view);
        if name.is_some() {
            document.set_name(name);
        }
        document.save(path, SaveFormat::Project, None)
    }

    /// Gives a whole path to each kernel that the script has put in the look.
    ///
    /// A project holds the text of its kernels, and a script can call any file a kernel. So without trust it could
    /// copy a private file into a project that the user then sends on.
    fn locate_new_kernels(&self, look: &mut Look, mut first_look: Look) -> Result<()> {
        let known: Vec<String> = first_look.all_mut::<Kernel>().map(|kernel| kernel.file.clone()).collect();
        let folder = std::path::absolute(&self.script)?.with_file_name("");
        for kernel in look.all_mut::<Kernel>() {
            if known.contains(&kernel.file) || media::example_kernel(&kernel.file).is_some() {
                continue;
            }
            let file = folder.join(&kernel.file).to_string_lossy().into_owned();
            ensure!(
                self.trust,
                "the script may not copy the kernel {file} into the project; add --trust if you trust its author"
            );
            kernel.file = file;
        }
        Ok(())
    }
}

/// A script's host with no user: answers and events come from the flags, and messages go to standard error.
struct TerminalHost {
    answers: VecDeque<String>,
    events: VecDeque<String>,
    /// The calls for an event so far.
    polls: u32,
}

fn print_to_stderr(text: &str) {
    if !text.trim().is_empty() {
        drop(writeln!(io::stderr(), "{text}"));
    }
}

impl Host for TerminalHost {
    fn say(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Output(bytes) => io::stdout().write_all(&bytes)?,
            Message::Status(text) | Message::Error(text) => print_to_stderr(&text),
            Message::Warning(text) => warn(&[text]),
            Message::Clipboard(_) | Message::Event(_) => {}
        }
        Ok(())
    }

    fn ask(&mut self, prompt: Prompt) -> Answer {
        match prompt {
            Prompt::Note { text, .. } => {
                print_to_stderr(&text);
                Answer::Default
            }
            // An `--answer` must never be taken for the user's trust.
            Prompt::Trust(_) | Prompt::Clipboard => Answer::Default,
            _ => match self.answers.pop_front() {
                Some(text) => Answer::Given(text),
                None => Answer::Default,
            },
        }
    }

    fn next_event(&mut self) -> Option<String> {
        self.polls = self.polls.saturating_add(1);
        if self.polls == POLLS_BEFORE_HINT {
            warn(&["the script may be waiting for a key or a click; give it one with --event".to_owned()]);
        }
        self.events.pop_front()
    }
}
