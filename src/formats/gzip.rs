//! Compressed files, with a bound on how far they may inflate.

use std::cell::Cell;
use std::io::{self, BufRead as _, BufWriter, Cursor, Read, Write};
use std::rc::Rc;

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::counted::Counted;
use super::encoding::Source;

const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Some web servers compress a compressed file again.
const MOST_LAYERS: usize = 2;
const FREE_MEGABYTES: u64 = 100;
/// Soups shrink to a quarter, and deflate can reach a thousandth.
const HIGHEST_RATIO: u64 = 100;
const CHUNK: u64 = 1 << 16;
const FARTHEST_AHEAD: usize = 256_000_000;
/// Higher levels take several times as long on a soup.
const LEVEL: Compression = Compression::new(2);

fn is_out_of_proportion(inflated: u64, compressed: u64) -> bool {
    inflated > FREE_MEGABYTES * 1_000_000 + HIGHEST_RATIO * compressed
}

fn limit_message() -> String {
    format!(
        "the gzip data inflates past the limit of {FREE_MEGABYTES} MB plus {HIGHEST_RATIO} times its size; \
         unpack the file to open it"
    )
}

/// The source's content, and whether it was compressed.
pub fn inflate(source: Source<'_>) -> io::Result<(Source<'_>, bool)> {
    let compressed = Rc::new(Cell::new(0));
    let (mut start, mut source) = peek(Box::new(Counted { inner: source, bytes: Rc::clone(&compressed) }))?;
    let gzipped = start.starts_with(&MAGIC);
    for _ in 0..MOST_LAYERS {
        if start.starts_with(&MAGIC) {
            let decoder = MultiGzDecoder::new(source);
            let compressed = Rc::clone(&compressed);
            (start, source) =
                peek(Box::new(Inflater { decoder, compressed, inflated: 0, ready: Cursor::default() }))?;
        }
    }
    Ok((source, gzipped))
}

/// The first few bytes, and a source that still starts with them.
fn peek(mut source: Source<'_>) -> io::Result<(Vec<u8>, Source<'_>)> {
    let mut start = Vec::new();
    source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

/// Compresses what `write` writes, and fails where `inflate` would.
pub fn deflate(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let encoder = GzEncoder::new(Counted { inner: out, bytes: Rc::default() }, LEVEL);
    let mut buffered = BufWriter::new(Deflater { encoder, inflated: 0 });
    write(&mut buffered)?;
    buffered.into_inner().map_err(io::IntoInnerError::into_error)?.encoder.finish()?;
    Ok(())
}

struct Deflater<'a> {
    encoder: GzEncoder<Counted<&'a mut dyn Write>>,
    inflated: u64,
}

impl Write for Deflater<'_> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        let count = self.encoder.write(buffer)?;
        self.inflated += count as u64;
        if is_out_of_proportion(self.inflated, self.encoder.get_ref().bytes.get()) {
            return Err(io::Error::other(
                "it would inflate too steeply to be opened again; save it as .mc, or without .gz",
            ));
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.encoder.flush()
    }
}

struct Inflater<'a> {
    decoder: MultiGzDecoder<Source<'a>>,
    compressed: Rc<Cell<u64>>,
    inflated: u64,
    ready: Cursor<Vec<u8>>,
}

impl Inflater<'_> {
    /// Runs ahead through data that inflates steeply, to refuse a bomb before time goes into parsing it.
    fn inflate_more(&mut self) -> io::Result<()> {
        let (mut ahead, compressed_before) = (Vec::new(), self.compressed.get());
        loop {
            let count = self.decoder.by_ref().take(CHUNK).read_to_end(&mut ahead).map_err(name_damage)?;
            self.inflated += count as u64;
            if is_out_of_proportion(self.inflated, self.compressed.get()) {
                return Err(io::Error::other(limit_message()));
            }
            let is_steep = ahead.len() as u64 > HIGHEST_RATIO * (self.compressed.get() - compressed_before);
            if count == 0 || !is_steep || ahead.len() >= FARTHEST_AHEAD {
                self.ready = Cursor::new(ahead);
                return Ok(());
            }
        }
    }
}

impl Read for Inflater<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.fill_buf()?.is_empty() {
            self.inflate_more()?;
        }
        self.ready.read(buffer)
    }
}

fn name_damage(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => {
            io::Error::other(format!("the gzip data is damaged or cut short ({error})"))
        }
        _ => error,
    }
}
