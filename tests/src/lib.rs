//! Compiles and runs the code in the README and the manual, against the skills in `skills/`.

#![cfg(doctest)]

macro_rules! pages {
    ($($module:ident = $path:literal,)*) => {
        $(#[doc = include_str!(concat!("../../", $path))] mod $module {})*
    };
}

pages! {
    readme = "README.md",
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
    vendoring = "docs/vendoring.md",
}
