//! Coordinate grids in NumPy's `.npy` format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, bail, ensure};

use crate::picture::{Image, pixel_count};
use crate::render::Remap;

const LONGEST_HEADER: usize = 1 << 16;

pub fn load_remap(path: &Path) -> anyhow::Result<Remap> {
    let read = || read(File::open(path)?);
    read().with_context(|| format!("cannot use {} as a coordinate grid", path.display()))
}

pub(super) fn read(mut file: impl Read) -> anyhow::Result<Remap> {
    let mut take = |count: usize| -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file.by_ref().take(count as u64).read_to_end(&mut bytes)?;
        ensure!(bytes.len() == count, "the file is cut short");
        Ok(bytes)
    };
    let length = match take(8)?.strip_prefix(b"\x93NUMPY") {
        Some([1, _]) => take(2)?,
        Some([2 | 3, _]) => take(4)?,
        _ => bail!("it is not a NumPy .npy file"),
    };
    let length = length.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    ensure!(length <= LONGEST_HEADER, "its header is damaged");
    let header = String::from_utf8_lossy(&take(length)?).replace('"', "'").replace(' ', "");
    let field = |start: &str, end: char| {
        let value = header.split_once(start).and_then(|(_, rest)| rest.split_once(end));
        value.map(|(value, _)| value).context("its header is damaged")
    };

    let from_bytes = match field("'descr':'", '\'')? {
        "<f4" => f32::from_le_bytes,
        ">f4" => f32::from_be_bytes,
        other => bail!("it holds '{other:.20}' and not float32; save grid.astype(numpy.float32)"),
    };
    let shape = field("'shape':(", ')')?;
    let sides: Option<Vec<u32>> = shape.split_terminator(',').map(|side| side.parse().ok()).collect();
    let Some(&[height, width, 2]) = sides.as_deref() else {
        bail!("its shape is ({shape:.40}), and must be (height, width, 2)");
    };
    let size = Image::check_size([width, height]).map_err(anyhow::Error::msg)?;
    let count = pixel_count(size);
    let bytes = take(count * size_of::<[f32; 2]>())?;
    let (values, is_by_columns) = (bytes.as_chunks().0, header.contains("'fortran_order':True"));
    let [width, height] = size.map(|side| side as usize);
    let place = |n: usize, axis: usize| {
        if is_by_columns { axis * count + n % width * height + n / width } else { 2 * n + axis }
    };
    Ok(Remap {
        size,
        points: (0..count).map(|n| [0, 1].map(|axis| from_bytes(values[place(n, axis)]))).collect(),
    })
}
