fn main() {
    skills_runtime::skills!("trees/invalid-encoding", allow = ["untracked-directory"]).len();
}
