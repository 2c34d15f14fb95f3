//! The options that choose the machine.

use isel_core::driver::Driver;
use isel_core::pipeline::Pipeline;

use super::report::Failure;

#[derive(clap::Args)]
pub struct TargetOptions {
    /// The CPU of functions that have no "target-cpu", such as gfx906
    #[arg(long, value_name = "CPU")]
    pub mcpu: Option<String>,
    /// Features to switch on or off, such as +wavefrontsize64
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    pub mattr: Vec<String>,
    /// The target triple, which must be for amdgcn
    #[arg(long, value_name = "TRIPLE")]
    pub mtriple: Option<String>,
}

impl TargetOptions {
    /// A driver for `pipeline` with these defaults.
    pub fn driver(&self, pipeline: Pipeline) -> Result<Driver, Failure> {
        let architecture = pipeline.target().architecture();
        if let Some(triple) =
            self.mtriple.as_ref().filter(|triple| triple.split('-').next() != Some(architecture))
        {
            return Err(Failure::new(format!(
                "isel selects for {architecture}, not for `{triple}`"
            )));
        }
        let driver = Driver::new(pipeline).with_attributes(&self.mattr.join(","));
        match &self.mcpu {
            Some(cpu) => driver.with_cpu(cpu).map_err(Failure::new),
            None => Ok(driver),
        }
    }
}
