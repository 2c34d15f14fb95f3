//! Reads input and writes output. `-` stands for the standard streams.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use isel_core::text::limits::FILE_BYTES;

use super::report::Failure;

const STANDARD_STREAM: &str = "-";

/// A text file in memory.
pub struct Input {
    /// What messages call it.
    pub name: String,
    pub text: String,
    line_starts: OnceCell<Vec<usize>>,
}

impl Input {
    pub fn new(name: impl Into<String>, text: String) -> Self {
        Self { name: name.into(), text, line_starts: OnceCell::new() }
    }

    pub fn read(path: &Path) -> Result<Self, Failure> {
        let name =
            if path == STANDARD_STREAM { "<stdin>".into() } else { path.display().to_string() };
        let bytes = read_bytes(path)
            .map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(error) if error.as_bytes().starts_with(b"BC\xC0\xDE") => Err(Failure::new(
                format!("{name} is LLVM bitcode, not MIR; `isel compile` takes that"),
            )),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.split(|&byte| byte == b'\n').count();
                Err(Failure::new(format!(
                    "{name}:{line}: this is not UTF-8 text; save the file as UTF-8"
                )))
            }
        }
    }

    /// A line by its number, from 1.
    pub fn line(&self, number: u32) -> &str {
        let starts = self.line_starts.get_or_init(|| {
            let first = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
            [first].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let start = starts.get((number as usize).saturating_sub(1));
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or_default()
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("a file may have at most {FILE_BYTES} bytes"));
    let (size, source): (u64, Box<dyn Read>) = if path == STANDARD_STREAM {
        (0, Box::new(io::stdin()))
    } else {
        let file = File::open(path)?;
        (file.metadata()?.len(), Box::new(file))
    };
    if size > FILE_BYTES as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    if source.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Writes `pieces` to `path`. A regular file is replaced only by a complete one.
pub fn write_output(path: &Path, pieces: &[impl AsRef<[u8]>]) -> Result<(), Failure> {
    let write = |sink: &mut dyn Write| {
        let mut sink = BufWriter::with_capacity(1 << 16, sink);
        pieces.iter().try_for_each(|piece| sink.write_all(piece.as_ref()))?;
        sink.flush()
    };
    let outcome = match fs::metadata(path) {
        _ if path == STANDARD_STREAM => write(&mut io::stdout().lock()),
        Ok(existing) if !existing.is_file() => {
            File::options().write(true).open(path).and_then(|mut sink| write(&mut sink))
        }
        existing => replace(path, existing.ok(), write),
    };
    match outcome {
        // The reader has seen all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome
            .map_err(|error| Failure::new(format!("cannot write {}: {error}", path.display()))),
    }
}

fn replace(
    path: &Path,
    existing: Option<fs::Metadata>,
    write: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // A symbolic link stays one.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    // Made like any new file, so that the umask decides its permissions.
    let create = |path: &Path| File::create_new(path);
    let mut file =
        tempfile::Builder::new().prefix(".isel").make_in(path.parent().unwrap_or(&path), create)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    write(file.as_file_mut())?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
