// No console opens beside the window. `platform::prepare_process` lets the commands print in the user's.
#![cfg_attr(not(test), windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    lifelens::main()
}

/// On a laptop with two GPUs, these ask NVIDIA's and AMD's drivers to give the window to the strong one.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the drivers look for these names")]
mod gpu_switches {
    #[used]
    #[unsafe(export_name = "NvOptimusEnablement")]
    static NVIDIA: u32 = 1;
    #[used]
    #[unsafe(export_name = "AmdPowerXpressRequestHighPerformance")]
    static AMD: u32 = 1;
}
