//! Makes Cargo notice a skill or a file that is added.

fn main() {
    println!("cargo::rerun-if-changed=skills");
}
