//! The macros of the `isel` rule language. Use them through `isel_core::prelude`.
//!
//! A macro sees only its own input, so these check syntax alone. Every name becomes a Rust path
//! with the span it was written at, and what depends on a declaration becomes a constant
//! assertion at that span. The compiler then reports each mistake on the token at fault.

mod family;
mod instructions;
mod item;
mod patterns;
mod requirement;

use proc_macro::TokenStream;
use proc_macro2::{Ident, Span};

/// Asks the declaration of `opcode` a question at compile time. All of the call but its arguments
/// has `span`, and so has the error.
fn ask_declaration(
    opcode: &Ident,
    span: Span,
    question: &str,
    arguments: proc_macro2::TokenStream,
) -> proc_macro2::TokenStream {
    let question = Ident::new(question, span);
    quote::quote_spanned!(span=> isel_core::isa::OpcodeDef::#question(&#opcode::DEF, #arguments))
}

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Declares a set of instructions: their operands, properties, CPUs and meaning.
#[proc_macro]
pub fn instructions(input: TokenStream) -> TokenStream {
    finish(instructions::expand(input.into()))
}

/// Names expressions of the meaning language, for several instructions to share.
#[proc_macro]
pub fn meanings(input: TokenStream) -> TokenStream {
    finish(instructions::expand_definitions(input.into()))
}

/// Declares a set of rules, and a test for each.
#[proc_macro]
pub fn patterns(input: TokenStream) -> TokenStream {
    finish(patterns::expand(input.into()))
}

/// Names pieces of patterns, for rules of any set to use.
#[proc_macro]
pub fn fragments(input: TokenStream) -> TokenStream {
    finish(patterns::expand_fragments(input.into()))
}

/// Repeats constants for the rows of a family, such as tables of opcodes for a right side.
#[proc_macro]
pub fn families(input: TokenStream) -> TokenStream {
    finish(family::expand_items(input.into()))
}

/// Turns `fn(&Context, Operand, ..) -> Option<T>` into a matcher that patterns can name.
#[proc_macro_attribute]
pub fn complex_pattern(arguments: TokenStream, item: TokenStream) -> TokenStream {
    finish(patterns::expand_complex(arguments.into(), item.into()))
}

/// Lets a function with an `emit: &mut Emitter` parameter build instructions as a rule does.
#[proc_macro_attribute]
pub fn emitter(_: TokenStream, item: TokenStream) -> TokenStream {
    finish(patterns::expand_emitter(item.into()))
}
