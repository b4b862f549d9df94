//! The rule files of rules in colours. They are saved with a pattern, so that Golly can run it.

use std::fmt::Write as _;

use super::source::RuleSource;
use crate::life::Coloured;
use crate::life::style::Rgb;

/// A bit for each neighbour, in the order of `Coloured::PARENT_ORDER`, which is also that of a table.
type Neighbours = u8;

pub fn source_of(rule: Coloured, own_colours: &[Rgb]) -> RuleSource {
    let mut text = format!("@RULE {rule}\n{}", table_of(rule));
    if !own_colours.is_empty() {
        text += "@COLORS\n";
    }
    for (state, [red, green, blue]) in (1..).zip(own_colours) {
        _ = writeln!(text, "{state} {red} {green} {blue}");
    }
    let source = RuleSource::of_text(&text, "the rule in colours");
    source.and_then(Result::ok).expect("the text is a short rule file")
}

/// The rule in colours that a file is, if it has that name and our own table. Someone else's file may differ.
pub fn recognised(name: &str, table_section: &str) -> Option<Coloured> {
    let rule = Coloured::named(name)?.ok()?;
    (table_section.trim_end() == table_of(rule).trim_end()).then_some(rule)
}

/// The `@TABLE` section. The first row that matches decides, and a cell that matches none stays as it is.
fn table_of(rule: Coloured) -> String {
    let births = rule.birth_counts();
    let has_no_ties = rule.colours() == 2 && births.iter().all(|count| count % 2 == 1);
    let is_any_order = has_no_ties || rule == Coloured::QUADLIFE;
    // Where the order of the neighbours does not matter, one arrangement of each count stands for all.
    let is_needed = |set: &Neighbours| !is_any_order || set.trailing_ones() == set.count_ones();
    let mut sets: Vec<Neighbours> = (0..=Neighbours::MAX).filter(is_needed).collect();
    sets.sort_by_key(|set| set.trailing_zeros());

    let mut text = heading(rule, if is_any_order { "permute" } else { "none" });
    text += "# Cells that die or stay dead.\n";
    for (cell, is_live) in [("c", true), ("0", false)] {
        for &set in sets.iter().filter(|set| !rule.base().next(is_live, set.count_ones())) {
            let neighbours = entries(set, |number| format!("l{number}"), |_| "0".to_owned());
            _ = writeln!(text, "{cell},{neighbours},0");
        }
    }
    text += "# A newborn takes the colour of the largest group of like parents.\n";
    let majority = births.last().map_or(0, |most| most / 2 + 1);
    let smallest_group = if rule == Coloured::QUADLIFE { 2 } else { 1 };
    for size in (smallest_group..=majority).rev() {
        for &set in sets.iter().filter(|set| set.count_ones() == size) {
            let neighbours = entries(set, |_| "c".to_owned(), |number| format!("x{number}"));
            _ = writeln!(text, "0,{neighbours},c");
        }
    }
    if rule == Coloured::QUADLIFE {
        for (parents, fourth) in [("2,3,4", 1), ("1,3,4", 2), ("1,2,4", 3), ("1,2,3", 4)] {
            _ = writeln!(text, "0,{parents},0,0,0,0,0,{fourth}");
        }
    }
    text
}

/// The settings, and the variables: `c` is a colour, each `l` any live cell and each `x` any cell.
fn heading(rule: Coloured, symmetry: &str) -> String {
    let colours: Vec<String> = (1..=rule.colours()).map(|state| state.to_string()).collect();
    let colours = colours.join(",");
    let states = rule.colours() + 1;
    let mut text = format!(
        "@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:{symmetry}\nvar c={{{colours}}}\n"
    );
    for number in 1..=8 {
        _ = writeln!(text, "var l{number}={{c}}\nvar x{number}={{0,c}}");
    }
    text
}

/// The eight neighbours of a row, each written by its number, in one way if it is in the set and in another if not.
fn entries(set: Neighbours, inside: impl Fn(u8) -> String, outside: impl Fn(u8) -> String) -> String {
    let entry = |bit: u8| if set >> bit & 1 == 1 { inside(bit + 1) } else { outside(bit + 1) };
    (0..8).map(entry).collect::<Vec<_>>().join(",")
}
