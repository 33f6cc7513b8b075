fn main() {
    skills_runtime::skills!("trees/invalid-checklist", allow = ["untracked-directory"]).len();
}
