//! Fills a look's settings from parsed TOML, and says where a fault is.

use std::fmt::Display;
use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::render::stack::stages::Filter;
use crate::render::stack::{Look, Setting, Stage};

/// Reads the parts of a look out of the TOML that was parsed from `text`.
///
/// The text is kept only to turn the place of a fault into a line number. An unknown key is a fault, so that a
/// misspelt setting does not pass unnoticed.
pub struct LookReader<'a> {
    text: &'a str,
}

impl<'a> LookReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text }
    }

    /// A reader for TOML that the user did not write as a file, whose faults name no line.
    pub fn without_lines() -> Self {
        Self { text: "" }
    }

    /// An error that names the line on which the bytes in `span` begin.
    pub fn fault(&self, span: Option<Range<usize>>, cause: impl Display) -> anyhow::Error {
        if !self.text.is_empty()
            && let Some(span) = span
            && let Some(before) = self.text.get(..span.start)
        {
            let line = before.matches('\n').count() + 1;
            return anyhow!("line {line}: {cause}");
        }
        anyhow!("{cause}")
    }

    pub fn value<'de, T: Deserialize<'de>>(&self, value: Spanned<DeValue<'de>>) -> Result<T> {
        let span = Some(value.span());
        T::deserialize(ValueDeserializer::from(value)).map_err(|error| self.fault(span, error.message()))
    }

    /// Reads the list that the `[[stage]]` tables make.
    pub fn stages(&self, list: Spanned<DeValue<'_>>) -> Result<Vec<Stage>> {
        let span = Some(list.span());
        let DeValue::Array(list) = list.into_inner() else {
            return Err(self.fault(span, "start each stage with [[stage]]"));
        };
        ensure!(
            list.len() <= Look::MOST_STAGES,
            "it has more than the limit of {} stages",
            Look::MOST_STAGES
        );
        list.into_iter().map(|entry| self.stage(entry)).collect()
    }

    fn stage(&self, entry: Spanned<DeValue<'_>>) -> Result<Stage> {
        let stage_span = Some(entry.span());
        let mut table = self.table(entry)?;
        let Some(kind) = table.remove("kind") else {
            return Err(self.fault(stage_span, "this stage has no line like kind = \"warp\""));
        };
        let kind_span = Some(kind.span());
        let kind: String = self.value(kind)?;
        let filter = filter_named(&kind).map_err(|cause| self.fault(kind_span, cause))?;
        let mut stage = Stage::new(filter);
        self.fill(stage.filter.name(), table, stage.settings())?;
        Ok(stage)
    }

    /// Takes the table called `section` out of `file`, and fills `settings` from it. It may be missing.
    pub fn fill_section(
        &self,
        file: &mut DeTable<'_>,
        section: &str,
        settings: Vec<Setting<'_>>,
    ) -> Result<()> {
        let Some(value) = file.remove(section) else { return Ok(()) };
        self.fill(section, self.table(value)?, settings)
    }

    /// Gives each key's value to the setting of that name, and checks it. Messages name a setting as
    /// `section.key`, or by its key alone if `section` is empty.
    pub fn fill(&self, section: &str, table: DeTable<'_>, mut settings: Vec<Setting<'_>>) -> Result<()> {
        let separator = if section.is_empty() { "" } else { "." };
        for (key, value) in table {
            let span = Some(key.span());
            let key = key.into_inner();
            let name = format!("{section}{separator}{key:.40}");
            let Some(setting) = settings.iter_mut().find(|setting| setting.key == key) else {
                let cause = format!("unknown setting `{name}`; expected one of {}", keys_of(&settings));
                return Err(self.fault(span, cause));
            };
            if let Err(error) = setting.value.read(ValueDeserializer::from(value)) {
                return Err(self.fault(span, format!("{name}: {}", error.message())));
            }
            if let Err(fault) = setting.value.check() {
                return Err(self.fault(span, format!("{name} {fault}")));
            }
        }
        Ok(())
    }

    fn table<'de>(&self, value: Spanned<DeValue<'de>>) -> Result<DeTable<'de>> {
        let span = Some(value.span());
        match value.into_inner() {
            DeValue::Table(table) => Ok(table),
            _ => Err(self.fault(span, "expected a table of settings")),
        }
    }
}

/// The filter of a kind of stage, or a message that lists the kinds.
pub fn filter_named(name: &str) -> Result<Filter, String> {
    let kinds = || Filter::all().iter().map(Filter::name).collect::<Vec<_>>().join(", ");
    Filter::named(name).ok_or_else(|| format!("'{name:.40}' is no kind of stage; those are {}", kinds()))
}

/// The keys of these settings, as a list for a message.
pub fn keys_of(settings: &[Setting<'_>]) -> String {
    settings.iter().map(|setting| setting.key).collect::<Vec<_>>().join(", ")
}
