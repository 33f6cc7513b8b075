fn main() {
    skills_runtime::skills!("trees/unknown-tool", tools = ["Bash", "forecast"], allow = ["untracked-directory"]).len();
}
