//! Messages, prompts, events and the ways to end.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::script::session::{Abort, Session};
use crate::script::table::Functions;
use crate::script::values::Text;
use crate::script::{Answer, Message, Prompt};
use crate::task::POLL;

/// That of a button, if the script gives one.
type Label = Option<Text>;

pub fn add(g: &Functions<'_>) -> mlua::Result<()> {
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
    g.add(
        "doevent",
        |session, event: Text| {
            if event.0.is_empty() { Ok(()) } else { session.host.say(Message::Event(event.0)) }
        },
    )?;
    g.add("getxy", |session, ()| {
        let extent = session.layers.sheet().rule().topology.extent();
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
        session.go_on();
        let text = text.unwrap_or_default().0;
        if !text.contains(&Abort.to_string()) {
            session.complaint = Some(text).filter(|text| !text.is_empty());
        }
        Ok(())
    })?;
    g.add("exit", |session, text: Option<Text>| -> Result<()> {
        session.complaint =
            text.map(|text| text.0).filter(|text| !text.is_empty()).or(session.complaint.take());
        Err(session.abort())
    })
}

/// Returns the label of the button that was pressed.
fn query(session: &mut Session, question: String, text: String, buttons: Vec<String>) -> Result<String> {
    match session.ask(Prompt::Query { question, text, buttons: buttons.clone() })? {
        Answer::Given(answer) => {
            let exact = buttons.iter().find(|&label| *label == answer);
            match exact.or_else(|| buttons.iter().find(|label| label.eq_ignore_ascii_case(&answer))) {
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

fn sleep(session: &mut Session, time: Duration) -> Result<()> {
    let start = Instant::now();
    while let Some(left) = time.checked_sub(start.elapsed()) {
        std::thread::sleep(left.min(POLL));
        session.attend()?;
    }
    Ok(())
}
