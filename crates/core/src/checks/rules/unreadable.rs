use crate::base::language::{Phrase, msg};
use crate::checks::{Affects, Check, Hit, Run, Severity};

pub const CHECK: Check = Check {
    code: "unreadable",
    severity: Severity::Error,
    title: "Unreadable file",
    explanation: "The file could not be checked at all.",
    affects: Affects::Nobody,
    run: Run::OnReadError(run),
};

fn run(error: &std::io::Error) -> Hit {
    Hit::at(
        1,
        msg!("The file cannot be read: {error}.", error = Phrase::of_io(error)),
    )
}
