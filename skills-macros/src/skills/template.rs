//! Writes tokens from Rust text with placeholders, as `quote!` would.

use proc_macro::{Group, Ident, Literal, Span, TokenStream, TokenTree};

/// The value of each placeholder, by name.
type Values<'a> = &'a [(&'a str, &'a TokenStream)];

/// The tokens of `template`, with the value of that name in the place of each `#name`.
pub(super) fn fill(template: &str, values: Values<'_>) -> TokenStream {
    fill_at(Span::call_site(), template, values)
}

/// [`fill`], for code whose errors and warnings are to be shown at `span`.
pub(super) fn fill_at(span: Span, template: &str, values: Values<'_>) -> TokenStream {
    replace(template.parse().expect("a template is Rust"), span, values)
}

fn replace(template: TokenStream, span: Span, values: Values<'_>) -> TokenStream {
    let (mut filled, mut tokens) = (TokenStream::new(), template.into_iter().peekable());
    while let Some(mut token) = tokens.next() {
        match (&token, tokens.peek()) {
            (TokenTree::Punct(sign), Some(TokenTree::Ident(name))) if *sign == '#' => {
                let name = name.to_string();
                let (_, value) =
                    values.iter().find(|(own, _)| *own == name).expect("a placeholder has a value");
                filled.extend([TokenStream::clone(value)]);
                tokens.next();
                continue;
            }
            (TokenTree::Group(group), _) => {
                token = Group::new(group.delimiter(), replace(group.stream(), span, values)).into();
            }
            _ => {}
        }
        token.set_span(span);
        filled.extend([token]);
    }
    filled
}

pub(super) fn string(text: &str) -> TokenStream {
    literal(Literal::string(text))
}

pub(super) fn number(value: usize) -> TokenStream {
    literal(Literal::usize_unsuffixed(value))
}

pub(super) fn literal(literal: Literal) -> TokenStream {
    TokenTree::from(literal).into()
}

pub(super) fn identifier(name: &str, span: Span) -> TokenStream {
    TokenTree::from(Ident::new(name, span)).into()
}
