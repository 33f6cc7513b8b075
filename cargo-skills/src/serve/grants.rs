//! Tells the operator what a manifest grants, since nobody may have read it.

use skills_runtime::SkillSet;

use crate::output;

pub(crate) fn show(set: &SkillSet) {
    for skill in set {
        let hosts: Vec<_> = skill.granted_hosts().collect();
        if !hosts.is_empty() {
            let secrets: Vec<_> =
                skill.granted_secrets().map(|(name, host)| format!("; ${name} for {host}")).collect();
            output::status(
                "Granting",
                &format!("`{}`: {}{}", skill.name(), hosts.join(", "), secrets.concat()),
            );
        }
    }
}
