//! The `bootlayer` command.

/// Linking makes millions of small allocations on all cores, which this serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    bootlayer::cli::main()
}
