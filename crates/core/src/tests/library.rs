use super::{Home, tree};
use crate::advice::verdicts::Action;
use crate::changes::Intent;
use crate::library::Library;
use crate::model::{AgentId, Scope};
use crate::store::config::Config;
use crate::tests::undo;
use insta::assert_snapshot;
use serde_json::json;

const LIBRARY: AgentId = AgentId::LIBRARY;
const CONFIG: &str = "config/skillscope/config.toml";

fn home(text: &str) -> Home {
    let mut home = tree(text);
    for (variable, folder) in [("XDG_CONFIG_HOME", "config"), ("XDG_DATA_HOME", "data")] {
        home.env
            .variables
            .insert(variable.into(), home.path(folder).display().to_string());
    }
    home
}

#[test]
fn the_strongest_layer_wins_and_a_skill_for_elsewhere_shadows_nothing() {
    let home = home(
        r#"
        //- config/skillscope/config.toml
        [library]
        builtin = true
        environment = "dev"
        workspace_dirs = ["docs"]
        host_dirs = ["~/second", "~/first", "~/gone"]
        //- shop/.agents/skills/a = a
        //- shop/docs/a = a
        //- shop/docs/why = why-is-my-skill-not-used
        //- second/b = b
        //- second/write = write-a-skill
        //- second/c/SKILL.md
        ---
        description: Elsewhere.
        platforms: [plan9]
        ---
        //- first/b = b
        //- first/c/SKILL.md
        ---
        description: Elsewhere.
        environments: [production]
        ---
        //- data/skillscope/library/host/c/SKILL.md
        ---
        description: Everywhere.
        platforms: []
        environments: [Dev]
        ---
        //- data/skillscope/library/custom/c = c
    "#,
    );
    assert_snapshot!(home.verdicts("library"), @"
    listed    shop/.agents/skills/a
    shadowed  shop/docs/a  NameTaken shop/.agents/skills/a
    listed    shop/docs/why
    shadowed  /(built in)/why-is-my-skill-not-used  NameTaken shop/docs/why
    listed    /(built in)/write-a-skill
    listed    second/b
    skipped   second/c  OtherPlatform :3
    shadowed  second/write  NameBuiltIn /(built in)/write-a-skill
    shadowed  first/b  NameTaken second/b
    skipped   first/c  OtherEnvironment :3
    listed    data/skillscope/library/host/c
    shadowed  data/skillscope/library/custom/c  NameTaken data/skillscope/library/host/c
    problem   PathMissing config/skillscope/config.toml
    ");
    let why = crate::advice::verdicts::verdicts(
        &home.survey(),
        &home.skill("second/write"),
        crate::changes::Copies::TheOneGiven,
    )
    .unwrap();
    assert_eq!(
        why.iter().find(|verdict| verdict.agent == LIBRARY).unwrap().actions[0],
        Action::CopyAndRename
    );
}

#[test]
fn built_in_skills_pass_every_check_and_can_only_be_copied() {
    let home = home("//- data/skillscope/library/custom/a = a");
    let survey = home.survey();
    let both =
        ["write-a-skill", "why-is-my-skill-not-used"].map(|name| survey.find(name, &home.env.home, None).unwrap());
    assert!(
        crate::checks::check(&survey, &both)
            .unwrap()
            .iter()
            .all(|report| report.findings.is_empty())
    );
    let skill = both[0].clone();
    let skills = both.to_vec();
    let rename = Intent::Rename {
        skill: skill.clone(),
        name: "b".into(),
    };
    for intent in [Intent::Hide { skills, hidden: true }, rename] {
        assert!(home.refusal(intent).contains("is read-only"));
    }
    home.perform(Intent::Duplicate {
        skill,
        name: "mine".into(),
        root: survey.default_root(Some(LIBRARY), Scope::User),
    })
    .unwrap();
    assert!(
        home.read("data/skillscope/library/custom/mine/SKILL.md")
            .starts_with("---\nname: mine\n")
    );
    assert_eq!(
        survey.install_root(Some(LIBRARY), Scope::User),
        home.root("data/skillscope/library/host")
    );
}

#[test]
fn its_switches_keep_the_rest_of_the_config_and_follow_a_rename() {
    let home = home(
        "
        //- config/skillscope/config.toml
        version = 1
        [library] # Mine.
        builtin = false # Too long.
        //- shop/.agents/skills/a = a
        //- data/skillscope/library/custom/a = a
    ",
    );
    let before = home.read(CONFIG);
    home.perform(Intent::Prefer {
        skill: home.skill("data/skillscope/library/custom/a"),
        agent: LIBRARY,
        scope: None,
    })
    .unwrap();
    home.perform(Intent::Rename {
        skill: home.skill("shop/.agents/skills/a"),
        name: "b".into(),
    })
    .unwrap();
    assert_eq!(
        home.read(CONFIG),
        format!("{before}disabled = [\"~/shop/.agents/skills/b/SKILL.md\"]\n")
    );
    assert!(home.verdicts("library").starts_with("disabled  shop/.agents/skills/b"));
    (0..2).for_each(|_| drop(undo(&home.env, None).unwrap()));
    Config::update(&home.env, |config| config.library.builtin = true).unwrap();
    assert_eq!(home.read(CONFIG), before.replace("false", "true"));
}

#[test]
fn a_first_setting_starts_the_config_with_its_version() {
    let home = home("");
    Config::update(&home.env, |config| config.library.drafts = true).unwrap();
    assert_eq!(home.read(CONFIG), "version = 1\n\n[library]\ndrafts = true\n");
    assert!(home.survey().view(LIBRARY).is_ok());
}

#[test]
fn rolling_a_draft_back_restores_what_was_there_and_keeps_later_edits_in_the_trash() {
    let home = home(
        "
        //- config/skillscope/config.toml
        library = { drafts = true }
        //- shop/.agents/skills/a = a
        //- shop/.agents/skills/a/notes.md
        Mine.
    ",
    );
    let before = home.snapshot();
    let proposal = json!({ "name": "a", "description": "New: better.", "body": "Steps." });
    let answer = Library::open(&home.env)
        .unwrap()
        .call("propose_skill", proposal, &|| false)
        .unwrap();
    let id = answer["draft"].as_str().unwrap();
    assert_eq!(home.snapshot(), before);
    home.perform(Intent::InstallDraft { id: id.into() }).unwrap();
    assert_eq!(
        home.read("shop/.agents/skills/a/SKILL.md"),
        "---\nname: a\ndescription: \"New: better.\"\n---\n\nSteps.\n"
    );
    home.write("shop/.agents/skills/a/later.md", "Later.");
    home.perform(Intent::RollBackDraft { id: id.into() }).unwrap();
    assert_eq!(home.snapshot(), before);
    let item = crate::edit::trash::TrashItem::all(&home.env).unwrap().remove(0).id;
    assert_eq!(home.read(&format!("data/skillscope/trash/{item}/a/later.md")), "Later.");
}

#[test]
fn keeping_an_example_neither_ends_an_approval_nor_brings_one_back() {
    use crate::library::approval::{Standing, of_skill};
    let home = tree("//- shop/.agents/skills/a = a\n//- shop/.agents/skills/a/run.sh\necho");
    let skill = home.skill("shop/.agents/skills/a");
    let approval = || of_skill(&home.survey(), &skill).unwrap();
    let keep = |query: &str| {
        let add = vec![crate::triggers::examples::Example {
            query: query.into(),
            should_trigger: true,
        }];
        home.perform(Intent::ChangeExamples {
            skill: skill.clone(),
            add,
            remove: Vec::new(),
        })
        .unwrap();
    };
    approval().grant(&home.survey(), &[]).unwrap();
    keep("one");
    keep("two");
    assert_eq!(approval().standing, Standing::Approved);
    let written = home.read("shop/.agents/skills/a/evals/trigger-evals.json");
    assert_eq!(written.matches("\n    \"query\"").count(), 2, "{written}");
    crate::tests::undo(&home.env, None).unwrap();
    assert_eq!(approval().standing, Standing::Approved);
    home.write("shop/.agents/skills/a/run.sh", "rm -r .");
    keep("three");
    assert_eq!(approval().standing, Standing::Ended);
}
