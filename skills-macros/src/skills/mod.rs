//! `skills!`: parse the options, load the tree, expand to static data.

mod build_script;
mod catalog;
mod data;
mod input;
mod load;
mod messages;
mod variant;

use proc_macro2::TokenStream;
use quote::quote;

use self::input::Invocation;

pub(crate) fn expand(tokens: TokenStream) -> TokenStream {
    let Invocation { runtime, catalog, path, input } = match syn::parse2(tokens) {
        Ok(invocation) => invocation,
        Err(error) => return error.into_compile_error(),
    };
    // A value of the right type stands beside every error, so that its uses raise no more.
    let (mut loaded, messages, bindings) = match input {
        Ok(input) => {
            let loaded = load::load(&input.path.value(), &input.options, catalog.is_some());
            let messages = if loaded.lacks_pack {
                messages::ask_for_pack(&input.path)
            } else {
                messages::expand(&loaded.report.diagnostics, input.path.span())
            };
            (loaded, messages, input.bindings)
        }
        Err(error) => (load::Loaded::default(), error.into_compile_error(), Vec::new()),
    };
    let set = data::expand(&runtime, &loaded, &bindings);
    let set = quote!({ #messages #set });
    let Some(catalog) = catalog else { return set };
    if let Some(path) = path.filter(|_| loaded.is_unread()) {
        loaded.report.rejected = load::names(&path.value());
    }
    catalog::expand(&runtime, &catalog, &loaded.report, &set)
}
