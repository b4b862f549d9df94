//! Lets the program link where neither OpenCL nor OpenGL is installed.
//!
//! `ocl` and `ocl-interop` ask the linker for those libraries. Empty archives answer the request, and
//! `cl/entry_points.rs` and `cl/glx.rs` define the functions, finding the real ones at run time.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/build.rs");
    let target_os = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    let archives = match target_os.as_str() {
        "linux" => ["libOpenCL.a", "libGL.a"],
        // One for each of the two toolchains. OpenGL comes with Windows.
        "windows" => ["OpenCL.lib", "libOpenCL.a"],
        // Both come with macOS.
        _ => return Ok(()),
    };
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    if target_os == "windows" {
        export_gpu_switches(&folder)?;
    }
    for archive in archives {
        fs::write(folder.join(archive), "!<arch>\n")?;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    Ok(())
}

/// Exports the two symbols of `main.rs` by which Windows drivers choose the faster of a laptop's GPUs.
fn export_gpu_switches(folder: &Path) -> io::Result<()> {
    let list = folder.join("exports.def");
    fs::write(&list, "EXPORTS\nNvOptimusEnablement DATA\nAmdPowerXpressRequestHighPerformance DATA\n")?;
    let flag = if env::var("CARGO_CFG_TARGET_ENV").as_deref() == Ok("msvc") { "/DEF:" } else { "" };
    println!("cargo::rustc-link-arg-bins={flag}{}", list.display());
    Ok(())
}
