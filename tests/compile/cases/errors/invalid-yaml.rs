fn main() {
    skills_runtime::skills!("trees/invalid-yaml", allow = ["untracked-directory"]).len();
}
