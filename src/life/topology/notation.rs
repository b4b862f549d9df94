//! A grid as the suffix of a rule, such as `:T30+5,20`.

use std::fmt;
use std::str::FromStr;

use super::{Edges, Topology};
use crate::life::grouped;

/// One side as it is written, such as `30*+1`.
#[derive(Clone, Copy)]
struct WrittenSide {
    length: u32,
    twisted: bool,
    shift: i64,
}

impl FromStr for WrittenSide {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let twisted = length.ends_with('*');
        let length = length.strip_suffix('*').unwrap_or(length);
        let longest = Topology::LONGEST_SIDE;
        let length = match length.parse() {
            _ if length.is_empty() => 0,
            Ok(side) if side <= longest => side,
            _ => {
                return Err(format!(
                    "a grid's side is a whole number up to {}, not '{length}'",
                    grouped(longest)
                ));
            }
        };
        let shift = match shift {
            "" => 0,
            _ => shift.parse().map_err(|_| format!("a shift is a whole number, not '{shift}'"))?,
        };
        Ok(Self { length, twisted, shift })
    }
}

impl FromStr for Topology {
    type Err = String;

    /// Reads what follows the colon.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut characters = text.chars();
        let Some(letter) = characters.next().map(|letter| letter.to_ascii_uppercase()) else {
            return Ok(Self::Unbounded);
        };
        if !"PTKCS".contains(letter) {
            return Err(format!(
                "'{letter}' is no kind of grid; the kinds are P, T, K, C and S, as in :T100,80"
            ));
        }
        let (across, down) = characters.as_str().split_once(',').unwrap_or((characters.as_str(), ""));
        let across: WrittenSide = across.parse()?;
        // With one side given, the grid is square.
        let down =
            if down.is_empty() { WrittenSide { twisted: false, shift: 0, ..across } } else { down.parse()? };
        let width = across.length;
        let height = down.length;
        let is_endless = width == 0 || height == 0;
        let is_shifted = across.shift != 0 || down.shift != 0;
        let edges = |top_and_bottom| if top_and_bottom { Edges::TopAndBottom } else { Edges::LeftAndRight };
        let refuse = |cause: &str| Err(cause.to_owned());
        match letter {
            'P' | 'T' | 'C' | 'S' if across.twisted || down.twisted => {
                refuse("only a Klein bottle (:K) takes a '*'")
            }
            'P' | 'C' | 'S' if is_shifted => refuse("only a torus or a Klein bottle can have a shifted edge"),
            'K' | 'C' | 'S' if is_endless => refuse("only :P and :T grids can have an endless side"),
            _ if is_shifted && is_endless => refuse("a grid with an endless side cannot be shifted"),
            _ if across.shift != 0 && down.shift != 0 => refuse("only one pair of edges can be shifted"),
            'K' if across.twisted && down.twisted => refuse("a Klein bottle has one twist; :C has two"),
            'K' if is_shifted && across.twisted != (across.shift != 0) => {
                refuse("a Klein bottle can be shifted only along its twisted edges")
            }
            'K' => Ok(Self::klein(width, height, edges(across.twisted), is_shifted)),
            'C' => Ok(Self::CrossSurface { width, height }),
            'S' if width != height => refuse("a sphere's sides are equal, as in :S100"),
            'S' => Ok(Self::Sphere { side: width }),
            _ if width == 0 && height == 0 => Ok(Self::Unbounded),
            _ if is_endless => {
                Ok(Self::Tube { edges: edges(width == 0), girth: width + height, walled: letter == 'P' })
            }
            'P' => Ok(Self::Walled { width, height }),
            _ => Ok(Self::shifted(width, height, edges(across.shift != 0), across.shift + down.shift)),
        }
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What follows the width and what follows the height, where one pair of edges has a mark.
        let marks =
            |edges: Edges, mark: String| edges.along([mark.clone(), String::new()], [String::new(), mark]);
        let (letter, [across, down]) = match *self {
            Self::Unbounded => return Ok(()),
            Self::Sphere { side } => return write!(f, ":S{side}"),
            Self::Torus { .. } | Self::Tube { walled: false, .. } => ('T', Default::default()),
            Self::Walled { .. } | Self::Tube { walled: true, .. } => ('P', Default::default()),
            Self::Shifted { edges, shift, .. } => ('T', marks(edges, format!("{shift:+}"))),
            Self::Klein { edges, shifted, .. } => {
                ('K', marks(edges, if shifted { "*+1" } else { "*" }.to_owned()))
            }
            Self::CrossSurface { .. } => ('C', Default::default()),
        };
        let [width, height] = self.sides();
        write!(f, ":{letter}{width}{across},{height}{down}")
    }
}
