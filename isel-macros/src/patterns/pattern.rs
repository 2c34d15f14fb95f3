//! The left side of a rule. The case of a name tells what it is: `OPCODE(..)`,
//! `ComplexPattern(..)`, `fragment(..)`, `CONSTANT` or `binding`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, LitInt, Pat, Token, parenthesized, token};

use crate::ask_declaration;
use crate::family::split_commas;

/// Something that the rule's Rust code gets from a match. Its position is its slot.
pub enum Capture {
    Operand { name: Ident, repeated: bool },
    Constant(Ident),
    Complex { matcher: Ident, arguments: Vec<Expr>, binding: Box<Pat> },
}

impl Capture {
    pub fn name(&self) -> &Ident {
        let (Self::Operand { name, .. }
        | Self::Constant(name)
        | Self::Complex { matcher: name, .. }) = self;
        name
    }
}

/// Turns patterns into `isel_core::rules::Pattern` data, and collects what they capture.
#[derive(Default)]
pub struct PatternParser {
    parameters: Vec<Ident>,
    pub captures: Vec<Capture>,
}

/// A pattern, and the constraints after its colon.
struct Source {
    pattern: TokenStream,
    constraints: Vec<Ident>,
}

impl ToTokens for Source {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.pattern.to_tokens(tokens);
    }
}

/// Opcodes and constants start with a capital and have no small letter before their first `_`.
pub fn is_capitalized(name: &Ident) -> bool {
    let text = name.to_string();
    let head = text.split('_').next().unwrap_or_default();
    head.starts_with(char::is_uppercase) && !head.contains(char::is_lowercase)
}

fn node() -> TokenStream {
    quote!(isel_core::rules::Pattern)
}

impl PatternParser {
    pub fn with_parameters(parameters: Vec<Ident>) -> Self {
        Self { parameters, captures: Vec::new() }
    }

    pub fn refuse_captures(&self, message: &str) -> syn::Result<()> {
        self.captures
            .first()
            .map_or(Ok(()), |first| Err(syn::Error::new(first.name().span(), message)))
    }

    /// `pattern` or `pattern: Constraint + Constraint`.
    pub fn parse(&mut self, input: ParseStream) -> syn::Result<TokenStream> {
        Ok(self.parse_source(input)?.pattern)
    }

    fn parse_source(&mut self, input: ParseStream) -> syn::Result<Source> {
        let pattern = self.parse_unconstrained(input)?;
        let mut constraints = Vec::new();
        let mut more = input.parse::<Option<Token![:]>>()?.is_some();
        while more {
            constraints.push(input.parse()?);
            more = input.parse::<Option<Token![+]>>()?.is_some();
        }
        Ok(Source { pattern: constrained(&constraints, pattern), constraints })
    }

