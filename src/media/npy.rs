//! Coordinate grids in NumPy's `.npy` format.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context as _, anyhow, bail, ensure};
use npyz::{NpyFile, NpyHeader, Order};

use crate::picture::{Image, MemoryNeed, Size, pixel_count};
use crate::render::stack::stages::warp::Remap;

const MAX_HEADER_BYTES: u64 = 1 << 16;
const CUT_SHORT: &str = "the file is cut short";
const ODD_HEADER: &str = "its header is damaged, or is not that of a plain array of numbers";

/// Reads an array of float32 whose shape is (height, width, 2), for a warp to take its coordinates from.
pub fn load_remap(path: &Path) -> anyhow::Result<Remap> {
    let read = || read(BufReader::new(File::open(path)?));
    read().with_context(|| format!("cannot use {} as a coordinate grid", path.display()))
}

pub(super) fn read(mut file: impl Read) -> anyhow::Result<Remap> {
    let header = read_header(&mut file)?;
    let kind = header.dtype().descr();
    ensure!(
        ["'<f4'", "'>f4'"].contains(&&*kind),
        "it holds {kind:.22} and not float32; save grid.astype(numpy.float32)"
    );
    let size = size_of_grid(header.shape())?;
    let count = pixel_count(size);
    let bytes = count * size_of::<[f32; 2]>();
    if let Err(error) = MemoryNeed::default().plus(bytes).check() {
        // More memory would not help a file that only claims to be this large.
        let bytes_present = io::copy(&mut file.take(bytes as u64), &mut io::sink())?;
        ensure!(bytes_present == bytes as u64, CUT_SHORT);
        bail!(error);
    }

    let order = header.order();
    let [width, height] = size.map(|side| side as usize);
    let mut points = vec![[0.0; 2]; count];
    for (index, value) in NpyFile::with_header(header, file).data::<f32>()?.enumerate() {
        let (point, axis) = match order {
            Order::C => (index / 2, index % 2),
            Order::Fortran => (index % height * width + index % count / height, index / count),
        };
        points[point][axis] = value.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => anyhow!(CUT_SHORT),
            _ => error.into(),
        })?;
    }
    Ok(Remap { size, points })
}

/// `npyz` allocates whatever length a header claims, so the header is cut out and looked at first.
fn read_header(file: &mut impl Read) -> anyhow::Result<NpyHeader> {
    let mut take = |count: u64| -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file.by_ref().take(count).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 == count, CUT_SHORT);
        Ok(bytes)
    };
    let magic = take(8)?;
    let length_field = match magic.strip_prefix(b"\x93NUMPY") {
        Some([1, _]) => take(2)?,
        Some([2 | 3, _]) => take(4)?,
        _ => bail!("it is not a NumPy .npy file"),
    };
    // The length is little-endian, in two bytes or in four.
    let length = length_field.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    ensure!(length <= MAX_HEADER_BYTES, ODD_HEADER);
    let text = take(length)?;
    ensure!(is_simple(&text), ODD_HEADER);
    NpyHeader::from_reader(&[magic, length_field, text].concat()[..]).map_err(|_| anyhow!(ODD_HEADER))
}

/// Whether a header is safe to hand to `npyz`. Its parser's time doubles with each nested bracket, and it
/// multiplies the sides without a check. Sides of 19 decimal digits in all cannot overflow.
fn is_simple(header: &[u8]) -> bool {
    let count = |wanted: &[u8]| header.iter().filter(|byte| wanted.contains(byte)).count();
    header.is_ascii() && count(b"([{") <= 6 && count(b"0123456789") <= 19 && count(b"xX\\") == 0
}

fn size_of_grid(shape: &[u64]) -> anyhow::Result<Size> {
    if let &[height, width, 2] = shape
        && let (Ok(width), Ok(height)) = (width.try_into(), height.try_into())
    {
        return Image::check_size([width, height]).map_err(anyhow::Error::msg);
    }
    let sides: Vec<String> = shape.iter().map(u64::to_string).collect();
    bail!("its shape is ({}), and must be (height, width, 2)", sides.join(","))
}
