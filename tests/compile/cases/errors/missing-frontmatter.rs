fn main() {
    skills_runtime::skills!("trees/missing-frontmatter", allow = ["untracked-directory"]).len();
}
