//! How the commands for other people's skills grow with a source, and what a bundle takes to write.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::figure::{Figure, rounds};
use crate::tree::Tree;
use crate::{consumer, places, process};

/// How much longer a command may take for ten times the skills.
const LINEAR: f64 = 12.0;

/// In the order in which they are run. `update` has nothing to do, and `fetch` restores every file.
const COMMANDS: [&str; 6] = ["add", "update", "check", "list", "fetch", "remove"];

pub(super) fn measure() -> Result<Vec<Figure>> {
    let program = consumer::release(places::repository(), "cargo-skills")?;
    let (large, small) = (repository(10_000)?, repository(1_000)?);
    let times = rounds(3, || Ok([seconds(&program, &large)?, seconds(&program, &small)?]))?;
    let figure = |(index, command)| {
        let rounds = times.iter().map(|[large, small]| [large[index], small[index]]).collect();
        Figure::time(&format!("`cargo skills {command}`, 10,000 skills, CPU"), "1,000 skills", LINEAR, rounds)
    };
    let mut figures: Vec<Figure> = COMMANDS.into_iter().enumerate().map(figure).collect();

    let mut bundle = Command::new(&program);
    bundle.arg("bundle").arg(&large.root).arg("-o").arg(places::scratch("vendoring/bundle"));
    let peaks = rounds(3, || Ok([process::run(&mut bundle)?.peak_bytes, large.bytes as f64]))?;
    figures.push(Figure::size(
        "`cargo skills bundle`, 10,000 skills, peak memory",
        "the tree's size",
        1.0,
        peaks,
    ));
    Ok(figures)
}

/// A tree, with all of it committed to the bare repository [`url`].
fn repository(skills: usize) -> Result<Tree> {
    let tree = Tree::of(skills)?;
    places::clear(Path::new(&url(&tree)))?;
    process::run(Command::new("git").args(["init", "--quiet", "--bare", &url(&tree)]))?;
    for arguments in [&["add", "--all"][..], &["commit", "--quiet", "--message=All"], &["gc", "--quiet"]] {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]);
        process::run(
            git.args(["--git-dir", &url(&tree), "--work-tree=."]).args(arguments).current_dir(&tree.root),
        )?;
    }
    Ok(tree)
}

fn url(tree: &Tree) -> String {
    places::scratch(&format!("vendoring/{}.git", tree.skills)).display().to_string()
}

/// The processor time of each of [`COMMANDS`], in a new project.
fn seconds(program: &Path, tree: &Tree) -> Result<Vec<f64>> {
    let (project, url) = (places::scratch("vendoring/project"), url(tree));
    places::clear(&project)?;
    places::write(&project.join("skills.toml"), "")?;
    // In a repository of its own, the project is not among what ours ignores.
    process::run(Command::new("git").args(["init", "--quiet"]).current_dir(&project))?;
    let run = |name| {
        let mut command = Command::new(program);
        command.arg(name).current_dir(&project);
        match name {
            "add" => _ = command.args([&url, "--name", "source"]),
            "remove" => _ = command.arg("source"),
            "fetch" => places::clear(&project.join("vendor"))?,
            _ => {}
        }
        Ok(process::run(&mut command)?.cpu_seconds)
    };
    COMMANDS.into_iter().map(run).collect()
}
