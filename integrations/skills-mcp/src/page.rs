//! Cuts a listing into pages.

use rmcp::ErrorData;

const PAGE: usize = 200;
const CURSOR_PREFIX: &str = "after:";

/// The page of `items`, which are sorted by `key`, that `cursor` asks for, and the cursor of the next.
///
/// A cursor names the last item given, not its position, so it needs no state and outlasts a change of the set.
pub(crate) fn page<T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> &str,
    cursor: Option<String>,
) -> Result<(Vec<T>, Option<String>), ErrorData> {
    let cursor = cursor.unwrap_or_else(|| CURSOR_PREFIX.to_owned());
    let Some(last) = cursor.strip_prefix(CURSOR_PREFIX) else {
        return Err(ErrorData::invalid_params("the cursor is not one that this server gave", None));
    };
    let mut rest = items.into_iter().skip_while(|item| key(item) <= last);
    let page: Vec<T> = rest.by_ref().take(PAGE).collect();
    let next = rest.next().and(page.last()).map(|last| format!("{CURSOR_PREFIX}{}", key(last)));
    Ok((page, next))
}
