//! Checks and packs the skills whenever they change.

fn main() {
    skills_build::pack("skills");
}
