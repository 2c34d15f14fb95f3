//! `isel compile`: LLVM up to the legalizer, this selector, and LLVM again from there on.

mod opencl;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use isel_core::driver::Selected;
use isel_core::text::{IrFunction, Module};

use super::files::{Input, write_output};
use super::report::Failure;
use super::select::SelectOptions;
use opencl::OpenClOptions;
use tools::{Tool, as_argument, run};

const DEFAULT_TRIPLE: &str = "amdgcn-amd-amdhsa";

/// Compile OpenCL or LLVM IR, with LLVM 22's tools before and after this selector
#[derive(clap::Args)]
#[command(mut_arg("mcpu", |cpu| cpu.required(true).help("The CPU, such as gfx906")))]
pub struct Compile {
    /// OpenCL C (.cl), LLVM IR (.ll) or bitcode (.bc)
    #[arg(value_name = "INPUT")]
    input: PathBuf,
    /// Assembly (.s), an object file (.o) or a code object (.hsaco)
    #[arg(short, long, value_name = "OUTPUT", default_value = "-")]
    output: PathBuf,
    /// What to write [default: by the output's extension, and assembly for -]
    #[arg(long, value_name = "KIND")]
    emit: Option<Product>,
    /// Leave the functions that cannot be selected to LLVM's SelectionDAG
    #[arg(long, alias = "keep-going")]
    fallback: bool,
    /// Keep the MIR before and after selection there, as generic.mir and selected.mir
    #[arg(long, value_name = "DIR")]
    save_temps: Option<PathBuf>,
    /// Where LLVM 22's programs are [default: on the PATH]
    #[arg(long, value_name = "DIR", env = "ISEL_LLVM_BIN")]
    llvm_bin: Option<PathBuf>,
    #[command(flatten)]
    options: SelectOptions,
    #[command(flatten)]
    opencl: OpenClOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Product {
    #[value(name = "s")]
    Assembly,
    #[value(name = "o")]
    Object,
    #[value(name = "hsaco")]
    CodeObject,
}

impl Compile {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let (product, driver) = (self.product()?, self.options.driver()?);
        let linker = (product == Product::CodeObject).then(|| self.tool(Tool::Lld)).transpose()?;
        let generic = self.generic_mir()?;
        let module = driver.parse(&generic.text).map_err(|error| Failure::of(&generic, &error))?;
        self.check_machine(&module, product)?;

        let selected = self.options.select(&driver, &generic)?;
        self.options.print_timings(&selected.timings);
        if !selected.errors.is_empty() && !self.fallback {
            selected.errors.iter().for_each(|error| Failure::of(&generic, error).print());
            return Err(Failure::new("not all was selected; --fallback leaves the rest to LLVM"));
        }
        let selected = with_fallbacks(selected)?;
        self.save("selected.mir", &selected)?;

        let mut llc = self.llc()?;
        // LLVM's SDWA pass miscompiles some code, and what it could form is formed already.
        llc.args(["-start-after=instruction-select", "-amdgpu-sdwa-peephole=0", "-x", "mir"]);
        llc.arg(if product == Product::Assembly { "-filetype=asm" } else { "-filetype=obj" });
        let mut code = run(&mut llc, selected.as_bytes())?;
        if let Some(mut linker) = linker {
            let object = tempfile::NamedTempFile::new().map_err(Failure::new)?;
            fs::write(&object, code).map_err(Failure::new)?;
            code =
                run(linker.args(["-shared", "--no-undefined", "-o", "-"]).arg(object.path()), &[])?;
        }
        write_output(&self.output, &[code]).map(|()| ExitCode::SUCCESS)
    }

    fn product(&self) -> Result<Product, Failure> {
        match (self.emit, &*extension(&self.output)) {
            (Some(product), _) => Ok(product),
            _ if self.output == Path::new("-") => Ok(Product::Assembly),
            (_, extension) => clap::ValueEnum::from_str(extension, false).map_err(|_| {
                Failure::new("name the output .s, .o or .hsaco, or give its kind with --emit")
            }),
        }
    }

    fn cpu(&self) -> &str {
        self.options.target.mcpu.as_deref().unwrap_or_default()
    }

    fn tool(&self, tool: Tool) -> Result<Command, Failure> {
        tool.command(self.llvm_bin.as_deref())
    }

    /// What both runs of llc share. Where GlobalISel fails, it marks the function and goes on.
    fn llc(&self) -> Result<Command, Failure> {
        // With true16, GlobalISel gives up on most 16-bit code.
        let features =
            [&self.options.target.mattr[..], &["-real-true16".into()]].concat().join(",");
        let mut llc = self.tool(Tool::Llc)?;
        llc.args([format!("-mcpu={}", self.cpu()), format!("-mattr={features}")]);
        llc.args(["-global-isel", "-global-isel-abort=0", "-o", "-"]);
        Ok(llc)
    }

