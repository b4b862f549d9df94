//! Comment lines and their markers.

/// Longer comments are broken up, since Golly takes the rest of a line beyond 10,000 bytes for cells.
const MAX_WRITTEN_LINE_BYTES: usize = 9000;

/// The marker's letter, `C` where there is none, and the text.
pub fn split(line: &str) -> (char, &str) {
    let Some(rest) = line.strip_prefix('#') else { return ('C', line) };
    let (letter, text) = match rest.chars().next() {
        Some(letter @ ('C' | 'c' | 'D' | 'N' | 'O')) => (letter, &rest[1..]),
        _ => ('C', rest),
    };
    (letter, text.strip_prefix(' ').unwrap_or(text))
}

/// The pattern's name, if this is a `#N` line that gives one.
pub fn name(line: &str) -> Option<&str> {
    let (letter, text) = split(line);
    let name = text.trim();
    (letter == 'N' && !name.is_empty()).then_some(name)
}

pub fn marked(letter: char, text: &str) -> String {
    format!("#{letter} {text}").trim_end().to_owned()
}

/// The comments as single `#` lines that no reader can take for a rule, a position or cells.
pub fn writable(comments: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    let texts = comments.iter().flat_map(|text| text.split('\n'));
    for mut rest in texts.flat_map(|text| text.trim_end().split('\r')) {
        loop {
            let end = rest.floor_char_boundary(MAX_WRITTEN_LINE_BYTES);
            let line = &rest[..end];
            rest = &rest[end..];
            lines.push(if is_inert(line) { line.to_owned() } else { marked('C', line) });
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

/// Whether a line is a comment and nothing more in every format.
fn is_inert(line: &str) -> bool {
    matches!(line.as_bytes(), [b'#'] | [b'#', b'C' | b'c' | b'D' | b'N' | b'O' | b' ' | b'#', ..])
        && !line.starts_with("#CXRLE")
}
