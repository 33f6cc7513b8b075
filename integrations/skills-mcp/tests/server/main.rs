//! The server as a client meets it: JSON-RPC over byte streams and loopback sockets.

mod bridge;
mod connections;
mod elicitation;
mod extension;
mod files;
mod fixture;
mod http;
mod isolation;
mod oauth;
mod prompts;
mod runs;
mod stateless;
mod stream;
mod tools;
mod web;
mod wire;
