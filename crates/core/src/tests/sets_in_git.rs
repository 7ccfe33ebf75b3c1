//! Nothing personal reaches git, and a project's wishes outlast what git does.

use super::sets::{change, listed, open, out_of_step, unmet, use_sets, using, with_ticks, world};
use super::{Home, agent, need};
use crate::changes::{Intent, SetChange};

pub fn git(home: &Home, folder: &str, words: &str) -> String {
    let mut command = std::process::Command::new("git");
    command
        .current_dir(home.path(folder))
        .env("HOME", &home.env.home)
        .env("GIT_CONFIG_NOSYSTEM", "1");
    let settings = [
        "user.name=t",
        "user.email=t@example.invalid",
        "init.defaultBranch=main",
        "protocol.file.allow=always",
    ];
    let ran = command
        .args(settings.iter().flat_map(|setting| ["-c", setting]))
        .args(words.split(' '))
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "git {words}: {}",
        String::from_utf8_lossy(&ran.stderr)
    );
    String::from_utf8_lossy(&ran.stdout).into_owned()
}

pub fn commit(home: &Home, folder: &str) {
    if home.path(&format!("{folder}/.git/HEAD")).is_file() && !home.path(&format!("{folder}/.git/objects")).exists() {
        std::fs::remove_dir_all(home.path(&format!("{folder}/.git"))).unwrap();
    }
    for words in ["init -q", "add -A", "commit -q --allow-empty -m change"] {
        git(home, folder, words);
    }
}

pub fn status(home: &Home, folder: &str) -> String {
    git(home, folder, "status --porcelain --untracked-files=all")
}

#[test]
fn a_file_that_git_would_commit_is_written_only_where_the_user_ticks_it() {
    need!(Git);
    need!(SymbolicLinks);
    let home = world();
    home.write("shop/.gemini/settings.json", "{}\n");
    home.write("shop/opencode.json", "{}\n");
    commit(&home, "shop");
    home.write("shop/.pi/settings.json", "{}\n");
    let before = (status(&home, "shop"), home.snapshot());
    let preview = with_ticks(&home, using(&["Web"]), &[]);
    let offered = Vec::from_iter(preview.extras.iter().map(|extra| &*extra.id));
    assert_eq!(
        offered,
        [
            "shelve:Data",
            "tracked:.gemini/settings.json",
            "tracked:.pi/settings.json"
        ]
    );
    assert_eq!(status(&home, "shop"), before.0);
    assert_eq!(listed(&home, "shop", agent("opencode")), "own web");
    assert!(unmet(&home, "gemini").starts_with("StaysOn data misc: Git would commit .gemini/settings.json"));

    with_ticks(&home, using(&["Web"]), &["tracked:.gemini/settings.json"]);
    use_sets(&home, &["Data"]);
    assert_eq!(listed(&home, "shop", agent("gemini")), "data own");
    use_sets(&home, &[]);
    let outside_git = |(path, _): &(std::path::PathBuf, String)| !path.ends_with(".git/index");
    assert!(
        home.snapshot()
            .into_iter()
            .filter(outside_git)
            .eq(before.1.into_iter().filter(outside_git))
    );
}

#[test]
fn a_gitignore_that_insists_on_a_path_keeps_us_out_of_it() {
    need!(Git);
    need!(SymbolicLinks);
    let home = world();
    home.write("shop/.gitignore", "!*.json\n");
    commit(&home, "shop");
    use_sets(&home, &["Web"]);
    assert_eq!(status(&home, "shop"), "");
    assert!(unmet(&home, "pi").contains("Git would commit"));
}

#[test]
fn nothing_is_written_through_a_link_into_the_users_own_settings_or_out_of_one() {
    need!(SymbolicLinks);
    let home = world();
    crate::os::write::link(
        &home.path("shop/.gemini/settings.json"),
        &home.path(".gemini/settings.json"),
    )
    .unwrap();
    // A repository of dotfiles is a project too.
    home.write("shop/opencode.json", "{}\n");
    home.remove(".config/opencode/opencode.json");
    crate::os::write::link(
        &home.path(".config/opencode/opencode.json"),
        &home.path("shop/opencode.json"),
    )
    .unwrap();
    use_sets(&home, &["Web"]);
    assert_eq!(
        [home.read(".gemini/settings.json"), home.read("shop/opencode.json")],
        ["{}\n"; 2]
    );
    assert!(unmet(&home, "gemini").contains("which other projects use too"));
}

