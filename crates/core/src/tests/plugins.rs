//! Switching plugins, and what is said of those that cannot load. Which skills a plugin has is in the recorded cases.

use super::{Home, agent, tree};
use crate::advice::verdicts::Action;
use crate::changes::Intent;
use crate::model::Scope;
use insta::assert_snapshot;

const CLAUDE: &str = r#"
//- .claude/plugins/known_marketplaces.json
{ "m": { "source": { "source": "github" }, "installLocation": "$HOME/market" } }
//- market/.claude-plugin/marketplace.json
{ "plugins": [{ "name": "p", "source": "./p" }] }
//- .claude/plugins/installed_plugins.json
{ "plugins": { "p@m": [{ "installPath": "$HOME/p" }] } }
//- .claude/settings.json
{ "enabledPlugins": { "p@m": true } }
//- p/skills/a = a
"#;
const CODEX: &str = r#"
//- .codex/config.toml
[plugins."p@m"]
enabled = true # for now
//- .codex/plugins/cache/m/p/local/.codex-plugin/plugin.json
{ "name": "p" }
//- .codex/plugins/cache/m/p/local/skills/a = a
"#;
const COPILOT: &str = r#"
//- .copilot/config.json
// Managed.
{ "installedPlugins": [{ "name": "p", "marketplace": "m", "enabled": true, "cache_path": "$HOME/p" }] }
//- .copilot/settings.json
{ "enabledPlugins": { "p@m": true } }
//- p/skills/a = a
"#;
const GEMINI: &str = r#"
//- .gemini/extensions/p/.gemini-extension-install.json
{ "type": "link", "source": "$HOME/p" }
//- p/gemini-extension.json
{ "name": "p" }
//- p/skills/a = a
"#;
/// The agent, its home, the plugin's id and the plugin's folder.
const HOMES: [(&str, &str, &str, &str); 4] = [
    ("claude", CLAUDE, "p@m", "p"),
    ("codex", CODEX, "p@m", ".codex/plugins/cache/m/p/local"),
    ("copilot", COPILOT, "p@m", "p"),
    ("gemini", GEMINI, "p", "p"),
];

fn switch(id: &str, plugin: &str, on: bool, scope: Option<Scope>) -> Intent {
    Intent::SwitchPlugin {
        agent: agent(id),
        plugin: plugin.into(),
        on,
        scope,
    }
}

fn last_action(home: &Home, folder: &str) -> Option<Action> {
    let verdicts = crate::advice::verdicts::verdicts(
        &home.survey(),
        &home.skill(&format!("{folder}/skills/a")),
        crate::changes::Copies::TheOneGiven,
    )
    .unwrap();
    verdicts[0].actions.last().copied()
}

#[test]
fn a_plugin_goes_off_and_on_again() {
    for (id, files, plugin, folder) in HOMES {
        let home = tree(files);
        let before = home.snapshot();
        assert_eq!(last_action(&home, folder), Some(Action::SwitchPluginOff), "{id}");
        home.perform(switch(id, plugin, false, None)).unwrap();
        assert!(home.verdicts(id).starts_with("disabled"), "{id}");
        assert_eq!(last_action(&home, folder), Some(Action::SwitchPluginOn), "{id}");
        home.perform(switch(id, plugin, true, None)).unwrap();
        assert!(home.verdicts(id).starts_with("listed"), "{id}");
        let mut after = home.snapshot();
        after.retain(|path, _| before.contains_key(path));
        assert_eq!(after, before, "{id}");
    }
}

#[test]
fn a_plugin_whose_files_are_gone_is_a_problem_until_it_is_off() {
    for (id, files, plugin, folder) in HOMES {
        let home = tree(files);
        std::fs::remove_dir_all(home.path(folder)).unwrap();
        assert!(home.verdicts(id).starts_with("problem   PluginMissing"), "{id}");
        home.perform(switch(id, plugin, false, None)).unwrap();
        assert_eq!(home.verdicts(id), "", "{id}");
    }
}

#[test]
fn the_switch_goes_where_it_can_take_effect() {
    let home = tree(CLAUDE);
    let on = r#"{ "enabledPlugins": { "p@m": true } }"#;
    home.write("shop/.claude/settings.json", on);
    assert_snapshot!(
        home.refusal(switch("claude", "p@m", false, Some(Scope::User))),
        @"That would not work. Higher-priority settings decide whether Claude Code loads the plugin p@m."
    );
    home.perform(switch("claude", "p@m", false, None)).unwrap();
    assert_snapshot!(home.verdicts("claude"), @"disabled  p/skills/a  PluginOff shop/.claude/settings.local.json:3");
    assert_eq!(home.read(".claude/settings.json").trim(), on);
    assert_snapshot!(home.refusal(switch("claude", "q@m", false, None)), @"Claude Code has no plugin q@m.");
}
