//! What differs between systems: links, the login shell, open files, paths and scripts.

use super::{Home, agent, need, sources, tree};
use crate::changes::Intent;
use crate::edit::Planner;
use crate::os::links::{Means, PRETENDED, PRETENDED_GUARD};
use crate::tests::undo;
use insta::assert_snapshot;
use std::path::Path;

const NO_LINKS: Means = Means {
    symbolic: false,
    junction: false,
};
/// Windows without Developer Mode.
const JUNCTIONS_ONLY: Means = Means {
    symbolic: false,
    junction: true,
};

fn share(home: &Home, path: &str) -> Intent {
    Intent::Share {
        skills: vec![home.skill(path)],
        agents: vec![agent("claude")],
        scope: None,
        copy: false,
    }
}

#[test]
fn where_no_link_can_be_made_sharing_announces_a_copy_and_merging_is_refused() {
    let home = tree("//- .pi/agent/skills/a = a\n//- .claude/CLAUDE.md");
    PRETENDED.set(Some(NO_LINKS));
    let before = home.snapshot();
    assert_snapshot!(home.perform(share(&home, ".pi/agent/skills/a")).unwrap(), @"~/.claude/skills/a will be a copy, since this system cannot make a link there. It will not follow later edits.");
    assert_eq!(
        home.read(".claude/skills/a/SKILL.md"),
        home.read(".pi/agent/skills/a/SKILL.md")
    );
    assert!(!home.path(".claude/skills/a").is_symlink());
    let merge = Intent::ReplaceWithLink {
        skill: home.skill(".claude/skills/a"),
        keep: home.skill(".pi/agent/skills/a"),
    };
    assert!(home.refusal(merge).contains("cannot make a link"));
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn where_windows_guards_links_a_linked_skill_is_not_certain_and_a_plain_one_is() {
    need!(SymbolicLinks);
    let home = tree("//- .agents/skills/a = a\n//- .claude/skills/b = b");
    PRETENDED.set(Some(JUNCTIONS_ONLY));
    assert!(
        home.perform(share(&home, ".agents/skills/a"))
            .unwrap()
            .contains("Over SSH")
    );
    PRETENDED_GUARD.set(true);
    let view = agent("claude").scan(&Default::default(), &home.env);
    let doubts = Vec::from_iter(view.skills.iter().map(|skill| (&*skill.name, skill.warnings.len())));
    assert_eq!(doubts, [("a", 1), ("b", 0)]);
}

#[test]
fn without_developer_mode_a_folder_is_linked_by_its_full_path_and_a_file_is_copied() {
    let home = tree("//- a/notes/text.md");
    PRETENDED.set(Some(JUNCTIONS_ONLY));
    let mut plan = Planner::new(&home.env, &Default::default());
    for (link, target) in [
        ("a/folder", "notes"),
        ("a/file.md", "notes/text.md"),
        ("a/dead", "gone"),
    ] {
        plan.link(&home.path(link), Path::new(target)).unwrap();
    }
    assert_eq!(
        plan.disk.link_target(&home.path("a/folder")),
        Some(home.path("a/notes"))
    );
    assert_eq!(plan.disk.link_target(&home.path("a/file.md")), None);
    assert!(plan.disk.is_file(&home.path("a/file.md")));
    let plan = plan.finish(crate::base::language::Phrase::verbatim(""));
    assert_snapshot!(Vec::from_iter(plan.notes.iter().map(|note| note.phrase.english())).join("\n"), @"
    ~/a/dead is left out: this system cannot make that link, and its target cannot be copied.
    ~/a/file.md will be a copy, since this system cannot make a link there. It will not follow later edits.
    ");
}

#[test]
fn links_that_lead_in_a_circle_are_not_copied_for_ever() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- one/file
        //- two/file
        //- one/next -> ../two
        //- two/next -> ../one
        ",
    );
    PRETENDED.set(Some(NO_LINKS));
    let mut plan = Planner::new(&home.env, &Default::default());
    plan.link(&home.path("start"), Path::new("one")).unwrap();
    assert!(plan.disk.is_file(&home.path("start/next/file")));
    assert!(!plan.disk.exists(&home.path("start/next/next")));
}

