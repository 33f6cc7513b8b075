//! Takes the proxy's place in a build that has none.

use std::sync::Arc;

use super::{Network, Reach};
use crate::Context;

pub(in crate::workspace) struct Proxies;

pub(in crate::workspace) enum Proxy {}

#[expect(clippy::unnecessary_wraps, clippy::unused_self, reason = "the signatures are the proxy's")]
impl Proxies {
    pub(in crate::workspace) fn new(_: &Network) -> Result<Self, String> {
        Ok(Self)
    }

    pub(in crate::workspace) fn for_call(&self, _: &Reach, _: &Context) -> Option<Arc<Proxy>> {
        None
    }
}

impl Proxy {
    pub(in crate::workspace) fn notes(&self) -> Vec<String> {
        match *self {}
    }

    #[cfg(target_os = "linux")]
    pub(in crate::workspace) fn add_to(
        &self,
        _: &mut crate::workspace::local::Options,
        _: bool,
    ) -> std::io::Result<()> {
        match *self {}
    }
}

pub(in crate::workspace) async fn serving<T>(_: Option<&Arc<Proxy>>, program: impl Future<Output = T>) -> T {
    program.await
}
