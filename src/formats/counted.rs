//! A reader or a writer that counts its bytes.

use std::cell::Cell;
use std::io::{self, Read, Write};
use std::rc::Rc;

pub struct Counted<T> {
    pub inner: T,
    pub bytes: Rc<Cell<u64>>,
}

impl<T: Read> Read for Counted<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&count| self.bytes.update(|bytes| bytes + count as u64))
    }
}

impl<T: Write> Write for Counted<T> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        self.inner.write(buffer).inspect(|&count| self.bytes.update(|bytes| bytes + count as u64))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