    fn parse_unconstrained(&mut self, input: ParseStream) -> syn::Result<TokenStream> {
        let node = node();
        if input.parse::<Option<Token![_]>>()?.is_some() {
            return Ok(quote!(#node::Any));
        }
        if input.peek(LitInt) || input.peek(Token![-]) {
            let (sign, digits) = (input.parse::<Option<Token![-]>>()?, input.parse::<LitInt>()?);
            let bits = digits.base10_parse::<u64>()? as i64;
            let value = if sign.is_some() { bits.wrapping_neg() } else { bits };
            return Ok(quote!(#node::Constant(#value)));
        }
        if input.peek(token::Brace) {
            let value: TokenTree = input.parse()?;
            return Ok(quote!(#node::Constant((#value) as i64)));
        }
        let name: Ident =
            input.parse().map_err(|error| syn::Error::new(error.span(), "expected a pattern"))?;
        let is_call = input.peek(token::Paren) || input.peek(Token![::]);
        match (is_call, is_capitalized(&name)) {
            (true, true) => self.parse_instruction(&name, input),
            (true, false) => self.parse_call(name, input),
            (false, true) => Ok(quote_spanned!(name.span()=> #node::Constant(#name as i64))),
            (false, false) => {
                let inner = match input.parse::<Option<Token![@]>>()? {
                    Some(_) => self.parse_unconstrained(input)?,
                    None => quote!(#node::Any),
                };
                Ok(self.bind(name, &inner))
            }
        }
    }

    fn bind(&mut self, name: Ident, inner: &TokenStream) -> TokenStream {
        let node = node();
        if let Some(index) = self.parameters.iter().position(|parameter| *parameter == name) {
            return quote!(#node::Parameter(#index as u8));
        }
        for (slot, capture) in self.captures.iter_mut().enumerate() {
            if let Capture::Operand { name: earlier, repeated } = capture
                && *earlier == name
            {
                *repeated = true;
                return quote!(#node::Bind(#slot as u8, &#inner));
            }
        }
        let slot = self.capture(Capture::Operand { name, repeated: false });
        quote!(#node::Bind(#slot, &#inner))
    }

    fn capture(&mut self, capture: Capture) -> u8 {
        self.captures.push(capture);
        (self.captures.len() - 1) as u8
    }

    /// `OPCODE::<constraints>(sources, ..).result`.
    fn parse_instruction(
        &mut self,
        opcode: &Ident,
        input: ParseStream,
    ) -> syn::Result<TokenStream> {
        let mut constraints = Vec::new();
        if input.parse::<Option<Token![::]>>()?.is_some() {
            input.parse::<Token![<]>()?;
            while input.parse::<Option<Token![>]>>()?.is_none() {
                constraints.push(input.parse()?);
                input.parse::<Option<Token![,]>>()?;
            }
        }
        let (sources, open) = self.parse_arguments(input)?;
        let (count, mut result) = (sources.len(), 0_usize);
        let mut checks = vec![ask_declaration(
            opcode,
            opcode.span(),
            "check_sources",
            quote!(#count, &[], #open),
        )];
        if input.parse::<Option<Token![.]>>()?.is_some() {
            let number: LitInt = input.parse()?;
            result = number.base10_parse::<u8>()?.into();
            checks.push(ask_declaration(
                opcode,
                number.span(),
                "check_has_result",
                quote!(#result),
            ));
        }
        let mut check = |question, index: usize, constraints: &[Ident]| {
            checks.extend(constraints.iter().map(|name| {
                ask_declaration(opcode, name.span(), question, quote!(#index, #name.constraint()))
            }));
        };
        check("check_result", result, &constraints);
        for (index, source) in sources.iter().enumerate() {
            check("check_source", index, &source.constraints);
        }
        let node = node();
        let instruction = quote! {{
            #(#checks;)*
            #node::Instruction { opcode: #opcode, result: #result as u8, open: #open, sources: const { &[#(#sources),*] } }
        }};
        Ok(constrained(&constraints, quote!(const #instruction)))
    }

    /// Returns the patterns, and whether `..` ends them.
    fn parse_arguments(&mut self, input: ParseStream) -> syn::Result<(Vec<Source>, bool)> {
        let list;
        parenthesized!(list in input);
        let mut patterns = Vec::new();
        while !list.is_empty() {
            if list.parse::<Option<Token![..]>>()?.is_some() {
                return Ok((patterns, true));
            }
            patterns.push(self.parse_source(&list)?);
            if !list.is_empty() {
                list.parse::<Token![,]>()?;
            }
        }
        Ok((patterns, false))
    }

    fn parse_call(&mut self, name: Ident, input: ParseStream) -> syn::Result<TokenStream> {
        let (node, text) = (node(), name.to_string());
        if text.starts_with(char::is_uppercase) {
            return self.parse_complex(name, input);
        }
        let constraint = quote!(isel_core::rules::Constraint);
        if text == "constant" {
            let list;
            parenthesized!(list in input);
            let inner = if list.parse::<Option<Token![_]>>()?.is_some() {
                quote!(#node::Any)
            } else {
                let slot = self.capture(Capture::Constant(list.parse()?));
                quote!(#node::Bind(#slot, &#node::Any))
            };
            return Ok(quote!(#node::Where(&[#constraint::IsConstant], &#inner)));
        }
        let (arguments, _) = self.parse_arguments(input)?;
        Ok(match (text.as_str(), &arguments[..]) {
            ("uniform", [inner]) => quote!(#node::Where(&[#constraint::Uniform(true)], &#inner)),
            ("divergent", [inner]) => quote!(#node::Where(&[#constraint::Uniform(false)], &#inner)),
            ("shared", [inner]) => quote!(#node::Shared(&#inner)),
            ("ordered", [inner]) => quote!(#node::Ordered(&#inner)),
            _ => quote_spanned!(name.span()=> const { #name.apply(const { &[#(#arguments),*] }) }),
        })
    }

    /// `Matcher(argument, .., binding)`, where the binding is any Rust pattern.
    fn parse_complex(&mut self, matcher: Ident, input: ParseStream) -> syn::Result<TokenStream> {
        let list;
        parenthesized!(list in input);
        let mut parts = split_commas(list.parse()?);
        let Some(binding) = parts.pop() else {
            return Err(syn::Error::new(matcher.span(), "expected a name for the match, or `_`"));
        };
        let binding = Pat::parse_single.parse2(binding)?;
        let arguments = parts.into_iter().map(syn::parse2).collect::<syn::Result<_>>()?;
        let (node, path) = (node(), matcher.to_token_stream());
        let slot =
            self.capture(Capture::Complex { matcher, arguments, binding: Box::new(binding) });
        Ok(quote!(#node::Complex(#slot, &#path)))
    }
}

fn constrained(constraints: &[Ident], pattern: TokenStream) -> TokenStream {
    if constraints.is_empty() {
        return pattern;
    }
    let node = node();
    let constraints =
        constraints.iter().map(|name| quote_spanned!(name.span()=> #name.constraint()));
    quote!(#node::Where(const { &[#(#constraints),*] }, &#pattern))
}
