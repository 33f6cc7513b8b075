#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/non-portable-field", warn = ["non-portable-field"], allow = ["untracked-directory"]).len();
}
