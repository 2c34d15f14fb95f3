//! `isel compile`, from source to a code object.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::command::{Ran, assert_has, isel};

const KERNEL: &str = "
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void scale(global float *out, global const half *in, float factor) {
    size_t i = get_global_id(0);
    out[i] = __builtin_fmaf(in[i], factor, out[i]) + BIAS;
}";

/// It has no triple, and neither its function nor its allocas have names.
const UNNAMED: &str = "
define i32 @0(i32 %0) {
  %2 = alloca [64 x i32], addrspace(5)
  %3 = alloca [64 x i32], addrspace(5)
  call void @llvm.lifetime.start(ptr addrspace(5) %2)
  store volatile i32 %0, ptr addrspace(5) %2
  call void @llvm.lifetime.end(ptr addrspace(5) %2)
  call void @llvm.lifetime.start(ptr addrspace(5) %3)
  %4 = load volatile i32, ptr addrspace(5) %3
  call void @llvm.lifetime.end(ptr addrspace(5) %3)
  fence syncscope(\"workgroup\") release, !mmra !0
  ret i32 %4
}
!0 = !{!\"amdgpu-synchronize-as\", !\"local\"}
";

/// LLVM's GlobalISel gives up on the first, and this selector on the second.
const PARTLY_SELECTABLE: &str = r#"
define bfloat @root(bfloat %x) {
  %r = call bfloat @llvm.sqrt.bf16(bfloat %x)
  ret bfloat %r
}
define float @"an image"(<8 x i32> inreg %image, i32 %x) {
  %r = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}
define float @mix(half %a, float %b) {
  %wide = fpext half %a to float
  %r = call float @llvm.fma.f32(float %wide, float %b, float %b)
  ret float %r
}
"#;

fn directory_with(name: &str, text: &str) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join(name), text).unwrap();
    directory
}

fn compile(directory: &TempDir, line: &str) -> Ran {
    Ran::of(&mut isel(directory, &format!("compile {line}")))
}

fn llvm(directory: &TempDir, tool: &str, arguments: &[&str]) -> String {
    Ran::of(Command::new(tool).args(arguments).current_dir(directory)).output()
}

#[test]
fn a_missing_tool_is_named_with_its_package() {
    let directory = directory_with("k.ll", "");
    compile(&directory, "k.ll --mcpu gfx906 --llvm-bin .").assert_refused(&[
        "no llc-22 or llc in .",
        "apt install llvm-22",
        "--llvm-bin",
    ]);
    let mut command = isel(&directory, "compile k.ll --mcpu gfx906 -o k.hsaco");
    Ran::of(command.env("PATH", directory.path()).env_remove("ISEL_LLVM_BIN"))
        .assert_refused(&["on the PATH", "apt install lld-22"]);
    compile(&directory, "k.ll --mcpu gfx906 -o k.exe").assert_refused(&[".s, .o or .hsaco"]);
}

#[cfg(unix)]
#[test]
fn a_tool_of_another_version_is_refused() {
    // A child writes it: a file that this process had open for writing could not yet be run.
    let directory = directory_with("script", "#!/bin/sh\necho 'Debian LLVM version 14.0.6'\n");
    Ran::of(Command::new("install").args(["script", "llc"]).current_dir(&directory)).output();
    let mut command = isel(&directory, "compile k.ll --mcpu gfx906");
    Ran::of(command.env("ISEL_LLVM_BIN", directory.path()))
        .assert_refused(&["llc is from LLVM 14, but isel needs 22"]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn opencl_becomes_a_code_object() {
    let directory = directory_with("-k $(x) @y.cl", KERNEL);
    for machine in ["gfx906", "gfx1100", "gfx1100 --mattr +wavefrontsize64"] {
        let mut command = isel(&directory, &format!("compile -o k.hsaco --mcpu {machine}"));
        Ran::of(command.args(["./-k $(x) @y.cl", "--", "-DBIAS=2.0f"])).output();
        assert_has(
            &llvm(&directory, "llvm-objdump-22", &["-d", "k.hsaco"]),
            &["<scale>:", "v_fma_mix_f32"],
        );
        let notes = llvm(&directory, "llvm-readelf-22", &["-h", "--notes", "k.hsaco"]);
        let wave = if machine == "gfx1100" { 32 } else { 64 };
        assert_has(&notes, &["DYN", "scale.kd", &format!(".wavefront_size: {wave}")]);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn text_and_bitcode_without_names_or_a_triple_compile_alike() {
    let directory = directory_with("k.ll", UNNAMED);
    llvm(&directory, "llvm-as-22", &["k.ll"]);
    let instructions = |input: &str| {
        compile(&directory, &format!("{input} --mcpu gfx1030 -o k.o --save-temps temps")).output();
        let listing = llvm(&directory, "llvm-objdump-22", &["-d", "k.o"]);
        listing.lines().filter(|line| line.starts_with('\t')).collect::<String>()
    };
    assert_has(&instructions("k.ll"), &["buffer_store_dword", "s_setpc_b64"]);
    assert_eq!(instructions("k.bc"), instructions("k.ll"));
    Ran::of(&mut isel(&directory, "explain temps/generic.mir")).output();
}

#[test]
#[ignore = "needs LLVM 22"]
fn what_cannot_be_selected_is_named_and_on_request_left_to_llvm() {
    let directory = directory_with("k.ll", PARTLY_SELECTABLE);
    compile(&directory, "k.ll --mcpu gfx906 -o k.s").assert_refused(&[
        "`root`",
        "`an image`",
        "--fallback",
    ]);
    assert!(!directory.path().join("k.s").exists());

    let ran = compile(&directory, "k.ll --mcpu gfx906 --fallback");
    assert_has(&ran.err, &["`root` is left to LLVM", "`an image` is left to LLVM"]);
    assert!(!ran.err.contains("`mix`"), "{}", ran.err);
    assert_has(&ran.output(), &["v_sqrt_f32", "image_load", "v_fma_mix_f32"]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn code_for_another_machine_is_refused() {
    let function = "define void @f() #0 { ret void }\nattributes #0 = { nounwind";
    for (ir, output, phrase) in [
        ("target triple = \"x86_64-unknown-linux-gnu\"", "k.s", "is for \"x86_64"),
        ("target triple = \"amdgcn-amd-amdpal\"", "k.o", "without a shader"),
        ("target triple = \"amdgcn-mesa-mesa3d\"", "k.hsaco", "a .hsaco is for amdhsa"),
        ("define void @g() \"target-cpu\"=\"gfx900\" { ret void }", "k.s", "but --mcpu is gfx906"),
        ("this is no IR", "k.s", "opt-22 failed"),
    ] {
        let directory = directory_with("k.ll", &format!("{ir}\n{function} }}\n"));
        compile(&directory, &format!("k.ll --mcpu gfx906 -o {output}")).assert_refused(&[phrase]);
    }
}
