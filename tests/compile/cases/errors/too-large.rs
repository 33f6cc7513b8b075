fn main() {
    skills_runtime::skills!("trees/too-large", allow = ["untracked-directory"]).len();
}
