//! Reads `requires`, and other kits' fields for the same.
//!
//! Other tools use these keys too, so a value of another shape is passed over, and is no error.

use super::lists::{self, Separator};
use super::{Mention, Node, Shape};
use crate::name;
use crate::needs::Requires;
use crate::provenance::add_missing;

pub(super) fn read(root: &Node) -> Requires {
    let texts = |mentions: Vec<Mention>| {
        let mut texts = Vec::new();
        add_missing(&mut texts, mentions.iter().map(|mention| &mention.name));
        texts
    };
    Requires {
        skills: texts(skills(root)),
        python: texts(own(root, "python").flat_map(packages).collect()),
        npm: texts(own(root, "npm").flat_map(packages).collect()),
        programs: texts(own(root, "programs").chain(openclaw(root, "bins")).flat_map(words).collect()),
        any_program: texts(openclaw(root, "anyBins").into_iter().flat_map(words).collect()),
        hosts: texts(hosts(root)),
        env: texts(variables(root)),
    }
}

/// Where the skills, hosts and variables are written.
pub(super) fn mentions(root: &Node) -> Vec<Mention> {
    [skills(root), hosts(root), variables(root)].concat()
}

fn skills(root: &Node) -> Vec<Mention> {
    let depends = root.get("depends").filter(|list| matches!(list.shape, Shape::List(_)));
    let mut skills: Vec<_> = own(root, "skills").flat_map(words).collect();
    let is_name = |skill: &Mention| name::flaw(name::without_plugin(&skill.name)).is_none();
    skills.extend(depends.into_iter().flat_map(words).filter(is_name));
    for skill in &mut skills {
        skill.name = name::without_plugin(&skill.name).to_owned();
    }
    skills
}

fn hosts(root: &Node) -> Vec<Mention> {
    own(root, "hosts").flat_map(words).collect()
}

fn variables(root: &Node) -> Vec<Mention> {
    let hermes = match root.get("required_environment_variables").map(|list| &list.shape) {
        Some(Shape::List(items)) => &items[..],
        _ => &[],
    };
    let hermes = hermes.iter().map(|item| item.get("name").unwrap_or(item));
    own(root, "env").chain(openclaw(root, "env")).chain(hermes).flat_map(words).collect()
}

/// The values of `key` under `requires`, be that at the top or in `metadata`.
fn own<'a>(root: &'a Node, key: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
    let metadata = root.get("metadata");
    let below = |parent: Option<&'a Node>| parent?.get("requires")?.get(key);
    let dotted = metadata.and_then(|metadata| metadata.get(&format!("requires.{key}")));
    [below(Some(root)), below(metadata), dotted].into_iter().flatten()
}

fn openclaw<'a>(root: &'a Node, key: &str) -> Option<&'a Node> {
    root.get("metadata")?.get("openclaw")?.get("requires")?.get(key)
}

fn words(node: &Node) -> Vec<Mention> {
    lists::entries(node, Separator::CommaOrSpace).unwrap_or_default()
}

/// The commas of `a>=1,<2` and `a[x,y]`, and the spaces of `a >= 1`, do not separate packages.
fn packages(node: &Node) -> Vec<Mention> {
    let mut packages: Vec<Mention> = Vec::new();
    for Mention { name: entry, span } in lists::entries(node, Separator::Comma).unwrap_or_default() {
        for (index, word) in entry.split_whitespace().enumerate() {
            let starts_name = word.starts_with(|c: char| c.is_alphabetic() || c == '@') && word != "@";
            let is_open = |last: &str| {
                last.matches('[').count() > last.matches(']').count()
                    || (index > 0 && (last.contains(';') || last.ends_with('@')))
            };
            match packages.last_mut() {
                Some(last) if !starts_name || is_open(&last.name) => {
                    last.name.extend([if index == 0 { "," } else { " " }, word]);
                }
                _ if starts_name => packages.push(Mention { name: word.to_owned(), span: span.clone() }),
                // Some tools give the version of Python itself here.
                _ => {}
            }
        }
    }
    packages
}
