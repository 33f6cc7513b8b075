//! The fields of the frontmatter.

use crate::fixture::{Fixture, found, help, loaded, source, with_description, with_fields, with_text};

#[test]
fn text_stays_as_typed() {
    for text in ["1.10", "007", "0x1F", "1e3", "no", "True", ".inf", "2024-01-05", &"9".repeat(30)] {
        assert_eq!(loaded(&with_fields(&format!("version: {text}"))).fields.version.as_deref(), Some(text));
    }
    assert_eq!(loaded(&with_description(">\n  One\n  two.\n")).fields.description, "One two.");
}

#[test]
fn a_name_may_be_in_any_script() {
    for name in ["007", "天气", "मौसम", "météo-2"] {
        assert_eq!(loaded(&Fixture::new().skill(name)).fields.name, name);
    }
    let decomposed = Fixture::new().file("cafe\u{301}/SKILL.md", source("caf\u{e9}", "", ""));
    assert_eq!(loaded(&decomposed).fields.name, "caf\u{e9}");
}

#[test]
fn a_malformed_name_is_refused() {
    for name in ["Pdf", "É", "a--b", "-a", "a-", "a_b", "a b", "a.b"] {
        assert_eq!(found(&Fixture::new().skill(name).check()), [format!("name-format {name}/SKILL.md:2:7")]);
    }
}

