//! Nodes as text, laid out as LLVM does it.

use std::fmt::Write;

use super::{Node, Value};

/// The column, from the start of a key, at which LLVM puts its value.
const VALUE_COLUMN: usize = 17;
/// Mappings at this depth fit on a line.
const FLOW_DEPTH: usize = 2;

/// Prints one entry of a block mapping that is nested `depth` deep.
pub fn print_entry(out: &mut String, key: &str, node: &Node, depth: usize) {
    let indent = |out: &mut String, depth| out.extend(std::iter::repeat_n("  ", depth));
    indent(out, depth);
    print_scalar(out, key, true);
    out.push(':');
    match &node.value {
        Value::Null => out.push('\n'),
        Value::Map(entries) if depth < FLOW_DEPTH && !entries.is_empty() => {
            out.push('\n');
            entries.iter().for_each(|(key, node)| print_entry(out, key, node, depth + 1));
        }
        Value::List(items) if !items.is_empty() => {
            out.push('\n');
            for item in items {
                indent(out, depth + 1);
                out.push_str("- ");
                print_flow(out, item);
                out.push('\n');
            }
        }
        _ => {
            out.extend(std::iter::repeat_n(' ', VALUE_COLUMN.saturating_sub(key.len() + 1).max(1)));
            print_flow(out, node);
            out.push('\n');
        }
    }
}

/// Prints the lines of a literal block scalar.
pub fn print_block(out: &mut String, text: &str) {
    for line in text.lines() {
        out.extend(["  ", line, "\n"]);
    }
}

fn print_flow(out: &mut String, node: &Node) {
    match &node.value {
        Value::Null => out.push('~'),
        Value::Scalar { text, is_plain } => print_scalar(out, text, *is_plain),
        Value::List(items) => print_joined(out, ["[", "]"], items, print_flow),
        Value::Map(entries) => print_joined(out, ["{", "}"], entries, |out, (key, node)| {
            print_scalar(out, key, true);
            out.push_str(": ");
            print_flow(out, node);
        }),
    }
}

fn print_joined<T>(
    out: &mut String,
    ends: [&str; 2],
    items: &[T],
    print: impl Fn(&mut String, &T),
) {
    out.push_str(ends[0]);
    for (index, item) in items.iter().enumerate() {
        out.push_str(if index == 0 { " " } else { ", " });
        print(out, item);
    }
    out.extend([if items.is_empty() { "" } else { " " }, ends[1]]);
}

fn print_scalar(out: &mut String, text: &str, was_plain: bool) {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
    let is_unprintable = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if was_plain
        && text.bytes().all(is_safe)
        && text.bytes().any(|byte| byte != b'-' && byte != b'.')
    {
        out.push_str(text);
    } else if text.chars().any(is_unprintable) {
        out.push('"');
        for c in text.chars() {
            if is_unprintable(c) || matches!(c, '"' | '\\') {
                let _ = write!(out, "\\u{:04X}", u32::from(c));
            } else {
                out.push(c);
            }
        }
        out.push('"');
    } else {
        out.extend(["'", &text.replace('\'', "''"), "'"]);
    }
}
