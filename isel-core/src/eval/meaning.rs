//! The meaning of an instruction, as data, and its evaluation.

use smallvec::SmallVec;

use super::{Lane, Value};
use crate::isa::Feature;

/// The sources and steps of one meaning, or the arguments of one primitive.
pub(super) type Values = SmallVec<[Value; 4]>;

/// Some steps, then the value of each result.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    /// The `let`s and statements, in order. [`Expr::Local`] reads their values.
    pub steps: &'static [Expr],
    /// The results.
    pub results: &'static [Expr],
}

/// An expression of the meaning language.
#[derive(Debug)]
pub enum Expr {
    /// A source of the instruction.
    Source(u8),
    /// The value of an earlier step.
    Local(u8),
    /// An integer, which takes the width of the values that it meets.
    Literal(i64),
    /// A float, which does the same.
    Float(f64),
    /// Whether the CPU has a feature.
    Has(Feature),
    /// `if condition { .. } else { .. }`: only one branch runs, and its last expression is the
    /// value.
    If(&'static Expr, &'static [Expr], &'static [Expr]),
    /// A primitive, on these arguments.
    Apply(&'static Primitive, &'static [Expr]),
}

impl Expr {
    #[doc(hidden)]
    #[track_caller]
    pub const fn apply(
        primitive: &'static Primitive,
        count: usize,
        arguments: &'static [Expr],
    ) -> Self {
        assert!(primitive.arity == count, "wrong number of arguments for this primitive");
        Self::Apply(primitive, arguments)
    }
}

/// An operation of the meaning language. [`primitives!`](crate::primitives) defines one in Rust,
/// and `meanings!` in terms of others.
#[derive(Debug)]
pub struct Primitive {
    /// Its name.
    pub name: &'static str,
    /// How many arguments it takes.
    pub arity: usize,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Composed(Meaning),
    Native(fn(&mut Lane, &[Value]) -> Value),
    /// It decides itself whether, where and how often its arguments are evaluated.
    Form(fn(&mut Lane, &Frame, &[Expr]) -> Value),
}

impl Primitive {
    #[doc(hidden)]
    pub const fn composed(name: &'static str, arity: usize, body: Meaning) -> Self {
        Self { name, arity, body: Body::Composed(body) }
    }

    #[doc(hidden)]
    pub const fn native(
        name: &'static str,
        arity: usize,
        body: fn(&mut Lane, &[Value]) -> Value,
    ) -> Self {
        Self { name, arity, body: Body::Native(body) }
    }

