//! Diagnostics as workflow commands, which GitHub shows beside the lines of a pull request.

use skills_format::{Diagnostic, printable};

/// One `::error` or `::warning` line.
pub(super) fn annotation(diagnostic: &Diagnostic) -> String {
    let properties = [
        // GitHub matches the path against those of the diff, which have no `./`.
        diagnostic.path().map(|path| format!("file={}", property(path.trim_start_matches("./")))),
        diagnostic.line().map(|line| format!("line={line}")),
        diagnostic.column().map(|column| format!("col={column}")),
        Some(format!("title={}", diagnostic.rule())),
    ];
    let properties: Vec<String> = properties.into_iter().flatten().collect();
    // The job's log shows only the message, and not the properties.
    let line = diagnostic.line().map(|line| format!(":{line}")).unwrap_or_default();
    let place = diagnostic.path().map(|path| format!("{path}{line}: ")).unwrap_or_default();
    let message = data(&format!("{place}{}\nhelp: {}", diagnostic.message(), diagnostic.help()));
    format!("::{} {}::{message}", diagnostic.severity(), properties.join(","))
}

/// GitHub has escapes for line ends only, so other controls are spelled out.
pub(crate) fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

pub(crate) fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
