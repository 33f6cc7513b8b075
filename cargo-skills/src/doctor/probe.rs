//! Looks around where a skill's scripts would run, through a stand-in that has its packages and none of its files.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use skills_runtime::__private::with_packages_of;
use skills_runtime::{Context, Skill, SkillRuntime, SkillSet};

pub(super) struct Probe<'a> {
    pub(super) runtime: &'a SkillRuntime,
    pub(super) skill: &'a Skill,
    /// Without a sandbox no package's code may run, so a module is looked for and not imported.
    pub(super) has_sandbox: bool,
}

impl Probe<'_> {
    pub(super) async fn find(&self, programs: &[String]) -> Option<PathBuf> {
        self.runtime.find_program(self.skill, programs).await
    }

    /// The problems that `probe.py` finds with the `imports` and the `scripts`.
    pub(super) async fn python(&self, imports: Value, scripts: Value) -> Result<Vec<String>> {
        let input = json!({"imports": imports, "scripts": scripts, "may_import": self.has_sandbox});
        let answer = self.run("probe.py", include_str!("probe.py"), &input).await?;
        Ok(answer
            .and_then(|found| serde_json::from_slice(&found).map_err(|error| error.to_string()))
            .unwrap_or_else(|cause| vec![format!("Python cannot check the imports: {cause}")]))
    }

    pub(super) async fn runs_typescript(&self) -> Result<bool> {
        let script = "const path: string = 'outputs/found';\nrequire('node:fs').writeFileSync(path, '');\n";
        Ok(self.run("probe.ts", script, &Value::Null).await?.is_ok())
    }

    /// What the script wrote to `outputs/found`, or else the answer to its call.
    async fn run(&self, file: &str, script: &str, input: &Value) -> Result<Result<Vec<u8>, String>> {
        let builder = Skill::builder("probe", "Looks around.").resource(file, script);
        let probe = with_packages_of(builder.resource("input.json", input.to_string()).build()?, self.skill);
        let session = self.runtime.session_with(Context::new(), &SkillSet::from(probe)).await?;
        let answer = session.call("run_skill_script", json!({"name": "probe", "path": file})).await?;
        let found = session.workspace().read("outputs/found").await;
        session.workspace().delete().await?;
        Ok(found.map_err(|_| answer.text().replace('\n', " ")))
    }
}
