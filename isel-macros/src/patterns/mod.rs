//! `patterns!`, `fragments!`, `#[complex_pattern]` and `#[emitter]`.

mod complex;
mod emission;
mod pattern;
mod rule;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Token;
use syn::parse::{ParseStream, Parser};

use crate::family::{for_each_item, take_item};
use crate::item::{Prefix, expand_each, parse_names};
use pattern::PatternParser;
use rule::Rule;

pub use complex::expand_complex;
pub use emission::expand_emitter;

pub fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    expand_set.parse2(input)
}

fn expand_set(input: ParseStream) -> syn::Result<TokenStream> {
    let prefix: Prefix = input.parse()?;
    let set: Ident = input.parse()?;
    let target = match input.parse::<Option<Token![for]>>()? {
        Some(_) => Some(input.parse::<syn::Path>()?),
        None => None,
    };
    input.parse::<Token![;]>()?;

    let mut rules: Vec<Rule> = Vec::new();
    for_each_item(input, &[], &mut |input, rows| {
        let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        let rule =
            (|rule: ParseStream| Rule::parse(rule, rows)).parse2(take_item(input, is_body)?)?;
        if rules.iter().any(|earlier| earlier.name == rule.name) {
            let message = format!("there is already a rule named `{}`", rule.name);
            return Err(syn::Error::new(rule.name.span(), message));
        }
        rules.push(rule);
        Ok(())
    })?;

    let tests = target.map(|target| derived_tests(&set, &target, &rules));
    let (name, rules) = (set.to_string(), rules.iter().map(|rule| &rule.expansion));
    Ok(quote! {
        // A family's rows make comparisons such as `OP == G_ADD` constant.
        #[allow(missing_docs, unused_parens, unused_braces, clippy::eq_op)]
        #[deny(unused_variables)]
        #prefix static #set: isel_core::rules::RuleSet =
            isel_core::rules::RuleSet { name: #name, rules: &[#(#rules),*] };
        #tests
    })
}

fn derived_tests(set: &Ident, target: &syn::Path, rules: &[Rule]) -> TokenStream {
    let module = format_ident!("{}_rules", set.to_string().to_lowercase());
    let tests = rules.iter().enumerate().map(|(index, Rule { name, .. })| {
        quote! {
            #[test]
            fn #name() {
                isel_core::testing::assert_rule(&#target, &#set.rules[#index]);
            }
        }
    });
    quote! {
        #[cfg(test)]
        mod #module {
            use super::*;
            #(#tests)*
        }
    }
}

/// `pub name(a, b) = pattern;`, any number of times.
pub fn expand_fragments(input: TokenStream) -> syn::Result<TokenStream> {
    expand_each(input, expand_fragment)
}

fn expand_fragment(input: ParseStream) -> syn::Result<TokenStream> {
    let prefix: Prefix = input.parse()?;
    let name: Ident = input.parse()?;
    let parameters = parse_names(input)?;
    input.parse::<Token![=]>()?;
    let arity = parameters.len();
    let mut parser = PatternParser::with_parameters(parameters);
    let body = parser.parse(input)?;
    parser.refuse_captures("a fragment binds only its parameters")?;
    input.parse::<Token![;]>()?;
    Ok(quote! {
        #[allow(non_upper_case_globals)]
        #prefix const #name: isel_core::rules::Fragment =
            isel_core::rules::Fragment { arity: #arity, body: &#body };
    })
}
