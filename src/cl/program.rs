//! Kernel source, and the programs that a driver compiles from it.

use std::ffi::CString;
use std::fmt::{Display, Write as _};

use ocl::core::{self, Context, ProgramInfo, ProgramInfoResult};

use super::{Device, Error, Result};

/// Kernel files, after the constants that the host gives them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProgramSource {
    definitions: String,
    files: Vec<&'static str>,
}

impl ProgramSource {
    pub fn new(files: &[&'static str]) -> Self {
        Self { definitions: String::new(), files: files.to_vec() }
    }

    /// A whole program that is not one of ours.
    pub fn of_user(text: String) -> Self {
        Self { definitions: text, files: Vec::new() }
    }

    /// The user's change with every save, so they are not worth a place on disk.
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

#[derive(Clone)]
pub struct Program(pub(super) core::Program);

impl Program {
    pub(super) fn compile(context: &Context, device: &Device, source: &ProgramSource) -> Result<Self> {
        let text = CString::new(source.definitions.clone() + &source.files.concat())
            .map_err(|error| Error::Other(error.to_string()))?;
        Self::build(device, core::create_program_with_source(context, &[text])?)
    }

    pub(super) fn from_binary(context: &Context, device: &Device, binary: &[u8]) -> Result<Self> {
        Self::build(device, core::create_program_with_binary(context, &[device.ids.1], &[binary])?)
    }

    fn build(device: &Device, program: core::Program) -> Result<Self> {
        core::build_program(&program, Some(&[device.ids.1]), &c"-cl-std=CL1.2 -w".to_owned(), None, None)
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
