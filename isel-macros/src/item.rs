//! The pieces of syntax that the macros share.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Token, Visibility, parenthesized};

/// The doc comments and visibility of something that a macro declares.
pub struct Prefix {
    docs: Vec<Attribute>,
    pub visibility: Visibility,
}

impl Parse for Prefix {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self { docs: Attribute::parse_outer(input)?, visibility: input.parse()? })
    }
}

impl ToTokens for Prefix {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { docs, visibility } = self;
        tokens.extend(quote!(#(#docs)* #visibility));
    }
}

/// `(a, b, c)`.
pub fn parse_names(input: ParseStream) -> syn::Result<Vec<Ident>> {
    let list;
    parenthesized!(list in input);
    Ok(Punctuated::<Ident, Token![,]>::parse_terminated(&list)?.into_iter().collect())
}

/// Expands one item after another, until `input` ends.
pub fn expand_each(
    input: TokenStream,
    expand: fn(ParseStream) -> syn::Result<TokenStream>,
) -> syn::Result<TokenStream> {
    let all = |input: ParseStream| {
        std::iter::from_fn(|| (!input.is_empty()).then(|| expand(input))).collect()
    };
    all.parse2(input)
}
