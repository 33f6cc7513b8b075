//! The syntax of `skills!`.

use std::vec;

use proc_macro2::{TokenStream, TokenTree};
use skills_format::{Level, Options, suggest};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Error, Ident, LitStr, Path, Result, Token, Visibility, bracketed};

const OPTIONS: [&str; 7] = ["include", "exclude", "allow", "warn", "deny", "tools", "guardrails"];

/// One call. An error in the path or the options is kept in `input`, since the macro must still expand to a set or
/// an enum, as `catalog` says.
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
    pub(super) visibility: Visibility,
    pub(super) name: Ident,
}

/// The path and the options.
pub(super) struct Input {
    pub(super) path: LitStr,
    pub(super) options: Options,
    pub(super) bindings: Vec<Binding>,
}

/// A function that was given in `tools` or `guardrails`.
pub(super) struct Binding {
    pub(super) path: Path,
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
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        input.parse::<Token![enum]>()?;
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        Ok(Self { attributes, visibility, name })
    }
}

impl Parse for Input {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let expected = "expected the path of a folder, as in `skills!(\"skills\")`";
        let path = input.parse().map_err(|error| Error::new(error.span(), expected))?;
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
            "tools" => {
                let names = list(input, |item| function_name(item, "tool", bindings))?;
                options.tools.get_or_insert_default().extend(names);
            }
            "guardrails" => {
                let names = list(input, |item| function_name(item, "guardrail", bindings))?;
                options.guardrails.get_or_insert_default().extend(names);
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
    mut item: impl FnMut(ParseStream<'_>) -> Result<T>,
) -> Result<vec::IntoIter<T>> {
    input.parse::<Token![=]>()?;
    let content;
    bracketed!(content in input);
    let mut items = Vec::new();
    while !content.is_empty() {
        items.push(item(&content)?);
        if !content.is_empty() {
            content.parse::<Token![,]>()?;
        }
    }
    Ok(items.into_iter())
}

fn string(input: ParseStream<'_>) -> Result<String> {
    Ok(input.parse::<LitStr>()?.value())
}

/// A string, or the last name of a path such as `a::b::name`. A path is also added to `bindings`.
fn function_name(input: ParseStream<'_>, kind: &'static str, bindings: &mut Vec<Binding>) -> Result<String> {
    if input.peek(LitStr) {
        return string(input);
    }
    let path = input.call(Path::parse_mod_style)?;
    let name = path.segments.last().map(|last| last.ident.unraw().to_string()).unwrap_or_default();
    bindings.push(Binding { path, name: name.clone(), kind });
    Ok(name)
}
