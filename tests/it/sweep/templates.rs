//! The lists in `tests/sweep`, as functions of LLVM IR.
//!
//! ```text
//! $T = i16 | i32                       a variable, until it is set again
//! on gfx900 wave32                     limits the lines that follow to some machines
//! $T ($T %a): %b = add $T %a, 1; mul $T %a, %b
//! ```
//!
//! The last line is a function for each value of its variables, which returns the result of its
//! last instruction. Each comes with divergent parameters, uniform ones, and both kinds.

use std::collections::HashMap;

use crate::machine::Machine;

/// Which parameters are uniform, by their position.
const STYLES: [fn(usize) -> bool; 4] = [|_| false, |_| true, |at| at == 0, |at| at != 0];

/// Every function that a list has for `machine`, each on one line and without a name.
pub fn expand(list: &str, machine: Machine) -> Vec<String> {
    let (mut variables, mut applies, mut functions) = (HashMap::new(), true, Vec::new());
    for line in list.lines().filter(|line| !line.is_empty()) {
        if let Some(machines) = line.strip_prefix("on ") {
            applies = machine.is_among(machines);
        } else if let Some((name, values)) = line.split_once(" = ").filter(|it| is_variable(it.0)) {
            let values = values.split(" | ").flat_map(|value| fill(value, &variables)).collect();
            variables.insert(name, values);
        } else if applies {
            functions.extend(fill(line, &variables).iter().flat_map(|it| in_each_style(it)));
        }
    }
    functions
}

/// The first variable in a text.
fn first_variable(text: &str) -> Option<&str> {
    let rest = &text[text.find('$')?..];
    Some(&rest[..rest.len() - rest[1..].trim_start_matches(char::is_uppercase).len()])
}

fn is_variable(text: &str) -> bool {
    first_variable(text) == Some(text)
}

/// A text with each combination of values for its variables.
fn fill(text: &str, variables: &HashMap<&str, Vec<String>>) -> Vec<String> {
    let Some(name) = first_variable(text) else { return vec![text.into()] };
    let with = |value: &str| {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some(found) = first_variable(rest) {
            let (before, after) = rest.split_once(found).unwrap();
            filled.extend([before, if found == name { value } else { found }]);
            rest = after;
        }
        filled + rest
    };
    variables[name].iter().flat_map(|value| fill(&with(value), variables)).collect()
}

fn in_each_style(function: &str) -> Vec<String> {
    let (head, body) = function.split_once("): ").unwrap();
    let count = head.matches(" %").count();
    let styled = |is_uniform: &fn(usize) -> bool| {
        let mut pieces = head.split(" %");
        let first = pieces.next().unwrap().to_string();
        let head = pieces.enumerate().fold(first, |head, (at, piece)| {
            format!("{head}{} %{piece}", if is_uniform(at) { " inreg" } else { "" })
        });
        format!("{head}): {body}")
    };
    STYLES[..1 << count.min(2)].iter().map(styled).collect()
}

/// The IR of one of those functions.
pub fn definition(name: &str, function: &str) -> String {
    let (head, body) = function.split_once("): ").unwrap();
    let (result, parameters) = head.split_once(" (").unwrap();
    let body = body.replace("; ", "\n").replace(": ", ":\n");
    let body = match (result, body.rsplit_once('\n').unwrap_or(("", &body))) {
        ("void", _) => format!("{body}\nret void"),
        (_, (before, last)) => format!("{before}\n%result = {last}\nret {result} %result"),
    };
    format!("define {result} @{name}({parameters}) {{\nentry:\n{body}\n}}\n")
}
