//! Versions: what is recorded, what counts as news, and what a restore brings back.

use super::cases::install;
use super::{Home, agent, need, tree, undo};
use crate::advice::activity;
use crate::changes::{Copies, Intent, Resolution, WantedVersion};
use crate::edit::trash::TrashItem;
use crate::os::faults::{self, Fault};
use crate::store::contents::{self, Contents};
use crate::store::notices;
use crate::versions::history::{self, SkillId};
use crate::versions::lookup::{self, Meant};
use crate::versions::news::{self, OutsideChange};
use crate::versions::{self, edits, forgetting, list};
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

fn restore_root(home: &Home, root: &str) -> Intent {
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

fn rename(home: &Home, from: &str, to: &str) {
    fs::create_dir_all(home.path(to).parent().unwrap()).unwrap();
    fs::rename(home.path(from), home.path(to)).unwrap();
}

/// As an installer does. The old folder stays until the new one is made, so that no disk gives both one number.
fn reinstall_a(home: &Home, body: &str) {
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

#[cfg(unix)]
#[test]
fn a_root_comes_back_with_run_bits_and_links_and_that_can_be_undone() {
    use std::os::unix::fs::PermissionsExt;
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/a/scripts/run.sh
        //- .agents/skills/a/.env
        //- .agents/skills/a/alias.md -> SKILL.md
        //- .agents/skills/写作 b = b
        //- .claude/skills/a -> ../../.agents/skills/a
        //- .claude/commands/ship.md
        Ships.
        //- dotfiles/c = c
        //- .claude/skills/c -> ../../dotfiles/c
    ",
    );
    for (file, mode) in [("scripts/run.sh", 0o755), (".env", 0o600)] {
        fs::set_permissions(home.path(A).join(file), fs::Permissions::from_mode(mode)).unwrap();
    }
    fs::create_dir(home.path(A).join("empty")).unwrap();
    home.write(&format!("{A}/large.bin"), noise(1, (2 << 20) + 5));
    snapshot(&home);
    let whole = home.snapshot();
    remove(&home, ".agents");
    remove(&home, ".claude");
    assert_snapshot!(news(&home), @"
        Gone .agents/skills/a LOSS
        Gone .agents/skills/写作 b LOSS
        Gone .claude/commands/ship.md LOSS
        Unloaded dotfiles/c -claude LOSS
    ");
    let wrecked = home.snapshot();
    home.perform(restore_root(&home, ".agents/skills")).unwrap();
    home.perform(restore_root(&home, "~/.claude")).unwrap();
    assert_eq!(home.snapshot(), whole);
    assert_eq!(news(&home), "");
    undo(&home.env, None).unwrap();
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), wrecked);
    let modes = [contents::folder(&home.env), contents::file(&home.env)]
        .map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o600]);
}

#[test]
fn a_restore_keeps_the_present_version_though_no_snapshot_has_seen_it() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/a/node_modules/x.js");
    let first = home.snapshot();
    write_a(&home, "Mine.\n");
    home.write(&format!("{A}/new/file.md"), "Mine too.");
    let second = home.snapshot();
    home.perform(restore(id(&home, "a"), Some(1))).unwrap();
    assert_eq!(home.snapshot(), first);
    home.perform(restore(id(&home, "a"), Some(2))).unwrap();
    assert_eq!(home.snapshot(), second);

    let wanted = vec![WantedVersion {
        skill: id(&home, "a"),
        version: Some(1),
        file: Some("SKILL.md".into()),
    }];
    home.perform(Intent::RestoreVersions { wanted }).unwrap();
    assert_eq!(
        (
            home.read(&format!("{A}/SKILL.md")),
            home.read(&format!("{A}/new/file.md"))
        ),
        (skill("a", "Steps.\n"), "Mine too.".into())
    );
}

#[test]
fn what_is_left_in_the_place_of_a_gone_skill_is_not_overwritten() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/a/notes.md\nOld.");
    home.remove(&format!("{A}/SKILL.md"));
    home.write(&format!("{A}/notes.md"), "In no version.");
    home.write(&format!("{A}/more.md"), "Nor this.");
    assert_eq!(news(&home), "Gone .agents/skills/a LOSS");
    home.perform(restore(id(&home, "a"), None)).unwrap();
    assert_eq!(
        [home.read(&format!("{A}/notes.md")), home.read(&format!("{A}/more.md"))],
        ["Old.\n", "Nor this."]
    );
    assert_eq!(TrashItem::all(&home.env).unwrap()[0].name, "notes.md");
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
fn an_edit_that_an_installer_overwrote_is_merged_into_the_new_version() {
    merge_after(reinstall_a);
    merge_after(write_a);
}

