//! What scripts print, and a field that runs one line.

use std::collections::VecDeque;

use egui::text::{CCursor, CCursorRange};
use egui::{
    CentralPanel, Frame, Id, Key, Label, Modifiers, Panel, RichText, ScrollArea, TextEdit, TextStyle, Ui,
};

use crate::script::Source;
use crate::ui::requests::Requests;
use crate::ui::{icons, style, widgets};
use crate::workspace::ScriptCommand;

const MOST_LINES: usize = 500;
const LONGEST_LINE: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Typed,
    Printed,
    Error,
}

#[derive(Default)]
pub struct Console {
    pub is_open: bool,
    lines: VecDeque<(Kind, String)>,
    /// The last line was printed without its end.
    is_within_line: bool,
    typed: String,
    /// The oldest is first.
    history: Vec<String>,
    /// How far back in it the field is.
    recalled: usize,
    wants_focus: bool,
}

pub fn shortened(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(LONGEST_LINE)];
    format!("{shown}{}", if shown.len() < text.len() { "…" } else { "" })
}

impl Console {
    pub fn toggle(&mut self) {
        self.is_open ^= true;
        self.wants_focus = self.is_open;
    }

    pub fn print(&mut self, text: &str) {
        self.is_open = true;
        for piece in text.split_inclusive('\n') {
            let start =
                self.lines.pop_back_if(|_| self.is_within_line).map(|line| line.1).unwrap_or_default();
            self.add(Kind::Printed, &(start + piece.trim_end_matches('\n')));
            self.is_within_line = !piece.ends_with('\n');
        }
    }

    pub fn add(&mut self, kind: Kind, line: &str) {
        self.is_within_line = false;
        self.lines.push_back((kind, shortened(line)));
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    pub fn show(&mut self, ui: &mut Ui, is_running: bool, requests: &mut Requests) {
        if !self.is_open {
            return;
        }
        let panel = Panel::bottom("console").frame(style::bar(ui.visuals()).inner_margin(8));
        panel.resizable(true).default_size(170.0).min_size(80.0).show(ui, |ui| {
            let foot = Panel::bottom("console field").frame(Frame::NONE).show_separator_line(false);
            foot.resizable(false).exact_size(30.0).show(ui, |ui| {
                ui.horizontal_centered(|ui| self.field(ui, is_running, requests));
            });
            CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.log(ui));
        });
    }

    fn log(&self, ui: &mut Ui) {
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).min_scrolled_height(0.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if self.lines.is_empty() {
                ui.weak("Each line runs by itself, with g, gp and lifelens ready. Up and Down recall earlier lines.");
            }
            for (kind, line) in &self.lines {
                let text = match kind {
                    Kind::Typed => RichText::new(format!("> {line}")).weak(),
                    Kind::Printed => RichText::new(line),
                    Kind::Error => RichText::new(line).color(ui.visuals().error_fg_color),
                };
                ui.add(Label::new(text.monospace()).wrap().selectable(true));
            }
        });
    }

    fn field(&mut self, ui: &mut Ui, is_running: bool, requests: &mut Requests) {
        let id = Id::unique("console line");
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        if up || down {
            self.recalled =
                (self.recalled + usize::from(up)).saturating_sub(down.into()).min(self.history.len());
            self.typed = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
            state.store(ui.ctx(), id);
        }
        if enter && !is_running && !self.typed.trim().is_empty() {
            let line = std::mem::take(&mut self.typed);
            self.add(Kind::Typed, &line);
            self.history.retain(|earlier| *earlier != line);
            self.history.push(line.clone());
            self.recalled = 0;
            requests.script(ScriptCommand::Run(Source::Line(line)));
        }
        let field =
            TextEdit::singleline(&mut self.typed).id(id).font(TextStyle::Monospace).hint_text("g.getpop()");
        let field = widgets::named(ui.add(field.margin(6).desired_width(ui.available_width() - 52.0)), "Lua");
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        self.is_open &= !widgets::icon_button(ui, icons::CLOSE, "Close the console", false).clicked();
    }
}
