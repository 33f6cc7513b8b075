//! Expands the `enum` form.

use std::collections::HashSet;
use std::fmt::Write;

use proc_macro::TokenStream;
use skills_format::Report;

use super::input::Catalog;
use super::template::{fill, number};
use super::variant;

const SUMMARY: &str = "/// The embedded skills, one variant each.";

const ENUM: &str = "
    #summary
    #attributes
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #visibility enum #name {
        #variants
    }

    impl #name {
        /// Every variant, in the order of the skills' names.
        pub const ALL: [Self; #count] = [#all];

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
";

/// The enum and its implementations, around the expression `set`.
pub(super) fn expand(
    runtime: &TokenStream,
    catalog: &Catalog,
    report: &Report,
    set: &TokenStream,
) -> TokenStream {
    let Catalog { attributes, has_docs, visibility, name } = catalog;
    let (variants, mut declared, mut all) = (variants(report), String::new(), String::new());
    for (variant, docs) in &variants {
        let _ = write!(declared, "#[doc = {docs:?}] {variant},");
        let _ = write!(all, "Self::{variant},");
    }
    let parsed = |code: &str| code.parse::<TokenStream>().expect("each name and text was made valid");
    let values = [
        ("summary", &parsed(if *has_docs { "" } else { SUMMARY })),
        ("attributes", attributes),
        ("visibility", visibility),
        ("name", name),
        ("variants", &parsed(&declared)),
        ("count", &number(variants.len())),
        ("all", &parsed(&all)),
        // An enum without variants cannot be cast.
        ("index", &parsed(if variants.is_empty() { "0" } else { "self as usize" })),
        ("runtime", runtime),
        ("set", set),
    ];
    fill(ENUM, &values)
}

/// Each variant and its documentation. A broken skill keeps its variant, so that its uses raise no errors.
fn variants(report: &Report) -> Vec<(String, String)> {
    let loaded = report.skills.iter().map(|skill| (&skill.fields.name, skill.fields.description.as_str()));
    let rejected = report.rejected.iter().map(|name| (name, "This skill has errors."));
    let mut taken = HashSet::new();
    loaded
        .chain(rejected)
        .map(|(name, description)| (variant::name(name), as_markdown(description)))
        .filter(|(variant, _)| taken.insert(variant.clone()))
        .collect()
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
