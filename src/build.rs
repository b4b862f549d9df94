//! Lets the program link where neither OpenCL nor OpenGL is installed.
//!
//! `ocl` and `ocl-interop` ask the linker for those libraries. Empty archives answer the request, and
//! `cl/loader.rs` defines the functions, finding the real ones at run time.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/build.rs");
    let archives = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => ["libOpenCL.a", "libGL.a"],
        // One for each of the two toolchains. OpenGL comes with Windows.
        Ok("windows") => ["OpenCL.lib", "libOpenCL.a"],
        // Both come with macOS.
        _ => return Ok(()),
    };
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("windows") {
        export_gpu_switches()?;
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for archive in archives {
        fs::write(folder.join(archive), "!<arch>\n")?;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    Ok(())
}

/// Drivers look for the symbols of `main.rs` among the program's exports.
fn export_gpu_switches() -> io::Result<()> {
    let list = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?).join("exports.def");
    fs::write(&list, "EXPORTS\nNvOptimusEnablement DATA\nAmdPowerXpressRequestHighPerformance DATA\n")?;
    let flag = if env::var("CARGO_CFG_TARGET_ENV").as_deref() == Ok("msvc") { "/DEF:" } else { "" };
    println!("cargo::rustc-link-arg-bins={flag}{}", list.display());
    Ok(())
}
