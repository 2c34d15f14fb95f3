//! The comment at the top of a piglit `.cl` file, which lists inputs and expected outputs.

use std::collections::BTreeMap;

use isel_core::check::{Argument, parse_number, show_number};
use isel_core::eval::{Grid, Runtime, Value, ieee};
use isel_core::text::ir_data::Scalar;

/// The size along x that the runtime picks, at most, where a test names none.
const DEFAULT_GROUP: u32 = 64;

/// One launch of a kernel.
pub struct Test {
    pub name: String,
    pub kernel: String,
    pub grid: Grid,
    pub arguments: Vec<Argument>,
    pub outputs: Vec<Output>,
}

/// What a buffer must hold afterwards.
pub struct Output {
    pub position: usize,
    data: Data,
}

/// The right side of an `arg_in` or an `arg_out`.
struct Data {
    element: Scalar,
    is_buffer: bool,
    /// As in memory, with nothing for the padding of a vector of three.
    values: Vec<Option<Value>>,
    tolerance: Tolerance,
}

#[derive(Clone, Copy)]
enum Tolerance {
    Absolute(f64),
    LastPlace(u32),
}

type Section<'a> = Vec<(&'a str, &'a str)>;

/// The tests of a file. A key that a test leaves out has the value from `[config]`.
pub fn parse(source: &str) -> Vec<Test> {
    let header = source.split_once("/*!").and_then(|(_, rest)| rest.split_once("!*/"));
    let mut joined = String::new();
    for line in header.map_or("", |(header, _)| header).lines() {
        let line = line.split('#').next().unwrap().trim();
        joined += line.trim_end_matches('\\');
        joined.push(if line.ends_with('\\') { ' ' } else { '\n' });
    }
    let mut sections: Vec<Section> = Vec::new();
    for line in joined.lines() {
        match line.split_once(':') {
            Some((key, value)) => sections.last_mut().unwrap().push((key.trim(), value.trim())),
            None if line.starts_with('[') => sections.push(Section::new()),
            None => assert!(line.trim().is_empty(), "cannot read `{line}`"),
        }
    }
    sections.iter().skip(1).map(|section| Test::new(&sections[0], section)).collect()
}

impl Test {
    fn new(config: &Section, own: &Section) -> Self {
        let get = |key| own.iter().chain(config).find(|entry| entry.0 == key).map(|entry| entry.1);
        let all = |key| own.iter().filter(move |entry| entry.0 == key).map(|it| Data::parse(it.1));
        let dimensions = get("dimensions").map_or(1, |text| text.parse().unwrap());
        let axes = |key, unused: u32| {
            let mut numbers = get(key)?.split_whitespace().take(dimensions as usize);
            Some([(); 3].map(|()| numbers.next().map_or(unused, |text| text.parse().unwrap())))
        };
        let size = axes("global_size", 1).unwrap_or([1; 3]);
        let divisor = (1..=DEFAULT_GROUP).rfind(|group| size[0] % group == 0).unwrap();
        let grid = Grid {
            size,
            group: axes("local_size", 1).unwrap_or([divisor, 1, 1]),
            offset: axes("global_offset", 0).unwrap_or_default(),
            dimensions,
            runtime: Some(Runtime::Libclc),
        };

        let outputs: Vec<_> =
            all("arg_out").map(|(position, data)| Output { position, data }).collect();
        let blanks = outputs.iter().map(|output| (output.position, output.data.opposite()));
        let inputs = all("arg_in").map(|(position, data)| (position, data.argument()));
        let arguments: BTreeMap<_, _> = blanks.chain(inputs).collect();
        Self {
            name: get("name").unwrap_or_default().into(),
            kernel: get("kernel_name").unwrap().into(),
            grid,
            arguments: arguments.into_values().collect(),
            outputs,
        }
    }
}

impl Data {
    /// `POSITION [buffer] TYPE[COUNT] [repeat] VALUE.. [tolerance N [ulp]]`
    fn parse(text: &str) -> (usize, Self) {
        let (text, tolerance) = text.split_once("tolerance").unwrap_or((text, "0 ulp"));
        let tolerance = match tolerance.trim().strip_suffix("ulp") {
            Some(places) => Tolerance::LastPlace(places.trim().parse().unwrap()),
            None => Tolerance::Absolute(tolerance.trim().parse().unwrap()),
        };
        let mut words = text.split_whitespace().peekable();
        let position = words.next().unwrap().parse().unwrap();
        let is_buffer = words.next_if_eq(&"buffer").is_some();
        let ty = words.next().unwrap().trim_end_matches(']');
        let (ty, count) = ty.split_once('[').unwrap_or((ty, "1"));
        let name = ty.trim_end_matches(char::is_numeric);
        let (element, lanes) = (scalar_named(name), ty[name.len()..].parse().unwrap_or(1_usize));

        words.next_if_eq(&"repeat");
        let numbers: Vec<_> = words.map(|word| number(word, element)).collect();
        let mut numbers = numbers.into_iter().cycle();
        let stride = if is_buffer { lanes.next_power_of_two() } else { lanes };
        let values = (0..count.parse::<usize>().unwrap() * stride)
            .map(|index| (index % stride < lanes).then(|| numbers.next().unwrap()))
            .collect();
        (position, Self { element, is_buffer, values, tolerance })
    }