#[test]
fn links_are_excluded_in_a_submodule_and_behind_a_linked_folder() {
    need!(Git);
    need!(SymbolicLinks);
    let mut home = world();
    home.write("kit/README", "");
    commit(&home, "kit");
    home.write("blog/skills/README", "");
    commit(&home, "blog");
    git(&home, "blog", "submodule add -q ../kit .agents/skills");
    crate::os::write::link(&home.path("blog/.claude/skills"), "../skills".as_ref()).unwrap();
    commit(&home, "blog");
    super::sets::shelve(&home, "Web", true);
    open(&mut home, "blog");
    use_sets(&home, &["Web"]);
    assert!(home.path("blog/skills/web").is_symlink() && home.path("blog/.agents/skills/web").is_symlink());
    assert_eq!(status(&home, "blog") + &status(&home, "blog/.agents/skills"), "");
}

#[test]
fn a_worktree_has_the_sets_of_its_main_checkout_until_it_chooses_its_own() {
    need!(Git);
    need!(SymbolicLinks);
    let mut home = world();
    commit(&home, "shop");
    use_sets(&home, &["Web"]);
    git(&home, "shop", "worktree add -q ../topic");
    assert_eq!(out_of_step(&home), ["data misc"]);
    use_sets(&home, &["Web"]);
    assert_eq!(listed(&home, "topic", agent("pi")), "own web");
    open(&mut home, "topic");
    for (sets, names) in [(&["Data"][..], "data own"), (&[], "data misc own web")] {
        use_sets(&home, sets);
        for id in ["pi", "claude", "gemini", "opencode"] {
            assert_eq!(
                [listed(&home, "topic", agent(id)), listed(&home, "shop", agent(id))],
                [names, "own web"],
                "{id}"
            );
        }
        assert_eq!(status(&home, "topic") + &status(&home, "shop"), "");
    }
}

#[test]
fn a_subfolder_keeps_its_sets_through_a_clean_and_a_move() {
    need!(Git);
    need!(SymbolicLinks);
    let mut home = world();
    home.write("shop/apps/one/README", "");
    commit(&home, "shop");
    open(&mut home, "shop/apps/one");
    use_sets(&home, &["Web"]);
    git(&home, "shop", "clean -fdxq");
    home.perform(Intent::RepairSets).unwrap();
    git(&home, "shop", "mv apps/one apps/two");
    git(&home, "shop", "commit -q -m moved");
    open(&mut home, "shop");
    change(&home, "Web", SetChange::Add(vec![home.skill(".agents/skills/misc")]));
    assert_eq!(listed(&home, "shop/apps/two", agent("gemini")), "misc web");
    assert_eq!(status(&home, "shop"), "");
}

#[test]
fn a_record_that_came_with_the_repository_is_not_obeyed() {
    need!(Git);
    need!(SymbolicLinks);
    let home = world();
    let record =
        r#"{ "version": 2, "sets": ["x"], "members": { "x": {} }, "written": { "links": ["../.claude/skills/web"] } }"#;
    home.write("shop/.skillscope/skillscope-sets.json", record);
    home.write("blog/.skillscope/skillscope-sets.json", record);
    commit(&home, "shop");
    assert_eq!(out_of_step(&home), [""; 0]);
    let mut unpacked = home;
    open(&mut unpacked, "blog");
    use_sets(&unpacked, &[]);
    assert!(unpacked.path(".claude/skills/web").is_symlink());
}

#[test]
fn stashed_switches_are_not_written_again_unasked_and_are_taken_back_once_they_return() {
    need!(Git);
    need!(SymbolicLinks);
    let home = world();
    home.write("shop/.gemini/settings.json", "{}\n");
    commit(&home, "shop");
    with_ticks(&home, using(&["Web"]), &["tracked:.gemini/settings.json"]);
    git(&home, "shop", "stash -q");
    let skill = home.skill(".agents/skills/data");
    home.perform(Intent::Rename {
        skill,
        name: "tables".into(),
    })
    .unwrap();
    assert_eq!(
        (status(&home, "shop"), out_of_step(&home)),
        (String::new(), vec!["misc tables".to_owned()])
    );
    use_sets(&home, &[]);
    git(&home, "shop", "stash pop -q");
    assert_eq!(out_of_step(&home), ["misc"]);
    use_sets(&home, &[]);
    assert_eq!(status(&home, "shop"), "");
    assert!(!home.path("shop/.skillscope").exists());
}

