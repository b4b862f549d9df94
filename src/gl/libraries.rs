//! The system libraries that a window loads on Linux. winit and glutin panic where one is missing.

use anyhow::{Result, bail};

/// A file's name and its Debian package. Each comes after those that it needs, so the right one is blamed.
pub type SystemLibrary = (&'static str, &'static str);

pub const X11: &[SystemLibrary] = &[
    ("libxcb.so.1", "libxcb1"),
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXrender.so.1", "libxrender1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];

pub const WAYLAND: &[SystemLibrary] = &[
    ("libwayland-client.so.0", "libwayland-client0"),
    ("libwayland-egl.so.1", "libwayland-egl1"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
    ("libEGL.so.1", "libegl1"),
];

/// Loads each library, and leaves it loaded. The error names the package of the first one that is missing.
pub fn check(libraries: &[SystemLibrary]) -> Result<()> {
    for (library, package) in libraries {
        // SAFETY: winit and glutin are about to load these same system libraries.
        match unsafe { libloading::Library::new(library) } {
            Ok(loaded) => std::mem::forget(loaded),
            Err(_) => bail!("the window needs {library}; on Debian, install {package}"),
        }
    }
    Ok(())
}
