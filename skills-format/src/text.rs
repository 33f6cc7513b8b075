//! Text as editors and shells save it.

/// What an editor may put before a file's first line.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// The text of a file of ASCII settings, even if it is in the UTF-16 that PowerShell writes.
pub fn plain_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(['\0', '\u{fffd}', BYTE_ORDER_MARK], "")
}
