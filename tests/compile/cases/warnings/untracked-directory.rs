#![deny(deprecated)]

fn main() {
    skills_runtime::skills!("trees/fine").len();
}
