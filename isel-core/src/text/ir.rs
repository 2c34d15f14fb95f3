//! The IR section. It stays text; only the lines that define functions and attributes are found.

use std::ops::Range;

use hashbrown::HashMap;

use super::Position;
use super::yaml::print_block;

const FEATURES: &str = "target-features";

/// The LLVM IR at the start of a MIR file.
#[derive(Default)]
pub struct IrModule {
    text: String,
    triple: Option<(String, Position)>,
    /// From `define` up to the brace, by the function's name.
    signatures: HashMap<String, Range<usize>>,
    /// What is between the braces of `attributes #N`, by N.
    groups: HashMap<u32, Range<usize>>,
}

/// A function that the IR section defines.
#[derive(Clone, Copy)]
pub struct IrFunction<'a> {
    /// Its text from `define` up to the opening brace.
    pub signature: &'a str,
    module: &'a IrModule,
}

impl IrModule {
    pub(super) fn new(position: Position, text: String) -> Self {
        let mut module = Self::default();
        let mut lines = text.trim_start_matches('\n');
        let mut number = position.line;
        while !lines.is_empty() {
            let end = memchr::memchr(b'\n', lines.as_bytes()).map_or(lines.len(), |at| at + 1);
            let line = lines[..end].trim_ascii_start();
            let mut next = end;
            if line.starts_with("define ") {
                let rest = &lines[end - line.len()..];
                let signature = &rest[..signature_end(rest)];
                module.signatures.insert(function_name(signature), range_in(&text, signature));
                next = next.max(end - line.len() + signature.len());
            } else if let Some((id, group)) = attribute_group(line) {
                module.groups.insert(id, range_in(&text, group));
            } else if line.starts_with("target triple") {
                let triple = line.split('"').nth(1).unwrap_or_default();
                let length = line.trim_end().len() as u32;
                module.triple =
                    Some((triple.into(), Position { line: number, length, ..position }));
            }
            (lines, number) = (&lines[next..], number + 1);
        }
        Self { text, ..module }
    }

    /// The whole section, without its YAML indentation.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The target triple, and the line that gives it.
    pub fn triple(&self) -> Option<(&str, Position)> {
        self.triple.as_ref().map(|(triple, position)| (triple.as_str(), *position))
    }

    /// The definition of the function of this name, which comes without `@` and quotes.
    pub fn function(&self, name: &str) -> Option<IrFunction<'_>> {
        self.signatures.get(name).map(|range| self.function_at(range))
    }

    /// Every definition, in no particular order.
    pub fn functions(&self) -> impl Iterator<Item = IrFunction<'_>> {
        self.signatures.values().map(|range| self.function_at(range))
    }

    fn function_at(&self, range: &Range<usize>) -> IrFunction<'_> {
        IrFunction { signature: &self.text[range.clone()], module: self }
    }

    /// A section that does nothing but define these functions, as LLVM assumes where there is none.
    pub fn of_stubs<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let escape = |byte: u8| match byte {
            b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
            _ => format!("\\{byte:02X}"),
        };
        let stub = |name: &str| {
            format!(
                "define void @\"{}\"() {{ unreachable }}\n",
                name.bytes().map(escape).collect::<String>()
            )
        };
        Self::new(Position::start_of(1), names.into_iter().map(stub).collect())
    }

    /// Writes the section as a YAML document, and adds to each function's "target-features" what
    /// `feature_for` gives for it.
    pub fn write(
        &self,
        out: &mut String,
        feature_for: impl Fn(IrFunction) -> Option<&'static str>,
    ) {
        if self.text.trim_start().is_empty() {
            return;
        }
        let edit = |function: IrFunction| function.insertion_for(feature_for(function)?);
        let mut insertions: Vec<_> = self.functions().filter_map(edit).collect();
        insertions.sort_unstable();
        insertions.dedup();
        let (mut text, mut done) = (String::with_capacity(self.text.len()), 0);
        for (at, insertion) in &insertions {
            text.extend([&self.text[done..*at], insertion]);
            done = *at;
        }
        text.push_str(&self.text[done..]);
        out.push_str("--- |\n");
        print_block(out, text.trim_start());
        out.push_str("...\n");
    }
}

