//! What earlier releases stored must open whole. `formats/` holds a sample of each version; never edit one.

use super::{Home, need, tree};
use crate::base::error::Error;
use crate::changes::Intent;
use crate::edit::trash::TrashItem;
use crate::edit::{history, unsaved};
use crate::store::config::{Config, Theme};
use crate::tests::undo;

fn sample(text: &str) -> Home {
    with_data_in_the_home(tree(&crate::base::text::with_lf(text)))
}

fn with_data_in_the_home(mut home: Home) -> Home {
    for (name, folder) in [("XDG_DATA_HOME", ".local/share"), ("XDG_CONFIG_HOME", ".config")] {
        home.env
            .variables
            .insert(name.into(), home.path(folder).to_string_lossy().into());
    }
    home
}

fn version_1() -> Home {
    sample(include_str!("../../formats/1.txt"))
}

#[test]
fn version_1_is_undone_in_the_home_that_it_was_copied_or_moved_to() {
    need!(SymbolicLinks);
    for is_moved in [false, true] {
        let old = version_1();
        let new = with_data_in_the_home(super::undo_and_records::copy_of(&old));
        let old = (!is_moved).then(|| (old.snapshot(), old));
        new.perform(Intent::Restore { item: "1-1-0".into() }).unwrap();
        undo(&new.env, Some(1)).unwrap();
        assert_eq!(
            new.verdicts("pi"),
            "listed    .agents/skills/a\nlisted    .agents/skills/old\n"
        );
        assert!(old.is_none_or(|(before, old)| old.snapshot() == before));
    }
}

/// Its records were written in `/home/old`, and its last change was killed after the first of two steps.
#[test]
fn version_2_opens_whole() {
    let home = sample(include_str!("../../formats/2.txt"));
    crate::edit::recover(&home.env).unwrap();
    assert_eq!(home.verdicts("pi"), "listed    .agents/skills/b\n");
    let mut chinese = home.env.clone();
    chinese.language = crate::base::language::Language::Chinese;
    assert_eq!(history(&home.env, 9).unwrap()[0].summary, "Moved 2 skills to the trash");
    assert!(history(&chinese, 9).unwrap()[0].summary.contains("2 个技能"));
    assert_eq!(TrashItem::all(&home.env).unwrap()[0].from, "~/.agents/skills/old");
    assert_eq!(
        unsaved::load(&home.env, &home.path(".agents/skills/b/SKILL.md"))
            .unwrap()
            .unwrap()
            .text,
        "Half a thought"
    );
    assert_eq!(
        *crate::sources::record::all(&home.env).unwrap()[0].1.folder,
        *home.path(".agents/skills/b")
    );
    assert_eq!(
        *crate::library::drafts::all(&home.env).unwrap()[0]
            .1
            .installed
            .as_ref()
            .unwrap()
            .folder,
        *home.path(".agents/skills/b")
    );
    assert_eq!(
        crate::library::approval::of_skill(&home.survey(), &home.skill(".agents/skills/b"))
            .unwrap()
            .standing,
        crate::library::approval::Standing::Approved
    );
    assert!(
        crate::usage::Usage::update(&home.env, &[])
            .unwrap()
            .has_data(crate::model::AgentId::REFERENCE)
    );
    assert_eq!(
        Vec::from_iter(
            crate::projects::all(&home.env)
                .unwrap()
                .into_iter()
                .filter(|project| *project != home.env.project)
        ),
        [home.path("blog")]
    );
    assert!(crate::store::notices::notices(&home.env).unwrap()[0].starts_with("usage.json was damaged"));
    crate::tests::redo(&home.env, None).unwrap();
    assert!(home.path(".agents/skills/c").exists());
}