#[test]
#[cfg_attr(not(windows), ignore = "needs junctions")]
fn a_shared_folder_is_a_junction_and_undoing_it_spares_the_target() {
    need!(Junctions);
    let home = tree("//- .pi/agent/skills/a = a\n//- .claude/CLAUDE.md");
    let before = home.snapshot();
    home.perform(share(&home, ".pi/agent/skills/a")).unwrap();
    #[cfg(windows)]
    assert!(junction::exists(home.path(".claude/skills/a")).unwrap());
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn gemini_matches_its_rule_for_a_folder_as_it_writes_it() {
    let home = tree(
        r#"
        //- .gemini/extensions/x/skills/a = a
        //- .gemini/extensions/x/gemini-extension.json
        { "name": "x" }
        "#,
    );
    let project = crate::base::paths::slashed(&home.env.project);
    let rules = serde_json::json!({ "x": { "overrides": [format!("!/{}/*", project.trim_start_matches('/'))] } });
    home.write(".gemini/extensions/extension-enablement.json", rules.to_string());
    assert!(home.verdicts("gemini").starts_with("disabled "));
}

#[test]
fn a_source_installs_whatever_links_and_names_lie_beside_its_skill() {
    for pack in [sources::tar_gz, sources::zip] {
        let home = sources::home("");
        let skill = sources::skill("a");
        let entries = [
            ("AGENTS.md", "Rules."),
            ("CLAUDE.md", "-> AGENTS.md"),
            ("docs/Readme.md", "One."),
            ("docs/README.md", "Two."),
            ("docs/why?.md", "Three."),
            ("skills/a/SKILL.md", &skill),
            ("skills/a/notes.md", "Notes."),
            ("skills/a/hints.md", "-> notes.md"),
        ];
        home.write("source.zip", pack(&entries));
        home.install("source.zip");
        assert_eq!(home.read(".agents/skills/a/SKILL.md"), skill);
        assert_eq!(home.read(".agents/skills/a/hints.md"), "Notes.");
    }
}

#[test]
fn windows_has_no_devices_streams_or_trailing_dots_as_names() {
    use crate::base::paths::is_name_on_windows;
    for name in [
        "nul",
        "COM1",
        "aux.md",
        "lpt9.tar.gz",
        "a:b",
        "why?",
        "notes.",
        "notes ",
        "a\tb",
    ] {
        assert!(!is_name_on_windows(name), "{name}");
    }
    for name in ["null", "com10", "console.md", "my.aux", ".gitignore", "笔记 1.md"] {
        assert!(is_name_on_windows(name), "{name}");
    }
}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::os::login_shell;
    use std::collections::BTreeMap;
    use std::time::Duration;

    fn ask_bash(home: &Home, patience: Duration) -> std::io::Result<BTreeMap<String, String>> {
        let given = [("SHELL", "/bin/bash"), ("HOME", home.env.home.to_str().unwrap())];
        let given = given.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        login_shell::variables(&home.env.home, &given, patience)
    }

    #[test]
    fn the_login_shell_gives_its_variables_whatever_else_it_prints() {
        let home = tree(
            r#"
            //- .bash_profile
            echo "WELCOME=back"
            export PATH="$HOME/bin" XDG_DATA_HOME="$HOME/data" LINES_OF_TEXT=$'a=1\nb'
            "#,
        );
        let mut env = home.env.clone();
        env.variables = ask_bash(&home, Duration::from_secs(60)).unwrap();
        assert_eq!(env.search_path(), [home.path("bin")]);
        assert_eq!(env.data_folder(), home.path("data/skillscope"));
        assert_eq!(env.var("LINES_OF_TEXT"), Some("a=1\nb"));
        assert_eq!(env.var("WELCOME"), None);
    }

    #[test]
    fn a_login_shell_that_hangs_is_an_error() {
        let home = tree("//- .bash_profile\nwhile :; do read -t 1 </dev/zero; done");
        let error = ask_bash(&home, Duration::from_millis(200)).unwrap_err();
        assert_eq!(error.to_string(), "/bin/bash did not print its variables");
    }

    #[test]
    fn pi_finds_a_global_package_of_homebrews_node() {
        need!(SymbolicLinks);
        let mut home = tree(
            r#"
            //- brew/Cellar/node/22.1.0/bin/node
            //- brew/bin/node -> ../Cellar/node/22.1.0/bin/node
            //- brew/lib/node_modules/p/skills/a = a
            //- brew/lib/node_modules/p/package.json
            { "version": "1.0.0" }
            //- .pi/agent/settings.json
            { "packages": ["npm:p"] }
            "#,
        );
        let path = home.path("brew/bin").display().to_string();
        home.env.variables.insert("PATH".into(), path);
        assert_snapshot!(home.verdicts("pi"), @"listed    brew/lib/node_modules/p/skills/a");
    }
}

