//! Updates after life outside the app, and from sources that are out of the ordinary.

use super::sources::{home, response, serve, skill};
use super::updates::{check, edit, update};
use super::{Home, agent, need};
use crate::advice::sources;
use crate::changes::{Intent, Pick, Resolution};
use crate::sources::{Progress, UpdateState, address, locks, upstreams};
use insta::assert_snapshot;
use serde_json::json;

const FILE: &str = ".agents/skills/a/SKILL.md";
const UPSTREAM: &str = "repo/a/SKILL.md";

fn installed() -> Home {
    let home = home("//- repo/a = a");
    home.install(&home.commit());
    home
}

fn move_on(home: &Home, line: &str) {
    home.write(UPSTREAM, format!("{}{line}\n", home.read(UPSTREAM)));
    home.commit();
}

#[test]
fn an_update_has_the_commits_that_changed_its_skill() {
    need!(Git);
    let home = installed();
    move_on(&home, "Two.");
    home.git("commit --amend --message=Second");
    home.write("repo/other.md", "Other.");
    home.commit();
    move_on(&home, "Three.");
    let commits = check(&home).commits;
    assert_eq!(
        Vec::from_iter(commits.iter().map(|commit| &*commit.subject)),
        ["Change", "Second"]
    );
    assert_eq!((commits[0].at / 1000).to_string(), home.git("log -1 --format=%ct"));

    crate::os::write::erase(&home.path("repo/.git")).unwrap();
    home.commit();
    assert!(check(&home).notes[0].contains("It was rewritten"));
}

#[test]
fn a_merge_that_would_break_the_frontmatter_is_a_conflict_about_that_key_alone() {
    need!(Git);
    for (side, tools) in [(Resolution::Mine, "Read"), (Resolution::Theirs, "Read Grep")] {
        let home = installed();
        edit(&home, FILE, "name: a", "allowed-tools: Read\nname: a");
        edit(&home, FILE, "Steps.", "My steps.");
        edit(&home, UPSTREAM, "Does a.", "Does more.\nallowed-tools: Read Grep");
        home.commit();
        assert!(home.refusal(update(&home, None)).contains("both changed SKILL.md"));
        home.perform(update(&home, Some(side))).unwrap();
        assert_eq!(
            home.read(FILE),
            format!("---\nallowed-tools: {tools}\nname: a\ndescription: Does more.\n---\nMy steps.\n")
        );
    }
}

#[test]
fn a_record_follows_a_skill_that_was_moved_linked_or_renamed_outside() {
    need!(Git);
    need!(SymbolicLinks);
    for (to, is_linked) in [
        ("dotfiles/a", true),
        (".claude/skills/a", false),
        (".agents/skills/b", false),
    ] {
        let home = installed();
        home.write(
            ".claude/skills/other/SKILL.md",
            "---\nname: a\ndescription: Another.\n---\nQuite unlike the one installed.\n",
        );
        std::fs::create_dir_all(home.path(to).parent().unwrap()).unwrap();
        std::fs::rename(home.path(".agents/skills/a"), home.path(to)).unwrap();
        if is_linked {
            crate::os::write::link(&home.path(".agents/skills/a"), "../../dotfiles/a".as_ref()).unwrap();
        }
        let file = format!("{to}/SKILL.md");
        edit(&home, &file, "name: a", &format!("name: {}", &to[to.len() - 1..]));
        for line in ["Two.", "Three."] {
            move_on(&home, line);
            home.perform(update(&home, None)).unwrap();
            assert!(home.read(&file).ends_with(&format!("{line}\n")), "{to}");
        }
        assert_eq!(upstreams(&home.survey(), &[], &Progress::default()).unwrap().len(), 1);
    }
}

#[test]
fn a_rewritten_skill_keeps_its_source_through_a_backup() {
    need!(Git);
    let home = installed();
    let rewritten = home
        .read(FILE)
        .replace("Steps.", "Words of my own, and far more of them than there were.");
    home.write("repo/a/more.md", "More.");
    home.commit();
    crate::os::write::erase(&home.path(".agents/skills/a")).unwrap();
    home.write(FILE, rewritten);
    assert_eq!(check(&home).state, UpdateState::Available);
}