fn merge_after(overwrite_a: fn(&Home, &str)) {
    let home = tree("");
    write_a(&home, "One.\n\nTwo.\n\nThree.\n");
    snapshot(&home);
    write_a(&home, "My one.\n\nTwo.\n\nThree.\n");
    home.write(&format!("{A}/mine.md"), "My notes.");
    snapshot(&home);
    let has_an_offer = || {
        history::with(&home.env, |history| {
            Ok(edits::overwritten(history, &history.skill(1)?)?.is_some())
        })
        .unwrap()
    };
    assert!(!has_an_offer());
    overwrite_a(&home, "One.\n\nTwo.\n\nTheir three.\n");
    snapshot(&home);
    let merge = |resolved: &[(&str, Resolution)]| Intent::MergeEdit {
        skill: id(&home, "a"),
        resolved: resolved
            .iter()
            .map(|(file, side)| (file.to_string(), side.clone()))
            .collect(),
    };
    home.perform(merge(&[])).unwrap();
    assert_eq!(
        home.read(&format!("{A}/SKILL.md")),
        skill("a", "My one.\n\nTwo.\n\nTheir three.\n")
    );
    assert_eq!(home.read(&format!("{A}/mine.md")), "My notes.");
    assert!(!has_an_offer() && news(&home).is_empty());

    overwrite_a(&home, "Their one.\n\nTwo.\n\nTheir three.\n\nFour.\n");
    snapshot(&home);
    assert!(home.refusal(merge(&[])).contains("both changed SKILL.md"));
    home.perform(merge(&[("SKILL.md", Resolution::Mine)])).unwrap();
    assert_eq!(
        home.read(&format!("{A}/SKILL.md")),
        skill("a", "My one.\n\nTwo.\n\nTheir three.\n\nFour.\n")
    );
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
fn a_file_past_the_limit_is_named_and_left_alone() {
    let home = tree("//- .agents/skills/a = a");
    let large = home.path(A).join("model.bin");
    fs::File::create(&large)
        .unwrap()
        .set_len(crate::store::listing::FILE_BYTES + 1)
        .unwrap();
    snapshot(&home);
    write_a(&home, "Second.\n");
    assert_eq!(versions_of(&home, 1)[0].not_kept, ["model.bin"]);
    home.perform(restore(1, Some(1))).unwrap();
    assert!(large.exists());
    remove(&home, A);
    snapshot(&home);
    assert!(
        home.perform(restore(1, None))
            .unwrap()
            .contains("were not kept, and stay as they are: model.bin")
    );
}

#[test]
fn thinning_takes_old_versions_and_spares_the_last_seen_the_present_and_the_gone() {
    const LIMIT: u64 = 1_200_000;
    let home = tree("//- .agents/skills/a = a\n//- .agents/skills/b = b");
    home.write(".agents/skills/b/data", noise(99, 100_000));
    let record = || versions::snapshot_within(&home.env, LIMIT).unwrap();
    record();
    let b = home.snapshot();
    remove(&home, ".agents/skills/b");
    for round in 0..20 {
        home.write(&format!("{A}/data"), noise(round, 100_000));
        record();
        assert!(contents::file(&home.env).metadata().unwrap().len() <= LIMIT);
    }
    let kept = versions_of(&home, id(&home, "a"));
    let numbers = Vec::from_iter(kept.iter().map(|version| version.version));
    assert!(
        numbers.len() < 10 && numbers[0] == 1 && numbers.ends_with(&[20, 21]),
        "{numbers:?}"
    );
    assert!(kept.iter().all(|version| version.not_kept.is_empty()));
    home.perform(restore_root(&home, ".agents/skills")).unwrap();
    assert_eq!(home.snapshot(), b);
}

#[test]
fn what_a_full_store_cannot_take_is_named_and_is_taken_once_there_is_room() {
    let home = tree("//- .agents/skills/a = a");
    home.write(&format!("{A}/data"), noise(1, 500_000));
    versions::snapshot_within(&home.env, 200_000).unwrap();
    assert_eq!(versions_of(&home, 1)[0].not_kept, ["data"]);
    assert_eq!(news(&home), "");
    assert!(versions_of(&home, 1)[0].not_kept.is_empty());
}

#[test]
fn while_versions_are_off_nothing_is_kept_but_the_originals_of_installs() {
    let home = recorded("//- .agents/skills/b = b\n//- source/a = a");
    versions::turn(&home.env, false).unwrap();
    home.write(".agents/skills/b/more.md", "More.");
    home.perform(install(&home, "source", false)).unwrap();
    assert_eq!(news(&home), "");
    forgetting::forget_all(&home.env).unwrap();
    assert!(
        !store_has(&home, "More.")
            && !store_has(&home, &skill("b", "Steps.\n"))
            && store_has(&home, &skill("a", "Steps.\n"))
    );
    let (file, _) = crate::sources::record::all(&home.env).unwrap().remove(0);
    assert!(!fs::read_to_string(file).unwrap().contains("base64"));
    versions::turn(&home.env, true).unwrap();
    assert_eq!(news(&home), "");
    assert!(store_has(&home, "More."));
}

#[test]
fn a_damaged_store_is_set_aside_and_a_newer_one_is_left_alone() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.fill(7),
        |bytes| bytes.truncate(5_000),
        |bytes| bytes[4096..].fill(0xff),
    ];
    for damage in damages {
        let home = recorded("//- .agents/skills/a = a");
        let mut bytes = fs::read(contents::file(&home.env)).unwrap();
        damage(&mut bytes);
        fs::write(contents::file(&home.env), bytes).unwrap();
        home.perform(Intent::Hide {
            skills: vec![home.skill(A)],
            hidden: true,
        })
        .unwrap();
        assert_eq!((news(&home), versions_of(&home, 1).len()), (String::new(), 2));
        assert!(notices::notices(&home.env).unwrap()[0].contains("store of versions was damaged"));
    }
    let home = recorded("//- .agents/skills/a = a");
    Contents::with(&home.env, |store| {
        Ok(store.connection.pragma_update(None, "user_version", 99)?)
    })
    .unwrap();
    let bytes = fs::read(contents::file(&home.env)).unwrap();
    assert!(
        versions::snapshot(&home.env)
            .unwrap_err()
            .to_string()
            .contains("newer Skillscope")
    );
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    assert_eq!(fs::read(contents::file(&home.env)).unwrap(), bytes);
}