#[cfg(windows)]
mod windows {
    use super::*;
    use crate::base::paths;
    use crate::library::run::{Ran, Script};
    use crate::os::environment::Environment;
    use crate::os::write;
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    fn hold(path: &Path) -> File {
        File::options().read(true).share_mode(0).open(path).unwrap()
    }

    #[test]
    fn a_rename_waits_for_another_program_to_let_go_and_says_so_if_it_does_not() {
        let home = tree("//- a");
        let held = hold(&home.path("a"));
        let error = write::rename(&home.path("a"), &home.path("b")).unwrap_err();
        assert_eq!(error.to_string(), "another program has it open");
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(200));
            drop(held);
        });
        write::rename(&home.path("a"), &home.path("b")).unwrap();
    }

    #[test]
    fn a_name_that_windows_cannot_have_is_refused_in_the_preview() {
        let home = tree("//- .claude/skills/a = a");
        for (file, name) in [("notes:old.md", "notes:old.md"), ("aux/notes.md", "aux")] {
            let intent = Intent::AddFile {
                skill: home.skill(".claude/skills/a"),
                file: file.into(),
            };
            let expected = format!("Windows allows no file or folder named {name}.");
            assert_eq!(home.refusal(intent), expected);
        }
    }

    #[test]
    fn a_share_or_a_long_path_keeps_no_verbatim_prefix() {
        let plain = |path| paths::tidy(Path::new(path)).into_os_string();
        assert_eq!(plain(r"\\?\UNC\server\share\shop"), r"\\server\share\shop");
        assert_eq!(plain(r"\\?\c:\shop"), r"C:\shop");

        let home = tree("");
        let long = format!("{0}/{0}/{0}", "x".repeat(100));
        home.write(&format!("{long}/file"), "");
        let env = Environment::new(
            home.env.home.clone(),
            format!(r"\\?\{}", home.path(&long).display()).into(),
            Default::default(),
        );
        assert_eq!(paths::slashed(&env.project), paths::slashed(&home.path(&long)));
    }

    #[test]
    fn a_drive_letter_in_either_case_gives_one_skill() {
        let home = tree("//- .pi/agent/skills/a = a\n//- .claude/CLAUDE.md");
        let lower_case = paths::slashed(&home.path(".pi/agent/skills")).to_lowercase();
        home.write(
            ".pi/agent/settings.json",
            serde_json::json!({ "skills": [lower_case] }).to_string(),
        );
        assert_eq!(home.verdicts("pi").lines().count(), 1);
    }

    fn run(home: &Home, file: &str, runner: &str) -> Ran {
        let mut env = home.env.clone();
        for (name, value) in [
            ("Path", home.path("bin").display().to_string()),
            ("APPDATA", "roaming".into()),
            ("SystemRoot", std::env::var("SystemRoot").unwrap()),
        ] {
            env.variables.insert(name.into(), value);
        }
        let mut settings = crate::store::config::Config::default().library;
        settings.runner = runner.into();
        let script = Script {
            folder: &home.env.home,
            file: &home.path(file),
            arguments: &["word".into()],
            variables: &[],
        };
        script.run(&env, &settings, &|| false).unwrap()
    }

    #[test]
    fn scripts_run_by_windows_conventions() {
        let home = tree(
            "
            //- go.cmd
            @echo %1 %APPDATA%
            //- go
            #!/usr/bin/env python3
            //- bin/py.cmd
            @echo py %~nx1 %2
            //- bin/npx.cmd
            @echo npx %1 %2
            ",
        );
        assert_eq!(run(&home, "go.cmd", "").stdout.trim(), "word roaming");
        assert_eq!(run(&home, "go", "").stdout.trim(), "py go word");
        assert_eq!(run(&home, "go", r"npx C:\box").stdout.trim(), r"npx C:\box python3");
    }

    #[test]
    fn output_in_the_consoles_code_page_is_decoded() {
        let decoded = String::from_utf8(crate::os::process::as_utf_8(b"caf\x82\xa0 ok".into())).unwrap();
        assert!(decoded.starts_with("caf") && decoded.ends_with(" ok"), "{decoded:?}");
        assert_eq!(crate::os::process::as_utf_8("家".into()), "家".as_bytes());
    }
}
