fn main() {
    skills_runtime::skills!("trees/fine", allow = ["untracked-directory", "broken-lnk", "invalid-yaml"]).len();
}
