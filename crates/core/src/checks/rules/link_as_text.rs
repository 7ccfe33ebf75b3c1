use crate::base::language::msg;
use crate::base::{paths, pattern};
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use std::path::Path;

pub const CHECK: Check = Check {
    code: "link-as-text",
    severity: Severity::Error,
    title: "Link checked out as text",
    explanation: "Where core.symlinks is off, as it is by default on Windows, git writes a link as a file that holds the target's path. Turn that setting on and check the file out again, or commit a copy in place of the link.",
    affects: Affects::Refusers,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |target: &str| {
        Hit::at(
            1,
            msg!(
                "This file holds only the path {target}, in place of what is there.",
                target
            ),
        )
    };
    let mut hits = Vec::from_iter(own_target(skill).map(hit));
    for other in skill.others() {
        if leads_somewhere(skill, &other.path, &other.text) {
            hits.push(hit(&other.text).in_file(&other.name).severity(Severity::Warning));
        }
    }
    hits
}

/// What the skill's own file was a link to. That may be missing too, as in a submodule that is not fetched.
pub fn own_target<'s>(skill: &'s Subject) -> Option<&'s str> {
    let is_path_of_markdown = pattern!(r"^(?:\.\.?/|/|[^\s/]+/)[^\n]*\.[mM][dD]$").is_match(&skill.text);
    (is_path_of_markdown || leads_somewhere(skill, skill.real, &skill.text)).then_some(&skill.text)
}

/// Git writes the target without a line end.
fn leads_somewhere(skill: &Subject, file: &Path, text: &str) -> bool {
    let is_path = text.len() < 1024 && text.contains(char::is_alphanumeric) && !text.contains(char::is_control);
    let may_be_a_word = !text.contains(['/', '.']);
    is_path && !may_be_a_word && !text.starts_with('/') && skill.disk.exists(&paths::parent(file).join(text))
}
