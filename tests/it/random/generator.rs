//! Random legalized functions as text: trees of operations, under branches and loops.

use std::fmt::Write;

use fastrand::Rng;
use isel_core::isa::Subtarget;

use super::operations::operations;

/// What a value is meant as, and its type.
const KINDS: [(&str, &str); 10] = [
    ("i32", "s32"),
    ("f32", "s32"),
    ("i16", "s16"),
    ("f16", "s16"),
    ("i64", "s64"),
    ("f64", "s64"),
    ("pair", "<2 x s16>"),
    ("halves", "<2 x s16>"),
    ("bool", "s1"),
    ("global", "p1"),
];
const INTEGERS: [i64; 20] = [
    0, 0, 1, 1, -1, -1, 2, 8, 16, 31, 64, 65, -16, 0xff, 0xff, 0xff00, 0xffff, -0x10000, 0xffffff,
    0x7fffffff,
];
const FLOATS: [f64; 10] = [0.0, 0.0, -0.0, 1.0, 1.0, -1.0, 0.5, 2.0, -4.0, 255.0];
/// What the pseudos of divergent control flow do besides.
const SWITCHES_LANES: &str = "implicit-def $exec, implicit-def $scc, implicit $exec";
const MAX_NESTING: u32 = 2;

#[derive(Clone, Copy)]
struct Value {
    reg: u32,
    kind: &'static str,
    is_uniform: bool,
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "%{}", self.reg)
    }
}

fn named(word: &str) -> Option<(&'static str, &'static str)> {
    KINDS.into_iter().find(|kind| kind.0 == word)
}

fn type_of(kind: &str) -> &'static str {
    named(kind).unwrap().1
}

/// The kind of value that an operation gives.
fn kind_of(operation: &str) -> &str {
    operation.rsplit(';').next().unwrap().split_whitespace().next().unwrap()
}

pub struct Generator {
    rng: Rng,
    operations: Vec<String>,
    lanes: u32,
    text: String,
    regs: u32,
    blocks: u32,
    block: u32,
    /// The values that may be used here.
    values: Vec<Value>,
    /// Whether the tree at hand may use only uniform values.
    needs_uniform: bool,
    /// The lane's own piece of global memory.
    own: u32,
}

impl Generator {
    pub fn function(subtarget: &Subtarget, seed: u64) -> String {
        let mut it = Self {
            rng: Rng::with_seed(seed),
            operations: operations(subtarget),
            lanes: subtarget.lanes(),
            text: "bb.0:\n".into(),
            regs: 0,
            blocks: 1,
            block: 0,
            values: Vec::new(),
            needs_uniform: false,
            own: 0,
        };
        it.inputs();
        it.statements(0);
        for index in 0..3 {
            let result = it.word();
            it.line(format!("$vgpr{index} = COPY {result}"));
        }
        it.line("SI_RETURN implicit $vgpr0, implicit $vgpr1, implicit $vgpr2".into());
        it.text
    }

    fn line(&mut self, text: String) {
        writeln!(self.text, "  {text}").unwrap();
    }

    fn fresh(&mut self, kind: &'static str, is_uniform: bool) -> Value {
        self.regs += 1;
        Value { reg: self.regs - 1, kind, is_uniform }
    }

    fn define(&mut self, kind: &'static str, is_uniform: bool, text: String) -> Value {
        let value = self.fresh(kind, is_uniform);
        self.line(format!("{value}:_({}) = {text}", type_of(kind)));
        value
    }

    fn inputs(&mut self) {
        for (file, first, is_uniform) in [("vgpr", 0, false), ("sgpr", 4, true)] {
            let [a, b, c] = [("i32", 0), ("i32", 1), ("f32", 2)].map(|(kind, index)| {
                self.define(kind, is_uniform, format!("COPY ${file}{}", first + index))
            });
            self.values.extend([a, b, c]);
            for (kind, text) in [
                ("i16", format!("G_TRUNC {a}")),
                ("f16", format!("G_TRUNC {c}")),
                ("i64", format!("G_MERGE_VALUES {a}, {b}")),
                ("f64", format!("G_MERGE_VALUES {b}, {c}")),
                ("pair", format!("G_BITCAST {b}")),
                ("halves", format!("G_BITCAST {c}")),
                ("bool", format!("G_ICMP intpred(slt), {a}, {b}")),
            ] {
                let value = self.define(kind, is_uniform, text);
                self.values.push(value);
            }
        }
        let address = self.integer("i64", 1 << 40);
        let shared = self.define("global", true, format!("G_INTTOPTR {address}"));
        let (all, mut lane) = (self.integer("i32", -1), self.integer("i32", 0));
        for half in ["lo", "hi"] {
            let text = format!("G_INTRINSIC intrinsic(@llvm.amdgcn.mbcnt.{half}), {all}, {lane}");
            lane = self.define("i32", false, text);
        }
        let (twelve, high) = (self.integer("i32", 12), self.integer("i32", 1 << 12));
        let low = self.define("i32", false, format!("G_SHL {lane}, {twelve}"));
        let own = self.define("global", false, format!("G_MERGE_VALUES {low}, {high}"));
        self.values.extend([shared, own, lane]);
        self.own = own.reg;
    }

