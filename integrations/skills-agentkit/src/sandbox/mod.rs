//! What both kinds of sandbox share: the owning conversation, finding or creating one, and sending it requests.

mod conversation;
mod endpoint;
mod hosted;
mod name;

pub use self::conversation::Conversation;
pub(crate) use self::endpoint::{Endpoint, Repeat};
pub(crate) use self::hosted::{DEFAULT_LIFETIME, Hosted};
