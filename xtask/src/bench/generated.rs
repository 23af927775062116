//! Benchmarks on seeded, generated modules.
//!
//! They are streamed to disk: a child's peak memory can include its parent's, so this process stays
//! small.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use super::{Case, Input};

/// Writes a module of about this many operations.
pub(super) type Generator = fn(&mut dyn Write, u32, &mut Rng) -> Result<()>;

pub(super) fn cases() -> Vec<Case> {
    let case = |name: &str, generator, pipelines| Case {
        name: name.into(),
        input: Input::Generated(generator),
        pipelines,
    };
    vec![
        case(
            "many-functions",
            many_functions,
            &["", "--canonicalize --cse", "--convert-to-llvm"],
        ),
        case(
            "long-function",
            |out, ops, rng| arithmetic(out, 0, ops, rng),
            &["", "--canonicalize --cse"],
        ),
        case(
            "loop-nests",
            loop_nests,
            &[
                "",
                "--lower-affine --canonicalize --cse",
                "--lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts",
            ],
        ),
        case(
            "tensor-layers",
            tensor_layers,
            &[
                "",
                "--linalg-fuse-elementwise-ops --canonicalize --cse",
                "--one-shot-bufferize=bufferize-function-boundaries",
                "--one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation-pipeline --convert-linalg-to-loops",
            ],
        ),
        case("arguments", arguments, &[""]),
        case(
            "small",
            |out, _, rng| arithmetic(out, 0, 50, rng),
            &["--canonicalize --cse"],
        ),
    ]
}

/// Generates an input in `folder`, over the previous one, and gives its path.
pub(super) fn write(generator: Generator, ops: u32, folder: &Path) -> Result<PathBuf> {
    let path = folder.join("input.mlir");
    let mut out = BufWriter::new(File::create(&path)?);
    generator(&mut out, ops, &mut Rng::with_seed(1))?;
    out.flush()?;
    Ok(path)
}

pub(super) fn many_functions(out: &mut dyn Write, ops: u32, rng: &mut Rng) -> Result<()> {
    const OPS_EACH: u32 = 100;
    (0..ops.div_ceil(OPS_EACH)).try_for_each(|number| arithmetic(out, number, OPS_EACH, rng))
}

/// A chain of steps that each feed the next, so that the code stays live. Some steps fold or repeat
/// work.
pub(super) fn arithmetic(out: &mut dyn Write, number: u32, ops: u32, rng: &mut Rng) -> Result<()> {
    const OPS_PER_STEP: u32 = 3;
    const OPERATORS: [&str; 5] = ["addi", "subi", "muli", "xori", "ori"];
    writeln!(out, "func.func @chain{number}(%x0: i64, %y: i64) -> i64 {{")?;
    let steps = ops.div_ceil(OPS_PER_STEP);
    for step in 0..steps {
        let next = step + 1;
        let earlier = step.saturating_sub(rng.u32(1..16));
        let operator = OPERATORS[rng.usize(..OPERATORS.len())];
        match rng.u8(..4) {
            0 => {
                writeln!(out, "  %a{step} = arith.constant {} : i64", rng.i32(0..6))?;
                writeln!(
                    out,
                    "  %b{step} = arith.{operator} %x{step}, %a{step} : i64"
                )?;
                writeln!(out, "  %x{next} = arith.addi %b{step}, %x{earlier} : i64")?;
            }
            1 => {
                writeln!(out, "  %a{step} = arith.{operator} %x{step}, %y : i64")?;
                writeln!(out, "  %b{step} = arith.{operator} %x{step}, %y : i64")?;
                writeln!(out, "  %x{next} = arith.muli %a{step}, %b{step} : i64")?;
            }
            2 => {
                writeln!(out, "  %a{step} = arith.cmpi slt, %x{step}, %y : i64")?;
                writeln!(out, "  %b{step} = arith.{operator} %x{earlier}, %y : i64")?;
                writeln!(
                    out,
                    "  %x{next} = arith.select %a{step}, %b{step}, %x{step} : i64"
                )?;
            }
            _ => {
                writeln!(out, "  %a{step} = arith.constant {} : i64", rng.i32(1..32))?;
                writeln!(out, "  %b{step} = arith.shrui %x{earlier}, %a{step} : i64")?;
                writeln!(
                    out,
                    "  %x{next} = arith.{operator} %x{step}, %b{step} : i64"
                )?;
            }
        }
    }
    writeln!(out, "  return %x{steps} : i64\n}}")
}

