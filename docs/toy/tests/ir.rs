fn main() -> std::process::ExitCode {
    laminir_testing::Suite::new("tests/ir").tool("toy-opt", env!("CARGO_BIN_EXE_toy-opt")).run()
}
