//! Errors as the user sees them.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use isel_core::driver::Error;
use isel_core::text::Position;

use super::files::Input;

/// An error, rendered and ready to print.
pub struct Failure(String);

impl Failure {
    /// An error that has no place in a file.
    pub fn new(message: impl Display) -> Self {
        Self::render(Group::with_title(Level::ERROR.primary_title(message.to_string())))
    }

    /// A warning about what was done in answer to `cause`.
    pub fn warning(message: String, cause: &Error) -> Self {
        let cause = match cause {
            Error::Read(error) => error.message.clone(),
            Error::Select(error) => error.kind.to_string(),
            error => error.to_string(),
        };
        Self::render(Group::with_title(Level::WARNING.primary_title(format!("{message}: {cause}"))))
    }

    /// An error in `input`, with the line that it is about.
    pub fn of(input: &Input, error: &Error) -> Self {
        match error {
            Error::Read(error) => {
                let help = hidden_cause(input.line(error.position.line));
                let group = Self::pointing(input, error.position, &error.message);
                Self::render(group.elements(help.map(|help| Level::HELP.message(help))))
            }
            Error::Select(select) if let Some(line) = select.line => {
                let notes = select.notes.iter().map(|note| Level::NOTE.message(note.as_str()));
                Self::render(
                    Self::pointing(input, Self::whole_line(input, line), error).elements(notes),
                )
            }
            _ => Self::new(format!("{}: {error}", input.name)),
        }
    }

    /// An error about a whole line of `input`.
    pub fn at_line(input: &Input, line: u32, message: impl Display) -> Self {
        Self::at(input, Self::whole_line(input, line), message)
    }

    fn whole_line(input: &Input, line: u32) -> Position {
        let column = input.line(line).chars().take_while(|c| c.is_whitespace()).count() as u32 + 1;
        Position { line, column, length: u32::MAX }
    }

    fn at(input: &Input, position: Position, message: impl Display) -> Self {
        Self::render(Self::pointing(input, position, message))
    }

    fn pointing(input: &Input, position: Position, message: impl Display) -> Group<'_> {
        let text = input.line(position.line);
        let byte_at =
            |chars: u32| text.char_indices().nth(chars as usize).map_or(text.len(), |(at, _)| at);
        let start = position.column.saturating_sub(1);
        let span = byte_at(start)..byte_at(start.saturating_add(position.length));
        let snippet = Snippet::source(text).line_start(position.line as usize).path(&input.name);
        let title = Level::ERROR.primary_title(message.to_string());
        title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
    }

    fn render(group: Group) -> Self {
        let is_colored = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        Self(if is_colored { Renderer::styled() } else { Renderer::plain() }.render(&[group]))
    }

    /// Prints it on standard error. If that is closed, there is no one to tell.
    pub fn print(&self) {
        let _ = writeln!(std::io::stderr(), "{}", self.0);
    }
}

/// What may be wrong with a line although it looks right.
fn hidden_cause(line: &str) -> Option<&'static str> {
    Some(match line {
        _ if line.trim_end().contains('\r') => {
            "lines end in a lone CR; save the file with LF or CRLF"
        }
        _ if line.contains('\u{1b}') => "the line holds a terminal's colour codes; remove them",
        _ if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) => {
            "the line holds a no-break space or the like; replace it with a plain one"
        }
        _ if line.trim_start_matches(' ').starts_with('\t') => {
            "YAML is indented with spaces, not tabs"
        }
        _ if line.starts_with(' ') && line.trim_start().starts_with(['#', '/']) => {
            "in a body, a comment starts with `;`"
        }
        _ => return None,
    })
}
