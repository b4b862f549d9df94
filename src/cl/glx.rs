//! The two GLX functions that `ocl-interop` calls, found at run time.

use std::ffi::c_void;
use std::ptr;
use std::sync::LazyLock;

use libloading::Library;

// SAFETY: this system library is made to be loaded by any process, and is never unloaded.
static GLX: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new("libGL.so.1") }.ok());

fn glx_handle(getter: &str) -> *mut c_void {
    let Some(library) = GLX.as_ref() else { return ptr::null_mut() };
    // SAFETY: both getters below take nothing and return a pointer.
    unsafe { library.get::<extern "system" fn() -> *mut c_void>(getter.as_bytes()) }
        .map_or(ptr::null_mut(), |getter| getter())
}

#[unsafe(no_mangle)]
extern "system" fn glXGetCurrentContext() -> *mut c_void {
    glx_handle("glXGetCurrentContext")
}

#[unsafe(no_mangle)]
extern "system" fn glXGetCurrentDisplay() -> *mut c_void {
    glx_handle("glXGetCurrentDisplay")
}
