#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/link-outside-skill", allow = ["untracked-directory"]).len();
}
