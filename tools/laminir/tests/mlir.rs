//! Runs every `.mlir` file of the repository's `tests` folder.

fn main() -> std::process::ExitCode {
    laminir_testing::Suite::new("../../tests")
        .tool("laminir", env!("CARGO_BIN_EXE_laminir"))
        .tool("laminir-opt", env!("CARGO_BIN_EXE_laminir-opt"))
        .run()
}
