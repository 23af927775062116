//! Every tool of Laminir, each as a subcommand.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    laminir::driver::postpone_huge_pages();
    laminir::Driver::standard()
        .native()
        .setup(laminir::driver::hand_over_to_native)
        .main_with_subcommands()
}
