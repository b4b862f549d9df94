//! The text of one node.

/// The marks of each row of a leaf, by its bits.
static ROW_MARKS: [[u8; 8]; 256] = {
    let mut marks = [[b'.'; 8]; 256];
    let mut cell = 0;
    while cell < 8 * 256 {
        if (cell / 8) >> (cell % 8) & 1 == 1 {
            marks[cell / 8][cell % 8] = b'*';
        }
        cell += 1;
    }
    marks
};

#[derive(Clone, Copy)]
pub enum NodeLine {
    /// A byte for each row.
    Leaf(u64),
    /// A level, and the numbers of the children.
    Quarters(u32, [u32; 4]),
}

impl NodeLine {
    /// A full leaf is the longest line.
    pub const MAX_BYTES: usize = 8 * 9 + 1;

    /// Writes the line at the start of `text`, which has room for the longest. Returns its length.
    #[inline]
    pub fn spell(self, text: &mut [u8]) -> usize {
        let mut length = 0;
        match self {
            Self::Leaf(bits) => {
                // Empty rows at the bottom, and dead cells at the end of a row, are left out.
                let used_rows = 8 - bits.leading_zeros() as usize / 8;
                for &row in &bits.to_le_bytes()[..used_rows] {
                    text[length..][..8].copy_from_slice(&ROW_MARKS[usize::from(row)]);
                    length += 8 - row.leading_zeros() as usize;
                    text[length] = b'$';
                    length += 1;
                }
                length += 1;
            }
            Self::Quarters(level, children) => {
                let mut buffer = itoa::Buffer::new();
                for number in [level].into_iter().chain(children) {
                    let digits = buffer.format(number).as_bytes();
                    text[length..][..digits.len()].copy_from_slice(digits);
                    text[length + digits.len()] = b' ';
                    length += digits.len() + 1;
                }
            }
        }
        text[length - 1] = b'\n';
        length
    }
}
