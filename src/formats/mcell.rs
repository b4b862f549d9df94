//! MCell (.mcl): keyed lines, with the cells under `#L`.

use super::comments;
use super::draft::Draft;
use super::encoding::{is_blank, trim};
use super::lines::{Lines, ReadError, quoted};
use super::rle::{BodyReader, Dialect};
use crate::life::{Pattern, Point};

pub fn read(lines: &mut Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
    // The settings are applied at the first line of cells, and are `None` from then on.
    let mut settings = Some(RuleSettings::default());
    let mut body = BodyReader::new(Dialect::MCell, Point::default());
    while lines.advance()? {
        let line = lines.whole()?;
        let (key, value) = line.split_once(is_blank).unwrap_or((line, &line[line.len()..]));
        match (key, &mut settings) {
            ("#D", _) => draft.comment(lines, comments::marked('C', value))?,
            ("#N", _) => draft.comment(lines, line)?,
            ("#L", _) => {
                if let Some(settings) = settings.take() {
                    settings.name_rule(draft)?;
                }
                let after_end = body.feed(value, lines, draft)?;
                if after_end.is_some() {
                    return Err(lines.error("'!' has no place in MCell's cells"));
                }
            }
            ("#GAME" | "#RULE" | "#GOLLY" | "#BOARD" | "#WRAP", Some(settings)) => {
                settings.set(key, trim(value), lines)?;
            }
            ("#GAME" | "#RULE" | "#GOLLY" | "#BOARD" | "#WRAP", None) => {
                return Err(lines.error(format!("{key} must come before the cells")));
            }
            _ if line.is_empty() || line.starts_with('#') => {}
            _ => return Err(lines.error("every line of an MCell file starts with '#'")),
        }
    }
    if let Some(settings) = settings {
        settings.name_rule(draft)?;
    }
    let cells = body.finish(lines, draft)?;
    Ok(centred(cells, draft))
}

/// The lines of an MCell file that together make up its rule and grid.
#[derive(Default)]
struct RuleSettings {
    /// A family whose rule strings mean something else than Life's.
    other_game: Option<String>,
    rule: Option<String>,
    golly_rule: Option<String>,
    board: Option<(u32, u32)>,
    wraps: bool,
    /// An error without a cause, which points at the line that says most about the rule. `None` until a line is set.
    place: Option<ReadError>,
}

impl RuleSettings {
    fn set(&mut self, key: &str, value: &str, lines: &Lines<'_>) -> Result<(), ReadError> {
        let wrong =
            |wanted: &str| lines.error_at(value, format!("{key} takes {wanted}, not {}", quoted(value)));
        match key {
            "#GAME" => {
                let is_supported = ["Life", "Generations", "Larger than Life"].contains(&value);
                self.other_game = (!is_supported).then(|| value.to_owned());
            }
            // A long rule goes on over several lines.
            "#RULE" => self.rule.get_or_insert_default().push_str(value),
            "#GOLLY" => self.golly_rule = Some(value.to_owned()),
            "#BOARD" => {
                let sides = value.split_once(['x', 'X']);
                let sides =
                    sides.and_then(|(width, height)| trim(width).parse().ok().zip(trim(height).parse().ok()));
                self.board = Some(sides.ok_or_else(|| wrong("a size such as 200x100"))?);
            }
            _ if matches!(value, "0" | "1") => self.wraps = value == "1",
            _ => return Err(wrong("0 or 1")),
        }
        if self.place.is_none() || matches!(key, "#RULE" | "#GOLLY") {
            self.place = Some(lines.error_at(value, ""));
        }
        Ok(())
    }

    fn name_rule(self, draft: &mut Draft) -> Result<(), ReadError> {
        let Some(place) = self.place else { return Ok(()) };
        let mut rule = match (self.golly_rule, self.other_game) {
            (Some(rule), _) => rule,
            (None, Some(game)) if draft.is_overridden() => format!("MCell {game}"),
            (None, Some(game)) => {
                let game: String = game.chars().take(40).filter(|c| !c.is_control()).collect();
                return Err(place.with_cause(format!(
                    "MCell's {game} family of rules is not supported; Life, Generations and Larger than Life are, and --rule takes the place of any"
                )));
            }
            (None, None) => self.rule.unwrap_or_else(|| "Life".to_owned()),
        };
        if let Some((width, height)) = self.board
            && !rule.contains(':')
        {
            rule += &format!(":{}{width},{height}", if self.wraps { 'T' } else { 'P' });
        }
        draft.name_rule(&rule).map_err(|cause| place.with_cause(cause))
    }
}

/// Moves the cells to the middle of their grid, if there is one. As in Golly, an odd spare column or row goes to the
/// left or the top, and the file's own margin is added.
fn centred(cells: Pattern, draft: &Draft) -> Pattern {
    let Some((grid, bounds)) = draft.rule().topology.grid().zip(cells.stats().bounds) else { return cells };
    let shift = |spare: i64, margin: i64| {
        let gap = ((spare + 1) / 2 + margin).min(spare).max(0);
        gap - margin
    };
    let dx = grid.left + shift(grid.width() - bounds.width(), bounds.left);
    let dy = grid.top + shift(grid.height() - bounds.height(), bounds.top);
    cells.translated(dx, dy)
}
