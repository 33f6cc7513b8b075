fn main() {
    skills_runtime::skills!("trees/misspelled-field", allow = ["untracked-directory"]).len();
}
