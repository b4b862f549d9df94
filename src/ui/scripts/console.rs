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

const MAX_LINES: usize = 500;
const MAX_LINE_BYTES: usize = 1000;

/// Where a line of the console came from, which decides how it is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    Typed,
    Printed,
    Error,
}

/// The panel of script output, with a field that runs one line of Lua.
///
/// It opens by itself when a script prints. It keeps the last `MAX_LINES` lines and cuts each short, so that a script
/// which prints without end cannot fill the memory.
#[derive(Default)]
pub struct Console {
    pub is_open: bool,
    lines: VecDeque<(LineKind, String)>,
    /// The last line was printed without a newline, so the next output continues it.
    is_within_line: bool,
    typed: String,
    /// The lines that have been run, oldest first.
    history: Vec<String>,
    /// How many lines back in `history` the field is. It is 0 for a new line.
    recalled: usize,
    wants_focus: bool,
}

/// Cuts text from a script to a length that is cheap to lay out.
pub fn shortened(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
    format!("{shown}{}", if shown.len() < text.len() { "…" } else { "" })
}

impl Console {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
        self.wants_focus = self.is_open;
    }

    pub fn print(&mut self, text: &str) {
        self.is_open = true;
        for piece in text.split_inclusive('\n') {
            let mut line = String::new();
            if self.is_within_line
                && let Some((_, start)) = self.lines.pop_back()
            {
                line = start;
            }
            line.push_str(piece.trim_end_matches('\n'));
            self.add(LineKind::Printed, &line);
            self.is_within_line = !piece.ends_with('\n');
        }
    }

    pub fn add(&mut self, kind: LineKind, line: &str) {
        self.is_within_line = false;
        self.lines.push_back((kind, shortened(line)));
        if self.lines.len() > MAX_LINES {
            self.lines.pop_front();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, is_running: bool, requests: &mut Requests) {
        if !self.is_open {
            return;
        }
        let panel = Panel::bottom("console").frame(style::bar(ui.visuals()).inner_margin(8));
        panel.resizable(true).default_size(170.0).min_size(80.0).show(ui, |ui| {
            let footer = Panel::bottom("console field").frame(Frame::NONE).show_separator_line(false);
            footer.resizable(false).exact_size(30.0).show(ui, |ui| {
                ui.horizontal_centered(|ui| self.field(ui, is_running, requests));
            });
            CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.log(ui));
        });
    }

    fn log(&self, ui: &mut Ui) {
        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).min_scrolled_height(0.0);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if self.lines.is_empty() {
                ui.weak("Each line runs by itself, with g, gp and lifelens ready. Up and Down recall earlier lines.");
            }
            for (kind, line) in &self.lines {
                let text = match kind {
                    LineKind::Typed => RichText::new(format!("> {line}")).weak(),
                    LineKind::Printed => RichText::new(line),
                    LineKind::Error => RichText::new(line).color(ui.visuals().error_fg_color),
                };
                ui.add(Label::new(text.monospace()).wrap().selectable(true));
            }
        });
    }

    fn field(&mut self, ui: &mut Ui, is_running: bool, requests: &mut Requests) {
        let id = Id::unique("console line");
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let take_key = |key| has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let up = take_key(Key::ArrowUp);
        let down = take_key(Key::ArrowDown);
        let enter = take_key(Key::Enter);
        if up || down {
            let lines_back = (self.recalled + usize::from(up)).saturating_sub(down.into());
            self.recall(ui, id, lines_back);
        }
        if enter && !is_running && !self.typed.trim().is_empty() {
            self.run_typed_line(requests);
        }
        let field =
            TextEdit::singleline(&mut self.typed).id(id).font(TextStyle::Monospace).hint_text("g.getpop()");
        let field = widgets::named(ui.add(field.margin(6).desired_width(ui.available_width() - 52.0)), "Lua");
        if self.wants_focus {
            self.wants_focus = false;
            field.request_focus();
        }
        if widgets::icon_button(ui, icons::CLOSE, "Close the console", false).clicked() {
            self.is_open = false;
        }
    }

    /// Puts an earlier line in the field, with the cursor at its end.
    fn recall(&mut self, ui: &Ui, field: Id, lines_back: usize) {
        self.recalled = lines_back.min(self.history.len());
        self.typed = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        let end = CCursor::new(self.typed.chars().count());
        let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(end)));
        state.store(ui.ctx(), field);
    }

    fn run_typed_line(&mut self, requests: &mut Requests) {
        let line = std::mem::take(&mut self.typed);
        self.add(LineKind::Typed, &line);
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        self.recalled = 0;
        requests.script(ScriptCommand::Run(Source::Line(line)));
    }
}
