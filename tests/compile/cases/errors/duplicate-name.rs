skills_runtime::skills!(enum Catalog = "trees/duplicate-name", allow = ["untracked-directory"]);

fn main() {
    let _ = (Catalog::Weather, Catalog::Top10);
}
