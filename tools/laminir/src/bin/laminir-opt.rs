//! `laminir opt`, as one word.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    laminir::Driver::standard().main()
}
