//! The repository's `.mlir` tests, changed so that their programs run on another engine.

/// A line that expects a fault, sets a limit or looks for leaks is about the interpreter alone.
fn runs_a_program(line: &str) -> bool {
    line.contains("laminir run")
        && !line.contains("not laminir run")
        && !line.contains("--max-")
        && !line.contains("--check-leaks")
}

/// A test file in which each `laminir run` has `flags`. `None` if it runs no program.
pub fn with_run_flags(text: &str, flags: &str) -> Option<String> {
    let vary = |line: &str| {
        let line = line.replace("laminir-opt", "laminir opt");
        if runs_a_program(&line) {
            line.replace("laminir run", &format!("laminir run {flags}"))
        } else {
            line
        }
    };
    text.lines()
        .any(runs_a_program)
        .then(|| text.split_inclusive('\n').map(vary).collect())
}