#[test]
fn version_1_opens_whole() {
    need!(SymbolicLinks);
    let home = version_1();
    let config = Config::load(&home.env).unwrap();
    assert_eq!(
        (config.theme, config.last_agent.as_deref(), config.context_tokens),
        (Theme::Dark, Some("all"), Some(200_000))
    );
    assert_eq!(
        (config.recent_projects, config.added_folders),
        (vec![home.path("shop")], vec![home.path("extra")])
    );
    assert_eq!(
        (config.agents["codex"], config.env["CODEX_HOME"].as_str()),
        (false, "~/codex")
    );
    assert_eq!(config.silenced_checks, ["bom"]);
    assert_eq!(
        (config.language, config.panes["sidebar"]),
        (crate::base::language::Language::English, 260)
    );

    let survey = crate::survey::Survey::new(home.env.clone(), &[crate::model::AgentId::REFERENCE]);
    let usage = crate::usage::Usage::update(&home.env, &[]).unwrap();
    assert_eq!(
        usage.of(&survey, &survey.views[0]).unwrap()(&survey.views[0].skills[0])
            .unwrap()
            .by_command,
        1
    );
    assert_eq!(
        (config.market, config.market_endpoint.as_deref()),
        (true, Some("https://index.example.com"))
    );
    let (_, install) = crate::sources::record::all(&home.env).unwrap().remove(0);
    assert_eq!(install.source.title(&home.env), "https://example.com/skills.git#main");
    assert_eq!(
        install.original_text(&home.env, "SKILL.md").unwrap(),
        home.read(".agents/skills/b/SKILL.md")
    );
    let library = &config.library;
    assert_eq!(
        (
            library.builtin,
            library.prompt_listing,
            library.drafts,
            library.time_limit
        ),
        (false, false, true, 5)
    );
    assert_eq!(
        (&*library.environment, &*library.runner, library.tools.len()),
        ("dev", "box 'a b'", 1)
    );
    assert_eq!(
        [&library.host_dirs[0], &library.workspace_dirs[0], &library.disabled[0]],
        ["~/team", "docs", "~/team/a/SKILL.md"]
    );
    let (_, draft) = crate::library::drafts::all(&home.env).unwrap().remove(0);
    assert_eq!(draft.files["SKILL.md"], home.read(".agents/skills/b/SKILL.md"));
    assert_eq!(draft.installed.unwrap().replaced.unwrap(), "1-1-0");
    assert_eq!(
        crate::library::approval::of_skill(&survey, &home.skill(".agents/skills/b"))
            .unwrap()
            .standing,
        crate::library::approval::Standing::Approved
    );
    assert_eq!(unsaved::all(&home.env).unwrap()[0].text, "Half a thought");
    assert_eq!(history(&home.env, 9).unwrap()[0].summary, "Renamed a to b");

    home.perform(Intent::Restore {
        item: TrashItem::all(&home.env).unwrap().remove(0).id,
    })
    .unwrap();
    undo(&home.env, Some(1)).unwrap();
    assert!(home.verdicts("claude").starts_with("listed    .claude/skills/a\n"));
    assert_eq!(
        home.verdicts("pi"),
        "listed    .agents/skills/a\nlisted    .agents/skills/old\n"
    );
}

#[test]
fn sets_of_version_2_open_whole() {
    use crate::store::sets::{Renamed, Sets};
    let home = sample(include_str!("../../formats/2.txt"));
    let disk = crate::disk::Disk::default();
    let sets = Sets::on(&disk, &home.env).unwrap();
    let core = &sets.sets["Core"];
    assert!(core.always_on && core.skills.contains("b") && core.origins.contains("github:a/b"));
    assert_eq!(*core.folders[0], *home.path(".claude/skills"));
    assert_eq!(sets.notes["b"], "Mine.");
    let shelf = crate::store::shelf::Shelf::on(&disk, &home.env).unwrap();
    assert_eq!(*shelf.skills["c"].links[0].at, *home.path(".claude/skills/c"));
    let (_, old) = crate::store::migrate::OldProjectSets::all(&disk, &home.env)
        .unwrap()
        .remove(0);
    assert_eq!(*old.project, *home.path("blog"));
    let project = old.migrated(&disk, &home.env.in_project(&old.project)).unwrap();
    assert_eq!(
        *project.written.files[0].path,
        *std::path::Path::new(".claude/settings.local.json")
    );
    assert!(project.written.off["claude"].contains("d") && project.kept_on["e"].contains("claude"));
    assert_eq!(Renamed::all(&home.env).unwrap()[0].to, "b");
}

/// What each of these agents lists in the shop.
fn in_the_shop(home: &Home) -> [String; 4] {
    ["pi", "claude", "gemini", "codex"].map(|id| super::sets::listed(home, "shop", super::agent(id)))
}

