//! Frontmatter edits: examples, then generated and mangled files. Raise `PROPTEST_CASES` to fuzz for longer.

use super::seeded;
use crate::frontmatter::edit::{New, in_skill, read_forgivingly};
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{HIDE_KEY, quote};
use proptest::prelude::*;

fn edited(file: &str, key: &str, new: New) -> String {
    String::from_utf8(in_skill(file.as_bytes(), key, new).unwrap_or_else(|reason| panic!("{file:?}: {reason:?}")))
        .unwrap()
}

fn hide_and_unhide(file: &[u8]) -> Option<Vec<u8>> {
    Some(in_skill(&in_skill(file, HIDE_KEY, New::Bool(true)).ok()?, HIDE_KEY, New::Nothing).unwrap())
}

#[test]
fn a_value_changes_and_its_quotes_comments_and_neighbours_stay() {
    for (before, after) in [
        ("name: old # why\nx:   1\n", "name: new # why\nx:   1\n"),
        ("name:   'old'   # 'why'\n", "name:   'new'   # 'why'\n"),
        ("\"name\": \"o\\\"ld\" # \"why\"\n\n", "\"name\": \"new\" # \"why\"\n\n"),
        (
            "d: 中文\r\nname: >-\r\n  old\r\n  er\r\n\r\n# c\r\nx: 1\r\n",
            "d: 中文\r\nname: new\r\n\r\n# c\r\nx: 1\r\n",
        ),
        ("name:\nx: 1\n", "name: new\nx: 1\n"),
        ("name: # none\n", "name: new # none\n"),
        ("name:\n  - a\n  - b # c\n# d\nx: 1\n", "name: new # c\n# d\nx: 1\n"),
        ("m:\n  name: inner\n", "m:\n  name: inner\nname: new\n"),
        ("  d: x\n# last\n", "  d: x\n  name: new\n# last\n"),
        ("d: Use for: x\nname: old\n", "d: Use for: x\nname: new\n"),
        ("{\"name\": \"old\", \"d\": 1}\n", "{\"name\": \"new\", \"d\": 1}\n"),
    ] {
        let fenced = |yaml: &str| {
            if yaml.contains('\r') {
                format!("\u{feff}---\r\n{yaml}---\r\nname: body")
            } else {
                format!("---\n{yaml}---\nname: body")
            }
        };
        assert_eq!(edited(&fenced(before), "name", New::Text("new")), fenced(after));
    }
}

#[test]
fn hide_then_unhide_gives_back_the_same_bytes() {
    let files: [&[u8]; 13] = [
        b"---\ndescription: d\n---",
        b"---\rdescription: d\r---\rbody",
        b"---\r\ndescription: d\n\r\n# c\n---\n",
        b"---\ndescription: |+\n  d\n\n\n---\n",
        b"---\ndescription: >\n  \"quoted\" start\n  # no comment\n\n---\n",
        b"---\ndescription: caf\xe9\n---\n\xff",
        b"---\ndescription: Use for: x\nargument-hint: [a] [b]\n---\n",
        b"---\n{\"description\": \"d\"}\n---\n",
        b"---\ndescription: d\ntools:\n- a\n- b\nempty:\n---\n",
        b"--- description: d\n---\n",
        b"---\n---\n",
        b"---\n\n---\n",
        b"\xef\xbb\xbfA command without frontmatter.\r\n",
    ];
    for file in files {
        assert_eq!(hide_and_unhide(file).as_deref(), Some(file), "{}", file.escape_ascii());
    }
}

#[test]
fn an_edit_that_would_reach_further_is_refused() {
    for file in [
        "---\nname: &n old\nalias: *n\n---\n",
        "\n---\nname: old\n---\n",
        "---\nname: old\n",
        "---\n- a list\n---\n",
        "---\nname: a\nwrapped to\nthe margin\n---\n",
    ] {
        assert!(in_skill(file.as_bytes(), "name", New::Text("new")).is_err(), "{file:?}");
    }
}

const ENTRIES: [&str; 20] = [
    "name: a",
    "name: 'a' # c",
    "name: \"a\\n\"",
    "description: 中文 text",
    "description: one\n  two",
    "description: |\n  あ\n\n  b文",
    "description: >-\n  'a' b",
    "keep: |+\n  a\n",
    "colon: a: b",
    "hint: [a] [b]",
    "list:\n- a\n- [b, c]",
    "map:\n  k:\n    - 1\n  name: x",
    "flow: {a: [1,\n  2]}",
    "empty:",
    "# comment",
    "",
    "anchor: &x v\nalias: *x",
    "tag: !!str 1",
    "? complex\n: value",
    "none: |",
];

/// A file made of realistic entries, with any line end.
fn file() -> impl Strategy<Value = Vec<u8>> {
    let entries = prop::sample::subsequence(&ENTRIES[..], 0..6).prop_shuffle();
    (
        entries,
        prop::sample::select(&["\n", "\r\n", "\r"][..]),
        prop::sample::select(&["", "\u{feff}"][..]),
    )
        .prop_map(|(entries, end, bom)| {
            format!(
                "{bom}---\n{}---\nbody: 身\n---\n",
                entries.iter().map(|entry| format!("{entry}\n")).collect::<String>()
            )
            .replace('\n', end)
            .into_bytes()
        })
}

