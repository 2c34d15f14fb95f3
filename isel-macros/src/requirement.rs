//! Tests of named features, as in `if has_fma_mix && !has_sdwa`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::parse::ParseStream;
use syn::{Expr, Token, UnOp};

/// A feature that must be present, or absent.
pub struct Requirement {
    pub feature: Ident,
    present: bool,
}

impl Requirement {
    /// Parses `if a && !b`, or nothing. A family's row without a condition says `true`.
    pub fn parse_clause(input: ParseStream) -> syn::Result<Vec<Self>> {
        let mut requirements = Vec::new();
        let mut more = input.parse::<Option<Token![if]>>()?.is_some();
        while more {
            if !input.fork().parse::<syn::LitBool>().is_ok_and(|literal| literal.value) {
                let present = input.parse::<Option<Token![!]>>()?.is_none();
                requirements.push(Self { feature: input.parse()?, present });
            } else {
                input.parse::<syn::LitBool>()?;
            }
            more = input.parse::<Option<Token![&&]>>()?.is_some();
        }
        Ok(requirements)
    }

    /// The requirement that `expr` states, if it is a bare or negated name.
    pub fn from_expr(expr: &Expr) -> Option<Self> {
        match expr {
            Expr::Path(path) => {
                Some(Self { feature: path.path.get_ident()?.clone(), present: true })
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                Self::from_expr(&unary.expr).map(|inner| Self { present: !inner.present, ..inner })
            }
            _ => None,
        }
    }
}

impl ToTokens for Requirement {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { feature, present } = self;
        tokens.extend(quote_spanned! {feature.span()=>
            isel_core::isa::Requirement { feature: #feature, present: #present }
        });
    }
}
