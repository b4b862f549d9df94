//! Kernel source, and the programs that a driver compiles from it.

use std::ffi::CString;
use std::fmt::{Display, Write as _};
use std::sync::{Mutex, PoisonError};

use ocl::core::{self, Context, ProgramInfo, ProgramInfoResult};

use super::{Device, Error, Result};

/// The text of a program: `#define` lines from the host, followed by kernel files in order.
///
/// Equal sources compile to the same program, so a source is also the key by which programs are cached.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProgramSource {
    definitions: String,
    files: Vec<&'static str>,
}

impl ProgramSource {
    pub fn new(files: &[&'static str]) -> Self {
        Self { definitions: String::new(), files: files.to_vec() }
    }

    /// The same source with one more file at its end.
    pub fn followed_by(mut self, file: &'static str) -> Self {
        self.files.push(file);
        self
    }

    /// A whole program that is not one of ours.
    pub fn of_user(text: String) -> Self {
        Self { definitions: text, files: Vec::new() }
    }

    /// Whether it is made of this project's files. A user's kernel changes with every save, so it is not cached on disk.
    pub(super) fn is_ours(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn define(mut self, name: &str, value: impl Display) -> Self {
        let _ = writeln!(self.definitions, "#define {name} {value}");
        self
    }

    /// Defines a list of floats, to stand between braces.
    pub fn define_floats(self, name: &str, values: &[f32]) -> Self {
        self.define(name, values.iter().map(|value| format!("{value:e}f")).collect::<Vec<_>>().join(", "))
    }
}

/// A compiled program, from `Compute::program`. Clones share it.
#[derive(Clone)]
pub struct Program(pub(super) core::Program);

impl Program {
    pub(super) fn compile(context: &Context, device: &Device, source: &ProgramSource) -> Result<Self> {
        let text = CString::new(source.definitions.clone() + &source.files.concat())
            .map_err(|error| Error::Other(error.to_string()))?;
        let start = std::time::Instant::now();
        let program = Self::build(device, core::create_program_with_source(context, &[text])?)?;
        log::debug!("{} kernel files compiled in {:.2} s", source.files.len(), start.elapsed().as_secs_f64());
        Ok(program)
    }

    pub(super) fn from_binary(context: &Context, device: &Device, binary: &[u8]) -> Result<Self> {
        Self::build(device, core::create_program_with_binary(context, &[device.ids.device], &[binary])?)
    }

    fn build(device: &Device, program: core::Program) -> Result<Self> {
        let options = c"-cl-std=CL1.2 -w".to_owned();
        // Oclgrind's compiler crashes if it is given two programs at once.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = (device.platform == "Oclgrind")
            .then(|| ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner));
        core::build_program(&program, Some(&[device.ids.device]), &options, None, None)
            .map_err(|error| Error::Compilation(error.to_string()))?;
        Ok(Self(program))
    }

    pub(super) fn binary(&self) -> Option<Vec<u8>> {
        match core::get_program_info(&self.0, ProgramInfo::Binaries).ok()? {
            ProgramInfoResult::Binaries(binaries) => {
                binaries.into_iter().next().filter(|bytes| !bytes.is_empty())
            }
            _ => None,
        }
    }
}
