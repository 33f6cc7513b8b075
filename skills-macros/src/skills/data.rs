//! Expands checked skills to static data.
//!
//! The compiler's time follows the number of expressions that it must type-check. So each skill and each file
//! is one tuple of literals, written as text and parsed once, and a `const fn` in the runtime builds the values.

use std::fmt::Write;

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use skills_format::governance::SkillGovernance;
use skills_format::{CheckedSkill, path};
use syn::spanned::Spanned;

use super::input::Binding;
use super::load::Loaded;

/// Statements, then an expression of the type `SkillSet`.
pub(super) fn expand(runtime: &TokenTree, loaded: &Loaded, bindings: &[Binding]) -> TokenStream {
    // The build fails anyway, and need not wait for the files.
    let skills = if loaded.report.has_errors() { &[] } else { loaded.report.skills.as_slice() };
    let Some(root) = loaded.root.to_str() else {
        return quote!(::core::compile_error!("[invalid-encoding] the path of this crate is not UTF-8"));
    };
    let records: Vec<String> = skills.iter().map(|skill| skill.fields.pack()).collect();
    let (skill_rows, file_rows) =
        (parse(&skill_rows(root, skills, &records)), parse(&file_rows(root, skills)));
    let runs = runs(&records);
    let runs = runs.iter().map(|run| Literal::string(run));
    let skill_count = skills.len();
    let binding_count = bindings.len();
    let bindings = bindings.iter().map(|binding| expand_binding(runtime, binding));
    quote! {
        static __BINDINGS: [#runtime::__private::Binding; #binding_count] = [#(#bindings),*];
        struct __Tree;
        impl #runtime::__private::Embedded for __Tree {
            #[allow(long_running_const_eval)]
            const FILES: &'static [#runtime::Resource] = &#runtime::__private::resources(&#file_rows);
        }
        #[allow(long_running_const_eval)]
        static __SKILLS: [#runtime::Skill; #skill_count] =
            #runtime::__private::skill_array::<__Tree, #skill_count>(&#skill_rows, &[#(#runs),*], &__BINDINGS);
        static __CONTENTS: #runtime::__private::Contents = #runtime::__private::contents(&__SKILLS, &__BINDINGS);
        #runtime::__private::set(&__CONTENTS)
    }
}

/// The records, joined into runs.
///
/// Each beside its source, a pass over the skills' names would fault in a page for every skill. All in one, the
/// build would take quadratic time, since the compiler hashes a string again for each pointer into it.
fn runs(records: &[String]) -> Vec<String> {
    const RUN_BYTES: usize = 32 << 10;

    let mut runs: Vec<String> = Vec::new();
    for record in records {
        match runs.last_mut() {
            Some(run) if run.len() + record.len() <= RUN_BYTES => run.push_str(record),
            _ => runs.push(record.clone()),
        }
    }
    runs
}

/// An array of the runtime's `SkillRow`.
fn skill_rows(root: &str, skills: &[CheckedSkill], records: &[String]) -> String {
    let mut rows = String::from("[");
    for (skill, record) in skills.iter().zip(records) {
        let (record, file) = (record.len(), path::join(root, &skill.file));
        let (start, end, files) = (skill.body.start, skill.body.end, skill.resources.len());
        let limits = limits(skill.governance);
        // `{:?}` also escapes the characters that rustc refuses in a literal, such as U+202E.
        let _ = write!(rows, "({record},include_bytes!({file:?}),{start},{end},{files},{limits}),");
    }
    rows + "]"
}

fn limits(governance: SkillGovernance) -> String {
    if governance == SkillGovernance::default() {
        return "None".to_owned();
    }
    let timeout = governance.timeout().map(|timeout| (timeout.as_secs(), timeout.subsec_nanos()));
    format!("{:?}", Some((timeout, governance.max_result_tokens(), governance.max_retries())))
}

/// An array of the runtime's `FileRow`, for all the skills in turn.
fn file_rows(root: &str, skills: &[CheckedSkill]) -> String {
    let mut rows = String::from("[");
    for skill in skills {
        let folder = path::join(root, &skill.folder);
        for resource in &skill.resources {
            let (path, file) = (&resource.path, path::join(&folder, &resource.path));
            let _ = write!(rows, "({path:?},include_bytes!({file:?}),{}),", resource.is_executable);
        }
    }
    rows + "]"
}

/// `proc_macro2` would first lex the text itself, unoptimised.
fn parse(text: &str) -> TokenStream {
    text.parse::<proc_macro::TokenStream>().expect("rows hold only literals that were escaped").into()
}

fn expand_binding(runtime: &TokenTree, Binding { path, name, kind }: &Binding) -> TokenStream {
    let span = path.span();
    let constructor = format_ident!("bind_{kind}", span = span);
    let renamed = format!("`{name}` is another name for the {kind}; give the function's own, as skills do");
    quote_spanned!(span=> #runtime::__private::#constructor::<#path>(#name, #renamed))
}
