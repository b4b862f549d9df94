//! An apgcode, `APGCODE/RULE`, or one of Catagolue's links to objects and soups. Each holds all that it takes to make the cells.

use super::draft::Draft;
use super::lines::{Lines, ReadError, quoted};
use super::{apgcode, comments};
use crate::life::{Pattern, SoupSymmetry, catagolue};

/// What a link leads to, with the rule as Catagolue spells it.
enum Link<'a> {
    Object {
        apgcode: &'a str,
        rule: Option<&'a str>,
    },
    Soup {
        symmetry: &'a str,
        id: &'a str,
        rule: Option<&'a str>,
    },
    /// A page of the site that holds no single pattern.
    OtherPage,
}

impl<'a> Link<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches(['<', '(']).trim_end_matches(['>', ')', '/']);
        let line = line.strip_prefix("[url]").and_then(|rest| rest.strip_suffix("[/url]")).unwrap_or(line);
        if line.contains(' ') {
            return None;
        }
        let address = line.split_once("://").map_or(line, |(_, address)| address);
        let (first, path) = address.split(['?', '#']).next()?.split_once('/')?;
        if apgcode::resembles(first) {
            return (!path.contains('.')).then_some(Self::Object { apgcode: first, rule: Some(path) });
        }
        if !["catagolue.hatsya.com", "catagolue.appspot.com", "gol.hatsya.co.uk"].contains(&first) {
            return None;
        }
        let mut parts = path.split('/').filter(|part| !part.is_empty());
        Some(match (parts.next(), parts.next(), parts.next(), parts.next()) {
            (Some("object"), Some(apgcode), rule, _) => Self::Object { apgcode, rule },
            (Some("hashsoup"), Some(symmetry), Some(id), rule) => Self::Soup { symmetry, id, rule },
            _ => Self::OtherPage,
        })
    }
}

/// Whether a line is an apgcode, perhaps with its rule, or a link to Catagolue.
pub fn resembles(line: &str) -> bool {
    apgcode::resembles(line) || Link::of(line).is_some()
}

pub fn read(lines: &mut Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
    let mut cells = None;
    while lines.advance()? {
        match lines.whole()? {
            "" => {}
            line if line.starts_with('#') => draft.comment(lines, line)?,
            _ if cells.is_some() => {
                draft.warn("only the first apgcode was read, and the text after it was skipped")
            }
            link if Link::of(link).is_some() => cells = Some(read_link(link, lines, draft)?),
            code => {
                cells = Some(apgcode::decode(code, lines)?);
                draft.comment(lines, comments::marked('N', code))?;
            }
        }
    }
    Ok(cells.unwrap_or_default())
}

/// The cells of the link that is the current line. It also gives the draft their rule and their name.
fn read_link(line: &str, lines: &Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
    let (cells, name, rule) = match Link::of(line) {
        Some(Link::Object { apgcode, rule }) => (apgcode::decode(apgcode, lines)?, apgcode, rule),
        Some(Link::Soup { symmetry, id, rule }) => {
            let symmetry = symmetry_named(symmetry).map_err(|cause| lines.error_at(symmetry, cause))?;
            if id.contains('%') {
                return Err(
                    lines.error_at(id, "the soup's id has an escape; write its characters themselves")
                );
            }
            (catagolue::soup_pattern(id, symmetry), id, rule)
        }
        _ => return Err(lines.error("this page of Catagolue is neither an object nor a soup")),
    };
    draft.comment(lines, comments::marked('N', name))?;
    if let Some(rule) = rule {
        draft.name_rule(&catagolue::usual_spelling(rule)).map_err(|cause| lines.error_at(rule, cause))?;
    }
    Ok(cells)
}

/// A search on a GPU has `G` for `C` and `H` for `D`, and makes the same soups.
fn symmetry_named(name: &str) -> Result<SoupSymmetry, String> {
    let usual = name.replace("%2B", "+").replace("%2b", "+").replace('G', "C").replace('H', "D");
    usual.parse().map_err(|_| format!("lifelens does not make soups of the symmetry {}", quoted(name)))
}
