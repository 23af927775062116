//! Reading the input and writing the output. The path `-` is the standard stream.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use laminir_cleanup::Temporary;
use laminir_core::{Body, Context, Diagnostic, ParseOptions, Source};

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";
const MAX_INPUT_BYTES: u64 = 1 << 31;
const BUFFER_BYTES: usize = 256 << 10;

pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Adds the file to the sources of `context`. Where its bytes are not text, the inner error points
/// at them.
pub(crate) fn read<'a>(
    context: &'a Context,
    path: &Path,
) -> Result<Result<&'a Source, Diagnostic>> {
    let name = if is_standard(path) {
        "<stdin>".into()
    } else {
        path.to_string_lossy()
    };
    let bytes = read_bytes(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        !bytes.starts_with(BYTECODE_MAGIC),
        "{name} is MLIR bytecode, and only text can be read"
    );
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // Input that is the same once decoded, as nearly all is, is not copied.
    let is_unchanged = std::ptr::eq(text.as_bytes(), &bytes[..]);
    let text = if is_unchanged {
        String::from_utf8(bytes)?
    } else {
        text.into_owned()
    };
    Ok(context.add_source(&name, text).and_then(|source| {
        if is_malformed {
            let at = source.location(source.text().find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
            return Err(Diagnostic::error(
                at,
                format_args!("the input is not valid {} here", encoding.name()),
            ));
        }
        Ok(source)
    }))
}

/// Reads and verifies a module.
pub(crate) fn load(context: &Context, path: &Path) -> Result<Result<Body, Vec<Diagnostic>>> {
    let parsed = read(context, path)?
        .and_then(|source| context.parse_source(source, &ParseOptions::default()));
    Ok(parsed
        .map_err(|error| vec![error])
        .and_then(|module| module.verify(None).map(|()| module)))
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
        bytes
            .try_reserve_exact(metadata.len() as usize + 1)
            .context("out of memory")?;
        File::open(path)?
            .take(MAX_INPUT_BYTES)
            .read_to_end(&mut bytes)?;
    }
    ensure!((bytes.len() as u64) < MAX_INPUT_BYTES, TOO_LARGE);
    Ok(bytes)
}

/// Writes `text` as an [`Output`] does.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    let written = Output::open(path).and_then(|mut output| {
        output.writer.write_all(text.as_bytes())?;
        Ok(output.commit(false)?)
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Where the output goes. A regular file is written beside its place, and only
/// [`commit`](Self::commit) moves it there.
pub(crate) struct Output {
    pub writer: BufWriter<Box<dyn Write + Send>>,
    rename: Option<(Temporary, PathBuf)>,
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
        let old = target
            .exists()
            .then(|| File::options().write(true).open(&target)?.metadata())
            .transpose()?;
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(".".as_ref());
        let (file, temporary) = Temporary::file_in(folder)?;
        if let Some(old) = old {
            // Only root may give a file away. For others, the new file is their own.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                _ = fchown(&file, None, Some(old.gid()));
                _ = fchown(&file, Some(old.uid()), None);
            }
            file.set_permissions(old.permissions())?;
        }
        Ok(Self::new(file, Some((temporary, target))))
    }

    fn new(writer: impl Write + Send + 'static, rename: Option<(Temporary, PathBuf)>) -> Self {
        Self {
            writer: BufWriter::with_capacity(BUFFER_BYTES, Box::new(writer)),
            rename,
        }
    }

    /// Lets those who may read the file run it.
    pub fn make_executable(&self) -> io::Result<()> {
        #[cfg(unix)]
        if let Some((temporary, _)) = &self.rename {
            use std::os::unix::fs::PermissionsExt;
            let mode = temporary.path().metadata()?.permissions().mode();
            fs::set_permissions(
                temporary.path(),
                fs::Permissions::from_mode(mode | (mode & 0o444) >> 2),
            )?;
        }
        Ok(())
    }

    /// With `only_if_changed`, a file that is the same already keeps its time of modification.
    pub fn commit(mut self, only_if_changed: bool) -> io::Result<()> {
        self.writer.flush()?;
        drop(self.writer);
        match self.rename {
            Some((new, old))
                if !(only_if_changed && are_same(new.path(), &old).unwrap_or(false)) =>
            {
                new.persist(&old)
            }
            _ => Ok(()),
        }
    }
}

fn are_same(new: &Path, old: &Path) -> io::Result<bool> {
    let outline = |path: &Path| path.metadata().map(|file| (file.len(), file.permissions()));
    Ok(outline(new)? == outline(old)? && fs::read(new)? == fs::read(old)?)
}

/// Where `path` leads through symbolic links, if that is a regular file or nothing yet.
pub(crate) fn replaceable_file(path: &Path) -> Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    let mut path = std::path::absolute(path)?;
    loop {
        // `/dev/stdout` and its like stand for a stream that is open already, even where that is a
        // file.
        let folder = path
            .parent()
            .and_then(|folder| folder.canonicalize().ok())
            .unwrap_or_default();
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(None);
        }
        match path.read_link() {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(Some(path)),
        }
    }
}
