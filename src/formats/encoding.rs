//! Bytes to text: UTF-16 by its byte order mark, otherwise UTF-8 or Latin-1 line by line.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub type ByteSource<'a> = Box<dyn Read + 'a>;

/// Turns a source with a byte order mark into plain UTF-8, and leaves any other alone.
pub fn by_byte_order_mark(source: ByteSource<'_>) -> ByteSource<'_> {
    Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(source))
}

/// Decodes a line as UTF-8, or else as Latin-1. Many old pattern files have Latin-1 names in their comments, and
/// nothing says so.
pub fn decode(line: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(line) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(line).0,
    }
}

/// White space, the invisible characters that web pages add, and the end mark of DOS files.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}
