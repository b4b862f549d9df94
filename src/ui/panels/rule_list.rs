//! The list of the well-known rules, and of the rule files that can be found.

use egui::{ComboBox, Ui};

use crate::formats::rule_file::RuleSearch;
use crate::life::RuleName;
use crate::ui::focus;
use crate::ui::widgets::{named, section};

/// What the user chose from the list: a well-known rule, or the name of a rule file.
pub enum RuleListEntry {
    Preset(&'static RuleName),
    File(String),
}

/// The drop-down list of rules. It reads the folders of rule files once each time that it opens.
#[derive(Default)]
pub struct RuleList {
    /// The names of the rule files under their headings. `None` while the list is closed.
    files: Option<Vec<(&'static str, Vec<String>)>>,
}

impl RuleList {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        current: &str,
        search: impl Fn() -> RuleSearch,
    ) -> Option<RuleListEntry> {
        let mut chosen = None;
        let list =
            ComboBox::from_id_salt("rules").width(170.0).height(480.0).truncate().selected_text(current);
        let list = list.show_ui(ui, |ui| {
            let mut family = "";
            for (name, preset) in RuleName::presets() {
                if family != preset.family {
                    family = preset.family;
                    section(ui, family);
                }
                let entry = ui.selectable_label(current == name.name, name.name);
                if entry.on_hover_text(preset.description).clicked() {
                    chosen = Some(RuleListEntry::Preset(name));
                }
            }
            let files = self.files.get_or_insert_with(|| search().listing());
            for (heading, names) in &*files {
                section(ui, heading);
                for name in names {
                    if ui.selectable_label(current == name, name).clicked() {
                        chosen = Some(RuleListEntry::File(name.clone()));
                    }
                }
            }
            focus::keep_in_view(ui);
        });
        let is_open = list.inner.is_some();
        if !is_open {
            self.files = None;
        }
        named(list.response, "Well-known rules");
        chosen
    }
}
