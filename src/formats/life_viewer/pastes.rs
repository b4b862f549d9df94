//! The commands that place cells. Each is carried out exactly, or the pattern is refused.

use std::collections::HashMap;

use super::words::{Word, Words, removals, with_replaced};
use crate::formats::lines::quoted;
use crate::formats::rle;
use crate::life::{Blend, Clip, Pattern, Point, Rect, Rule, Topology, Turn};

/// The commands that make cells at random.
const RANDOM_COMMANDS: [&str; 3] = ["RANDOMIZE", "RANDOMIZE2", "RANDCELLS"];
/// The limit on the memory of all pieces together, since a few words can ask for a large one many times.
const MAX_PASTED_MEGABYTES: usize = 256;

/// Each of LifeViewer's transformations, as the turns that make it.
const TRANSFORMATIONS: [(&str, &[Turn]); 8] = [
    ("IDENTITY", &[]),
    ("FLIP", &[Turn::FlipLeftRight, Turn::FlipTopBottom]),
    ("FLIPX", &[Turn::FlipLeftRight]),
    ("FLIPY", &[Turn::FlipTopBottom]),
    ("SWAPXY", &[Turn::Clockwise, Turn::FlipLeftRight]),
    ("SWAPXYFLIP", &[Turn::Clockwise, Turn::FlipTopBottom]),
    ("RCW", &[Turn::Clockwise]),
    ("RCCW", &[Turn::Anticlockwise]),
];

/// The first command in the comments by which LifeViewer would make cells that the file does not list.
pub fn command_that_places_cells(comments: &[String]) -> Option<&str> {
    let mut previous = "";
    for Word { text, .. } in Words::of(comments) {
        // `COLOR PASTE` only sets a colour.
        let is_paste = text == "PASTE" && !matches!(previous, "COLOR" | "COLOUR");
        if is_paste || RANDOM_COMMANDS.contains(&text) {
            return Some(text);
        }
        previous = text;
    }
    None
}

/// Adds the cells that the script pastes, and returns the comments without those commands.
///
/// `middle` is the middle of the cells, counted from their corner. `read_body` gives the cells of RLE without its `!`.
pub fn carry_out_pastes(
    cells: &mut Pattern,
    comments: &[String],
    rule: &Rule,
    middle: Point,
    read_body: &dyn Fn(&str) -> Option<Pattern>,
) -> Result<Vec<String>, String> {
    // On a bounded grid, LifeViewer counts from where the corner of the cells would be if they were centred.
    let is_bounded = rule.topology != Topology::Unbounded;
    let mut paster = Paster {
        words: Words::of(comments),
        has_states: rule.transition.states() > 2,
        read_body,
        origin: if is_bounded { Point::new(-middle.x, -middle.y) } else { Point::default() },
        named: HashMap::new(),
        blend: Ok(Blend::Add),
        is_later: false,
        used: Vec::new(),
        bytes: 0,
    };
    paster.run(cells).map_err(|cause| {
        format!("its LifeViewer script {cause}; to open the rest, take that command out of the comments")
    })?;
    Ok(with_replaced(comments, removals(paster.used)))
}

struct Paster<'a> {
    words: Words<'a>,
    has_states: bool,
    read_body: &'a dyn Fn(&str) -> Option<Pattern>,
    origin: Point,
    /// The pieces that `RLE` has named.
    named: HashMap<&'a str, Pattern>,
    /// How the next piece meets the cells, or the name of a mode that is not carried out.
    blend: Result<Blend, &'a str>,
    /// Whether the next piece is pasted after generation 0, or again and again.
    is_later: bool,
    /// The words that have been carried out.
    used: Vec<Word<'a>>,
    bytes: usize,
}

impl<'a> Paster<'a> {
    fn run(&mut self, cells: &mut Pattern) -> Result<(), String> {
        while let Some(command) = self.words.next() {
            match command.text {
                "COLOR" | "COLOUR" => {
                    self.words.next();
                    continue;
                }
                "RLE" => {
                    let name = self.take(|_| true).ok_or("has an RLE without a name")?;
                    let piece = self.piece()?;
                    // LifeViewer keeps the first piece of a name.
                    self.named.entry(name.text).or_insert(piece);
                }
                "PASTE" => self.paste(cells)?,
                "PASTEMODE" => {
                    self.blend = match self.take(|_| true).map_or("", |mode| mode.text) {
                        "OR" | "7" => Ok(Blend::Add),
                        "XOR" | "6" => Ok(Blend::Toggle),
                        other => Err(other),
                    }
                }
                "PASTET" => {
                    self.is_later = self.take(|word| word.number() == Some(0.0)).is_none();
                    // Further numbers, or the name of a recipe, are the waits before more pastes.
                    self.is_later |= self.take(|word| !word.is_keyword() && !word.is_quoted).is_some();
                }
                "XOFFSET" | "YOFFSET" => {
                    return Err(format!("moves the cells with {} and pastes others", command.text));
                }
                random if RANDOM_COMMANDS.contains(&random) => {
                    return Err(format!("makes cells at random with {random}"));
                }
                _ => continue,
            }
            self.used.push(command);
        }
        Ok(())
    }

