//! Uses the macros through a renamed dependency. The items are public, so rustdoc and its lints see them too.

know_how::skills!(pub enum Library = "../trees/library", allow = ["untracked-directory"]);

/// The same tree again, in the same module.
pub static LIBRARY: know_how::SkillSet =
    know_how::skills!("../trees/library", allow = ["untracked-directory"]);

#[test]
fn both_forms_expand() {
    assert_eq!(LIBRARY.find("billing"), Some(Library::Billing.skill()));
}
