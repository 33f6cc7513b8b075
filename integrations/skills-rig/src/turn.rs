//! One of rig's runs, streamed or not, and how its end is written to the history.

use rig_agent::AgentRunner;
use rig_agent::agent::PromptResponse;
use rig_agent::completion::PromptError;
use rig_core::message::Message;

use crate::hook::Hook;
use crate::{Error, Reply, SkillAgent, history};

/// A prompt that is run after the first `kept` messages of a history. The run's messages replace the rest.
pub(crate) struct Turn {
    prompt: Message,
    kept: usize,
    hook: Hook,
}

impl Turn {
    pub(crate) fn new(agent: &SkillAgent, prompt: Message, kept: usize) -> Self {
        Self { prompt, kept, hook: Hook::new(agent) }
    }

    pub(crate) fn runner(&self, agent: &SkillAgent, history: &[Message]) -> AgentRunner {
        let earlier = history[..self.kept].iter().cloned();
        agent.runner(self.prompt.clone(), self.hook.clone()).history(earlier)
    }

    pub(crate) fn finish(
        self,
        outcome: Result<PromptResponse, PromptError>,
        history: &mut Vec<Message>,
    ) -> Result<Reply, Error> {
        let mut messages = self.hook.take_messages();
        // A run that stopped mid-batch lost the batch's results, placeholders included, so no approval can be
        // resolved.
        let was_cut_short = history::close(&mut messages);
        if !messages.is_empty() {
            history.splice(self.kept.., messages);
        }
        match (outcome, self.hook.interrupts.get()) {
            (Ok(response), _) => Ok(Reply::Answer(Box::new(response))),
            (Err(_), Some(interrupt)) if !was_cut_short => Ok(Reply::Interrupted(interrupt)),
            (Err(error), _) => Err(Error::Prompt(Box::new(error))),
        }
    }
}
