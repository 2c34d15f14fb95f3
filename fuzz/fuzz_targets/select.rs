//! No text makes the selector panic, and what it writes can be read and selected again.

#![no_main]

use std::sync::LazyLock;

use isel::Driver;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static DRIVERS: LazyLock<[Driver; 3]> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    ["gfx900", "gfx1100", "gfx1200"].map(|cpu| Driver::new(isel::pipeline()).with_cpu(cpu).unwrap())
});

fuzz_target!(|text: &str| {
    // The first line can be a comment that names the CPU.
    let first = text.lines().next().unwrap_or_default();
    let driver = &DRIVERS[["gfx1100", "gfx1200"]
        .iter()
        .position(|cpu| first.contains(cpu))
        .map_or(0, |index| index + 1)];
    if let Ok(selected) = driver.select(text)
        && selected.contains("\nbody:")
        && let Err(error) = driver.select(&selected)
    {
        panic!("{error}, in what was written:\n{selected}");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| random.u8(..4) != 0);
    match text.and_then(|text| mutate_body(text, &mut random)) {
        Some(text) if text.len() <= max_size => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => fuzzer_mutate(data, size, max_size),
    }
});

/// What a word can be exchanged for, beside the others of its kind in the same text.
const WORDS: &str = "s1 s8 s16 s24 s32 s64 s96 s128 s2048 s32768 p0 p1 p3 p4 p5 p6 p7 p8 p200 \
                     sgpr vgpr vcc agpr sreg_32 sreg_64 vgpr_32 vreg_64 $scc $vcc $exec $m0 $noreg \
                     0 1 2 3 16 31 32 33 64 255 4096 65536 2147483648 9223372036854775807 \
                     -1 -2147483648 -9223372036854775808";

/// Moves, copies or drops a line, or exchanges a word for one of its kind.
fn mutate_body(text: &str, random: &mut fastrand::Rng) -> Option<String> {
    let (header, body) = text.split_once("\nbody:")?;
    let mut lines: Vec<_> = body.lines().map(String::from).collect();
    let [at, other] = [random.choice(1..lines.len())?, random.choice(1..lines.len())?];
    match random.u8(..12) {
        0 => drop(lines.remove(at)),
        1 => lines.swap(at, other),
        2 => lines.insert(at, lines[other].clone()),
        _ => {
            let old = random.choice(words(&lines[at]).collect::<Vec<_>>())?;
            let opcodes = OPCODES.iter().copied().filter(|_| old.starts_with("G_"));
            let known = words(body).chain(words(WORDS)).chain(opcodes);
            let new =
                random.choice(known.filter(|word| kind(word) == kind(old)).collect::<Vec<_>>())?;
            if kind(old) == 's' && random.u8(..4) == 0 {
                return Some(format!("{header}\nbody:{}", body.replace(old, new)));
            }
            let start = old.as_ptr().addr() - lines[at].as_ptr().addr();
            lines[at] = [&lines[at][..start], new, &lines[at][start + old.len()..]].concat();
        }
    }
    Some(format!("{header}\nbody:{}\n", lines.join("\n")))
}

static OPCODES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let selector = DRIVERS[0].selector("gfx900", "").unwrap();
    let subtarget = selector.subtarget();
    let names = subtarget.opcodes().map(|opcode| subtarget.def(opcode).name);
    names.filter(|name| name.starts_with("G_")).collect()
});

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"%$_-.".contains(c))
        .filter(|word| !word.is_empty())
}

/// Numbers, types, opcodes, other words, and registers by their sigil.
fn kind(word: &str) -> char {
    match word.as_bytes() {
        [b'-' | b'0'..=b'9', ..] => '0',
        [b's' | b'p', b'0'..=b'9', ..] => 's',
        [b'A'..=b'Z', ..] => 'A',
        [b'a'..=b'z', ..] => 'a',
        _ => word.chars().next().unwrap_or_default(),
    }
}
