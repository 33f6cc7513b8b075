//! The well-known programs that scripts call, and how to install each.

use std::collections::{BTreeMap, BTreeSet};

use skills_format::needs::python_package;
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

/// `commands` and `imports` are those of the skill's Python scripts, and `packages` those that it declares.
pub(super) fn called(
    skill: &Skill,
    commands: &[String],
    imports: &[Import],
    packages: &[String],
) -> BTreeSet<&'static str> {
    let mut words: BTreeSet<&str> = commands.iter().map(String::as_str).collect();
    let is_wrapped = |module| {
        imports.iter().any(|import| import.root == module && !import.is_optional)
            || packages.iter().any(|entry| python_package(entry) == Some(module))
    };
    words.extend(WRAPPERS.iter().filter(|(module, _)| is_wrapped(*module)).map(|&(_, program)| program));
    words.extend(shell_commands(skill).map(|(_, program, _)| program));
    PROGRAMS.iter().map(|&(name, _)| name).filter(|name| words.contains(name)).collect()
}

/// Each registry from which a shell script installs packages as it runs, with the first such script.
pub(crate) fn registries(skill: &Skill) -> BTreeMap<&'static str, &str> {
    let mut registries = BTreeMap::new();
    for (file, program, argument) in shell_commands(skill) {
        let host = match (program, argument) {
            ("npm" | "pnpm", "add" | "ci" | "create" | "install") => "registry.npmjs.org",
            ("pip" | "pip3", "install") => "pypi.org",
            _ => continue,
        };
        registries.entry(host).or_insert(file);
    }
    registries
}

/// The script, the program and the first argument of whatever looks like a command in the skill's shell scripts.
fn shell_commands(skill: &Skill) -> impl Iterator<Item = (&str, &str, &str)> {
    let shell =
        scripts(skill).filter(|(_, own)| ["bash", "sh", "zsh"].contains(&path::file_name(own.programs[0])));
    shell.flat_map(|(file, _)| {
        let lines =
            file.text().unwrap_or_default().lines().filter(|line| !line.trim_start().starts_with('#'));
        lines.flat_map(|line| line.split(['|', '&', ';', '('])).filter_map(move |command| {
            let is_keyword = |word: &&str| ["!", "if", "then", "else", "do", "exec"].contains(word);
            let mut words = command.split_whitespace().skip_while(is_keyword);
            Some((file.path(), words.next()?, words.next().unwrap_or_default()))
        })
    })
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
