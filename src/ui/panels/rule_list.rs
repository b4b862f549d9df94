//! The list of the well-known rules, and of the rule files that can be found.

use egui::{ComboBox, Ui};

use crate::formats::rule_file::RuleSearch;
use crate::life::RuleName;
use crate::ui::focus;
use crate::ui::widgets::{named, section};

pub enum Listed {
    Preset(&'static RuleName),
    File(String),
}

#[derive(Default)]
pub struct RuleList {
    /// The folders are read once each time that the list opens.
    files: Option<Vec<(&'static str, Vec<String>)>>,
}

impl RuleList {
    pub fn show(&mut self, ui: &mut Ui, current: &str, search: impl Fn() -> RuleSearch) -> Option<Listed> {
        let mut chosen = None;
        let list =
            ComboBox::from_id_salt("rules").width(170.0).height(480.0).truncate().selected_text(current);
        let list = list.show_ui(ui, |ui| {
            let mut family = "";
            for (name, preset) in RuleName::presets() {
                if std::mem::replace(&mut family, preset.family) != family {
                    section(ui, family);
                }
                if ui
                    .selectable_label(current == name.name, name.name)
                    .on_hover_text(preset.description)
                    .clicked()
                {
                    chosen = Some(Listed::Preset(name));
                }
            }
            for (heading, names) in &*self.files.get_or_insert_with(|| search().listing()) {
                section(ui, heading);
                for name in names {
                    if ui.selectable_label(current == name, name).clicked() {
                        chosen = Some(Listed::File(name.clone()));
                    }
                }
            }
            focus::keep_in_view(ui);
        });
        self.files.take_if(|_| list.inner.is_none());
        named(list.response, "Well-known rules");
        chosen
    }
}
