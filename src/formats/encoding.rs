//! Bytes to text: UTF-16 by its byte order mark, otherwise UTF-8 or Latin-1 line by line.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{Decoder, Encoding, WINDOWS_1252};

pub type Source<'a> = Box<dyn Read + 'a>;

const CHUNK: u64 = 1 << 16;

/// The first few bytes, and a source that still starts with them.
pub fn peek(mut source: Source<'_>) -> io::Result<(Vec<u8>, Source<'_>)> {
    let mut start = Vec::new();
    source.by_ref().take(3).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

/// Turns a source with a byte order mark into plain UTF-8, and leaves any other alone.
pub fn by_byte_order_mark(source: Source<'_>) -> io::Result<Source<'_>> {
    let (start, source) = peek(source)?;
    Ok(match Encoding::for_bom(&start) {
        Some((encoding, _)) => {
            Box::new(Transcoder { source, decoder: Some(encoding.new_decoder()), ready: Cursor::default() })
        }
        None => source,
    })
}

pub fn decode(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Cow::Borrowed)
}

/// White space, the invisible characters that web pages add, and the end mark of DOS files.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

struct Transcoder<'a> {
    source: Source<'a>,
    /// Gone once the source has ended.
    decoder: Option<Decoder>,
    ready: Cursor<String>,
}

impl Read for Transcoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            let Some(decoder) = self.decoder.as_mut().filter(|_| count == 0 && !buffer.is_empty()) else {
                return Ok(count);
            };
            let mut chunk = Vec::new();
            let ended = self.source.by_ref().take(CHUNK).read_to_end(&mut chunk)? == 0;
            let mut text =
                String::with_capacity(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default());
            // With that much room the whole chunk is always taken.
            let _ = decoder.decode_to_string(&chunk, &mut text, ended);
            self.ready = Cursor::new(text);
            if ended {
                self.decoder = None;
            }
        }
    }
}
