fn main() {
    skills_runtime::skills!("trees/unknown-guardrail", guardrails = ["audit", "no_secrets"], allow = ["untracked-directory"]).len();
}
