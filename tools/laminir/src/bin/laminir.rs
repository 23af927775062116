//! Every tool of Laminir, each as a subcommand.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    laminir::Driver::standard().main_with_subcommands()
}