    fn take(&mut self, is_wanted: impl FnOnce(&Word<'a>) -> bool) -> Option<Word<'a>> {
        let word = self.words.next_if(is_wanted)?;
        self.used.push(word);
        Some(word)
    }

    fn paste(&mut self, cells: &mut Pattern) -> Result<(), String> {
        let piece = self.piece()?.translated(self.origin.x, self.origin.y);
        if self.is_later || self.take(|word| matches!(word.text, "XT" | "YT")).is_some() {
            return Err("has a PASTE for later generations, which lifelens does not carry out".to_owned());
        }
        let blend = self
            .blend
            .map_err(|mode| format!("has PASTEMODE {}, and only OR and XOR are carried out", quoted(mode)))?;
        if self.has_states {
            let mut overlap = piece.clone();
            let mut apart = piece.clone();
            apart.blend(cells, Blend::Erase);
            overlap.blend(&apart, Blend::Erase);
            // LifeViewer mixes two states in another way for each family of rules.
            if !overlap.is_empty() || blend == Blend::Toggle {
                return Err("has a PASTE that mixes states, which lifelens does not carry out".to_owned());
            }
        }
        cells.blend(&piece, blend);
        Ok(())
    }

    /// Reads cells or their name, and then any place and transformation.
    fn piece(&mut self) -> Result<Pattern, String> {
        let cells = self.cells()?;
        self.bytes += cells.memory();
        if self.bytes > MAX_PASTED_MEGABYTES << 20 {
            return Err(format!("pastes more than the limit of {MAX_PASTED_MEGABYTES} MB of cells"));
        }
        let mut coordinate = || match self.take(|word| word.number().is_some()) {
            None => Ok(0),
            Some(word) => match word.text.parse::<i32>() {
                Ok(number) => Ok(i64::from(number)),
                Err(_) => {
                    Err(format!("pastes at {}, which is not a cell within two billion", quoted(word.text)))
                }
            },
        };
        let place = Point::new(coordinate()?, coordinate()?);
        let turns_of = |word: &Word| {
            TRANSFORMATIONS.iter().find(|(name, _)| *name == word.text).map(|(_, turns)| *turns)
        };
        let turns = self.take(|word| turns_of(word).is_some()).and_then(|word| turns_of(&word));
        // The cell at the origin is the pivot, so it stands in for the clip's area.
        let mut clip = Clip::new(cells, Rect::new(0, 0, 1, 1));
        for &turn in turns.unwrap_or_default() {
            clip = clip.turned(turn);
        }
        Ok(clip.cells_from(place))
    }

    fn cells(&mut self) -> Result<Pattern, String> {
        let first = self.take(|_| true).ok_or("has a PASTE without cells")?.text;
        if let Some(named) = self.named.get(first) {
            return Ok(named.clone());
        }
        if first.contains('[') || RANDOM_COMMANDS.contains(&first) {
            return Err(format!("has a PASTE of {}, which lifelens does not carry out", quoted(first)));
        }
        let mut body = first.to_owned();
        let goes_on =
            |word: &Word| !word.is_keyword() && word.number().is_none() && rle::resembles_body(word.text);
        while !body.ends_with('!')
            && let Some(word) = self.take(goes_on)
        {
            body += word.text;
        }
        let unknown = || format!("has a PASTE of {}, which is neither a name nor RLE", quoted(first));
        if !rle::resembles_body(&body) {
            return Err(unknown());
        }
        let cells = (self.read_body)(body.trim_end_matches('!'));
        let is_near =
            |cells: &Pattern| cells.stats().bounds.is_none_or(|area| area.right.max(area.bottom) < 1 << 31);
        cells.filter(is_near).ok_or_else(unknown)
    }
}
