//! Reads the RUN lines of a file into pipelines.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// One RUN line, with its continuations.
pub(crate) struct Pipeline {
    pub(crate) line: usize,
    pub(crate) text: String,
    pub(crate) stages: Vec<Stage>,
}

/// One command of a pipeline.
pub(crate) struct Stage {
    pub(crate) action: Action,
    pub(crate) must_fail: bool,
}

pub(crate) enum Action {
    Tool {
        name: String,
        arguments: Vec<String>,
        merge_errors: bool,
    },
    FileCheck {
        checks: String,
        input: Option<String>,
        prefixes: Vec<String>,
    },
}

/// The command of a RUN line.
pub(crate) fn run_command(line: &str) -> Option<&str> {
    Some(
        line.trim_start_matches('\u{feff}')
            .trim_start()
            .strip_prefix("//")?
            .trim_start_matches(['/', ' ', '\t'])
            .strip_prefix("RUN:")?
            .trim(),
    )
}

/// The pipelines of `source`, which was read from `file`. `scratch` stands in for `%t`.
pub(crate) fn parse(source: &str, file: &Path, scratch: &Path) -> Result<Vec<Pipeline>> {
    let mut commands = (1..)
        .zip(source.lines())
        .filter_map(|(line, text)| Some((line, run_command(text)?)));
    let mut pipelines = Vec::new();
    while let Some((line, first)) = commands.next() {
        let place = || format!("{}:{line}", file.display());
        let mut text = first.to_owned();
        while text.ends_with('\\') {
            text.pop();
            text += commands
                .next()
                .context("no RUN line continues this one")
                .with_context(place)?
                .1;
        }
        let stages = parse_stages(&text, file, scratch).with_context(place)?;
        pipelines.push(Pipeline { line, text, stages });
    }
    ensure!(
        !pipelines.is_empty(),
        "{} has no `// RUN:` line",
        file.display()
    );
    Ok(pipelines)
}

fn parse_stages(text: &str, file: &Path, scratch: &Path) -> Result<Vec<Stage>> {
    // Substituting after the split keeps a path with spaces in one word.
    let words = shlex::split(text).context("a quote is not closed")?;
    let words: Vec<_> = words
        .iter()
        .map(|word| substitute(word, file, scratch))
        .collect();
    words.split(|word| word == "|").map(parse_stage).collect()
}

fn substitute(word: &str, file: &Path, scratch: &Path) -> String {
    let mut pieces = word.split('%');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    while let Some(piece) = pieces.next() {
        let (path, rest) = match piece.split_at_checked(1) {
            Some(("s", rest)) => (file, rest),
            Some(("S", rest)) => (file.parent().unwrap_or(file), rest),
            Some(("t", rest)) => (scratch, rest),
            _ if piece.is_empty() => (Path::new("%"), pieces.next().unwrap_or_default()),
            _ => (Path::new("%"), piece),
        };
        result += &path.to_string_lossy();
        result += rest;
    }
    result
}

fn parse_stage(words: &[String]) -> Result<Stage> {
    let must_fail = words.first().is_some_and(|word| word == "not");
    let (name, rest) = words[usize::from(must_fail)..]
        .split_first()
        .context("a command is missing")?;
    let arguments: Vec<_> = rest
        .iter()
        .filter(|word| *word != "2>&1")
        .cloned()
        .collect();
    if let Some(operator) = arguments.iter().find(|word| is_shell_operator(word)) {
        bail!("RUN lines have no shell, so `{operator}` is not available");
    }
    let action = if name == "FileCheck" {
        parse_file_check(&arguments)?
    } else {
        Action::Tool {
            name: name.clone(),
            merge_errors: arguments.len() < rest.len(),
            arguments,
        }
    };
    Ok(Stage { action, must_fail })
}

fn is_shell_operator(word: &str) -> bool {
    word.trim_start_matches(['1', '2'])
        .starts_with(['<', '>', '&', '|', ';'])
}

fn parse_file_check(arguments: &[String]) -> Result<Action> {
    let mut checks = None;
    let mut input = None;
    let mut prefixes = Vec::new();
    let mut arguments = arguments.iter().map(String::as_str);
    while let Some(argument) = arguments.next() {
        if !argument.starts_with('-') {
            ensure!(
                checks.replace(argument.to_owned()).is_none(),
                "FileCheck takes one file of checks"
            );
            continue;
        }
        let (flag, value) = match argument.split_once('=') {
            Some((flag, value)) => (flag, Some(value)),
            None => (argument, arguments.next()),
        };
        let value = value
            .filter(|value| !value.is_empty())
            .with_context(|| format!("`{flag}` needs a value"));
        match flag.trim_start_matches('-') {
            "check-prefix" | "check-prefixes" => {
                prefixes.extend(value?.split(',').map(str::to_owned))
            }
            "input-file" => input = Some(value?.to_owned()),
            _ => bail!("FileCheck has no option `{flag}` here"),
        }
    }
    if prefixes.is_empty() {
        prefixes.push(crate::check::DEFAULT_PREFIX.to_owned());
    }
    Ok(Action::FileCheck {
        checks: checks.context("FileCheck needs a file of checks, such as %s")?,
        input,
        prefixes,
    })
}
