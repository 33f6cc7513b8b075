fn main() {
    skills_runtime::skills!("trees/truncated-description", allow = ["untracked-directory"]).len();
}
