use skills_runtime::{SkillSet, skills};

static NO_PATH: SkillSet = skills!(trees);
static UNKNOWN_OPTION: SkillSet = skills!("trees/fine", exlude = ["drafts"]);
static NOT_A_LIST: SkillSet = skills!("trees/fine", exclude = "drafts");
skills!(enum Missing = "trees/missing");
const _: SkillSet = skills!();
const _: SkillSet = skills!(b"trees/fine");
const _: SkillSet = skills!("trees/fine" exclude = []);
const _: SkillSet = skills!("trees/fine", exclude = ["a" "b"]);
const _: SkillSet = skills!("trees/fine", exclude = [drafts]);
const _: SkillSet = skills!("trees/fine", tools = [a::]);
skills!(pub struct Named = "trees/fine");

fn main() {
    let _ = NO_PATH.len() + UNKNOWN_OPTION.len() + NOT_A_LIST.len() + Missing::set().len();
}
