fn main() {
    skills_runtime::skills!("trees/unreadable", allow = ["untracked-directory"]).len();
}
