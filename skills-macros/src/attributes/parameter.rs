//! A parameter of a tool: an argument that the model gives, or the context.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Error, Pat, PatType, Result, Type};

pub(super) struct Parameter {
    /// Its field in the struct of arguments. The context has none.
    pub(super) field: Option<TokenStream>,
    /// What is passed for it, out of `__context` and `__arguments`.
    pub(super) value: TokenStream,
}

impl Parameter {
    pub(super) fn new(input: &PatType) -> Result<Self> {
        let (target, borrow) = match ungrouped(&input.ty) {
            Type::Reference(reference) if reference.mutability.is_none() => {
                (ungrouped(&reference.elem), Some(quote!(&)))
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
            field: Some(quote!(#(#attributes)* #name: #owned)),
            value: quote!(#borrow __arguments.#name),
        })
    }
}

/// Whether an attribute belongs on the argument's field. The compiler refuses these on a parameter.
pub(super) fn describes_argument(attribute: &Attribute) -> bool {
    ["doc", "serde", "schemars"].iter().any(|name| attribute.path().is_ident(name))
}

/// A type that another macro passed on is in an invisible group.
fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|segment| segment.ident == name))
}

fn borrows_or_is_opaque(ty: TokenStream) -> bool {
    ty.into_iter().any(|token| match token {
        TokenTree::Punct(punct) => punct.as_char() == '&',
        TokenTree::Ident(ident) => ident == "impl",
        TokenTree::Group(group) => borrows_or_is_opaque(group.stream()),
        TokenTree::Literal(_) => false,
    })
}
