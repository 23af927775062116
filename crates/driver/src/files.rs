//! Reading the input and writing the output. The path `-` is the standard stream.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use encoding_rs::{Encoding, UTF_8};
use laminir_core::{Body, Context, Diagnostic, ParseOptions, Source};
use tempfile::TempPath;

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";
const MAX_INPUT_BYTES: u64 = 1 << 31;
const BUFFER_BYTES: usize = 256 << 10;

pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Adds the file to the sources of `context`. Where its bytes are not text, the inner error points at them.
pub(crate) fn read<'a>(context: &'a Context, path: &Path) -> Result<Result<&'a Source, Diagnostic>> {
    let name = if is_standard(path) { "<stdin>".into() } else { path.to_string_lossy() };
    let bytes = read_bytes(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(!bytes.starts_with(BYTECODE_MAGIC), "{name} is MLIR bytecode, and only text can be read");
    if let Some((encoding, mark)) = Encoding::for_bom(&bytes).filter(|found| found.0 != UTF_8) {
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
        let text =
            text.ok_or_else(|| anyhow!("{name} starts as {}, but is not valid so", encoding.name()))?;
        return Ok(context.add_source(&name, text));
    }
    let mut bytes = bytes;
    bytes.drain(..Encoding::for_bom(&bytes).map_or(0, |found| found.1));
    Ok(match String::from_utf8(bytes) {
        Ok(text) => context.add_source(&name, text),
        Err(error) => {
            context.add_source(&name, String::from_utf8_lossy(error.as_bytes())).and_then(|source| {
                let location = source.location(error.utf8_error().valid_up_to());
                Err(Diagnostic::error(location, "the input is not valid UTF-8 here"))
            })
        }
    })
}

/// Reads and verifies a module.
pub(crate) fn load(context: &Context, path: &Path) -> Result<Result<Body, Vec<Diagnostic>>> {
    let parsed =
        read(context, path)?.and_then(|source| context.parse_source(source, &ParseOptions::default()));
    Ok(parsed.map_err(|error| vec![error]).and_then(|module| module.verify(None).map(|()| module)))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    const TOO_LARGE: &str = "it is larger than the limit of 2 GiB";
    let mut bytes = Vec::new();
    if is_standard(path) {
        io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut bytes)?;
    } else {
        let metadata = fs::metadata(path)?;
        ensure!(!metadata.is_dir(), "it is a directory");
        ensure!(metadata.len() < MAX_INPUT_BYTES, TOO_LARGE);
        bytes.reserve_exact(metadata.len() as usize + 1);
        File::open(path)?.take(MAX_INPUT_BYTES).read_to_end(&mut bytes)?;
    }
    ensure!((bytes.len() as u64) < MAX_INPUT_BYTES, TOO_LARGE);
    Ok(bytes)
}

/// Writes `text` as an [`Output`] does.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    let written = Output::open(path).and_then(|mut output| {
        output.writer.write_all(text.as_bytes())?;
        Ok(output.commit()?)
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Where the output goes. A regular file is written beside its place, and only [`commit`](Self::commit)
/// moves it there.
pub(crate) struct Output {
    pub writer: BufWriter<Box<dyn Write + Send>>,
    rename: Option<(TempPath, PathBuf)>,
}

impl Output {
    pub fn open(path: &Path) -> Result<Self> {
        if is_standard(path) {
            return Ok(Self::new(io::stdout(), None));
        }
        let Some(target) = replaceable_file(path)? else {
            return Ok(Self::new(File::options().append(true).open(path)?, None));
        };
        // Opening it for writing changes nothing, and fails where writing in place would.
        let old =
            target.exists().then(|| File::options().write(true).open(&target)?.metadata()).transpose()?;
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let create = |path: &Path| File::create_new(path);
        let (file, temporary) =
            tempfile::Builder::new().prefix(".laminir").make_in(folder, create)?.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self::new(file, Some((temporary, target))))
    }

    fn new(writer: impl Write + Send + 'static, rename: Option<(TempPath, PathBuf)>) -> Self {
        Self { writer: BufWriter::with_capacity(BUFFER_BYTES, Box::new(writer)), rename }
    }

    /// Lets those who may read the file run it.
    pub fn make_executable(&self) -> io::Result<()> {
        #[cfg(unix)]
        if let Some((temporary, _)) = &self.rename {
            use std::os::unix::fs::PermissionsExt;
            let mode = temporary.metadata()?.permissions().mode();
            fs::set_permissions(temporary, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
        }
        Ok(())
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.writer.flush()?;
        drop(self.writer);
        self.rename.map_or(Ok(()), |(temporary, target)| Ok(temporary.persist(target)?))
    }
}

/// Where `path` leads through symbolic links, if that is a regular file or nothing yet.
fn replaceable_file(path: &Path) -> Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    let mut path = std::path::absolute(path)?;
    loop {
        // `/dev/stdout` and its like stand for a stream that is open already, even where that is a file.
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(None);
        }
        match path.read_link() {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(Some(path)),
        }
    }
}
