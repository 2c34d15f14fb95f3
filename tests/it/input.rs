//! Files as people save and type them, wrong files, and files past the limits.

use std::fs;

use isel::text::{Module, limits};

use crate::command::{MIX, Ran, assert_has, isel, mix_with, run_on};

const SELECT: &str = "select --mcpu gfx906";
const TYPED: &str = include_str!("../cases/typed/no-ir-section.mir");

/// The instructions of the selected functions.
#[track_caller]
fn code(text: &str) -> Vec<String> {
    let selected = run_on(text, SELECT).output();
    let bodies = selected.split("\nbody:").skip(1).map(|rest| rest.split("\n...").next().unwrap());
    bodies.map(String::from).collect()
}

#[test]
fn ordinary_variants_give_the_same_code() {
    let indented = |text: &str| {
        let indent = |line: &str| if line.starts_with(['-', '.']) { "" } else { "   " };
        text.lines().map(|line| format!("{}{line}\n", indent(line))).collect()
    };
    type Change<'a> = &'a dyn Fn(&str) -> String;
    let variants: [(&str, Change); 13] = [
        ("CRLF", &|text| text.replace('\n', "\r\n")),
        ("mixed line ends", &|text| text.replacen('\n', "\r\n", 13)),
        ("byte-order mark", &|text| format!("\u{feff}{text}")),
        ("no final newline", &|text| text.trim_end().into()),
        ("blank lines", &|text| text.replace('\n', "\n\n")),
        ("trailing blanks", &|text| text.replace('\n', " \n")),
        ("indentation", &indented),
        ("comments", &|text| {
            text.replace(": true\n", ": true # größe\n# x\n").replace("$vgpr1\n", "$vgpr1 ; 大\n")
        }),
        ("a directive", &|text| format!("%YAML 1.2\n{text}")),
        ("quoted keys", &|text| text.replace("legalized:", "\"legalized\":")),
        ("block lists", &|text| {
            text.replace("  - { id: 0, class: sgpr }", "- class: sgpr\n  id: 0")
        }),
        ("integer types", &|text| text.replace("(s32)", "(i32)").replace("(s16)", "(i16)")),
        ("float types", &|text| {
            text.replace("(s32) = G_F", "(f32) = G_F").replace("(s16)", "(f16)")
        }),
    ];
    for clean in [MIX, TYPED] {
        let expected = code(clean);
        assert_has(&expected[0], &["V_FMA_MIX_F32"]);
        for (name, vary) in variants {
            assert_eq!(code(&vary(clean)), expected, "{name}");
        }
    }
}

#[test]
fn keys_come_in_any_order() {
    let (header, body) = MIX.split_once("---\n").unwrap().1.split_once("body:").unwrap();
    let body = body.trim_end_matches("...\n");
    assert_eq!(code(&format!("body:{body}{header}")), code(MIX));
}

