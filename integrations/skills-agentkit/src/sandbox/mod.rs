//! What both kinds of sandbox share: whose one is, how it is found, and how it is spoken to.

mod conversation;
mod endpoint;
mod hosted;

pub use self::conversation::Conversation;
pub(crate) use self::endpoint::{Endpoint, Repeat};
pub(crate) use self::hosted::{DEFAULT_LIFETIME, Hosted};
