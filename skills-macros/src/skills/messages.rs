//! Turns diagnostics into compiler messages.

use proc_macro::{Span, TokenStream};
use skills_format::{Diagnostic, Severity};

use super::cursor::Text;
use super::template::{fill_at, string};

/// Stable Rust gives a macro no other way to warn.
const WARNING: &str = "
    const _: () = {
        #[deprecated(note = #text)]
        const SKILLS: () = ();
        SKILLS
    };
";

/// Statements that raise one message each, at `span`.
pub(super) fn expand(diagnostics: &[Diagnostic], span: Span) -> TokenStream {
    let message = |diagnostic: &Diagnostic| match diagnostic.severity() {
        Severity::Error => error(&diagnostic.render_bare(), span),
        _ => fill_at(span, WARNING, &[("text", &string(&diagnostic.render_bare()))]),
    };
    diagnostics.iter().map(message).collect()
}

/// Can stand as an item, a statement or an expression.
pub(super) fn error(text: &str, span: Span) -> TokenStream {
    fill_at(span, "::core::compile_error! { #text }", &[("text", &string(text))])
}

/// A statement that shows the line with which a build script packs the manifest at `path`.
pub(super) fn ask_for_pack(path: &Text) -> TokenStream {
    let text = format!(
        "a manifest must be packed by the crate's build script\n= help: add `skills-build` to `[build-dependencies]`, \
         and this to `build.rs`:\n\n    fn main() {{ skills_build::pack({:?}); }}\n",
        path.value
    );
    error(&text, path.span)
}
