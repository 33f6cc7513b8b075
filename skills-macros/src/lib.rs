//! The procedural macros of [`skills-runtime`](https://docs.rs/skills-runtime), which documents them.

mod skills;

use proc_macro::TokenStream;

/// Checks and embeds a tree of skills. Its input starts with the runtime's path, which only a wrapper knows.
#[doc(hidden)]
#[proc_macro]
pub fn skills(input: TokenStream) -> TokenStream {
    skills::expand(input.into()).into()
}
