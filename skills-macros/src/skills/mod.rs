//! `skills!`: parse the options, load the tree, expand to static data.
//!
//! It uses the compiler's own token types. `syn`, `quote` and `proc-macro2` would add a tenth to a user's first build.

mod build_script;
mod catalog;
mod cursor;
mod data;
mod input;
mod load;
mod messages;
mod template;
mod variant;

use proc_macro::TokenStream;

use self::cursor::SyntaxError;
use self::input::{Input, Invocation};

pub(crate) fn expand(tokens: TokenStream) -> TokenStream {
    let Invocation { runtime, catalog, path, input } = match Invocation::parse(tokens) {
        Ok(invocation) => invocation,
        Err(SyntaxError { span, message }) => return messages::error(&message, span),
    };
    // A value of the right type stands beside every error, so that its uses raise no more.
    let (mut loaded, messages, bindings) = match input {
        Ok(Input { path, options, bindings }) => {
            let loaded = load::load(&path.value, &options, catalog.is_some());
            let messages = if loaded.lacks_pack {
                messages::ask_for_pack(&path)
            } else {
                messages::expand(&loaded.report.diagnostics, path.span)
            };
            (loaded, messages, bindings)
        }
        Err(SyntaxError { span, message }) => {
            (load::Loaded::default(), messages::error(&message, span), Vec::new())
        }
    };
    let set = data::expand(&runtime, &loaded, &bindings);
    let set = template::fill("{ #messages #set }", &[("messages", &messages), ("set", &set)]);
    let Some(catalog) = catalog else { return set };
    if let Some(path) = path.filter(|_| loaded.is_unread()) {
        loaded.report.rejected = load::names(&path.value);
    }
    catalog::expand(&runtime, &catalog, &loaded.report, &set)
}
