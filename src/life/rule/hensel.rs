//! Lists of neighbour counts, with Hensel's letters for the arrangements of each count.

use std::sync::LazyLock;

use super::Neighbourhood;
use super::table::{ALL, Arrangement, CENTRE, E, N, NE, NW, S, SE, SW, TruthTable, W};

const RING: [Arrangement; 8] = [N, NE, E, SE, S, SW, W, NW];

/// For each letter, one arrangement of 1, 2, 3 and 4 neighbours, or 0 where the letter has none.
const EXAMPLES: [(char, [Arrangement; 4]); 13] = [
    ('a', [0, N | NE, N | NE | E, N | NE | E | SE]),
    ('c', [NE, NE | SE, NE | SE | SW, NE | SE | SW | NW]),
    ('e', [N, N | E, N | E | S, N | E | S | W]),
    ('i', [0, N | S, N | NE | NW, N | NE | SE | S]),
    ('j', [0, 0, N | NE | W, N | NE | S | W]),
    ('k', [0, N | SE, N | E | SW, N | NE | SE | W]),
    ('n', [0, NE | SW, N | NE | SE, N | NE | SE | NW]),
    ('q', [0, 0, N | NE | SW, N | NE | E | SW]),
    ('r', [0, 0, N | NE | S, N | NE | E | S]),
    ('t', [0, 0, 0, N | NE | S | NW]),
    ('w', [0, 0, 0, N | NE | SW | W]),
    ('y', [0, 0, N | SE | SW, N | NE | SE | SW]),
    ('z', [0, 0, 0, N | NE | S | SW]),
];

/// For each count, its letters in order, each with all of its arrangements.
pub static CLASSES: LazyLock<[Vec<(char, TruthTable)>; 9]> = LazyLock::new(|| {
    std::array::from_fn(|count| {
        let class = |(letter, examples): (char, [Arrangement; 4])| {
            // The arrangements of five to seven neighbours are the complements of those of three to one.
            let index = count.min(8 - count).checked_sub(1)?;
            let example = *examples.get(index)?;
            if example == 0 {
                return None;
            }
            let images = images(if count > 4 { ALL ^ CENTRE ^ example } else { example });
            Some((letter, TruthTable::from_fn(|cells| images.contains(&(cells & !CENTRE)))))
        };
        EXAMPLES.into_iter().filter_map(class).collect()
    })
});

/// For each count of a hexagon's neighbours, its letters: ortho, meta and para, as on a ring of benzene.
static HEXAGONAL_CLASSES: LazyLock<[Vec<(char, TruthTable)>; 9]> = LazyLock::new(|| {
    const RING: [Arrangement; 6] = [N, E, SE, S, W, NW];
    // One arrangement of two, three and four neighbours, with a bit for each place on the ring.
    const EXAMPLES: [(char, [u16; 3]); 3] = [
        ('o', [0b000011, 0b000111, 0b001111]),
        ('m', [0b000101, 0b001011, 0b010111]),
        ('p', [0b001001, 0b010101, 0b011011]),
    ];
    std::array::from_fn(|count| {
        let class = |(letter, examples): (char, [u16; 3])| {
            let example = *examples.get(count.checked_sub(2)?)?;
            let image = |image: usize| -> Arrangement {
                let moved = |place: usize| {
                    RING[(image / 2 + if image.is_multiple_of(2) { place } else { 6 - place }) % 6]
                };
                (0..6).filter(|place| example >> place & 1 == 1).map(moved).sum()
            };
            let seen = Neighbourhood::Hexagonal.cells();
            Some((letter, TruthTable::from_fn(|cells| (0..12).any(|index| image(index) == cells & seen))))
        };
        EXAMPLES.into_iter().filter_map(class).collect()
    })
});

fn classes(count: u32, neighbourhood: Neighbourhood) -> &'static [(char, TruthTable)] {
    match neighbourhood {
        Neighbourhood::Moore => &CLASSES[count as usize],
        Neighbourhood::Hexagonal => &HEXAGONAL_CLASSES[count as usize],
        Neighbourhood::VonNeumann => &[],
    }
}

/// Hensel's letters for so many of the eight neighbours, each with its arrangements around a dead or a live cell.
pub fn arrangements(count: u32) -> &'static [(char, TruthTable)] {
    &CLASSES[count as usize]
}

/// Under the four turns, each with and without a mirror.
fn images(cells: Arrangement) -> [Arrangement; 8] {
    std::array::from_fn(|image| {
        let moved = |place: usize| RING[(image / 2 * 2 + if image % 2 == 0 { place } else { 8 - place }) % 8];
        (0..8).filter(|&place| cells & RING[place] != 0).map(moved).sum()
    })
}

pub fn is_list(text: &str) -> bool {
    let is_letter = |c: char| "-omp".contains(c) || EXAMPLES.iter().any(|(letter, _)| *letter == c);
    !text.starts_with(is_letter) && text.chars().all(|c| c.is_ascii_digit() || is_letter(c))
}

/// The arrangements that a list such as `2-a34q` names. It must have passed `is_list`.
pub fn read(mut list: &str, neighbourhood: Neighbourhood) -> Result<TruthTable, String> {
    let mut named = TruthTable::default();
    while let Some(digit) = list.bytes().next() {
        let count = u32::from(digit - b'0');
        let most = neighbourhood.size();
        let after_digit = &list[1..];
        let letters_end = after_digit.find(|c: char| c.is_ascii_digit()).unwrap_or(after_digit.len());
        let (letters, rest) = after_digit.split_at(letters_end);
        if count > most {
            return Err(format!("a cell has {most} neighbours, so {count} cannot be a count"));
        } else if !letters.is_empty() && neighbourhood == Neighbourhood::VonNeumann {
            return Err(
                "letters after a count need eight or six neighbours; write the rule as a MAP".to_owned()
            );
        }
        let mut chosen = TruthTable::default();
        for letter in letters.strip_prefix('-').unwrap_or(letters).chars() {
            let class = classes(count, neighbourhood).iter().find(|(known, _)| *known == letter);
            chosen = chosen | class.ok_or_else(|| format!("there is no arrangement {count}{letter}"))?.1;
        }
        let is_rest = letters.is_empty() || letters.starts_with('-');
        named = named | if is_rest { neighbourhood.with_count(count) & !chosen } else { chosen };
        list = rest;
    }
    Ok(named)
}

/// The shortest list for these arrangements, if one names exactly them.
pub fn write(arrangements: TruthTable, neighbourhood: Neighbourhood) -> Option<String> {
    let mut list = String::new();
    for count in 0..=neighbourhood.size() {
        let letters = |wanted: bool| -> String {
            let classes = classes(count, neighbourhood).iter();
            classes
                .filter(|(_, class)| (*class & arrangements).is_empty() != wanted)
                .map(|(letter, _)| letter)
                .collect()
        };
        let all = neighbourhood.with_count(count);
        let present = letters(true);
        let absent = letters(false);
        if (all & arrangements).is_empty() {
            continue;
        } else if all & arrangements == all {
            list += &count.to_string();
        } else if present.len() > absent.len() + 1 {
            list += &format!("{count}-{absent}");
        } else {
            list += &format!("{count}{present}");
        }
    }
    (read(&list, neighbourhood) == Ok(arrangements)).then_some(list)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letters_of_a_count_share_its_arrangements_out() {
        for count in 1..8 {
            let union = CLASSES[count].iter().fold(TruthTable::default(), |union, (letter, class)| {
                assert!((union & *class).is_empty(), "{count}{letter}");
                union | *class
            });
            assert_eq!(union, Neighbourhood::Moore.with_count(count as u32));
        }
    }
}
