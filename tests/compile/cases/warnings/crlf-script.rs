#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/crlf-script", allow = ["untracked-directory"]).len();
}
