//! Cuts Rust source into the words and marks that paths are made of.

/// Words, `::` and single marks. Comments, literals and items under `#[cfg(test)]` are left out.
pub fn of_product_code(text: &str) -> Vec<&str> {
    const TEST_ONLY: [&str; 7] = ["#", "[", "cfg", "(", "test", ")", "]"];
    let all = split(text);
    let mut rest = &all[..];
    let mut kept = Vec::new();
    while let [first, after @ ..] = rest {
        if let Some(item) = rest.strip_prefix(&TEST_ONLY) {
            rest = &item[item_length(item)..];
        } else {
            kept.push(*first);
            rest = after;
        }
    }
    kept
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn split(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        if let Some(rest) = after_comment_or_literal(text) {
            text = rest;
            continue;
        }
        let length = match first {
            ':' if text.starts_with("::") => 2,
            _ if is_in_word(first) => text.find(|next| !is_in_word(next)).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        if !first.is_whitespace() {
            tokens.push(&text[..length]);
        }
        text = &text[length..];
    }
    tokens
}

fn after_comment_or_literal(text: &str) -> Option<&str> {
    fn after<'a>(text: &'a str, end: &str) -> &'a str {
        text.split_once(end).map_or("", |(_, rest)| rest)
    }
    if text.starts_with("//") {
        return Some(after(text, "\n"));
    }
    if text.starts_with("/*") {
        return Some(after(text, "*/"));
    }
    if let Some(raw) = text.strip_prefix("br").or(text.strip_prefix('r')) {
        let (hashes, quoted) = raw.split_at(raw.find(|next| next != '#')?);
        return Some(after(quoted.strip_prefix('"')?, &format!("\"{hashes}")));
    }
    let mut characters = text.chars();
    let quote = characters.next().filter(|first| ['"', '\''].contains(first))?;
    let is_lifetime = quote == '\'' && !text[1..].starts_with('\\') && text.chars().nth(2) != Some('\'');
    if is_lifetime {
        return None;
    }
    loop {
        match characters.next()? {
            '\\' => drop(characters.next()),
            next if next == quote => return Some(characters.as_str()),
            _ => {}
        }
    }
}

/// How many tokens the first item, field or statement has.
fn item_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    let mut ends_at_comma = true;
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            "fn" | "impl" | "struct" | "enum" | "type" if depth == 0 => ends_at_comma = false,
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => return index,
            "}" if depth == 1 => return index + 1,
            ")" | "]" | "}" => depth -= 1,
            ";" if depth == 0 => return index + 1,
            "," if depth == 0 && ends_at_comma => return index + 1,
            _ => {}
        }
    }
    tokens.len()
}
