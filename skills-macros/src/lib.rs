//! The procedural macros of [`skills-runtime`](https://docs.rs/skills-runtime), which documents them.

#[cfg(feature = "attributes")]
mod attributes;
mod skills;

use proc_macro::TokenStream;

/// Checks and embeds a tree of skills. Its input starts with the runtime's path, which only a wrapper knows.
#[doc(hidden)]
#[proc_macro]
pub fn skills(input: TokenStream) -> TokenStream {
    skills::expand(input.into()).into()
}

#[cfg(feature = "attributes")]
#[expect(missing_docs, reason = "documented where the runtime re-exports it")]
#[proc_macro_attribute]
pub fn tool(options: TokenStream, item: TokenStream) -> TokenStream {
    attributes::expand(&attributes::TOOL, options.into(), &item.into()).into()
}

#[cfg(feature = "attributes")]
#[expect(missing_docs, reason = "documented where the runtime re-exports it")]
#[proc_macro_attribute]
pub fn guardrail(options: TokenStream, item: TokenStream) -> TokenStream {
    attributes::expand(&attributes::GUARDRAIL, options.into(), &item.into()).into()
}
