//! Families: `for (A, B) in [(x, y), ..] { .. }` repeats its body for each row, and `[<A _ B>]`
//! pastes tokens into one name. Both work on tokens, before the body is parsed.

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Token, braced, bracketed, token};

use crate::item::parse_names;

/// Calls `item` until `input` ends, unrolling families. It gets the first cell of each enclosing
/// row, which names that member of the family.
pub fn for_each_item(
    input: ParseStream,
    rows: &[String],
    item: &mut dyn FnMut(ParseStream, &[String]) -> syn::Result<()>,
) -> syn::Result<()> {
    while !input.is_empty() {
        if !input.peek(Token![for]) {
            item(input, rows)?;
            continue;
        }
        for (label, body) in unroll(input)? {
            let rows = [rows, &[label]].concat();
            (|body: ParseStream| for_each_item(body, &rows, item)).parse2(body)?;
        }
    }
    Ok(())
}

/// `families!`: Rust items that each end in a `;`.
pub fn expand_items(input: TokenStream) -> syn::Result<TokenStream> {
    let all = |input: ParseStream| {
        let mut items = TokenStream::new();
        for_each_item(input, &[], &mut |input, _| {
            items.extend(take_item(input, is_semicolon)?);
            Ok(())
        })?;
        Ok(items)
    };
    all.parse2(input)
}

fn unroll(input: ParseStream) -> syn::Result<Vec<(String, TokenStream)>> {
    input.parse::<Token![for]>()?;
    let is_tuple = input.peek(token::Paren);
    let columns: Vec<Ident> = if is_tuple { parse_names(input)? } else { vec![input.parse()?] };
    input.parse::<Token![in]>()?;
    let (table, body);
    bracketed!(table in input);
    braced!(body in input);
    let body: TokenStream = body.parse()?;

    let member = |row: TokenStream| {
        let cells = match row.clone().into_iter().next() {
            Some(TokenTree::Group(cells)) if is_tuple => split_commas(cells.stream()),
            _ => vec![row.clone()],
        };
        if cells.len() != columns.len() || cells.is_empty() {
            let message = format!("this row needs {} cells", columns.len());
            return Err(syn::Error::new_spanned(row, message));
        }
        Ok((cells[0].to_string(), substitute(body.clone(), &columns, &cells)))
    };
    split_commas(table.parse()?).into_iter().map(member).collect()
}

/// Splits at commas outside brackets and `::<..>`.
pub fn split_commas(tokens: TokenStream) -> Vec<TokenStream> {
    let mut parts = vec![TokenStream::new()];
    let (mut depth, mut after_colon) = (0, false);
    for token in tokens {
        let symbol = if let TokenTree::Punct(punct) = &token { punct.as_char() } else { ' ' };
        match symbol {
            '<' if after_colon => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ => {}
        }
        after_colon = symbol == ':';
        match parts.last_mut() {
            Some(part) if symbol != ',' || depth > 0 => part.extend([token]),
            _ => parts.push(TokenStream::new()),
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn substitute(body: TokenStream, columns: &[Ident], cells: &[TokenStream]) -> TokenStream {
    map_tokens(body, &|token| match token {
        TokenTree::Ident(name) => {
            columns.iter().position(|column| column == name).map(|index| cells[index].clone())
        }
        _ => None,
    })
}

/// Resolves every `[<..>]` in `tokens`. A string literal pastes its contents, so `""` is nothing,
/// and a paste that starts with one gives a string.
pub fn paste(tokens: TokenStream) -> TokenStream {
    map_tokens(tokens, &|token| {
        let TokenTree::Group(group) = token else { return None };
        let pieces: Vec<_> = group.stream().into_iter().collect();
        let [TokenTree::Punct(open), pieces @ .., TokenTree::Punct(close)] = &pieces[..] else {
            return None;
        };
        if (group.delimiter(), open.as_char(), close.as_char()) != (Delimiter::Bracket, '<', '>') {
            return None;
        }
        let text: String = pieces.iter().map(|piece| piece.to_string().replace('"', "")).collect();
        let span = group.span();
        Some(if pieces.first().is_some_and(|first| first.to_string().starts_with('"')) {
            syn::LitStr::new(&text, span).into_token_stream()
        } else if syn::parse_str::<Ident>(&text).is_ok() {
            Ident::new(&text, span).into_token_stream()
        } else {
            syn::Error::new(span, format!("`{text}` is not a name")).into_compile_error()
        })
    })
}

/// Takes the tokens up to and including the first for which `is_last` holds, and pastes them.
pub fn take_item(
    input: ParseStream,
    is_last: impl Fn(&TokenTree) -> bool,
) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    loop {
        let token: TokenTree = input.parse()?;
        let done = is_last(&token);
        tokens.extend([token]);
        if done {
            return Ok(paste(tokens));
        }
    }
}

/// Whether `token` is a `;`.
pub fn is_semicolon(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(p) if p.as_char() == ';' && p.spacing() == Spacing::Alone)
}

/// Replaces the tokens for which `replace` has an answer, at any depth.
pub fn map_tokens(
    tokens: TokenStream,
    replace: &dyn Fn(&TokenTree) -> Option<TokenStream>,
) -> TokenStream {
    let map = |token: TokenTree| match (replace(&token), token) {
        (Some(replacement), _) => replacement,
        (None, TokenTree::Group(group)) => {
            let mut mapped = Group::new(group.delimiter(), map_tokens(group.stream(), replace));
            mapped.set_span(group.span());
            mapped.into_token_stream()
        }
        (None, token) => token.into(),
    };
    tokens.into_iter().flat_map(map).collect()
}
