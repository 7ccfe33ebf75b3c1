use crate::agents::{codex, gemini};
use crate::base::language::say;
use crate::checks::{Affects, Check, Fix, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "bom",
    severity: Severity::Error,
    title: "Byte order mark",
    explanation: "Codex and Gemini CLI cannot get past the invisible mark that some Windows editors put first. Pi before 0.84.3 drops the skill too.",
    affects: Affects::Only(&[codex::ID, gemini::ID]),
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(rest) = skill.bytes.strip_prefix("\u{feff}".as_bytes()) else {
        return Vec::new();
    };
    let hit = Hit::at(1, say!("The file starts with a byte order mark."));
    vec![hit.fix(say!("Remove the mark"), Fix::Bytes(rest.to_vec()))]
}
