//! `#[complex_pattern(Name, accepts = [shape, ..])]`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{FnArg, ItemFn, Token, bracketed};

use super::pattern::PatternParser;

syn::custom_keyword!(accepts);

fn parse_arguments(input: ParseStream) -> syn::Result<(Ident, Vec<TokenStream>)> {
    let name = input.parse()?;
    let mut shapes = Vec::new();
    if input.parse::<Option<Token![,]>>()?.is_some() {
        input.parse::<accepts>()?;
        input.parse::<Token![=]>()?;
        let list;
        bracketed!(list in input);
        while !list.is_empty() {
            shapes.push(PatternParser::default().parse(&list)?);
            list.parse::<Option<Token![,]>>()?;
        }
        input.parse::<Option<Token![,]>>()?;
    }
    Ok((name, shapes))
}

/// Keeps the function. The name becomes a static that describes it, and a type that calls it.
pub fn expand_complex(arguments: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let (name, shapes) = parse_arguments.parse2(arguments)?;
    let function: ItemFn = syn::parse2(item)?;
    let ItemFn { attrs, vis, sig, .. } = &function;
    if sig.inputs.len() < 2 {
        let message = "a ComplexPattern takes `&Context`, an `Operand`, then its own arguments";
        return Err(syn::Error::new_spanned(sig, message));
    }
    let docs = attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let types = sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(&typed.ty),
        FnArg::Receiver(_) => None,
    });
    let parameters: Vec<_> =
        (0..sig.inputs.len()).map(|index| format_ident!("argument{index}")).collect();
    let (text, callee, output) = (name.to_string(), &sig.ident, &sig.output);
    Ok(quote! {
        #function

        #(#docs)*
        #[allow(non_upper_case_globals)]
        #vis static #name: isel_core::rules::ComplexPattern =
            isel_core::rules::ComplexPattern { name: #text, shapes: || const { &[#(#shapes),*] } };

        #[doc(hidden)]
        #vis enum #name {}

        impl #name {
            #[doc(hidden)]
            #[inline]
            #vis fn matches(#(#parameters: #types),*) #output {
                #callee(#(#parameters),*)
            }
        }
    })
}
