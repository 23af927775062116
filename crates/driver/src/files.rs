//! Reading the input and writing the output. The path `-` is the standard stream.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use laminir_bytecode::{MAGIC, ReadOptions};
use laminir_cleanup::Temporary;
use laminir_core::{Blob, Body, Context, Diagnostic, ParseOptions, Source};

const MAX_TEXT_BYTES: u64 = 1 << 31;
const BUFFER_BYTES: usize = 256 << 10;

pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The content of a file: text or bytecode, by its first bytes.
pub(crate) enum Input {
    Text(Arc<Source>),
    /// With the name of the file.
    Bytecode(String, Blob),
}

impl Input {
    pub fn name(&self) -> &str {
        match self {
            Self::Text(source) => source.name(),
            Self::Bytecode(name, _) => name,
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Text(source) => source.text().len(),
            Self::Bytecode(_, bytes) => bytes.len(),
        }
    }

    /// The bytes around each `marker`. Bytecode is one piece.
    pub fn pieces(&self, marker: Option<&str>) -> Vec<Range<usize>> {
        match self {
            Self::Text(source) => split(source.text(), marker),
            Self::Bytecode(..) => std::iter::once(0..self.size()).collect(),
        }
    }

    /// Reads one of the [pieces](Self::pieces), and does not verify it.
    pub fn parse(
        &self,
        context: &Context,
        piece: Range<usize>,
        no_implicit_module: bool,
    ) -> Result<Body, Diagnostic> {
        match self {
            Self::Text(source) => {
                let mut options = ParseOptions::default();
                options.range = Some(piece);
                options.no_implicit_module = no_implicit_module;
                context.parse_source(source, &options)
            }
            Self::Bytecode(name, bytes) => {
                let mut options = ReadOptions::default();
                options.no_implicit_module = no_implicit_module;
                laminir_bytecode::read_with(context, name, bytes, &options)
            }
        }
    }
}

/// The bytes of `text` around each `marker`.
pub(crate) fn split(text: &str, marker: Option<&str>) -> Vec<Range<usize>> {
    let Some(marker) = marker.filter(|marker| !marker.is_empty()) else {
        return std::iter::once(0..text.len()).collect();
    };
    let mut start = 0;
    let ends = memchr::memmem::find_iter(text.as_bytes(), marker).chain([text.len()]);
    ends.map(|end| std::mem::replace(&mut start, end + marker.len())..end)
        .collect()
}

/// Reads the file, and adds it to the sources of `context` unless it is bytecode. Where its bytes are
/// not text either, the inner error points at them.
pub(crate) fn read(context: &Context, path: &Path) -> Result<Result<Input, Diagnostic>> {
    let name = if is_standard(path) {
        "<stdin>".into()
    } else {
        path.to_string_lossy()
    };
    match read_bytes(path).with_context(|| format!("cannot read {name}"))? {
        Bytes::Text(bytes) => Ok(decode(context, &name, bytes)),
        Bytes::Bytecode(bytes) => Ok(Ok(Input::Bytecode(name.into(), bytes))),
    }
}

/// Reads a module from what a file called `name` holds, which is bytecode or text as people save it.
/// It is not verified.
pub fn parse_bytes(context: &Context, name: &str, bytes: Vec<u8>) -> Result<Body, Diagnostic> {
    let input = if bytes.starts_with(&MAGIC[..]) {
        Input::Bytecode(name.into(), bytes.into())
    } else {
        decode(context, name, bytes)?
    };
    input.parse(context, 0..input.size(), false)
}

fn decode(context: &Context, name: &str, bytes: Vec<u8>) -> Result<Input, Diagnostic> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // Input that is the same once decoded, as nearly all is, is not copied.
    let is_unchanged = std::ptr::eq(text.as_bytes(), &bytes[..]);
    let text = if is_unchanged {
        String::from_utf8(bytes).expect("it was just decoded")
    } else {
        text.into_owned()
    };
    context.add_source(name, text).and_then(|source| {
        if is_malformed {
            let at = source.location(source.text().find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
            return Err(Diagnostic::error(
                at,
                format_args!("the input is not valid {} here", encoding.name()),
            ));
        }
        Ok(Input::Text(source))
    })
}

/// Reads and verifies a module.
pub(crate) fn load(context: &Context, path: &Path) -> Result<Result<Body, Vec<Diagnostic>>> {
    let parsed =
        read(context, path)?.and_then(|input| input.parse(context, 0..input.size(), false));
    Ok(parsed
        .map_err(|error| vec![error])
        .and_then(|module| module.verify(None).map(|()| module)))
}

enum Bytes {
    Text(Vec<u8>),
    Bytecode(Blob),
}

fn read_bytes(path: &Path) -> Result<Bytes> {
    if is_standard(path) {
        return read_rest(read_start(io::stdin())?, io::stdin(), 0);
    }
    let metadata = fs::metadata(path)?;
    ensure!(!metadata.is_dir(), "it is a directory");
    let mut file = File::open(path)?;
    let start = read_start(&file)?;
    if start == MAGIC && metadata.is_file() && !is_written_in_place(&metadata) {
        file.rewind()?;
        return Ok(Bytes::Bytecode(Blob::map(&file)?));
    }
    read_rest(start, file, metadata.len())
}

/// As many bytes as the magic number of bytecode has.
fn read_start(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    stream.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(start)
}

/// Reads what follows `bytes`. `expected` is the size of the whole, or 0 if that is not known.
fn read_rest(mut bytes: Vec<u8>, stream: impl Read, expected: u64) -> Result<Bytes> {
    const TOO_LARGE: &str = "it is larger than the limit of 2 GiB for text";
    let is_bytecode = bytes == MAGIC;
    let limit = if is_bytecode {
        u64::MAX
    } else {
        MAX_TEXT_BYTES
    };
    ensure!(expected < limit, TOO_LARGE);
    bytes
        .try_reserve_exact(expected as usize + 1)
        .context("out of memory")?;
    // A terminal that has given the end once would wait for it again.
    if bytes.len() == MAGIC.len() {
        stream.take(limit).read_to_end(&mut bytes)?;
    }
    ensure!((bytes.len() as u64) < limit, TOO_LARGE);
    Ok(if is_bytecode {
        Bytes::Bytecode(bytes.into())
    } else {
        Bytes::Text(bytes)
    })
}

/// Whether this process may overwrite the file, which then must not be mapped. An [`Output`] replaces
/// a file or appends to it, but the standard streams write wherever they were opened.
#[cfg(unix)]
fn is_written_in_place(file: &fs::Metadata) -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    [io::stdout().as_fd(), io::stderr().as_fd()]
        .into_iter()
        .filter_map(|stream| {
            File::from(stream.try_clone_to_owned().ok()?)
                .metadata()
                .ok()
        })
        .any(|stream| (stream.dev(), stream.ino()) == (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn is_written_in_place(_: &fs::Metadata) -> bool {
    false
}

/// Writes a file as the commands do: one that is there is replaced only by the whole of the new one.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = Output::open(path).and_then(|mut output| {
        output.writer.write_all(contents.as_ref())?;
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
    let content = |path: &Path| Blob::map(&File::open(path)?);
    Ok(outline(new)? == outline(old)? && content(new)? == content(old)?)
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
