//! The shapes of input, and the jobs to measure on each.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Each file starts with an account of its format.
const SHAPES: &str = include_str!("../programs/shapes.txt");
const JOBS: &str = include_str!("../programs/jobs.txt");

pub struct Shape {
    pub name: &'static str,
    pub size: usize,
    /// What to measure. Otherwise each pass is, and the list `code`.
    pub jobs: Option<Vec<&'static str>>,
    text: &'static str,
}

pub fn all() -> Result<Vec<Shape>> {
    let mut shapes = Vec::new();
    let mut latest = "";
    // A heading without text shares that of the next.
    for part in SHAPES.rsplit("\n== ").take(SHAPES.matches("\n== ").count()) {
        let (heading, text) = part.split_once('\n').unwrap_or((part, latest));
        let (start, listed) = heading
            .split_once(": ")
            .map_or((heading, None), |all| (all.0, Some(all.1)));
        let (name, size) = start
            .split_once(' ')
            .with_context(|| format!("`{heading}` has no size"))?;
        shapes.push(Shape {
            name,
            size: size.parse()?,
            jobs: listed.map(|listed| listed.split("; ").flat_map(jobs).collect()),
            text,
        });
        latest = text;
    }
    shapes.reverse();
    Ok(shapes)
}

/// The jobs of the list of this name, or else the job that it is.
pub fn jobs(name: &'static str) -> Vec<&'static str> {
    let mut lists = JOBS.split("\n== ");
    match lists.find_map(|list| list.strip_prefix(name)?.strip_prefix('\n')) {
        Some(list) => list.lines().flat_map(jobs).collect(),
        None => vec![name],
    }
}

impl Shape {
    /// Writes the file `in`, and `second` if the shape has that.
    pub fn write(&self, size: usize, folder: &Path) -> io::Result<()> {
        for (name, text) in ["in", "second"].iter().zip(self.text.split("\n-- second")) {
            expand(
                text,
                size,
                &mut BufWriter::new(File::create(folder.join(name))?),
            )?;
        }
        Ok(())
    }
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
        for shape in all().unwrap() {
            let [small, large] = [1, 10].map(|size| {
                let mut out = Vec::new();
                expand(shape.text, size, &mut out).unwrap();
                out.len()
            });
            assert!(small < large, "{}", shape.name);
        }
    }

    #[test]
    fn each_job_is_flags_or_a_command() {
        let listed = all().unwrap().into_iter().filter_map(|shape| shape.jobs);
        for job in listed.flatten().chain(jobs("code")) {
            assert!(
                job.starts_with('-') || job.contains(' '),
                "there is no list `{job}`"
            );
        }
    }
}
