use skills_runtime::skills;

skills!(enum Misspelt = "trees/fine", exlude = ["drafts"]);
skills!(enum BadGlob = "trees/fine", exclude = ["**.psd"]);

fn main() {
    let _ = (Misspelt::Weather, BadGlob::Weather);
}
