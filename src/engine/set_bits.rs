//! Visits the set bits of a word.

/// The positions of the set bits, from the lowest up.
#[inline(always)]
pub fn set_bits(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut remaining: u64 = word.into();
    std::iter::from_fn(move || {
        let position = (remaining != 0).then(|| remaining.trailing_zeros() as usize);
        remaining &= remaining.wrapping_sub(1);
        position
    })
}
