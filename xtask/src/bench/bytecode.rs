//! Reading and writing bytecode, beside `mlir-opt`. Each time is that of a whole process.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use fastrand::Rng;

use super::generated::{self, Generator};
use super::{find_upstream, measure, report};

const OPS: u32 = 200_000;

const INPUTS: [(&str, Generator); 4] = [
    ("many-functions", generated::many_functions),
    ("long-function", |out, ops, rng| {
        generated::arithmetic(out, 0, ops, rng)
    }),
    ("loop-nests", generated::loop_nests),
    ("400 MB of weights", weights),
];

pub(super) fn table(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let upstream = find_upstream();
    let stored = scratch.join("input.mlirbc");
    // Replacing a file would time the disk.
    let discarded = Path::new("/dev/null");
    report::print_header(upstream);
    for (name, generator) in INPUTS {
        let text = generated::write(generator, OPS, scratch)?;
        let commands = |input: &Path, flags: &str, output: &Path| {
            let mut ours = Command::new(laminir);
            ours.arg("opt");
            let mut all = vec![ours];
            all.extend(upstream.map(Command::new));
            for command in &mut all {
                command
                    .arg(input)
                    .args(flags.split(' '))
                    .arg("-o")
                    .arg(output);
            }
            all
        };

        // Both read what the last of them writes.
        let mut writers = commands(&text, "--emit-bytecode", &stored);
        crate::cargo::run(writers.last_mut().expect("ours is one"))?;
        for (form, input, flags) in [
            ("text", &text, "--emit-bytecode"),
            ("bytecode", &stored, "--emit-bytecode"),
            ("bytecode", &stored, "--canonicalize --emit-bytecode"),
        ] {
            let outcomes = measure::in_turn(&mut commands(input, flags, discarded), runs);
            report::print_row(&format!("{name}, as {form}"), flags, &outcomes);
            outcomes.into_iter().next().transpose()?;
        }
    }
    Ok(())
}

/// A function that adds up 100 constants of 4 MB.
fn weights(out: &mut dyn Write, _: u32, rng: &mut Rng) -> io::Result<()> {
    const LAYERS: u32 = 100;
    const TYPE: &str = "tensor<1000x1000xf32>";
    const ROWS: u32 = 1000;
    const DIGITS_OF_ROW: usize = 8000;
    writeln!(out, "func.func @model(%x0: {TYPE}) -> {TYPE} {{")?;
    for layer in 0..LAYERS {
        let row: String = (0..DIGITS_OF_ROW).map(|_| rng.digit(16)).collect();
        write!(out, "  %w{layer} = arith.constant dense<\"0x")?;
        (0..ROWS).try_for_each(|_| out.write_all(row.as_bytes()))?;
        writeln!(out, "\"> : {TYPE}")?;
        let next = layer + 1;
        writeln!(out, "  %x{next} = arith.addf %x{layer}, %w{layer} : {TYPE}")?;
    }
    writeln!(out, "  return %x{LAYERS} : {TYPE}\n}}")
}
