use super::sources::{home, response, serve, skill, tar_gz, zip};
use super::{Home, agent, need};
use crate::base::error::Error;
use crate::base::hash::hash;
use crate::changes::{Intent, Pick};
use crate::edit::trash::TrashItem;
use crate::sources::{Progress, Staged, search};
use crate::store::config::Config;
use crate::tests::undo;
use insta::assert_snapshot;

fn names(home: &Home, source: &str) -> String {
    home.fetch(source)
        .unwrap()
        .offers
        .iter()
        .map(|offer| offer.name.clone())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn installs_from_git_shares_and_undoes() {
    need!(Git);
    let home = home(
        "
        //- repo/skills/a = a
        //- repo/skills/a/examples/inner = inner
        //- repo/skills/b = b
        //- .claude/settings.json
        {}
    ",
    );
    let url = home.commit();
    let before = home.snapshot();
    let staged = home.fetch(&url).unwrap();
    assert_eq!((staged.offers.len(), staged.commit.as_ref().unwrap().len()), (2, 40));
    let root = home.root(".agents/skills");
    let share = vec![agent("claude")];
    home.perform(Intent::Install {
        staged: Some(staged.into()),
        picks: vec![Pick::default()],
        root,
        share,
    })
    .unwrap();
    assert_eq!(home.read(".claude/skills/a/SKILL.md"), skill("a"));
    assert!(!home.path(".agents/skills/b").exists());
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn the_short_spellings_pick_a_path_a_skill_and_a_ref() {
    need!(Git);
    let home = home(
        "
        //- repo/skills/a = a
        //- repo/more/b = b
    ",
    );
    let url = home.commit();
    home.git("tag v1");
    home.write("repo/more/c/SKILL.md", skill("c"));
    home.commit();
    // The user's own git settings apply, and here they lead away from the network.
    let instead = "insteadOf = https://github.com/team/skills";
    home.write(".gitconfig", format!("[url \"{url}\"]\n{instead}.git\n{instead}\n"));
    assert_eq!(names(&home, "team/skills"), "b c a");
    assert_eq!(names(&home, "team/skills/more"), "b c");
    assert_eq!(names(&home, "team/skills@c"), "c");
    assert_eq!(names(&home, "team/skills#v1"), "b a");
    assert_eq!(names(&home, "https://github.com/team/skills/tree/v1/more"), "b");
    assert!(
        home.failed_install("team/skills#v2")
            .contains("unreachable, private or not there")
    );
    for hostile in [
        "--upload-pack=touch x",
        "team/skills#--upload-pack=x",
        "ext::sh -c x",
        "team/skills/../x",
    ] {
        assert!(
            home.failed_install(hostile).contains("is not a folder, an archive"),
            "{hostile}"
        );
    }
}

#[cfg(unix)]
#[test]
fn archives_keep_bytes_run_bits_and_inner_links() {
    let home = home("");
    let text = format!("\u{feff}{}", skill("a").replace('\n', "\r\n"));
    home.write(
        "我的 a.tar.gz",
        tar_gz(&[("a/SKILL.md", &text), ("a/run", "#!/bin/sh\n"), ("a/go", "-> run")]),
    );
    home.write("b.skill", zip(&[("SKILL.md", &skill("../B b")), ("说明.md", "你好")]));
    home.install("我的 a.tar.gz");
    home.install("b.skill");
    assert_eq!(home.read(".agents/skills/a/SKILL.md"), text);
    assert_eq!(
        crate::os::files::mode(&home.path(".agents/skills/a/go").metadata().unwrap()),
        Some(0o755)
    );
    assert_eq!(home.read(".agents/skills/b-b/说明.md"), "你好");
}

#[test]
fn an_archive_that_leaves_its_folder_is_refused_whole() {
    let home = home("");
    let good = skill("a");
    let outside = home.path("out").display().to_string();
    let escapes: [&[(&str, &str)]; 7] = [
        &[("../../out", "x")],
        &[("a\\..\\..\\out", "x")],
        &[(&outside, "x")],
        &[("a/key", "-> ../../keep")],
        &[("a/key", &format!("-> {outside}"))],
        &[("a/up", "-> .."), ("a/far", "-> up/..")],
        &[("a/up", "-> ../.."), ("a/up/out", "x")],
    ];
    for (escape, pack) in escapes
        .iter()
        .flat_map(|escape| [tar_gz, zip].map(|pack| (escape, pack)))
    {
        home.write("bad.zip", pack(&[&[("a/SKILL.md", good.as_str())], *escape].concat()));
        assert!(home.failed_install("bad.zip").starts_with("Cannot "), "{escape:?}");
    }
}

#[test]
fn an_archive_past_the_limits_or_cut_short_is_refused() {
    let home = home("");
    let good = skill("a");
    let names: Vec<_> = (0..20_000).map(|number| format!("a/{number}")).collect();
    let entries: Vec<_> = names
        .iter()
        .map(|name| (name.as_str(), ""))
        .chain([("a/SKILL.md", good.as_str())])
        .collect();
    let whole = tar_gz(&entries[19_990..]);
    home.write("many.tar.gz", tar_gz(&entries));
    home.write("cut.tar.gz", &whole[..whole.len() - 6]);
    assert!(home.failed_install("many.tar.gz").contains("more than 20,000 files"));
    assert!(home.failed_install("cut.tar.gz").contains("damaged or cut short"));
}

#[test]
fn a_taken_name_is_kept_unless_renamed_or_replaced() {
    let home = home(
        "
        //- from/a = a
        //- .agents/skills/a/SKILL.md
        Mine.
    ",
    );
    assert!(home.failed_install("from").contains("already exists, and is kept"));
    home.install_as(
        "from",
        Pick {
            rename: Some("b".into()),
            ..Pick::default()
        },
    )
    .unwrap();
    assert_eq!(
        home.read(".agents/skills/b/SKILL.md"),
        skill("a").replace("name: a", "name: b")
    );
    home.install_as(
        "from",
        Pick {
            replace: true,
            ..Pick::default()
        },
    )
    .unwrap();
    assert_eq!(home.read(".agents/skills/a/SKILL.md"), skill("a"));
    let old = TrashItem::all(&home.env).unwrap().remove(0).id;
    assert_eq!(
        std::fs::read(home.env.data_folder().join("trash").join(old).join("a/SKILL.md")).unwrap(),
        b"Mine.\n"
    );
}

#[cfg(unix)]
#[test]
fn a_source_that_is_holds_or_links_to_its_destination_changes_nothing() {
    need!(SymbolicLinks);
    let home = home(
        "
        //- .agents/skills/a = a
        //- link -> .agents/skills/a
        //- holder/a -> ../.agents/skills/a
    ",
    );
    let before = home.snapshot();
    for source in [".agents/skills/a", ".agents", "link", "holder"] {
        let error = home
            .install_as(
                source,
                Pick {
                    replace: true,
                    ..Pick::default()
                },
            )
            .unwrap_err();
        assert!(
            error.to_string().contains("is, contains or links to"),
            "{source}: {error}"
        );
        assert_eq!(home.snapshot(), before);
    }
}

fn site(digest_of: fn(&[u8]) -> String) -> String {
    let lone = skill("a");
    let packed = zip(&[("SKILL.md", &skill("b")), ("notes.md", "Notes.")]);
    let index = serde_json::json!({ "skills": [
        { "name": "a", "type": "skill-md", "url": "a.md", "digest": format!("sha256:{}", hash(lone.as_bytes())) },
        { "name": "b", "type": "archive", "url": "/b.zip", "digest": format!("sha256:{}", digest_of(&packed)) },
    ]});
    serve(move |target| match target {
        "/.well-known/agent-skills/index.json" => response(200, index.to_string()),
        "/.well-known/agent-skills/a.md" => response(200, &lone),
        "/b.zip" => response(200, &packed),
        _ => response(404, ""),
    })
}

#[test]
fn a_site_is_held_to_its_digests() {
    let home = home("");
    assert!(
        home.failed_install(&site(|_| hash(b"other")))
            .contains("b does not match its digest")
    );
    home.install(&site(hash));
    assert_eq!(
        [
            home.read(".agents/skills/a/SKILL.md"),
            home.read(".agents/skills/b/notes.md")
        ],
        [skill("a"), "Notes.".into()]
    );
}

#[test]
fn a_cut_connection_and_a_429_leave_nothing_behind() {
    need!(Git);
    let home = home("");
    let whole = response(200, zip(&[("SKILL.md", &skill("a"))]));
    let cut = serve(move |_| whole[..whole.len() - 9].to_vec());
    assert!(
        home.failed_install(&format!("{cut}/a.zip"))
            .contains("the connection failed")
    );
    let busy = serve(|_| response(429, ""));
    for source in [format!("{busy}/a.zip"), format!("{busy}/a.git"), busy] {
        assert!(home.failed_install(&source).contains("429"), "{source}");
    }
}

#[test]
fn a_cancel_ends_a_stalled_fetch_and_leaves_nothing_behind() {
    need!(Git);
    let home = home("");
    let before = home.snapshot();
    for file in ["a.zip", "a.git"] {
        let progress = std::sync::Arc::<Progress>::default();
        let canceller = progress.clone();
        let stalled = serve(move |_| {
            canceller.cancel();
            loop {
                std::thread::park();
            }
        });
        let fetched = Staged::fetch(&home.env, &format!("{stalled}/{file}"), &[], &home.env.home, &progress);
        assert!(matches!(fetched, Err(Error::Cancelled)), "{fetched:?}");
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn the_proxy_is_used_unless_the_host_is_exempt() {
    let mut home = home("");
    let address = site(hash);
    home.env
        .variables
        .insert("HTTP_PROXY".into(), serve(|_| response(403, "")));
    assert!(home.failed_install(&address).contains("proxy"));
    home.env
        .variables
        .insert("no_proxy".into(), "example.com, 127.0.0.1".into());
    assert_eq!(names(&home, &address), "a b");
}

#[test]
fn the_market_is_off_at_first_and_a_failure_is_never_no_results() {
    let home = home("");
    let index = serve(|target| match target {
        "/api/search?q=a%26b&limit=20" => response(
            200,
            r#"{"skills":[{"name":"x","source":"/etc"},{"name":"y","source":"o/r","installs":2}]}"#,
        ),
        "/api/search?q=page&limit=20" => response(200, "<html>"),
        _ => response(500, ""),
    });
    let mut config = Config {
        market_endpoint: Some(index),
        ..Config::default()
    };
    assert!(
        search(&home.env, &config, "a&b", &Progress::default())
            .unwrap_err()
            .to_string()
            .contains("market is off")
    );
    config.market = true;
    let find = |text| search(&home.env, &config, text, &Progress::default());
    let sources: Vec<_> = find("a&b").unwrap().into_iter().map(|listing| listing.source).collect();
    assert_eq!(sources, ["github:o/r@y", "https:///etc#@x"]);
    assert!(find("page").is_err() && find("other").is_err());
}

#[test]
fn an_export_warns_of_a_secret_and_installs_again() {
    let home = home(
        "
        //- .pi/agent/skills/a = a
        //- .pi/agent/skills/b = b
    ",
    );
    home.write(".pi/agent/skills/b/keys.txt", format!("\nghp_{}\n", "aB3".repeat(12)));
    let skills = vec![home.skill(".pi/agent/skills/a"), home.skill(".pi/agent/skills/b")];
    let export = Intent::Export {
        skills,
        to: "~/out.zip".into(),
    };
    assert_snapshot!(home.perform(export.clone()).unwrap(), @"b/keys.txt, line 2, looks like a key or token. It would be copied as it is.");
    assert!(home.refusal(export).contains("already exists"));
    home.install("out.zip");
    assert_eq!(
        home.read(".agents/skills/b/keys.txt"),
        home.read(".pi/agent/skills/b/keys.txt")
    );
}
