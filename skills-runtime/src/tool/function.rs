//! A function that a model can call.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::callback::off_thread;
use super::policy::Policy;
use super::{Context, Guardrail, schema, shape};
use crate::{ToolSpec, wording};

/// A tool that has been started. It gives the text of its result or of its error.
pub(crate) type Running = BoxFuture<'static, Result<String, String>>;

/// Decodes the arguments and starts the tool, or says what is wrong with them.
type Start = dyn Fn(Context, &Value) -> Result<Running, String> + Send + Sync;

/// A function that a model can call, with its schema, limits and guardrails. Cheap to clone.
///
/// [`#[tool]`](macro@crate::tool) makes one of a function. A string that it returns reaches the model as it is,
/// and anything else as JSON. A limit set here beats that of any skill.
#[derive(Clone)]
#[must_use]
pub struct Tool {
    spec: ToolSpec,
    start: Arc<Start>,
    pub(crate) policy: Arc<Policy>,
}

impl Tool {
    /// A tool from an async closure. `A` is a struct of the arguments, or `()` for none.
    ///
    /// ```
    /// # use skills_runtime::{Context, Tool};
    /// #[derive(serde::Deserialize, schemars::JsonSchema)]
    /// struct Ping {
    ///     host: String,
    /// }
    ///
    /// let tool = Tool::new("ping", "Check that a host is up.", |_: Context, ping: Ping| async move {
    ///     Ok::<_, String>(format!("{} is up", ping.host))
    /// });
    /// ```
    pub fn new<A, F, T, E>(
        name: impl Into<String>,
        description: impl Into<String>,
        run: impl Fn(Context, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = Result<T, E>> + Send + 'static,
        T: Serialize,
        E: Display,
    {
        Self::encoded(name.into(), description.into(), move |context, arguments| {
            let running = run(context, arguments);
            async { encode(running.await) }
        })
    }

    /// A tool from a sync closure, which runs on a blocking thread. After a timeout, the thread runs on.
    pub fn blocking<A, T, E>(
        name: impl Into<String>,
        description: impl Into<String>,
        run: impl Fn(Context, A) -> Result<T, E> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + Send + 'static,
        T: Serialize,
        E: Display,
    {
        let run = Arc::new(run);
        Self::encoded(name.into(), description.into(), move |context, arguments| {
            let run = Arc::clone(&run);
            off_thread(move || encode(run(context, arguments)))
        })
    }

    pub(crate) fn encoded<A, F>(
        name: String,
        description: String,
        run: impl Fn(Context, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = Result<String, String>> + Send + 'static,
    {
        let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<A>().to_value();
        let spec = ToolSpec::new(name, description, schema::portable(&schema));
        let start = move |context, arguments: &Value| Ok(run(context, decode(&schema, arguments)?).boxed());
        Self { spec, start: Arc::new(start), policy: Arc::default() }
    }

    /// Ends a call after `timeout`, and tells the model that its outcome is unknown.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        Arc::make_mut(&mut self.policy).limits = self.policy.limits.with_timeout(timeout);
        self
    }

    /// Keeps only the start of a longer result.
    pub fn max_result_tokens(mut self, tokens: u32) -> Self {
        Arc::make_mut(&mut self.policy).limits = self.policy.limits.with_max_result_tokens(tokens);
        self
    }

    /// Withdraws the tool for the rest of a run after `retries + 1` failures. Nothing is retried for the model.
    pub fn max_retries(mut self, retries: u32) -> Self {
        Arc::make_mut(&mut self.policy).limits = self.policy.limits.with_max_retries(retries);
        self
    }

    /// Adds a guardrail that runs on every call, after those of the skills.
    pub fn guardrail(mut self, guardrail: Guardrail) -> Self {
        Arc::make_mut(&mut self.policy).guard(&[guardrail]);
        self
    }

    /// Takes over the guardrails and limits of a later tool of this name, which would otherwise be lost with it.
    pub(crate) fn adopt_policy(&mut self, later: &Self) {
        let policy = Arc::make_mut(&mut self.policy);
        policy.guard(&later.policy.guardrails);
        policy.tighten(later.policy.limits);
    }

    /// What skills and the model call the tool.
    pub fn name(&self) -> &str {
        self.spec.name()
    }

    /// The tool as a model is told of it.
    pub fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    pub(crate) fn start(&self, context: Context, arguments: &Value) -> Result<Running, String> {
        (self.start)(context, arguments)
    }

    /// Differs for a clone that has gained a guardrail or a limit, so that it is not dropped as a duplicate.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.policy).addr()
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool")
            .field("name", &self.name())
            .field("limits", &self.policy.limits)
            .field("guardrails", &self.policy.guardrails)
            .finish_non_exhaustive()
    }
}

fn decode<A: DeserializeOwned>(schema: &Value, arguments: &Value) -> Result<A, String> {
    /// The error repeats the offending value, which may be huge.
    const SHOWN_CHARS: usize = 500;

    let arguments = if schema["type"] == "null" { &Value::Null } else { arguments };
    shape::check(schema, arguments)
        .and_then(|()| serde_path_to_error::deserialize(arguments).map_err(|error| error.to_string()))
        .map_err(|problem| format!("invalid arguments: {}", wording::shortened(&problem, SHOWN_CHARS)))
}

pub(crate) fn encode(result: Result<impl Serialize, impl Display>) -> Result<String, String> {
    let value = result.map_err(|error| error.to_string())?;
    let json = serde_json::to_string(&value).map_err(|error| format!("the result is not JSON: {error}"))?;
    let text = json.starts_with('"').then(|| serde_json::from_str(&json).ok()).flatten();
    Ok(text.unwrap_or(json))
}
