//! The YAML around a function's body: what the selector reads of it, and what it changes.

use std::ops::Range;

use memchr::memmem;

use super::module::count_lines;
use super::read::{BodyReader, is_name_byte};
use super::write::Writer;
use super::yaml::{Loader, Node, print_entry};
use super::{Document, IrFunction, Position, ReadError, limits};
use crate::isa::Subtarget;
use crate::isa::attributes::{calls, no_fallthrough, terminator};
use crate::mir::{Denormal, Denormals, FloatMode, Function, Progress, RegClass, RegName};

/// A function's document, parsed as YAML.
pub struct Header<'a> {
    root: Node,
    /// The list under `registers:`. It is most of a file's bytes and says little that the body
    /// does not, so it is parsed only as far as it is needed.
    registers: Document<'a>,
}

impl<'a> Header<'a> {
    pub(super) fn parse(document: Document<'a>) -> Result<Self, ReadError> {
        let list = register_list(document.text);
        let (before, after) = (&document.text[..list.start], &document.text[list.end..]);
        let registers = Document {
            text: &document.text[list],
            line: document.line + count_lines(before),
            ..document
        };
        let blank_lines = "\n".repeat(count_lines(registers.text) as usize);
        let root =
            Loader::new(&[before, &blank_lines, after].concat(), document.line).document()?;
        if root.get("name").text().is_none() {
            return Err(root.error("expected a function, with `name:` and `body:`; is this MIR?"));
        }
        Ok(Self { root, registers })
    }

    /// A header for a function that was built in memory.
    pub fn named(name: &str) -> Self {
        let root =
            Node::map([("name", Node::scalar(name)), ("tracksRegLiveness", Node::scalar(true))]);
        Self { root, registers: Document { text: "", line: 1, is_open: false } }
    }

    /// The function's name.
    pub fn name(&self) -> &str {
        self.get("name").text().unwrap_or_default()
    }

    /// Where the name stands.
    pub fn position(&self) -> Position {
        self.get("name").position
    }

    /// The value of a top-level key.
    pub fn get(&self, key: &str) -> &Node {
        self.root.get(key)
    }

    /// Reads the function. `ir` is its definition in the IR section, if there is one.
    pub fn read(
        &self,
        subtarget: &Subtarget,
        ir: Option<IrFunction>,
    ) -> Result<Function, ReadError> {
        // What llc prints has both an IR section and a `...`.
        let is_suspect = self.registers.is_open && ir.is_some();
        let function = self.read_function(subtarget, ir).map_err(|mut error| {
            if is_suspect && !error.message.ends_with('?') {
                error.message += "; the file does not end with `...`, so is it truncated?";
            }
            error
        })?;
        let last =
            function.layout.last().and_then(|&block| function.block_insts(block).next_back());
        let has_end = last.is_some_and(|last| {
            subtarget.is(last.opcode, no_fallthrough)
                || !is_suspect && last.result(0).reg().is_none()
        });
        if self.registers.is_open && !has_end {
            let line = last.and_then(|last| function.line_of(last.id));
            let message = "the function stops short of a return; is the file truncated? \
                           If it is whole, end it with a line `...`";
            return Err(ReadError::new(line.map_or(self.position(), Position::start_of), message));
        }
        Ok(function)
    }

    fn read_function(
        &self,
        subtarget: &Subtarget,
        ir: Option<IrFunction>,
    ) -> Result<Function, ReadError> {
        let mut function = Function::new(self.name());
        function.progress = self.progress()?;
        subtarget.target.read_header(subtarget, self, ir, &mut function)?;
        if let Some(ir) = ir {
            note_dynamic_denormals(&mut function.mode, ir);
        }
        let body = self.get("body");
        let Some(text) = body.text().filter(|text| !text.trim_ascii_start().is_empty()) else {
            return Err(self
                .get("name")
                .error("this function has no `body:`; is the file truncated?"));
        };
        let mut reader =
            BodyReader::new(subtarget, function, text.trim_start_matches('\n'), body.position);
        for (key, prefix) in [("fixedStack", "%fixed-stack"), ("stack", "%stack")] {
            self.get(key)
                .items()
                .iter()
                .try_for_each(|object| read_frame_object(&mut reader, prefix, object))?;
        }
        reader.read_blocks()?;
        let inline = self.get("registers").items().iter().cloned().map(Ok);
        reader.read_classes(
            inline.chain(Loader::new(self.registers.text, self.registers.line).items()),
        )?;
        let mut function = reader.finish()?;
        // New registers must not take the number of a live-in that the body does not mention.
        for (name, _) in self.live_ins() {
            function.names.reserve(name);
        }
        Ok(function)
    }

    fn progress(&self) -> Result<Progress, ReadError> {
        if self.get("failedISel").flag_or(false)? {
            return Err(self.get("failedISel").error(format!(
                "LLVM's GlobalISel gave up on `{}`, so its body is incomplete",
                self.name()
            )));
        }
        let mut reached = Progress::Translated;
        for (key, progress) in PROGRESS_KEYS {
            if self.get(key).flag_or(false)? {
                reached = progress;
            }
        }
        Ok(reached)
    }

