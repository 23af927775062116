//! Runs the programs of the repository's `tests` folder as native code, against the same CHECK
//! lines.

/// A line that expects a fault or sets a limit is about the interpreter alone.
fn runs_a_program(line: &str) -> bool {
    line.contains("laminir run") && !line.contains("not laminir run") && !line.contains("--max-")
}

fn with_native_runs(text: String) -> Option<String> {
    let vary = |line: &str| {
        let line = line.replace("laminir-opt", "laminir opt");
        if runs_a_program(&line) {
            line.replace("laminir run", "laminir run --native")
        } else {
            line
        }
    };
    text.lines()
        .any(runs_a_program)
        .then(|| text.split_inclusive('\n').map(vary).collect())
}

fn main() -> std::process::ExitCode {
    let suite = laminir_testing::Suite::new("../../tests").variant(with_native_runs);
    suite
        .tool("laminir", env!("CARGO_BIN_EXE_laminir-native"))
        .run()
}
