//! A parameter of a tool, or of a guardrail for one: an argument that the model gives, or the context.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Error, FnArg, Pat, PatType, Result, Signature, Type, Visibility};

pub(super) struct Parameter {
    /// Its field in the struct of arguments. The context has none.
    pub(super) field: Option<TokenStream>,
    /// What is passed for it, out of `__context` and `__arguments`.
    pub(super) value: TokenStream,
}

impl Parameter {
    pub(super) fn of_tool(input: &PatType, visibility: &Visibility) -> Result<Self> {
        let (target, borrow) = match ungrouped(&input.ty) {
            Type::Reference(reference) if reference.mutability.is_none() => {
                (ungrouped(&reference.elem), Some(quote!(&)))
            }
            Type::Reference(_) => {
                return Err(Error::new_spanned(&input.ty, "a tool's parameter cannot be `&mut`"));
            }
            other => (other, None),
        };
        if is_named(target, "Context") {
            return Ok(Self { field: None, value: quote!(#borrow __context) });
        }
        let Pat::Ident(pattern) = &*input.pat else {
            return Err(Error::new_spanned(
                &input.pat,
                "give this parameter a name, for the model to call it by",
            ));
        };
        let owned = match target {
            Type::Slice(slice) => {
                let item = &slice.elem;
                quote!(::std::vec::Vec<#item>)
            }
            _ if is_named(target, "str") => quote!(::std::string::String),
            _ => target.to_token_stream(),
        };
        if borrows_or_is_opaque(owned.clone()) {
            return Err(Error::new_spanned(
                &input.ty,
                "the model's argument is decoded from JSON; use an owned type",
            ));
        }
        let (name, attributes) = (&pattern.ident, input.attrs.iter().filter(|a| describes_argument(a)));
        Ok(Self {
            field: Some(quote!(#(#attributes)* #visibility #name: #owned)),
            value: quote!(#borrow __arguments.#name),
        })
    }
}

/// The parameters of a function that has no `self`.
pub(super) fn inputs(signature: &Signature) -> impl Iterator<Item = &PatType> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(input) => Some(input),
        FnArg::Receiver(_) => None,
    })
}

/// What is passed for a parameter of a guardrail that names its tool, out of `__call` and `__arguments`.
///
/// It has the parameter's span, so that the compiler points there if the tool has no such name or another type.
pub(super) fn guardrail_value(input: &PatType) -> Result<TokenStream> {
    let borrowed = match ungrouped(&input.ty) {
        Type::Reference(reference) => Some(ungrouped(&reference.elem)),
        _ => None,
    };
    match (borrowed, &*input.pat) {
        (Some(target), _) if is_named(target, "ToolCall") => Ok(quote!(&__call)),
        (Some(target), _) if is_named(target, "Context") => Ok(quote!(__call.context())),
        (None, _) if is_named(ungrouped(&input.ty), "Context") => Ok(quote!(__call.context().clone())),
        (_, Pat::Ident(pattern)) => {
            let (name, span) = (&pattern.ident, pattern.ident.span());
            let arguments = Ident::new("__arguments", Span::call_site().located_at(span));
            let borrow = borrowed.map(|_| quote_spanned!(span=> &));
            Ok(quote_spanned!(span=> #borrow #arguments.#name))
        }
        _ => Err(Error::new_spanned(&input.pat, "give this parameter the name that it has in the tool")),
    }
}

/// Whether an attribute belongs on the argument's field. The compiler refuses these on a parameter.
pub(super) fn describes_argument(attribute: &Attribute) -> bool {
    ["doc", "serde", "schemars"].iter().any(|name| attribute.path().is_ident(name))
}

/// A type that another macro passed on is in an invisible group.
pub(super) fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|segment| segment.ident == name))
}

fn borrows_or_is_opaque(ty: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = ty.into_iter().collect();
    let is_static = |at: usize| matches!(tokens.get(at), Some(TokenTree::Ident(name)) if name == "static");
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Punct(punct) => punct.as_char() == '&' || (punct.as_char() == '\'' && !is_static(at + 1)),
        TokenTree::Ident(ident) => ident == "impl",
        TokenTree::Group(group) => borrows_or_is_opaque(group.stream()),
        TokenTree::Literal(_) => false,
    })
}
