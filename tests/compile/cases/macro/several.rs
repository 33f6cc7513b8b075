// Every problem shows in one build, and the uses of broken skills add none.
skills_runtime::skills!(enum Catalog = "trees/several", allow = ["untracked-directory"]);

fn main() {
    for variant in [Catalog::Billing, Catalog::Tides, Catalog::Weather] {
        println!("{variant}: {}", variant.skill().description());
    }
}
