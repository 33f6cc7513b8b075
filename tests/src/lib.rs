//! Compiles and runs the code in the manual, against the skills in `skills/`.
//!
//! The whole programs in the README and the guides are built by `cargo-skills/tests/cli/guides` instead. On a page that
//! is listed here, such a program is marked `rs`, which rustdoc passes over.

#![cfg(doctest)]

macro_rules! pages {
    ($($module:ident = $path:literal,)*) => {
        $(#[doc = include_str!(concat!("../../", $path))] mod $module {})*
    };
}

pages! {
    embedding = "docs/embedding.md",
    discovery = "docs/discovery.md",
    testing = "docs/testing.md",
    tools = "docs/tools.md",
    activation = "docs/activation.md",
    sessions = "docs/sessions.md",
    production = "docs/production.md",
    search = "docs/search.md",
    scripts = "docs/scripts.md",
    needs = "docs/needs.md",
    network = "docs/network.md",
    workspace = "docs/workspace.md",
    documents = "docs/documents.md",
    loading = "docs/loading.md",
}
