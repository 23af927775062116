//! Runs the `.mlir` files that need upstream MLIR.

fn main() -> std::process::ExitCode {
    laminir_testing::Suite::new("tests/ir")
        .tool("laminir", env!("CARGO_BIN_EXE_laminir-native"))
        .run()
}
