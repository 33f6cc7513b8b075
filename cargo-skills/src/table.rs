//! Lays text out in columns.

use std::array;

use skills_format::printable;
use skills_runtime::Skill;
use unicode_width::UnicodeWidthStr;

use crate::output::BOLD;

/// A column's heading, and the side on which its cells line up.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Column {
    Text(&'static str),
    Number(&'static str),
}

/// A line of headings and one for each row, with control characters spelled out.
pub(crate) fn render<const N: usize>(
    columns: [Column; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let headings = columns.map(|(Column::Text(heading) | Column::Number(heading))| heading.to_owned());
    let rows: Vec<[String; N]> = rows.map(|row| row.map(|cell| printable(&cell))).collect();
    let widths: [usize; N] =
        array::from_fn(|i| rows.iter().map(|row| row[i].width()).fold(headings[i].width(), usize::max));

    let line = |row: &[String; N]| {
        let cells: [String; N] = array::from_fn(|i| {
            let (cell, padding) = (&row[i], " ".repeat(widths[i] - row[i].width()));
            match columns[i] {
                Column::Text(_) => format!("{cell}{padding}"),
                Column::Number(_) => format!("{padding}{cell}"),
            }
        });
        cells.join("  ").trim_end().to_owned()
    };
    let mut lines = vec![format!("{BOLD}{}{BOLD:#}", line(&headings))];
    lines.extend(rows.iter().map(line));
    lines.join("\n")
}

/// The name of each skill, and the start of its description.
pub(crate) fn of_skills<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> String {
    let rows = skills.into_iter().map(|skill| [skill.name().to_owned(), gist(skill.description())]);
    render([Column::Text("NAME"), Column::Text("DESCRIPTION")], rows)
}

/// The start of a description, on one line.
pub(crate) fn gist(description: &str) -> String {
    const SHOWN_CHARS: usize = 60;
    let line = description.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}
