//! The names of numbered frames.

use std::path::{Path, PathBuf};

/// A file name with a place for a number: `%d`, or `%04d` for at least four digits.
pub struct Numbering<'a> {
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    /// Finds the place for a number in a file's name. A letter after the `d` makes it an ordinary name, as in
    /// `50%done.png`.
    pub fn of(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(place, _)| {
            let (width, after) = name[place + 1..].split_once('d')?;
            let digits = match width.as_bytes() {
                [] => 0,
                [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
                _ => return None,
            };
            if after.starts_with(char::is_alphabetic) {
                return None;
            }
            Some(Self { before: &name[..place], digits, after })
        })
    }

    pub fn name(&self, number: u32) -> PathBuf {
        format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits).into()
    }

    /// The number of the frame whose name is like this one, whatever its case and its zeros.
    pub fn number_in(&self, name: &str) -> Option<u32> {
        let name = name.to_lowercase();
        let rest = name.strip_prefix(&self.before.to_lowercase())?;
        let digits = rest.strip_suffix(&self.after.to_lowercase())?;
        digits.parse().ok()
    }
}
