//! From the parser's events to nodes, within the limits on nesting and aliases.

use std::iter::Zip;
use std::ops::RangeFrom;
use std::str::Lines;

use hashbrown::HashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput};

use super::{Node, Value};
use crate::text::{Position, ReadError, limits};

/// Reads one document, whole or an item at a time.
pub struct Loader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    first_line: u32,
    /// The lines after the last block scalar's first, numbered from 1.
    lines: Zip<RangeFrom<usize>, Lines<'a>>,
    anchors: HashMap<usize, Node>,
    copied_bytes: usize,
}

impl<'a> Loader<'a> {
    /// `text` starts at `first_line` of its file.
    pub fn new(text: &'a str, first_line: u32) -> Self {
        let parser = Parser::new_from_str(text);
        Self {
            parser,
            first_line,
            lines: (1..).zip(text.lines()),
            anchors: HashMap::new(),
            copied_bytes: 0,
        }
    }

    /// The whole document.
    pub fn document(mut self) -> Result<Node, ReadError> {
        let root = self.node(0)?;
        self.event()?;
        Ok(root
            .unwrap_or(Node { position: Position::start_of(self.first_line), value: Value::Null }))
    }

    /// The items of a document that is a sequence, each parsed only when it is asked for.
    pub fn items(mut self) -> impl Iterator<Item = Result<Node, ReadError>> {
        let start = self.event().err().map(Err);
        start.into_iter().chain(std::iter::from_fn(move || self.node(1).transpose()))
    }

    fn event(&mut self) -> Result<(Event<'a>, Span), ReadError> {
        loop {
            match self.parser.next_event() {
                Some(Ok((Event::StreamStart | Event::DocumentStart(_), _))) => {}
                Some(Ok(event)) => return Ok(event),
                Some(Err(error)) => {
                    let message = format!("invalid YAML: {}", error.info());
                    return Err(ReadError::new(self.position(*error.marker(), 1), message));
                }
                None => return Ok((Event::StreamEnd, Span::default())),
            }
        }
    }

    fn position(&self, at: Marker, length: usize) -> Position {
        let line = self.first_line + at.line().saturating_sub(1) as u32;
        Position { line, column: at.col() as u32 + 1, length: length.max(1) as u32 }
    }

    /// Where the first line of a block scalar stands that is not empty. Its `|` is at `start`.
    fn content_position(&mut self, start: Marker, text: &str) -> Option<Position> {
        let (line, content) =
            (start.line() + 1..).zip(text.lines()).find(|(_, line)| !line.is_empty())?;
        let (_, indented) = self.lines.find(|&(number, _)| number == line)?;
        Some(self.position(Marker::new(0, line, indented.len().checked_sub(content.len())?), 1))
    }

    /// The next node, or nothing at the end of a collection.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, ReadError> {
        let (event, span) = self.event()?;
        let mut position =
            self.position(span.start, span.end.col().saturating_sub(span.start.col()));
        if depth > limits::NESTING {
            let message = format!("YAML may nest at most {} levels deep", limits::NESTING);
            return Err(ReadError::new(position, message));
        }
        let (value, anchor) = match event {
            Event::Scalar(text, ScalarStyle::Plain, anchor, _) if matches!(&*text, "" | "~") => {
                (Value::Null, anchor)
            }
            Event::Scalar(text, style, anchor, _) => {
                if style == ScalarStyle::Literal {
                    position = self.content_position(span.start, &text).unwrap_or(position);
                }
                let is_plain = style == ScalarStyle::Plain;
                (Value::Scalar { text: text.into_owned(), is_plain }, anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                (Value::List(items.collect::<Result<_, _>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => (Value::Map(self.entries(depth + 1)?), anchor),
            Event::Alias(anchor) => {
                let node = self.anchors.get(&anchor).cloned();
                let node =
                    node.ok_or_else(|| ReadError::new(position, "an alias within its own anchor"))?;
                self.charge(&node, depth, position)?;
                (node.value, 0)
            }
            _ => return Ok(None),
        };
        let node = Node { position, value };
        if anchor != 0 {
            self.charge(&node, depth, position)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<(String, Node)>, ReadError> {
        let mut entries = Vec::<(String, Node)>::new();
        while let Some(key) = self.node(depth)? {
            if key.text().is_none() {
                return Err(key.error("expected a name as the key"));
            }
            if entries.iter().any(|earlier| Some(&*earlier.0) == key.text()) {
                return Err(
                    key.error("this key stands twice; is a `---` missing before a function?")
                );
            }
            if entries.len() == limits::KEYS {
                return Err(key.error(format!("a mapping may have at most {} keys", limits::KEYS)));
            }
            let value = self.node(depth)?.ok_or_else(|| key.error("this key has no value"))?;
            entries.push((key.into_text(), value));
        }
        Ok(entries)
    }

    /// Counts a copy of `node` against the limits.
    fn charge(&mut self, node: &Node, depth: usize, position: Position) -> Result<(), ReadError> {
        self.copied_bytes += size_of::<Node>() + node.text().map_or(0, str::len);
        self.copied_bytes += node.entries().iter().map(|entry| entry.0.len()).sum::<usize>();
        if self.copied_bytes > limits::ALIAS_BYTES || depth > limits::NESTING {
            let (bytes, levels) = (limits::ALIAS_BYTES, limits::NESTING);
            let message =
                format!("YAML aliases may expand to at most {bytes} bytes and {levels} levels");
            return Err(ReadError::new(position, message));
        }
        let mut children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.1));
        children.try_for_each(|child| self.charge(child, depth + 1, position))
    }
}