#[test]
fn a_change_is_undone_whatever_has_become_of_the_projects_that_it_brought_along() {
    need!(Git);
    need!(SymbolicLinks);
    let events: [fn(&Home) -> &'static str; 3] = [
        |home| (git(home, "shop", "clean -fdxq"), "shop").1,
        |home| (std::fs::rename(home.path("shop"), home.path("store")).unwrap(), "store").1,
        |home| {
            (
                home.perform(Intent::Trash {
                    skills: vec![home.skill(".agents/skills/misc")],
                })
                .unwrap(),
                "shop",
            )
                .1
        },
    ];
    for event in events {
        let mut home = world();
        commit(&home, "shop");
        use_sets(&home, &["Web"]);
        open(&mut home, "blog");
        home.perform(Intent::Trash {
            skills: vec![home.skill(".agents/skills/data")],
        })
        .unwrap();
        let id = crate::edit::history(&home.env, 1).unwrap()[0].id;
        let project = event(&home);
        super::undo(&home.env, Some(id)).unwrap();
        assert!(listed(&home, "blog", agent("pi")).starts_with("data"));
        assert_eq!(listed(&home, project, agent("pi")), "own web");
        assert_eq!(out_of_step(&home), [""; 0]);
        super::redo(&home.env, Some(id)).unwrap();
        assert!(!home.path(".agents/skills/data").exists());
        open(&mut home, project);
        use_sets(&home, &[]);
        assert_eq!(git(&home, project, "status --porcelain --ignored"), "");
    }
}

#[test]
fn a_choice_of_sets_is_undone_after_a_clean_but_not_under_a_later_choice() {
    need!(Git);
    need!(SymbolicLinks);
    let home = world();
    commit(&home, "shop");
    use_sets(&home, &["Web"]);
    let id = crate::edit::history(&home.env, 1).unwrap()[0].id;
    use_sets(&home, &["Data"]);
    assert!(
        super::undo(&home.env, Some(id))
            .unwrap_err()
            .to_string()
            .contains("Undo that one first")
    );
    git(&home, "shop", "clean -fdxq");
    for _ in 0..2 {
        super::undo(&home.env, None).unwrap();
        assert_eq!(listed(&home, "shop", agent("claude")), "own web");
        super::redo(&home.env, None).unwrap();
        assert_eq!(listed(&home, "shop", agent("claude")), "data own");
        git(&home, "shop", "clean -fdxq");
    }
}

#[test]
fn a_new_repository_or_a_link_that_the_user_turned_costs_nothing() {
    need!(Git);
    need!(SymbolicLinks);
    let home = world();
    super::sets::shelve(&home, "Web", true);
    use_sets(&home, &["Web"]);
    let link = home.path("shop/.claude/skills/web");
    crate::os::write::remove_file(&link).unwrap();
    crate::os::write::link(&link, "../../.agents/skills/own".as_ref()).unwrap();
    std::fs::remove_dir_all(home.path("shop/.git")).unwrap();
    git(&home, "shop", "init -q");
    use_sets(&home, &["Web"]);
    assert_eq!(
        status(&home, "shop"),
        "?? .agents/skills/own/SKILL.md\n?? .claude/skills/own\n?? .claude/skills/web\n"
    );
}

#[test]
fn shelving_shows_in_no_repository() {
    need!(Git);
    need!(SymbolicLinks);
    let home = world();
    crate::os::write::link(
        &home.path("shop/.claude/skills/data"),
        &home.path(".agents/skills/data"),
    )
    .unwrap();
    commit(&home, "shop");
    home.write(".agents/.gitignore", "/skills\n");
    commit(&home, ".agents");
    for set in ["Web", "Data"] {
        super::sets::shelve(&home, set, true);
    }
    assert_eq!(listed(&home, "blog", agent("codex")), "data misc");
    assert_eq!(status(&home, "shop") + &status(&home, ".agents"), "");
}

#[test]
fn neither_redo_nor_undo_writes_where_git_has_since_come_to_look() {
    need!(Git);
    need!(SymbolicLinks);
    let mut home = world();
    commit(&home, "shop");
    use_sets(&home, &["Web"]);
    super::undo(&home.env, None).unwrap();
    home.write("shop/.pi/settings.json", "{ }\n");
    commit(&home, "shop");
    super::redo(&home.env, None).unwrap();
    assert_eq!(
        (&*status(&home, "shop"), &*listed(&home, "shop", agent("gemini"))),
        ("", "own web")
    );

    std::fs::create_dir(home.path("wiki")).unwrap();
    open(&mut home, "wiki");
    use_sets(&home, &["Web"]);
    use_sets(&home, &[]);
    git(&home, "wiki", "init -q");
    super::undo(&home.env, None).unwrap();
    assert_eq!(
        (&*status(&home, "wiki"), &*listed(&home, "wiki", agent("gemini"))),
        ("", "web")
    );
}

#[test]
fn a_stash_of_all_files_can_be_popped_after_a_change_elsewhere() {
    need!(Git);
    need!(SymbolicLinks);
    let home = world();
    commit(&home, "shop");
    use_sets(&home, &["Web"]);
    git(&home, "shop", "stash --all -q");
    super::sets::add(&home, "Web", "misc");
    git(&home, "shop", "stash pop -q");
    assert_eq!(out_of_step(&home), ["misc"]);
}
