//! The server as a client meets it: JSON-RPC over byte streams and loopback sockets.

mod extension;
mod fixture;
mod http;
mod isolation;
mod runs;
mod stream;
mod tools;
mod web;
mod wire;
