//! The wrapper that tells the procedural macro where this crate is, whatever it has been renamed to.

/// Checks a tree of skills at compile time and embeds it as a [`SkillSet`](crate::SkillSet).
///
/// The path is relative to the crate's `Cargo.toml`, and may be a single skill's folder. The result is static
/// data: nothing is parsed, allocated or read when the program starts.
///
/// ```
/// use skills_runtime::{SkillSet, skills};
///
/// static SKILLS: SkillSet = skills!("skills");
///
/// assert!(SKILLS.find("weather").is_some());
/// ```
///
/// # As an enum
///
/// This form gives each skill a variant, so that code which uses a deleted skill does not compile. A variant is
/// the name in `UpperCamelCase`, after `_` if that is no identifier.
///
/// ```
/// skills_runtime::skills!(pub enum Catalog = "skills");
///
/// assert_eq!(Catalog::Weather.skill().name(), "weather");
/// assert_eq!("weather".parse(), Ok(Catalog::Weather));
/// assert_eq!(Catalog::ALL.len(), Catalog::set().len());
/// ```
///
/// # Options
///
/// Each follows the path, as `name = [..]`.
///
/// | Option | Holds |
/// |---|---|
/// | `include` | Globs on a skill folder's path below the root. Other skills are left out |
/// | `exclude` | Globs on the path of any folder or file below the root |
/// | `allow`, `warn`, `deny` | `"rule"` or `"rule@skill"`, by the skill's name or its folder's |
/// | `tools` | `#[tool]` functions, and strings for tools supplied elsewhere. `allowed-tools` is checked against them |
/// | `guardrails` | The same for `#[guardrail]` functions and `governance.guardrails` |
///
/// In a glob, `*` stays within one name and `**` spans folders.
///
/// ```
/// # use skills_runtime::{SkillSet, skills};
/// static SKILLS: SkillSet = skills!("skills", exclude = ["**/*.psd"], deny = ["long-instructions"]);
/// ```
///
/// # Rebuilds and warnings
///
/// Cargo rebuilds when an embedded file changes. To notice an added file it needs a `build.rs`, and the macro warns
/// if the crate has none. Have that call [`skills_build::pack("skills")`](https://docs.rs/skills-build), which also
/// spares each rebuild the checking of the tree, or just print `cargo::rerun-if-changed=skills`.
///
/// Warnings arrive through the `deprecated` lint, so allowing that hides them and `-D warnings` denies them.
#[macro_export]
macro_rules! skills {
    ($($input:tt)*) => {
        $crate::__private::skills! { $crate $($input)* }
    };
}
