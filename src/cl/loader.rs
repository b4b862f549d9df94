//! Finds OpenCL at run time, so that the program starts where it is missing.

use std::ffi::c_void;
use std::ptr;
use std::sync::LazyLock;

use libloading::Library;
use ocl::ffi::{CL_INVALID_OPERATION, CL_SUCCESS, cl_int, cl_platform_id, cl_uint};

pub const LIBRARY: &str = if cfg!(windows) { "OpenCL.dll" } else { "libOpenCL.so.1" };

// SAFETY: this system library is made to be loaded by any process, and is never unloaded.
static OPENCL: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new(LIBRARY) }.ok());

pub fn is_installed() -> bool {
    OPENCL.is_some()
}

/// # Safety
/// `F` must be the function type of the symbol.
pub unsafe fn opencl_symbol<F: Copy>(name: &str) -> Option<F> {
    // SAFETY: the caller vouches for the type; the library lives as long as the process.
    unsafe { OPENCL.as_ref()?.get::<F>(name.as_bytes()) }.ok().map(|symbol| *symbol)
}

/// On Windows, code calls a library's function through a pointer named `__imp_` and the function's name, which an import
/// library defines. This defines it for one of our stand-ins, so that the linker has no reason to look further.
macro_rules! import_pointer {
    ($name:ident) => {
        #[cfg(windows)]
        const _: () = {
            #[used]
            #[unsafe(export_name = concat!("__imp_", stringify!($name)))]
            static POINTER: std::sync::atomic::AtomicPtr<()> =
                std::sync::atomic::AtomicPtr::new($name as *mut ());
        };
    };
}
pub(super) use import_pointer;

/// What a function returns when the library lacks it.
pub trait Missing {
    const MISSING: Self;
}

impl Missing for cl_int {
    const MISSING: Self = CL_INVALID_OPERATION;
}

impl Missing for *mut c_void {
    const MISSING: Self = ptr::null_mut();
}

/// Reports no platforms in place of a failure, on which `ocl` would retry for ten seconds.
#[unsafe(no_mangle)]
unsafe extern "system" fn clGetPlatformIDs(
    room: cl_uint,
    list: *mut cl_platform_id,
    count: *mut cl_uint,
) -> cl_int {
    type Function = unsafe extern "system" fn(cl_uint, *mut cl_platform_id, *mut cl_uint) -> cl_int;
    const _: Function = ocl::ffi::clGetPlatformIDs;
    // SAFETY: the constant proves the signature.
    let real = unsafe { opencl_symbol::<Function>("clGetPlatformIDs") };
    // SAFETY: the caller keeps OpenCL's contract, and the arguments pass through unchanged.
    let status = real.map(|real| unsafe { real(room, list, count) });
    if status != Some(CL_SUCCESS) && !count.is_null() {
        // SAFETY: the caller passes a `count` that is valid or null.
        unsafe { *count = 0 };
    }
    CL_SUCCESS
}
import_pointer!(clGetPlatformIDs);
