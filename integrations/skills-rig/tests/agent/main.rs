//! Drives sessions through rig's own agent loop.

mod approval;
mod faults;
mod openai;
mod support;
mod turns;
