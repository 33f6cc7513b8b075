//! The product as a program that depends on it sees it.

mod catalog;
mod embedding;
mod load;
mod search;
mod session;
mod sets;
mod support;
mod toolset;
