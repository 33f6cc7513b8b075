//! Drives sessions through rig's own agent loop.

mod approval;
mod catalog;
mod crash;
mod faults;
mod openai;
mod streams;
mod support;
mod turns;
