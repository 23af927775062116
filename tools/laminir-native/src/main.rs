//! `laminir`, with upstream MLIR and LLVM linked in. `laminir` becomes this program when it needs
//! them.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    laminir::Driver::standard()
        .native()
        .setup(laminir_llvm_codegen::register)
        .main_with_subcommands()
}
