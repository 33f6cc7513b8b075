//! Makes the calls with which a model would check an office file, and saves what they made in `./outputs`.
//!
//! It needs bubblewrap, `LibreOffice` and Poppler: `cargo run -p documents -- report.docx`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use skills_runtime::serde_json::{Value, json};
use skills_runtime::{Context, Scripts, Session, SkillRuntime, SkillSet, ToolOutput, skills};

static SKILLS: SkillSet = skills!("skills");

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let file = PathBuf::from(env::args_os().nth(1).ok_or("give the path of a document or a sheet")?);
    let name = file.file_name().ok_or("that is not a file")?.to_string_lossy();

    let runtime =
        SkillRuntime::builder(&SKILLS).scripts(Scripts::isolated()).workspace_tools(true).images(true);
    let session = runtime.build()?.session(Context::new()).await;
    let workspace = session.workspace();
    let upload = format!("../../{}", workspace.upload(&name, fs::read(&file)?).await?);

    let script = |path| json!({"name": "office", "path": path, "args": [upload]});
    if file
        .extension()
        .is_some_and(|extension| ["csv", "ods", "xlsx"].iter().any(|sheet| extension == *sheet))
    {
        call(&session, "run_skill_script", script("scripts/recalculate.sh")).await?;
    }
    let preview = call(&session, "run_skill_script", script("scripts/preview.sh")).await?;
    for path in preview.files() {
        for image in call(&session, "read_file", json!({"path": path})).await?.images() {
            println!("The model sees an {} of {} bytes.", image.media_type(), image.bytes().len());
        }
    }

    fs::create_dir_all("outputs")?;
    for path in workspace.outputs().await? {
        fs::write(&path, workspace.read(&path).await?)?;
    }
    Ok(())
}

async fn call(session: &Session, tool: &str, arguments: Value) -> Result<ToolOutput, Box<dyn Error>> {
    println!("> {tool} {arguments}");
    let output = session.call(tool, arguments).await?;
    println!("{output}\n");
    if output.is_error() { Err(format!("`{tool}` failed").into()) } else { Ok(output) }
}
