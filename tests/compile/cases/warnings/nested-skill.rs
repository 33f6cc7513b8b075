#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/nested-skill", allow = ["untracked-directory"]).len();
}
