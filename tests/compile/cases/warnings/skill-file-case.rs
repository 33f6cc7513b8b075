#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/skill-file-case", allow = ["untracked-directory"]).len();
}
