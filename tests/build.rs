//! Makes Cargo notice a fixture that is added.

fn main() {
    println!("cargo::rerun-if-changed=skills");
    println!("cargo::rerun-if-changed=trees");
}
