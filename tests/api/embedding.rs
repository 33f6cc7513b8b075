//! What `skills!` puts into the binary.

use std::num::ParseIntError;
use std::time::Duration;

use serde_json::json;
use skills_runtime::{Resource, SkillSet, skills};

use crate::support::LIBRARY;

skills!(
    /// Has documentation of its own.
    pub(crate) enum Library = "trees/library"
);
skills!(enum Office = "trees/library", include = ["office/*"],);

/// Passes each piece on as a fragment, which reaches `skills!` in an invisible group.
macro_rules! forward {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident = $path:literal, $tool:path) => {
        skills!($(#[$attribute])* $visibility enum $name = $path, tools = [$tool]);
    };
}
forward!(#[doc = "Forwarded."] #[repr(u16)] pub(in crate::embedding) enum Scoped = "trees/library/office/pdf", self::r#type);
forward!(enum Private = "trees/library/office/pdf", crate::embedding::r#type);

/// Reads a number.
#[skills_runtime::tool]
fn r#type(text: &str) -> Result<u8, ParseIntError> {
    text.parse()
}

#[test]
fn another_macro_can_pass_its_fragments_on() {
    assert_eq!((size_of::<Scoped>(), Scoped::set()), (2, Private::set()));
}

#[test]
fn strings_are_read_as_rust_reads_them() {
    let (raw, escaped) = (
        skills!(r#"trees/library/office/pdf"#),
        skills!(
            "trees\x2flibrary/\u{6f}ffice/\
        pdf",
            exclude = [],
            tools = [r"a", "b",],
        ),
    );
    assert!(raw == *Private::set() && escaped == raw);
}

#[test]
fn fields_stay_as_typed() {
    let skill = LIBRARY.find("billing").unwrap();
    assert_eq!(skill.description(), "Answer questions about invoices and refunds.");
    assert_eq!(skill.instructions(), "Follow [the policy](references/policy.md).");
    assert_eq!((skill.license(), skill.compatibility()), (Some("MIT"), Some("Needs the billing API.")));
    assert_eq!((skill.version(), skill.author()), (Some("1.10"), Some("Billing team")));
    assert_eq!((skill.metadata("version"), skill.metadata("nested")), (Some("1.10"), None));
    assert!(skill.tags().eq(["payments", "support"]));
    assert!(skill.allowed_tools().eq(["Bash(git add:*)", "lookup_invoice", "issue_refund"]));
    assert!(skill.guardrails().eq(["no_card_numbers"]));
    let checklist: Vec<_> = skill.checklist().map(|item| (item.id(), item.text())).collect();
    assert_eq!(checklist[1], ("tell", "Tell the customer"));

    let frontmatter = skill.frontmatter();
    assert_eq!((&frontmatter["x-extra"], &frontmatter["name"]), (&json!(7), &json!("billing")));
    assert_eq!(frontmatter["metadata"]["nested"], json!({"kept": true}));
}

#[test]
fn governance_is_typed() {
    let governance = LIBRARY.find("billing").unwrap().governance();
    assert_eq!(governance.timeout(), Some(Duration::from_millis(2500)));
    assert_eq!((governance.max_result_tokens(), governance.max_retries()), (Some(512), Some(1)));
    assert_eq!(LIBRARY.find("pdf").unwrap().governance().timeout(), None);
}

#[test]
fn resources_are_exact_and_sorted() {
    let skill = LIBRARY.find("billing").unwrap();
    let paths = ["logo.png", "references/policy.md", "scripts/total.sh"];
    assert!(skill.resources().map(Resource::path).eq(paths));
    let logo = skill.resource("logo.png").unwrap();
    assert_eq!(logo.bytes(), include_bytes!("../trees/library/office/billing/logo.png"));
    assert_eq!((logo.text(), logo.is_executable()), (None, false));
    assert!(skill.resource("scripts/total.sh").unwrap().is_executable());
}

#[test]
fn a_file_from_windows_keeps_its_source_and_gives_clean_instructions() {
    let skill = LIBRARY.find("pdf").unwrap();
    assert_eq!(skill.source(), include_str!("../trees/library/office/pdf/SKILL.md"));
    assert!(skill.source().starts_with('\u{feff}'));
    assert_eq!(skill.instructions(), "First line.\nSecond line.");
}

#[test]
fn options_choose_skills_and_files() {
    let set: SkillSet = skills!("trees/library", include = ["office/*"], exclude = ["**/pdf", "**/*.png"]);
    assert!(set.names().eq(["billing"]));
    assert_eq!(set.find("billing").unwrap().resources().len(), 2);
    assert!(skills!("trees/library/office/pdf").names().eq(["pdf"]));
}

#[test]
fn the_enum_has_a_variant_for_each_skill() {
    assert_eq!(Library::ALL, [Library::_404, Library::Billing, Library::Pdf, Library::SecretOps]);
    assert_eq!(Library::set(), &LIBRARY);
    assert_eq!(Office::ALL.map(|variant| variant.to_string()), ["billing", "pdf"]);
    for variant in Library::ALL {
        assert_eq!(variant.skill().name().parse(), Ok(variant));
    }
    let error = "biling".parse::<Office>().unwrap_err();
    assert_eq!(error.to_string(), "there is no skill `biling`; the nearest: `billing`, `pdf`");
}
