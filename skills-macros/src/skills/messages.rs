//! Turns diagnostics into compiler messages.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use skills_format::{Diagnostic, Severity};

/// Statements that raise one message each, at `span`.
pub(super) fn expand(diagnostics: &[Diagnostic], span: Span) -> TokenStream {
    let message = |diagnostic: &Diagnostic| {
        let text = diagnostic.render_bare();
        if diagnostic.severity() == Severity::Error {
            return quote_spanned!(span=> ::core::compile_error!(#text););
        }
        // Stable Rust gives a macro no other way to warn.
        quote_spanned! {span=>
            const _: () = {
                #[deprecated(note = #text)]
                const SKILLS: () = ();
                SKILLS
            };
        }
    };
    diagnostics.iter().map(message).collect()
}
