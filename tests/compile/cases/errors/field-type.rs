fn main() {
    skills_runtime::skills!("trees/field-type", allow = ["untracked-directory"]).len();
}