#[test]
fn another_installers_skill_keeps_its_source_through_a_rename() {
    need!(Git);
    let home = home("//- repo/a = a\n//- .agents/skills/a = a");
    let entry =
        json!({ "sourceUrl": home.commit(), "sourceType": "git", "skillFolderHash": home.git("rev-parse HEAD:a") });
    home.write(
        ".agents/.skill-lock.json",
        json!({ "skills": { "a": entry } }).to_string(),
    );
    let skill = crate::survey::Handle::of(&home.path(FILE));
    home.perform(crate::changes::Intent::Rename {
        skill,
        name: "z".into(),
    })
    .unwrap();
    move_on(&home, "Two.");
    home.perform(update(&home, None)).unwrap();
    assert_eq!(
        home.read(".agents/skills/z/SKILL.md"),
        home.read(UPSTREAM).replace("name: a", "name: z")
    );
}

#[test]
fn a_record_never_passes_to_another_skill() {
    need!(Git);
    need!(SymbolicLinks);
    const OTHER: &str =
        "---\nname: a\ndescription: Quite another thing.\n---\nIt has none of those words in it at all.\n";
    let lives: [fn(&Home); 3] = [
        |home| home.write(FILE, OTHER),
        |home| home.write("shop/.agents/skills/a/SKILL.md", skill("a")),
        |home| {
            home.write("dotfiles/z/SKILL.md", OTHER);
            crate::os::write::link(&home.path(".agents/skills/a"), "../../dotfiles/z".as_ref()).unwrap();
        },
    ];
    for live in lives {
        let home = installed();
        move_on(&home, "Two.");
        // Only its time of birth tells a copy from a folder that was moved.
        if std::fs::metadata(home.path("repo")).unwrap().created().is_ok() {
            crate::os::write::erase(&home.path(".agents/skills/a")).unwrap();
            live(&home);
            assert!(upstreams(&home.survey(), &[], &Progress::default()).unwrap().is_empty());
        }
    }
    let home = home("//- repo/a = a");
    let entry =
        json!({ "sourceUrl": home.commit(), "sourceType": "git", "skillFolderHash": home.git("rev-parse HEAD:a") });
    home.write(
        ".agents/.skill-lock.json",
        json!({ "skills": { "a": entry } }).to_string(),
    );
    home.write(FILE, OTHER);
    assert_eq!(check(&home).state, UpdateState::Differs);
}

#[test]
fn what_another_installer_has_updated_since_is_no_edit_of_the_users() {
    need!(Git);
    for has_an_edit in [false, true] {
        let home = installed();
        home.write("repo/a/withdrawn.sh", "true\n");
        let url = home.commit();
        home.write(".agents/skills/a/withdrawn.sh", "true\n");
        if has_an_edit {
            home.write(".agents/skills/a/mine.md", "Mine.");
            let entry =
                json!({ "sourceUrl": url, "sourceType": "git", "skillFolderHash": home.git("rev-parse HEAD:a") });
            home.write(
                ".agents/.skill-lock.json",
                json!({ "skills": { "a": entry } }).to_string(),
            );
        }
        home.remove("repo/a/withdrawn.sh");
        home.commit();
        home.perform(update(&home, None)).unwrap();
        assert!(!home.path(".agents/skills/a/withdrawn.sh").exists());
        assert_eq!(home.path(".agents/skills/a/mine.md").exists(), has_an_edit);
    }
}