#[test]
fn projects_and_shelves_of_each_format_go_on_working_and_can_be_taken_back() {
    use super::sets::{shelve, use_sets};
    need!(SymbolicLinks);
    for text in [
        include_str!("../../formats/2-sets.txt"),
        include_str!("../../formats/project-sets.txt"),
    ] {
        let home = sample(&text.replace("/home/old", "$HOME"));
        assert_eq!(
            in_the_shop(&home),
            ["css far", "css far tax", "css far", "css far sql tax"]
        );
        let sets = crate::advice::projects::sets(&home.survey()).unwrap();
        assert_eq!(
            Vec::from_iter(sets.iter().map(|set| (set.only_in_its_projects, set.projects.len()))),
            [(false, 0), (true, 1)]
        );
        use_sets(&home, &["data"]);
        assert_eq!(in_the_shop(&home), ["sql", "sql tax", "sql", "sql tax"]);
        use_sets(&home, &[]);
        shelve(&home, "web", false);
        assert_eq!(in_the_shop(&home), ["css far sql tax"; 4]);
        let left = home
            .snapshot()
            .into_keys()
            .filter(|path| path.starts_with("shop") || path.starts_with(".agents/shelved-skills"));
        let left = Vec::from_iter(left.map(|path| crate::base::paths::slashed(&path)));
        assert_eq!(
            left.join(" "),
            "shop shop/.gemini shop/.gemini/settings.json shop/.git shop/.git/HEAD shop/.git/info shop/.git/info/exclude"
        );
        assert_eq!(
            home.read("shop/.gemini/settings.json") + &home.read("shop/.git/info/exclude"),
            "{ \"theme\": \"x\" }\n# Mine.\n"
        );
    }
}

#[test]
fn a_project_that_moved_under_version_2_is_known_by_its_switches() {
    need!(SymbolicLinks);
    let mut home = sample(&include_str!("../../formats/2-sets.txt").replace("/home/old", "$HOME"));
    std::fs::rename(home.path("shop"), home.path("store")).unwrap();
    home.env.project = home.path("store");
    super::sets::use_sets(&home, &[]);
    assert_eq!(super::sets::listed(&home, "store", super::agent("pi")), "sql tax");
}

#[test]
fn results_of_examples_of_version_2_open_whole() {
    let home = sample(include_str!("../../formats/2.txt"));
    let file = home.path(".agents/skills/b/SKILL.md");
    let kept = crate::triggers::results::KeptRuns::of(&home.env, super::agent("pi"), &file);
    let result = kept.unwrap().unwrap().latest.results.remove(0);
    assert_eq!(result.outcome, crate::triggers::ExampleOutcome::Miss);
    assert_eq!(result.picked, [Some("c".into()), None]);
}

#[test]
fn updating_the_config_keeps_comments_and_unknown_keys() {
    need!(SymbolicLinks);
    let home = version_1();
    let before = home.read(".config/skillscope/config.toml");
    Config::update(&home.env, |config| config.theme = Theme::Light).unwrap();
    assert_eq!(
        home.read(".config/skillscope/config.toml"),
        before.replace("\"dark\"", "\"light\"")
    );
}

#[test]
fn a_newer_version_is_refused_and_left_untouched() {
    need!(SymbolicLinks);
    let home = version_1();
    let files = [
        ".config/skillscope/config.toml",
        ".local/share/skillscope/journal/000001/change.json",
        ".local/share/skillscope/trash/1-1-0.json",
    ];
    let newer = files.map(|file| {
        home.read(file)
            .replace("version = 1", "version = 99")
            .replace("\"version\": 1", "\"version\": 99")
    });
    files.iter().zip(&newer).for_each(|(file, text)| home.write(file, text));
    assert!(matches!(
        Config::update(&home.env, |config| config.theme = Theme::Light),
        Err(Error::Newer { .. })
    ));
    assert!(matches!(undo(&home.env, None), Err(Error::Newer { .. })));
    assert!(matches!(
        crate::changes::empty_trash(&home.env, &["1-1-0".into()]),
        Err(Error::Newer { .. })
    ));
    assert_eq!(files.map(|file| home.read(file)), newer);
}

#[test]
fn dismissed_items_stay_dismissed() {
    let home = sample(include_str!("../../formats/dismissed.txt"));
    let checkup = crate::advice::checkup(&home.survey(), &[], &[]).unwrap();
    assert_eq!(checkup.dismissed, 1);
    assert!(
        checkup
            .actions
            .iter()
            .all(|action| action.kind != crate::advice::AdviceKind::Namesakes)
    );
}

