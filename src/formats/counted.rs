//! A reader or a writer that counts its bytes.

use std::cell::Cell;
use std::io::{self, Read, Write};
use std::rc::Rc;

/// Passes reads or writes on to `inner`, and counts the bytes that went through.
pub struct Counted<T> {
    pub inner: T,
    /// The count is shared, so that it can be read after a decoder has taken the stream over.
    pub bytes: Rc<Cell<u64>>,
}

impl<T: Read> Read for Counted<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.bytes.update(|bytes| bytes + count as u64);
        Ok(count)
    }
}

impl<T: Write> Write for Counted<T> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(buffer)?;
        self.bytes.update(|bytes| bytes + count as u64);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
