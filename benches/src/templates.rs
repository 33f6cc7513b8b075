//! The programs that are measured, on this library or on a peer. Their code is in `consumers/`.

/// A program, with `{skills}` for its tree's path, `{tree}` for that path below `trees`, and `{repository}` for ours.
pub(crate) struct Template {
    pub(crate) name: &'static str,
    pub(crate) dependencies: &'static [&'static str],
    pub(crate) build_script: BuildScript,
    pub(crate) main: &'static str,
}

/// The one statement of a `build.rs`, and what that depends on.
pub(crate) struct BuildScript {
    pub(crate) dependency: &'static str,
    pub(crate) statement: &'static str,
}

/// Every tool that embeds a folder needs this to notice a new file.
const WATCH: BuildScript =
    BuildScript { dependency: "", statement: r#"println!("cargo::rerun-if-changed={skills}");"# };
const PACK: BuildScript = BuildScript {
    dependency: "skills-build.path = '{repository}/skills-build'",
    statement: r#"skills_build::pack("{skills}");"#,
};

const RUNTIME: &str = "skills-runtime.path = '{repository}/skills-runtime'";
const SERDE: &str = "serde = { version = '1', features = ['derive'] }";
const SERDE_JSON: &str = "serde_json = '1'";
const TOKIO: &str = "tokio = { version = '1', features = ['macros', 'rt-multi-thread'] }";

pub(crate) const PACKED: Template = Template { name: "packed", build_script: PACK, ..UNPACKED };
pub(crate) const NO_MANIFEST: Template = Template {
    name: "no-manifest",
    build_script: BuildScript {
        dependency: "skills-build = { path = '{repository}/skills-build', default-features = false }",
        ..PACK
    },
    ..UNPACKED
};
pub(crate) const COMPRESSED: Template = Template {
    name: "compressed",
    build_script: BuildScript {
        dependency: "skills-build = { path = '{repository}/skills-build', features = ['compression'] }",
        ..PACK
    },
    ..UNPACKED
};
pub(crate) const UNPACKED: Template = Template {
    name: "unpacked",
    dependencies: &[RUNTIME],
    build_script: WATCH,
    main: include_str!("../consumers/ours.rs"),
};
pub(crate) const INCLUDE_DIR: Template = Template {
    name: "include-dir",
    dependencies: &["include_dir = '=0.7.4'"],
    build_script: WATCH,
    main: include_str!("../consumers/include_dir.rs"),
};
pub(crate) const INCLUDE_DIR_PARSED: Template = Template {
    name: "include-dir-parsed",
    dependencies: &["include_dir = '=0.7.4'", SERDE, "yaml_serde = '0.10'"],
    build_script: WATCH,
    main: include_str!("../consumers/include_dir_parsed.rs"),
};
pub(crate) const RUST_EMBED: Template = Template {
    name: "rust-embed",
    dependencies: &["rust-embed = '=8.14.0'"],
    build_script: WATCH,
    main: include_str!("../consumers/rust_embed.rs"),
};
pub(crate) const RUST_EMBED_COMPRESSED: Template = Template {
    name: "rust-embed-compressed",
    dependencies: &["rust-embed = { version = '=8.14.0', features = ['compression'] }"],
    ..RUST_EMBED
};
pub(crate) const AGENT: Template = Template {
    name: "agent",
    dependencies: &[SERDE, SERDE_JSON, TOKIO],
    build_script: WATCH,
    main: include_str!("../consumers/agent.rs"),
};
pub(crate) const AGENT_WITH_SKILLS: Template = Template {
    name: "agent-with-skills",
    dependencies: &[SERDE, SERDE_JSON, TOKIO, RUNTIME],
    build_script: PACK,
    main: include_str!("../consumers/agent_with_skills.rs"),
};
pub(crate) const MCP: Template = Template {
    name: "mcp",
    dependencies: &["skills-mcp.path = '{repository}/integrations/skills-mcp'", RUNTIME, TOKIO],
    build_script: PACK,
    main: include_str!("../consumers/mcp.rs"),
};
pub(crate) const SEARCH: Template = Template {
    name: "search",
    dependencies: &[RUNTIME, "skills-runtime.features = ['search']"],
    build_script: WATCH,
    main: include_str!("../consumers/search.rs"),
};
pub(crate) const EMPTY: Template =
    Template { name: "empty", dependencies: &[], build_script: WATCH, main: "fn main() {}\n" };
