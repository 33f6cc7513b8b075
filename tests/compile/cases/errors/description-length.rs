fn main() {
    skills_runtime::skills!("trees/description-length", allow = ["untracked-directory"]).len();
}
