//! Finds and runs LLVM's programs. No shell is involved.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::cli::report::Failure;

/// The one major version whose MIR is read and written.
const VERSION: &str = "22";

#[derive(Clone, Copy)]
pub enum Tool {
    Clang,
    Opt,
    Llc,
    Lld,
}

impl Tool {
    /// The program, and its package in Debian.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Clang => ("clang", "clang"),
            Self::Opt => ("opt", "llvm"),
            Self::Llc => ("llc", "llvm"),
            Self::Lld => ("ld.lld", "lld"),
        }
    }

    /// A command that runs the tool from `directory`, or else from the `PATH`.
    pub fn command(self, directory: Option<&Path>) -> Result<Command, Failure> {
        let (name, package) = self.names();
        let find = |name: &str| match directory {
            Some(directory) => which::which_in(name, Some(directory), ".").ok(),
            None => which::which(name).ok(),
        };
        if let Some(program) = find(&format!("{name}-{VERSION}")) {
            return Ok(Command::new(program));
        }
        let place = directory.map_or("on the PATH".into(), |path| format!("in {}", path.display()));
        let problem = match find(name).map(|program| (major_version(&program), program)) {
            Some((Some(version), program)) if version == VERSION => {
                return Ok(Command::new(program));
            }
            Some((Some(version), program)) => {
                format!("{} is from LLVM {version}, but isel needs {VERSION}", program.display())
            }
            Some((None, program)) => format!("{} does not tell its version", program.display()),
            None => format!("there is no {name}-{VERSION} or {name} {place}"),
        };
        Err(Failure::new(format!(
            "{problem}; install it (on Debian, `apt install {package}-{VERSION}`), or name \
             LLVM {VERSION}'s bin directory with --llvm-bin"
        )))
    }
}

/// From `Debian LLVM version 22.1.8`, `clang version 22.1.8` or `LLD 22.1.8`.
fn major_version(program: &Path) -> Option<String> {
    let output = Command::new(program).arg("--version").output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let mut words = text.split_whitespace().skip_while(|word| !matches!(*word, "version" | "LLD"));
    Some(words.nth(1)?.split_once('.')?.0.into())
}

/// Runs a tool on `input`, and gives its output. Its messages go straight to the user.
pub fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, Failure> {
    tracing::info!(?command);
    let program = PathBuf::from(command.get_program());
    let failed =
        |why: &dyn std::fmt::Display| Failure::new(format!("{} failed: {why}", program.display()));
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.map_err(|error| failed(&error))?;
    // LLVM reads all its input before it writes, and says why itself if it stops reading.
    let fed = child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(input));
    let output = child.wait_with_output().map_err(|error| failed(&error))?;
    match fed {
        _ if !output.status.success() => Err(failed(&output.status)),
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(failed(&error)),
        _ => Ok(output.stdout),
    }
}

/// A path that no tool takes for an option or for a file of options, as they do `-x` and `@x`.
pub fn as_argument(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}
