fn main() {
    skills_runtime::skills!("trees/symlink-escape", allow = ["untracked-directory"]).len();
}
