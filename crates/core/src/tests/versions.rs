//! Versions: what is recorded, and what counts as news. Its helpers serve the other tests of versions too.

use super::{Home, agent, need, tree, undo};
use crate::advice::activity;
use crate::changes::{Copies, Intent, WantedVersion};
use crate::store::contents::Contents;
use crate::versions::history::{self, SkillId};
use crate::versions::lookup::{self, Meant};
use crate::versions::news::{self, OutsideChange};
use crate::versions::{self, list};
use insta::assert_snapshot;
use std::fs;

pub const A: &str = ".agents/skills/a";

pub fn snapshot(home: &Home) {
    versions::snapshot(&home.env).unwrap();
}

pub fn recorded(text: &str) -> Home {
    let home = tree(text);
    snapshot(&home);
    home
}

fn meant(home: &Home, given: &str) -> Meant {
    history::with(&home.env, |history| {
        lookup::find(&home.env, history, given, &home.env.home, lookup::Purpose::List)
    })
    .unwrap()
}

pub fn id(home: &Home, given: &str) -> SkillId {
    match meant(home, given) {
        Meant::Skill(skill) => skill.id,
        Meant::Root(_) => panic!("{given} is a root"),
    }
}

pub fn restore(skill: SkillId, version: Option<u32>) -> Intent {
    Intent::RestoreVersions {
        wanted: vec![WantedVersion {
            skill,
            version,
            file: None,
        }],
    }
}

pub fn restore_root(home: &Home, root: &str) -> Intent {
    let Meant::Root(skills) = meant(home, root) else {
        panic!("{root} is a skill")
    };
    let skills = history::with(&home.env, |history| lookup::to_restore(history, skills.clone())).unwrap();
    let wanted = skills.iter().map(|skill| WantedVersion {
        skill: skill.id,
        version: None,
        file: None,
    });
    Intent::RestoreVersions {
        wanted: wanted.collect(),
    }
}

/// A line for each change, after a snapshot.
pub fn news(home: &Home) -> String {
    snapshot(home);
    let short = |path: &std::path::Path| home.env.show_from_home(path).replace("~/", "");
    let line = |change: &OutsideChange| {
        let mut words = vec![format!("{:?}", change.kind), short(&change.path)];
        words.extend(change.moved_from.iter().map(|from| format!("from {}", short(from))));
        words.extend(change.branch.iter().map(|branch| format!("on {branch}")));
        words.extend(change.lost_by.iter().map(|(agent, _)| format!("-{}", agent.id())));
        words.extend(change.is_loss().then(|| "LOSS".into()));
        words.join(" ")
    };
    let mut lines = Vec::from_iter(news::load(&home.env).unwrap().iter().map(line));
    lines.sort();
    lines.join("\n")
}

pub fn see(home: &Home) {
    let shown = Vec::from_iter(news::load(&home.env).unwrap().iter().map(OutsideChange::shown));
    news::mark_as_seen(&home.env, &shown).unwrap();
}

pub fn versions_of(home: &Home, skill: SkillId) -> Vec<list::Version> {
    history::with(&home.env, |history| {
        list::of(&home.env, history, &history.skill(skill)?)
    })
    .unwrap()
}

pub fn summaries(home: &Home, given: &str) -> String {
    let line = |version: list::Version| format!("{} {}\n", version.version, version.summary);
    versions_of(home, id(home, given)).into_iter().map(line).collect()
}

pub fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Does {name}.\n---\n{body}")
}

pub fn write_a(home: &Home, body: &str) {
    home.write(&format!("{A}/SKILL.md"), skill("a", body));
}

pub fn remove(home: &Home, folder: &str) {
    fs::remove_dir_all(home.path(folder)).unwrap();
}

pub fn rename(home: &Home, from: &str, to: &str) {
    fs::create_dir_all(home.path(to).parent().unwrap()).unwrap();
    fs::rename(home.path(from), home.path(to)).unwrap();
}

/// As an installer does. The old folder stays until the new one is made, so that no disk gives both one number.
pub fn reinstall_a(home: &Home, body: &str) {
    home.write("staging/SKILL.md", skill("a", body));
    remove(home, A);
    rename(home, "staging", A);
}

/// Bytes that do not compress.
pub fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let next = || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state.to_le_bytes()
    };
    std::iter::repeat_with(next).flatten().take(length).collect()
}

pub fn store_has(home: &Home, text: &str) -> bool {
    Contents::with(&home.env, |store| store.has(&crate::base::hash::hash(text.as_bytes()))).unwrap()
}

