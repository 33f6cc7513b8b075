//! What an environment from the lock costs beside one that was made by hand.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;
use skills_runtime::{Context, Loader, Scripts, Session, SkillRuntime};

use super::script::median_time;
use crate::figure::{Figure, rounds};
use crate::{consumer, places, process};

const SKILLS: usize = 100;
const PACKAGE: &str = "openpyxl";

pub(super) fn measure() -> Result<Vec<Figure>> {
    let (program, project) =
        (consumer::release(places::repository(), "cargo-skills")?, places::scratch("packages"));
    places::clear(&project)?;
    // A manifest of its own keeps `sync` from looking for one further up.
    places::write(&project.join("skills.toml"), "[sources.own]\npath = 'skills'\n")?;
    for name in (0..SKILLS).map(|number| format!("s{number}")) {
        let folder = project.join("skills").join(&name);
        places::write(
            &folder.join("SKILL.md"),
            format!("---\nname: {name}\ndescription: Opens a sheet.\n---\n"),
        )?;
        places::write(&folder.join("run.py"), format!("import {PACKAGE}\n"))?;
    }
    let run =
        |program: &Path, args: &[&str]| process::run(Command::new(program).args(args).current_dir(&project));
    run(&program, &["sync"])?;
    let idle = rounds(7, || Ok([run(&program, &["sync", "--locked"])?.seconds, 1.0]))?;

    // `uv` chooses the same Python as it did for the skills.
    run(Path::new("uv"), &["venv", "--no-project", "by-hand"])?;
    run(Path::new("uv"), &["pip", "install", "--python", "./by-hand", "--compile-bytecode", PACKAGE])?;
    Ok(vec![
        Figure::time(
            "A script with locked packages",
            "one in a hand-made environment",
            1.2,
            starts(&project)?,
        ),
        Figure::time("`sync --locked` with nothing to do, 100 skills", "one second", 1.0, idle),
    ])
}

#[tokio::main(flavor = "current_thread")]
async fn starts(project: &Path) -> Result<Vec<[f64; 2]>> {
    let (skills, _) = Loader::new().load(project.join("skills.toml"))?;
    let open = async |scripts| -> Result<Session> {
        Ok(SkillRuntime::builder(&skills).scripts(scripts).build()?.session(Context::new()).await)
    };
    let ours = open(Scripts::isolated()).await?;
    let by_hand = open(Scripts::isolated().interpreter("py", project.join("by-hand/bin/python"))).await?;
    let time = async |session: &Session| {
        let mut call = async || {
            let output = session.call("run_skill_script", json!({"name": "s0", "path": "run.py"})).await?;
            ensure!(!output.is_error(), "{}", output.text());
            Ok(())
        };
        median_time(&mut call, 9).await
    };
    let mut rounds = Vec::new();
    for _ in 0..7 {
        rounds.push([time(&ours).await?, time(&by_hand).await?]);
    }
    Ok(rounds)
}
