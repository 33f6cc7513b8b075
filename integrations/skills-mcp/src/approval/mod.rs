//! Who decides on a call that a guardrail holds.

mod elicitation;
mod waiting;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use skills_runtime::{Context, Decision, PendingApproval};

pub(crate) use self::waiting::{Retry, Waiting};
use crate::connection::RequestContext;

type Decide = dyn Fn(Context, PendingApproval) -> BoxFuture<'static, Decision> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Approver {
    Nobody,
    Program(Arc<Decide>),
    /// The client's user.
    Elicitation,
}

/// The denial of a call that nobody decided on in time.
fn undecided() -> Decision {
    Decision::deny("no decision came")
}

impl Approver {
    /// `None` if the user of a stateless client must be asked, which takes a new request from that client.
    pub(crate) async fn decide(
        &self,
        context: &Context,
        pending: &PendingApproval,
        request: &RequestContext,
    ) -> Option<Decision> {
        let decide = async {
            match self {
                Self::Program(decide) => {
                    let decision = AssertUnwindSafe(async { decide(context.clone(), pending.clone()).await });
                    Some(decision.catch_unwind().await.unwrap_or_else(|_| undecided()))
                }
                Self::Elicitation if elicitation::is_supported(request) => {
                    elicitation::ask(pending, request).await
                }
                Self::Elicitation | Self::Nobody => Some(Decision::deny("this server has nobody to ask")),
            }
        };
        request.ct.run_until_cancelled(decide).await.unwrap_or_else(|| Some(undecided()))
    }
}
