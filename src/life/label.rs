//! Words that are pinned to cells. They are kept among a pattern's comments, so that every format holds them.

use super::Point;

const MARKER: &str = "#C @label ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub cell: Point,
    pub text: String,
}

impl Label {
    pub fn of_comment(line: &str) -> Option<Self> {
        let mut parts = line.strip_prefix(MARKER)?.splitn(3, ' ');
        let cell = Point::new(parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let label = Self { cell, text: parts.next()?.to_owned() };
        super::Rect::WITHIN_REACH.contains(cell).then_some(label)
    }

    pub fn comment(&self) -> String {
        format!("{MARKER}{} {} {}", self.cell.x, self.cell.y, self.text.replace(['\n', '\r'], " "))
    }

    /// The comments with each label on the cell that `moved` gives.
    pub fn moved_in(comments: &[String], moved: impl Fn(Point) -> Point) -> Vec<String> {
        let line = |line: &String| {
            Self::of_comment(line)
                .map_or(line.clone(), |label| Self { cell: moved(label.cell), ..label }.comment())
        };
        comments.iter().map(line).collect()
    }
}
