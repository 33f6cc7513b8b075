//! Words of an unquoted description that YAML takes for something else.

use super::{Fact, Findings};
use crate::loader::parse::line_around;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    let (source, root) = (header.source, &header.frontmatter.root);
    let Some((key, _)) = root.entry("description") else { return };
    let next_key =
        root.entries().iter().map(|(key, _)| key.span.start).filter(|&start| start > key.span.start).min();
    let end = next_key.unwrap_or(header.frontmatter.span.end);
    let Some((_, written)) = source.get(key.span.end..end).and_then(|rest| rest.split_once(':')) else {
        return;
    };
    // The scalar starts after any lines of comment, but a `#` on the key's own line may be its first word.
    let mut value = written.trim_start();
    while value.starts_with("# ") {
        value = value.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
    }
    if value.starts_with(['"', '\'', '|', '>', '[', '{', '&', '*']) || value.starts_with("!!") {
        return;
    }

    let start = end - value.len();
    let (offset, message) = if value.starts_with('!') {
        (0, "`!` starts a YAML tag, so the description loses its first word")
    } else if let Some(offset) = comment_in(value) {
        (offset, "` #` starts a YAML comment, so the description ends here")
    } else {
        return;
    };
    let span = start + offset..line_around(source, start + offset).end;
    findings.add_at(&span, message, "put the description in double quotes");
}

/// Where a comment starts in a plain scalar. One on a line of its own, or set apart after the text, was meant as one.
fn comment_in(value: &str) -> Option<usize> {
    let is_comment = |&(offset, _): &(usize, &str)| value[..offset].ends_with([' ', '\t', '\n']);
    let (offset, _) = value.match_indices('#').find(is_comment)?;
    let before = &value[line_around(value, offset).start..offset];
    let is_hashtag = !before.is_empty() && value[offset + 1..].starts_with(char::is_alphanumeric);
    let is_set_apart = before.trim().is_empty()
        || (value[offset + 1..].starts_with(' ')
            && [". ", "  ", "\t"].iter().any(|gap| before.ends_with(gap)));
    (is_hashtag || !is_set_apart).then_some(offset)
}

pub(super) const EXPLANATION: &str = r#"# truncated-description

YAML drops part of an unquoted description.

` #` starts a comment, and a leading `!` starts a tag. The file still parses,
but the model never sees the lost words. A `# comment` after a full stop or two
spaces passes.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Posts the forecast to the #travel channel.
---
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: "Posts the forecast to the #travel channel."
---
```
"#;
