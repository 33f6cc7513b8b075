fn main() {
    skills_runtime::skills!("trees/name-mismatch", allow = ["untracked-directory"]).len();
}