    pub(super) const fn form(
        name: &'static str,
        arity: usize,
        body: fn(&mut Lane, &Frame, &[Expr]) -> Value,
    ) -> Self {
        Self { name, arity, body: Body::Form(body) }
    }
}

/// Defines primitives in Rust. The first parameter is the [`Lane`], and the others are `&Value`s.
///
/// ```
/// isel_core::primitives! {
///     /// Whether an odd number of bits is set.
///     pub fn parity(_, value) { (value.bits().count_ones() % 2 == 1).into() }
/// }
/// ```
///
/// The whole result is undefined if any bit of an argument is. After a leading `tracking:`, the
/// bodies say themselves which bits are.
#[macro_export]
macro_rules! primitives {
    (tracking: $(
        $(#[$doc:meta])* $vis:vis fn $name:ident($lane:pat_param $(, $argument:ident)*) $body:block
    )*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n\n`", stringify!($name($($argument),*)), "`")]
        #[allow(non_upper_case_globals)]
        $vis const $name: $crate::eval::Primitive = $crate::eval::Primitive::native(
            stringify!($name),
            <[&str]>::len(&[$(stringify!($argument)),*]),
            |$lane, arguments| match arguments {
                [$($argument),*] => $body,
                _ => unreachable!("the number of arguments is checked when a meaning is compiled"),
            },
        );
    )*};
    ($(
        $(#[$doc:meta])* $vis:vis fn $name:ident($lane:pat_param $(, $argument:ident)*) $body:block
    )*) => {
        $crate::primitives! { tracking: $(
            $(#[$doc])* $vis fn $name($lane $(, $argument)*) {
                let result: $crate::eval::Value = $body;
                result.poisoned_if(false $(|| !$argument.is_defined())*)
            }
        )*}
    };
}

/// The names in scope in one meaning.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(super) sources: &'a [Value],
    pub(super) locals: &'a [Value],
    steps: &'static [Expr],
    /// Where the sources of a composed primitive came from.
    caller: Option<(&'a Frame<'a>, &'a [Expr])>,
    /// The values at hand are another lane's, so each name is worked out anew.
    stale: bool,
}

impl<'a> Frame<'a> {
    fn of(sources: &'a [Value]) -> Self {
        Self { sources, locals: &[], steps: &[], caller: None, stale: false }
    }

    /// The same names, for another lane.
    pub(super) fn stale(&self) -> Self {
        Self { stale: true, ..*self }
    }

    /// The same names with other values.
    pub(super) fn holding<'b>(&self, sources: &'b [Value], locals: &'b [Value]) -> Frame<'b>
    where
        'a: 'b,
    {
        Frame { sources, locals, ..*self }
    }
}

impl Lane<'_> {
    /// Applies a primitive, for a native one or a target's hook that builds on it.
    pub fn apply(&mut self, primitive: &Primitive, arguments: &[Value]) -> Value {
        static SOURCES: [Expr; 8] = {
            use Expr::Source as S;
            [S(0), S(1), S(2), S(3), S(4), S(5), S(6), S(7)]
        };
        self.call(primitive, &Frame::of(arguments), &SOURCES[..arguments.len()])
    }

    /// Runs a meaning, and hands each result to `take`.
    pub(super) fn run(&mut self, meaning: &Meaning, sources: &[Value], take: impl FnMut(Value)) {
        self.run_in(meaning, Frame::of(sources), take);
    }

    fn run_in(&mut self, meaning: &Meaning, frame: Frame, mut take: impl FnMut(Value)) {
        let frame = Frame { steps: meaning.steps, ..frame };
        let mut locals = Values::new();
        for step in meaning.steps {
            let value = self.evaluate(&frame.holding(frame.sources, &locals), step);
            locals.push(value);
        }
        let frame = frame.holding(frame.sources, &locals);
        for result in meaning.results {
            take(self.evaluate(&frame, result));
        }
    }

    #[inline]
    pub(super) fn evaluate(&mut self, frame: &Frame, expr: &Expr) -> Value {
        match *expr {
            Expr::Source(index) if !frame.stale => {
                frame.sources.get(usize::from(index)).cloned().unwrap_or_default()
            }
            Expr::Literal(value) => Value::literal(value),
            Expr::Apply(primitive, arguments) => self.call(primitive, frame, arguments),
            _ => self.evaluate_rest(frame, expr),
        }
    }

    fn evaluate_rest(&mut self, frame: &Frame, expr: &Expr) -> Value {
        match *expr {
            Expr::Source(index) => match frame.caller {
                Some((caller, arguments)) => {
                    self.evaluate(&caller.stale(), &arguments[usize::from(index)])
                }
                None => self.source(index.into()),
            },
            Expr::Local(index) if frame.stale => {
                self.evaluate(frame, &frame.steps[usize::from(index)])
            }
            Expr::Local(index) => frame.locals[usize::from(index)].clone(),
            Expr::Float(value) => Value::float_literal(value),
            Expr::Has(feature) => self.subtarget.has(feature).into(),
            Expr::If(condition, then, otherwise) => {
                let condition = self.evaluate(frame, condition).extract(0, 1);
                let outer = self.guessing;
                self.guessing |= !condition.is_defined();
                let branch = if condition.is_true() { then } else { otherwise };
                let value = branch.iter().fold(Value::default(), |_, it| self.evaluate(frame, it));
                self.guessing = outer;
                if !condition.is_defined() && otherwise.is_empty() {
                    self.relies_on(&condition);
                }
                value.poisoned_if(!condition.is_defined())
            }
            Expr::Literal(_) | Expr::Apply(..) => self.evaluate(frame, expr),
        }
    }

    fn call(&mut self, primitive: &Primitive, frame: &Frame, arguments: &[Expr]) -> Value {
        match (&primitive.body, arguments) {
            (Body::Form(form), _) => form(self, frame, arguments),
            (Body::Native(native), [a]) => {
                let values = [self.evaluate(frame, a)];
                native(self, &values)
            }
            (Body::Native(native), [a, b]) => {
                let values = [self.evaluate(frame, a), self.evaluate(frame, b)];
                native(self, &values)
            }
            (Body::Native(native), _) => {
                let values: Values = arguments.iter().map(|it| self.evaluate(frame, it)).collect();
                native(self, &values)
            }
            (Body::Composed(meaning), _) => {
                let values: Values = arguments.iter().map(|it| self.evaluate(frame, it)).collect();
                let inner = Frame { caller: Some((frame, arguments)), ..Frame::of(&values) };
                let mut result = Value::default();
                self.run_in(meaning, inner, |value| result = value);
                result
            }
        }
    }
}
