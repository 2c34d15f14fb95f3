//! `instructions!` and `meanings!`.

mod declaration;
mod meaning;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Token;
use syn::parse::{ParseStream, Parser};

use crate::family::{for_each_item, is_semicolon, take_item};
use crate::item::Prefix;
use declaration::Declaration;

pub use meaning::expand_definitions;

syn::custom_keyword!(after);

pub fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    expand_set.parse2(input)
}

/// Opcodes are numbered on from the set named by `after`, which makes them constants.
fn expand_set(input: ParseStream) -> syn::Result<TokenStream> {
    let prefix: Prefix = input.parse()?;
    let set: Ident = input.parse()?;
    let first = match input.parse::<Option<after>>()? {
        Some(_) => {
            let previous: syn::Path = input.parse()?;
            quote!(#previous.end())
        }
        None => quote!(0),
    };
    input.parse::<Token![;]>()?;

    let mut declarations: Vec<Declaration> = Vec::new();
    for_each_item(input, &[], &mut |input, _| {
        declarations.push(syn::parse2(take_item(input, is_semicolon)?)?);
        Ok(())
    })?;

    let items = (0u16..)
        .zip(&declarations)
        .map(|(index, declaration)| {
            declaration.expand(&prefix.visibility, &quote!(#set.first + #index))
        })
        .collect::<syn::Result<TokenStream>>()?;
    let names = declarations.iter().map(|declaration| &declaration.name);
    let count = declarations.len();
    Ok(quote! {
        #[allow(missing_docs)]
        #prefix const #set: isel_core::isa::InstructionSet =
            isel_core::isa::InstructionSet {
                first: #first,
                count: #count as u16,
                declarations: || {
                    static DECLARATIONS: [isel_core::isa::OpcodeDef; #count] = [#(#names::DEF),*];
                    &DECLARATIONS
                },
            };
        #items
    })
}
