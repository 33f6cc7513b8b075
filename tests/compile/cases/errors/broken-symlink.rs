fn main() {
    skills_runtime::skills!("trees/broken-symlink", allow = ["untracked-directory"]).len();
}
