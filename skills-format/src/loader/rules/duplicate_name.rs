//! Skills that could not be told apart.

use std::collections::HashMap;

use super::{Check, Definition};
use crate::loader::finding::{Finding, Phrase, Place, Position, code};
use crate::loader::inspection::InspectedFolder;
use crate::loader::rule::Rule;
use crate::loader::skill::CheckedSkill;
use crate::name;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// Adds a finding to each skill whose name, or whose enum `variant`, an earlier skill has.
pub(crate) fn check(
    folders: &mut [InspectedFolder],
    variant: Option<fn(&str) -> String>,
    is_sound: impl Fn(&InspectedFolder) -> bool,
) {
    // Sound skills come first, so that a broken copy is rejected and its original is kept.
    let (mut order, broken): (Vec<usize>, Vec<usize>) =
        (0..folders.len()).partition(|&index| is_sound(&folders[index]));
    order.extend(broken);

    let mut taken = Taken { variant, names: HashMap::new(), variants: HashMap::new() };
    let clashes = order.into_iter().filter_map(|index| {
        let clash = taken.claim(folders[index].skill.as_ref()?)?;
        Some((index, folders[index].own(clash)))
    });
    for (index, clash) in clashes.collect::<Vec<_>>() {
        folders[index].findings.push(clash);
    }
}

/// For two skills of a manifest, each with its source's name, that have one name or one `variant`.
pub(crate) fn between_sources(skills: [(&str, &CheckedSkill); 2], variant: &str) -> Finding {
    let [(first_source, first), (source, skill)] = skills;
    let (sources, name) = (format!("the sources `{first_source}` and `{source}`"), &skill.fields.name);
    let (message, help) = if name::normalized(name) == name::normalized(&first.fields.name) {
        let help = format!("leave one out with `skills`, or let `{source}` win with `overrides = true`");
        (format!("{sources} both have a skill named {}", code(name)), help)
    } else {
        (
            format!("skills of {sources} both become the variant `{variant}`"),
            "leave one out with `skills`".into(),
        )
    };
    let (place, related) = (place_of_name(skill), Some(place_of_name(first)));
    Finding { name: Some(name.clone()), place, related, ..Finding::new(Rule::DuplicateName, message, help) }
}

fn place_of_name(skill: &CheckedSkill) -> Place {
    let position = skill.name_span.clone().map(|span| Position::within(&skill.source, span));
    Place { path: Some(skill.file.clone()), position }
}

/// The names, and perhaps the enum variants, that earlier skills have.
struct Taken<'a> {
    variant: Option<fn(&str) -> String>,
    names: HashMap<String, &'a CheckedSkill>,
    variants: HashMap<String, &'a CheckedSkill>,
}

impl<'a> Taken<'a> {
    /// Takes the name of `skill`, or gives the finding that another has it.
    fn claim(&mut self, skill: &'a CheckedSkill) -> Option<Finding> {
        let (name, span) = (&skill.fields.name, skill.name_span.clone()?);
        let (first, message) = if let Some(first) = take(&mut self.names, &name::normalized(name), skill) {
            (first, format!("two skills are named {}", code(name)))
        } else {
            let variant = self.variant?(name);
            let first = take(&mut self.variants, &variant, skill)?;
            let names = format!("{} and {}", code(&first.fields.name), code(name));
            (first, format!("{names} both become the variant `{variant}`"))
        };
        let help = Phrase::from("rename this one or the one in ").path(&first.file);
        let help = help.text(", or leave one out with ").option("exclude");
        let related = Some(place_of_name(first));
        Some(Finding { related, ..Finding::new(Rule::DuplicateName, message, help).at(&skill.source, span) })
    }
}

/// Gives the earlier holder of `key`, or else makes `skill` its holder.
fn take<'a>(
    holders: &mut HashMap<String, &'a CheckedSkill>,
    key: &str,
    skill: &'a CheckedSkill,
) -> Option<&'a CheckedSkill> {
    let holder = *holders.entry(key.to_owned()).or_insert(skill);
    (holder.file != skill.file).then_some(holder)
}

const EXPLANATION: &str = r"# duplicate-name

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