    fn integer(&mut self, kind: &'static str, number: i64) -> Value {
        let bits: u32 = type_of(kind)[1..].parse().unwrap();
        let number = number << (64 - bits) >> (64 - bits);
        self.define(kind, true, format!("G_CONSTANT i{bits} {number}"))
    }

    fn constant(&mut self, kind: &'static str) -> Option<Value> {
        let integer = match self.rng.u8(..6) {
            0 => self.rng.i64(..),
            _ => self.rng.choice(INTEGERS)?,
        };
        let float = self.rng.choice(FLOATS)?;
        Some(match kind {
            "i16" | "i32" | "i64" => self.integer(kind, integer),
            "bool" => self.define(kind, true, format!("G_CONSTANT i1 {}", integer & 1 == 1)),
            "f16" => self.define(kind, true, format!("G_FCONSTANT half {float:?}")),
            "f32" => self.define(kind, true, format!("G_FCONSTANT float {float:?}")),
            "f64" => self.define(kind, true, format!("G_FCONSTANT double {float:?}")),
            "pair" | "halves" => {
                let halves = [integer & 0xffff, 0x3c00, 0x8000, 0x4000, 0];
                let [low, high] = [(); 2].map(|()| halves[self.rng.usize(..halves.len())]);
                let word = self.integer("i32", high << 16 | low);
                self.define(kind, true, format!("G_BITCAST {word}"))
            }
            _ => return None,
        })
    }

    /// A value that there is already, a constant, or a tree of at most `depth` new operations.
    fn value(&mut self, kind: &'static str, depth: u32) -> Value {
        let choice = self.rng.u8(..10);
        if let Some(constant) = (choice < 2).then(|| self.constant(kind)).flatten() {
            return constant;
        }
        if depth == 0 || choice < 4 {
            let fits = |it: &&Value| it.kind == kind && (it.is_uniform || !self.needs_uniform);
            let choices: Vec<_> = self.values.iter().filter(fits).copied().collect();
            return self.rng.choice(choices).unwrap();
        }
        let choices: Vec<_> = self.operations.iter().filter(|it| kind_of(it) == kind).collect();
        let operation = self.rng.choice(choices).unwrap().clone();
        let mut results = Vec::new();
        for instruction in operation.split(';') {
            results.push(self.instruction(instruction, &results, depth - 1));
        }
        let value = results[results.len() - 1][0];
        if self.rng.u8(..3) == 0 {
            self.values.push(value);
        }
        value
    }

    fn instruction(&mut self, template: &str, earlier: &[Vec<Value>], depth: u32) -> Vec<Value> {
        let kinds: Vec<_> = template.split_whitespace().map_while(named).collect();
        let (mut text, mut is_uniform) = (String::new(), true);
        for word in template.split_whitespace().skip(kinds.len()) {
            let (word, comma) = word.strip_suffix(',').map_or((word, ""), |word| (word, ","));
            let word = self.rng.choice(word.split('|').collect::<Vec<_>>()).unwrap();
            let operand = self.operand(word, earlier, depth);
            is_uniform &= operand.is_none_or(|value| value.is_uniform);
            let word = operand.map_or(word.into(), |value| value.to_string());
            write!(text, " {word}{comma}").unwrap();
        }
        let results: Vec<_> = kinds.iter().map(|kind| self.fresh(kind.0, is_uniform)).collect();
        let names: Vec<_> =
            results.iter().map(|it| format!("{it}:_({})", type_of(it.kind))).collect();
        self.line(format!("{} ={text}", names.join(", ")));
        results
    }

