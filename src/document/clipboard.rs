//! Cells to and from clipboard text.

use anyhow::{Context as _, Result, ensure};

use crate::formats;
use crate::life::{Clip, Pattern, Rule, Selection, Topology};
use crate::sim::CellReader;

/// Clipboard text for more than this many bytes of cells would run to gigabytes.
const MAX_COPY_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Pasted {
    pub clip: Clip,
    /// The rule that the text names, if any.
    pub rule: Option<Rule>,
}

pub fn copy(universe: &mut dyn CellReader, selection: &Selection) -> Result<String> {
    let cells = super::reshape::read(universe, selection)?;
    check_copy_size(&cells)?;
    Ok(formats::clipboard_text(&cells, selection.area, universe.rule()))
}

pub fn check_copy_size(cells: &Pattern) -> Result<()> {
    ensure!(cells.memory() <= MAX_COPY_BYTES, "that is too much for the clipboard; save it to a file");
    Ok(())
}

/// Reads text that is to be put down on this grid. Also returns the reader's warnings.
pub fn paste(text: &str, grid: Topology) -> Result<(Pasted, Vec<String>)> {
    let reading = formats::read(text.as_bytes(), None).context("the clipboard holds no pattern")?;
    let rule = reading.pattern.rule;
    let cells = reading.pattern.cells.to_pattern().context("that is too much to paste; open it instead")?;
    let clip = Clip::tight(cells).context("the pattern on the clipboard has no live cells")?;
    let clip = clip.under(Some(rule.transition.clone()));
    // A pattern that names no grid does not ask for this one to change.
    let topology = if rule.topology == Topology::Unbounded { grid } else { rule.topology };
    let rule = reading.names_rule.then(|| Rule::new(rule.transition.clone(), topology).unwrap_or(rule));
    Ok((Pasted { clip, rule }, reading.warnings))
}
