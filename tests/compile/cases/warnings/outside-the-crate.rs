#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("../outside-the-crate", allow = ["untracked-directory"]).len();
}
