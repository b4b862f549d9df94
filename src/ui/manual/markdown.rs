//! Reads a page of the manual into the few kinds of block that it uses.

use std::mem::take;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// A stretch of text in one style.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    pub text: String,
    pub is_code: bool,
    pub is_stressed: bool,
    pub link: Option<String>,
}

/// The text of a paragraph, of an item in a list, or of a cell in a table.
pub type Prose = Vec<Span>;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading {
        is_title: bool,
        text: String,
    },
    Paragraph(Prose),
    /// An item of a list, after its bullet or number.
    Item(String, Prose),
    Code(String),
    /// The rows of a table, of which the first is its head.
    Table(Vec<Vec<Prose>>),
    Picture {
        path: String,
        description: String,
    },
}

impl Block {
    pub fn spans(&self) -> Box<dyn Iterator<Item = &Span> + '_> {
        match self {
            Self::Paragraph(prose) | Self::Item(_, prose) => Box::new(prose.iter()),
            Self::Table(rows) => Box::new(rows.iter().flatten().flatten()),
            Self::Heading { .. } | Self::Code(_) | Self::Picture { .. } => Box::new(std::iter::empty()),
        }
    }

    /// All of its words, for a search.
    pub fn text(&self) -> String {
        match self {
            Self::Heading { text, .. } | Self::Code(text) => text.clone(),
            _ => self.spans().map(|span| span.text.as_str()).collect(),
        }
    }
}

/// The name by which a link reaches a heading, as GitHub makes it.
pub fn anchor(heading: &str) -> String {
    let is_kept = |character: char| character.is_alphanumeric() || " -_".contains(character);
    heading.to_lowercase().replace(|character| !is_kept(character), "").replace(' ', "-")
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut collector = BlockCollector::default();
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => collector.start(tag),
            Event::End(tag) => collector.end(tag),
            Event::Text(text) => collector.add(&text, false),
            Event::Code(text) => collector.add(&text, true),
            Event::SoftBreak | Event::HardBreak => collector.add(" ", false),
            _ => {}
        }
    }
    collector.blocks
}

/// Gathers the parser's events into blocks. All fields but the first belong to the block that is not finished yet.
#[derive(Default)]
struct BlockCollector {
    blocks: Vec<Block>,
    prose: Prose,
    /// The style of the text that comes next.
    style: Span,
    row: Vec<Prose>,
    rows: Vec<Vec<Prose>>,
    picture_path: String,
    /// The number of the next item, if the list is numbered.
    number: Option<u64>,
    is_in_item: bool,
}

impl BlockCollector {
    fn add(&mut self, text: &str, is_code: bool) {
        self.prose.push(Span { text: text.to_owned(), is_code, ..self.style.clone() });
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Emphasis | Tag::Strong => self.style.is_stressed = true,
            Tag::Link { dest_url, .. } => self.style.link = Some(dest_url.to_string()),
            Tag::Image { dest_url, .. } => self.picture_path = dest_url.to_string(),
            Tag::List(first_number) => {
                self.end_prose();
                self.number = first_number;
            }
            Tag::Item => self.is_in_item = true,
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong => self.style.is_stressed = false,
            TagEnd::Link => self.style.link = None,
            TagEnd::Paragraph | TagEnd::Item => self.end_prose(),
            TagEnd::Heading(level) => {
                let text = self.take_text();
                self.blocks.push(Block::Heading { is_title: level == HeadingLevel::H1, text });
            }
            TagEnd::CodeBlock => {
                let text = self.take_text();
                self.blocks.push(Block::Code(text.trim_end().to_owned()));
            }
            TagEnd::Image => {
                let description = self.take_text();
                self.blocks.push(Block::Picture { path: take(&mut self.picture_path), description });
            }
            TagEnd::TableCell => self.row.push(take(&mut self.prose)),
            TagEnd::TableHead | TagEnd::TableRow => self.rows.push(take(&mut self.row)),
            TagEnd::Table => self.blocks.push(Block::Table(take(&mut self.rows))),
            _ => {}
        }
    }

    fn end_prose(&mut self) {
        let prose = take(&mut self.prose);
        if prose.is_empty() {
            return;
        }
        if !take(&mut self.is_in_item) {
            self.blocks.push(Block::Paragraph(prose));
            return;
        }
        let mark = self.number.map_or("•".to_owned(), |number| format!("{number}."));
        self.number = self.number.map(|number| number + 1);
        self.blocks.push(Block::Item(mark, prose));
    }

    fn take_text(&mut self) -> String {
        take(&mut self.prose).into_iter().map(|span| span.text).collect()
    }
}
