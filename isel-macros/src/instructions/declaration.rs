//! One instruction: `NAME: Format(a: b32, n: imm = 0) -> b32, attribute, if feature = meaning;`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Token, Visibility, parenthesized, token};

use super::meaning;
use crate::requirement::Requirement;

pub struct Declaration {
    docs: Vec<Attribute>,
    pub name: Ident,
    format: Ident,
    sources: Vec<Source>,
    results: Vec<Chain>,
    attributes: Vec<(Chain, Vec<Requirement>)>,
    requires: Vec<Requirement>,
    meaning: Option<Expr>,
}

struct Source {
    name: Ident,
    ty: Chain,
    default: Option<Expr>,
}

/// `name`, `name(..)` or `name.method(..)`: an expression that stops at `=` and `if`.
struct Chain(TokenStream);

impl Parse for Chain {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut tokens = input.parse::<Ident>()?.into_token_stream();
        while input.peek(token::Paren) || input.peek(Token![.]) {
            let is_method = input.peek(Token![.]);
            tokens.extend([input.parse::<TokenTree>()?]);
            if is_method {
                input.parse::<Ident>()?.to_tokens(&mut tokens);
            }
        }
        Ok(Self(tokens))
    }
}

impl Parse for Source {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let name = input.parse()?;
        input.parse::<Token![:]>()?;
        let ty = input.parse()?;
        let default = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { name, ty, default })
    }
}

fn parse_list<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    let items;
    parenthesized!(items in input);
    Ok(Punctuated::<T, Token![,]>::parse_terminated.parse2(items.parse()?)?.into_iter().collect())
}

/// Sources in further parentheses join the list, so that one cell of a family can hold several.
fn parse_sources(input: ParseStream) -> syn::Result<Vec<Source>> {
    let list;
    parenthesized!(list in input);
    let item = |input: ParseStream| match input.peek(token::Paren) {
        true => parse_sources(input),
        false => Ok(vec![input.parse()?]),
    };
    Ok(list.parse_terminated(item, Token![,])?.into_iter().flatten().collect())
}

impl Parse for Declaration {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let docs = Attribute::parse_outer(input)?;
        let name = input.parse()?;
        input.parse::<Token![:]>()?;
        let format = input.parse()?;
        let sources = parse_sources(input)?;
        let results = match input.parse::<Option<Token![->]>>()? {
            Some(_) if input.peek(token::Paren) => parse_list(input)?,
            Some(_) => vec![input.parse()?],
            None => Vec::new(),
        };
        let (mut attributes, mut requires) = (Vec::new(), Vec::new());
        while input.parse::<Option<Token![,]>>()?.is_some() {
            if input.peek(Token![if]) {
                requires.extend(Requirement::parse_clause(input)?);
            } else {
                attributes.push((input.parse()?, Requirement::parse_clause(input)?));
            }
        }
        let meaning = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Token![;]>()?;
        Ok(Self { docs, name, format, sources, results, attributes, requires, meaning })
    }
}

impl Declaration {
    /// The opcode constant, and under the same name a type that holds its declaration.
    pub fn expand(
        &self,
        visibility: &Visibility,
        number: &TokenStream,
    ) -> syn::Result<TokenStream> {
        let Self { docs, name, format, requires, .. } = self;
        let text = name.to_string();
        let sources = self.sources.iter().map(|Source { name, ty: Chain(ty), default }| {
            let name = name.to_string();
            let default = match default {
                Some(value) => quote!(Some(#value)),
                None => quote!(None),
            };
            quote!(isel_core::isa::SourceDef { name: #name, ty: #ty, default: #default })
        });
        let results = self.results.iter().map(|Chain(ty)| ty);
        let attributes = self.attributes.iter().map(|(Chain(attribute), requires)| {
            quote_spanned!(attribute.span()=> (#attribute.attribute(), &[#(#requires),*]))
        });
        let parameters: Vec<_> = self.sources.iter().map(|source| source.name.clone()).collect();
        let meaning = match &self.meaning {
            Some(body) => {
                meaning::lower(&parameters, body).map(|meaning| quote!(Some(#meaning)))?
            }
            None => quote!(None),
        };
        let signature: Vec<_> = parameters.iter().map(Ident::to_string).collect();
        let signature = format!("\n\n`{name}({})`", signature.join(", "));
        Ok(quote! {
            #(#docs)*
            #[doc = #signature]
            #[allow(non_upper_case_globals)]
            #visibility const #name: isel_core::isa::Opcode =
                isel_core::isa::Opcode::numbered(#number);

            #[doc(hidden)]
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            #visibility enum #name {}

            impl #name {
                #[doc(hidden)]
                pub const DEF: isel_core::isa::OpcodeDef = isel_core::isa::OpcodeDef {
                    name: #text,
                    format: #format,
                    results: &[#(#results),*],
                    sources: &[#(#sources),*],
                    attributes: &[#(#attributes),*],
                    requires: &[#(#requires),*],
                    meaning: #meaning,
                };
            }
        })
    }
}
