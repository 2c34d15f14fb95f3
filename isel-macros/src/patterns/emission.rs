//! The right side of a rule: Rust, in which `OPCODE(..)` builds an instruction.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprCall, ItemFn, Lit, Local, Pat, PathArguments};

use super::pattern::is_capitalized;
use crate::ask_declaration;
use crate::family::{map_tokens, paste};

/// Named arguments that describe the instruction, and are no operand of it.
const SETTINGS: [&str; 3] = ["with", "flags", "access"];

pub struct Emission {
    pub code: Expr,
    /// What is built on every path. A CPU that lacks one of these does not get the rule.
    pub certain_opcodes: Vec<Ident>,
}

impl Emission {
    pub fn of_rule(tokens: TokenStream) -> syn::Result<Self> {
        // The emitter is borrowed mutably from here on, so `cx` is read through it.
        let tokens = map_tokens(tokens, &|token| match token {
            TokenTree::Ident(name) if name == "cx" => {
                Some(quote_spanned!(name.span()=> emit.context()))
            }
            _ => None,
        });
        let mut code = syn::parse2(tokens)?;
        let mut rewriter = Rewriter::default();
        rewriter.visit_expr_mut(&mut code);
        Ok(Self { code, certain_opcodes: rewriter.certain_opcodes })
    }
}

