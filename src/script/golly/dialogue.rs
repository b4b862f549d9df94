//! Messages, prompts, events and the ways to end.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::script::function_table::FunctionTable;
use crate::script::script_session::{Abort, ScriptSession};
use crate::script::values::Text;
use crate::script::{Answer, Message, Prompt};
use crate::task::POLL;

/// The label of a button, if the script gives one.
type Label = Option<Text>;

pub fn add(g: &FunctionTable<'_>) -> mlua::Result<()> {
    g.add("show", |session, text: Text| session.host.say(Message::Status(text.0)))?;
    g.add("settitle", |session, text: Text| session.host.say(Message::Status(text.0)))?;
    g.add("error", |session, text: Text| session.host.say(Message::Error(text.0)))?;
    for (name, is_warning) in [("note", false), ("warn", true)] {
        g.add(name, move |session, (text, can_cancel): (Text, Option<bool>)| {
            let can_cancel = can_cancel != Some(false);
            match session.ask(Prompt::Note { text: text.0, is_warning, can_cancel })? {
                Answer::Cancelled if can_cancel => Err(session.cancelled()),
                _ => Ok(()),
            }
        })?;
    }
    g.add("getstring", |session, (question, initial, title): (Text, Option<Text>, Option<Text>)| {
        let initial = initial.unwrap_or_default().0;
        let title = title.unwrap_or_default().0;
        match session.ask(Prompt::Text { question: question.0, initial: initial.clone(), title })? {
            Answer::Given(text) => Ok(text),
            Answer::Default => Ok(initial),
            Answer::Cancelled => Err(session.cancelled()),
        }
    })?;
    g.add("savechanges", |session, (question, text): (Text, Text)| {
        match session.ask(Prompt::SaveChanges { question: question.0, text: text.0 })? {
            Answer::Given(answer) if ["yes", "no", "cancel"].contains(&answer.as_str()) => Ok(answer),
            Answer::Given(answer) => bail!("the answer is yes, no or cancel, and not '{answer}'"),
            Answer::Default => Ok("yes".to_owned()),
            Answer::Cancelled => Ok("cancel".to_owned()),
        }
    })?;
    g.add("query", |session, (question, text, yes, no, cancel): (Text, Text, Label, Label, Label)| {
        let label = |given: Label, usual: &str| given.map_or_else(|| usual.to_owned(), |label| label.0);
        let mut buttons = vec![label(yes, "Yes"), label(no, "No"), label(cancel, "Cancel")];
        if buttons[2].is_empty() {
            buttons.pop();
        }
        query(session, question.0, text.0, buttons)
    })?;
    g.add("getevent", |session, takes: Option<bool>| {
        if takes == Some(false) {
            session.host.release_events();
            return Ok(String::new());
        }
        Ok(session.host.next_event().unwrap_or_default())
    })?;
    g.add("doevent", |session, event: Text| {
        if event.0.is_empty() {
            return Ok(());
        }
        session.host.say(Message::Event(event.0))
    })?;
    g.add("getxy", |session, ()| {
        let extent = session.layers.current_document().rule().topology.extent();
        let pointer = session.host.input().pointer.filter(|&cell| extent.contains(cell));
        Ok(pointer.map(|cell| format!("{} {}", cell.x, cell.y)).unwrap_or_default())
    })?;
    g.add_unstoppable("os", |_, ()| {
        Ok(match std::env::consts::OS {
            "windows" => "Windows",
            "macos" => "Mac",
            _ => "Linux",
        })
    })?;
    g.add("millisecs", |session, ()| Ok(1000.0 * session.began.elapsed().as_secs_f64()))?;
    g.add("sleep", |session, milliseconds: f64| {
        sleep(session, Duration::try_from_secs_f64(milliseconds.max(0.0) / 1000.0)?)
    })?;
    g.add_unstoppable("check", |session, is_on: bool| {
        session.is_stoppable = is_on;
        Ok(())
    })?;
    g.add_unstoppable("continue", |session, text: Option<Text>| {
        session.resume();
        let text = text.unwrap_or_default().0;
        if !text.contains(&Abort.to_string()) {
            session.exit_message = Some(text).filter(|text| !text.is_empty());
        }
        Ok(())
    })?;
    g.add("exit", |session, text: Option<Text>| -> Result<()> {
        if let Some(Text(text)) = text
            && !text.is_empty()
        {
            session.exit_message = Some(text);
        }
        Err(session.abort())
    })
}

/// Returns the label of the button that was pressed.
fn query(
    session: &mut ScriptSession,
    question: String,
    text: String,
    buttons: Vec<String>,
) -> Result<String> {
    match session.ask(Prompt::Query { question, text, buttons: buttons.clone() })? {
        Answer::Given(answer) => {
            let exact = buttons.iter().find(|&label| *label == answer);
            let in_any_case = buttons.iter().find(|label| label.eq_ignore_ascii_case(&answer));
            match exact.or(in_any_case) {
                Some(label) => Ok(label.clone()),
                None => bail!("the answer is one of {}, and not '{answer}'", buttons.join(", ")),
            }
        }
        Answer::Default => Ok(buttons[0].clone()),
        Answer::Cancelled => match buttons.get(2) {
            Some(label) => Ok(label.clone()),
            None => Err(session.cancelled()),
        },
    }
}

fn sleep(session: &mut ScriptSession, time: Duration) -> Result<()> {
    let start = Instant::now();
    while let Some(left) = time.checked_sub(start.elapsed()) {
        std::thread::sleep(left.min(POLL));
        session.check_in()?;
    }
    Ok(())
}
