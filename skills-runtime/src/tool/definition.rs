//! A tool: a function with its name, description and policy.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use skills_format::name::{TOOL_NAME_RULE, is_tool_name};

use super::callback::off_thread;
use super::function::Function;
use super::policy::Policy;
use super::result::encode;
use super::{Context, Guardrail, IntoToolOutput};
use crate::{ToolAnnotations, ToolOutput, ToolSpec};

/// A function that a model can call, with its schema, limits and guardrails. Cheap to clone.
///
/// [`#[tool]`](macro@crate::tool) makes one of a function. A string that it returns reaches the model as it is,
/// as does a [`ToolOutput`], and anything else as JSON. A limit set here beats that of any skill.
///
/// ```
/// # use std::time::Duration;
/// # use skills_runtime::{SkillRuntime, SkillSet, Tool};
/// let clock = Tool::blocking("year", "Give the current year.", |_, ()| Ok::<_, String>(2026));
/// let runtime = SkillRuntime::builder(&SkillSet::default()).tool(clock.timeout(Duration::from_secs(1))).build()?;
/// # Ok::<(), skills_runtime::BuildError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Tool {
    spec: ToolSpec,
    pub(crate) function: Arc<Function>,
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
        T: IntoToolOutput,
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
        T: IntoToolOutput,
        E: Display,
    {
        let run = Arc::new(run);
        Self::encoded(name.into(), description.into(), move |context, arguments| {
            let run = Arc::clone(&run);
            off_thread(move || encode(run(context, arguments)))
        })
    }

    /// A tool whose schema is only known at run time, such as one that another server provides.
    ///
    /// `run` gets only arguments that fit `schema`, which is JSON Schema 2020-12 or the draft that its `$schema` names.
    /// Building a runtime fails if it is invalid or refers to another document, since nothing is fetched. `format` is
    /// only a hint. A nested object that lists no `properties` takes any keys, and so does one with `additionalProperties`.
    ///
    /// A model is shown the references inlined, up to 16 levels deep, or fewer where that would copy over 20,000 values.
    ///
    /// ```
    /// # use skills_runtime::serde_json::{Value, json};
    /// # use skills_runtime::{Context, Tool};
    /// let schema = json!({"type": "object", "properties": {"host": {"type": "string"}}, "required": ["host"]});
    /// let tool = Tool::from_schema("ping", "Check a host.", schema, |_: Context, arguments: Value| async move {
    ///     Ok::<_, String>(format!("{} is up", arguments["host"]))
    /// });
    /// ```
    pub fn from_schema<F, T, E>(
        name: impl Into<String>,
        description: impl Into<String>,
        schema: Value,
        run: impl Fn(Context, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<T, E>> + Send + 'static,
        T: IntoToolOutput,
        E: Display,
    {
        let function = Function::untyped(schema, move |context, arguments| {
            let running = run(context, arguments);
            async { encode(running.await) }
        });
        Self::of(name.into(), description.into(), function)
    }

    pub(crate) fn encoded<A, F>(
        name: String,
        description: String,
        run: impl Fn(Context, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = ToolOutput> + Send + 'static,
    {
        Self::of(name, description, Function::typed(run))
    }

    fn of(name: String, description: String, function: Function) -> Self {
        Self { spec: function.spec(name, description), function: Arc::new(function), policy: Arc::default() }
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

    /// Says what the tool's effects are, for an MCP client that would otherwise ask its user about each call.
    pub fn annotations(self, annotations: ToolAnnotations) -> Self {
        // The policy is copied because its address is the tool's `identity`, and this is now a different tool.
        Self { spec: self.spec.annotated(annotations), policy: Arc::new(Policy::clone(&self.policy)), ..self }
    }

    /// What skills and the model call the tool.
    pub fn name(&self) -> &str {
        self.spec.name()
    }

    /// The tool as a model is told of it.
    pub fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    /// Why the tool cannot be offered to a model.
    pub(crate) fn flaw(&self) -> Option<String> {
        let misplaced = self.policy.guardrails.iter().find(|guardrail| !guardrail.applies_to(self.name()));
        if !is_tool_name(self.name()) {
            Some(TOOL_NAME_RULE.to_owned())
        } else if self.spec.parameters()["type"] != "object" {
            Some("its arguments must be a struct with named fields, or `()`".to_owned())
        } else if let Some(guardrail) = misplaced {
            Some(format!("its guardrail `{}` is for another tool, so it would never run", guardrail.name()))
        } else {
            self.function.flaw().map(str::to_owned)
        }
    }

    /// Equal for a tool and its clones, until one gains a guardrail or a limit. Tools with equal identities are
    /// duplicates, of which only the first is kept.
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
