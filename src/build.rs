//! Lets the program link where neither OpenCL nor OpenGL is installed, and gives it its icon and manifest on Windows.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Windows gives the main thread 1 MB of stack, where the others give it 8.
const STACK_BYTES: u32 = 8 << 20;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    match env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "linux" => stand_in_for(&["OpenCL", "GL"], &folder),
        "windows" => {
            // OpenGL comes with Windows.
            stand_in_for(&["OpenCL"], &folder)?;
            set_linker_flags(&folder)?;
            embed_resources()
        }
        // Both come with macOS.
        _ => Ok(()),
    }
}

/// `ocl` and `ocl-interop` ask the linker for these libraries. Each is answered by a static library with nothing of use in
/// it, which the toolchain's own archiver makes. `cl/entry_points.rs` and `cl/glx.rs` define the functions, and find the real
/// ones at run time.
fn stand_in_for(libraries: &[&str], folder: &Path) -> io::Result<()> {
    for library in libraries {
        let source = folder.join(format!("{library}.c"));
        fs::write(&source, format!("int lifelens_stands_in_for_{library} = 1;\n"))?;
        cc::Build::new().file(source).cargo_metadata(false).try_compile(library).map_err(io::Error::other)?;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    Ok(())
}

/// Sets the stack, and exports the two symbols of `main.rs` by which drivers choose the faster of a laptop's GPUs.
fn set_linker_flags(folder: &Path) -> io::Result<()> {
    let exports = folder.join("exports.def");
    fs::write(&exports, "EXPORTS\nNvOptimusEnablement DATA\nAmdPowerXpressRequestHighPerformance DATA\n")?;
    let flags = if env::var("CARGO_CFG_TARGET_ENV").as_deref() == Ok("msvc") {
        [format!("/DEF:{}", exports.display()), format!("/STACK:{STACK_BYTES}")]
    } else {
        [exports.display().to_string(), format!("-Wl,--stack,{STACK_BYTES}")]
    };
    for flag in flags {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    Ok(())
}

fn embed_resources() -> io::Result<()> {
    const ICON: &str = "assets/icon.ico";
    const MANIFEST: &str = "assets/lifelens.manifest";
    for file in [ICON, MANIFEST] {
        println!("cargo::rerun-if-changed={file}");
    }
    winresource::WindowsResource::new()
        .set_icon(ICON)
        .set_manifest_file(MANIFEST)
        .set("FileDescription", "lifelens")
        .compile()
}
