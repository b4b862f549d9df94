//! The little of a HEIF file's structure that is read without libheif. The file is a tree of boxes, each with a
//! length and a name of four letters (ISO/IEC 14496-12 and 23008-12).

use std::ops::Range;

const HEADER_BYTES: usize = 8;
/// The version and the flags, with which the contents of some boxes begin.
const VERSION_BYTES: usize = 4;
const STILL_BRANDS: [&[u8; 4]; 7] = [b"heic", b"heix", b"heim", b"heis", b"mif1", b"mif2", b"avif"];
const ANIMATED_AVIF_BRAND: &[u8; 4] = b"avis";
/// The names by which AVIF and HEIC mark a picture as the alpha of another.
const ALPHA_NAMES: [&[u8]; 2] =
    [b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha", b"urn:mpeg:hevc:2015:auxid:1"];

/// Whether a file that begins so holds a HEIC or AVIF picture. An animated AVIF file holds one too.
pub fn is_heif(start: &[u8]) -> bool {
    let is_still = brands(start).first().is_some_and(|brand| STILL_BRANDS.contains(&brand));
    is_still || is_animated_avif(start)
}

pub fn is_animated_avif(start: &[u8]) -> bool {
    brands(start).contains(ANIMATED_AVIF_BRAND)
}

/// The main brand, a version, and the other standards that the file meets.
fn brands(start: &[u8]) -> &[[u8; 4]] {
    let [length, [b'f', b't', b'y', b'p'], words @ ..] = start.as_chunks::<4>().0 else { return &[] };
    let count = (u32::from_be_bytes(*length) as usize).saturating_sub(HEADER_BYTES) / 4;
    &words[..count.min(words.len())]
}

/// Renames the references that tie a thumbnail, a gain map or metadata to several pictures at once, so that a
/// reader passes over them. Returns whether there were any.
///
/// iPhones write such references from iOS 18 on, and libheif refuses the whole file for them before version 1.18.
/// A file with alpha is left alone, because its alpha could hang on one.
pub fn hide_shared_references(file: &mut [u8]) -> bool {
    let Some(meta) = find(file, 0..file.len(), b"meta") else { return false };
    let mentions = |name: &[u8]| file[meta.clone()].windows(name.len()).any(|bytes| bytes == name);
    if ALPHA_NAMES.into_iter().any(mentions) {
        return false;
    }
    let Some(list) = find(file, meta.start + VERSION_BYTES..meta.end, b"iref") else { return false };
    let id_bytes = if file.get(list.start) == Some(&0) { 2 } else { 4 };
    // A reference holds the item that it comes from, a count of two bytes, and the items that it goes to.
    let single_reference_bytes = id_bytes + 2 + id_bytes;
    let mut has_hidden = false;
    for (name, contents) in children(file, list.start + VERSION_BYTES..list.end) {
        if matches!(&name, b"auxl" | b"cdsc" | b"thmb") && contents.len() > single_reference_bytes {
            file[contents.start - name.len()..contents.start].copy_from_slice(b"skip");
            has_hidden = true;
        }
    }
    has_hidden
}

/// Where the contents of the first box of this name lie.
fn find(file: &[u8], within: Range<usize>, wanted: &[u8; 4]) -> Option<Range<usize>> {
    children(file, within).into_iter().find(|(name, _)| name == wanted).map(|(_, contents)| contents)
}

/// The name and the contents of each box, up to the first that is damaged or gives its length in another way.
fn children(file: &[u8], mut within: Range<usize>) -> Vec<([u8; 4], Range<usize>)> {
    let mut boxes = Vec::new();
    while let Some([length, name, ..]) = file.get(within.clone()).map(|rest| rest.as_chunks::<4>().0) {
        let length = u32::from_be_bytes(*length) as usize;
        if !(HEADER_BYTES..=within.len()).contains(&length) {
            break;
        }
        boxes.push((*name, within.start + HEADER_BYTES..within.start + length));
        within.start += length;
    }
    boxes
}
