//! Runs the programs of the repository's `tests` folder as LLVM's code, against the same CHECK lines.

fn main() -> std::process::ExitCode {
    laminir_testing::Suite::new("../../tests")
        .variant(|text| laminir_programs::with_run_flags(&text, "--native --backend llvm"))
        .tool("laminir", env!("CARGO_BIN_EXE_laminir-native"))
        .run()
}
