//! OpenCL failures as single sentences.

use ocl::enums::Status;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the OpenCL device is out of memory")]
    OutOfMemory,
    /// Holds the compiler's whole log.
    #[error("a kernel did not compile: {}", on_one_line(.0))]
    Compilation(String),
    #[error("{0}")]
    Other(String),
}

impl Error {
    /// The error of a call that makes memory. Drivers report a lack of it by these two statuses as well, which after a launch
    /// may mean anything.
    pub(super) fn of_allocation(error: ocl::OclCoreError) -> Self {
        match error.api_status() {
            Some(Status::CL_OUT_OF_RESOURCES | Status::CL_OUT_OF_HOST_MEMORY) => Self::OutOfMemory,
            _ => error.into(),
        }
    }

    fn new(status: Option<Status>, text: &str) -> Self {
        match status {
            Some(Status::CL_MEM_OBJECT_ALLOCATION_FAILURE | Status::CL_INVALID_BUFFER_SIZE) => {
                Self::OutOfMemory
            }
            Some(status) => {
                log::debug!("{text}");
                Self::Other(format!("the OpenCL driver answered {status:?}"))
            }
            None => Self::Other(on_one_line(text)),
        }
    }
}

/// Joins the lines of a message, and drops the rules of `#` signs that `ocl` draws around its own.
fn on_one_line(text: &str) -> String {
    text.split_whitespace().filter(|word| !word.starts_with("###")).collect::<Vec<_>>().join(" ")
}

impl From<ocl::Error> for Error {
    fn from(error: ocl::Error) -> Self {
        Self::new(error.api_status(), &error.to_string())
    }
}

impl From<ocl::OclCoreError> for Error {
    fn from(error: ocl::OclCoreError) -> Self {
        Self::new(error.api_status(), &error.to_string())
    }
}
