//! Why a request got no answer from its host, in words for the script and the model.

use std::error::Error;
use std::iter;

use hyper::StatusCode;
use thiserror::Error;

use super::target::Target;

#[derive(Debug, Error)]
pub(super) enum Failure {
    #[error("`{0}` was refused: it is not granted, and only the user can grant a host")]
    NotGranted(Target),
    #[error("`{0}` was refused: it resolves to a private address that is not granted")]
    Private(Target),
    #[error("`{0}` was refused: the request was sent on a connection to another host")]
    OtherHost(Target),
    #[error("A request was refused: it does not name one valid host")]
    NoHost,
    #[error("A request to `{0}` was refused: only HTTP and HTTPS pass, and no WebSocket")]
    NotHttp(Target),
    #[error("The answer of `{0}` was held back: it is compressed, so it cannot be searched for secrets")]
    Compressed(Target),
    #[error("`{0}` cannot be reached: {1}")]
    Unreachable(Target, String),
}

impl Failure {
    pub(super) fn unreachable(target: &Target, error: &(dyn Error + 'static)) -> Self {
        let causes: Vec<_> =
            iter::successors(Some(error), |&error| error.source()).map(<_>::to_string).collect();
        Self::Unreachable(target.clone(), causes.join(": "))
    }

    pub(super) fn status(&self) -> StatusCode {
        match self {
            Self::Compressed(_) | Self::Unreachable(..) => StatusCode::BAD_GATEWAY,
            _ => StatusCode::FORBIDDEN,
        }
    }
}
