fn main() {
    skills_runtime::skills!("trees/fine", guardrails = ["audit"], allow = ["untracked-directory"]).len();
}
