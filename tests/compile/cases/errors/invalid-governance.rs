fn main() {
    skills_runtime::skills!("trees/invalid-governance", allow = ["untracked-directory"]).len();
}