    fn operand(&mut self, word: &str, earlier: &[Vec<Value>], depth: u32) -> Option<Value> {
        let (sign, rest) = word.split_at(1);
        let amount = if rest == "16" { "i16" } else { "i32" };
        Some(match sign {
            "$" => self.value(named(rest)?.0, depth),
            "^" => earlier[rest[..1].parse::<usize>().ok()?][rest.len() - 1],
            "#" => {
                let (bits, step) = (rest.parse::<i64>().ok()?, self.rng.choice([1, 8])?);
                let number = self.rng.i64(0..bits) / step * step;
                self.integer(amount, number)
            }
            "?" => {
                let any = self.value(amount, depth);
                let mask = self.integer(amount, rest.parse::<i64>().ok()? - 1);
                self.define(amount, any.is_uniform, format!("G_AND {any}, {mask}"))
            }
            _ => return None,
        })
    }

    fn tree(&mut self, kind: &'static str, needs_uniform: bool) -> Value {
        self.needs_uniform = needs_uniform;
        let depth = self.rng.u32(1..4);
        self.value(kind, depth)
    }

    fn any_tree(&mut self) -> Value {
        let (kind, needs_uniform) = (self.rng.choice(KINDS).unwrap().0, self.rng.u8(..4) == 0);
        self.tree(kind, needs_uniform)
    }

    /// 32 bits that depend on a value of any kind.
    fn word(&mut self) -> Value {
        let value = match self.rng.bool() {
            true => self.any_tree(),
            false => self.values[self.values.len() - 1 - self.rng.usize(..4)],
        };
        self.as_word(value)
    }

    fn as_word(&mut self, value: Value) -> Value {
        let opcode = match type_of(value.kind) {
            "s1" | "s16" => "G_ZEXT",
            "<2 x s16>" => "G_BITCAST",
            "s32" => return value,
            _ => {
                let [low, high] = [(); 2].map(|()| self.fresh("i32", value.is_uniform));
                self.line(format!("{low}:_(s32), {high}:_(s32) = G_UNMERGE_VALUES {value}"));
                return if self.rng.bool() { low } else { high };
            }
        };
        self.define("i32", value.is_uniform, format!("{opcode} {value}"))
    }

    fn statements(&mut self, nesting: u32) {
        for _ in 0..self.rng.u32(1..5 - nesting) {
            let is_uniform = self.rng.u8(..3) == 0;
            match self.rng.u8(..6) {
                0 | 1 if nesting < MAX_NESTING => self.choice(nesting + 1, is_uniform),
                2 if nesting < MAX_NESTING => self.repetition(nesting + 1, is_uniform),
                _ => {
                    let value = self.any_tree();
                    self.values.push(value);
                }
            }
            self.store();
        }
    }

    /// Shows the latest value.
    fn store(&mut self) {
        let word = self.as_word(self.values[self.values.len() - 1]);
        let (place, bits) = (self.rng.i64(0..1024), self.rng.choice([8, 16, 32, 32, 32]).unwrap());
        let offset = self.integer("i64", 4 * place);
        let address = self.define("global", false, format!("G_PTR_ADD %{}, {offset}", self.own));
        self.line(format!("G_STORE {word}, {address} :: (store (s{bits}), addrspace 1)"));
    }

    fn new_blocks<const N: usize>(&mut self) -> [u32; N] {
        self.blocks += N as u32;
        std::array::from_fn(|index| self.blocks - (N - index) as u32)
    }

    fn enter(&mut self, block: u32) {
        self.block = block;
        writeln!(self.text, "bb.{block}:").unwrap();
    }