impl<'a> IrFunction<'a> {
    /// The value of a string attribute such as "target-cpu".
    pub fn attribute(self, key: &str) -> Option<&'a str> {
        let value_in = |text: &'a str| {
            let starts = text.match_indices(key).filter(|&(at, _)| text[..at].ends_with('"'));
            starts.into_iter().find_map(|(at, _)| {
                let rest =
                    text[at + key.len()..].strip_prefix('"')?.trim_start().strip_prefix('=')?;
                Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0)
            })
        };
        self.groups().chain([self.after_parameters()]).find_map(value_in)
    }

    /// The calling convention, such as `amdgpu_kernel`, unless it is the default one.
    pub fn calling_convention(self, prefix: &str) -> Option<&'a str> {
        let mut words = self.signature.split('@').next()?.split_whitespace();
        words.find(|word| word.starts_with(prefix) || word.ends_with("cc"))
    }

    fn after_parameters(self) -> &'a str {
        &self.signature[parameters_end(self.signature)..]
    }

    fn groups(self) -> impl Iterator<Item = &'a str> {
        let ids = self
            .after_parameters()
            .split_whitespace()
            .filter_map(|word| word.strip_prefix('#')?.parse::<u32>().ok());
        ids.filter_map(move |id| Some(&self.module.text[self.module.groups.get(&id)?.clone()]))
    }

    /// Where in the module to put what, for this function to have `feature`.
    fn insertion_for(self, feature: &str) -> Option<(usize, String)> {
        let end_of = |piece| range_in(&self.module.text, piece).end;
        match self.attribute(FEATURES) {
            Some(list)
                if list.rsplit(',').find(|item| item.get(1..) == feature.get(1..))
                    == Some(feature) =>
            {
                None
            }
            Some("") => self.attribute(FEATURES).map(|list| (end_of(list), feature.into())),
            Some(list) => Some((end_of(list), format!(",{feature}"))),
            None => {
                let precedes =
                    |word: &&str| word.ends_with("unnamed_addr") || word.starts_with("addrspace(");
                let tail = self.after_parameters();
                let inline =
                    tail.split_whitespace().take_while(precedes).last().unwrap_or(&tail[..0]);
                Some((end_of(inline), format!(" \"{FEATURES}\"=\"{feature}\"")))
            }
        }
    }
}

fn range_in(text: &str, piece: &str) -> Range<usize> {
    let start = piece.as_ptr().addr() - text.as_ptr().addr();
    start..start + piece.len()
}

fn attribute_group(line: &str) -> Option<(u32, &str)> {
    let (id, rest) = line.strip_prefix("attributes #")?.split_once('=')?;
    Some((id.trim().parse().ok()?, rest))
}

/// The bytes of `text` that are not within quotes, with their places.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut is_quoted = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        is_quoted ^= byte == b'"';
        !is_quoted
    })
}

fn parameters_end(definition: &str) -> usize {
    let mut depth = 0_i64;
    let closing = unquoted(definition).skip_while(|&(_, byte)| byte != b'@').find(|&(_, byte)| {
        depth += i64::from(byte == b'(') - i64::from(byte == b')');
        byte == b')' && depth == 0
    });
    closing.map_or(definition.len(), |(at, _)| at + 1)
}

fn signature_end(definition: &str) -> usize {
    let start = parameters_end(definition);
    let brace = unquoted(&definition[start..]).find(|&(_, byte)| byte == b'{');
    brace.map_or(definition.len(), |(at, _)| start + at)
}

fn function_name(signature: &str) -> String {
    let name = signature.split_once('@').map_or("", |(_, name)| name);
    let Some(quoted) = name.strip_prefix('"') else {
        return name.split('(').next().unwrap_or_default().trim_end().into();
    };
    let (mut rest, mut bytes) = (quoted.split('"').next().unwrap_or_default(), Vec::new());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest =
            if code.is_some() { &escape[2..] } else { escape.strip_prefix('\\').unwrap_or(escape) };
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
