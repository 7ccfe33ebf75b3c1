//! A project is restored from another installer's lock file, as its makers mean it.

use super::adoption::{FOLDER_HASH, apm_lock, repository, skills_lock};
use super::sources::{home, skill};
use super::sync::{drifts, sync};
use super::{Home, need};
use crate::base::hash::hash;
use crate::sources::Progress;
use crate::sources::locks;
use crate::sources::pinned::Setup;
use crate::sources::source::Source;
use serde_json::{Value, json};

const FILE: &str = "shop/.agents/skills/a/SKILL.md";

fn lock(home: &Home, entry: Value) {
    home.write(
        "shop/skills-lock.json",
        json!({ "version": 1, "skills": { "a": entry } }).to_string(),
    );
}

#[test]
fn the_locked_version_is_restored_and_no_other() {
    need!(Git);
    let with = |file: &str, lock: &dyn Fn(&Home) -> String| {
        let home = home("//- .claude/settings.json\n{}");
        home.write(file, lock(&home));
        home
    };
    for home in [
        with("shop/apm.lock.yaml", &|home| apm_lock(home, &repository(home))),
        with("shop/skills-lock.json", &|home| {
            skills_lock(&repository(home), FOLDER_HASH)
        }),
    ] {
        home.perform(sync(&home)).unwrap();
        assert!(
            home.read("shop/.claude/skills/a/SKILL.md")
                .ends_with("One.\n\nTwo.\n\nThree.\n")
        );
        assert_eq!(drifts(&home), "");
    }
    let home = with("shop/skills-lock.json", &|home| {
        skills_lock(&repository(home), &"0".repeat(64))
    });
    assert!(
        home.refusal(sync(&home))
            .contains("has no version of a with the hash that was locked")
    );
}

#[test]
fn a_hash_from_windows_finds_its_version() {
    need!(Git);
    let home = home("//- repo/a = a");
    let computed = hash(format!("SKILL.md{}", skill("a").replace('\n', "\r\n")).as_bytes());
    lock(
        &home,
        json!({ "source": home.commit(), "sourceType": "git", "skillPath": "a\\SKILL.md", "computedHash": computed }),
    );
    home.write("repo/a/SKILL.md", skill("a") + "Later.\n");
    home.commit();
    home.perform(sync(&home)).unwrap();
    assert_eq!((home.read(FILE), drifts(&home)), (skill("a"), String::new()));
}

#[test]
fn a_copy_without_the_files_that_its_installer_drops_is_the_locked_one_until_it_is_edited() {
    need!(Git);
    let home = home("//- repo/a = a\n//- repo/a/metadata.json\n{}\n//- shop/.agents/skills/a = a");
    let computed = hash(format!("metadata.json{{}}\nSKILL.md{}", skill("a")).as_bytes());
    lock(
        &home,
        json!({ "source": home.commit(), "sourceType": "git", "computedHash": computed }),
    );
    let differences = || {
        let mut setup = Setup::of_project(&home.survey()).unwrap().unwrap();
        setup.verify(&home.env, &Progress::default()).unwrap();
        crate::changes::drift::status(&home.survey(), &setup)
            .unwrap()
            .drifts
            .len()
    };
    assert_eq!(differences(), 0);
    home.write(FILE, skill("a") + "Mine.\n");
    assert_eq!(differences(), 1);
    home.perform(sync(&home)).unwrap();
    assert!(home.read(FILE).ends_with("Mine.\n") && differences() == 1);
}

#[test]
fn each_kind_of_entry_names_the_address_and_the_folder_that_its_installer_would_use() {
    let home = home("");
    let told = |locked: Vec<locks::Locked>| match locked[0].wanted(&home.env) {
        Ok(wanted) => match wanted.source {
            Source::Git { url, .. } => format!("git {url} {}", wanted.subpath),
            source => source.title(&home.env),
        },
        Err(_) => "refused".into(),
    };
    let of_skills = |source: &str, kind: &str| {
        lock(&home, json!({ "source": source, "sourceType": kind }));
        told(locks::of_skills(&Default::default(), &home.path("shop/skills-lock.json")).unwrap())
    };
    assert_eq!(of_skills("docs.example.com", "well-known"), "https://docs.example.com");
    assert_eq!(
        of_skills("acme/kit/packs/pro", "github"),
        "git https://github.com/acme/kit.git packs/pro"
    );
    assert_eq!(
        of_skills("https://git.example.com/kit", "git"),
        "git https://git.example.com/kit "
    );
    let of_apm = |fields: &str| {
        home.write(
            "shop/apm.lock.yaml",
            format!("dependencies:\n- {{{fields}, deployed_files: [.agents/skills/a]}}\n"),
        );
        told(locks::of_apm(&Default::default(), &home.path("shop/apm.lock.yaml")).unwrap())
    };
    assert_eq!(
        of_apm("repo_url: acme/shop/kit, host: dev.azure.com"),
        "git https://dev.azure.com/acme/shop/_git/kit "
    );
    assert_eq!(
        of_apm("repo_url: acme/kit, virtual_path: packs/pro"),
        "git https://github.com/acme/kit.git packs/pro"
    );
    assert_eq!(of_apm("repo_url: acme/kit, source: registry"), "refused");
}

#[test]
fn a_file_whose_links_apm_rewrites_is_restored_and_any_other_must_have_its_hash() {
    need!(Git);
    let restore = |line: &str| {
        let home = home("//- repo/common/style.md");
        home.write("repo/skills/a/SKILL.md", skill("a") + line);
        home.commit();
        let (path, commit) = (home.path("repo").join(".git"), home.git("rev-parse HEAD"));
        let entry = json!({
            "local_path": path, "resolved_commit": commit, "deployed_files": [".agents/skills/a"],
            "deployed_file_hashes": { ".agents/skills/a/SKILL.md": format!("sha256:{}", hash(b"rewritten")) },
        });
        home.write("shop/apm.lock.yaml", json!({ "dependencies": [entry] }).to_string());
        home.perform(sync(&home)).map(|_| drifts(&home)).ok()
    };
    assert_eq!(
        restore("Read [the style](../../common/style.md).\n").as_deref(),
        Some("")
    );
    assert_eq!(restore("Read [more](more.md).\n"), None);
}
