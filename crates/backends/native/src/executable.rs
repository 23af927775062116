//! Linking with the system's C compiler, which knows where its libraries are.

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use laminir_cleanup::{Job, Temporary};

/// The executable that holds `object`.
pub(crate) fn link(object: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let folder =
        Temporary::folder().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let [input, output, log] = ["module.o", "program", "log"].map(|name| folder.path().join(name));
    fs::write(&input, object)?;

    let mut command = compiler()?;
    command
        .arg(input)
        .args(["-lm", "-pthread", "-o"])
        .arg(&output);
    command
        .env("TMPDIR", folder.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?);
    let name = command.get_program().display().to_string();
    let job = Job::start(&mut command).map_err(|error| format!("cannot start {name}: {error}"))?;
    let status = job.wait(None)?.expect("there is no time limit");
    if !status.success() {
        let said = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        return Err(format!("{name} ended with {status}\n{said}")
            .trim_end()
            .into());
    }
    Ok(fs::read(output)?)
}

/// `CC` is a path, or a command that is split into words as a shell would.
fn compiler() -> Result<Command, String> {
    let text = env::var_os("CC").unwrap_or_default();
    let Some(line) = text.to_str().filter(|line| !Path::new(line).is_file()) else {
        return Ok(Command::new(text));
    };
    let words = shlex::split(line).ok_or_else(|| format!("a quote in CC is not closed: {line}"))?;
    let mut command = Command::new(words.first().map_or("cc", String::as_str));
    command.args(words.iter().skip(1));
    Ok(command)
}
