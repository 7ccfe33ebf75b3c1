//! A skill's private files stay on this machine and out of git, and a diff shows no secret.

use super::safe_defaults::{apply, commit_all, git, told};
use super::{need, tree};
use crate::base::diff;
use crate::changes::Intent;
use insta::assert_snapshot;
use std::path::Path;

#[test]
fn private_files_stay_home_in_an_export_until_they_are_ticked() {
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/a/.env
        //- .agents/skills/a/.env.example
        //- .agents/skills/a/.gitignore
        out/
        *.log
        !kept.log
        //- .agents/skills/a/out/result.txt
        //- .agents/skills/a/notes/run.log
        //- .agents/skills/a/notes/kept.log
        //- .agents/skills/a/.pytest_cache/v
    ",
    );
    let export = |to: &str| Intent::Export {
        skills: vec![home.skill(".agents/skills/a")],
        to: to.into(),
    };
    let packed = |zip: &str| {
        zip::ZipArchive::new(std::fs::File::open(home.path(zip)).unwrap())
            .unwrap()
            .len()
    };
    assert_snapshot!(apply(&home, &export("a.zip"), false).left_out[0].reason, @"These are private, and stay on this machine: .env, .pytest_cache/, notes/run.log, out/");
    apply(&home, &export("all.zip"), true);
    assert_eq!([packed("a.zip"), packed("all.zip")], [4, 8]);
}

#[cfg(unix)]
#[test]
fn a_file_for_its_owner_alone_is_private_unless_the_whole_skill_is_so() {
    let home = tree("//- .agents/skills/a = a\n//- .agents/skills/a/notes.md");
    let restrict = |file| {
        std::fs::set_permissions(
            home.path(".agents/skills/a").join(file),
            std::os::unix::fs::PermissionsExt::from_mode(0o600),
        )
        .unwrap()
    };
    let left_out = |to: &str| {
        apply(
            &home,
            &Intent::Export {
                skills: vec![home.skill(".agents/skills/a")],
                to: to.into(),
            },
            false,
        )
        .left_out
        .len()
    };
    restrict("notes.md");
    assert_eq!(left_out("one.zip"), 1);
    restrict("SKILL.md");
    assert_eq!(left_out("two.zip"), 0);
}

#[test]
fn a_diff_shows_no_neighbouring_value_and_does_show_that_a_secret_changed() {
    let shown = |file: &str, old: &str, new: &str| {
        let rows = diff::of_file(Path::new(file), old.as_bytes(), new.as_bytes()).unwrap();
        let line = |row: &diff::DiffRow| {
            Some(format!(
                "{}{}\n",
                if row.changed { '+' } else { ' ' },
                String::from_iter(row.new.as_ref()?.parts.iter().map(|(_, part)| &**part))
            ))
        };
        String::from_iter(rows.iter().filter_map(line))
    };
    let key = |end: &str| ["key: ghp_", "q7Rk2Lm9Xw4Tz8Bn1Vc6Hs3Jd5Gf0YpUe", end].concat();
    let diffs = [
        shown(
            "a.json",
            r#"{"hook": "https://h/x9", "pin": 1234, "on": true}"#,
            r#"{"hook": "https://h/x9", "pin": 1234, "on": true, "off": ["a"]}"#,
        ),
        shown(
            "a.yaml",
            "db: pg://u:密码@h # old one\n",
            "db: pg://u:密码@h # old one\noff:\n  - a\n",
        ),
        shown(
            "a.toml",
            "[env]\nX = 'y'\n",
            "[env]\nX = 'y'\n[[skills.config]]\nname = \"a\"\n",
        ),
        shown("SKILL.md", "password: hunter22\nOld.\n", "password: hunter22\nNew.\n"),
        shown("SKILL.md", &key("AiO"), &key("B2x")),
    ];
    assert_snapshot!(diffs.concat(), @r#"
    +{"hook": "••••••••••••", "pin": ••••, "on": true, "off": ["a"]}
     db: ••••••••••• • ••• •••
    +off:
    +  - a
     [env]
     X = '•'
    +[[skills.config]]
    +name = "a"
     password: ••••••••
    +New.
    +key: ghp_••••••••••••••••••••••••••••••••••••
    "#);
}

#[test]
fn a_copy_or_a_move_gives_git_no_private_file_unless_that_is_ticked() {
    need!(Git);
    for (is_move, ticked) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut home = tree(
            "//- .agents/skills/a = a\n//- .agents/skills/a/.env\nPIN=1234\n//- .agents/skills/a/node_modules/x.js\n\
             //- shop/.gitignore\nnode_modules/",
        );
        commit_all(&mut home, "shop");
        let (skill, root) = (home.skill(".agents/skills/a"), home.root("shop/.agents/skills"));
        let intent = if is_move {
            Intent::Move { skill, root }
        } else {
            Intent::Duplicate {
                skill,
                name: "a".into(),
                root,
            }
        };
        let preview = apply(&home, &intent, ticked);
        assert_eq!(git(&home, "shop", "status --short -uall").contains(".env"), ticked);
        assert_eq!(told(&preview).contains(" there: .env [\"Include them\"]"), !ticked);
        assert_eq!(
            home.path("shop/.agents/skills/a/node_modules/x.js").exists(),
            ticked || !is_move
        );
        assert_eq!(home.path(".agents/skills/a/.env").exists(), !(ticked && is_move));
    }
}

#[test]
fn a_link_does_not_carry_private_files_out() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- a = a
        //- a/.gitignore
        /out/
        //- a/out/customers.csv
        //- a/latest -> out
        //- a/one.csv -> out/customers.csv
        //- .aws/config
        //- a/profile -> ../.aws/config
        ",
    );
    let disk = crate::disk::Disk::default();
    let (shared, _) = crate::sources::tree::read_to_share(&disk, &home.path("a"), |_| false).unwrap();
    assert_eq!(Vec::from_iter(shared.keys()), [".gitignore", "SKILL.md"]);
}

#[test]
fn a_diff_shows_no_value_of_a_file_for_secrets_and_no_password_in_an_address() {
    for (file, line, shown) in [
        (".env", "DB_PASS=open sesame", "DB_PASS=•••• ••••••"),
        (".netrc", "password abc", "•••••••• •••"),
        (".ssh/config", "Host a", "•••• •"),
        ("run.sh", "psql postgres://admin:abc@db", "psql postgres://admin:•••@db"),
    ] {
        let rows = diff::of_file(Path::new(file), b"", line.as_bytes()).unwrap();
        let parts = &rows[0].new.as_ref().unwrap().parts;
        assert_eq!(String::from_iter(parts.iter().map(|(_, part)| &**part)), shown);
    }
}
