//! Expands the `enum` form.

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use skills_format::Report;

use super::input::Catalog;
use super::variant;

/// The enum and its implementations, around the expression `set`.
pub(super) fn expand(
    runtime: &TokenTree,
    catalog: &Catalog,
    report: &Report,
    set: &TokenStream,
) -> TokenStream {
    let Catalog { attributes, visibility, name } = catalog;
    let (variants, docs) = variants(report);
    let count = variants.len();
    let has_docs = attributes.iter().any(|attribute| attribute.path().is_ident("doc"));
    let summary = (!has_docs).then(|| quote!(#[doc = "The embedded skills, one variant each."]));
    // An enum without variants cannot be cast.
    let index = if variants.is_empty() { quote!(0) } else { quote!(self as usize) };
    quote! {
        #summary
        #(#attributes)*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #visibility enum #name {
            #(#[doc = #docs] #variants,)*
        }

        impl #name {
            /// Every variant, in the order of the skills' names.
            pub const ALL: [Self; #count] = [#(Self::#variants),*];

            /// The skill that this variant stands for.
            pub fn skill(self) -> &'static #runtime::Skill {
                #runtime::__private::nth(Self::set(), #index)
            }

            /// All the skills.
            pub const fn set() -> &'static #runtime::SkillSet {
                static __SET: #runtime::SkillSet = #set;
                &__SET
            }
        }

        impl ::core::fmt::Display for #name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.skill().name())
            }
        }

        impl ::core::str::FromStr for #name {
            type Err = #runtime::UnknownSkill;

            fn from_str(name: &str) -> ::core::result::Result<Self, #runtime::UnknownSkill> {
                #runtime::__private::position(Self::set(), name).map(|index| Self::ALL[index])
            }
        }
    }
}

/// Each variant and its documentation. A broken skill keeps its variant, so that its uses raise no errors.
fn variants(report: &Report) -> (Vec<Ident>, Vec<String>) {
    let loaded = report.skills.iter().map(|skill| (&skill.fields.name, skill.fields.description.as_str()));
    let rejected = report.rejected.iter().map(|name| (name, "This skill has errors."));
    let mut taken = HashSet::new();
    loaded
        .chain(rejected)
        .map(|(name, description)| (variant::name(name), description))
        .filter(|(variant, _)| taken.insert(variant.clone()))
        .map(|(variant, description)| (Ident::new(&variant, Span::call_site()), as_markdown(description)))
        .unzip()
}

/// One paragraph without markup, since rustdoc would follow a description's links and run its code.
fn as_markdown(text: &str) -> String {
    let mut markdown = String::new();
    for c in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        if c.is_ascii_punctuation() {
            markdown.push('\\');
        }
        if !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            markdown.push(c);
        }
    }
    markdown
}
