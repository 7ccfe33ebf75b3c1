//! The search inside skills.

use super::{Home, need, tree};
use crate::survey::search::Search;
use insta::assert_snapshot;

fn find(home: &Home, text: &str) -> String {
    let survey = home.survey();
    let skills = survey.skills_on_disk();
    let found = Search::new(text, usize::MAX).unwrap().run(&survey, &skills, || true);
    let lines = found
        .skills
        .iter()
        .flat_map(|(skill, lines)| lines.iter().map(move |line| (skill, line)));
    lines
        .map(|(skill, line)| format!("{} {}:{} {}\n", skill.name, line.file, line.line, line.text))
        .collect()
}

#[test]
fn every_text_file_is_searched_once_however_it_was_saved() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/a/.hidden/my notes.md
        One.
        Use CURL(x) 下载.
        //- .agents/skills/a/.gitignore
        *.md
        //- .agents/skills/a/.env
        TOOL=curl(secret)
        //- .agents/skills/a/.git/config
        curl(
        //- .agents/skills/a/inner = inner
        //- .agents/skills/a/inner/b.md
        curl(
        //- dotfiles/linked.md
        curl(
        //- .agents/skills/a/linked.md -> ../../../dotfiles/linked.md
        //- .claude/skills/a -> ../../.agents/skills/a
    ",
    );
    home.write(".agents/skills/a/crlf.md", "\u{feff}curl(\u{200b}\r\n");
    let wide = "\u{feff}One\r\ncurl(\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    home.write(".agents/skills/a/wide.ps1", Vec::from_iter(wide));
    home.write(".agents/skills/a/image.png", "\0curl(");
    assert_snapshot!(find(&home, "curl("), @r"
    a .env:1 TOOL=••••••••••••
    a .hidden/my notes.md:2 Use CURL(x) 下载.
    a crlf.md:1 curl(<U+200B>
    a linked.md:1 curl(
    a wide.ps1:2 curl(
    inner b.md:1 curl(
    ");
    assert_eq!(find(&home, "下载").lines().count(), 1);
    assert!(Search::new(" ", 1).is_err() && Search::new("a\nb", 1).is_err());
}

#[test]
fn a_long_line_is_shown_around_its_match() {
    let home = tree("//- .agents/skills/a = a");
    home.write(".agents/skills/a/min.js", format!("{0}needle{0}", "字".repeat(5_000)));
    assert_eq!(
        find(&home, "needle"),
        format!("a min.js:1 …{}needle{}…\n", "字".repeat(40), "字".repeat(153))
    );
}

#[test]
fn every_catalogue_is_built_in() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("locales/zh-CN");
    for file in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let catalogue: std::collections::HashMap<String, String> =
            serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let is_used =
            |(english, chinese): (&String, &String)| crate::base::language::Language::Chinese.local(english) == chinese;
        assert!(catalogue.iter().all(is_used), "{}", file.display());
    }
}
