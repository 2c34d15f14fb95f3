//! YAML as a tree that knows where its nodes stood. `saphyr-parser` does the parsing.

mod load;
mod print;

use std::str::FromStr;

pub(super) use load::Loader;
pub(super) use print::{print_block, print_entry};

use super::{Position, ReadError};

/// A value with its place in the file.
#[derive(Clone, Debug)]
pub struct Node {
    /// Where it starts.
    pub position: Position,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    Null,
    Scalar { text: String, is_plain: bool },
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

/// What a key that is absent gives.
static ABSENT: Node = Node::made(Value::Null);

impl Node {
    const fn made(value: Value) -> Self {
        Self { position: Position::start_of(1), value }
    }

    pub(super) fn scalar(text: impl ToString) -> Self {
        Self::made(Value::Scalar { text: text.to_string(), is_plain: true })
    }

    pub(super) fn list(items: Vec<Self>) -> Self {
        Self::made(Value::List(items))
    }

    pub(super) fn map(entries: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::made(Value::Map(entries.into_iter().map(|(key, node)| (key.into(), node)).collect()))
    }

    /// The value of a key, which is null where there is none.
    pub fn get(&self, key: &str) -> &Self {
        self.entries().iter().find(|entry| entry.0 == key).map_or(&ABSENT, |entry| &entry.1)
    }

    /// The value of a key to change. A null node becomes a mapping, and a missing key is added.
    pub(super) fn entry(&mut self, key: &str) -> &mut Self {
        if !matches!(self.value, Value::Map(_)) {
            self.value = Value::Map(Vec::new());
        }
        let Value::Map(entries) = &mut self.value else { unreachable!("it was just made one") };
        let index = entries.iter().position(|entry| entry.0 == key).unwrap_or_else(|| {
            entries.push((key.into(), ABSENT.clone()));
            entries.len() - 1
        });
        &mut entries[index].1
    }

    /// The keys and values of a mapping.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// The items of a sequence.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The text of a scalar.
    pub fn text(&self) -> Option<&str> {
        if let Value::Scalar { text, .. } = &self.value { Some(text) } else { None }
    }

    pub(super) fn into_text(self) -> String {
        if let Value::Scalar { text, .. } = self.value { text } else { String::new() }
    }

    /// Whether there is no value.
    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// A boolean, in any spelling that LLVM takes.
    pub fn flag_or(&self, default: bool) -> Result<bool, ReadError> {
        let is = |words: [&str; 4]| {
            self.text().is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
        };
        match () {
            () if self.is_null() => Ok(default),
            () if is(["true", "yes", "on", "y"]) => Ok(true),
            () if is(["false", "no", "off", "n"]) => Ok(false),
            () => Err(self.error("expected `true` or `false`")),
        }
    }

    /// An integer, decimal or hexadecimal.
    pub fn number_or<T: FromStr + TryFrom<u64>>(&self, default: T) -> Result<T, ReadError> {
        let parse = |text: &str| match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok()?.try_into().ok(),
            None => text.parse().ok(),
        };
        match self.text().and_then(parse) {
            None if self.is_null() => Ok(default),
            number => number.ok_or_else(|| self.error("expected a number in range")),
        }
    }

    /// An error at this node.
    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError::new(self.position, message)
    }
}
