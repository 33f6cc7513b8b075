//! The fields of one skill, which an embedded skill decodes only when they are first read.

use std::sync::{Arc, OnceLock};

use skills_format::fields::Fields;
use skills_format::pack;

/// Decoding every skill's fields at once would make a lookup among a thousand skills several times as slow to start.
#[derive(Clone)]
pub(crate) enum LazyFields {
    Decoded(Arc<Fields>),
    /// `source` is what the pack holds of the skill's `SKILL.md`, to which `bytes` may refer.
    Packed {
        name: &'static str,
        bytes: &'static [u8],
        source: &'static [u8],
        decoded: OnceLock<Arc<Fields>>,
    },
}

impl LazyFields {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Decoded(fields) => &fields.name,
            Self::Packed { name, .. } => name,
        }
    }

    pub(super) fn get(&self) -> &Fields {
        match self {
            Self::Decoded(fields) => fields,
            Self::Packed { bytes, source, decoded, .. } => decoded.get_or_init(|| {
                Arc::new(pack::read_fields(bytes, source).expect("the macro embeds only a valid pack"))
            }),
        }
    }
}

impl From<Fields> for LazyFields {
    fn from(fields: Fields) -> Self {
        Self::Decoded(Arc::new(fields))
    }
}
