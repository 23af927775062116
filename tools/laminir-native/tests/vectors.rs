//! The instructions that LLVM makes of shifts of lanes.

#![cfg(all(feature = "mlir", target_arch = "x86_64"))]

use std::io::Write;
use std::process::{Command, Stdio};

/// What the tool prints, given `input`.
fn laminir(arguments: &[&str], input: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_laminir-native"));
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() {
        Ok(text(output.stdout))
    } else {
        Err(text(output.stderr))
    }
}

/// The instructions of a function from `%v` and `%k` to `%r`, for a processor with AVX2.
fn instructions(ty: &str, body: &str) -> Vec<String> {
    let module =
        format!("func.func @f(%v: {ty}, %k: index) -> {ty} {{\n{body}\nreturn %r : {ty}\n}}");
    let shuffled = laminir(&["opt", "-", "--vector-replace-shift"], &module).unwrap();
    let text = laminir(
        &[
            "build",
            "-",
            "-o",
            "-",
            "--emit",
            "assembly",
            "--cpu",
            "x86-64-v3",
        ],
        &shuffled,
    )
    .unwrap();
    let lines = text
        .lines()
        .skip_while(|line| *line != "f:")
        .skip(1)
        .map(str::trim);
    lines
        .take_while(|line| !line.starts_with("ret"))
        .filter(|line| !line.starts_with(['.', '#']))
        .map(Into::into)
        .collect()
}

/// Whether an instruction has an operand in memory, other than a constant such as a permutation's
/// control.
fn accesses_data(instruction: &str) -> bool {
    instruction.replace("(%rip)", "").contains("(%") || instruction.starts_with("push")
}

#[test]
fn a_constant_shift_stays_in_registers() {
    const PERMUTATIONS: [&str; 8] = [
        "vperm",
        "vpshuf",
        "vshuf",
        "vpalignr",
        "vpsrldq",
        "vpslldq",
        "vextract",
        "vbroadcastsd\t%",
    ];
    let shapes = [
        "16xi8", "32xi8", "16xi16", "4xi32", "8xi32", "4xi64", "8xf32", "4xf64",
    ];
    for ty in shapes.map(|shape| format!("vector<{shape}>")) {
        for (op, amount) in [("shift", 1), ("shift", -3), ("rotate", 3)] {
            let body =
                format!("%n = arith.constant {amount} : i32\n%r = vector.{op} %v, %n : {ty}, i32");
            let code = instructions(&ty, &body);
            let permutes = code
                .iter()
                .any(|line| PERMUTATIONS.iter().any(|name| line.starts_with(name)));
            assert!(
                permutes && code.len() <= 4 && !code.iter().any(|line| accesses_data(line)),
                "{body}\n{code:#?}"
            );
        }
    }
}

/// It also shows that [`accesses_data`] sees a trip through the stack.
#[test]
fn so_does_any_shift_unlike_one_through_a_buffer() {
    let ty = "vector<8xf32>";
    let code = instructions(ty, &format!("%r = vector.shift %v, %k : {ty}, index"));
    assert!(
        !code.is_empty() && !code.iter().any(|line| accesses_data(line)),
        "{code:#?}"
    );
    let by_hand = format!(
        "%buffer = memref.alloca() : memref<16xf32>
         affine.vector_store %v, %buffer[0] : memref<16xf32>, {ty}
         %r = vector.load %buffer[%k] : memref<16xf32>, {ty}"
    );
    assert!(
        instructions(ty, &by_hand)
            .iter()
            .any(|line| accesses_data(line))
    );
}
