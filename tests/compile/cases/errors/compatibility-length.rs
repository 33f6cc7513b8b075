fn main() {
    skills_runtime::skills!("trees/compatibility-length", allow = ["untracked-directory"]).len();
}
