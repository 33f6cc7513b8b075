#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/not-packaged", allow = ["untracked-directory"]).len();
}
