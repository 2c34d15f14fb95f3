//! The meaning language: calls of primitives over sources, `let` names and numbers.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Pat, Stmt, Token};

use crate::item::{Prefix, expand_each, parse_names};

/// Lowers `body` to an `isel_core::eval::Meaning`.
pub fn lower(sources: &[Ident], body: &Expr) -> syn::Result<TokenStream> {
    let mut scope = Scope { sources, locals: Vec::new() };
    let mut steps = Vec::new();
    let mut value = Some(body);
    if let Expr::Block(block) = body {
        value = None;
        for statement in &block.block.stmts {
            let (name, expr) = match statement {
                Stmt::Expr(last, None) => {
                    value = Some(last);
                    continue;
                }
                Stmt::Expr(effect, Some(_)) => (None, effect),
                Stmt::Local(syn::Local { pat: Pat::Ident(name), init: Some(init), .. }) => {
                    (Some(name.ident.clone()), &*init.expr)
                }
                other => return Err(syn::Error::new_spanned(other, "expected `let name = ..;`")),
            };
            steps.push(scope.lower(expr)?);
            scope.locals.push(name);
        }
    }
    let results = match value {
        Some(Expr::Tuple(tuple)) => scope.lower_all(&tuple.elems)?,
        Some(single) => vec![scope.lower(single)?],
        None => Vec::new(),
    };
    Ok(quote!(isel_core::eval::Meaning { steps: &[#(#steps),*], results: &[#(#results),*] }))
}

struct Scope<'a> {
    sources: &'a [Ident],
    locals: Vec<Option<Ident>>,
}

impl Scope<'_> {
    fn lower_all(&self, exprs: &Punctuated<Expr, Token![,]>) -> syn::Result<Vec<TokenStream>> {
        exprs.iter().map(|expr| self.lower(expr)).collect()
    }

    fn branch(&self, block: &syn::Block) -> syn::Result<Vec<TokenStream>> {
        let lower = |statement: &Stmt| match statement {
            Stmt::Expr(expr, _) => self.lower(expr),
            other => Err(syn::Error::new_spanned(other, "a `let` must stand before the `if`")),
        };
        block.stmts.iter().map(lower).collect()
    }

    fn lower(&self, expr: &Expr) -> syn::Result<TokenStream> {
        let node = quote!(isel_core::eval::Expr);
        let name = if let Expr::Path(path) = expr { path.path.get_ident() } else { None };
        if let Some(name) = name {
            if let Some(index) = self.locals.iter().rposition(|local| local.as_ref() == Some(name))
            {
                return Ok(quote!(#node::Local(#index as u8)));
            }
            if let Some(index) = self.sources.iter().position(|source| source == name) {
                return Ok(quote!(#node::Source(#index as u8)));
            }
        }
        Ok(match expr {
            Expr::Call(call) if is_named(&call.func, "has") => {
                let feature = &call.args;
                quote!(#node::Has(#feature))
            }
            Expr::If(choice) => {
                let (condition, then) =
                    (self.lower(&choice.cond)?, self.branch(&choice.then_branch)?);
                let otherwise = match choice.else_branch.as_ref().map(|(_, branch)| &**branch) {
                    Some(Expr::Block(block)) => self.branch(&block.block)?,
                    Some(chained) => vec![self.lower(chained)?],
                    None => Vec::new(),
                };
                quote!(#node::If(&#condition, &[#(#then),*], &[#(#otherwise),*]))
            }
            float if is_float(float) => quote!(#node::Float(#float)),
            Expr::Call(call) => {
                let (primitive, arguments) = (&call.func, self.lower_all(&call.args)?);
                let count = arguments.len();
                quote_spanned!(call.span()=> isel_core::eval::Expr::apply(&#primitive, #count, &[#(#arguments),*]))
            }
            Expr::Paren(inner) => self.lower(&inner.expr)?,
            constant => {
                quote!(#node::Literal(const { let value: i128 = (#constant) as _; value as i64 }))
            }
        })
    }
}

fn is_named(expr: &Expr, name: &str) -> bool {
    matches!(expr, Expr::Path(path) if path.path.is_ident(name))
}

fn is_float(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(negated) => is_float(&negated.expr),
        _ => matches!(expr, Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(_), .. })),
    }
}

/// `pub fn name(a, b) = meaning;`, any number of times.
pub fn expand_definitions(input: TokenStream) -> syn::Result<TokenStream> {
    expand_each(input, expand_definition)
}

fn expand_definition(input: ParseStream) -> syn::Result<TokenStream> {
    let prefix: Prefix = input.parse()?;
    input.parse::<Token![fn]>()?;
    let name: Ident = input.parse()?;
    let parameters = parse_names(input)?;
    input.parse::<Token![=]>()?;
    let meaning = lower(&parameters, &input.parse()?)?;
    input.parse::<Token![;]>()?;
    let (text, arity) = (name.to_string(), parameters.len());
    Ok(quote! {
        #[allow(non_upper_case_globals)]
        #prefix const #name: isel_core::eval::Primitive =
            isel_core::eval::Primitive::composed(#text, #arity, #meaning);
    })
}