#[test]
fn a_skill_of_gh_follows_the_newest_release_unless_it_is_pinned() {
    need!(Git);
    for (pin, last) in [("", "Ten."), ("\n  github-pinned: v1.2.0", "Steps.")] {
        let home = home("//- repo/a = a");
        let (url, tree) = (home.commit(), home.git("rev-parse HEAD:a"));
        home.git("tag v1.2.0");
        for (line, tag) in [("Nine.", "v1.9.0"), ("Ten.", "v1.10.0"), ("Not yet.", "v2.0.0-rc1")] {
            move_on(&home, line);
            home.git(&format!("tag -a -m Release {tag}"));
        }
        let record = format!(
            "metadata:\n  github-repo: {url}\n  github-path: a\n  github-ref: refs/tags/v1.2.0\n  github-tree-sha: {tree}{pin}"
        );
        home.write(FILE, skill("a").replace("name: a", &format!("{record}\nname: a")));
        home.perform(update(&home, None)).unwrap();
        assert_eq!(home.read(FILE).lines().last(), Some(last));
        assert_eq!(check(&home).state, UpdateState::Current);
        if pin.is_empty() {
            edit(&home, FILE, "  github-path", "  github-pinned: v1.10.0\n  github-path");
            home.git("tag v3.0.0");
            assert_eq!(check(&home).state, UpdateState::Current);
        }
    }
}

#[test]
fn either_hash_is_fetched_whichever_the_users_git_starts_with() {
    need!(Git);
    for (theirs, own) in [("sha1", "sha256"), ("sha256", "sha1")] {
        let mut home = home("//- repo/a = a");
        home.git(&format!("init --object-format={theirs}"));
        let url = home.commit();
        home.write(UPSTREAM, skill("a") + "Two.\n");
        home.env.variables.insert("GIT_DEFAULT_HASH".into(), own.into());
        home.install(&url);
        home.git("commit --all --message=Two");
        assert_eq!(check(&home).commits.len(), 1);
    }
}

#[test]
fn without_git_a_public_github_source_comes_as_an_archive() {
    need!(Git);
    let forge = home("//- repo/a = a");
    let pack = || {
        forge.commit();
        forge.git("archive --prefix=kit-main/ --output=../kit.tar.gz HEAD");
    };
    pack();
    let archive = forge.path("kit.tar.gz");
    let address = serve(move |path| match path {
        "/acme/kit/archive/HEAD.tar.gz" => response(200, std::fs::read(&archive).unwrap()),
        _ => response(404, ""),
    });
    let mut home = home("");
    let (no_programs, host) = (home.path("tmp").display().to_string(), address.replace("http://", ""));
    home.env
        .variables
        .extend([("PATH".into(), no_programs), ("GH_HOST".into(), host)]);
    let source = format!("{address}/acme/kit.git");
    assert_eq!(home.fetch(&source).unwrap().commit, Some(forge.git("rev-parse HEAD")));
    home.install(&source);
    edit(&forge, UPSTREAM, "Steps.", "More steps.");
    pack();
    home.perform(update(&home, None)).unwrap();
    assert!(home.read(FILE).ends_with("More steps.\n"));
    for other in [
        &format!("{address}/acme/private.git"),
        "git@example.invalid:acme/kit.git",
    ] {
        assert!(home.failed_install(other).contains("https://git-scm.com/downloads"));
    }
}

