//! The notations of other programs' rules that lifelens does not run, so that each is refused as what it is.

use super::{Larger, hensel};

/// A rule for triangles in LifeViewer's notation, such as `B4/S345L`, where X, Y and Z are the counts 10 to 12.
pub fn triangular(text: &str) -> Option<Result<Larger, String>> {
    let text = text.to_ascii_uppercase();
    let parts: Vec<&str> = text.strip_suffix('L')?.split('/').collect();
    let (birth, survival, states) = match parts[..] {
        [first, second] if first.starts_with('B') => (first, second, "2"),
        [first, second, states] if first.starts_with('B') => (first, second, states),
        [survival, birth] => (birth, survival, "2"),
        [survival, birth, states] => (birth, survival, states),
        _ => return None,
    };
    let counts = |list: &str| -> Option<String> {
        let counts = list.chars().map(|digit| Some("0123456789XYZ".find(digit)?.to_string()));
        Some(counts.collect::<Option<Vec<_>>>()?.join(","))
    };
    let birth = counts(birth.trim_start_matches('B'))?;
    let survival = counts(survival.trim_start_matches('S'))?;
    Some(format!("R1,C{},S{survival},B{birth},NL", states.trim_start_matches(['C', 'G'])).parse())
}

/// What kind of rule a notation stands for, if it is one that lifelens does not run.
pub fn family_not_run(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_lowercase();
    let is_numbers = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || b",;/".contains(&byte));
    let has_counts = |text: &str| {
        text.contains('/')
            && text
                .split('/')
                .all(|list| hensel::is_list(&list.trim_start_matches(['b', 's', 'c', 'g']).replace('x', "1")))
    };
    let after_counts =
        |suffixes: &[&str]| suffixes.iter().any(|suffix| text.strip_suffix(suffix).is_some_and(has_counts));
    let letters: String = text.chars().filter(char::is_ascii_alphabetic).collect();
    let is_margolus = text.starts_with("ms,d")
        || text.strip_prefix('m').is_some_and(|rest| rest.contains([',', ';']) && is_numbers(rest));
    Some(match &text {
        _ if is_margolus => "a Margolus rule, which steps blocks of 2x2 cells",
        _ if text.starts_with("2pca4") => "a partitioned cellular automaton",
        _ if text.strip_prefix("3d").is_some_and(|rest| rest.contains('/')) => "a rule in three dimensions",
        _ if after_counts(&["le", "lv", "li", "lo", "lb", "lr"]) => {
            "a rule for only some of a triangle's twelve neighbours"
        }
        _ if after_counts(&["ht"]) => "a hexagonal tripod rule in B/S form; write it like R1,C2,S1,B2,N3",
        _ if after_counts(&["/d", "/d0", "/d1"]) => "a deficient rule",
        _ if letters == "bsfkl" && text.contains(|letter: char| letter.is_ascii_digit()) => "a BSFKL rule",
        _ if text == "none" => "LifeViewer's rule for pictures that never change",
        _ => return None,
    })
}
