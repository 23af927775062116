//! How time and memory grow with the size of the input, for each shape of input and each pass.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::measure::{self, Measurement};

/// The file starts with an account of its format.
const SHAPES: &str = include_str!("programs/shapes.txt");
const FACTOR: usize = 10;
/// So many of the passes that look worst in one run are measured again.
const SUSPECTS: usize = 3;
/// Smaller costs are mostly noise, and count as these.
const LEAST: Cost = Cost {
    milliseconds: 1.0,
    mebibytes: 1.0,
};

struct Shape {
    name: &'static str,
    size: usize,
    /// The only flags to measure. Otherwise each pass is.
    flags: Option<&'static str>,
    text: &'static str,
}

fn shapes() -> Result<Vec<Shape>> {
    let mut shapes = Vec::new();
    let mut latest = "";
    // A heading without text shares that of the next.
    for part in SHAPES.rsplit("\n== ").take(SHAPES.matches("\n== ").count()) {
        let (heading, text) = part.split_once('\n').unwrap_or((part, latest));
        let (start, flags) = heading
            .split_once(": ")
            .map_or((heading, None), |all| (all.0, Some(all.1)));
        let (name, size) = start
            .split_once(' ')
            .with_context(|| format!("`{heading}` has no size"))?;
        shapes.push(Shape {
            name,
            size: size.parse()?,
            flags,
            text,
        });
        latest = text;
    }
    shapes.reverse();
    Ok(shapes)
}

/// Streams the text, since a child's peak memory can include its parent's.
fn expand(text: &str, size: usize, out: &mut impl Write) -> io::Result<()> {
    for (position, part) in text
        .split("{|")
        .flat_map(|part| part.split("|}"))
        .enumerate()
    {
        let pieces: Vec<&str> = part.split('$').collect();
        for index in if position % 2 == 1 {
            0..size
        } else {
            size..size + 1
        } {
            out.write_all(pieces[0].as_bytes())?;
            for piece in &pieces[1..] {
                let (number, rest) = match piece.split_at_checked(1) {
                    Some(("i", rest)) => (index, rest),
                    Some(("j", rest)) => (index + 1, rest),
                    Some(("h", rest)) => (index / 2, rest),
                    Some(("k", rest)) => (size - index, rest),
                    Some(("n", rest)) => (size, rest),
                    _ => {
                        return Err(io::Error::other(format!(
                            "`${piece}` starts with no known letter"
                        )));
                    }
                };
                write!(out, "{number}{rest}")?;
            }
        }
    }
    writeln!(out)?;
    out.flush()
}

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    mebibytes: f64,
}

impl Cost {
    fn of(run: Measurement) -> Self {
        Self {
            milliseconds: run.cpu_time.as_secs_f64() * 1e3,
            mebibytes: run.peak_bytes as f64 / 1048576.0,
        }
    }

    fn zip(self, other: Self, both: fn(f64, f64) -> f64) -> Self {
        Self {
            milliseconds: both(self.milliseconds, other.milliseconds),
            mebibytes: both(self.mebibytes, other.mebibytes),
        }
    }
}

/// What some flags cost on the larger input, and by what factors that is more than on the smaller.
struct Growth<'a> {
    flags: &'a str,
    large: Cost,
    ratio: Cost,
}

fn opt(laminir: &Path, file: &Path, flags: &str) -> Command {
    let mut command = Command::new(laminir);
    // With huge pages, memory comes in steps that are larger than what the smaller inputs need.
    command
        .env("MIMALLOC_ALLOW_THP", "0")
        .env("LAMINIR_THREADS", "1")
        .arg("opt")
        .arg(file)
        .args(flags.split_whitespace());
    command
}

fn least_cost(command: &mut Command, runs: u32) -> Result<Cost> {
    let first = Cost::of(measure::once(command)?);
    (1..runs).try_fold(first, |least, _| {
        Ok(least.zip(Cost::of(measure::once(command)?), f64::min))
    })
}

/// The flag of each pass that is Laminir's own, after that of no pass.
fn passes(laminir: &Path) -> Result<Vec<String>> {
    let list = String::from_utf8(
        Command::new(laminir)
            .args(["opt", "--list-passes"])
            .output()?
            .stdout,
    )?;
    let flags = list
        .lines()
        .filter(|line| line.starts_with("  --"))
        .flat_map(|line| line.split(' ').nth(2));
    let runnable = flags
        .filter(|&flag| flag != "--upstream")
        .map(|flag| match flag {
            "--affine-super-vectorize" => "--affine-super-vectorize=virtual-vector-size=8",
            _ => flag,
        });
    Ok([""].into_iter().chain(runnable).map(String::from).collect())
}

