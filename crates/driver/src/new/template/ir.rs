//! Runs the RUN and CHECK lines of each file in `tests/ir`.

fn main() -> std::process::ExitCode {
    let tool = env!("CARGO_BIN_EXE_sample");
    let suite = laminir_testing::Suite::new("tests/ir");
    suite.tool("sample", tool).run()
}
