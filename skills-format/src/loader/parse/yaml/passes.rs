//! Drives the YAML parser to build [`Node`]s.
//!
//! `serde_yaml::Value` has no positions and forgets that `1.10` was not `1.1`. Here a first pass learns the
//! shape and, if it meets a number or a boolean, a second asks for that as a string. Positions come for free,
//! since the parser lends out slices of its input where it can.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use serde_core::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde_json::Value as Json;

use super::{Error, Excess, Node, Shape};
use crate::limits::{FRONTMATTER_BYTES, FRONTMATTER_DEPTH};

/// Parses the bytes `span` of `source`. A node whose place is unknown has an empty span.
pub(super) fn run(source: &str, span: &Range<usize>) -> Result<Node, Error> {
    let state = State { source, spent: Cell::new(0), excess: Cell::new(None), typed: Cell::new(0) };
    let parser = || serde_yaml::Deserializer::from_str(&source[span.clone()]);
    let failure = |error: serde_yaml::Error| match state.excess.get() {
        Some(excess) => Error::Limit(span.start, excess),
        // The parser's own guard against alias bombs can trip before ours, and is known only by its text.
        None if error.to_string().starts_with("repetition limit exceeded") => {
            Error::Limit(span.start, Excess::Aliases)
        }
        None => Error::Syntax(span.clone(), error),
    };

    let mut root = Reader { state: &state, depth: 0 }.deserialize(parser()).map_err(failure)?;
    if state.typed.get() > 0 {
        // Each was charged one byte, and will now be charged its length.
        state.spent.set(state.spent.get() - state.typed.get());
        Speller { state: &state, node: &mut root }.deserialize(parser()).map_err(failure)?;
    }
    Ok(root)
}

/// What both passes share.
struct State<'a> {
    source: &'a str,
    spent: Cell<usize>,
    /// Why the parse was stopped, since its error can carry only text.
    excess: Cell<Option<Excess>>,
    /// How many numbers and booleans there are.
    typed: Cell<usize>,
}

impl State<'_> {
    fn stop<E: de::Error>(&self, excess: Excess) -> E {
        self.excess.set(Some(excess));
        E::custom("past a limit")
    }

    /// Makes a node, and charges for it what it would take to write it out.
    fn node<E: de::Error>(&self, shape: Shape, span: Range<usize>) -> Result<Node, E> {
        let size = if let Shape::Scalar(text, _) = &shape { text.len() } else { 0 };
        self.spent.set(self.spent.get() + size.max(1));
        if self.spent.get() > FRONTMATTER_BYTES {
            Err(self.stop(Excess::Aliases))
        } else {
            Ok(Node { shape, span })
        }
    }
}

/// The first pass.
#[derive(Clone, Copy)]
struct Reader<'a> {
    state: &'a State<'a>,
    depth: usize,
}

impl Reader<'_> {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == FRONTMATTER_DEPTH {
            return Err(self.state.stop(Excess::Depth));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// A scalar whose text the second pass will fetch. One that JSON cannot hold, given as null, stays text.
    fn typed<E: de::Error>(self, json: Json) -> Result<Node, E> {
        self.state.typed.set(self.state.typed.get() + 1);
        self.state.node(Shape::Scalar(String::new(), Some(json)), 0..0)
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.state.node(Shape::Null, 0..0)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.typed(value.into())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.typed(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.typed(value.into())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.typed(value.into())
    }

    fn visit_i128<E: de::Error>(self, _: i128) -> Result<Node, E> {
        self.typed(Json::Null)
    }

    fn visit_u128<E: de::Error>(self, _: u128) -> Result<Node, E> {
        self.typed(Json::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.state.node(Shape::Scalar(text.to_owned(), None), 0..0)
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Node, E> {
        // With CRLF line ends, the parser could not have lent this.
        if text.contains('\n') {
            return self.visit_str(text);
        }
        let start = text.as_ptr().addr() - self.state.source.as_ptr().addr();
        self.state.node(Shape::Scalar(text.to_owned(), None), start..start + text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        self.state.node(Shape::List(items), 0..0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let inner = self.deeper()?;
        let mut entries = Vec::new();
        while let Some(entry) = access.next_entry_seed(inner, inner)? {
            entries.push(entry);
        }
        self.state.node(Shape::Map(entries), 0..0)
    }

    /// A value with a `!tag`, which means nothing here.
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        access.variant::<IgnoredAny>()?.1.newtype_variant_seed(self)
    }
}

/// The second pass, which fills in the text of the numbers and booleans in `node`.
struct Speller<'a> {
    state: &'a State<'a>,
    node: &'a mut Node,
}

impl<'de> DeserializeSeed<'de> for Speller<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match &mut self.node.shape {
            Shape::Scalar(_, typed @ Some(_)) => {
                let json = typed.take().filter(|json| !json.is_null());
                *self.node = deserializer.deserialize_str(Reader { state: self.state, depth: 0 })?;
                if let Shape::Scalar(_, typed) = &mut self.node.shape {
                    *typed = json;
                }
                Ok(())
            }
            Shape::List(_) => deserializer.deserialize_seq(self),
            Shape::Map(_) => deserializer.deserialize_map(self),
            Shape::Null | Shape::Scalar(..) => deserializer.deserialize_ignored_any(IgnoredAny).map(drop),
        }
    }
}

impl<'de> Visitor<'de> for Speller<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the shape that the first pass saw")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        if let Shape::List(items) = &mut self.node.shape {
            for node in items {
                access.next_element_seed(Speller { state: self.state, node })?;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        if let Shape::Map(entries) = &mut self.node.shape {
            let state = self.state;
            for (key, value) in entries {
                access.next_entry_seed(Speller { state, node: key }, Speller { state, node: value })?;
            }
        }
        Ok(())
    }
}