/// The same with a few bytes cut, or put in where they do not belong.
fn mangled() -> impl Strategy<Value = Vec<u8>> {
    let piece = prop::sample::select(&b"-:#'\"\\[]{}|>&*!?,%@ \t\r\n\0\x85\xe4\xff"[..]);
    (
        file(),
        prop::collection::vec((any::<prop::sample::Index>(), prop::option::of(piece)), 0..4),
    )
        .prop_map(|(mut file, wounds)| {
            for (at, piece) in wounds {
                let at = at.index(file.len());
                file.splice(at..at + usize::from(piece.is_none()), piece);
            }
            file
        })
}

/// The values as an unrelated YAML library reads them, and the body.
fn read(file: &[u8]) -> Option<(yaml_serde::Mapping, String)> {
    let text = str::from_utf8(file).ok().filter(|text| !text.contains('\u{85}'))?;
    let block = LOOSE.find(text).ok()?;
    crate::frontmatter::parse(text, block.yaml.clone()).ok()?;
    Some((
        yaml_serde::from_str(&text[block.yaml]).ok()?,
        text[block.body..].to_owned(),
    ))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn an_edit_changes_one_value_or_refuses(file in mangled(), key in prop::sample::select(&["name", "description", "list", "map", "empty", "keep"][..]), text in prop::option::of("\\PC{0,6}|[-:# \n'\"a]{0,6}")) {
        let Ok(after) = in_skill(&file, key, text.as_deref().map_or(New::Nothing, New::Text)) else { return Ok(()) };
        if let (Some((mut wanted, body)), Some(found)) = (read(&file), read(&after)) {
            match text {
                Some(text) => wanted.insert(key.into(), text.into()),
                None => wanted.remove(key),
            };
            prop_assert_eq!(found, (wanted, body), "{}", file.escape_ascii());
        }
    }

    #[test]
    fn a_well_formed_file_can_always_be_hidden(file in file()) {
        prop_assert_eq!(hide_and_unhide(&file), Some(file.clone()), "{}", file.escape_ascii());
    }

    #[test]
    fn any_file_that_can_be_hidden_comes_back_whole(file in mangled()) {
        prop_assert!(hide_and_unhide(&file).is_none_or(|back| back == file), "{}", file.escape_ascii());
    }

    #[test]
    fn no_agent_check_or_view_panics_on_any_file(file in mangled()) {
        let mut disk = crate::disk::Disk::default();
        let top = std::env::temp_dir().ancestors().last().unwrap().join("no such home");
        let env = crate::os::environment::Environment::new(top.clone(), top.join("shop"), Default::default());
        let mut plan = crate::edit::Planner::new(&env, &disk);
        let of_hermes = super::agent("hermes").rules().folder(&env);
        for folder in [top.join(".agents"), top.join(".claude"), of_hermes] {
            plan.create(&folder.join("skills/a/SKILL.md"), file.clone(), false).unwrap();
        }
        disk = plan.disk;
        for agent in crate::model::AgentId::recorded() {
            prop_assert!(!agent.scan(&disk, &env).skills.is_empty());
        }
        let survey = crate::survey::Survey::of(disk, env.clone(), &[crate::model::AgentId::REFERENCE]);
        let skills = vec![crate::survey::Handle::of(&top.join(".agents/skills/a/SKILL.md"))];
        prop_assert!(crate::checks::check(&survey, &skills).is_ok());
        let fixes = survey.plan(&crate::changes::Intent::Fix { skills, code: None }).unwrap();
        prop_assert!(!fixes.plan.summary.english().starts_with("Fixed 50"), "the fixes never end: {}", file.escape_ascii());
        let request = crate::app::Request::ReadPage { text: String::from_utf8_lossy(&file).into() };
        prop_assert!(crate::app::Session::new(env.clone(), || ()).answer(request).is_ok());
    }

    #[test]
    fn any_text_survives_as_a_value(text in "(?s).{0,12}|[-:#&*!|>'\"%@`\\[\\]{}\\\\ \n\t0.~a]{0,8}") {
        let file = format!("key: {}\n", quote(&text));
        prop_assert!(!file.contains("---") && file.lines().count() == 1);
        let ours = read_forgivingly(&file, 0..file.len()).unwrap();
        let other = yaml_serde::from_str::<yaml_serde::Value>(&file).unwrap();
        prop_assert_eq!((ours.get("key").unwrap().text(), other["key"].as_str()), (Some(&*text), Some(&*text)));
    }
}

#[test]
fn removing_a_key_leaves_its_comment_and_no_empty_map() {
    assert_eq!(
        edited("---\na: 1\nb: true # why\n---\n", "b", New::Nothing),
        "---\na: 1\n# why\n---\n"
    );
    let set = |file: &[u8], path: &[&str], new| crate::frontmatter::edit::at_path(file, path, new).unwrap();
    let items = ["x, y".into()];
    let declared = set(
        &set(b"---\na: 1\n---\n", &["env", "A", "secret"], New::Bool(true)),
        &["env", "A", "default"],
        New::List(&items),
    );
    assert_eq!(
        declared,
        b"---\na: 1\nenv:\n  A:\n    secret: true\n    default: [\"x, y\"]\n---\n"
    );
    assert_eq!(set(&declared, &["env", "A"], New::Nothing), b"---\na: 1\n---\n");
}
