//! `lifelens script`.

use std::collections::VecDeque;
use std::io::{self, Write as _};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::outputs::Overwrite;
use super::values::parse_area;
use super::{Hardware, input, parse_rule, print_pattern, warn};
use crate::config::SettingsStore;
use crate::document::{Document, Opened, View};
use crate::engine::Cancel;
use crate::formats::{self, FileKind};
use crate::life::Rect;
use crate::script::{self, Answer, Ending, Folders, Host, Layers, Message, Prompt, Setup, Source};

/// A script that has asked this often for an event is probably waiting for one.
const POLLS_BEFORE_HINT: u32 = 1_000_000;

#[derive(Debug, Args)]
pub struct ScriptArgs {
    /// A Lua file
    script: PathBuf,
    /// The pattern that it starts with: a file, an apgcode, a name from the library, or - [default: none]
    pattern: Option<PathBuf>,
    /// A rule in place of the pattern's
    #[arg(long)]
    rule: Option<String>,
    /// Where to save the current layer at the end: .rle, .cells or .mc, each with or without .gz; - prints RLE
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
    /// Let it use any file, read the environment, start programs and load native code
    #[arg(long)]
    trust: bool,
}

impl ScriptArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let file = self.output.as_deref().filter(|&path| path != "-");
        let kind = file.map(FileKind::of_path).transpose()?;
        if let Some(path) = file {
            let inputs = [Some(self.script.as_path()), self.pattern.as_deref()];
            self.overwrite.protecting(inputs.into_iter().flatten()).check_named(path)?;
        }
        let rule = parse_rule(self.rule.as_deref(), self.pattern.as_deref())?;
        let Opened { mut document, warnings } = match &self.pattern {
            Some(path) => input::open(path, rule)?,
            None => Document::of_soup(rule.unwrap_or_default(), None)?.into(),
        };
        warn(&warnings);
        let selection = self.select.and_then(|area| area.intersection(document.topology()?.extent()));
        document.set_view(View { selection: selection.map(Into::into), ..document.view().clone() });
        let cancel = Cancel::default();
        let setup = Setup {
            layers: Layers::new(vec![document], 0, hardware.backend_for_run(0.0)?, cancel.clone())?,
            folders: Folders::usual(SettingsStore::usual().library_folders())?,
            is_trusted: self.trust,
            cancel,
        };
        let terminal =
            TerminalHost { answers: self.answer.clone().into(), events: self.event.clone().into(), polls: 0 };
        script::run(&Source::File(self.script.clone()), setup, Box::new(terminal), |ending, layers, _| {
            match ending {
                Ending::Finished if self.output.is_none() => return Ok(()),
                Ending::Finished => {}
                Ending::Stopped => bail!("the script was stopped"),
                Ending::Failed(error) => return Err(error),
            }
            let pattern = layers.document(layers.current())?.pattern(None)?;
            let Some((path, kind)) = file.zip(kind) else { return print_pattern(&pattern) };
            let warnings = formats::save(&pattern, path, kind)?;
            warn(&warnings);
            Ok(io::stdout().flush()?)
        })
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