/// Of `all`, the one that grows most by some measure, once the suspects have been measured `again`.
fn worst<'a>(
    all: &mut [Growth<'a>],
    by: fn(Cost) -> f64,
    again: impl Fn(&'a str) -> Result<Growth<'a>>,
) -> Result<Growth<'a>> {
    all.sort_by(|a, b| by(b.ratio).total_cmp(&by(a.ratio)));
    let suspects: Vec<Growth> = all
        .iter()
        .take(SUSPECTS)
        .map(|one| again(one.flags))
        .collect::<Result<_>>()?;
    suspects
        .into_iter()
        .max_by(|a, b| by(a.ratio).total_cmp(&by(b.ratio)))
        .context("there is no pass")
}

pub(super) fn table(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let [empty, small, large] = ["empty", "small", "large"].map(|name| scratch.join(name));
    File::create(&empty)?;
    let passes = passes(laminir)?;
    let idle = least_cost(&mut opt(laminir, &empty, ""), 10)?;
    let inherited = least_cost(&mut Command::new("true"), 1)?.mebibytes;
    ensure!(
        inherited < idle.mebibytes - LEAST.mebibytes,
        "each run inherits {inherited:.0} MiB, which hides its own memory"
    );
    println!(
        "\n| Shape | Larger size | Time | Memory | Worst in time | Takes | Worst in memory | Takes |"
    );
    println!("|---|--:|--:|--:|---|--:|---|--:|");
    for Shape {
        name,
        size,
        flags,
        text,
    } in shapes()?
    {
        expand(text, size, &mut BufWriter::new(File::create(&small)?))?;
        expand(
            text,
            FACTOR * size,
            &mut BufWriter::new(File::create(&large)?),
        )?;
        let growth = |flags, runs| {
            let cost = |file| -> Result<Cost> {
                let whole = least_cost(&mut opt(laminir, file, flags), runs);
                let net = whole
                    .with_context(|| format!("{name} {flags}"))?
                    .zip(idle, |all, idle| all - idle);
                Ok(net.zip(LEAST, f64::max))
            };
            let small = cost(&small)?;
            let large = cost(&large)?;
            Ok(Growth {
                flags,
                large,
                ratio: large.zip(small, |large, small| large / small),
            })
        };
        let plain = growth(flags.unwrap_or(""), runs)?;
        print!(
            "| {name} | {} | {:.1}× | {:.1}× ",
            FACTOR * size,
            plain.ratio.milliseconds,
            plain.ratio.mebibytes
        );
        let (by_time, by_memory);
        let [time, memory] = if flags.is_some() {
            [&plain; 2]
        } else {
            let mut all: Vec<Growth> = passes
                .iter()
                .map(|pass| growth(pass, 1))
                .collect::<Result<_>>()?;
            by_time = worst(
                &mut all,
                |cost| cost.milliseconds,
                |flags| growth(flags, runs),
            )?;
            by_memory = worst(&mut all, |cost| cost.mebibytes, |flags| growth(flags, 1))?;
            [&by_time, &by_memory]
        };
        let label = |flags: &str| {
            if flags.is_empty() {
                "none".into()
            } else {
                format!("`{flags}`")
            }
        };
        print!(
            "| {:.1}× {} | {:.0} ms ",
            time.ratio.milliseconds,
            label(time.flags),
            time.large.milliseconds
        );
        println!(
            "| {:.1}× {} | {:.0} MiB |",
            memory.ratio.mebibytes,
            label(memory.flags),
            memory.large.mebibytes
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repetitions_count_up() {
        let mut out = Vec::new();
        expand("a$n{| $i$j$h$k|} $j", 3, &mut out).unwrap();
        assert_eq!(out, b"a3 0103 1202 2311 4\n");
    }

    #[test]
    fn each_shape_has_a_text_that_grows() {
        for shape in shapes().unwrap() {
            let [small, large] = [1, FACTOR].map(|size| {
                let mut out = Vec::new();
                expand(shape.text, size, &mut out).unwrap();
                out.len()
            });
            assert!(small < large, "{}", shape.name);
        }
    }
}
