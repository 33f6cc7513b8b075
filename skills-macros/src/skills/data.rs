//! Expands checked skills to static data.
//!
//! The compiler's time follows the number of expressions that it must type-check. So the data is a pack: two files
//! if a build script wrote it, and otherwise one literal and an `include_bytes!` for each file of the tree.

use std::fmt::Write;

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use skills_format::{CheckedSkill, pack, path};
use syn::spanned::Spanned;

use super::input::Binding;
use super::load::Loaded;

/// Statements, then an expression of the type `SkillSet`.
pub(super) fn expand(runtime: &TokenTree, loaded: &Loaded, bindings: &[Binding]) -> TokenStream {
    let Some(root) = loaded.root.to_str() else {
        return quote!(::core::compile_error!("[invalid-encoding] the path of this crate is not UTF-8"));
    };
    let pack = match &loaded.pack_files {
        Some([main, resources]) => quote! {
            const PACK: &'static [u8] = ::core::include_bytes!(#main);
            const RESOURCES: &'static [&'static [u8]] = &[::core::include_bytes!(#resources)];
        },
        // The build fails anyway, and need not wait for the files.
        None if loaded.report.has_errors() => with_files(root, &[]),
        None => with_files(root, &loaded.report.skills),
    };
    let git_inputs = loaded.report.git_inputs.iter().filter_map(|file| file.to_str());
    let binding_count = bindings.len();
    let bindings = bindings.iter().map(|binding| expand_binding(runtime, binding));
    quote! {
        // Including a file has Cargo watch it. An unused constant adds nothing to the program.
        #(const _: &[u8] = ::core::include_bytes!(#git_inputs);)*
        struct __Tree;
        impl #runtime::__private::Tree for __Tree {
            #pack
        }
        static __BINDINGS: [#runtime::__private::Binding; #binding_count] = [#(#bindings),*];
        static __EMBEDDED: #runtime::__private::Embedded = #runtime::__private::embedded::<__Tree>(&__BINDINGS);
        static __CONTENTS: #runtime::__private::Contents = #runtime::__private::contents(&__EMBEDDED);
        #runtime::__private::set(&__CONTENTS)
    }
}

/// The tables of a pack, and the files themselves. Including each one also has Cargo watch it.
fn with_files(root: &str, skills: &[CheckedSkill]) -> TokenStream {
    let tables = Literal::byte_string(&pack::tables(skills));
    let sources = include_each(root, skills.iter().map(|skill| &skill.file));
    let resources = include_each(root, pack::resource_paths(skills));
    quote! {
        const PACK: &'static [u8] = #tables;
        const SOURCES: &'static [&'static [u8]] = &[#sources];
        const RESOURCES: &'static [&'static [u8]] = &[#resources];
    }
}

/// One `include_bytes!` for each file. With thousands of files, `quote!` would be a large part of each rebuild, since
/// Cargo compiles macros unoptimised. So the compiler is given the calls as one text to read.
fn include_each(root: &str, files: impl Iterator<Item: AsRef<str>>) -> TokenStream {
    let mut calls = String::new();
    for file in files {
        // `{:?}` also escapes the characters that rustc refuses in a literal, such as U+202E.
        let _ = write!(calls, "include_bytes!({:?}),", path::join(root, file.as_ref()));
    }
    calls.parse::<proc_macro::TokenStream>().expect("each path was escaped").into()
}

fn expand_binding(runtime: &TokenTree, Binding { path, name, kind }: &Binding) -> TokenStream {
    let span = path.span();
    let constructor = format_ident!("bind_{kind}", span = span);
    let renamed = format!("`{name}` is another name for the {kind}; give the function's own, as skills do");
    quote_spanned!(span=> #runtime::__private::#constructor::<#path>(#name, #renamed))
}
