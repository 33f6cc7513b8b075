//! `SkillSet::search` and the `search_skills` tool.

use std::thread;

use serde_json::{Value, json};
use skills_runtime::{RECOMMENDED_SKILL_INSTRUCTIONS, Skill, SkillDiscoveryToolset, SkillSet, ToolOutput};

use crate::support::{LIBRARY, awkward_text, for_each_seed, set_of, skill};

fn names<'a>(set: &'a SkillSet, query: &str, limit: usize) -> Vec<&'a str> {
    set.search(query, limit).into_iter().map(Skill::name).collect()
}

fn matches(query: &str, text: &str) -> bool {
    !set_of([Skill::builder("x0", text)]).search(query, 1).is_empty()
}

fn call(set: &SkillSet, arguments: &Value) -> ToolOutput {
    SkillDiscoveryToolset::new(set).call("search_skills", arguments)
}

#[test]
fn every_field_is_searched_and_the_name_counts_most() {
    let set = set_of([
        skill("a-body").instructions("Issue refunds."),
        skill("b-tag").tag("refund"),
        Skill::builder("c-description", "Handles refunds."),
        skill("d-other"),
        Skill::builder("e-refund", "Returns money."),
    ]);
    let found = names(&set, "refunding", 10);
    assert_eq!((found.len(), found[0], found[3]), (4, "e-refund", "a-body"));
}

#[test]
fn a_rare_word_outweighs_a_common_one() {
    let described =
        [("w", "Write reports"), ("x", "Write letters"), ("y", "Write poems"), ("z", "Read maps")];
    let set = set_of(described.map(|(name, description)| Skill::builder(name, description)));
    assert_eq!(names(&set, "write map", 1), ["z"]);
}

#[test]
fn neighbours_and_the_start_of_a_body_count_extra() {
    let set = set_of([Skill::builder("x", "Request a pull"), Skill::builder("y", "A pull request")]);
    assert_eq!(names(&set, "pull requests", 2), ["y", "x"]);

    let filler = "word ".repeat(200);
    let set = set_of([
        skill("x").instructions(format!("{filler} refund")),
        skill("y").instructions(format!("refund {filler}")),
    ]);
    assert_eq!(names(&set, "refund", 2), ["y", "x"]);
}

#[test]
fn neighbours_count_in_their_order_anywhere_in_a_large_set() {
    // Enough terms for the index to be built in several batches, and for numbers of every length in it.
    let filler = (0..9_000).map(|index| format!("w{index} ")).collect::<Vec<_>>().concat();
    let set = set_of((0..64).map(|index| {
        let ending = if index == 62 { "pull request" } else { "request pull" };
        skill(&format!("s{index:02}")).instructions(format!("{filler}{ending}"))
    }));
    assert_eq!(names(&set, "pull request", 2), ["s62", "s00"]);
    assert_eq!(names(&set, "request pull", 64).last(), Some(&"s62"));
}

#[test]
fn a_word_is_read_alike_wherever_it_stands() {
    for_each_seed(200, |rng| {
        // Short pieces are remembered, except near the end of a text.
        let (text, dots) = (awkward_text(rng), ".".repeat(16));
        let set = set_of([("x0", ""), ("x1", &dots), ("x2", "")].map(|(name, ending)| {
            Skill::builder(name, "The same.").instructions(format!("{text}{dots}{text}{ending}"))
        }));
        let found = names(&set, &text, 3);
        assert!(found.is_empty() || found == ["x0", "x1", "x2"], "{text:?}: {found:?}");
    });
}

#[test]
fn a_name_finds_its_skill_first() {
    let set = set_of([
        Skill::builder("code-review", "Look at a change."),
        Skill::builder("code-review-help", "Code review.").instructions("Code review. ".repeat(9)),
        skill("do-it"),
    ]);
    assert_eq!(names(&set, " Code review ", 5), ["code-review", "code-review-help"]);
    assert_eq!(names(&set, "do-it", 5), ["do-it"]);
}

#[test]
fn ties_come_in_the_order_of_names() {
    let set = set_of(["z", "x", "w", "y"].map(|name| Skill::builder(name, "The same words.")));
    for limit in [0, 1, 3, 4, usize::MAX] {
        assert_eq!(names(&set, "words", limit), ["w", "x", "y", "z"][..limit.min(4)]);
    }
}

#[test]
fn spellings_of_a_word_match_each_other() {
    for (one, other) in [
        ("Migrating", "migrations"),
        ("resume", "RÉSUMÉ"),
        ("café", "cafe\u{301}"),
        ("STRASSE", "Straße"),
        ("lodz", "Łódź"),
        ("ΟΔΟΣ", "οδός"),
        ("ПОГОДА", "погода"),
        ("كتب", "كَتَبَ"),
        ("ＰＤＦ", "PDFs"),
        ("ﾃﾞｰﾀ", "データ"),
        ("invoice", "lookup_invoice"),
        ("invoice", "lookup-invoice"),
        ("invoice", "lookupInvoice"),
        ("http", "parseHTTPReply"),
        ("github", "GitHub"),
        ("c++", "C++20"),
        ("pdf", "处理PDF文件"),
        ("猫", "照顾猫咪"),
        ("날씨", "오늘의 날씨를"),
        ("อากาศ", "พยากรณ์อากาศวันนี้"),
    ] {
        assert!(matches(one, other) && matches(other, one), "{one} and {other}");
    }
}