#[test]
fn addresses_mean_what_their_installers_take_them_for() {
    let mut home = home("//- my files/a.zip");
    home.env
        .variables
        .insert("GH_HOST".into(), "git.example.invalid".into());
    let zip = url::Url::from_file_path(home.path("my files/a.zip")).unwrap();
    let told = |text: &str| match address::parse(text, &home.env, &home.env.home) {
        Ok(wanted) => format!("{} {:?}\n", wanted.source.title(&home.env), wanted.names),
        Err(error) => format!("{}\n", home.unhomed(&error.to_string())),
    };
    let all = [
        "npx skills add https://skills.sh/p/abc123",
        "https://skills.sh/site/docs.example.invalid/notes",
        "gh skill install acme/kit a@v1.0.0",
        "gh skill install --pin v2 acme/kit --agent codex a",
        "github:acme/kit@a",
        "\"~/my files/a.zip\"",
        zip.as_str(),
        "Downloads/gone.zip",
    ];
    assert_snapshot!(String::from_iter(all.map(told)), @r#"
    https://skills.sh/p/abc123 []
    https://docs.example.invalid ["notes"]
    https://git.example.invalid/acme/kit.git#v1.0.0 ["a"]
    https://git.example.invalid/acme/kit.git#v2 ["a"]
    https://github.com/acme/kit.git ["a"]
    ~/my files/a.zip []
    ~/my files/a.zip []
    Cannot read $HOME/Downloads/gone.zip: there is no such file.
    "#);
    let of_lock = |kind: &str| {
        home.write(
            "lock.json",
            json!({ "skills": { "a": { "source": "acme/kit", "sourceType": kind, "ref": "v1" } } }).to_string(),
        );
        let locked = locks::of_skills(&Default::default(), &home.path("lock.json")).unwrap();
        locked[0]
            .wanted(&home.env)
            .map(|wanted| wanted.source.title(&home.env))
            .ok()
    };
    let on_github = Some("https://github.com/acme/kit.git#v1".to_owned());
    assert_eq!(
        ["github", "gitlab", "registry", "local"].map(of_lock),
        [on_github, None, None, None]
    );
}

#[test]
fn a_projects_skill_is_linked_for_an_agent_whose_user_has_a_namesake() {
    need!(SymbolicLinks);
    let home = home("//- source/a = a\n//- .claude/skills/a = a");
    let install = |root| Intent::Install {
        staged: Some(home.fetch("source").unwrap().into()),
        picks: vec![Pick::default()],
        root: home.root(root),
        share: vec![agent("claude")],
    };
    home.perform(install("shop/.agents/skills")).unwrap();
    assert!(home.path("shop/.claude/skills/a").is_symlink());
    let notes = home.perform(install(".agents/skills")).unwrap();
    assert!(
        notes.contains("Claude Code keeps its own a, at ~/.claude/skills/a."),
        "{notes}"
    );
}

#[test]
fn each_skill_counts_for_one_source_and_what_cannot_be_checked_says_why() {
    let home = home(
        r#"
        //- kit/a = a
        //- kit/b = b
        //- .agents/skills/mine = mine
        //- shop/.agents/skills/sell = sell
        //- .agents/skills/cloned/.git/HEAD
        //- .agents/skills/cloned/c = c
        //- .codex/config.toml
        [plugins."tools@market"]
        //- .codex/plugins/cache/market/tools/1/.codex-plugin/plugin.json
        { "name": "tools" }
        //- .codex/plugins/cache/market/tools/1/skills/t = t
    "#,
    );
    home.install("kit");
    let told = || {
        let all = sources::all(&home.survey(), None).unwrap().into_iter().map(|source| {
            let names = Vec::from_iter(source.skills.iter().map(|skill| &skill.name));
            let (unchecked, costs) = (source.unchecked.unwrap_or_default(), source.tokens > 0);
            format!(
                "{:?} {} {names:?} on={} costs={costs} {unchecked}",
                source.kind, source.title, source.is_on
            )
        });
        Vec::from_iter(all.map(|line| line.trim_end().to_owned())).join("\n")
    };
    assert_snapshot!(told(), @r#"
    Installed ~/kit ["a", "b"] on=true costs=true
    Clone ~/.agents/skills/cloned ["c"] on=true costs=true It is a git clone. To update it, run git pull in ~/.agents/skills/cloned.
    Plugin tools@market ["tools:t"] on=true costs=true It is a plugin, which its agent installs and updates.
    Own Kept in shop ["sell"] on=true costs=true
    Own Your own ["mine"] on=true costs=true
    "#);
    let flip = |on| {
        let source = sources::all(&home.survey(), None).unwrap().remove(0);
        let skills = source.skills.into_iter().map(|skill| skill.skill).collect();
        home.perform(Intent::SwitchSource {
            source: source.key,
            skills,
            on,
            scope: None,
        })
        .unwrap();
    };
    home.switch(".agents/skills/b", "codex", false).unwrap();
    let before = home.verdicts("codex");
    flip(false);
    assert!(told().starts_with("Installed ~/kit [\"a\", \"b\"] on=false costs=false\n"));
    flip(true);
    assert_eq!(home.verdicts("codex"), before);
}
