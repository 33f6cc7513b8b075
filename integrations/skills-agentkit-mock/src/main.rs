//! Serves a folder of skills from the mock, and prints the variables that point a client at it.

use std::error::Error;
use std::{env, io};

use skills_agentkit_mock::{AIO_TOOL, Mock, SKILL_TOOL, SPACE};
use skills_runtime::SkillSet;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).ok_or("usage: skills-agentkit-mock FOLDER")?;
    let mock = Mock::start()?;
    for skill in &SkillSet::from_directory(folder)? {
        mock.publish(skill);
    }
    for (name, value) in mock.vars() {
        println!("export {name}='{value}'");
    }
    println!("export SKILL_SPACE_ID={SPACE}");
    eprintln!("Set AGENTKIT_TOOL_ID to {SKILL_TOOL} or {AIO_TOOL}. Press Enter to stop.");
    io::stdin().read_line(&mut String::new())?;
    Ok(())
}
