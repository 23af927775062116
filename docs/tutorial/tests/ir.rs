use laminir_testing::Suite;

fn main() -> std::process::ExitCode {
    Suite::new(if cfg!(any(feature = "cranelift", feature = "native")) { "tests" } else { "tests/ir" })
        .tool("poly", env!("CARGO_BIN_EXE_poly"))
        .tool("poly-basic", env!("CARGO_BIN_EXE_poly-basic"))
        .tool("poly-roots", env!("CARGO_BIN_EXE_poly-roots"))
        .run()
}