#[test]
fn a_full_disk_fails_a_snapshot_and_the_next_one_catches_up() {
    let home = recorded("//- .agents/skills/a = a");
    write_a(&home, "Second.\n");
    for writes in 0..2 {
        let (result, _) = faults::after(writes, Fault::Lasting, || versions::snapshot(&home.env));
        assert!(result.is_err() || writes > 0);
    }
    assert_eq!(news(&home), "Changed .agents/skills/a");
    assert!(versions_of(&home, 1).iter().all(|version| version.not_kept.is_empty()));
}

#[test]
fn versions_follow_a_home_that_is_copied() {
    let old = recorded("//- .agents/skills/a = a");
    write_a(&old, "Second.\n");
    snapshot(&old);
    let new = super::undo_and_records::copy_of(&old);
    assert_eq!(news(&new), "Changed .agents/skills/a");
    new.perform(restore(1, None)).unwrap();
    assert_eq!(
        [&new, &old].map(|home| home.read(&format!("{A}/SKILL.md"))),
        [skill("a", "Steps.\n"), skill("a", "Second.\n")]
    );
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
fn a_restore_tells_what_it_takes_back_and_what_it_cannot_bring_back() {
    need!(SymbolicLinks);
    let home = recorded(
        "//- .agents/skills/a = a\n//- .agents/skills/a/.git/HEAD\n//- .claude/skills/a -> ../../.agents/skills/a",
    );
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    remove(&home, A);
    home.remove(".claude/skills/a");
    home.write(".claude/skills/a/notes.md", "No skill.");
    snapshot(&home);
    let told = home.perform(restore(1, Some(1))).unwrap();
    for words in [
        "from before this change of yours: Hid a from the model.",
        "a also had these, which no version keeps: .git.",
        "so the link to a is not made again.",
    ] {
        assert!(told.contains(words), "{told}");
    }
}

#[cfg(unix)]
#[test]
fn what_others_could_not_read_comes_back_so() {
    use std::os::unix::fs::PermissionsExt;
    let home = tree(
        "//- .agents/skills/a = a\n//- .agents/skills/a/keys/one\n//- .agents/skills/a/run.sh\n//- .agents/skills/a/fixed",
    );
    fs::create_dir(home.path(A).join("empty")).unwrap();
    let modes = [
        ("", 0o750),
        ("keys", 0o700),
        ("empty", 0o700),
        ("keys/one", 0o640),
        ("run.sh", 0o750),
        ("fixed", 0o444),
    ];
    let at = |name| home.path(A).join(name);
    for (name, mode) in modes {
        fs::set_permissions(at(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    snapshot(&home);
    let now = || modes.map(|(name, _)| (name, at(name).metadata().unwrap().permissions().mode() & 0o777));
    remove(&home, A);
    home.perform(restore(1, Some(1))).unwrap();
    assert_eq!(now(), modes);
    fs::remove_dir_all(at("keys")).unwrap();
    snapshot(&home);
    home.perform(restore(1, Some(1))).unwrap();
    assert_eq!(now(), modes);
    fs::remove_file(at("fixed")).unwrap();
    fs::write(at("fixed"), "Another.").unwrap();
    for (name, mode) in [("fixed", 0o444), ("keys/one", 0o644)] {
        fs::set_permissions(at(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    home.perform(restore(1, Some(1))).unwrap();
    assert_eq!((now(), fs::read(at("fixed")).unwrap()), (modes, b"\n".to_vec()));
}

#[cfg(unix)]
#[test]
fn a_link_whose_target_is_no_text_is_named_as_not_kept() {
    use std::os::unix::ffi::OsStrExt;
    need!(AnyBytesInNames);
    let home = tree("//- .agents/skills/a = a");
    std::os::unix::fs::symlink(std::ffi::OsStr::from_bytes(b"caf\xe9"), home.path(A).join("link")).unwrap();
    snapshot(&home);
    assert_eq!(versions_of(&home, 1)[0].not_kept, ["link"]);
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

#[test]
fn a_name_means_the_skill_that_is_here_and_nothing_is_guessed_between_two_that_need_it() {
    use lookup::Purpose::{Forget, List, Restore};
    let mut home = recorded("//- .agents/skills/a = a\n//- shop/.agents/skills/a = a\n//- .agents/skills/b = b");
    let find = |home: &Home, given: &str, purpose| {
        let found = history::with(&home.env, |history| {
            lookup::find(&home.env, history, given, &home.env.home, purpose)
        });
        match found {
            Ok(Meant::Skill(skill)) => home.env.show_from_home(skill.path()),
            Ok(Meant::Root(_)) => "a root".into(),
            Err(_) => "none".into(),
        }
    };
    remove(&home, "shop/.agents/skills/a");
    rename(&home, ".agents/skills/b", ".agents/skills/c");
    snapshot(&home);
    home.write(".agents/skills/c/SKILL.md", skill("c", "Steps.\n"));
    snapshot(&home);
    assert_eq!(find(&home, "a", Restore), "~/shop/.agents/skills/a");
    assert_eq!(
        ["b", "~/.agents/skills/b", ""].map(|given| find(&home, given, List)),
        ["~/.agents/skills/c", "~/.agents/skills/c", "none"]
    );
    write_a(&home, "Second.\n");
    snapshot(&home);
    assert_eq!(find(&home, "a", Restore), "none");
    see(&home);
    assert_eq!(
        [List, Forget].map(|purpose| find(&home, "a", purpose)),
        ["~/.agents/skills/a", "none"]
    );
    home.write("shop/.agents/skills/a/SKILL.md", skill("a", "Back.\n"));
    snapshot(&home);
    home.env.project = home.env.home.clone();
    assert_eq!(find(&home, "a", Restore), "~/.agents/skills/a");
}

#[test]
fn a_damaged_copy_of_a_file_is_made_again_with_the_next_version() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/a/notes.md\nNotes.");
    let damage = "UPDATE pieces SET deflated = x'00' WHERE hash = ?";
    let hash = crate::base::hash::hash(b"Notes.\n");
    Contents::with(&home.env, |store| Ok(store.connection.execute(damage, [&hash])?)).unwrap();
    write_a(&home, "Second.\n");
    snapshot(&home);
    remove(&home, A);
    home.perform(restore(1, Some(2))).unwrap();
    assert_eq!(home.read(&format!("{A}/notes.md")), "Notes.\n");
}

#[test]
fn an_install_and_its_update_do_without_a_store_that_cannot_be_used() {
    let home = recorded("//- .agents/skills/b = b");
    Contents::with(&home.env, |store| {
        Ok(store.connection.pragma_update(None, "user_version", 99)?)
    })
    .unwrap();
    home.write("source/a/SKILL.md", skill("a", "One.\n\nTwo.\n\nThree.\n"));
    home.perform(install(&home, "source", false)).unwrap();
    write_a(&home, "My one.\n\nTwo.\n\nThree.\n");
    home.write("source/a/SKILL.md", skill("a", "One.\n\nTwo.\n\nTheir three.\n"));
    home.perform(super::updates::update(&home, None)).unwrap();
    assert_eq!(
        home.read(&format!("{A}/SKILL.md")),
        skill("a", "My one.\n\nTwo.\n\nTheir three.\n")
    );
}

#[test]
fn while_versions_are_off_the_last_one_is_current_only_if_the_disk_has_it() {
    let home = recorded("//- .agents/skills/a = a");
    versions::turn(&home.env, false).unwrap();
    assert!(versions_of(&home, 1)[0].current);
    write_a(&home, "Second.\n");
    assert!(!versions_of(&home, 1)[0].current);
}

#[test]
fn an_edit_that_is_overwritten_in_place_is_a_loss_and_editing_on_is_none() {
    const FIRST: &str = "One.\n\nTwo.\n\nThree.\n";
    const MINE: &str = "My one.\n\nTwo.\n\nThree.\n";
    const MORE: &str = "My one.\n\nMy two.\n\nThree.\n";
    const THEIRS: &str = "One.\n\nTwo.\n\nTheir three.\n";
    let cases: [(&[&str], Option<u32>); 7] = [
        (&[MINE, FIRST], Some(2)),
        (&[MINE, MORE, THEIRS], Some(3)),
        (&[MINE, THEIRS, "One.\n\nTwo.\n\nTheir three.\n\nFour.\n"], Some(2)),
        (&[MINE, "My nicer one.\n\nTwo.\n\nThree.\n"], None),
        (&[MINE, MORE, MINE], None),
        (&[MINE, "My one.\n\nTwo.\n\nTheir three.\n"], None),
        (&[MINE, FIRST, MORE], None),
    ];
    for (texts, lost) in cases {
        let home = tree("");
        for text in [&[FIRST], texts].concat() {
            write_a(&home, text);
            snapshot(&home);
        }
        let change = news::load(&home.env).unwrap().remove(0);
        let told = (change.overwritten, change.is_loss(), change.is_as_seen);
        assert_eq!(told, (lost, lost.is_some(), texts.last() == Some(&FIRST)), "{texts:?}");
    }
}

#[test]
fn an_edit_of_ours_that_is_overwritten_is_a_loss_and_a_passing_file_is_none() {
    let home = recorded("//- .agents/skills/a = a");
    home.write(&format!("{A}/.SKILL.md.swp"), "An editor's.");
    snapshot(&home);
    home.remove(&format!("{A}/.SKILL.md.swp"));
    assert_eq!(news(&home), "");
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    write_a(&home, "Theirs.\n");
    assert_eq!(news(&home), "Changed .agents/skills/a LOSS");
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
fn a_loss_is_news_again_when_its_restore_is_undone() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/b = b");
    write_a(&home, "Theirs.\n");
    remove(&home, ".agents/skills/b");
    let losses = news(&home);
    home.perform(restore_root(&home, ".agents/skills")).unwrap();
    undo(&home.env, None).unwrap();
    assert_eq!(news(&home), losses);
    super::redo(&home.env, None).unwrap();
    assert_eq!(news(&home), "");
    home.perform(Intent::Trash {
        skills: vec![home.skill(".agents/skills/b")],
    })
    .unwrap();
    undo(&home.env, None).unwrap();
    super::redo(&home.env, None).unwrap();
    assert_eq!(news(&home), "");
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

#[cfg(unix)]
#[test]
fn a_run_bit_comes_back_in_one_step() {
    use std::os::unix::fs::PermissionsExt;
    let home = recorded("//- .agents/skills/a = a");
    let file = home.path(A).join("SKILL.md");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    home.perform(restore(1, Some(1))).unwrap();
    assert_eq!(crate::edit::Change::files(&home.env, 1).unwrap().len(), 1);
    let runs = || file.metadata().unwrap().permissions().mode() & 0o111;
    assert_eq!(runs(), 0);
    undo(&home.env, None).unwrap();
    assert_eq!(runs(), 0o111);
}

#[test]
fn a_snapshot_that_races_with_a_change_of_ours_records_no_edit_twice() {
    let home = recorded("//- .agents/skills/a = a");
    for round in 0..30u64 {
        home.write(&format!("{A}/data"), noise(round, 200_000));
        let hide = Intent::Hide {
            skills: vec![home.skill(A)],
            hidden: round % 2 == 0,
        };
        let proposal = crate::changes::plan(&home.survey(), &hide, &Default::default()).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| snapshot(&home));
            std::thread::sleep(std::time::Duration::from_millis(round));
            proposal.apply(&home.env).unwrap();
        });
    }
    let events = history::with(&home.env, |history| history.events(1)).unwrap();
    let told = Vec::from_iter(
        events
            .iter()
            .map(|event| (event.state.version, event.cause.is_outside())),
    );
    assert_eq!(
        told,
        Vec::from_iter((1..=61).map(|version| (version, version % 2 == 0)))
    );
}
