//! Benchmarks of `--string-simplify-builder`: what it gains, and what it costs.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::measure;

const PASS: &str = "--string-simplify-builder";

/// A function with `loops` concatenation loops in a row, each of `trips` iterations.
fn program(loops: u32, trips: u32) -> String {
    let mut text = "func.func @main() {\n  %s0 = string.constant \"0123456789\"\n".to_owned();
    for number in 0..loops {
        let next = number + 1;
        text += &format!(
            "  %s{next} = affine.for %i = 0 to {trips} iter_args(%s = %s{number}) -> !string.str {{
    %b = string.builder %s
    %c = string.append %b, %s0
    %longer = string.to_string %c
    affine.yield %longer : !string.str
  }}\n"
        );
    }
    text + &format!("  %n = string.length %s{loops}\n  vector.print %n : index\n  return\n}}\n")
}

pub(super) fn table(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let [before, after, many] = ["before", "after", "many"].map(|name| scratch.join(name));
    let command = |verb: &str, file: &Path| {
        let mut command = Command::new(laminir);
        command.arg(verb).arg(file);
        command
    };
    println!("\n| N | N appends, as written | After the pass | `opt` with the pass, on N loops |");
    println!("|--:|--:|--:|--:|");
    for size in [10_000, 20_000, 40_000, 80_000] {
        std::fs::write(&before, program(1, size))?;
        std::fs::write(&after, command("opt", &before).arg(PASS).output()?.stdout)?;
        std::fs::write(&many, program(size, 10))?;
        let mut commands = [
            command("run", &before),
            command("run", &after),
            command("opt", &many),
        ];
        commands[2].arg(PASS);
        print!("| {size} |");
        for outcome in measure::in_turn(&mut commands, runs) {
            print!(" {:.1} ms |", outcome?.time.as_secs_f64() * 1e3);
        }
        println!();
    }
    Ok(())
}