#[test]
fn accepted_points_stay_accepted() {
    let home = sample(include_str!("../../formats/accepted.txt"));
    let review = crate::review::installed::of_skill(&home.survey(), &home.skill(".agents/skills/a")).unwrap();
    assert!(review.level == crate::review::Level::Look && review.points.iter().all(|point| point.accepted));
}

#[test]
fn what_was_off_before_its_source_stays_off() {
    let home = sample(include_str!("../../formats/sources-off.txt"));
    let skills = Vec::from([".agents/skills/a", ".agents/skills/b"].map(|folder| home.skill(folder)));
    let source = "Your own".into();
    home.perform(Intent::SwitchSource {
        source,
        skills,
        on: true,
        scope: None,
    })
    .unwrap();
    let settings = home.read(".pi/agent/settings.json");
    assert!(
        settings.contains("-skills/b/") && !settings.contains("-skills/a/"),
        "{settings}"
    );
}

#[test]
fn a_kept_copy_is_still_kept() {
    let home = sample(include_str!("../../formats/copies.txt"));
    crate::copies::refresh(&home.env).unwrap();
    assert!(home.read(".kiro/skills/a/SKILL.md").contains("Does more."));
}

#[test]
fn a_manifest_of_version_1_merges_from_what_was_last_synced() {
    let home = sample(include_str!("../../formats/synced.txt"));
    home.take("dotfiles");
    assert_eq!(
        home.read(".claude/skills/b/SKILL.md"),
        "---\nname: b\ndescription: Does it better.\n---\nMine.\n"
    );
    assert!(home.verdicts("pi").starts_with("disabled"));
}

/// It has no journal, so the original that the update merges from can only come from the store.
#[test]
fn records_of_version_3_and_a_store_of_version_1_open_whole() {
    use super::versions::{id, news, restore};
    need!(SymbolicLinks);
    let home = sample(include_str!("../../formats/3.txt"));
    home.write(
        ".local/share/skillscope/versions/store.sqlite",
        include_bytes!("../../formats/store-1.sqlite"),
    );
    assert_eq!(news(&home), "Changed .agents/skills/a\nGone .agents/skills/gone LOSS");
    home.perform(restore(id(&home, "gone"), None)).unwrap();
    assert_eq!(home.read(".claude/skills/gone/scripts/run.sh"), "true\n");
    assert_eq!(crate::sources::pinned::Synced::all(&home.env).unwrap().len(), 1);
    home.perform(super::updates::update(&home, None)).unwrap();
    assert!(
        home.read(".agents/skills/a/SKILL.md")
            .ends_with("My one.\n\nTwo.\n\nTheir three.\n")
    );
}

/// Only the bases can tell a skill that was removed here from one that is new there.
#[test]
fn manifests_of_version_2_open_with_their_bases() {
    let home = sample(include_str!("../../formats/manifest-2.txt"));
    assert!(home.status("dotfiles").unwrap().differences.is_empty());
    for folder in [".claude/skills/team/b", "shop/.agents/skills/c"] {
        crate::os::write::erase(&home.path(folder)).unwrap();
    }
    let home_status = super::machines::told(&home.status("dotfiles").unwrap());
    assert_eq!(home_status, "Outgoing b: It was removed here.\n");
    assert!(home.read("shop/skillscope.toml").contains("[skills.c]"));
    home.perform(super::sync::pin()).unwrap();
    assert!(!home.read("shop/skillscope.toml").contains("[skills.c]"));
}

#[test]
fn the_owner_of_a_secret_is_still_its_owner() {
    let home = sample(include_str!("../../formats/variables.txt"));
    let owners = crate::store::variable_owners::Owners::load(&home.env).unwrap().unwrap();
    let owner = owners.of(&home.path(".agents/skills/a")).unwrap();
    assert!(owner.id == "5d41402abc4b2a76" && owner.inherits.contains("secret TOKEN"));
}

#[test]
fn trigger_results_that_name_no_model_open_whole() {
    let kept =
        r#"{"version":2,"earlier":null,"latest":{"at":1,"asked":"m","description":"d","listing":"0","results":[]}}"#;
    let home = tree("");
    let kept: crate::triggers::results::KeptRuns =
        crate::store::records::decode(&home.env, &home.env.home, kept.as_bytes()).unwrap();
    assert_eq!((&*kept.latest.asked, &*kept.latest.respondent.model), ("m", ""));
}
