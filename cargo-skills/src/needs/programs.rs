//! The well-known programs that scripts call, and how to install each.

use std::collections::BTreeSet;

use skills_format::path;
use skills_runtime::Skill;

use super::{Import, scripts};

/// Each with Debian's package. Only these are looked for, since most other words in a script are no programs.
const PROGRAMS: &[(&str, &str)] = &[
    ("bash", "bash"),
    ("curl", "curl"),
    ("dot", "graphviz"),
    ("ffmpeg", "ffmpeg"),
    ("ffprobe", "ffmpeg"),
    ("gh", "gh"),
    ("git", "git"),
    ("jq", "jq"),
    ("libreoffice", "libreoffice"),
    ("node", "nodejs"),
    ("npm", "npm"),
    ("npx", "npm"),
    ("pandoc", "pandoc"),
    ("pdflatex", "texlive"),
    ("pdftoppm", "poppler-utils"),
    ("pdftotext", "poppler-utils"),
    ("perl", "perl"),
    ("php", "php"),
    ("python3", "python3"),
    ("qpdf", "qpdf"),
    ("rg", "ripgrep"),
    ("rsync", "rsync"),
    ("ruby", "ruby"),
    ("soffice", "libreoffice"),
    ("sqlite3", "sqlite3"),
    ("tesseract", "tesseract-ocr"),
    ("unzip", "unzip"),
    ("wget", "wget"),
    ("zip", "zip"),
    ("zsh", "zsh"),
];

/// Python modules that only drive a program.
const WRAPPERS: [(&str, &str); 3] =
    [("pdf2image", "pdftoppm"), ("pypandoc", "pandoc"), ("pytesseract", "tesseract")];

/// `commands` and `imports` are those of the skill's Python scripts.
pub(super) fn called(skill: &Skill, commands: &[String], imports: &[Import]) -> BTreeSet<&'static str> {
    let mut words: BTreeSet<&str> = commands.iter().map(String::as_str).collect();
    let is_wrapped = |module| imports.iter().any(|import| import.root == module && !import.is_optional);
    words.extend(WRAPPERS.iter().filter(|(module, _)| is_wrapped(*module)).map(|&(_, program)| program));
    for (file, interpreter) in scripts(skill) {
        if ["bash", "sh", "zsh"].contains(&path::file_name(interpreter.programs[0])) {
            let lines =
                file.text().unwrap_or_default().lines().filter(|line| !line.trim_start().starts_with('#'));
            words.extend(lines.flat_map(|line| line.split(['|', '&', ';', '('])).filter_map(first_word));
        }
    }
    PROGRAMS.iter().map(|&(name, _)| name).filter(|name| words.contains(name)).collect()
}

fn first_word(command: &str) -> Option<&str> {
    command.split_whitespace().find(|word| !["!", "if", "then", "else", "do", "exec"].contains(word))
}

/// The command that installs `program`, or else advice.
pub(crate) fn cure(program: &str) -> String {
    let Some((_, package)) = PROGRAMS.iter().find(|(name, _)| *name == program) else {
        return format!("install `{program}`, and put it on PATH");
    };
    let managers = [("dnf", "sudo dnf install"), ("pacman", "sudo pacman -S"), ("brew", "brew install")];
    let manager = managers.iter().find(|(name, _)| which::which(name).is_ok());
    format!("{} {package}", manager.map_or("sudo apt install", |(_, command)| command))
}