    /// The class that LLVM's legalizer gives to the registers of the pseudos of control flow.
    fn mask_class(&self) -> &'static str {
        if self.lanes == 64 { "sreg_64_xexec" } else { "sreg_32_xm0_xexec" }
    }

    fn classed(&mut self, ty: &str, text: String) -> Value {
        let value = self.fresh("bool", false);
        self.line(format!("{value}:{}({ty}) = {text}", self.mask_class()));
        value
    }

    fn rejoin(&mut self, lanes: Value) {
        self.line(format!("G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.end.cf), {lanes}"));
    }

    /// One side of a branch. Gives its value and its last block.
    fn arm(&mut self, [first, next]: [u32; 2], kind: &'static str, nesting: u32) -> (Value, u32) {
        let outer = self.values.len();
        self.enter(first);
        self.statements(nesting);
        let needs_uniform = self.rng.bool();
        let value = self.tree(kind, needs_uniform);
        self.values.truncate(outer);
        self.line(format!("G_BR %bb.{next}"));
        (value, self.block)
    }

    fn phi(&mut self, incoming: [(Value, u32); 2], is_uniform: bool) -> Value {
        let [(a, from_a), (b, from_b)] = incoming;
        let text = format!("G_PHI {a}, %bb.{from_a}, {b}, %bb.{from_b}");
        self.define(a.kind, is_uniform && a.is_uniform && b.is_uniform, text)
    }

    /// An `if` with or without an `else`, in the form that LLVM's structurizer gives it.
    fn choice(&mut self, nesting: u32, is_uniform: bool) {
        let (mut value, mut from) = (self.any_tree(), self.block);
        let (condition, mask) = (self.tree("bool", is_uniform), format!("s{}", self.lanes));
        let [then, join] = self.new_blocks();
        let mut waiting = None;
        if is_uniform {
            self.line(format!("G_BRCOND {condition}, %bb.{join}"));
        } else {
            let other = self.tree("bool", false);
            let condition = self.classed("s1", format!("G_XOR {condition}, {other}"));
            let text = format!("SI_IF {condition}, %bb.{join}, {SWITCHES_LANES}");
            waiting = Some(self.classed(&mask, text));
        }
        self.line(format!("G_BR %bb.{then}"));
        let taken = self.arm([then, join], value.kind, nesting);
        self.enter(join);
        value = self.phi([(value, from), taken], is_uniform);
        if let Some(lanes) = waiting.filter(|_| self.rng.bool()) {
            let [otherwise, end] = self.new_blocks();
            let text = format!("SI_ELSE {lanes}, %bb.{end}, {SWITCHES_LANES}");
            (waiting, from) = (Some(self.classed(&mask, text)), join);
            self.line(format!("G_BR %bb.{otherwise}"));
            let taken = self.arm([otherwise, end], value.kind, nesting);
            self.enter(end);
            value = self.phi([(value, from), taken], false);
        }
        waiting.into_iter().for_each(|lanes| self.rejoin(lanes));
        self.values.push(value);
    }

    /// A loop of up to four rounds, which lanes leave together or each in its own round.
    fn repetition(&mut self, nesting: u32, is_uniform: bool) {
        let (first, any) = (self.any_tree(), self.tree("i32", is_uniform));
        let [zero, one, three] = [0, 1, 3].map(|number| self.integer("i32", number));
        let limit = self.define("i32", any.is_uniform, format!("G_AND {any}, {three}"));
        let mask = if self.lanes == 64 { "i64" } else { "i32" };
        let (none, from, [head, latch, exit]) =
            (self.integer(mask, 0), self.block, self.new_blocks());
        self.line(format!("G_BR %bb.{head}"));

        self.enter(head);
        let outer = self.values.len();
        let [next, step] = [(first.kind, first.is_uniform), ("i32", true)]
            .map(|(kind, is_uniform)| self.fresh(kind, is_uniform));
        let left = self.fresh(mask, true);
        let carried = self.phi([(first, from), (next, latch)], true);
        let count = self.phi([(zero, from), (step, latch)], true);
        let gone = (!is_uniform).then(|| self.phi([(none, from), (left, latch)], true));
        self.values.extend([count, carried]);
        self.statements(nesting);
        self.line(format!("G_BR %bb.{latch}"));

        self.enter(latch);
        let update = self.tree(first.kind, first.is_uniform);
        self.line(format!("{next}:_({}) = COPY {update}", type_of(first.kind)));
        self.line(format!("{step}:_(s32) = G_ADD {count}, {one}"));
        let predicate = if is_uniform { "ult" } else { "uge" };
        let text = format!("G_ICMP intpred({predicate}), {count}, {limit}");
        let condition = self.define("bool", is_uniform, text);
        if let Some(gone) = gone {
            let text = format!("G_INTRINSIC intrinsic(@llvm.amdgcn.if.break), {condition}, {gone}");
            self.line(format!("{left}:{}({}) = {text}", self.mask_class(), type_of(mask)));
            self.line(format!("SI_LOOP {left}, %bb.{head}, {SWITCHES_LANES}"));
        } else {
            self.line(format!("G_BRCOND {condition}, %bb.{head}"));
        }
        self.line(format!("G_BR %bb.{exit}"));

        self.enter(exit);
        self.values.push(next);
        if !is_uniform {
            let all = self.define(mask, true, format!("G_PHI {left}, %bb.{latch}"));
            self.rejoin(all);
            self.values[outer..].iter_mut().for_each(|value| value.is_uniform = false);
        }
    }
}
