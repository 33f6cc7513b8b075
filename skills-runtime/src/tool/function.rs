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
use super::schema::{Origin, Schema};
use crate::{ToolOutput, ToolSpec, wording};

/// A tool that has been started.
pub(crate) type Running = BoxFuture<'static, ToolOutput>;

/// Decodes the arguments and starts the tool, or says what is wrong with them.
type Start = dyn Fn(Context, &Value) -> Result<Running, String> + Send + Sync;

pub(crate) struct Function {
    schema: Schema,
    /// Tries the arguments on their Rust type, if they have one.
    decodes: fn(&Value) -> Result<(), String>,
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
        let decodes = |arguments: &Value| decode::<A>(arguments).map(drop);
        Self::new(Schema::new(schema, Origin::Derived), decodes, move |context, arguments| {
            Ok(run(context, decode(arguments)?).boxed())
        })
    }

    pub(super) fn untyped<F>(schema: Value, run: impl Fn(Context, Value) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = ToolOutput> + Send + 'static,
    {
        Self::new(
            Schema::new(schema, Origin::Given),
            |_| Ok(()),
            move |context, arguments| Ok(run(context, arguments.clone()).boxed()),
        )
    }

    fn new<S>(schema: Schema, decodes: fn(&Value) -> Result<(), String>, start: S) -> Self
    where
        S: Fn(Context, &Value) -> Result<Running, String> + Send + Sync + 'static,
    {
        let stateless_type = (size_of::<S>() == 0).then(TypeId::of::<S>);
        Self { schema, decodes, start: Box::new(start), stateless_type }
    }

    pub(super) fn spec(&self, name: String, description: String) -> ToolSpec {
        let (parameters, full) = (self.schema.portable(), Arc::clone(&self.schema.root));
        ToolSpec::simplified(name, description, parameters, Some(full))
    }

    /// Why the schema cannot be enforced, if it cannot.
    pub(super) fn flaw(&self) -> Option<&str> {
        self.schema.flaw()
    }

    /// Brings `arguments` to their one spelling and checks them. An error is the answer for the model.
    pub(crate) fn normalize(&self, arguments: &mut Value, is_strict: bool) -> Result<(), String> {
        /// The error repeats the offending value, which may be huge.
        const SHOWN_CHARS: usize = 500;

        self.check(arguments, is_strict)
            .map_err(|problem| format!("invalid arguments: {}", wording::shortened(&problem, SHOWN_CHARS)))
    }

    pub(crate) fn start(&self, context: Context, arguments: &Value) -> Result<Running, String> {
        (self.start)(context, self.input(arguments))
    }

    /// Whether both run the same code, as far as that can be known.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        ptr::eq(self, other) || self.stateless_type.is_some_and(|own| Some(own) == other.stateless_type)
    }

    /// The checks with the better hints come first: a misspelt argument is also a missing one.
    fn check(&self, arguments: &mut Value, is_strict: bool) -> Result<(), String> {
        self.schema.normalize(arguments, is_strict)?;
        self.schema.check_structure(arguments, is_strict)?;
        let input = self.input(arguments);
        (self.decodes)(input)?;
        Ok(self.schema.validate(input)?)
    }

    /// A model sends an object even to a function of `()`.
    fn input<'a>(&self, arguments: &'a Value) -> &'a Value {
        if self.schema.root["type"] == "null" { &Value::Null } else { arguments }
    }
}

pub(super) fn decode<A: DeserializeOwned>(arguments: &Value) -> Result<A, String> {
    serde_path_to_error::deserialize(arguments).map_err(|error| error.to_string())
}
