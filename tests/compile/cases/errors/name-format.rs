fn main() {
    skills_runtime::skills!("trees/name-format", allow = ["untracked-directory"]).len();
}
