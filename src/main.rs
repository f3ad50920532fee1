use std::process::ExitCode;

// The rules make many small strings on every thread, which costs a system allocator a sixth of the run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    skillkit::run(std::env::args_os())
}