/// Tiled stencils, whose subscripts have offsets, quotients and remainders.
pub(super) fn loop_nests(out: &mut dyn Write, ops: u32, rng: &mut Rng) -> Result<()> {
    const OPS_EACH: u32 = 13;
    for number in 0..ops.div_ceil(OPS_EACH) {
        let tile = 8 << rng.u8(..3);
        let offset = rng.u8(1..5);
        let divisor = rng.u8(2..9);
        writeln!(
            out,
            "func.func @nest{number}(%in: memref<?x?xf32>, %out: memref<?x?xf32>, %n: index) {{
  affine.for %t = 0 to %n step {tile} {{
    affine.for %i = affine_map<(d0) -> (d0)>(%t) to min affine_map<(d0)[s0] -> (d0 + {tile}, s0)>(%t)[%n] {{
      affine.for %j = 0 to %n {{
        %near = affine.load %in[%i + {offset}, %j] : memref<?x?xf32>
        %far = affine.load %in[%i floordiv {divisor}, (%i + %j) mod {tile}] : memref<?x?xf32>
        %sum = arith.addf %near, %far : f32
        %mix = arith.mulf %sum, %near : f32
        affine.store %mix, %out[%i, %j * 2 + {offset}] : memref<?x?xf32>
      }}
    }}
  }}
  return
}}"
        )?;
    }
    Ok(())
}

/// Dense layers: a product, a bias and an activation, and then a loop that updates one row at a time.
fn tensor_layers(out: &mut dyn Write, ops: u32, rng: &mut Rng) -> Result<()> {
    const OPS_EACH: u32 = 30;
    const LOOPS: &str = r#"iterator_types = ["parallel", "parallel"]"#;
    writeln!(out, "#same = affine_map<(i, j) -> (i, j)>")?;
    writeln!(out, "#column = affine_map<(i, j) -> (j)>")?;
    for number in 0..ops.div_ceil(OPS_EACH) {
        let [rows, depth, columns] = [(); 3].map(|()| 8 * rng.u32(1..9));
        let input = format!("tensor<{rows}x{depth}xf32>");
        let weights = format!("tensor<{depth}x{columns}xf32>");
        let output = format!("tensor<{rows}x{columns}xf32>");
        let row = format!("tensor<{columns}xf32>");
        writeln!(
            out,
            "func.func @layer{number}(%x: {input}, %w: {weights}, %bias: {row}) -> {output} {{
  %zero = arith.constant 0.0 : f32
  %first = arith.constant 0 : index
  %step = arith.constant 2 : index
  %rows = arith.constant {rows} : index
  %empty = tensor.empty() : {output}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {output}) -> {output}
  %product = linalg.matmul ins(%x, %w : {input}, {weights}) outs(%zeros : {output}) -> {output}
  %for_sum = tensor.empty() : {output}
  %sum = linalg.generic {{indexing_maps = [#same, #column, #same], {LOOPS}}} ins(%product, %bias : {output}, {row}) outs(%for_sum : {output}) {{
  ^bb0(%a: f32, %b: f32, %old: f32):
    %new = arith.addf %a, %b : f32
    linalg.yield %new : f32
  }} -> {output}
  %for_active = tensor.empty() : {output}
  %active = linalg.generic {{indexing_maps = [#same, #same], {LOOPS}}} ins(%sum : {output}) outs(%for_active : {output}) {{
  ^bb0(%a: f32, %old: f32):
    %new = arith.maximumf %a, %zero : f32
    linalg.yield %new : f32
  }} -> {output}
  %result = scf.for %i = %first to %rows step %step iter_args(%all = %active) -> {output} {{
    %row = tensor.extract_slice %all[%i, 0] [1, {columns}] [1, 1] : {output} to {row}
    %scaled = linalg.mul ins(%row, %bias : {row}, {row}) outs(%row : {row}) -> {row}
    %next = tensor.insert_slice %scaled into %all[%i, 0] [1, {columns}] [1, 1] : {row} into {output}
    scf.yield %next : {output}
  }}
  return %result : {output}
}}"
        )?;
    }
    Ok(())
}

/// One function with all its arguments on one line, where finding columns by scanning takes
/// quadratic time.
fn arguments(out: &mut dyn Write, count: u32, _: &mut Rng) -> Result<()> {
    write!(out, "func.func @wide(%a0: i32")?;
    (1..count).try_for_each(|number| write!(out, ", %a{number}: i32"))?;
    writeln!(out, ") -> i32 {{\n  return %a{} : i32\n}}", count - 1)
}