#[test]
fn wrong_files_get_their_cause() {
    let before = |piece| MIX[..MIX.find(piece).unwrap()].to_string();
    let with_ir = |ir: &str, rest: &str| format!("--- |\n  {ir}\n...\n{rest}");
    let defined = "define void @scale_high_half() { ret void }";
    let rows: &[(String, &[&str])] = &[
        (String::new(), &["the file is empty", "llc -global-isel"]),
        ("define void @f() {\n  ret void\n}\n".into(), &["LLVM IR, not MIR", "isel compile"]),
        ("kernel void f() {}\n".into(), &["is this MIR?"]),
        (mix_with("legalized: true\n", ""), &["not legalized", "-stop-before=regbankselect"]),
        (
            mix_with("G_LSHR", "G_SDIV"),
            &["cannot select G_SDIV", "legalized for gfx906?", "in.mir:16:5"],
        ),
        (mix_with("G_FNEG", "G_FNEGG"), &["cannot select G_FNEGG", "no opcode or intrinsic"]),
        (mix_with("legalized", "failedISel"), &["gave up on `scale_high_half`"]),
        (with_ir("target triple = \"x86_64--\"", MIX), &["is for x86_64", "-mtriple=amdgcn"]),
        (mix_with("$vgpr1", "$edi"), &["no register `$edi`", "another target?"]),
        (
            mix_with("%scale, %bias", "%scale, %bais"),
            &["`%bais` is used but never defined", "in.mir:20:43"],
        ),
        (mix_with("G_FMA %negated", "G_FMA %half"), &["mismatched types", "`%half` is s16"]),
        (mix_with(", %bias\n", "\n"), &["G_FMA has 1 result(s) and takes"]),
        (mix_with("i32 16", "i32 4294967312"), &["does not fit in 32 bits"]),
        (mix_with("input-denormals", "input-denormal"), &["`mode` takes the keys"]),
        (MIX.replace("...\n", "") + "name: next\n", &["stands twice", "`---`"]),
        (before("body:"), &["no `body:`", "truncated?"]),
        (before("    $vgpr0 = COPY"), &["stops short of a return", "truncated?"]),
        (with_ir(defined, &before("    SI_RETURN")), &["stops short of a return"]),
        (with_ir(defined, &before("%scale, %bias")), &["expected an operand", "truncated?"]),
        (with_ir(defined, ""), &["ends before its first function"]),
        (mix_with("    %", "\t%"), &["spaces, not tabs"]),
        (mix_with("%wide:_(s32) =", "%wide:_(s32)\u{a0}="), &["no-break space"]),
        (mix_with("\n", "\r"), &["lone CR"]),
        (mix_with("    %wide", "    # widen\n    %wide"), &["a comment starts with `;`"]),
    ];
    for (text, phrases) in rows {
        run_on(text, SELECT).assert_refused(phrases);
    }
    run_on(b"BC\xC0\xDE", SELECT).assert_refused(&["bitcode", "isel compile"]);
    run_on(b"\xFF\xFEn\0", SELECT).assert_refused(&["save the file as UTF-8"]);
    run_on(MIX, "select --mcpu gfx9o6").assert_refused(&["the nearest known one is `gfx906`"]);
    run_on(MIX, "select").assert_refused(&["name a CPU with `--mcpu`"]);
    Ran::of(&mut isel(".", "select absent.mir")).assert_refused(&["cannot read absent.mir"]);
}

#[test]
fn a_whole_function_needs_no_return() {
    let stores = mix_with("    SI_RETURN implicit $vgpr0\n...\n", "");
    let dead = MIX[..MIX.find("    $vgpr0 = COPY").unwrap()].to_string() + "...\n";
    assert_has(&code(&stores)[0], &["V_FMA_MIX_F32"]);
    assert_eq!(code(&dead).len(), 1);
}

#[test]
fn each_limit_is_named_where_it_is_passed() {
    let with_key = |yaml: String| mix_with("legalized:", &format!("{yaml}\nlegalized:"));
    let laughs = (1..20).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)));
    let rows = [
        (mix_with("%sum", "%4000000000"), limits::NUMBER as usize),
        (mix_with("bb.0", "bb.4000000000"), limits::NUMBER as usize),
        (with_key("stack: [{ id: 4000000000 }]".into()), limits::NUMBER as usize),
        (mix_with("(s16)", "(s999999999)"), limits::TYPE_BITS as usize),
        (mix_with("(s16)", "(<70000 x s16>)"), limits::LANES as usize),
        (mix_with("(s16)", "(p70000)"), limits::ADDRESS_SPACE as usize),
        (mix_with("SI_RETURN ", &format!("SI_RETURN {}", "0, ".repeat(70_000))), limits::OPERANDS),
        (with_key(format!("x:\n {}", "- ".repeat(100_000))), limits::NESTING),
        (with_key((0..1000).map(|n| format!("k{n}: 0\n")).collect()), limits::KEYS),
        (with_key(format!("a0: &a0 x\n{}", laughs.collect::<String>())), limits::ALIAS_BYTES),
    ];
    for (text, limit) in rows {
        run_on(text, SELECT).assert_refused(&[&format!("at most {limit}")]);
    }
    let highest = mix_with("%sum", &format!("%{}", limits::NUMBER));
    assert_has(&code(&highest)[0], &["%1000000000:vgpr_32 = "]);

    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(limits::FILE_BYTES as u64 + 1).unwrap();
    Ran::of(isel(".", SELECT).arg(sparse.path())).assert_refused(&["at most 2147483648 bytes"]);
}

