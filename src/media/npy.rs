//! Coordinate grids in NumPy's `.npy` format.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context as _, anyhow, bail, ensure};
use serde::Deserialize;

use crate::picture::{Image, MemoryNeed, Size, pixel_count};
use crate::render::stack::stages::warp::Remap;

const MAX_HEADER_BYTES: u64 = 1 << 16;
const CUT_SHORT: &str = "the file is cut short";
const ODD_HEADER: &str = "its header is damaged, or is not that of a plain array of numbers";

/// The dictionary at the start of a file.
#[derive(Deserialize)]
struct Header {
    /// The type of the numbers, such as `<f4` for little-endian float32.
    descr: String,
    /// Whether the first axis changes fastest, and not the last.
    fortran_order: bool,
    shape: Vec<u32>,
}

/// Reads an array of float32 whose shape is (height, width, 2), for a warp to take its coordinates from.
pub fn load_remap(path: &Path) -> anyhow::Result<Remap> {
    let read = || read(BufReader::new(File::open(path)?));
    read().with_context(|| format!("cannot use {} as a coordinate grid", path.display()))
}

pub(super) fn read(mut file: impl Read) -> anyhow::Result<Remap> {
    let header = read_header(&mut file)?;
    let decode = match header.descr.as_str() {
        "<f4" => f32::from_le_bytes,
        ">f4" => f32::from_be_bytes,
        kind => bail!("it holds '{kind:.20}' and not float32; save grid.astype(numpy.float32)"),
    };
    let size = size_of_grid(&header.shape)?;
    let count = pixel_count(size);
    let bytes = count * size_of::<[f32; 2]>();
    if let Err(error) = MemoryNeed::default().plus(bytes).check() {
        // More memory would not help a file that only claims to be this large.
        let bytes_present = io::copy(&mut file.take(bytes as u64), &mut io::sink())?;
        ensure!(bytes_present == bytes as u64, CUT_SHORT);
        bail!(error);
    }

    let [width, height] = size.map(|side| side as usize);
    let mut points = vec![[0.0; 2]; count];
    for index in 0..2 * count {
        let (point, axis) = if header.fortran_order {
            (index % height * width + index % count / height, index / count)
        } else {
            (index / 2, index % 2)
        };
        let mut value = [0; 4];
        file.read_exact(&mut value).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => anyhow!(CUT_SHORT),
            _ => error.into(),
        })?;
        points[point][axis] = decode(value);
    }
    Ok(Remap { size, points })
}

fn read_header(file: &mut impl Read) -> anyhow::Result<Header> {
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
    serde_json::from_str(&as_json(&String::from_utf8_lossy(&text))).map_err(|_| anyhow!(ODD_HEADER))
}

/// A header is written in Python, but for a plain array it differs from JSON only in its spelling.
fn as_json(python: &str) -> String {
    const SPELLINGS: [(&str, &str); 7] =
        [("'", "\""), ("(", "["), (")", "]"), (",]", "]"), (",}", "}"), ("True", "true"), ("False", "false")];
    let mut json: String = python.split_whitespace().collect();
    for (in_python, in_json) in SPELLINGS {
        json = json.replace(in_python, in_json);
    }
    json
}

fn size_of_grid(shape: &[u32]) -> anyhow::Result<Size> {
    if let &[height, width, 2] = shape {
        return Image::check_size([width, height]).map_err(anyhow::Error::msg);
    }
    let sides: Vec<String> = shape.iter().map(u32::to_string).collect();
    bail!("its shape is ({}), and must be (height, width, 2)", sides.join(","))
}
