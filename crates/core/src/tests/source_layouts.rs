//! Sources as they are found in the wild: their layouts, their addresses, and what git keeps apart.

use super::sources::{home, response, serve, skill, tar_gz};
use super::{Home, agent, need};
use crate::base::hash::hash;
use crate::changes::{Intent, Pick};
use crate::model::Scope;
use crate::sources::address::parse;
use crate::sources::{Progress, Staged, UpdateState};
use insta::assert_snapshot;

fn offered(home: &Home, source: &str) -> String {
    let offers = home.fetch(source).unwrap().offers;
    let paths: Vec<_> = offers.iter().map(|offer| offer.subpath.as_str()).collect();
    paths.join(" ")
}

#[test]
fn what_people_paste_is_understood() {
    let home = home("");
    let understood = |text: &str| {
        let wanted = parse(text, &home.env, &home.env.home).unwrap();
        let kind = serde_json::to_value(&wanted.source).unwrap()["kind"].take();
        let title = wanted.source.title(&home.env);
        format!(
            "{} {title} /{} {:?}\n",
            kind.as_str().unwrap(),
            wanted.subpath,
            wanted.names
        )
    };
    let pasted = [
        "npx skills add https://github.com/o/r --skill a",
        "$ npx -y skills@latest add o/r -g -a claude-code --skill a b",
        "gh skill install o/r a",
        "github.com/o/r",
        "https://www.github.com/o/r?tab=readme-ov-file",
        "https://github.com/o/r#readme",
        "https://github.com/o/r/blob/main/skills/a/SKILL.md?plain=1#L3",
        "https://github.com/o/r/raw/main/skills/a/SKILL.md",
        "https://github.com/o/r/blob/main/dist/a.skill",
        "gitlab:g/sub/r",
        "https://gitlab.com/g/sub/r/-/tree/main/skills/a?ref_type=heads",
        "https://dev.azure.com/org/p/_git/r?path=/skills/a&version=GBmain",
        "https://bitbucket.org/o/r/src/main/skills/a/",
        "https://codeberg.org/o/r/src/branch/main/skills/a",
        "https://bob:secret@example.com/a/SKILL.md?token=x",
    ];
    assert_snapshot!(pasted.map(understood).concat(), @r#"
    git https://github.com/o/r / ["a"]
    git https://github.com/o/r.git / ["a", "b"]
    git https://github.com/o/r.git / ["a"]
    git https://github.com/o/r / []
    git https://github.com/o/r / []
    git https://github.com/o/r / []
    git https://github.com/o/r#main /skills/a/SKILL.md []
    git https://github.com/o/r#main /skills/a/SKILL.md []
    download https://github.com/o/r/raw/main/dist/a.skill / []
    git https://gitlab.com/g/sub/r.git / []
    git https://gitlab.com/g/sub/r#main /skills/a []
    git https://dev.azure.com/org/p/_git/r#main /skills/a []
    git https://bitbucket.org/o/r#main /skills/a []
    git https://codeberg.org/o/r#main /skills/a []
    download https://example.com/a/SKILL.md / []
    "#);
}

#[test]
fn a_page_address_may_have_a_slash_in_its_branch_and_name_any_file_of_the_skill() {
    need!(Git);
    let home = home("//- repo/skills/a = a\n//- repo/skills/b = b");
    let url = home.commit();
    home.git("checkout -b topic/hints");
    home.write("repo/skills/a/hints.md", "Hints.");
    home.commit();
    home.git("checkout --detach HEAD~");
    home.write(
        ".gitconfig",
        format!("[url \"{url}\"]\ninsteadOf = https://github.com/o/r\n"),
    );
    home.install("https://github.com/o/r/blob/topic/hints/skills/a/hints.md");
    assert_eq!(home.read(".agents/skills/a/hints.md"), "Hints.");
    assert!(!home.path(".agents/skills/b").exists());
}

#[test]
fn ssh_is_tried_where_https_is_refused() {
    need!(Git);
    let home = home("//- repo/a = a");
    let url = home.commit();
    let refusing = serve(|_| response(401, ""));
    home.write(
        ".gitconfig",
        format!(
            "[url \"{refusing}/r\"]\ninsteadOf = https://github.com/o/r.git\n[url \"{url}\"]\ninsteadOf = git@github.com:o/r.git\n"
        ),
    );
    assert_eq!(offered(&home, "o/r"), "a");
}

#[test]
fn each_name_is_offered_once_in_the_build_that_suits_the_folder() {
    need!(Git);
    let home = home(
        "
        //- repo/.agent/skills/a = a
        //- repo/.claude/skills/a = a
        //- repo/.claude/skills/a/claude.md
        //- repo/docs/zh-CN/skills/a = a
        //- repo/skills/a = a
        //- repo/skills/a/general.md
        //- repo/tests/fixtures/broken = broken
        //- repo/skills/secret/SKILL.md
        ---
        name: secret
        description: Ours alone.
        metadata:
          internal: true
        ---
    ",
    );
    let url = home.commit();
    assert_eq!(offered(&home, &url), "skills/a");
    assert_eq!(offered(&home, &format!("{url}#@secret")), "skills/secret");
    home.install(&url);
    home.perform(Intent::Install {
        staged: Some(home.fetch(&url).unwrap().into()),
        picks: vec![Pick::default()],
        root: home.survey().install_root(Some(agent("claude")), Scope::User),
        share: Vec::new(),
    })
    .unwrap();
    assert!(home.path(".agents/skills/a/general.md").exists());
    assert!(home.path(".claude/skills/a/claude.md").exists());

    // Neither the translation nor another tool's build takes the place of one that has gone.
    home.git("rm -r skills/a");
    home.commit();
    let skill = home.skill(".agents/skills/a");
    let upstream = crate::sources::upstreams(&home.survey(), &[skill], &Progress::default())
        .unwrap()
        .remove(0);
    assert!(upstream.failure.unwrap().contains("no longer holds a"));
}

#[test]
fn a_skill_below_another_is_installed_by_name_and_stays_updatable() {
    need!(Git);
    let home = home("//- repo = toolbox\n//- repo/skills/wrench = wrench");
    let url = home.commit();
    home.install(&format!("{url}#@wrench"));
    let upstreams = crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap();
    assert_eq!(
        (&*upstreams[0].name, upstreams[0].state),
        ("wrench", UpdateState::Current)
    );
}

#[test]
fn names_in_any_script_get_folders_of_their_own() {
    need!(Git);
    let home = home("//- repo/周报 = 周报\n//- repo/翻译 = 翻译");
    home.install(&home.commit());
    assert_eq!(home.read(".agents/skills/周报/SKILL.md"), skill("周报"));
    assert_eq!(home.read(".agents/skills/翻译/SKILL.md"), skill("翻译"));
}

#[test]
fn links_within_the_repository_arrive_and_what_git_keeps_elsewhere_is_named() {
    need!(SymbolicLinks);
    let home = home(
        "
        //- repo/a = a
        //- repo/common/draw.sh
        Drawn.
        //- repo/a/scripts -> ../common
        //- repo/a/model.bin
        version https://git-lfs.github.com/spec/v1
    ",
    );
    let url = home.commit();
    home.git(&format!(
        "update-index --add --cacheinfo 160000,{},a/kit",
        "1".repeat(40)
    ));
    home.git("commit --message=Submodule");
    assert_snapshot!(home.fetch(&url).unwrap().notes.join("\n"), @r"
    a/kit is a git submodule, whose files are not installed.
    a/model.bin is kept in Git LFS, so only its pointer is installed.
    ");
    home.install(&url);
    assert_eq!(home.read(".agents/skills/a/scripts/draw.sh"), "Drawn.\n");
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let home = home("//- from/a = a\n//- from/a/.env");
    std::fs::set_permissions(home.path("from/a/.env"), PermissionsExt::from_mode(0o600)).unwrap();
    home.install("from");
    let installed = home.path(".agents/skills/a/.env").metadata().unwrap();
    assert_eq!(crate::os::files::mode(&installed), Some(0o600));
}

#[cfg(unix)]
#[test]
fn a_name_that_is_not_utf_8_is_refused_and_never_garbled() {
    need!(AnyBytesInNames);
    use std::os::unix::ffi::OsStrExt;
    let home = home("//- repo/a = a");
    let name = std::ffi::OsStr::from_bytes(b"\xb2\xe2.md");
    std::fs::write(home.path("repo/a").join(name), "One.").unwrap();
    let mut packed = super::sources::zip(&[("SKILL.md", &skill("a")), ("@@.md", "One.")]);
    for at in memchr::memmem::find_iter(&packed.clone(), b"@@.md") {
        packed[at..at + 2].copy_from_slice(b"\xb2\xe2");
    }
    home.write("a.zip", packed);
    for source in [&home.commit(), "repo", "a.zip"] {
        assert!(home.failed_install(source).contains("is not UTF-8"), "{source}");
    }
}

#[test]
fn a_download_is_known_by_its_bytes_and_no_failure_shows_a_password() {
    let home = home("");
    let address = serve(|target| match target {
        "/dl/a" => response(200, tar_gz(&[("a/SKILL.md", &skill("a"))])),
        "/b/SKILL.md?token=x" => response(200, skill("b")),
        "/c/SKILL.md" => response(200, "<!doctype html><title>Sign in</title>"),
        _ => response(404, ""),
    });
    home.install(&format!("{address}/dl/a"));
    home.install(&format!("{address}/b/SKILL.md?token=x"));
    assert_eq!(
        home.verdicts("pi"),
        "listed    .agents/skills/a\nlisted    .agents/skills/b\n"
    );
    assert!(
        home.failed_install(&format!("{address}/c/SKILL.md"))
            .contains("a web page")
    );
    for ending in ["none.zip", "none.git", "none"] {
        let said = home.failed_install(&format!("{}/{ending}", address.replace("//", "//bob:hunter2@")));
        assert!(said.contains(ending) && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn a_socks_proxy_carries_a_download() {
    use std::io::{Read, Write};
    let mut home = home("");
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5://{}", proxy.local_addr().unwrap());
    home.env.variables.insert("ALL_PROXY".into(), address);
    // It answers for the server, which has nothing.
    std::thread::spawn(move || {
        let (mut stream, _) = proxy.accept().unwrap();
        let connected = [5, 0, 0, 1, 127, 0, 0, 1, 0, 80];
        for answer in [&[5, 0][..], &connected, &response(200, skill("a"))] {
            assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
            stream.write_all(answer).unwrap();
        }
    });
    home.install(&format!("{}/SKILL.md", serve(|_| response(404, ""))));
    assert_eq!(home.read(".agents/skills/a/SKILL.md"), skill("a"));
}

#[test]
fn a_site_gives_what_it_can_and_only_what_is_asked_for() {
    let home = home("");
    let entry = |name: &str, kind: &str| {
        let digest = format!("sha256:{}", hash(skill(name).as_bytes()));
        serde_json::json!({ "name": name, "type": kind, "url": format!("/{name}.md"), "digest": digest })
    };
    let index =
        serde_json::json!({ "skills": [entry("a", "skill-md"), entry("dead", "skill-md"), entry("odd", "film")] });
    let address = serve(move |target| match target {
        "/.well-known/skills/index.json" => response(200, index.to_string()),
        "/a.md" => response(200, skill("a")),
        _ => response(403, ""),
    });
    assert_eq!(offered(&home, &address), "a");
    assert_snapshot!(home.fetch(&address).unwrap().notes.join("\n"), @r"
    dead is left out: the server answered with status 403.
    odd is left out: it is of an unknown type (film).
    ");
    let only = Staged::fetch(&home.env, &address, &["a".into()], &home.env.home, &Progress::default());
    assert_eq!(only.unwrap().notes, [] as [String; 0]);
    assert!(home.fetch(&format!("{address}/elsewhere")).is_err());
}

#[test]
fn an_export_holds_linked_files_only_when_asked_and_says_what_an_upload_would_refuse() {
    need!(SymbolicLinks);
    let home = home(
        "
        //- .pi/agent/skills/a/SKILL.md
        ---
        name: a
        description: Does a.
        argument-hint: file
        ---
        //- notes/shared.md
        Shared.
        //- .pi/agent/skills/a/shared.md -> ../../../../notes/shared.md
    ",
    );
    let export = |to: &str| Intent::Export {
        skills: vec![home.skill(".pi/agent/skills/a")],
        to: to.into(),
    };
    assert!(
        home.perform(export("~/plain.zip"))
            .unwrap()
            .contains("An upload to claude.ai would refuse a: it has keys beyond the standard's (argument-hint).")
    );
    home.install("plain.zip");
    assert!(!home.path(".agents/skills/a/shared.md").exists());
    std::fs::remove_dir_all(home.path(".agents/skills/a")).unwrap();

    let options = crate::changes::Options {
        include_all: true,
        ..Default::default()
    };
    let whole = crate::changes::plan(&home.survey(), &export("~/out.zip"), &options).unwrap();
    assert_eq!(
        whole.plan.notes[0].phrase.english(),
        "a/shared.md links to ~/notes/shared.md, which would be copied too."
    );
    whole.apply(&home.env).unwrap();
    home.install("out.zip");
    assert!(!home.path(".agents/skills/a/shared.md").is_symlink());
    assert_eq!(home.read(".agents/skills/a/shared.md"), "Shared.\n");
}
