//! Words that are pinned to cells. They are kept among a pattern's comments, so that every format holds them.

use super::{Point, Rect};

const MARKER: &str = "#C @label ";

/// Text at a cell. In a file it is the comment `#C @label X Y TEXT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub cell: Point,
    pub text: String,
}

impl Label {
    /// `None` for any other comment, and for a label that is out of reach.
    pub fn of_comment(line: &str) -> Option<Self> {
        let (cell, text) = Self::parts_of(line)?;
        Some(Self { cell, text: text.to_owned() })
    }

    /// As `of_comment`, but the text is not copied.
    pub fn parts_of(line: &str) -> Option<(Point, &str)> {
        let mut parts = line.strip_prefix(MARKER)?.splitn(3, ' ');
        let x = parts.next()?.parse().ok()?;
        let y = parts.next()?.parse().ok()?;
        let text = parts.next()?;
        let cell = Point::new(x, y);
        Rect::WITHIN_REACH.contains(cell).then_some((cell, text))
    }

    pub fn comment(&self) -> String {
        format!("{MARKER}{} {} {}", self.cell.x, self.cell.y, self.text.replace(['\n', '\r'], " "))
    }

    /// The comments with each label on the cell that `moved` gives.
    pub fn moved_in(comments: &[String], moved: impl Fn(Point) -> Point) -> Vec<String> {
        let moved_line = |line: &String| match Self::of_comment(line) {
            Some(label) => Self { cell: moved(label.cell), ..label }.comment(),
            None => line.clone(),
        };
        comments.iter().map(moved_line).collect()
    }
}
