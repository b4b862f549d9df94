//! Reads runs of `b` and `o` two bytes at a time, with no branch on what they are.
//!
//! Such runs are nearly all of a large file, and a branch on each character would be guessed wrongly half of the time.

use std::sync::LazyLock;

use crate::formats::cell_collector::CellCollector;
use crate::life::{Point, Rect, TILE};

// Each byte has a code of four bits. A digit's is its value.
const DEAD_TAG: u8 = 10;
const LIVE_TAG: u8 = 11;
/// Stands before the text and after it.
const NOTHING: u8 = 12;
const OTHER: u8 = 13;

static CODES: [u8; 256] = {
    let mut codes = [OTHER; 256];
    let mut digit = 0;
    while digit < 10 {
        codes[(b'0' + digit) as usize] = digit;
        digit += 1;
    }
    codes[b'b' as usize] = DEAD_TAG;
    codes[b'o' as usize] = LIVE_TAG;
    codes
};

/// The cells of the runs that end in two bytes: so many dead ones, then live ones, and `length` in all.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Stretch {
    dead: u8,
    live: u8,
    length: u8,
}

impl Stretch {
    /// Stands for bytes that are left to the reader of single characters.
    const UNUSUAL: Self = Self { dead: 0, live: 0, length: u8::MAX };

    /// The runs that end in the last two of these codes. The first two may hold a count.
    fn of(codes: [u8; 4]) -> Option<Self> {
        let mut stretch = Self { dead: 0, live: 0, length: 0 };
        let mut count = 0;
        let mut digits = 0;
        for (place, code) in codes.into_iter().enumerate() {
            match code {
                0..10 if digits < 2 => {
                    count = 10 * count + code;
                    digits += 1;
                }
                DEAD_TAG | LIVE_TAG => {
                    let length = if digits == 0 { 1 } else { count };
                    count = 0;
                    digits = 0;
                    if place >= 2 {
                        stretch.append(length, code == LIVE_TAG)?;
                    }
                }
                NOTHING => {}
                _ => return None,
            }
        }
        Some(stretch)
    }

    /// Fails for a count of 0, and for a stretch that could pass over a whole word.
    fn append(&mut self, length: u8, is_live: bool) -> Option<()> {
        if is_live {
            self.live += length;
        } else if self.live == 0 {
            self.dead += length;
        }
        self.length += length;
        (length > 0 && i64::from(self.length) < TILE).then_some(())
    }
}

/// The stretch for each four codes, of which the first is in the highest bits.
static STRETCHES: LazyLock<Vec<Stretch>> = LazyLock::new(|| {
    let stretch = |key: u16| Stretch::of([12, 8, 4, 0].map(|shift| (key >> shift & 15) as u8));
    (0..=u16::MAX).map(|key| stretch(key).unwrap_or(Stretch::UNUSUAL)).collect()
});

/// Reads as many short runs as begin the text, and moves `at` past their cells. Returns how many bytes they take.
pub fn read(
    text: &[u8],
    at: &mut Point,
    collector: &mut CellCollector,
    text_bytes: u64,
) -> Result<usize, String> {
    let furthest = at.offset(TILE * (text.len() as i64 + 1), 0);
    if !Rect::WITHIN_REACH.contains(*at) || !Rect::WITHIN_REACH.contains(furthest) {
        return Ok(0);
    }
    let stretches = &STRETCHES[..=usize::from(u16::MAX)];
    let code_at = |index: usize| u16::from(text.get(index).map_or(NOTHING, |&byte| CODES[usize::from(byte)]));
    let mut word_at = Point::new(at.x & !(TILE - 1), at.y);
    let mut column = (at.x - word_at.x) as u32;
    let mut word = 0;
    let mut key = u16::from(NOTHING << 4 | NOTHING);
    let mut taken = 0;
    while taken < text.len() {
        key = key << 8 | code_at(taken) << 4 | code_at(taken + 1);
        let Stretch { dead, live, length } = stretches[usize::from(key)];
        if length == Stretch::UNUSUAL.length {
            break;
        }
        taken += 2;
        let cells = ((1_u64 << live) - 1) << dead;
        word |= cells << column;
        column += u32::from(length);
        if column >= u64::BITS {
            collector.add_word(word_at, word, text_bytes)?;
            word_at.x += TILE;
            column -= u64::BITS;
            word = cells >> (u32::from(length) - column);
        }
    }
    collector.add_word(word_at, word, text_bytes)?;
    at.x = word_at.x + i64::from(column);
    // A count whose tag has not come is given back.
    let read = &text[..taken.min(text.len())];
    Ok(read.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last_tag| last_tag + 1))
}

#[cfg(test)]
mod tests {
    use crate::formats;
    use crate::life::{Pattern, Point};

    #[test]
    fn runs_of_every_length_and_spelling_give_their_cells_wherever_lines_break() {
        let mut random = fastrand::Rng::with_seed(1);
        for longest in [2, 12, 70, 300] {
            let mut body = String::new();
            let mut at = Point::new(-37, 5);
            let mut cells = Vec::new();
            for _ in 0..3000 {
                let count = random.i64(1..=longest);
                let tag = char::from(*random.choice(b"bbbbbbbbbooooooooo$").unwrap());
                match random.u8(..20) {
                    0 => body += &format!("0{count}{tag}"),
                    1 => body += &format!(" {count}{tag}"),
                    _ if count == 1 => body.push(tag),
                    _ => body += &format!("{count}{tag}"),
                }
                if tag == 'o' {
                    cells.extend((0..count).map(|step| at.offset(step, 0)));
                }
                at = if tag == '$' { Point::new(-37, at.y + count) } else { at.offset(count, 0) };
            }
            let mut text = "#CXRLE Pos=-37,5\nx = 0, y = 0\n".to_owned();
            for character in body.chars() {
                text.push(character);
                if random.u8(..40) == 0 {
                    text.push('\n');
                }
            }
            let found = formats::read((text + "!").as_bytes(), None).unwrap().pattern.cells;
            assert!(*found.expanded().unwrap() == Pattern::from_iter(cells), "runs of up to {longest}");
        }
    }
}
