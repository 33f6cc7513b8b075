//! The catalogue for one request.

use super::Session;
use crate::SkillCatalog;
use crate::discovery::Budget;
use crate::tool::callback::off_thread;

impl Session {
    /// [`SkillDiscoveryToolset::catalog_for`](crate::SkillDiscoveryToolset::catalog_for), of the skills that this
    /// session may see in its current run, counted with the runtime's token counter.
    ///
    /// The work, which at first includes building the index, does not hold up the executor. The model needs
    /// [`discovery`](crate::SkillRuntimeBuilder::discovery) to load the skills that it is shown.
    pub async fn catalog_for(&self, request: &str, tokens: usize) -> SkillCatalog {
        let (run, request) = (self.run(), request.to_owned());
        let budget = Budget { tokens, ..self.settings().budget.clone() };
        off_thread(move || SkillCatalog::for_request(run.visible(&run.listed), &request, &budget)).await
    }
}