    fn filled(&self) -> impl Iterator<Item = Value> {
        self.values.iter().map(|value| value.clone().unwrap_or(Value::new(self.element.bits(), 0)))
    }

    fn argument(&self) -> Argument {
        if self.is_buffer {
            return Argument::Buffer(self.element, self.filled().collect());
        }
        Argument::Numbers(vec![self.filled().map(|value| format!("{:#x}", value.bits())).collect()])
    }

    /// A buffer in which every element is wrong until the kernel writes it.
    fn opposite(&self) -> Argument {
        let flipped = self.filled().map(|value| Value::new(value.width(), !value.bits()));
        Argument::Buffer(self.element, flipped.collect())
    }

    /// As in piglit, zeros of either sign are equal. Unlike there, a tolerance in units of the
    /// last place is taken as such, and not as an absolute one.
    fn is_close(&self, expected: &Value, found: &Value) -> bool {
        let Scalar::Float(bits) = self.element else {
            let distance = (expected.signed() - found.signed()).unsigned_abs();
            return match self.tolerance {
                Tolerance::Absolute(most) => distance as f64 <= most,
                Tolerance::LastPlace(most) => distance <= most.into(),
            };
        };
        let (wanted, got) = (ieee::decode(expected), ieee::decode(found));
        let rank = |value: &Value| {
            value.resized(bits - 1).bits() as i128 * if value.signed() < 0 { -1 } else { 1 }
        };
        match self.tolerance {
            _ if wanted.is_nan() || got.is_nan() => wanted.is_nan() == got.is_nan(),
            Tolerance::Absolute(most) => wanted == got || (wanted - got).abs() <= most,
            Tolerance::LastPlace(most) => rank(expected).abs_diff(rank(found)) <= most.into(),
        }
    }
}

impl Output {
    /// The first element that is not as expected.
    pub fn mismatch(&self, found: &[Value]) -> Option<String> {
        let show = |value| show_number(value, self.data.element);
        self.data.values.iter().zip(found).enumerate().find_map(|(index, (expected, found))| {
            let expected = expected.as_ref().filter(|it| !self.data.is_close(it, found))?;
            let (position, expected, found) = (self.position, show(expected), show(found));
            Some(format!("element {index} of argument {position} is {found}, not {expected}"))
        })
    }
}

fn scalar_named(name: &str) -> Scalar {
    let bits = match name.trim_start_matches('u') {
        "char" => 8,
        "short" | "half" => 16,
        "int" | "float" => 32,
        "long" | "double" => 64,
        _ => panic!("unknown type `{name}`"),
    };
    match name {
        "half" | "float" | "double" => Scalar::Float(bits),
        _ if name.starts_with('u') => Scalar::Unsigned(bits),
        _ => Scalar::Signed(bits),
    }
}

/// A number as C's `strtod` or `strtoll` reads it. `NULL` stands for local memory.
fn number(word: &str, element: Scalar) -> Value {
    let word = word.to_lowercase().replace("null", "0");
    let (sign, digits) = word.strip_prefix('-').map_or((1, &*word), |digits| (-1, digits));
    match (element, digits.strip_prefix("0x")) {
        (Scalar::Float(bits), Some(digits)) => {
            let (digits, exponent) = digits.split_once('p').unwrap_or((digits, "0"));
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).unwrap() as f64;
            let exponent = exponent.parse::<i32>().unwrap() - 4 * fraction.len() as i32;
            ieee::encode(ieee::scale(mantissa.copysign(sign as f64), exponent), bits)
        }
        (Scalar::Float(_), None) => parse_number(&word, element).unwrap(),
        (_, hexadecimal) => {
            let magnitude = hexadecimal.map_or(digits.parse(), |it| i128::from_str_radix(it, 16));
            Value::new(element.bits(), (sign * magnitude.unwrap()) as u128)
        }
    }
}
