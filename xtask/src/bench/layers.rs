//! Layers of models, as plain loops and after `--tensor-optimize`. Each time is the best call that
//! `laminir run --native --repeat` reports, on one thread.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::chart::Chart;

/// A named op of `linalg` with constant weights, and then a function of each element.
struct Layer {
    name: &'static str,
    op: &'static str,
    /// Sizes as a type writes them. A `?` is the batch, and comes first.
    input: &'static str,
    weights: &'static str,
    output: &'static str,
    batch: &'static str,
    activation: &'static str,
}

const CLAMP: &str = "arith.maximumf %element, %zero : f32";

const DENSE: Layer = Layer {
    name: "dense, 128 × 768 × 768",
    op: "matmul",
    input: "128x768",
    weights: "768x768",
    output: "128x768",
    batch: "",
    activation: CLAMP,
};

const LAYERS: [Layer; 8] = [
    DENSE,
    Layer {
        name: "the same, then `tanh`",
        activation: "math.tanh %element : f32",
        ..DENSE
    },
    Layer {
        name: "the same, dynamic batch of 125",
        input: "?x768",
        output: "?x768",
        batch: "125",
        ..DENSE
    },
    Layer {
        name: "the same, dynamic batch of 1",
        input: "?x768",
        output: "?x768",
        batch: "1",
        ..DENSE
    },
    Layer {
        name: "3 × 3 convolution, NHWC",
        op: "conv_2d_nhwc_hwcf",
        input: "1x42x42x64",
        weights: "3x3x64x64",
        output: "1x40x40x64",
        ..DENSE
    },
    Layer {
        name: "3 × 3 convolution, NCHW",
        op: "conv_2d_nchw_fchw",
        input: "1x64x42x42",
        weights: "64x64x3x3",
        output: "1x64x40x40",
        ..DENSE
    },
    Layer {
        name: "the same, stride 2",
        op: "conv_2d_nchw_fchw {strides = dense<2> : tensor<2xi64>}",
        input: "1x64x81x81",
        weights: "64x64x3x3",
        output: "1x64x40x40",
        ..DENSE
    },
    Layer {
        name: "3 × 3 depthwise, NHWC",
        op: "depthwise_conv_2d_nhwc_hwc",
        input: "1x58x58x144",
        weights: "3x3x144",
        output: "1x56x56x144",
        ..DENSE
    },
];

pub(super) fn table(laminir: &Path, scratch: &Path, _: u32) -> Result<()> {
    println!("\n| Layer | Plain loops | Exact | `--fast-math` | Cranelift, `--fast-math` |");
    println!("|---|--:|--:|--:|--:|");
    let model = scratch.join("layer.mlir");
    let loops = scratch.join("loops.mlir");
    let mut chart = Chart {
        title: "Speed-up of a layer on one thread, over plain loops with LLVM",
        series: ["exact", "--fast-math", "the same, Cranelift"],
        rows: Vec::new(),
    };
    for layer in &LAYERS {
        fs::write(&model, layer.text())?;
        let mut bufferize = Command::new(laminir);
        bufferize
            .arg("opt")
            .arg(&model)
            .args(["--tensors-to-buffers", "-o"]);
        ensure!(
            bufferize.arg(&loops).status()?.success(),
            "`laminir opt` failed"
        );

        let input = format!(
            "dense<0.01> : tensor<{}xf32>",
            layer.input.replace('?', layer.batch)
        );
        let time = |file: &Path, flags: &str| -> Result<f64> {
            let mut run = Command::new(laminir);
            run.arg("run")
                .arg(file)
                .args(["--native", "--input", &input]);
            run.arg(format!(
                "--output=@{}",
                scratch.join("result.npy").display()
            ));
            let done = run
                .args(flags.split(' '))
                .env("LAMINIR_THREADS", "1")
                .output()?;
            let report = String::from_utf8_lossy(&done.stderr);
            let seconds = report
                .split(' ')
                .nth(1)
                .and_then(|it| it.parse::<f64>().ok());
            seconds.with_context(|| format!("`laminir run` failed: {report}"))
        };
        let times = [
            time(&loops, "--repeat=2")?,
            time(&model, "--repeat=30")?,
            time(&model, "--repeat=30 --fast-math")?,
            time(&model, "--repeat=30 --fast-math --backend=cranelift")?,
        ];
        let cells = times.map(|seconds| format!("{:.2} ms", seconds * 1e3));
        println!("| {} | {} |", layer.name, cells.join(" | "));
        let [plain, optimized @ ..] = times;
        chart
            .rows
            .push((layer.name.replace('`', ""), optimized.map(|it| plain / it)));
    }
    chart.save("layers")
}

impl Layer {
    fn text(&self) -> String {
        let [input, weights, output] =
            [self.input, self.weights, self.output].map(|it| format!("tensor<{it}xf32>"));
        let count: usize = self
            .weights
            .split('x')
            .filter_map(|it| it.parse::<usize>().ok())
            .product();
        let mut random = Rng::with_seed(0);
        let bytes = (0..count).flat_map(|_| (random.f32() - 0.5).to_le_bytes());
        let digits: String = bytes.map(|byte| format!("{byte:02x}")).collect();
        let sizes = if self.batch.is_empty() { "" } else { "%batch" };
        let Self { op, activation, .. } = self;
        format!(
            "func.func @main(%x: {input}) -> {output} {{
               %first = arith.constant 0 : index
               %zero = arith.constant 0.0 : f32
               %weights = arith.constant dense<\"0x{digits}\"> : {weights}
               %batch = tensor.dim %x, %first : {input}
               %room = tensor.empty({sizes}) : {output}
               %zeros = linalg.fill ins(%zero : f32) outs(%room : {output}) -> {output}
               %sums = linalg.{op} ins(%x, %weights : {input}, {weights}) outs(%zeros : {output}) -> {output}
               %y = linalg.map ins(%sums : {output}) outs(%room : {output}) (%element: f32, %old: f32) {{
                 %result = {activation}
                 linalg.yield %result : f32
               }}
               return %y : {output}
             }}"
        )
    }
}
