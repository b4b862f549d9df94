//! MAP rules: a whole truth table in base64.

use super::Neighbourhood;
use super::table::{ALL, Arrangement, CENTRE, TruthTable};

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The arrangements that a neighbourhood tells apart, in the order of the table's bits.
fn entries(neighbourhood: Neighbourhood) -> Vec<Arrangement> {
    (0..=ALL).filter(|cells| cells & !(neighbourhood.cells() | CENTRE) == 0).collect()
}

fn neighbourhood_of(digits: &str) -> Option<Neighbourhood> {
    let length = digits.strip_suffix("==").unwrap_or(digits).len();
    Neighbourhood::ALL.into_iter().find(|&neighbourhood| entries(neighbourhood).len().div_ceil(6) == length)
}

/// Reads what follows `MAP`. The last part is the number of states, where one is written.
pub fn read(text: &str) -> Result<(TruthTable, Neighbourhood, Option<&str>), String> {
    let split = text.rsplit_once('/').filter(|_| neighbourhood_of(text).is_none());
    let (digits, states) = split.map_or((text, None), |(digits, states)| (digits, Some(states)));
    let neighbourhood =
        neighbourhood_of(digits).ok_or("MAP is followed by 86, 22 or 6 characters of base64")?;
    let value = |digit: char| {
        ALPHABET
            .iter()
            .position(|&known| char::from(known) == digit)
            .ok_or_else(|| format!("{digit:?} is not base64"))
    };
    let values: Vec<usize> =
        digits.strip_suffix("==").unwrap_or(digits).chars().map(value).collect::<Result<_, _>>()?;
    let (entries, seen) = (entries(neighbourhood), neighbourhood.cells() | CENTRE);
    let table = TruthTable::from_fn(|cells| {
        let index = entries.partition_point(|&entry| entry < cells & seen);
        values[index / 6] >> (5 - index % 6) & 1 == 1
    });
    Ok((table, neighbourhood, states))
}

pub fn write(table: TruthTable, neighbourhood: Neighbourhood) -> String {
    let digit = |six: &[Arrangement]| {
        let value: usize =
            six.iter().enumerate().map(|(index, &cells)| usize::from(table.at(cells)) << (5 - index)).sum();
        char::from(ALPHABET[value])
    };
    "MAP".chars().chain(entries(neighbourhood).chunks(6).map(digit)).collect()
}
