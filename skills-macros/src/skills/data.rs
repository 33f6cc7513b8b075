//! Expands checked skills to static data.
//!
//! The compiler's time follows the number of expressions that it must type-check. So the data is a pack: one file
//! if a build script wrote it, and otherwise one literal and an `include_bytes!` for each file of the tree.

use std::fmt::Write;

use proc_macro::{Literal, Span, TokenStream};
use skills_format::{CheckedSkill, pack, path};

use super::input::Binding;
use super::load::Loaded;
use super::messages;
use super::template::{fill, fill_at, identifier, literal, number, string};

const SET: &str = "
    struct __Tree;
    impl #runtime::__private::Tree for __Tree {
        #pack
    }
    static __BINDINGS: [#runtime::__private::Binding; #count] = [#bindings];
    static __EMBEDDED: #runtime::__private::Embedded = #runtime::__private::embedded::<__Tree>(&__BINDINGS);
    static __CONTENTS: #runtime::__private::Contents = #runtime::__private::contents(&__EMBEDDED);
    #runtime::__private::set(&__CONTENTS)
";

const PACK_FILE: &str = "const PACK: &'static [u8] = ::core::include_bytes!(#file);";

const TABLES_AND_FILES: &str = "
    const PACK: &'static [u8] = #tables;
    const SOURCES: &'static [&'static [u8]] = &[#sources];
    const RESOURCES: &'static [&'static [u8]] = &[#resources];
";

const BINDING: &str = "#runtime::__private::#constructor::<#path>(#name, #renamed),";

/// Statements, then an expression of the type `SkillSet`.
pub(super) fn expand(runtime: &TokenStream, loaded: &Loaded, bindings: &[Binding]) -> TokenStream {
    let Some(root) = loaded.root.to_str() else {
        return messages::error("[invalid-encoding] the path of this crate is not UTF-8", Span::call_site());
    };
    let pack = match &loaded.pack_file {
        Some(file) => fill(PACK_FILE, &[("file", &string(file))]),
        // The build fails anyway, and need not wait for the files.
        None if loaded.report.has_errors() => with_files(root, &[]),
        None => with_files(root, &loaded.report.skills),
    };
    let count = number(bindings.len());
    let bindings = bindings.iter().map(|binding| expand_binding(runtime, binding)).collect();
    fill(SET, &[("runtime", runtime), ("pack", &pack), ("count", &count), ("bindings", &bindings)])
}

/// The tables of a pack, and the files themselves. Including each one also has Cargo watch it.
fn with_files(root: &str, skills: &[CheckedSkill]) -> TokenStream {
    let tables = literal(Literal::byte_string(&pack::tables(skills)));
    let sources = include_each(root, skills.iter().map(|skill| &skill.file));
    let resources = include_each(root, pack::resource_paths(skills));
    fill(TABLES_AND_FILES, &[("tables", &tables), ("sources", &sources), ("resources", &resources)])
}

/// Parsed as one text, which is much quicker than a template for each file.
fn include_each(root: &str, files: impl Iterator<Item: AsRef<str>>) -> TokenStream {
    let mut calls = String::new();
    for file in files {
        // `{:?}` also escapes the characters that rustc refuses in a literal, such as U+202E.
        let _ = write!(calls, "include_bytes!({:?}),", path::join(root, file.as_ref()));
    }
    calls.parse().expect("each path was escaped")
}

fn expand_binding(runtime: &TokenStream, Binding { path, name, kind }: &Binding) -> TokenStream {
    let span = path.clone().into_iter().next().map_or_else(Span::call_site, |first| first.span());
    let constructor = identifier(&format!("bind_{kind}"), span);
    let renamed =
        string(&format!("`{name}` is another name for the {kind}; give the function's own, as skills do"));
    let values = [
        ("runtime", runtime),
        ("constructor", &constructor),
        ("path", path),
        ("name", &string(name)),
        ("renamed", &renamed),
    ];
    fill_at(span, BINDING, &values)
}
