//! The pieces of Rust's own syntax in a call, kept as tokens for the compiler to check.
//!
//! `syn` has types for them only with its feature `derive`, which more than doubles the time that it takes to build.

use proc_macro2::{Group, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::token::Paren;
use syn::{Ident, Result, Token, bracketed};

/// `#[..]`
pub(super) struct Attribute {
    pub(super) tokens: TokenStream,
    pub(super) is_doc: bool,
}

impl Attribute {
    pub(super) fn parse_all(input: ParseStream<'_>) -> Result<Vec<Self>> {
        let mut attributes = Vec::new();
        while let Some(pound) = input.parse::<Option<Token![#]>>()? {
            let content;
            bracketed!(content in input);
            let is_doc = content.cursor().ident().is_some_and(|(name, _)| name == "doc");
            let content: TokenStream = content.parse()?;
            attributes.push(Self { tokens: quote!(#pound [#content]), is_doc });
        }
        Ok(attributes)
    }
}

/// `pub`, `pub(..)` or nothing.
pub(super) fn visibility(input: ParseStream<'_>) -> Result<TokenStream> {
    let Some(keyword) = input.parse::<Option<Token![pub]>>()? else { return Ok(TokenStream::new()) };
    let scope: Option<Group> = input.peek(Paren).then(|| input.parse()).transpose()?;
    Ok(quote!(#keyword #scope))
}

/// `a::b::name`
pub(super) struct FunctionPath {
    pub(super) tokens: TokenStream,
    pub(super) name: String,
}

impl Parse for FunctionPath {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut tokens = TokenStream::new();
        let mut separator: Option<Token![::]> = input.parse()?;
        loop {
            // The path may start with a keyword, such as `crate`.
            let segment = if input.peek(Ident::peek_any) { Ident::parse_any(input) } else { input.parse() }?;
            tokens.extend(quote!(#separator #segment));
            separator = input.parse()?;
            if separator.is_none() {
                return Ok(Self { tokens, name: segment.unraw().to_string() });
            }
        }
    }
}
