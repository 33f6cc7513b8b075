//! Takes typed values from a TOML file, and notes each mistake with its place.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Reference, Upstream, credentials, lookalike};
use crate::limits::FINDINGS;
use crate::loader::parse::Mention;
use crate::loader::rules::{Fact, Finding, code};
use crate::{path, suggest};

pub(super) type Value<'i> = Spanned<DeValue<'i>>;

/// The keys that [`Reader::upstream`] reads.
pub(super) const UPSTREAM_KEYS: [&str; 6] = ["git", "archive", "branch", "tag", "rev", "subdir"];

/// Each method gives `None` or an empty list for a key that is absent, and for one that it has reported.
pub(super) struct Reader<'a> {
    file: &'a str,
    /// The file's text with credentials masked.
    pub(super) text: String,
    /// That of the file's format.
    pub(super) version: i64,
    findings: Vec<Finding>,
}

impl<'a> Reader<'a> {
    /// A reader for `text`, and its top table if that is of no later `version` than this release knows.
    pub(super) fn open<'i>(
        file: &'a str,
        text: &'i str,
        version: i64,
    ) -> Result<(Self, DeTable<'i>), Vec<Finding>> {
        let mut reader = Self { file, text: credentials::masked(text), version, findings: Vec::new() };
        let table = match DeTable::parse(text) {
            Ok(table) => table.into_inner(),
            Err(error) => {
                let span = error.span().unwrap_or_default();
                let (span, message, help) = lookalike::find(text, span.start).unwrap_or_else(|| {
                    let help = "mend it here; text needs quotes, and a merge may have left its markers";
                    (span, format!("this is not valid TOML: {}", error.message()), help)
                });
                reader.report(span, &message, help);
                return Err(reader.findings);
            }
        };
        let number = |value: &DeValue<'_>| {
            value.as_integer().and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok())
        };
        if let Some(value) = table.get("version")
            && let Some(found) = reader.typed("version", value, "a number", number)
        {
            reader.version = found;
            if !(1..=version).contains(&found) {
                let message =
                    format!("the format's version is {found}, and this release reads up to {version}");
                reader.report(
                    value.span(),
                    &message,
                    "update `cargo-skills`, `skills-build` and `skills-runtime`",
                );
            }
        }
        if reader.findings.is_empty() { Ok((reader, table)) } else { Err(reader.findings) }
    }

    /// `value`, unless there were mistakes.
    pub(super) fn finish<T>(mut self, value: T) -> Result<T, Vec<Finding>> {
        self.findings.sort_by_key(Finding::line_and_column);
        if self.findings.is_empty() { Ok(value) } else { Err(self.findings) }
    }

    /// Shows the rules a `fact` about the bytes `span` of the file.
    pub(super) fn check(&mut self, span: Range<usize>, fact: Fact<'_>) {
        if self.findings.len() < FINDINGS {
            for mut finding in fact.check_in(self.file) {
                finding.at(&self.text, span.clone());
                self.findings.push(finding);
            }
        }
    }

    /// Notes a mistake at the bytes `span` of the file.
    pub(super) fn report(&mut self, span: Range<usize>, message: &str, help: &str) {
        self.check(span, Fact::Mistake { message, help });
    }

    /// Reports each key of `table` that is not `known`.
    pub(super) fn refuse_others(&mut self, table: &DeTable<'_>, known: &[&str]) {
        for key in table.keys().filter(|key| !known.contains(&key.get_ref().as_ref())) {
            let help = match suggest::likely(key.get_ref(), known.iter().copied()) {
                Some(likely) => format!("write `{likely}`"),
                None => format!("remove it; the keys here are `{}`", known.join("`, `")),
            };
            self.report(key.span(), &format!("there is no key {}", code(key.get_ref())), &help);
        }
    }

    /// The entries of the table under `key`, in the order in which they are written.
    pub(super) fn entries<'t, 'i>(
        &mut self,
        table: &'t DeTable<'i>,
        key: &str,
    ) -> Vec<(Mention, &'t Value<'i>)> {
        let inner = table.get(key).and_then(|value| self.table(key, value));
        let named =
            |(key, value): (&Spanned<_>, _)| (Mention { name: format!("{key}"), span: key.span() }, value);
        let mut entries: Vec<_> = inner.into_iter().flatten().map(named).collect();
        entries.sort_by_key(|(key, _)| key.span.start);
        entries
    }

    pub(super) fn table<'t, 'i>(&mut self, key: &str, value: &'t Value<'i>) -> Option<&'t DeTable<'i>> {
        self.typed(key, value, "a table", DeValue::as_table)
    }

    pub(super) fn flag(&mut self, table: &DeTable<'_>, key: &str) -> Option<bool> {
        self.typed(key, table.get(key)?, "`true` or `false`", DeValue::as_bool)
    }

    pub(super) fn string(&mut self, table: &DeTable<'_>, key: &str) -> Option<Mention> {
        self.text_of(key, table.get(key)?, "a string")
    }

    pub(super) fn strings(&mut self, table: &DeTable<'_>, key: &str) -> Vec<Mention> {
        const KIND: &str = "a list of strings";
        let items = table.get(key).and_then(|value| self.typed(key, value, KIND, DeValue::as_array));
        items.into_iter().flatten().filter_map(|item| self.text_of(key, item, KIND)).collect()
    }

    pub(super) fn text_of(&mut self, key: &str, value: &Value<'_>, kind: &str) -> Option<Mention> {
        let name = self.typed(key, value, kind, DeValue::as_str)?.to_owned();
        Some(Mention { name, span: value.span() })
    }

    /// The one of `keys` that `table` has, if any, and its text.
    pub(super) fn one_of(
        &mut self,
        table: &DeTable<'_>,
        keys: [&'static str; 3],
    ) -> Option<(&'static str, Mention)> {
        let mut given: Vec<_> =
            keys.iter().filter_map(|&key| Some((key, self.string(table, key)?))).collect();
        given.sort_by_key(|(_, value)| value.span.start);
        if let [(first, _), (second, value), ..] = &given[..] {
            let message = format!("`{first}` and `{second}` exclude each other");
            self.report(value.span.clone(), &message, "remove one");
        }
        given.into_iter().next()
    }

    /// The upstream whose `url` is under `key`, which is `git` or `archive`.
    pub(super) fn upstream(&mut self, table: &DeTable<'_>, key: &str, url: String) -> Upstream {
        let reference = match self.one_of(table, ["branch", "tag", "rev"]) {
            None => Reference::Head,
            Some((kind, Mention { name, span })) => {
                if key != "git" {
                    self.report(span, &format!("`{kind}` needs `git`"), "remove it");
                } else if !Reference::is_name(&name) {
                    self.report(
                        span,
                        &format!("{} cannot name a commit", code(&name)),
                        "write it as git does",
                    );
                }
                match kind {
                    "branch" => Reference::Branch(name),
                    "tag" => Reference::Tag(name),
                    _ => Reference::Rev(name),
                }
            }
        };
        let subdir = self.string(table, "subdir").and_then(|Mention { name, span }| {
            let resolved = path::resolve("", &name);
            if resolved.is_none() {
                self.report(span, "`subdir` leads out of the source", "remove each `..`");
            }
            resolved
        });
        Upstream { url, reference: (key == "git").then_some(reference), subdir: subdir.unwrap_or_default() }
    }

    fn typed<'t, 'i, T>(
        &mut self,
        key: &str,
        value: &'t Value<'i>,
        kind: &str,
        convert: impl FnOnce(&'t DeValue<'i>) -> Option<T>,
    ) -> Option<T> {
        let converted = convert(value.get_ref());
        if converted.is_none() {
            let message = format!("{} has the wrong type: {}", code(key), value.get_ref().type_str());
            self.report(value.span(), &message, &format!("write {kind}"));
        }
        converted
    }
}

/// The texts alone.
pub(super) fn names(mentions: &[Mention]) -> Vec<String> {
    mentions.iter().map(|mention| mention.name.clone()).collect()
}
