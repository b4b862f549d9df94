//! PNG's filters, which store each byte as its difference from a prediction.

pub const UNFILTERED: u8 = 0;
const SUB: u8 = 1;
const UP: u8 = 2;
const PAETH: u8 = 4;

vectorised! {
    /// Appends the number of the filter that leaves the smallest differences, and then those. `row` and `above` each begin
    /// with one pixel of zeros, which is not stored.
    pub fn push_filtered(row: &[u8], above: &[u8], pixel_bytes: usize, out: &mut Vec<u8>) {
        let length = row.len() - pixel_bytes;
        let bytes = &row[pixel_bytes..][..length];
        let left = &row[..length];
        let up = &above[pixel_bytes..][..length];
        let corner = &above[..length];

        let start = out.len();
        out.resize(start + 1 + length, 0);
        let differences = &mut out[start + 1..][..length];
        for n in 0..length {
            differences[n] = bytes[n].wrapping_sub(paeth(left[n], up[n], corner[n]));
        }
        let paeth_cost = differences.iter().map(|&difference| cost(difference)).sum::<u32>();
        let cost_against = |predictions: &[u8]| -> u32 {
            bytes.iter().zip(predictions).map(|(byte, &prediction)| cost(byte.wrapping_sub(prediction))).sum()
        };
        let up_cost = cost_against(up);
        let sub_cost = cost_against(left);
        let (filter, predictions) = if up_cost <= sub_cost { (UP, up) } else { (SUB, left) };
        if paeth_cost < up_cost.min(sub_cost) {
            out[start] = PAETH;
            return;
        }
        for n in 0..length {
            differences[n] = bytes[n].wrapping_sub(predictions[n]);
        }
        out[start] = filter;
    }
}

#[inline(always)]
fn cost(difference: u8) -> u32 {
    difference.cast_signed().unsigned_abs().into()
}

/// Whichever neighbour is nearest to `left + up - corner`.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let down = i16::from(left) - i16::from(corner);
    let across = i16::from(up) - i16::from(corner);
    let from_left = across.abs();
    let from_up = down.abs();
    let from_corner = (across + down).abs();
    let other = if from_up <= from_corner { up } else { corner };
    if from_left <= from_up.min(from_corner) { left } else { other }
}
