//! The arguments of the process, in which `@FILE` stands for the words of that file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context as _, Result, ensure};

/// Files that name each other more deeply than this are taken to do so in a circle.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
struct Arguments {
    words: Vec<OsString>,
    /// Those that were read.
    files: Vec<PathBuf>,
}

/// They are read once, since a file may be a pipe.
static ARGUMENTS: OnceLock<Arguments> = OnceLock::new();

/// What stands for the arguments of the process, if a host has set that.
static GIVEN: OnceLock<Vec<OsString>> = OnceLock::new();

/// Makes commands read `arguments`, the first of which names the program, and not those of the process.
/// It is for a host, such as an interpreter, that has taken some for itself. Only the first call counts.
pub fn use_arguments(arguments: Vec<OsString>) {
    GIVEN.get_or_init(|| arguments);
}

fn given() -> impl Iterator<Item = OsString> {
    GIVEN
        .get_or_init(|| env::args_os().collect())
        .iter()
        .cloned()
}

/// The name of the program.
pub(crate) fn program() -> String {
    let path = given().next().unwrap_or_default();
    Path::new(&path)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// All that follows the name of the program.
pub(crate) fn words() -> Result<Vec<OsString>> {
    if let Some(arguments) = ARGUMENTS.get() {
        return Ok(arguments.words.clone());
    }
    let mut arguments = Arguments::default();
    given()
        .skip(1)
        .try_for_each(|word| arguments.add(word, 0))?;
    Ok(ARGUMENTS.get_or_init(|| arguments).words.clone())
}

/// The files that the [`words`] came from.
pub(crate) fn files() -> &'static [PathBuf] {
    ARGUMENTS.get().map_or(&[], |arguments| &arguments.files)
}

impl Arguments {
    fn add(&mut self, word: OsString, depth: usize) -> Result<()> {
        // As in LLVM, `@name` stays a word if there is no such file.
        let named = word
            .to_str()
            .and_then(|word| word.strip_prefix('@'))
            .map(Path::new);
        let Some(path) = named.filter(|path| path.exists() && !self.takes_word_as_it_is()) else {
            self.words.push(word);
            return Ok(());
        };

        let words = read_words(path, depth)
            .with_context(|| format!("cannot read arguments from {}", path.display()))?;
        self.files.push(path.to_owned());
        words
            .into_iter()
            .try_for_each(|word| self.add(word.into(), depth + 1))
    }

    /// An entry is a symbol, an input holds data, an output is no file to read, and what follows `--`
    /// is a path or another's argument.
    fn takes_word_as_it_is(&self) -> bool {
        let is_value = self.words.last().is_some_and(|last| {
            ["--entry", "-e", "--input", "--output", "-o"]
                .iter()
                .any(|flag| last == flag)
        });
        is_value || self.words.iter().any(|word| word == "--")
    }
}

fn read_words(path: &Path, depth: usize) -> Result<Vec<String>> {
    ensure!(
        depth < MAX_DEPTH,
        "it names itself, directly or through other files"
    );
    let bytes = fs::read(path)?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "it is not valid {}", encoding.name());
    shlex::split(&text.replace("\r\n", "\n")).context("a quote is not closed")
}
