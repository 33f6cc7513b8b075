//! A skill's limits in a pack, as the keys and values of its `governance`.

use super::Reader;
use crate::governance::{Key, SkillGovernance};

#[cfg(feature = "loader")]
pub(super) fn write(limits: SkillGovernance, to: &mut super::Writer) {
    let entries: Vec<_> = crate::governance::entries(limits).collect();
    to.list(&entries, |to, (key, value)| {
        to.bytes(key);
        to.bytes(value);
    });
}

pub(super) fn read(from: &mut Reader<'_>) -> Option<SkillGovernance> {
    (0..from.number()?)
        .try_fold(SkillGovernance::new(), |limits, _| Key::named(from.text()?)?.read(limits, from.text()?))
}
