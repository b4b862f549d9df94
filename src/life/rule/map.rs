//! MAP rules: a whole truth table in base64.

use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::{DecodeError, Engine as _};

use super::Neighbourhood;
use super::table::{ALL, Arrangement, CENTRE, TruthTable};

/// The last digit has four bits to spare, and a rule need not leave them clear.
const BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// The arrangements that a neighbourhood tells apart, in the order of the table's bits.
fn entries(neighbourhood: Neighbourhood) -> Vec<Arrangement> {
    (0..=ALL).filter(|cells| cells & !(neighbourhood.cells() | CENTRE) == 0).collect()
}

fn unpadded(digits: &str) -> &str {
    digits.strip_suffix("==").unwrap_or(digits)
}

fn neighbourhood_of(digits: &str) -> Option<Neighbourhood> {
    let length = unpadded(digits).len();
    Neighbourhood::ALL.into_iter().find(|&neighbourhood| entries(neighbourhood).len().div_ceil(6) == length)
}

/// Reads what follows `MAP`. The last part is the number of states, where one is written.
pub fn read(text: &str) -> Result<(TruthTable, Neighbourhood, Option<&str>), String> {
    let split = text.rsplit_once('/').filter(|_| neighbourhood_of(text).is_none());
    let (digits, states) = split.map_or((text, None), |(digits, states)| (digits, Some(states)));
    let neighbourhood =
        neighbourhood_of(digits).ok_or("MAP is followed by 86, 22 or 6 characters of base64")?;
    let bytes = BASE64.decode(unpadded(digits)).map_err(|error| {
        let offset = if let DecodeError::InvalidByte(offset, _) = error { offset } else { digits.len() };
        // The only other fault that digits of the right length can have is misplaced padding.
        let digit = digits[digits.floor_char_boundary(offset)..].chars().next().unwrap_or('=');
        format!("{digit:?} is not base64")
    })?;
    let entries = entries(neighbourhood);
    let seen = neighbourhood.cells() | CENTRE;
    let table = TruthTable::from_fn(|cells| {
        let index = entries.partition_point(|&entry| entry < cells & seen);
        bytes[index / 8] >> (7 - index % 8) & 1 == 1
    });
    Ok((table, neighbourhood, states))
}

pub fn write(table: TruthTable, neighbourhood: Neighbourhood) -> String {
    let byte =
        |eight: &[Arrangement]| eight.iter().fold(0, |byte, &cells| byte << 1 | u8::from(table.at(cells)));
    let bytes: Vec<u8> = entries(neighbourhood).chunks(8).map(byte).collect();
    format!("MAP{}", BASE64.encode(bytes))
}
