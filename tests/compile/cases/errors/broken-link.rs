fn main() {
    skills_runtime::skills!("trees/broken-link", allow = ["untracked-directory"]).len();
}
