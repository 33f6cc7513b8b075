fn main() {
    skills_runtime::skills!("trees/missing-field", allow = ["untracked-directory"]).len();
}
