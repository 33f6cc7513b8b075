#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/unsupported-feature", allow = ["untracked-directory"]).len();
}
