//! Runs the pipelines of one file. Stages run in turn, through temporary files, so none can block
//! another.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::check::{Checks, DEFAULT_PREFIX, mentions_prefix};
use crate::script::{self, Action, Stage};

/// The programs that RUN lines may call, by name.
pub(crate) type Tools = BTreeMap<String, PathBuf>;

/// `source` is the text of `file`, or a variant of it.
pub(crate) fn run_file(file: &Path, source: &str, tools: &Tools) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let pipelines = script::parse(source, file, &scratch.path().join("scratch"))?;
    let mut file_prefixes = Vec::new();
    for stage in pipelines.iter().flat_map(|pipeline| &pipeline.stages) {
        if let Action::FileCheck { prefixes, .. } = &stage.action {
            file_prefixes.extend_from_slice(prefixes);
        }
    }
    ensure!(
        file_prefixes.iter().any(|prefix| prefix == DEFAULT_PREFIX)
            || !mentions_prefix(source, DEFAULT_PREFIX, &file_prefixes),
        "{} has {DEFAULT_PREFIX} lines that no RUN line uses",
        file.display()
    );
    for pipeline in &pipelines {
        let run = |input, stage| run_stage(stage, input, tools, &file_prefixes);
        if let Err(error) = pipeline.stages.iter().try_fold(Vec::new(), run) {
            bail!(
                "{}:{}: RUN: {}\n{error:#}",
                file.display(),
                pipeline.line,
                pipeline.text
            );
        }
    }
    Ok(())
}

/// Gives the stage's output, if it ended as it should.
fn run_stage(
    stage: &Stage,
    input: Vec<u8>,
    tools: &Tools,
    file_prefixes: &[String],
) -> Result<Vec<u8>> {
    match &stage.action {
        Action::Tool {
            name,
            arguments,
            merge_errors,
        } => {
            let program = tools.get(name).with_context(|| {
                format!(
                    "the suite has no tool `{name}`; it has FileCheck and {:?}",
                    tools.keys()
                )
            })?;
            let mut stdin = tempfile::tempfile()?;
            let stdout = tempfile::tempfile()?;
            let stderr = if *merge_errors {
                stdout.try_clone()?
            } else {
                tempfile::tempfile()?
            };
            stdin.write_all(&input)?;
            stdin.rewind()?;
            let mut command = Command::new(program);
            command
                .args(arguments)
                .stdin(stdin)
                .stdout(stdout.try_clone()?)
                .stderr(stderr.try_clone()?);
            let status = command
                .status()
                .with_context(|| format!("cannot start {}", program.display()))?;
            let expected = i32::from(stage.must_fail);
            if status.code() != Some(expected) {
                let errors = String::from_utf8_lossy(&read_back(stderr)?).into_owned();
                bail!(
                    "`{name}` should end with status {expected}, but ended with {status}\n{errors}"
                );
            }
            read_back(stdout)
        }
        Action::FileCheck {
            checks: file,
            input: input_file,
            prefixes,
        } => {
            let locate = |error| anyhow::anyhow!("{file}: {error}");
            let checks =
                Checks::parse(&read_text(file)?, prefixes, file_prefixes).map_err(locate)?;
            let text = match input_file {
                Some(path) => read_text(path)?,
                None => String::from_utf8_lossy(&input).into_owned(),
            };
            match checks.run(&text) {
                Ok(()) if stage.must_fail => bail!("FileCheck should fail, but every check passed"),
                Err(error) if !stage.must_fail => Err(locate(error)),
                _ => Ok(Vec::new()),
            }
        }
    }
}

/// Bytes that are not UTF-8 are replaced, so that a test can feed a tool malformed text.
pub(crate) fn read_text(path: impl AsRef<Path>) -> Result<String> {
    let bytes =
        fs::read(&path).with_context(|| format!("cannot read {}", path.as_ref().display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn read_back(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run(source: &str) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("with space.mlir");
        fs::write(&file, source)?;
        run_file(
            &file,
            source,
            &["sh", "echo", "cat", "cp"]
                .map(|name| (name.into(), name.into()))
                .into(),
        )
    }

    #[test]
    fn passing_files() {
        for source in [
            "// RUN: echo 'a | b' %%s 5% | cat \\\n// RUN: | FileCheck %s\n// CHECK: a | b %s 5%",
            "// RUN: not sh -c 'echo a; echo b >&2; exit 1' 2>&1 | FileCheck %s\n// CHECK: a\n// CHECK-NEXT: b",
            "// RUN: cp %s %t.x\n// RUN: FileCheck %s --input-file %t.x -check-prefix=P\n// P: RUN{{:}} cp",
            "// RUN: echo a | not FileCheck %s\n// CHECK: b",
            "// RUN: echo a | FileCheck %s\n// RUN: echo b | FileCheck %s --check-prefix=CHECK-B\n\
             // CHECK: a\n// CHECK-B: b",
            "// RUN: echo a b | FileCheck %s --check-prefixes=P,Q\n// P: a\n// Q-SAME: b",
        ] {
            run(source).unwrap_or_else(|error| panic!("{source}\n{error:#}"));
        }
    }

    #[test]
    fn failing_files() {
        for (source, message) in [
            ("// nothing", "no `// RUN:` line"),
            ("// RUN:", "command is missing"),
            ("// RUN: echo \\", "continues"),
            ("// RUN: echo 'a", "quote"),
            ("// RUN: ls", "no tool `ls`"),
            ("\u{feff}// RUN: ls\r\n// RUN: echo", "no tool `ls`"),
            ("// RUN: echo a && echo b", "`&&` is not available"),
            ("// RUN: echo a >%t", "is not available"),
            (
                "// RUN: echo\n// RUN: sh -c 'echo oh$?ps >&2; exit 3' | cat",
                "oh0ps",
            ),
            ("// RUN: not echo", "should end with status 1"),
            ("// RUN: not sh -c 'exit 101'", "should end with status 1"),
            (
                "// RUN: sh -c 'echo a >&2' | FileCheck %s\n// CHECK: a",
                "empty",
            ),
            ("// RUN: echo a | FileCheck %s\n// CHECK: b", "line 2"),
            (
                "// RUN: echo a | not FileCheck %s\n// CHECK: a",
                "should fail",
            ),
            ("// RUN: echo a | not FileCheck %s", "no CHECK line"),
            (
                "// RUN: echo a | FileCheck %s --check-prefixes=P,Q\n// P: a",
                "no Q line",
            ),
            (
                "// RUN: echo a | FileCheck %s --strict-whitespace\n// CHECK: a",
                "no option",
            ),
            ("// RUN: echo a\n// CHECK: b", "no RUN line uses"),
        ] {
            let error = format!("{:#}", run(source).expect_err(source));
            assert!(error.contains(message), "{source}\n{error}");
        }
    }
}
