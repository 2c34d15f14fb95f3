//! A file, cut into its YAML documents.

use memchr::memmem;

use super::yaml::Loader;
use super::{Header, IrModule, Position, ReadError, limits};

const HOW_TO_MAKE_MIR: &str = "make MIR with `llc -global-isel -stop-before=instruction-select`";

/// A MIR file whose functions have not been looked at yet.
pub struct Module<'a> {
    /// The IR section, which is empty where the file has none.
    pub ir: IrModule,
    /// A document for each function.
    pub documents: Vec<Document<'a>>,
}

/// The text of one function.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    /// Its text, with any `---` before it but without the `...` after it.
    pub text: &'a str,
    /// The line of the file at which it starts.
    pub line: u32,
    /// Whether it runs to the end of the file without a `...`, as it would in a truncated one.
    pub is_open: bool,
}

impl<'a> Module<'a> {
    /// Finds the documents of a file, and reads its IR section.
    pub fn parse(text: &'a str) -> Result<Self, ReadError> {
        let refuse = |line, message| Err(ReadError::new(Position::start_of(line), message));
        if text.len() > limits::FILE_BYTES {
            return refuse(1, format!("a file may have at most {} bytes", limits::FILE_BYTES));
        }
        let mut documents = split(text.strip_prefix('\u{feff}').unwrap_or(text));
        documents.retain(|document| document.first_content().is_some());
        let Some((first, content)) =
            documents.first().and_then(|&first| Some((first, first.first_content()?)))
        else {
            return refuse(1, format!("the file is empty; {HOW_TO_MAKE_MIR}"));
        };
        let ir_starts = ["; ModuleID", "source_filename", "target ", "define ", "declare ", "@"];
        let mut lines =
            first.text.lines().take(if first.text.starts_with("---") { 0 } else { usize::MAX });
        if lines.any(|line| ir_starts.iter().any(|start| line.starts_with(start))) {
            return refuse(
                first.line,
                format!("this is LLVM IR, not MIR; {HOW_TO_MAKE_MIR}, or use `isel compile`"),
            );
        }
        let mut ir = IrModule::default();
        if content.starts_with('|') {
            let node = Loader::new(first.text, first.line).document()?;
            ir = IrModule::new(node.position, node.into_text());
            documents.remove(0);
        }
        if documents.is_empty() && ir.functions().next().is_some() {
            let last = first.line + count_lines(first.text.trim_end());
            return refuse(
                last,
                "the file ends before its first function; is it truncated?".into(),
            );
        }
        Ok(Self { ir, documents })
    }
}

impl<'a> Document<'a> {
    /// Parses the YAML around the function's body.
    pub fn header(self) -> Result<Header<'a>, ReadError> {
        Header::parse(self)
    }

    /// Writes the document as it came, but for the `mmra` that LLVM prints and cannot read.
    pub fn write_unchanged(self, out: &mut String) {
        if !self.text.starts_with("---") {
            out.push_str("---\n");
        }
        let mut pieces = self.text.split(", mmra !");
        out.extend(pieces.next());
        out.extend(pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit())));
        out.push_str(if self.text.ends_with('\n') { "...\n" } else { "\n...\n" });
    }

    /// The first line that is neither blank, a comment nor a directive.
    fn first_content(self) -> Option<&'a str> {
        let lines = self.text.strip_prefix("---").unwrap_or(self.text).lines().map(str::trim);
        lines.into_iter().find(|line| !line.is_empty() && !line.starts_with(['#', '%']))
    }
}

pub(super) fn count_lines(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
}

/// YAML lets no scalar hold a line that starts with a marker, so this needs no parsing.
fn split(text: &str) -> Vec<Document<'_>> {
    let bytes = text.as_bytes();
    let lines_with = |marker: &'static str| memmem::find_iter(bytes, marker).map(|at| at + 1);
    let mut markers: Vec<_> = lines_with("\n---").chain(lines_with("\n...")).collect();
    markers.retain(|at| bytes.get(at + 3).is_none_or(u8::is_ascii_whitespace));
    markers.sort_unstable();
    let (mut start, mut line) = (0, 1);
    let document = |end: usize| {
        let document = Document { text: &text[start..end], line, is_open: end == text.len() };
        line += count_lines(document.text);
        start = if text[end..].starts_with("...") { end + 3 } else { end };
        document
    };
    markers.into_iter().chain([text.len()]).map(document).collect()
}
