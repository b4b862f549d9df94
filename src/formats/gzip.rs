//! Compressed files, with a bound on how far they may inflate.

use std::cell::Cell;
use std::io::{self, BufRead as _, BufWriter, Cursor, Read, Write};
use std::rc::Rc;

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::counted::Counted;
use super::encoding::ByteSource;

const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// How many layers of compression are undone. Some web servers compress a compressed file again.
const MAX_LAYERS: usize = 2;
/// A file of any size may inflate to this much.
const FREE_MEGABYTES: u64 = 100;
/// The further bytes that each compressed byte may inflate to. Soups shrink to a quarter, and deflate can reach a
/// thousandth.
const MAX_RATIO: u64 = 100;
const CHUNK_BYTES: u64 = 1 << 16;
const MAX_READ_AHEAD_BYTES: usize = 256_000_000;
/// Higher levels take several times as long on a soup.
const LEVEL: Compression = Compression::new(2);

fn is_out_of_proportion(inflated: u64, compressed: u64) -> bool {
    inflated > FREE_MEGABYTES * 1_000_000 + MAX_RATIO * compressed
}

fn limit_message() -> String {
    format!(
        "the gzip data inflates past the limit of {FREE_MEGABYTES} MB plus {MAX_RATIO} times its size; \
         unpack the file to open it"
    )
}

/// The source's content, and whether it was compressed.
pub fn inflate(source: ByteSource<'_>) -> io::Result<(ByteSource<'_>, bool)> {
    let compressed = Rc::new(Cell::new(0));
    let counted = Counted { inner: source, bytes: Rc::clone(&compressed) };
    let (mut start, mut source) = peek(Box::new(counted))?;
    let gzipped = start.starts_with(&MAGIC);
    for _ in 0..MAX_LAYERS {
        if start.starts_with(&MAGIC) {
            let inflater = Inflater {
                decoder: MultiGzDecoder::new(source),
                compressed: Rc::clone(&compressed),
                inflated: 0,
                ready: Cursor::default(),
            };
            (start, source) = peek(Box::new(inflater))?;
        }
    }
    Ok((source, gzipped))
}

/// The first few bytes, and a source that still starts with them.
fn peek(mut source: ByteSource<'_>) -> io::Result<(Vec<u8>, ByteSource<'_>)> {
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
    let deflater = buffered.into_inner().map_err(io::IntoInnerError::into_error)?;
    deflater.encoder.finish()?;
    Ok(())
}

/// A gzip encoder that fails once its output would inflate past the limit.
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

/// One layer of gzip decoding, which fails once its output is out of proportion to the file.
struct Inflater<'a> {
    decoder: MultiGzDecoder<ByteSource<'a>>,
    /// The bytes that have been read from the file itself, outside all layers.
    compressed: Rc<Cell<u64>>,
    inflated: u64,
    /// Bytes that have been inflated and not yet handed out.
    ready: Cursor<Vec<u8>>,
}

impl Inflater<'_> {
    /// Runs ahead through data that inflates steeply, to refuse a bomb before time goes into parsing it.
    fn inflate_more(&mut self) -> io::Result<()> {
        let mut ahead = Vec::new();
        let compressed_before = self.compressed.get();
        loop {
            let count =
                self.decoder.by_ref().take(CHUNK_BYTES).read_to_end(&mut ahead).map_err(name_damage)?;
            self.inflated += count as u64;
            if is_out_of_proportion(self.inflated, self.compressed.get()) {
                return Err(io::Error::other(limit_message()));
            }
            let is_steep = ahead.len() as u64 > MAX_RATIO * (self.compressed.get() - compressed_before);
            if count == 0 || !is_steep || ahead.len() >= MAX_READ_AHEAD_BYTES {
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
