//! What earlier releases stored must open whole. `formats/` holds a sample of each version; never edit one.

use super::{Home, tree};
use crate::edit::unsaved;
use crate::{Config, Error, Intent, Theme, TrashItem, history, undo};

fn version_1() -> Home {
    let mut home = tree(&crate::base::text::with_lf(include_str!("../../formats/1.txt")));
    home.place.env.extend(
        [("XDG_DATA_HOME", ".local/share"), ("XDG_CONFIG_HOME", ".config")]
            .map(|(name, folder)| (name.into(), home.path(folder).to_string_lossy().into())),
    );
    home
}

#[test]
fn version_1_opens_whole() {
    let home = version_1();
    let config = Config::load(&home.place).unwrap();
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

    let (survey, usage) = (
        crate::Survey::new(home.place.clone(), &[crate::AgentId::REFERENCE]),
        crate::usage::Usage::update(&home.place, &[]).unwrap(),
    );
    assert_eq!(
        usage.of(&survey, &survey.views[0])(&survey.views[0].skills[0])
            .unwrap()
            .by_command,
        1
    );
    assert_eq!(
        (config.market, config.market_endpoint.as_deref()),
        (true, Some("https://index.example.com"))
    );
    let (_, install) = crate::sources::record::all(&home.place).unwrap().remove(0);
    assert_eq!(install.source.title(&home.place), "https://example.com/skills.git#main");
    assert_eq!(
        install.files["SKILL.md"].text().unwrap(),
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
    let (_, draft) = crate::library::drafts::all(&home.place).unwrap().remove(0);
    assert_eq!(draft.files["SKILL.md"], home.read(".agents/skills/b/SKILL.md"));
    assert_eq!(draft.installed.unwrap().replaced.unwrap(), "1-1-0");
    // An approval's file is named after the skill's path, which the sample cannot know.
    let approvals = crate::library::approval::folder(&home.place);
    std::fs::rename(
        approvals.join("of-b.json"),
        crate::store::records::record_of(&approvals, &home.path(".agents/skills/b")),
    )
    .unwrap();
    assert_eq!(
        survey.approval(&home.skill(".agents/skills/b")).unwrap().standing,
        crate::library::approval::Standing::Approved
    );
    assert_eq!(unsaved::all(&home.place)[0].text, "Half a thought");
    assert_eq!(history(&home.place, 9).unwrap()[0].summary, "Renamed a to b");

    home.perform(Intent::Restore {
        item: TrashItem::all(&home.place).unwrap().remove(0).id,
    })
    .unwrap();
    undo(&home.place, Some(1)).unwrap();
    assert_eq!(home.verdicts("claude"), "listed    .claude/skills/a\n");
    assert_eq!(
        home.verdicts("pi"),
        "listed    .agents/skills/a\nlisted    .agents/skills/old\n"
    );
}

#[test]
fn updating_the_config_keeps_comments_and_unknown_keys() {
    let home = version_1();
    let before = home.read(".config/skillscope/config.toml");
    Config::update(&home.place, |config| config.theme = Theme::Light).unwrap();
    assert_eq!(
        home.read(".config/skillscope/config.toml"),
        before.replace("\"dark\"", "\"light\"")
    );
}

#[test]
fn a_newer_version_is_refused_and_left_untouched() {
    let home = version_1();
    let files = [
        ".config/skillscope/config.toml",
        ".local/share/skillscope/journal/000001/change.json",
        ".local/share/skillscope/trash/1-1-0.json",
    ];
    let newer = files.map(|file| {
        home.read(file)
            .replace("version = 1", "version = 2")
            .replace("\"version\": 1", "\"version\": 2")
    });
    files.iter().zip(&newer).for_each(|(file, text)| home.write(file, text));
    assert!(matches!(
        Config::update(&home.place, |config| config.theme = Theme::Light),
        Err(Error::Newer { .. })
    ));
    assert!(matches!(undo(&home.place, None), Err(Error::Newer { .. })));
    assert!(matches!(
        TrashItem::erase(&home.place, &["1-1-0".into()]),
        Err(Error::Newer { .. })
    ));
    assert_eq!(files.map(|file| home.read(file)), newer);
}
