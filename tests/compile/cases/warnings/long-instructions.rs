#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/long-instructions", warn = ["long-instructions"], allow = ["untracked-directory"]).len();
}