    /// It stops before LLVM's bank assignment, which refuses or crashes on some functions.
    fn generic_mir(&self) -> Result<Input, Failure> {
        let mut llc = self.llc()?;
        llc.args(["-stop-before=regbankselect", "-pass-remarks-missed=gisel"]);
        let mir = String::from_utf8(run(&mut llc, &self.ir()?)?).map_err(Failure::new)?;
        let saved = self.save("generic.mir", &mir)?;
        let name = saved.map_or(format!("<the MIR of {}>", self.input.display()), |path| {
            path.display().to_string()
        });
        Ok(Input::new(name, mir))
    }

    /// The input as IR in which everything has a name. MIR finds its functions by theirs, and
    /// LLVM's stack colouring can crash on MIR whose allocas have none.
    fn ir(&self) -> Result<Vec<u8>, Failure> {
        let (name, target) = (self.input.display(), &self.options.target);
        let unreadable = |error| Failure::new(format!("cannot read {name}: {error}"));
        let triple = target.mtriple.as_deref().unwrap_or(DEFAULT_TRIPLE);
        let source = match &*extension(&self.input) {
            "ll" | "bc" => fs::read(&self.input).map_err(unreadable)?,
            "cl" => {
                fs::metadata(&self.input).map_err(unreadable)?;
                let mut clang = self.tool(Tool::Clang)?;
                self.opencl.configure(&mut clang, triple, self.cpu(), &target.mattr)?;
                run(clang.arg(as_argument(&self.input)), &[])?
            }
            "mir" => return Err(Failure::new(format!("{name} is MIR; `isel select` takes that"))),
            _ => return Err(Failure::new(format!("{name} is not named .cl, .ll or .bc"))),
        };
        let named = |triple: Option<&str>| {
            let mut opt = self.tool(Tool::Opt)?;
            opt.args(["-passes=name-anon-globals,function(instnamer)", "-S"]);
            run(opt.args(triple.map(|triple| format!("-mtriple={triple}"))), &source)
        };
        let ir = named(target.mtriple.as_deref())?;
        let own =
            ir.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(b"target triple = "));
        match own.map(String::from_utf8_lossy) {
            None => named(Some(triple)),
            Some(own) if own.starts_with("\"amdgcn") => Ok(ir),
            Some(own) => Err(Failure::new(format!("{name} is for {own}; make it for {triple}"))),
        }
    }

    /// Refuses what would make LLVM crash, or label code with the wrong CPU.
    fn check_machine(&self, module: &Module, product: Product) -> Result<(), Failure> {
        let name = self.input.display();
        let cpus = module.ir.functions().filter_map(|function| function.attribute("target-cpu"));
        if let Some(cpu) = cpus.filter(|&cpu| !cpu.is_empty() && cpu != self.cpu()).min() {
            return Err(Failure::new(format!(
                "{name} has functions with \"target-cpu\"=\"{cpu}\", but --mcpu is {}",
                self.cpu()
            )));
        }
        let triple = module.ir.triple().map_or("", |(triple, _)| triple);
        let is_entry = |function: IrFunction| {
            function.calling_convention("amdgpu_").is_some_and(|convention| {
                convention.starts_with("amdgpu_")
                    && !convention.contains("gfx")
                    && !convention.contains("chain")
            })
        };
        let problem = match product {
            Product::CodeObject if !triple.contains("amdhsa") => "a .hsaco is for amdhsa",
            Product::Object
                if triple.contains("amdpal") && !module.ir.functions().any(is_entry) =>
            {
                "LLVM makes no object file for that without a shader"
            }
            _ => return Ok(()),
        };
        Err(Failure::new(format!(
            "{name} is for {triple}, and {problem}; pass --mtriple {DEFAULT_TRIPLE}, or write a .s"
        )))
    }

    fn save(&self, name: &str, text: &str) -> Result<Option<PathBuf>, Failure> {
        let Some(directory) = &self.save_temps else { return Ok(None) };
        fs::create_dir_all(directory).map_err(|error| {
            Failure::new(format!("cannot make {}: {error}", directory.display()))
        })?;
        let path = directory.join(name);
        write_output(&path, &[text]).map(|()| Some(path))
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The selected file. A function that is still generic is marked as GlobalISel marks those that it
/// gives up on, and SelectionDAG then selects it from its IR.
fn with_fallbacks(Selected { mut documents, errors, .. }: Selected) -> Result<String, Failure> {
    let mut errors = errors.iter();
    for text in documents.iter_mut().skip(1) {
        let Some(error) = errors.as_slice().first() else { break };
        let module = Module::parse(text).map_err(Failure::new)?;
        let Some(document) = module.documents.first() else { continue };
        let header = document.header().map_err(Failure::new)?;
        if !header.get("selected").flag_or(false).map_err(Failure::new)? {
            Failure::warning(format!("`{}` is left to LLVM", header.name()), error).print();
            errors.next();
            // A JSON string is a YAML one.
            let name = serde_json::Value::from(header.name());
            *text = format!("---\nname: {name}\nfailedISel: true\n...\n");
        }
    }
    Ok(documents.concat())
}
