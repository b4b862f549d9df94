//! Comment lines and their markers.

/// Golly takes the rest of a line beyond 10,000 bytes for cells.
const LONGEST_WRITTEN_LINE: usize = 9000;

/// The marker's letter, `C` where there is none, and the text.
pub fn split(line: &str) -> (char, &str) {
    let Some(rest) = line.strip_prefix('#') else { return ('C', line) };
    let (letter, text) = match rest.chars().next() {
        Some(letter @ ('C' | 'c' | 'D' | 'N' | 'O')) => (letter, &rest[1..]),
        _ => ('C', rest),
    };
    (letter, text.strip_prefix(' ').unwrap_or(text))
}

pub fn name(line: &str) -> Option<&str> {
    let (letter, text) = split(line);
    Some(text.trim()).filter(|text| letter == 'N' && !text.is_empty())
}

pub fn marked(letter: char, text: &str) -> String {
    format!("#{letter} {text}").trim_end().to_owned()
}

/// Single `#` lines that no reader can take for a rule, a position or cells.
pub fn writable(comments: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    for mut rest in
        comments.iter().flat_map(|text| text.split('\n')).flat_map(|text| text.trim_end().split('\r'))
    {
        loop {
            let line;
            (line, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_WRITTEN_LINE));
            lines.push(if is_inert(line) { line.to_owned() } else { marked('C', line) });
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

fn is_inert(line: &str) -> bool {
    matches!(line.as_bytes(), [b'#'] | [b'#', b'C' | b'c' | b'D' | b'N' | b'O' | b' ' | b'#', ..])
        && !line.starts_with("#CXRLE")
}

/// Whether a LifeViewer script makes cells that the file does not list.
pub fn script_adds_cells(comments: &[String]) -> bool {
    let mut in_script = false;
    comments.iter().flat_map(|line| line.split_whitespace()).any(|word| {
        in_script = word == "[[" || in_script && word != "]]";
        in_script && matches!(word, "PASTE" | "RANDOMIZE")
    })
}
