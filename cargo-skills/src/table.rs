//! Lays text out in columns.

use std::iter;

use skills_format::printable;
use skills_runtime::Skill;
use unicode_width::UnicodeWidthStr;

use crate::output::BOLD;

/// A column's heading, and its cell for a row.
pub(crate) enum Column<Row> {
    /// Lined up on the left.
    Text(&'static str, fn(&Row) -> String),
    /// Lined up on the right.
    Number(&'static str, fn(&Row) -> String),
}

/// A line of headings and one for each row, with control characters spelled out.
pub(crate) fn render<Row>(columns: &[Column<Row>], rows: &[Row]) -> String {
    let mut lines = vec![String::new(); 1 + rows.len()];
    for column in columns {
        let (Column::Text(heading, cell) | Column::Number(heading, cell)) = *column;
        let cells: Vec<String> =
            iter::once(heading.to_owned()).chain(rows.iter().map(|row| printable(&cell(row)))).collect();
        let width = cells.iter().map(|cell| cell.width()).fold(0, usize::max);
        for (line, cell) in lines.iter_mut().zip(&cells) {
            let padding = " ".repeat(width - cell.width());
            match column {
                Column::Text(..) => line.extend([cell, &padding, "  "]),
                Column::Number(..) => line.extend([&padding, cell, "  "]),
            }
        }
    }
    lines[0] = format!("{BOLD}{}{BOLD:#}", lines[0].trim_end());
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// The name of each skill, and the start of its description.
pub(crate) fn of_skills<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> String {
    let columns: [Column<&Skill>; 2] = [
        Column::Text("NAME", |skill| skill.name().to_owned()),
        Column::Text("DESCRIPTION", |skill| gist(skill.description())),
    ];
    render(&columns, &Vec::from_iter(skills))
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
