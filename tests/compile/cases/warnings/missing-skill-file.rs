#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/missing-skill-file", allow = ["untracked-directory"]).len();
}
