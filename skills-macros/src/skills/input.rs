//! The syntax of `skills!`.

use proc_macro2::{TokenStream, TokenTree};
use skills_format::{Level, Options, suggest};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Ident, LitStr, Result, Token, bracketed};

use super::syntax::{Attribute, FunctionPath, visibility};

const OPTIONS: [&str; 7] = ["include", "exclude", "allow", "warn", "deny", "tools", "guardrails"];

/// One call. The form is kept apart from the rest, since it says what to expand to even if the rest is wrong.
pub(super) struct Invocation {
    /// `$crate`.
    pub(super) runtime: TokenTree,
    pub(super) catalog: Option<Catalog>,
    /// The path alone, which gives an enum its variants even if the options are wrong.
    pub(super) path: Option<LitStr>,
    pub(super) input: Result<Input>,
}

/// `pub enum Name =`
pub(super) struct Catalog {
    pub(super) attributes: Vec<Attribute>,
    pub(super) visibility: TokenStream,
    pub(super) name: Ident,
}

/// The path and the options.
pub(super) struct Input {
    pub(super) path: LitStr,
    pub(super) options: Options,
    bindings: Vec<Binding>,
}

/// A function that was given in `tools` or `guardrails`.
pub(super) struct Binding {
    pub(super) path: TokenStream,
    pub(super) name: String,
    /// `tool` or `guardrail`.
    pub(super) kind: &'static str,
}

impl Parse for Invocation {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let runtime = input.parse()?;
        let is_item = input.peek(Token![#]) || input.peek(Token![pub]) || input.peek(Token![enum]);
        // A `$visibility:vis` that another macro passes on may be an empty group.
        let is_item = is_item || input.peek2(Token![enum]);
        let catalog = is_item.then(|| input.parse()).transpose()?;
        let path = input.fork().parse().ok();
        Ok(Self { runtime, catalog, path, input: Input::parse.parse2(input.parse::<TokenStream>()?) })
    }
}

impl Parse for Catalog {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let attributes = Attribute::parse_all(input)?;
        let visibility = visibility(input)?;
        input.parse::<Token![enum]>()?;
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        Ok(Self { attributes, visibility, name })
    }
}

impl Parse for Input {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let path = input.parse().map_err(|error| {
            Error::new(error.span(), "expected the path of a folder, as in `skills!(\"skills\")`")
        })?;
        let mut parsed = Self { path, options: Options::default(), bindings: Vec::new() };
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if !input.is_empty() {
                parsed.parse_option(input)?;
            }
        }
        Ok(parsed)
    }
}

impl Input {
    pub(super) fn into_bindings(self) -> Vec<Binding> {
        self.bindings
    }

    fn parse_option(&mut self, input: ParseStream<'_>) -> Result<()> {
        let key: Ident = input.parse()?;
        let Self { options, bindings, .. } = self;
        let at = |level| move |setting| (level, setting);
        match key.to_string().as_str() {
            "include" => options.include.extend(list(input, string)?),
            "exclude" => options.exclude.extend(list(input, string)?),
            "allow" => options.levels.extend(list(input, string)?.map(at(Level::Allow))),
            "warn" => options.levels.extend(list(input, string)?.map(at(Level::Warn))),
            "deny" => options.levels.extend(list(input, string)?.map(at(Level::Deny))),
            "tools" => options.tools.get_or_insert_default().extend(names(input, "tool", bindings)?),
            "guardrails" => {
                options.guardrails.get_or_insert_default().extend(names(input, "guardrail", bindings)?);
            }
            unknown => {
                let help = match suggest::likely(unknown, OPTIONS) {
                    Some(likely) => format!("did you mean `{likely}`?"),
                    None => format!("the options are `{}`", OPTIONS.join("`, `")),
                };
                let message = format!("[invalid-option] there is no option `{unknown}`; {help}");
                return Err(Error::new(key.span(), message));
            }
        }
        Ok(())
    }
}

/// `= [item, ..]`
fn list<T>(
    input: ParseStream<'_>,
    item: fn(ParseStream<'_>) -> Result<T>,
) -> Result<impl Iterator<Item = T>> {
    input.parse::<Token![=]>()?;
    let content;
    bracketed!(content in input);
    Ok(Punctuated::<T, Token![,]>::parse_terminated_with(&content, item)?.into_iter())
}

fn string(input: ParseStream<'_>) -> Result<String> {
    Ok(input.parse::<LitStr>()?.value())
}

/// The names in a list of strings and functions. The functions are also added to `bindings`.
fn names(input: ParseStream<'_>, kind: &'static str, bindings: &mut Vec<Binding>) -> Result<Vec<String>> {
    let entries = list(input, |input| {
        if input.peek(LitStr) {
            return Ok((string(input)?, None));
        }
        let FunctionPath { tokens, name } = input.parse()?;
        Ok((name, Some(tokens)))
    })?;
    let bind = |(name, path): (String, Option<TokenStream>)| {
        bindings.extend(path.map(|path| Binding { path, name: name.clone(), kind }));
        name
    };
    Ok(entries.map(bind).collect())
}
