//! How clang turns OpenCL C into IR.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use super::tools::as_argument;
use crate::cli::report::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "OpenCL")]
pub struct OpenClOptions {
    /// Bitcode that defines the built-in functions
    #[arg(long, value_name = "FILE.bc", env = "ISEL_DEVICE_LIB")]
    #[arg(default_value = "/usr/lib/clc/amdgcn-amd-amdhsa.bc")]
    device_lib: Vec<PathBuf>,
    /// Arguments for clang, such as -DN=4, -Iinclude or -cl-std=CL2.0
    #[arg(last = true, value_name = "CLANG ARGUMENT")]
    clang_arguments: Vec<OsString>,
}

impl OpenClOptions {
    /// Has `clang` write optimized bitcode, with the built-in functions linked in.
    pub fn configure(
        &self,
        clang: &mut Command,
        triple: &str,
        cpu: &str,
        features: &[String],
    ) -> Result<(), Failure> {
        clang.args([format!("--target={triple}"), format!("-mcpu={cpu}")]);
        clang.args(["-x", "cl", "-O2", "-nogpulib", "-emit-llvm", "-c", "-o", "-"]);
        for feature in features.iter().flat_map(|list| list.split(',')).filter(|it| !it.is_empty())
        {
            let sign = if feature.starts_with(['+', '-']) { "" } else { "+" };
            clang.args(["-Xclang", "-target-feature", "-Xclang", &format!("{sign}{feature}")]);
        }
        for library in &self.device_lib {
            if !library.is_file() {
                return Err(Failure::new(format!(
                    "there is no {}; install OpenCL's built-in functions (on Debian, \
                     `apt install libclc-22`), or name their bitcode with --device-lib",
                    library.display()
                )));
            }
            clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(as_argument(library));
        }
        clang.args(&self.clang_arguments);
        Ok(())
    }
}