#[test]
fn the_help_for_a_mismatch_leads_to_a_valid_name() {
    let helps = |folder: &str, name: &str| {
        let report = Fixture::new().file(&format!("{folder}/SKILL.md"), source(name, "", "")).check();
        report
            .diagnostics
            .iter()
            .map(|found| found.help().split(',').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(helps("My_Pdf", "pdf"), ["rename the folder to `pdf`"]);
    assert_eq!(helps("pdf", "PDF Tools"), ["write `name: pdf`"; 2]);
    assert_eq!(helps("My_Pdf", "PDF Tools"), ["call the skill and its folder `pdf-tools`"; 2]);
}

#[test]
fn required_fields_must_hold_text() {
    for yaml in ["", "\"  \"", "~", "[]"] {
        assert_eq!(found(&with_description(yaml).check()), ["missing-field a/SKILL.md:3:1"], "{yaml}");
    }
    for text in ["---\n---\n", "---\n# Nothing yet.\n---\n"] {
        assert_eq!(found(&with_text(text).check()), ["missing-field a/SKILL.md:2:1"; 2]);
    }
}

#[test]
fn a_known_field_must_have_its_shape() {
    for fields in
        ["license: [MIT]", "author: {name: Ada}", "tags: {a: b}", "allowed-tools: [[a]]", "metadata: [a]"]
    {
        assert_eq!(found(&with_fields(fields).check()), ["field-type a/SKILL.md:4:1"], "{fields}");
    }
    assert_eq!(
        found(&with_fields("disable-model-invocation: maybe").check()),
        ["field-type a/SKILL.md:4:27"]
    );
}

#[test]
fn a_flag_is_spelt_as_claude_code_allows() {
    for (spellings, expected) in [(["true", "Yes", "ON", "1"], true), (["FALSE", "no", "Off", "'0'"], false)]
    {
        for spelling in spellings {
            let skill = loaded(&with_fields(&format!("disable-model-invocation: {spelling}")));
            assert_eq!(skill.fields.hidden, expected, "{spelling}");
        }
    }
}

#[test]
fn an_empty_optional_field_is_absent() {
    let fields = "license:\nversion: ''\ntags: []\nmetadata: {}\ngovernance:\nchecklist:";
    let mut skill = loaded(&with_fields(fields));
    skill.fields.frontmatter = None;
    assert_eq!(skill.fields, loaded(&with_fields("")).fields);
}

#[test]
fn lists_have_several_spellings() {
    for fields in ["tags: a, b c", "tags: [a, b c]", "tags:\n- a\n- b c", "metadata:\n  tags: a,b c,"] {
        assert_eq!(loaded(&with_fields(fields)).fields.tags, ["a", "b c"], "{fields}");
    }
    for yaml in ["Bash(a, b:*) Read", "Bash(a, b:*),Read", "[Bash(a, b:*), Read]", "\n- Bash(a, b:*)\n- Read"]
    {
        let skill = loaded(&with_fields(&format!("allowed-tools: {yaml}")));
        assert_eq!(skill.fields.allowed_tools, ["Bash(a, b:*)", "Read"], "{yaml}");
    }
}

#[test]
fn metadata_fills_in_for_the_top_and_may_have_any_shape() {
    let fields = loaded(&with_fields("version: 2\nmetadata:\n  version: 1.10\n  author: {name: Ada}")).fields;
    assert_eq!((fields.version.as_deref(), fields.author), (Some("2"), None));
    assert_eq!(fields.metadata, [("version".to_owned(), "1.10".to_owned())]);
}

#[test]
fn unknown_keys_are_kept_as_yaml_types_them() {
    let fields = loaded(&with_fields("disable-model-invocation: true\nx: {1: [2.5, ~, '3', !tag 4]}")).fields;
    assert!(fields.hidden);
    assert_eq!(
        fields.frontmatter.unwrap(),
        r#"{"disable-model-invocation":true,"x":{"1":[2.5,null,"3",4]}}"#
    );
}

#[test]
fn a_near_miss_of_a_key_is_an_error() {
    for (written, meant) in
        [("allowed_tools", "allowed-tools"), ("allowedTools", "allowed-tools"), ("TAGS", "tags")]
    {
        let report = with_fields(&format!("{written}: x")).check();
        assert_eq!(found(&report), ["misspelled-field a/SKILL.md:4:1"]);
        assert_eq!(help(&report), format!("write `{meant}`"));
    }
    assert_eq!(
        loaded(&with_fields(
            "authors: [Ada]\nmodel: fast\ntabs: 2\ngame: go\nlicensee: Ada\ntags: a\nTags: a"
        ))
        .fields
        .author,
        None
    );
}

#[test]
fn checklist_items_have_an_id_and_text() {
    let items = loaded(&with_fields("checklist: [a, {id: b}, {item: c}, {id: 4, item: d}]")).fields.checklist;
    let items: Vec<(&str, &str)> = items.iter().map(|(id, text)| (id.as_str(), text.as_str())).collect();
    assert_eq!(items, [("a", "a"), ("b", "b"), ("c", "c"), ("4", "d")]);
    for (yaml, place) in [("text", "4:12"), ("[a, a]", "4:16"), ("\n- Check: it", "5:3")] {
        let report = with_fields(&format!("checklist: {yaml}")).check();
        assert_eq!(found(&report), [format!("invalid-checklist a/SKILL.md:{place}")], "{yaml}");
    }
}

#[test]
fn the_advice_for_a_near_miss_makes_no_repeated_key() {
    assert_eq!(
        help(&with_fields("Name: A").check()),
        "`name` is set too, so merge this into that or remove it"
    );
}

#[test]
fn when_to_use_is_text_or_a_list_and_never_an_error() {
    for (yaml, expected) in
        [(" On Mondays. ", Some("On Mondays.")), ("[rain, wind]", Some("rain; wind")), ("{a: b}", None)]
    {
        let skill = loaded(&with_fields(&format!("when_to_use: {yaml}")));
        assert_eq!(skill.fields.when_to_use.as_deref(), expected);
    }
    assert_eq!(help(&with_fields("when-to-use: Now.").check()), "write `when_to_use`");
}

#[test]
fn merge_keys_fill_in_what_a_map_lacks() {
    let fields = "x: &x {k: x, l: x}\ny: &y {<<: *x, l: y, m: y}\nmetadata:\n  m: own\n  <<: [*y, {k: later, n: later}]";
    let mut metadata = loaded(&with_fields(fields)).fields.metadata;
    metadata.sort();
    let pairs: Vec<String> = metadata.iter().map(|(key, value)| format!("{key}={value}")).collect();
    assert_eq!(pairs, ["k=x", "l=y", "m=own", "n=later"]);

    assert_eq!(loaded(&with_fields("<<: {license: MIT, name: b}")).fields.license.as_deref(), Some("MIT"));
    assert_eq!(loaded(&with_fields("'<<': {license: MIT}")).fields.license, None);
    assert_eq!(loaded(&with_fields("metadata: {<<: text}")).fields.metadata, [("<<".into(), "text".into())]);
}
