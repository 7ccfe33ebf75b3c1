use crate::base::language::msg;
use crate::base::text::from_utf16;
use crate::checks::subject::is_utf16;
use crate::checks::{Affects, Check, Fix, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "utf-16",
    severity: Severity::Error,
    title: "Saved as UTF-16",
    explanation: "Most agents read only UTF-8. Windows PowerShell writes UTF-16 unless told otherwise.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    if !is_utf16(&skill.bytes) {
        return Vec::new();
    }
    let converted = from_utf16(&skill.bytes).map(|text| Fix::Bytes(text.into_bytes()));
    vec![Hit::at(1, msg!("The file is saved as UTF-16.")).fix(msg!("Save as UTF-8"), converted)]
}
