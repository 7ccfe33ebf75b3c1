//! Findings as the workflow commands that GitHub Actions shows on a pull request's lines.

use crate::print::safe;
use skillscope_core::checks::{Finding, Severity};

/// `file` starts at the top of the checkout.
pub fn line(file: &str, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "notice",
    };
    let mut lines = vec![safe(&finding.message), finding.explanation.to_owned()];
    lines.extend(
        finding
            .fix
            .iter()
            .map(|fix| format!("skillscope check --fix: {}", safe(fix))),
    );
    format!(
        "::{level} file={},line={},title={}::{}",
        property(file),
        finding.line,
        property(finding.code),
        data(&lines.join("\n"))
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    safe(&data(text).replace(':', "%3A").replace(',', "%2C"))
}
