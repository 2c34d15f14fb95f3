//! One rule: `rule name over other { pattern if guards => emission }`.
//!
//! The pattern and the features become data, for the linker. ComplexPatterns, guards and the
//! emission become one function, so that their values are typed Rust locals.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, BinOp, Expr, Token, braced};

use super::emission::Emission;
use super::pattern::{Capture, PatternParser};
use crate::requirement::Requirement;

syn::custom_keyword!(rule);
syn::custom_keyword!(over);

pub struct Rule {
    pub name: Ident,
    pub expansion: TokenStream,
}

impl Rule {
    /// `rows` are the labels of the enclosing families, which complete the rule's name.
    pub fn parse(input: ParseStream, rows: &[String]) -> syn::Result<Self> {
        Attribute::parse_outer(input)?;
        input.parse::<rule>()?;
        let family: Ident = input.parse()?;
        let beats = match input.parse::<Option<over>>()? {
            Some(_) => Punctuated::<Ident, Token![,]>::parse_separated_nonempty(input)?,
            None => Punctuated::new(),
        };
        let body;
        braced!(body in input);
        let mut parser = PatternParser::default();
        let pattern = parser.parse(&body)?;
        let mut checks = Checks::of(&parser.captures);
        if body.parse::<Option<Token![if]>>()?.is_some() {
            checks.add_guard(Expr::parse_without_eager_brace(&body)?);
        }
        body.parse::<Token![=>]>()?;
        let code_span = body.span();
        let Emission { code, certain_opcodes } = Emission::of_rule(body.parse()?)?;

        let name = member_name(&family, rows);
        let (name_text, family_text) = (name.to_string(), family.to_string());
        let beats = beats.iter().map(Ident::to_string);
        let captures = parser.captures.iter().map(|capture| capture.name().to_string());
        let location = quote_spanned!(family.span()=> isel_core::rules::Location {
            file: file!(), line: line!()
        });
        let Checks { requires, conditions, statements, has_guard, .. } = checks;
        let (cx, emit) = (Ident::new("cx", family.span()), Ident::new("emit", family.span()));
        let (rewrite, results) = (rewrite(), Ident::new("results", code_span));
        let expansion = quote! {
            isel_core::rules::Rule {
                name: #name_text,
                family: #family_text,
                location: #location,
                over: &[#(#beats),*],
                pattern: const { &#pattern },
                captures: &[#(#captures),*],
                requires: &[#(#requires),*],
                emits: &[#(#certain_opcodes),*],
                conditions: &[#(#conditions),*],
                has_guard: #has_guard,
                apply: |#rewrite| {
                    #[allow(unused_variables)]
                    let #cx = #rewrite.context();
                    #(#statements)*
                    if let Some(#emit) = #rewrite.commit() {
                        let #results = #code;
                        #emit.replace_root(#results);
                    }
                    Ok(())
                },
            }
        };
        Ok(Self { name, expansion })
    }
}

fn rewrite() -> Ident {
    Ident::new("rewrite", Span::mixed_site())
}

/// `scalar` in the row `G_AND` is `scalar_and`.
fn member_name(family: &Ident, rows: &[String]) -> Ident {
    let mut name = family.to_string();
    for row in rows {
        let label = row.trim_start_matches("G_").to_lowercase().replace('-', "minus_");
        for word in label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()) {
            name = format!("{name}_{word}");
        }
    }
    Ident::new(&name, family.span())
}

/// What runs between the table's checks and the emission.
#[derive(Default)]
struct Checks {
    requires: Vec<Requirement>,
    /// The source text of each check that can fail, for explanations.
    conditions: Vec<String>,
    statements: Vec<TokenStream>,
    has_guard: bool,
}

impl Checks {
    fn of(captures: &[Capture]) -> Self {
        let (mut checks, rewrite) = (Self::default(), rewrite());
        for (slot, capture) in captures.iter().enumerate() {
            checks.statements.push(match capture {
                Capture::Operand { name, repeated } => {
                    let mark_used = repeated.then(|| quote!(let _ = #name;));
                    quote!(let #name = #rewrite.operand(#slot); #mark_used)
                }
                Capture::Constant(name) => quote!(let #name = #rewrite.constant(#slot);),
                Capture::Complex { .. } => continue,
            });
        }
        for (slot, capture) in captures.iter().enumerate() {
            if let Capture::Complex { matcher, arguments, binding } = capture {
                let miss = checks.miss(format!("{matcher}({})", binding.to_token_stream()));
                checks.statements.push(quote! {
                    let Some(#binding) =
                        #matcher::matches(#rewrite.context(), #rewrite.operand(#slot), #(#arguments),*)
                    else { #miss };
                });
            }
        }
        checks
    }

    fn miss(&mut self, condition: String) -> TokenStream {
        let index = self.conditions.len() as u8;
        self.conditions.push(condition);
        quote!(return Err(isel_core::rules::Miss(#index)))
    }

    /// Splits at `&&`. A bare name is a feature, which the linker resolves.
    fn add_guard(&mut self, guard: Expr) {
        if let Some(requirement) = Requirement::from_expr(&guard) {
            return self.requires.push(requirement);
        }
        let text = guard.span().source_text().filter(|text| text.contains(['(', ' ', '.']));
        let text = text.unwrap_or_else(|| guard.to_token_stream().to_string());
        let statement = match guard {
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
                self.add_guard(*both.left);
                return self.add_guard(*both.right);
            }
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Bool(always), .. }) if always.value => return,
            Expr::Let(syn::ExprLet { pat, expr, .. }) => {
                let miss = self.miss(text);
                quote!(#[allow(irrefutable_let_patterns)] let #pat = (#expr) else { #miss };)
            }
            test => {
                let miss = self.miss(text);
                let holds = syn::LitBool::new(true, test.span());
                quote!(let #holds = (#test) else { #miss };)
            }
        };
        self.has_guard = true;
        self.statements.push(statement);
    }
}
