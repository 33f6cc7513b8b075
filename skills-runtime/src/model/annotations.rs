//! What a tool says of its own effects.

/// Hints on what a tool does, which an MCP client uses to decide whether to ask its user. Nothing enforces them.
///
/// ```
/// # use skills_runtime::ToolAnnotations;
/// const WEB_SEARCH: ToolAnnotations = ToolAnnotations::READ_ONLY.with_open_world(true);
/// assert!(WEB_SEARCH.is_read_only());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "MCP defines four independent hints")]
pub struct ToolAnnotations {
    read_only: bool,
    destructive: bool,
    idempotent: bool,
    open_world: bool,
}

impl ToolAnnotations {
    /// A tool that only reads the program's own data.
    pub const READ_ONLY: Self =
        Self { read_only: true, destructive: false, idempotent: true, open_world: false };

    /// What MCP assumes of a tool that says nothing: that it may destroy things, anywhere, each time.
    pub const fn new() -> Self {
        Self { read_only: false, destructive: true, idempotent: false, open_world: true }
    }

    /// Whether a call changes nothing.
    pub const fn is_read_only(&self) -> bool {
        self.read_only
    }

    /// Whether a call that is not read-only may destroy or overwrite something.
    pub const fn is_destructive(&self) -> bool {
        self.destructive
    }

    /// Whether repeating a call has no further effect.
    pub const fn is_idempotent(&self) -> bool {
        self.idempotent
    }

    /// Whether a call may reach beyond the program's own data, as a web search does.
    pub const fn is_open_world(&self) -> bool {
        self.open_world
    }

    /// Sets [`is_read_only`](Self::is_read_only).
    #[must_use]
    pub const fn with_read_only(self, read_only: bool) -> Self {
        Self { read_only, ..self }
    }

    /// Sets [`is_destructive`](Self::is_destructive).
    #[must_use]
    pub const fn with_destructive(self, destructive: bool) -> Self {
        Self { destructive, ..self }
    }

    /// Sets [`is_idempotent`](Self::is_idempotent).
    #[must_use]
    pub const fn with_idempotent(self, idempotent: bool) -> Self {
        Self { idempotent, ..self }
    }

    /// Sets [`is_open_world`](Self::is_open_world).
    #[must_use]
    pub const fn with_open_world(self, open_world: bool) -> Self {
        Self { open_world, ..self }
    }
}

impl Default for ToolAnnotations {
    fn default() -> Self {
        Self::new()
    }
}
