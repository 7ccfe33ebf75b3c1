use crate::base::language::say;
use crate::checks::{Check, Fix, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "bom",
    severity: Severity::Error,
    title: "Byte order mark",
    explanation: "Codex and Gemini CLI cannot get past the invisible mark that some Windows editors put first. Pi before 0.84.3 drops the skill too.",
    agents: &["codex", "gemini"],
    example: Some(b"\xef\xbb\xbf---\nname: notes\ndescription: Writes release notes from the commits. Use when preparing a release.\n---\n"),
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let rest = skill.bytes.strip_prefix("\u{feff}".as_bytes());
    rest.map(|rest| {
        Hit::at(1, say!("The file starts with a byte order mark."))
            .fix(say!("Remove the mark"), Fix::Bytes(rest.to_vec()))
    })
    .into_iter()
    .collect()
}
