//! Skills that could not be told apart.

use std::collections::HashMap;

use super::{Fact, Findings, Phrase, code};
use crate::loader::parse::CheckedSkill;
use crate::name;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Claims(skills, options) => check_tree(skills, options.variant, findings),
        Fact::Rivals { skills, variant } => report_sources(*skills, variant, findings),
        _ => {}
    }
}

/// Reports each skill whose name, or whose enum variant, an earlier one has.
fn check_tree(skills: &[&CheckedSkill], variant_of: Option<fn(&str) -> String>, findings: &mut Findings<'_>) {
    let (mut names, mut variants) = (HashMap::new(), HashMap::new());
    for &skill in skills.iter().filter(|skill| skill.name_span.is_some()) {
        let name = &skill.fields.name;
        let earlier = |holder| Some(holder).filter(|holder: &&CheckedSkill| holder.file != skill.file);
        let (first, message) =
            if let Some(first) = earlier(*names.entry(name::normalized(name)).or_insert(skill)) {
                (first, format!("two skills are named {}", code(name)))
            } else if let Some(variant) = variant_of.map(|variant_of| variant_of(name))
                && let Some(first) = earlier(*variants.entry(variant.clone()).or_insert(skill))
            {
                let both = format!("{} and {}", code(&first.fields.name), code(name));
                (first, format!("{both} both become the variant `{variant}`"))
            } else {
                continue;
            };
        let help = Phrase::from("rename this one or the one in ").path(&first.file);
        findings.add(message, help.text(", or leave one out with ").option("exclude")).between(skill, first);
    }
}

fn report_sources(skills: [(&str, &CheckedSkill); 2], variant: &str, findings: &mut Findings<'_>) {
    let [(first_source, first), (source, skill)] = skills;
    let (sources, name) = (format!("the sources `{first_source}` and `{source}`"), &skill.fields.name);
    let finding = if name::normalized(name) == name::normalized(&first.fields.name) {
        let help = format!("leave one out with `skills`, or let `{source}` win with `overrides = true`");
        findings.add(format!("{sources} both have a skill named {}", code(name)), help)
    } else {
        let message = format!("skills of {sources} both become the variant `{variant}`");
        findings.add(message, "leave one out with `skills`")
    };
    finding.between(skill, first).name = Some(name.clone());
}

pub(super) const EXPLANATION: &str = r"# duplicate-name

Two skills share a name or, in the enum form of the macro, a variant.

A skill is loaded by name alone, so one of the two could never be reached.
Category folders are not part of the name. Copies with the same bytes in every
file count as one skill.

## Bad

`skills/land/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/sea/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the shipping forecast.
---
```

## Good

`skills/land/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/sea/sea-weather/SKILL.md`:

```markdown
---
name: sea-weather
description: Gives the shipping forecast.
---
```
";