#[test]
fn names_stay_text_in_yaml_and_json() {
    let names =
        ["größe 大", "a: b # c", "it's \"x\" \\", "x\n...\n---\nname: y", "*a", "~", "\u{1b}[0m"];
    for name in names {
        let text = mix_with("scale_high_half", &serde_json::to_string(name).unwrap());
        // This CPU has the name written into an IR section too.
        let selected = run_on(&text, "select --mcpu gfx1100").output();
        let module = Module::parse(&selected).unwrap();
        assert_eq!(module.documents.len(), 1);
        assert_eq!(module.documents[0].header().unwrap().name(), name);
        assert!(module.ir.function(name).is_some(), "{selected}");

        let report = run_on(&text, "explain --mcpu gfx906 --json").output();
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&report).unwrap()[0]["function"],
            name
        );
    }
}

#[test]
fn a_failed_run_leaves_the_output_as_it_was() {
    let directory = tempfile::tempdir().unwrap();
    let file = |name| directory.path().join(name);
    let broken = mix_with("G_LSHR", "G_SDIV").replace("scale_high_half", "broken");
    fs::write(file("in.mir"), format!("{MIX}{broken}")).unwrap();
    fs::write(file("old.mir"), "precious").unwrap();
    for output in ["old.mir", "new.mir"] {
        Ran::of(isel(&directory, SELECT).args(["in.mir", "-o", output]))
            .assert_refused(&["`broken`"]);
    }
    assert_eq!(fs::read_to_string(file("old.mir")).unwrap(), "precious");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 2);

    Ran::of(isel(&directory, SELECT).args(["in.mir", "-o", "old.mir", "--keep-going"]))
        .assert_refused(&["`broken`"]);
    assert_has(&fs::read_to_string(file("old.mir")).unwrap(), &["V_FMA_MIX_F32", "G_SDIV"]);
}

/// The system stops the process in the middle of its writing, where the file passes 512 bytes.
#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_the_output_as_it_was() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("in.mir"), TYPED).unwrap();
    fs::write(directory.path().join("out.mir"), "precious").unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -f 1; exec \"$0\" select --mcpu gfx906 in.mir -o out.mir"]);
    let ran = Ran::of(shell.arg(env!("CARGO_BIN_EXE_isel")).current_dir(&directory));
    assert_ne!(ran.status, Some(0));
    assert_eq!(fs::read_to_string(directory.path().join("out.mir")).unwrap(), "precious");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_written_through() {
    let directory = tempfile::tempdir().unwrap();
    let file = |name| directory.path().join(name);
    fs::write(file("in.mir"), MIX).unwrap();
    std::os::unix::fs::symlink("in.mir", file("link.mir")).unwrap();
    Ran::of(isel(&directory, SELECT).args(["in.mir", "-o", "link.mir"])).output();
    assert!(file("link.mir").is_symlink());
    assert_has(&fs::read_to_string(file("in.mir")).unwrap(), &["V_FMA_MIX_F32"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for subcommand in ["select --time-passes", "explain", "rules", "check"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let line = format!("{subcommand} --mcpu gfx906 examples/mix.mir");
        let mut command = isel(env!("CARGO_MANIFEST_DIR"), &line);
        command.env("RUST_LOG", "debug").stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(0), "{subcommand}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn simplified_mir_and_debug_info_give_the_same_code() {
    let directory = tempfile::tempdir().unwrap();
    let llvm = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let mut command = std::process::Command::new(words[0]);
        Ran::of(command.args(&words[1..]).current_dir(&directory)).output()
    };
    fs::write(directory.path().join("plain.ll"), include_str!("../cases/mix.ll")).unwrap();
    llvm("opt-22 -passes=debugify -S plain.ll -o debug.ll");
    let opcodes = |options: &str| {
        let mir = llvm(&format!(
            "llc-22 -mcpu=gfx906 -global-isel -stop-before=regbankselect {options} -o -"
        ));
        let code = code(&mir).concat();
        let is_opcode = |word: &&str| word.starts_with("V_") || word.starts_with("S_");
        code.split_whitespace().filter(is_opcode).map(String::from).collect::<Vec<_>>()
    };
    let expected = opcodes("plain.ll");
    assert!(expected.len() > 40);
    assert_eq!(opcodes("plain.ll -simplify-mir"), expected);
    assert_eq!(opcodes("debug.ll"), expected);
}
