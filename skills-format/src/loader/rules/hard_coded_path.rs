//! A path to the skill's own file that holds only where one agent installs it.

use std::collections::HashMap;
use std::ops::Range;

use super::{Fact, Findings, code};
use crate::loader::parse::links::Links;
use crate::path::{self, BASE_DIR, SKILL_FILE};

/// Bytes on each side of `/skills/` in which the rest of a path is looked for.
const PATH_BYTES: usize = 256;

/// Where the instructions first name a file, and through which agent's folder.
struct Uses<'a> {
    first: Range<usize>,
    agent: &'a str,
    has_other_agents: bool,
}

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Links(links) = fact else { return };
    let (source, body) = (links.body.source, &links.body.span);
    let mut files: HashMap<String, Uses<'_>> = HashMap::new();
    // `k` is the rarest letter of the word, and a search for one letter is fast even in an unoptimised macro.
    for (offset, _) in links.body.text().match_indices('k') {
        let middle = (body.start + offset).saturating_sub("/s".len());
        if let [b'/' | b'\\', b's', b'k', b'i', b'l', b'l', b's', b'/' | b'\\', ..] =
            source.as_bytes()[middle..]
            && let (before, after) = halves(source, middle)
            && is_agent_folder(before)
            && let Some(file) = own_file(links, &after["/skills/".len()..])
        {
            let first = middle - before.len()..middle + after.len();
            let agent = before.rsplit(['/', '\\']).next().unwrap_or(before);
            let uses = files.entry(file).or_insert(Uses { first, agent, has_other_agents: false });
            uses.has_other_agents |= uses.agent != agent;
        }
    }
    // An author who lists several agents' folders has told the model to look for the right one.
    let mut reported: Vec<_> = files.iter().filter(|(_, uses)| !uses.has_other_agents).collect();
    reported.sort_by_key(|found| found.0);
    for (file, uses) in reported {
        let message = "this path holds only where one agent has installed the skill";
        findings.add_at(&uses.first, message, format!("write {}", code(&path::join(BASE_DIR, file))));
    }
}

/// The parts of the path that are before and after the byte `middle`.
fn halves(source: &str, middle: usize) -> (&str, &str) {
    let ends_path = |c: char| c.is_whitespace() || "`'\"()[]<>,;=*#|".contains(c);
    let before = &source[source.ceil_char_boundary(middle.saturating_sub(PATH_BYTES))..middle];
    let after = &source[middle..source.floor_char_boundary(middle + PATH_BYTES)];
    let after = after.split(ends_path).next().unwrap_or_default().trim_end_matches(['.', ':']);
    (before.rsplit(ends_path).next().unwrap_or_default(), after)
}

/// Whether `folder` is such as `~/.claude`, `.config/opencode` or `$CODEX_HOME`, and is not in a URL.
fn is_agent_folder(folder: &str) -> bool {
    let is_hidden =
        |name: &str| name.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    !folder.contains("://")
        && (folder.rsplit(['/', '\\']).take(2).any(is_hidden)
            || folder.trim_end_matches('}').ends_with("_HOME"))
}

/// The file or subfolder of the skill that `written` names, if it starts with the skill's own folder.
fn own_file(links: &Links<'_>, written: &str) -> Option<String> {
    let written = path::resolve("", written)?;
    // The folder itself and its `SKILL.md` are named where a text says how to install the skill.
    let file = path::below(&links.skill.name, &written).filter(|&file| file != SKILL_FILE)?;
    links.is_own(&links.resolve(file)?).then(|| file.to_owned())
}

pub(super) const EXPLANATION: &str = r"# hard-coded-path

The instructions reach the skill's own file through an agent's folder, such as
`~/.claude/skills/`.

That path holds only where one agent has installed the skill, and an embedded
skill is in no such folder. Write the path from the skill's folder, with
`{baseDir}/` before it in a command. A list of several agents' folders to try
passes.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Run `~/.claude/skills/weather/scripts/forecast.sh`.
```

`skills/weather/scripts/forecast.sh`:

```sh
echo Rain
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Run `{baseDir}/scripts/forecast.sh`.
```

`skills/weather/scripts/forecast.sh`:

```sh
echo Rain
```
";
