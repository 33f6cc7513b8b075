fn main() {
    skills_runtime::skills!("trees/secret-file", allow = ["untracked-directory"]).len();
}
