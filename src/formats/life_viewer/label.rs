//! Words that are pinned to cells. They are kept among a pattern's comments, so that every format holds them.

use super::words::{Word, Words, removals, with_replaced};
use crate::life::{Point, Rect};

/// An invisible character. After a quotation mark or a backslash, it keeps LifeViewer from giving that a meaning.
const JOINER: char = '\u{2060}';
/// The zoom at which LifeViewer gives a label its usual size.
const USUAL_ZOOM: u32 = 8;

/// Text at a cell. In a file it is LifeViewer's command `LABEL X Y ZOOM "TEXT"`, in the coordinates of the cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub cell: Point,
    pub text: String,
}

/// The words of one `LABEL` command.
struct LabelCommand<'a> {
    cell: Point,
    /// `LABEL`, x, y, the zoom, and perhaps `FIXED`.
    head: Vec<Word<'a>>,
    string: Vec<Word<'a>>,
}

impl<'a> LabelCommand<'a> {
    fn all_in(comments: &'a [String]) -> Vec<Self> {
        let mut words = Words::of(comments);
        let mut commands = Vec::new();
        while let Some(word) = words.next() {
            if word.text == "LABEL"
                && let Some(command) = Self::read(word, &mut words)
            {
                commands.push(command);
            }
        }
        commands
    }

    /// `None` for a faulty command, and for a label that is out of reach.
    fn read(name: Word<'a>, words: &mut Words<'a>) -> Option<Self> {
        let mut head = vec![name, words.next_number()?, words.next_number()?, words.next_number()?];
        head.extend(words.next_if(|word| word.text == "FIXED"));
        let cell = Point::new(head[1].whole_number()?, head[2].whole_number()?);
        let string = words.next_string();
        let is_closed = string.last().is_some_and(|part| part.text.ends_with('"'));
        (is_closed && Rect::WITHIN_REACH.contains(cell)).then_some(Self { cell, head, string })
    }

    fn label(&self) -> Label {
        let parts: Vec<&str> = self.string.iter().map(|part| part.text).collect();
        Label { cell: self.cell, text: unquoted(&parts.join(" ")) }
    }

    fn words(self) -> impl Iterator<Item = Word<'a>> {
        self.head.into_iter().chain(self.string)
    }
}

impl Label {
    pub fn all_in(comments: &[String]) -> Vec<Self> {
        LabelCommand::all_in(comments).iter().map(LabelCommand::label).collect()
    }

    /// The line that holds this label and nothing else.
    pub fn comment(&self) -> String {
        format!("#C [[ LABEL {} {} {USUAL_ZOOM} {} ]]", self.cell.x, self.cell.y, quoted(&self.text))
    }

    /// Whether a line holds labels and nothing else.
    pub fn fills(line: &String) -> bool {
        line.starts_with("#C [[ LABEL ") && Self::kept_in(std::slice::from_ref(line), |_| false).is_empty()
    }

    /// The comments with each label on the cell that `moved` gives.
    pub fn moved_in(comments: &[String], moved: impl Fn(Point) -> Point) -> Vec<String> {
        let mut replacements = Vec::new();
        for LabelCommand { cell, head, .. } in LabelCommand::all_in(comments) {
            let to = moved(cell);
            if to != cell {
                replacements.extend([(head[1], to.x.to_string()), (head[2], to.y.to_string())]);
            }
        }
        with_replaced(comments, replacements)
    }

    /// The comments with only those labels whose cells are wanted.
    pub fn kept_in(comments: &[String], is_wanted: impl Fn(Point) -> bool) -> Vec<String> {
        let others = LabelCommand::all_in(comments).into_iter().filter(|command| !is_wanted(command.cell));
        with_replaced(comments, removals(others.flat_map(LabelCommand::words)))
    }

    /// The comments with another text for the label that has this index in `all_in`. A blank text removes it.
    pub fn reworded_in(comments: &[String], index: usize, text: &str) -> Vec<String> {
        let replacements = match LabelCommand::all_in(comments).into_iter().nth(index) {
            None => Vec::new(),
            Some(command) if text.trim().is_empty() => removals(command.words()),
            Some(command) => {
                let mut replacements = removals(command.string);
                replacements[0].1 = quoted(text);
                replacements
            }
        };
        with_replaced(comments, replacements)
    }

    pub fn upgraded_in(comments: Vec<String>) -> Vec<String> {
        comments.into_iter().map(Self::upgraded).collect()
    }

    /// Migrates a comment of the form `#C @label X Y TEXT`, in which labels were first stored. Any other stays as it is.
    pub fn upgraded(line: String) -> String {
        let old_label = || {
            let mut parts = line.strip_prefix("#C @label ")?.splitn(3, ' ');
            let cell = Point::new(parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
            Rect::WITHIN_REACH.contains(cell).then_some(Self { cell, text: parts.next()?.to_owned() })
        };
        match old_label() {
            Some(label) => label.comment(),
            None => line,
        }
    }
}

/// The text as a string of LifeViewer's, in which nothing ends the string or names a variable.
fn quoted(text: &str) -> String {
    let mut string = String::from('"');
    // A quotation mark with a space after it would be a whole string.
    if text.is_empty() || text.starts_with([' ', '\t', '\r', '{', '}', JOINER]) {
        string.push(JOINER);
    }
    for character in text.chars() {
        match character {
            '#' => string += "##",
            '\n' => string += "\\n",
            '\r' => string.push(' '),
            '"' | '\\' => string.extend([character, JOINER]),
            _ => string.push(character),
        }
    }
    string + "\""
}

fn unquoted(string: &str) -> String {
    let inside = string.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default();
    let mut characters = inside.strip_prefix(JOINER).unwrap_or(inside).chars().peekable();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        let second = characters
            .next_if(|&next| matches!((character, next), ('#', '#') | ('\\', 'n') | ('"' | '\\', JOINER)));
        text.push(if second == Some('n') { '\n' } else { character });
    }
    text
}
