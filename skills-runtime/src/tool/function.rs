//! The code behind a tool, with the checks that its arguments must pass.

use std::any::TypeId;
use std::ptr;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Context;
use super::decoder::{Decoder, decode};
use super::schema::{Mode, Schema};
use crate::{ToolOutput, ToolSpec, wording};

/// A tool that has been started.
pub(crate) type Running = BoxFuture<'static, ToolOutput>;

/// Decodes the arguments and starts the tool, or says what is wrong with them.
type Start = dyn Fn(Context, &Value) -> Result<Running, String> + Send + Sync;

pub(crate) struct Function {
    schema: Schema,
    /// `None` if the arguments stay JSON.
    decoder: Option<Decoder>,
    start: Box<Start>,
    /// The closure's type, if it captures nothing. Two tools with the same such type run the same code.
    stateless_type: Option<TypeId>,
}

impl Function {
    pub(super) fn typed<A, F>(run: impl Fn(Context, A) -> F + Send + Sync + 'static) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = ToolOutput> + Send + 'static,
    {
        let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<A>().to_value();
        Self::new(schema, Some(Decoder::of::<A>()), move |context, arguments| {
            Ok(run(context, decode(arguments)?).boxed())
        })
    }

    pub(super) fn untyped<F>(schema: Value, run: impl Fn(Context, Value) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = ToolOutput> + Send + 'static,
    {
        Self::new(schema, None, move |context, arguments| Ok(run(context, arguments.clone()).boxed()))
    }

    fn new<S>(schema: Value, decoder: Option<Decoder>, start: S) -> Self
    where
        S: Fn(Context, &Value) -> Result<Running, String> + Send + Sync + 'static,
    {
        let stateless_type = (size_of::<S>() == 0).then(TypeId::of::<S>);
        Self { schema: Schema::new(schema), decoder, start: Box::new(start), stateless_type }
    }

    pub(super) fn spec(&self, name: String, description: String) -> ToolSpec {
        let (parameters, full) = (self.schema.portable(self.mode()), Arc::clone(&self.schema.root));
        ToolSpec::simplified(name, description, parameters, Some(full))
    }

    /// Why the schema cannot be enforced. A tool with a Rust type for its arguments has no such flaw, because
    /// decoding into that type rejects whatever the schema's checks miss.
    pub(super) fn flaw(&self) -> Option<&'static str> {
        if self.decoder.is_some() { None } else { self.schema.unenforceable() }
    }

    /// Brings `arguments` to their one spelling and checks them. An error is the answer for the model.
    pub(crate) fn normalize(&self, arguments: &mut Value, is_strict: bool) -> Result<(), String> {
        /// The error repeats the offending value, which may be huge.
        const SHOWN_CHARS: usize = 500;

        if let (Some(decoder), Some(arguments)) = (self.decoder, arguments.as_object_mut()) {
            decoder.rename_aliases(&self.schema.root["properties"], arguments);
        }
        (self.schema.normalize(arguments, is_strict).map_err(String::from))
            .and_then(|()| self.check(self.input(arguments)))
            .map_err(|problem| format!("invalid arguments: {}", wording::shortened(&problem, SHOWN_CHARS)))
    }

    pub(crate) fn start(&self, context: Context, arguments: &Value) -> Result<Running, String> {
        (self.start)(context, self.input(arguments))
    }

    /// Whether both run the same code, as far as that can be known.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        ptr::eq(self, other) || self.stateless_type.is_some_and(|own| Some(own) == other.stateless_type)
    }

    fn check(&self, input: &Value) -> Result<(), String> {
        self.decoder.map_or(Ok(()), |decoder| (decoder.check)(input))?;
        Ok(self.schema.validate(input, self.mode())?)
    }

    /// A model sends an object even to a function of `()`.
    fn input<'a>(&self, arguments: &'a Value) -> &'a Value {
        if self.schema.root["type"] == "null" { &Value::Null } else { arguments }
    }

    fn mode(&self) -> Mode {
        if self.decoder.is_some() { Mode::Decoded } else { Mode::Exact }
    }
}
