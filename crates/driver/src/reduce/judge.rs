//! Running the user's command on a candidate.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use laminir_cleanup::{Job, Temporary};
use regex::bytes::Regex;

#[derive(clap::Args)]
pub struct Test {
    /// The status that is interesting, 128 plus its number for a signal [default: 0, or any with
    /// --matches]
    #[arg(long, value_name = "N")]
    status: Option<i32>,
    /// What the command's output or errors must hold to be interesting
    #[arg(long, value_name = "REGEX", value_parser = Regex::new)]
    matches: Option<Regex>,
    /// A run that takes longer is not interesting [default: ten times the first, and 5 more]
    #[arg(long, value_name = "SECONDS")]
    #[arg(value_parser = |text: &str| anyhow::Ok(Duration::try_from_secs_f64(text.parse()?)?))]
    timeout: Option<Duration>,
    /// The command. The path of the candidate replaces each {}, or else is the last argument
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Test {
    pub fn program(&self) -> &Path {
        self.command[0].as_ref()
    }
}

pub struct Judge<'a> {
    test: &'a Test,
    folder: Temporary,
    timeout: Option<Duration>,
    last_time: Duration,
    hasher: RandomState,
    /// The hashes of the texts that were tried. None comes up again once it is accepted, as they
    /// only shrink.
    tried: HashSet<u64>,
    pub runs: usize,
}

impl<'a> Judge<'a> {
    pub fn new(test: &'a Test) -> Result<Self> {
        let folder = Temporary::folder().context("cannot make a temporary folder")?;

        Ok(Self {
            test,
            folder,
            timeout: test.timeout,
            last_time: Default::default(),
            hasher: Default::default(),
            tried: Default::default(),
            runs: Default::default(),
        })
    }

    /// Takes the last run as the measure of how long one may be.
    pub fn settle_timeout(&mut self) {
        self.timeout
            .get_or_insert(self.last_time * 10 + Duration::from_secs(5));
    }

    pub fn accepts(&mut self, text: &str) -> Result<bool> {
        Ok(self.tried.insert(self.hasher.hash_one(text)) && self.objection(text)?.is_none())
    }

    /// Why `text` is not interesting, if it is not.
    pub fn objection(&mut self, text: &str) -> Result<Option<String>> {
        let path = self.folder.path().join("candidate.mlir");
        let log_path = self.folder.path().join("output");
        fs::write(&path, text)?;
        // A new file, as what an earlier command started may still write to the old one.
        _ = fs::remove_file(&log_path);
        let log = File::create(&log_path)?;

        let has_hole = |word: &OsString| word.to_str().is_some_and(|word| word.contains("{}"));
        let fill = |word: &OsString| match word.to_str() {
            Some(word) => word.replace("{}", &path.to_string_lossy()).into(),
            None => word.clone(),
        };
        let program = &self.test.command[0];
        let arguments = &self.test.command[1..];
        let mut command = Command::new(program);
        command
            .args(arguments.iter().map(fill))
            .args((!arguments.iter().any(has_hole)).then_some(&path));
        // What a crashing command leaves behind, such as reproducers, goes with the folder.
        command
            .env("TMPDIR", self.folder.path())
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);

        let started = Instant::now();
        let job = Job::start(&mut command)
            .with_context(|| format!("cannot start {}", program.display()))?;
        let status = job.wait(self.timeout)?;
        self.last_time = started.elapsed();
        self.runs += 1;
        let Some(status) = status.map(status_number) else {
            return Ok(Some("the command runs out of time".into()));
        };

        let output = fs::read(&log_path)?;
        let wanted = self
            .test
            .status
            .or(self.test.matches.is_none().then_some(0));
        let mut objection = match (wanted, &self.test.matches) {
            (Some(wanted), _) if status != wanted => {
                format!("the command ends with status {status}, not {wanted}")
            }
            (_, Some(regex)) if !regex.is_match(&output) => {
                format!("the command's output does not match '{regex}'")
            }
            _ => return Ok(None),
        };
        for line in String::from_utf8_lossy(&output).lines().take(10) {
            objection += &format!("\n  | {line:.200}");
        }
        Ok(Some(objection))
    }
}

/// As a shell reports it.
fn status_number(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}