#[test]
fn each_kind_of_change_is_told_until_it_is_seen() {
    let home = recorded(
        "//- .agents/skills/a = a\n//- .agents/skills/b = b\n//- .agents/skills/c = c\n//- shop/.agents/skills/d = d",
    );
    assert_eq!(news(&home), "");
    write_a(&home, "Rewritten.\n");
    remove(&home, ".agents/skills/b");
    rename(&home, ".agents/skills/c", ".pi/agent/skills/c");
    home.write("shop/.agents/skills/d/run.sh", "true");
    home.write("shop/.agents/skills/e/SKILL.md", skill("e", "Steps.\n"));
    assert_snapshot!(news(&home), @"
        Changed .agents/skills/a
        Changed shop/.agents/skills/d
        Gone .agents/skills/b LOSS
        Moved .pi/agent/skills/c from .agents/skills/c
        New shop/.agents/skills/e
    ");
    assert_eq!(home.survey().checkup().unwrap().actions[0].title, "b is gone");
    see(&home);
    assert_eq!(news(&home), "");
}

#[test]
fn what_changes_after_it_was_shown_stays_news() {
    let home = recorded("//- .agents/skills/a = a");
    write_a(&home, "Two.\n");
    snapshot(&home);
    let shown = news::load(&home.env).unwrap()[0].shown();
    write_a(&home, "Three.\n");
    snapshot(&home);
    news::mark_as_seen(&home.env, &[shown]).unwrap();
    let change = news::load(&home.env).unwrap().remove(0);
    assert_eq!((change.before, change.after), (Some(2), Some(3)));
}

#[test]
fn a_rename_by_copying_and_a_move_in_two_steps_are_no_loss() {
    let home = tree("//- .agents/skills/b = b");
    let long = "A step that is long enough to be this skill's own.\n".repeat(5);
    write_a(&home, &long);
    snapshot(&home);
    home.write(
        ".agents/skills/z/SKILL.md",
        skill("a", &long).replace("name: a", "name: z"),
    );
    remove(&home, A);
    home.write(".pi/agent/skills/b/SKILL.md", home.read(".agents/skills/b/SKILL.md"));
    snapshot(&home);
    remove(&home, ".agents/skills/b");
    assert_snapshot!(news(&home), @"
        Moved .agents/skills/z from .agents/skills/a
        Moved .pi/agent/skills/b from .agents/skills/b
    ");
    see(&home);
    assert_eq!(news(&home), "");
}

#[test]
fn our_changes_are_versions_and_no_news_and_hide_none() {
    need!(SymbolicLinks);
    let home =
        tree("//- .agents/skills/a = a\n//- .agents/skills/b = b\n//- .claude/skills/a -> ../../.agents/skills/a");
    // No snapshot has been taken yet.
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    snapshot(&home);
    home.write(&format!("{A}/notes.md"), "Theirs.");
    home.perform(Intent::Rename {
        skill: home.skill(A),
        name: "z".into(),
    })
    .unwrap();
    let skills = vec![home.skill(".agents/skills/z")];
    let off = Intent::Switch {
        skills,
        copies: Copies::TheOneGiven,
        agents: vec![agent("claude")],
        on: false,
        scope: None,
    };
    home.perform(off).unwrap();
    home.perform(Intent::Trash {
        skills: vec![home.skill(".agents/skills/b")],
    })
    .unwrap();
    assert_eq!(news(&home), "Changed .agents/skills/z");
    assert_snapshot!(summaries(&home, "z"), @"
        1 As Skillscope found it
        2 Hid a from the model
        3 Changed outside Skillscope
        4 Renamed a to z
    ");
    see(&home);
    for _ in 0..3 {
        undo(&home.env, None).unwrap();
        assert_eq!(news(&home), "");
    }
}

#[test]
fn news_says_when_its_comparison_includes_a_later_change_of_ours() {
    let home = recorded("//- .agents/skills/a = a");
    let includes_ours = || {
        snapshot(&home);
        news::load(&home.env).unwrap()[0].includes_ours
    };
    write_a(&home, "Edited outside.");
    assert!(!includes_ours());
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    assert!(includes_ours());
}

#[test]
fn a_root_that_cannot_be_read_and_a_project_that_has_left_are_unknown() {
    need!(SymbolicLinks);
    let home = recorded("//- usb/skills/a = a\n//- .agents/skills -> ../usb/skills\n//- shop/.agents/skills/b = b");
    rename(&home, "usb", "unplugged");
    rename(&home, "shop", "store");
    assert_eq!(news(&home), "Unreadable shop/.agents/skills/b\nUnreadable usb/skills/a");
    rename(&home, "unplugged", "usb");
    let mut home = home;
    home.env.project = home.path("store");
    assert_eq!(news(&home), "Moved store/.agents/skills/b from shop/.agents/skills/b");
}

#[test]
fn a_project_that_is_seen_for_the_first_time_has_no_news() {
    let mut home = recorded("//- .agents/skills/a = a");
    home.write("blog/.agents/skills/b/SKILL.md", skill("b", "Steps.\n"));
    home.env.project = home.path("blog");
    assert_eq!(news(&home), "");
    home.env.project = home.path("shop");
    remove(&home, "blog/.agents");
    assert_eq!(news(&home), "Gone blog/.agents/skills/b LOSS");
}

#[test]
fn an_agent_that_stops_loading_a_skill_is_news_and_hundreds_from_one_event_are_one_item() {
    let home = tree("//- .claude/skills/a = a");
    for number in 0..120 {
        let root = [".agents", ".claude"][number % 2];
        home.write(
            &format!("{root}/skills/s{number}/SKILL.md"),
            skill(&format!("s{number}"), "Steps.\n"),
        );
    }
    snapshot(&home);
    home.write(".claude/settings.json", r#"{"skillOverrides":{"a":"off"}}"#);
    assert_eq!(news(&home), "Unloaded .claude/skills/a -claude LOSS");
    see(&home);
    remove(&home, ".agents/skills");
    (1..120)
        .step_by(2)
        .for_each(|number| home.write(&format!(".claude/skills/s{number}/more.md"), "More."));
    snapshot(&home);
    let groups = activity::grouped(news::load(&home.env).unwrap(), true);
    let told = Vec::from_iter(
        groups
            .iter()
            .map(|group| [group.title(&home.env).english(), group.tally().english()]),
    );
    assert_eq!(told, [["120 skills in 2 folders", "60 gone, 60 changed"]]);
}

#[test]
fn a_plugins_skill_is_noted_as_changed_and_its_files_are_not_kept() {
    let installed = |version| {
        format!(
            r#"{{"version":2,"plugins":{{"kit@m":[{{"scope":"user","installPath":"$HOME/.claude/plugins/cache/m/kit/{version}"}}]}}}}"#
        )
    };
    let home = recorded(&format!(
        r#"
        //- .claude/plugins/known_marketplaces.json
        {{ "m": {{ "source": {{ "source": "github" }}, "installLocation": "$HOME/market" }} }}
        //- market/.claude-plugin/marketplace.json
        {{ "plugins": [{{ "name": "kit", "source": "./kit" }}] }}
        //- .claude/settings.json
        {{ "enabledPlugins": {{ "kit@m": true }} }}
        //- .claude/plugins/installed_plugins.json
        {}
        //- .claude/plugins/cache/m/kit/1/skills/a = a
        //- .claude/plugins/cache/m/kit/1/skills/b = b
        //- .claude/plugins/cache/m/kit/2/skills/b = b
    "#,
        installed(1)
    ));

    let text = skill("a", "Second.\n");
    home.write(".claude/plugins/cache/m/kit/2/skills/a/SKILL.md", &text);
    let home_text = crate::base::paths::slashed(&home.env.home);
    home.write(
        ".claude/plugins/installed_plugins.json",
        installed(2).replace("$HOME", &home_text),
    );
    assert_eq!(
        news(&home),
        "Changed .claude/plugins/cache/m/kit/2/skills/a from .claude/plugins/cache/m/kit/1/skills/a"
    );
    assert!(!store_has(&home, &text));
    assert!(home.refusal(restore(id(&home, "a"), Some(1))).contains("not kept"));
}

#[test]
fn a_skill_inside_another_is_one_change() {
    let home = recorded("//- .agents/skills/kit = kit\n//- .agents/skills/kit/a = a\n//- .codex/config.toml");
    home.write(".agents/skills/kit/a/more.md", "More.");
    assert_eq!(news(&home), "Changed .agents/skills/kit/a");
    see(&home);
    assert_eq!(news(&home), "");
}

#[test]
fn the_hook_goes_in_once_and_out_again_beside_the_users_own() {
    let own = "{\n  \"hooks\": {\n    \"SessionStart\": [{ \"hooks\": [{ \"type\": \"command\", \"command\": \"skillscope snapshot && date\" }] }]\n  }\n}\n";
    let home = tree(&format!("//- .claude/settings.json\n{own}"));
    let hook = |on, program: &str| {
        home.perform(Intent::StartHook {
            agent: agent("claude"),
            on,
            program: Some(home.path(program)),
        })
        .unwrap()
    };
    hook(true, "old/skillscope");
    hook(true, "it's new/skillscope");
    let hooks = agent("claude").rules().start_hooks(&home.env).unwrap();
    let words = crate::os::command_text::split(&hooks.ours(&Default::default()).unwrap()).unwrap();
    assert_eq!(
        words,
        [
            &crate::base::paths::slashed(&home.path("it's new/skillscope")),
            "snapshot"
        ]
    );
    assert_eq!(home.read(".claude/settings.json").matches("snapshot").count(), 2);
    hook(false, "skillscope");
    assert_eq!(home.read(".claude/settings.json"), own);
}

#[test]
fn two_skills_that_swap_places_are_both_read_again() {
    let home = tree("");
    for (name, body) in [("a", "One.\n"), ("b", "Two.\n")] {
        home.write(&format!(".agents/skills/{name}/SKILL.md"), skill("x", body));
    }
    // Only files that have rested get a stamp.
    std::thread::sleep(std::time::Duration::from_millis(60));
    snapshot(&home);
    for (from, to) in [(A, "aside"), (".agents/skills/b", A), ("aside", ".agents/skills/b")] {
        rename(&home, from, to);
    }
    assert_eq!(news(&home), "Changed .agents/skills/a\nChanged .agents/skills/b");
}

#[cfg(unix)]
#[test]
fn a_skill_whose_file_makes_way_for_a_link_to_it_has_moved() {
    let home = recorded("//- .agents/skills/a = a");
    rename(&home, ".agents/skills/a/SKILL.md", "notes/a.md");
    std::os::unix::fs::symlink(home.path("notes/a.md"), home.path(A).join("SKILL.md")).unwrap();
    assert_eq!(news(&home), "Moved notes/a.md from .agents/skills/a");
}

#[test]
fn a_move_out_of_an_agents_sight_is_no_loss_and_a_skill_that_went_while_versions_were_off_is_one() {
    let home = recorded("//- .claude/skills/a = a\n//- .agents/skills/b = b\n//- .claude/settings.json\n{}");
    rename(&home, ".claude/skills/a", A);
    assert_eq!(news(&home), "Moved .agents/skills/a from .claude/skills/a -claude");
    see(&home);
    versions::turn(&home.env, false).unwrap();
    remove(&home, ".agents/skills/b");
    versions::turn(&home.env, true).unwrap();
    assert_eq!(news(&home), "Gone .agents/skills/b LOSS");
}

#[test]
fn versions_are_in_the_order_of_their_times_and_no_earlier_item_has_a_skill_twice() {
    let home = recorded("//- .agents/skills/a = a");
    for file in ["one", "two", "three", "four"] {
        std::thread::sleep(std::time::Duration::from_millis(15));
        home.write(&format!("{A}/{file}"), file);
        snapshot(&home);
    }
    home.perform(restore(1, Some(1))).unwrap();
    assert!(versions_of(&home, 1).is_sorted_by_key(|version| version.at));
    let earlier = history::with(&home.env, |history| news::earlier(history, &[], 100)).unwrap();
    assert_eq!(activity::grouped(earlier, false).len(), 4);
}

#[test]
fn a_link_from_the_home_to_a_projects_skill_is_no_loss_for_the_agents_that_load_it_there() {
    need!(SymbolicLinks);
    let home = recorded("//- .claude/CLAUDE.md\n//- .codex/config.toml\n//- shop/.agents/skills/a = a");
    home.perform(Intent::Share {
        skills: vec![home.skill("shop/.agents/skills/a")],
        agents: vec![agent("claude")],
        scope: Some(crate::model::Scope::User),
        copy: false,
    })
    .unwrap();
    assert_eq!(news(&home), "");
}

#[test]
fn an_undo_that_an_outside_edit_blocks_names_the_file_where_it_is_now() {
    let home = tree("//- .agents/skills/a = a");
    let (skill, name) = (home.skill(A), "b".into());
    home.perform(Intent::Rename { skill, name }).unwrap();
    home.write(".agents/skills/b/SKILL.md", "Edited outside.");
    let refusal = home.env.message(&undo(&home.env, None).unwrap_err());
    assert!(
        refusal.starts_with("~/.agents/skills/b/SKILL.md has changed"),
        "{refusal}"
    );
}