    /// The virtual registers under `liveins:`, each with its physical one, without their sigils.
    fn live_ins(&self) -> impl Iterator<Item = (&str, &str)> {
        self.get("liveins").items().iter().filter_map(|item| {
            let name = |key, sigil| item.get(key).text()?.strip_prefix(sigil);
            Some((name("virtual-reg", '%')?, name("reg", '$')?))
        })
    }

    /// Writes `function` as a document with this header.
    pub fn write(mut self, function: &Function, subtarget: &Subtarget, out: &mut String) {
        for (key, progress) in PROGRESS_KEYS {
            *self.root.entry(key) = Node::scalar(function.progress >= progress);
        }
        *self.root.entry("registers") = self.unmentioned_live_ins(function, subtarget);
        let is_call = |opcode| subtarget.is(opcode, calls) && !subtarget.is(opcode, terminator);
        if function.progress == Progress::Selected
            && function.insts().any(|inst| is_call(inst.opcode))
        {
            *self.root.entry("frameInfo").entry("hasCalls") = Node::scalar(true);
        }
        out.push_str("---\n");
        for (key, node) in self.root.entries().iter().filter(|entry| entry.0 != "body") {
            print_entry(out, key, node, 0);
        }
        out.push_str("body:             |\n");
        Writer::new(function, subtarget, out).body("  ");
        out.push_str("...\n");
    }

    /// LLVM wants a class for each live-in, also where its `COPY` has died.
    fn unmentioned_live_ins(&self, function: &Function, subtarget: &Subtarget) -> Node {
        let registers = subtarget.registers;
        let mut missing: hashbrown::HashMap<u32, RegClass> = (self.live_ins())
            .filter_map(|(name, phys)| {
                let phys = registers.phys_named(phys)?;
                let bits = subtarget.register_bits(function, phys.into());
                Some((
                    name.parse().ok()?,
                    registers.default_class(registers.phys_bank(phys), bits, subtarget.features)?,
                ))
            })
            .collect();
        for (reg, _) in
            function.regs.iter().filter(|(_, info)| info.def().is_some() || info.uses() > 0)
        {
            match function.names.of(reg) {
                _ if missing.is_empty() => break,
                RegName::Number(number) => missing.remove(&number),
                RegName::Word(_) => None,
            };
        }
        let mut missing: Vec<_> = missing.into_iter().collect();
        missing.sort_unstable_by_key(|&(id, _)| id);
        let item = |(id, class)| {
            Node::map([
                ("id", Node::scalar(id)),
                ("class", Node::scalar(registers.class_name(class))),
            ])
        };
        Node::list(missing.into_iter().map(item).collect())
    }
}

const PROGRESS_KEYS: [(&str, Progress); 3] = [
    ("legalized", Progress::Legalized),
    ("regBankSelected", Progress::Banked),
    ("selected", Progress::Selected),
];

/// The indented lines below a `registers:` that stands alone on its line.
fn register_list(document: &str) -> Range<usize> {
    const KEY: &str = "\nregisters:";
    let bytes = document.as_bytes();
    let Some(key_end) = memmem::find(bytes, KEY.as_bytes()).map(|at| at + KEY.len()) else {
        return 0..0;
    };
    let mut starts = memchr::memchr_iter(b'\n', &bytes[key_end..]).map(|at| key_end + at + 1);
    let Some(start) = starts.next().filter(|&start| document[key_end..start].trim().is_empty())
    else {
        return 0..0;
    };
    let is_outside = |&at: &usize| bytes.get(at).is_none_or(|byte| !b" -#\r\n".contains(byte));
    start..std::iter::once(start).chain(starts).find(is_outside).unwrap_or(document.len())
}

fn read_frame_object(
    reader: &mut BodyReader,
    prefix: &'static str,
    object: &Node,
) -> Result<(), ReadError> {
    let id = object.get("id").number_or(u32::MAX)?;
    if id > limits::NUMBER {
        return Err(
            object.error(format!("a stack object needs an `id` of at most {}", limits::NUMBER))
        );
    }
    let name = match object.get("name").text() {
        Some(name) if !name.is_empty() && name.bytes().all(is_name_byte) => {
            format!("{prefix}.{id}.{name}")
        }
        _ => format!("{prefix}.{id}"),
    };
    let (size, align) =
        (object.get("size").number_or(0)?, object.get("alignment").number_or(1_u64)?);
    if align != 0 && !align.is_power_of_two() {
        return Err(object.get("alignment").error("an alignment must be a power of two"));
    }
    let fixed_offset = (prefix != "%stack").then_some(object.get("offset").number_or(0)?);
    reader.add_frame_object(id, &name, size, align.max(1), fixed_offset);
    Ok(())
}

/// The header can say only "kept" or "flushed".
fn note_dynamic_denormals(mode: &mut FloatMode, ir: IrFunction) {
    let note = |denormals: &mut Denormals, attribute: Option<&str>| {
        let Some(attribute) = attribute else { return };
        let (output, input) = attribute.split_once(',').unwrap_or((attribute, attribute));
        for (treatment, word) in [(&mut denormals.output, output), (&mut denormals.input, input)] {
            if word == "dynamic" {
                *treatment = Denormal::Dynamic;
            }
        }
    };
    let general = ir.attribute("denormal-fp-math");
    note(&mut mode.other, general);
    note(&mut mode.single, ir.attribute("denormal-fp-math-f32").or(general));
}