#[test]
fn different_words_do_not_match() {
    for (query, text) in [
        ("c#", "C++ and C"),
        ("cat", "category"),
        ("バス", "パス"),
        ("हिन्दी", "दी"),
        ("how do I", "How do I pay?"),
    ] {
        assert!(!matches(query, text), "{query} in {text}");
    }
}

#[test]
fn chinese_and_japanese_need_no_spaces() {
    let set = set_of([
        Skill::builder("zh-weather", "查询城市的天气预报"),
        Skill::builder("zh-refund", "处理客户的退款和发票"),
        Skill::builder("zh-diary", "记录今天的气氛"),
        Skill::builder("ja-minutes", "会議の議事録を作成します"),
        Skill::builder("ja-database", "データベースを移行します"),
    ]);
    for (query, expected) in [
        ("明天北京天气怎么样", "zh-weather"),
        ("我想申请退款", "zh-refund"),
        ("議事録をまとめてください", "ja-minutes"),
        ("データベースのバックアップ", "ja-database"),
    ] {
        assert_eq!(names(&set, query, 1), [expected]);
    }
}

#[test]
fn empty_and_huge_queries_are_answered() {
    for query in ["", " \n", "?!", &"x".repeat(1 << 22), &"語".repeat(1 << 20)] {
        assert!(LIBRARY.search(query, 5).is_empty());
    }
    assert_eq!(names(&LIBRARY, &"billing ".repeat(1 << 20), 1), ["billing"]);
    assert!(SkillSet::default().search("billing", 5).is_empty());
}

#[test]
fn a_limit_only_cuts_the_ranking_short() {
    for_each_seed(100, |rng| {
        let set = set_of((0..12).map(|index| skill(&format!("s{index}")).instructions(awkward_text(rng))));
        let (query, limit) = (awkward_text(rng), rng.usize(..8));
        let all = names(&set, &query, usize::MAX);
        assert_eq!(names(&set, &query, limit), all[..limit.min(all.len())]);
    });
}

#[test]
fn clones_agree_and_a_derived_set_has_its_own_index() {
    let set = set_of([skill("x").tag("shared"), skill("y").tag("shared")]);
    thread::scope(|scope| {
        for clone in [set.clone(), set.clone()] {
            scope.spawn(move || assert_eq!(names(&clone, "shared", 5), ["x", "y"]));
        }
    });
    assert_eq!(names(&set.filter(|skill| skill.name() == "y"), "shared", 5), ["y"]);
    assert_eq!(names(&set.overlay(&set_of([skill("x")])), "shared", 5), ["y"]);
}

#[test]
fn the_tool_gives_the_five_best_that_the_model_may_see() {
    let hidden = (0..9).map(|index| skill(&format!("deploy-{index}")).hidden(true));
    let shown = (0..9).map(|index| skill(&format!("s{index}")).instructions("Deploy."));
    let set = set_of(hidden.chain(shown));
    assert_eq!(names(&set, "deploy", 1), ["deploy-0"]);
    for query in ["deploy", "deploy-0"] {
        let output = call(&set, &json!({"query": query}));
        assert!(output.text().starts_with("<skill name=\"s0\">About s0.</skill>\n"), "{output}");
        assert!(output.text().lines().count() == 5 && !output.text().contains("deploy"), "{output}");
    }
}

#[test]
fn hidden_skills_do_not_change_the_tools_answer() {
    for_each_seed(100, |rng| {
        let mut text = |most| {
            let words = ["refund", "charge", "invoice", "card", "退", "款"];
            (0..rng.usize(1..most)).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ")
        };
        let set = set_of((0..16).map(|index| {
            Skill::builder(format!("s{index}"), text(4)).instructions(text(8)).hidden(index % 2 == 0)
        }));
        let arguments = json!({"query": text(5)});
        let shown = set.filter(|skill| !skill.is_hidden());
        assert_eq!(call(&set, &arguments).text(), call(&shown, &arguments).text());
    });
}

#[test]
fn the_tool_says_how_to_go_on() {
    let nothing = call(&LIBRARY, &json!({"query": "zebra ".repeat(1 << 16)}));
    assert!(!nothing.is_error() && nothing.text().contains("`list_skills`") && nothing.text().len() < 200);
    for (arguments, advice) in [
        (json!({}), "`query` is missing"),
        (json!({"query": " "}), "`query` is empty"),
        (json!({"query": ["pdf"]}), "must be a string"),
    ] {
        let output = call(&LIBRARY, &arguments);
        assert!(output.is_error() && output.text().contains(advice), "{arguments}: {output}");
    }
}

#[test]
fn the_model_is_told_of_the_tool() {
    let toolset = SkillDiscoveryToolset::new(&LIBRARY).with_catalog_budget(0);
    assert!(toolset.tools().iter().any(|tool| tool.name() == "search_skills"));
    assert!(toolset.catalog().text().contains("`search_skills`"));
    assert!(!RECOMMENDED_SKILL_INSTRUCTIONS.contains("search_skills"));
}