pub fn expand_emitter(item: TokenStream) -> syn::Result<TokenStream> {
    let mut function: ItemFn = syn::parse2(paste(item))?;
    Rewriter::default().visit_block_mut(&mut function.block);
    Ok(quote!(#[allow(unused_braces)] #function))
}

#[derive(Default)]
struct Rewriter {
    certain_opcodes: Vec<Ident>,
    conditional_depth: usize,
}

impl VisitMut for Rewriter {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let is_conditional = matches!(
            expr,
            Expr::If(_) | Expr::Match(_) | Expr::Closure(_) | Expr::ForLoop(_) | Expr::While(_)
        );
        self.conditional_depth += usize::from(is_conditional);
        visit_mut::visit_expr_mut(self, expr);
        self.conditional_depth -= usize::from(is_conditional);

        let Expr::Call(call) = expr else { return };
        if let Some(opcode) = opcode_of(call) {
            if self.conditional_depth == 0 {
                self.certain_opcodes.push(opcode.ident.clone());
            }
            *expr = Expr::Verbatim(build(opcode, call));
        } else if call.args.first().is_some_and(|first| is_name(first, "emit")) {
            *expr = Expr::Verbatim(call_with_emitter(call));
        }
    }

    /// `let (sum, carry) = OPCODE(..)` takes all results.
    fn visit_local_mut(&mut self, local: &mut Local) {
        let is_build = |expr: &Expr| matches!(expr, Expr::Call(call) if opcode_of(call).is_some());
        let takes_all = matches!(local.pat, Pat::Tuple(_))
            && local.init.as_ref().is_some_and(|init| is_build(&init.expr));
        visit_mut::visit_local_mut(self, local);
        if let (true, Pat::Tuple(names), Some(init)) = (takes_all, &local.pat, &mut local.init) {
            let (names, value, first) = (&names.elems, &init.expr, temporary(0));
            let emit = Ident::new("emit", names.span());
            *init.expr =
                Expr::Verbatim(quote!({ let #first = #value; #emit.results_beside(#first) }));
            local.pat = Pat::Verbatim(quote!([#names]));
        }
    }
}

fn opcode_of(call: &ExprCall) -> Option<&syn::PathSegment> {
    let Expr::Path(callee) = &*call.func else { return None };
    let segments = &callee.path.segments;
    segments.first().filter(|first| segments.len() == 1 && is_capitalized(&first.ident))
}

fn is_name(expr: &Expr, name: &str) -> bool {
    matches!(expr, Expr::Path(path) if path.path.is_ident(name))
}

/// `s32` or the like, as opposed to a bank or a value that is known only when the rule runs.
fn is_scalar_type(annotation: &impl ToTokens) -> bool {
    let text = annotation.to_token_stream().to_string();
    text.strip_prefix('s').is_some_and(|bits| bits.parse::<u32>().is_ok())
}

fn temporary(index: usize) -> Ident {
    format_ident!("argument{index}", span = Span::mixed_site())
}

/// Evaluates the other arguments first, as they may emit too.
fn call_with_emitter(call: &ExprCall) -> TokenStream {
    let (callee, emit) = (&call.func, &call.args[0]);
    let names: Vec<_> = (1..call.args.len()).map(temporary).collect();
    let values = call.args.iter().skip(1);
    quote!(({ #(let #names = #values;)* #callee(#emit, #(#names),*) }))
}

fn operand(value: &Expr) -> TokenStream {
    if let Expr::Lit(syn::ExprLit { lit: Lit::Int(digits), .. }) = value
        && let Ok(bits) = digits.base10_parse::<u64>()
    {
        return quote!(isel_core::mir::Operand::from(#bits));
    }
    quote_spanned!(value.span()=> isel_core::rules::IntoOperand::into_operand(#value))
}

fn build(callee: &syn::PathSegment, call: &ExprCall) -> TokenStream {
    let opcode = &callee.ident;
    let (mut settings, mut checks) = (TokenStream::new(), Vec::new());
    if let PathArguments::AngleBracketed(annotations) = &callee.arguments {
        for annotation in &annotations.args {
            settings.extend(quote_spanned!(annotation.span()=> .result(#annotation)));
        }
        if let Some(ty) = annotations.args.first().filter(is_scalar_type) {
            checks.push(ask_declaration(
                opcode,
                ty.span(),
                "check_result",
                quote!(0, #ty.constraint()),
            ));
        }
    }
    let (mut values, mut positional, mut named) = (Vec::new(), Vec::new(), Vec::new());
    let (mut spread, mut names) = (None, Vec::new());
    for (index, argument) in call.args.iter().enumerate() {
        let local = temporary(index);
        let value = match argument {
            Expr::Assign(assign) if SETTINGS.iter().any(|name| is_name(&assign.left, name)) => {
                let setting = &assign.left;
                settings.extend(quote!(.#setting(#local)));
                assign.right.to_token_stream()
            }
            Expr::Assign(assign) => {
                let name = assign.left.to_token_stream().to_string();
                if names.iter().any(|(earlier, _)| *earlier == name) {
                    let error =
                        syn::Error::new_spanned(&assign.left, "this operand is given twice");
                    return error.into_compile_error();
                }
                names.push((name, assign.left.span()));
                named.push(local.clone());
                operand(&assign.right)
            }
            Expr::Range(syn::ExprRange { start: None, end: Some(rest), .. }) => {
                spread = Some(local.clone());
                rest.to_token_stream()
            }
            value => {
                positional.push(local.clone());
                operand(value)
            }
        };
        values.push(quote!(let #local = #value;));
    }

    let (count, open) = (positional.len(), spread.is_some());
    let indices: Vec<_> = (0..names.len()).map(|index| format_ident!("INDEX{index}")).collect();
    let lookups = names
        .iter()
        .map(|(name, span)| ask_declaration(opcode, *span, "source_index", quote!(#name, #count)));
    checks.push(ask_declaration(
        opcode,
        opcode.span(),
        "check_sources",
        quote!(#count, &[#(#indices),*], #open),
    ));
    let sources = match spread {
        Some(rest) => quote!(&isel_core::rules::spread(&[#(#positional),*], #rest)),
        None => quote!(&[#(#positional),*]),
    };
    let emit = Ident::new("emit", opcode.span());
    quote!(({
        #(const #indices: usize = #lookups;)*
        const _: () = { #(#checks;)* };
        #(#values)*
        #emit.build_named(isel_core::rules::Emission::of(#opcode)#settings, #sources, &[#((#indices, #named)),*])
    }))
}
