fn main() {
    skills_runtime::skills!("trees/no-skills", allow = ["untracked-directory"]).len();
}
