//! Who decides on a call that a guardrail holds.

mod elicitation;
mod waiting;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use skills_runtime::{Context, PendingApproval};

pub(crate) use self::waiting::{Retry, Waiting};
use crate::connection::RequestContext;

type Decide = dyn Fn(Context, PendingApproval) -> BoxFuture<'static, bool> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Approver {
    Nobody,
    Program(Arc<Decide>),
    /// The client's user.
    Elicitation,
}

#[derive(Clone, Copy)]
pub(crate) enum Decision {
    Approved,
    /// With the end of a sentence that says why.
    Refused(&'static str),
}

impl Decision {
    const DENIED: Self = Self::Refused("which was denied");
    const MISSING: Self = Self::Refused("and no decision came");
    const NOBODY: Self = Self::Refused("and this server has nobody to ask");
}

impl Approver {
    /// `None` if the client is stateless: it must be sent the question as the answer to its request.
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
                    Some(match decision.catch_unwind().await {
                        Ok(true) => Decision::Approved,
                        Ok(false) => Decision::DENIED,
                        Err(_) => Decision::MISSING,
                    })
                }
                Self::Elicitation if elicitation::is_supported(request) => {
                    elicitation::ask(pending, request).await
                }
                Self::Elicitation | Self::Nobody => Some(Decision::NOBODY),
            }
        };
        request.ct.run_until_cancelled(decide).await.unwrap_or(Some(Decision::MISSING))
    }
}
