//! Reads the tokens of a call one by one.

use std::collections::VecDeque;

use proc_macro::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

/// A call that is not well formed.
pub(super) struct SyntaxError {
    pub(super) span: Span,
    pub(super) message: String,
}

pub(super) type Result<T> = std::result::Result<T, SyntaxError>;

/// A string literal.
#[derive(Clone)]
pub(super) struct Text {
    pub(super) value: String,
    pub(super) span: Span,
}

#[derive(Clone)]
pub(super) struct Cursor {
    tokens: VecDeque<TokenTree>,
    /// Where a missing token is reported.
    end: Span,
}

impl Cursor {
    pub(super) fn new(stream: TokenStream, end: Span) -> Self {
        let mut tokens = VecDeque::new();
        for token in stream {
            match token {
                // What another macro passes on, such as a `$path:literal`, is in invisible brackets.
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    tokens.append(&mut Self::new(group.stream(), end).tokens);
                }
                token => tokens.push_back(token),
            }
        }
        Self { tokens, end }
    }

    pub(super) fn inside(group: &Group) -> Self {
        Self::new(group.stream(), group.span_close())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// Whether the next token is this keyword or sign.
    pub(super) fn is_at(&self, word: &str) -> bool {
        self.tokens.front().is_some_and(|token| token.to_string() == word)
    }

    /// The next token, if it is this keyword or sign.
    pub(super) fn take(&mut self, word: &str) -> Option<TokenTree> {
        if self.is_at(word) { self.tokens.pop_front() } else { None }
    }

    pub(super) fn expect(&mut self, word: &str) -> Result<TokenTree> {
        self.take(word).ok_or_else(|| self.expected(&format!("`{word}`")))
    }

    pub(super) fn identifier(&mut self) -> Result<Ident> {
        let Some(TokenTree::Ident(name)) = self.tokens.front().cloned() else {
            return Err(self.expected("identifier"));
        };
        self.tokens.pop_front();
        Ok(name)
    }

    pub(super) fn group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let Some(TokenTree::Group(group)) = self.tokens.front().cloned() else { return None };
        self.tokens.pop_front_if(|_| group.delimiter() == delimiter).map(|_| group)
    }

    pub(super) fn brackets(&mut self) -> Result<Group> {
        self.group(Delimiter::Bracket).ok_or_else(|| self.expected("square brackets"))
    }

    pub(super) fn string(&mut self) -> Option<Text> {
        let token = self.tokens.front()?;
        let text = Text { value: string_value(&token.to_string())?, span: token.span() };
        self.tokens.pop_front();
        Some(text)
    }

    /// The error that the next token is not `what`.
    pub(super) fn expected(&self, what: &str) -> SyntaxError {
        SyntaxError {
            span: self.tokens.front().map_or(self.end, TokenTree::span),
            message: format!("expected {what}"),
        }
    }
}

/// The value of `token`, if it is a string literal. The compiler has reported any wrong escape in it.
fn string_value(token: &str) -> Option<String> {
    if let Some(raw) = token.strip_prefix('r') {
        return Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.to_owned());
    }
    let mut value = String::new();
    rustc_literal_escaper::unescape_str(token.strip_prefix('"')?.strip_suffix('"')?, |_, c| value.extend(c));
    Some(value)
}
