use crate::base::language::msg;
use crate::checks::{Affects, Check, Fix, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "bom",
    severity: Severity::Error,
    title: "Byte order mark",
    explanation: "Codex cannot get past the invisible mark that some Windows editors put first. Older versions of Pi and Gemini CLI drop the skill too.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(rest) = skill.bytes.strip_prefix("\u{feff}".as_bytes()) else {
        return Vec::new();
    };
    let hit = Hit::at(1, msg!("The file starts with a byte order mark."));
    vec![hit.fix(msg!("Remove the mark"), Fix::Bytes(rest.to_vec()))]
}
