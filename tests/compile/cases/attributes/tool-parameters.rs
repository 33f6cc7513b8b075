#![allow(unused_variables)]

use std::borrow::Cow;

use skills_runtime::{Context, tool};

/// A tool.
#[tool]
fn unnamed((x, y): (u8, u8)) -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool]
fn nested_borrow(city: Option<&str>) -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool]
fn lifetime<'a>(city: Cow<'a, str>) -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool]
fn opaque(city: impl Into<String>) -> Result<u8, String> { Ok(0) }

/// A tool.
#[tool]
fn mutable_context(context: &mut Context) -> Result<u8, String> { Ok(0) }

fn main() {}
