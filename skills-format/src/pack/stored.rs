//! How values are written to a pack and read back.

use std::ops::Range;

use super::{Reader, Writer};
use crate::governance::{self, Key, SkillGovernance};

/// A value that is written while building, and read back by the macro or the program.
pub(crate) trait Stored: Sized {
    fn write(&self, to: &mut Writer);
    fn read(from: &mut Reader<'_>) -> Option<Self>;
}

/// Stores the listed fields of each struct. Those after `;` are left out, and read back as their default.
macro_rules! stored_structs {
    ($($name:ty { $($field:tt),* $(; $($omitted:ident),*)? })*) => {$(
        impl $crate::pack::Stored for $name {
            fn write(&self, to: &mut $crate::pack::Writer) {
                $(self.$field.write(to);)*
            }

            fn read(from: &mut $crate::pack::Reader<'_>) -> Option<Self> {
                use $crate::pack::Stored;
                Some(Self { $($field: Stored::read(from)?,)* $($($omitted: Default::default(),)*)? })
            }
        }
    )*};
}

pub(crate) use stored_structs;

stored_structs! {
    Range<usize> { start, end }
}

impl Stored for usize {
    fn write(&self, to: &mut Writer) {
        to.number(*self);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        from.number()
    }
}

impl Stored for bool {
    fn write(&self, to: &mut Writer) {
        to.number((*self).into());
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Some(from.number()? != 0)
    }
}

impl Stored for String {
    fn write(&self, to: &mut Writer) {
        to.bytes(self);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        from.text().map(str::to_owned)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, to: &mut Writer) {
        to.list(self.as_slice(), |to, value| value.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        if bool::read(from)? { T::read(from).map(Some) } else { Some(None) }
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, to: &mut Writer) {
        to.list(self, |to, item| item.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        from.list(T::read)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, to: &mut Writer) {
        self.0.write(to);
        self.1.write(to);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Some((A::read(from)?, B::read(from)?))
    }
}

/// As the keys and values of a skill's `governance`.
impl Stored for SkillGovernance {
    fn write(&self, to: &mut Writer) {
        to.list(&governance::entries(*self).collect::<Vec<_>>(), |to, (key, value)| {
            to.bytes(key);
            to.bytes(value);
        });
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        (0..from.number()?)
            .try_fold(Self::new(), |limits, _| Key::named(from.text()?)?.read(limits, from.text()?))
    }
}
