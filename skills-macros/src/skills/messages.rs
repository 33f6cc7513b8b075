//! Turns diagnostics into compiler messages.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use skills_format::{Diagnostic, Severity};
use syn::LitStr;

/// Statements that raise one message each, at `span`.
pub(super) fn expand(diagnostics: &[Diagnostic], span: Span) -> TokenStream {
    let message = |diagnostic: &Diagnostic| {
        let text = diagnostic.render_bare();
        if diagnostic.severity() == Severity::Error {
            return quote_spanned!(span=> ::core::compile_error!(#text););
        }
        // Stable Rust gives a macro no other way to warn. The compiler starts the message with the name of what is
        // deprecated, and only for a macro does it leave out the path to it.
        quote_spanned! {span=>
            const _: () = {
                #[deprecated(note = #text)]
                macro_rules! warning_from_skills { () => {} }
                warning_from_skills!();
            };
        }
    };
    diagnostics.iter().map(message).collect()
}

/// A statement that shows the line with which a build script packs the manifest at `path`.
pub(super) fn ask_for_pack(path: &LitStr) -> TokenStream {
    let text = format!(
        "a manifest must be packed by the crate's build script\n= help: add `skills-build` to `[build-dependencies]`, \
         and this to `build.rs`:\n\n    fn main() {{ skills_build::pack({:?}); }}\n",
        path.value()
    );
    quote_spanned!(path.span()=> ::core::compile_error!(#text);)
}
