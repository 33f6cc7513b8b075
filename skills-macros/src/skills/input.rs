//! The syntax of `skills!`. Attributes, a visibility and paths stay tokens, for the compiler to check.

use proc_macro::{Delimiter, Ident, Span, TokenStream, TokenTree};
use skills_format::{Level, Options, suggest};

use super::cursor::{Cursor, Result, SyntaxError, Text};

const OPTIONS: [&str; 7] = ["include", "exclude", "allow", "warn", "deny", "tools", "guardrails"];

/// One call. The form is kept apart from the rest, since it says what to expand to even if the rest is wrong.
pub(super) struct Invocation {
    /// `$crate`.
    pub(super) runtime: TokenStream,
    pub(super) catalog: Option<Catalog>,
    /// The path alone, which gives an enum its variants even if the options are wrong.
    pub(super) path: Option<Text>,
    pub(super) input: Result<Input>,
}

/// `pub enum Name =`
pub(super) struct Catalog {
    pub(super) attributes: TokenStream,
    pub(super) has_docs: bool,
    pub(super) visibility: TokenStream,
    pub(super) name: TokenStream,
}

/// The path and the options.
pub(super) struct Input {
    pub(super) path: Text,
    pub(super) options: Options,
    pub(super) bindings: Vec<Binding>,
}

/// A function that was given in `tools` or `guardrails`.
pub(super) struct Binding {
    pub(super) path: TokenStream,
    pub(super) name: String,
    /// `tool` or `guardrail`.
    pub(super) kind: &'static str,
}

impl Invocation {
    pub(super) fn parse(tokens: TokenStream) -> Result<Self> {
        let mut cursor = Cursor::new(tokens, Span::call_site());
        let runtime = stream(cursor.identifier()?);
        let is_item = ["#", "pub", "enum"].iter().any(|start| cursor.is_at(start));
        let catalog = if is_item { Some(Catalog::parse(&mut cursor)?) } else { None };
        Ok(Self { runtime, catalog, path: cursor.clone().string(), input: Input::parse(&mut cursor) })
    }
}

impl Catalog {
    fn parse(cursor: &mut Cursor) -> Result<Self> {
        let (mut attributes, mut has_docs) = (TokenStream::new(), false);
        while let Some(pound) = cursor.take("#") {
            let content = cursor.brackets()?;
            has_docs |= Cursor::inside(&content).is_at("doc");
            attributes.extend([pound, content.into()]);
        }
        let mut visibility = TokenStream::new();
        if let Some(keyword) = cursor.take("pub") {
            visibility.extend([keyword]);
            visibility.extend(cursor.group(Delimiter::Parenthesis).map(TokenTree::from));
        }
        cursor.expect("enum")?;
        let name = stream(cursor.identifier()?);
        cursor.expect("=")?;
        Ok(Self { attributes, has_docs, visibility, name })
    }
}

impl Input {
    fn parse(cursor: &mut Cursor) -> Result<Self> {
        let path = cursor
            .string()
            .ok_or_else(|| cursor.expected("the path of a folder, as in `skills!(\"skills\")`"))?;
        let mut input = Self { path, options: Options::default(), bindings: Vec::new() };
        while has_next_item(cursor)? {
            input.parse_option(cursor)?;
        }
        Ok(input)
    }

    fn parse_option(&mut self, cursor: &mut Cursor) -> Result<()> {
        let key = cursor.identifier()?;
        let Self { options, bindings, .. } = self;
        let at = |level| move |setting| (level, setting);
        match key.to_string().as_str() {
            "include" => options.include.extend(list(cursor, &mut string)?),
            "exclude" => options.exclude.extend(list(cursor, &mut string)?),
            "allow" => options.levels.extend(list(cursor, &mut string)?.map(at(Level::Allow))),
            "warn" => options.levels.extend(list(cursor, &mut string)?.map(at(Level::Warn))),
            "deny" => options.levels.extend(list(cursor, &mut string)?.map(at(Level::Deny))),
            "tools" => {
                let names = list(cursor, &mut |item| function_name(item, "tool", bindings))?;
                options.tools.get_or_insert_default().extend(names);
            }
            "guardrails" => {
                let names = list(cursor, &mut |item| function_name(item, "guardrail", bindings))?;
                options.guardrails.get_or_insert_default().extend(names);
            }
            unknown => {
                let help = match suggest::likely(unknown, OPTIONS) {
                    Some(likely) => format!("did you mean `{likely}`?"),
                    None => format!("the options are `{}`", OPTIONS.join("`, `")),
                };
                let message = format!("[invalid-option] there is no option `{unknown}`; {help}");
                return Err(SyntaxError { span: key.span(), message });
            }
        }
        Ok(())
    }
}

/// `= [item, ..]`
fn list(
    cursor: &mut Cursor,
    item: &mut dyn FnMut(&mut Cursor) -> Result<String>,
) -> Result<std::vec::IntoIter<String>> {
    cursor.expect("=")?;
    let (mut content, mut items) = (Cursor::inside(&cursor.brackets()?), Vec::new());
    let mut has_next = !content.is_empty();
    while has_next {
        items.push(item(&mut content)?);
        has_next = has_next_item(&mut content)?;
    }
    Ok(items.into_iter())
}

/// Takes the comma after an item, which the last need not have.
fn has_next_item(cursor: &mut Cursor) -> Result<bool> {
    if !cursor.is_empty() {
        cursor.expect(",")?;
    }
    Ok(!cursor.is_empty())
}

fn string(cursor: &mut Cursor) -> Result<String> {
    Ok(cursor.string().ok_or_else(|| cursor.expected("string literal"))?.value)
}

/// A string, or the last name of a path such as `a::b::name`, which is also added to `bindings`.
fn function_name(cursor: &mut Cursor, kind: &'static str, bindings: &mut Vec<Binding>) -> Result<String> {
    if let Some(text) = cursor.string() {
        return Ok(text.value);
    }
    let mut path = TokenStream::new();
    loop {
        if let Some(colon) = cursor.take(":") {
            path.extend([colon, cursor.expect(":")?]);
        }
        let segment = cursor.identifier()?;
        let name = segment.to_string().trim_start_matches("r#").to_owned();
        path.extend([TokenTree::from(segment)]);
        if !cursor.is_at(":") {
            bindings.push(Binding { path, name: name.clone(), kind });
            return Ok(name);
        }
    }
}

fn stream(name: Ident) -> TokenStream {
    TokenTree::from(name).into()
}
