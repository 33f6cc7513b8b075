skills_runtime::skills!(enum Catalog = "trees/fine", allow = ["untracked-directory"]);

fn main() {
    Catalog::Tides.skill();
}
