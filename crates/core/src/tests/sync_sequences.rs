//! Three machines change one set-up and sync in any order, through kills, outages and folders that arrive in parts.
//!
//! Each edit adds a word of its own to a skill. Once the machines have settled, no word is lost that nobody removed, none
//! is back that somebody did, and all have the same set-up. At any time, two that say "in step" have the same one.

use super::carrier::{Carrier, files_in};
use super::git_server::{Server, serve};
use super::machines::{assert_same, both_ways, machine, open, told};
use super::{Home, agent, need, seeded, undo};
use crate::changes::{Intent, Resolution, SetChange};
use crate::os::environment::Environment;
use crate::os::faults::{self, Fault};
use crate::sources::merge::Piece;
use crate::sources::{Progress, UpdateState};
use crate::store::sets::Sets;
use crate::sync::{Decision, DifferenceKind, SyncDifference, Wishes};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;

const ROOTS: [&str; 4] = [
    ".agents/skills",
    ".claude/skills",
    ".claude/skills/team",
    ".agents/shelved-skills",
];

#[derive(Clone, Copy, Debug)]
enum Step {
    Create,
    /// On a line that is the machine's own.
    Edit,
    /// On the line that all write to.
    Dispute,
    AddFile,
    TakeBack,
    Update,
    Rename,
    Remove,
    Share,
    Switch,
    Member,
    Shelve,
    Note,
    Sync,
    Pin,
    Take,
    UndoneSync,
    KilledSync(usize),
    /// Another machine syncs between this one's fetch and its push.
    RacingSync,
    Outage,
    Carry(u64),
}

fn step() -> impl Strategy<Value = Step> {
    use Step::*;
    let changes = vec![
        Create, Edit, Edit, Dispute, AddFile, TakeBack, Update, Rename, Remove, Share, Switch, Switch, Member, Shelve,
        Note,
    ];
    prop_oneof![
        10 => proptest::sample::select(changes),
        7 => proptest::sample::select(vec![Sync, Sync, Sync, Pin, Take, UndoneSync, RacingSync, Outage]),
        1 => (0..40usize).prop_map(KilledSync),
        2 => any::<u64>().prop_map(Carry),
        2 => Just(Carry(u64::MAX)),
    ]
}

enum Transport {
    Folder(Carrier),
    Git { url: String, _server: Server },
}

/// What was done to one skill, under whatever names.
#[derive(Default)]
struct History {
    words: BTreeSet<String>,
    taken_back: BTreeSet<String>,
    /// For each removal, the words that went with it.
    removals: Vec<BTreeSet<String>>,
    /// Since the machines last settled.
    is_renamed: bool,
    is_disturbed: bool,
    /// By switch or set: the machines that have set it since then, and the last value.
    wishes: BTreeMap<&'static str, (BTreeSet<usize>, bool)>,
}

struct World {
    homes: Vec<Home>,
    /// Has the source of one skill, and the repository to sync with.
    forge: Home,
    transport: Transport,
    skills: BTreeMap<String, History>,
    clock: usize,
    version: usize,
}

fn text(name: &str) -> String {
    let lines = ["version: 0", "own0:", "own1:", "own2:", "all:"].join("\n\nStays.\n\n");
    format!("---\nname: {name}\ndescription: Does it.\n---\nborn: {name}\n\nStays.\n\n{lines}\n")
}

fn words_in(text: &str) -> BTreeSet<String> {
    crate::base::pattern!(r"\bw\d+\b")
        .find_iter(text)
        .map(|word| word.as_str().to_owned())
        .collect()
}

fn line_of<'a>(text: &'a str, start: &str) -> &'a str {
    text.lines().find(|line| line.starts_with(start)).unwrap()
}

/// By the name that it was born with, its real folder from the home.
fn skills_of(home: &Home) -> BTreeMap<String, String> {
    let mut skills = BTreeMap::new();
    for root in ROOTS {
        for entry in fs::read_dir(home.path(root)).into_iter().flatten().map(Result::unwrap) {
            let folder = format!("{root}/{}", entry.file_name().to_string_lossy());
            if entry.file_type().unwrap().is_dir() && entry.path().join("SKILL.md").exists() {
                let born = line_of(&home.read(&format!("{folder}/SKILL.md")), "born: ")[6..].to_owned();
                assert_eq!(skills.insert(born, folder), None, "one skill has become two");
            }
        }
    }
    skills
}

fn words_of(home: &Home, folder: &str) -> BTreeSet<String> {
    let files = files_in(&home.path(folder));
    files
        .values()
        .flat_map(|bytes| words_in(&String::from_utf8_lossy(bytes)))
        .collect()
}

/// Whether the switch is on, or the skill is in the set. `None` where the agent does not get it.
fn wish_of(home: &Home, folder: &str, wish: &str) -> Option<bool> {
    let survey = home.survey();
    let name = folder.rsplit('/').next().unwrap();
    if wish == "web" {
        let sets = Sets::on(&survey.disk, &home.env).unwrap().sets;
        return Some(sets.get("web").is_some_and(|set| set.skills.contains(name)));
    }
    let skill = survey
        .view(agent(wish))
        .unwrap()
        .skill(&home.path(folder).join("SKILL.md"))?;
    skill.status.is_accepted().then(|| !skill.is_off())
}

impl World {
    fn new(is_git: bool, keeps_copies: bool) -> Self {
        let forge = super::sources::home("");
        forge.write("repo/lint/SKILL.md", text("lint"));
        let homes = Vec::from_iter((0..3).map(|_| machine("//- .agents/skills/.keep\n//- .claude/skills/.keep")));
        homes[0].install(&forge.commit());
        homes[0].write(".agents/skills/first/SKILL.md", text("first"));
        homes[1].write(".claude/skills/second/SKILL.md", text("second"));
        let mut carrier = Carrier::default();
        carrier.keeps_copies = keeps_copies;
        Self {
            transport: if is_git {
                let (url, _server) = serve(&forge);
                Transport::Git { url, _server }
            } else {
                Transport::Folder(carrier)
            },
            skills: ["lint", "first", "second"]
                .map(|name| (name.to_owned(), History::default()))
                .into(),
            homes,
            forge,
            clock: 0,
            version: 0,
        }
    }

    fn place(&self, machine: usize) -> PathBuf {
        match &self.transport {
            Transport::Folder(_) => self.homes[machine].path("Dropbox/agents"),
            Transport::Git { url, .. } => url.into(),
        }
    }

    fn carry(&mut self, machine: usize, which: u64) -> bool {
        let place = self.place(machine);
        let Transport::Folder(carrier) = &mut self.transport else {
            return false;
        };
        carrier.carry(&place, which);
        true
    }

    /// Returns whether it did something.
    fn take(&mut self, step: Step, machine: usize, pick: usize) -> bool {
        let (home, place) = (&self.homes[machine], self.place(machine));
        let is_git = matches!(self.transport, Transport::Git { .. });
        match step {
            Step::Pin if !is_git => home.give(&place),
            Step::Take => home.take(&place),
            Step::Sync | Step::Pin => drop(home.sync(&place)),
            Step::UndoneSync => {
                let (before, latest) = (home.set_up(), crate::edit::history(&home.env, 1).unwrap());
                home.sync(&place);
                let takes = crate::edit::history(&home.env, 9).unwrap();
                for change in takes
                    .iter()
                    .take_while(|change| latest.first().is_none_or(|latest| change.id > latest.id))
                {
                    undo(&home.env, Some(change.id)).unwrap();
                }
                assert_eq!(home.set_up(), before);
            }
            Step::KilledSync(writes) => return is_killed(home, &place, writes),
            Step::RacingSync => {
                let mut fetched = open(&home.env, &place).unwrap();
                let other = (machine + 1) % 3;
                self.homes[other].sync(self.place(other));
                both_ways(&home.env, &mut fetched, &Wishes::default()).unwrap();
            }
            Step::Outage => {
                let (gone, before) = (
                    if is_git {
                        self.forge.path("place.git")
                    } else {
                        place.clone()
                    },
                    home.set_up(),
                );
                if fs::rename(&gone, gone.with_extension("away")).is_err() {
                    return false;
                }
                if let Ok(comparison) = home.compared(&place, &Wishes::default(), false) {
                    home.perform(Intent::Take(comparison.into())).unwrap();
                }
                assert_eq!(home.set_up(), before);
                fs::rename(gone.with_extension("away"), gone).unwrap();
            }
            Step::Carry(which) => return self.carry(machine, which),
            _ => return self.change(step, machine, pick),
        }
        true
    }

    fn change(&mut self, step: Step, machine: usize, pick: usize) -> bool {
        self.clock += 1;
        let (home, word) = (&self.homes[machine], format!("w{}", self.clock));
        let present = skills_of(home);
        if matches!(step, Step::Create) || present.is_empty() {
            let name = format!("s{}", self.clock);
            home.write(&format!("{}/{name}/SKILL.md", ROOTS[pick % 3]), text(&name));
            return self.skills.insert(name, History::default()).is_none();
        }
        let (born, folder) = match step {
            Step::Update => present.get_key_value("lint"),
            _ => None,
        }
        .unwrap_or_else(|| present.iter().nth(pick % present.len()).unwrap());
        let history = self.skills.get_mut(born).unwrap();
        let (file, skill) = (format!("{folder}/SKILL.md"), home.skill(folder));
        let own = home.read(&file);
        let mut wish = |wish: &'static str, value: bool| {
            let (machines, last) = history.wishes.entry(wish).or_default();
            machines.insert(machine);
            *last = value;
        };
        match step {
            Step::Edit | Step::Dispute => {
                let start = if matches!(step, Step::Edit) {
                    format!("own{machine}:")
                } else {
                    "all:".into()
                };
                home.write(&file, own.replace(&start, &format!("{start} {word}")));
                history.words.insert(word)
            }
            Step::AddFile => {
                home.write(&format!("{folder}/notes/{word}.md"), &word);
                history.words.insert(word)
            }
            Step::TakeBack => {
                let Some(word) = words_of(home, folder).into_iter().next() else {
                    return false;
                };
                home.write(
                    &file,
                    own.replace(&format!(" {word} "), " ")
                        .replace(&format!(" {word}\n"), "\n"),
                );
                fs::remove_file(home.path(&format!("{folder}/notes/{word}.md"))).ok();
                history.is_disturbed = true;
                history.taken_back.insert(word)
            }
            Step::Update => {
                self.forge.write(
                    "repo/lint/SKILL.md",
                    text("lint").replace("version: 0", &format!("version: {}", self.clock)),
                );
                self.forge.commit();
                let all = crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap();
                if all
                    .first()
                    .is_none_or(|upstream| upstream.state != UpdateState::Available)
                {
                    return false;
                }
                home.perform(super::updates::update(home, Some(Resolution::Theirs)))
                    .unwrap();
                (self.version, history.is_disturbed) = (self.clock, true);
                true
            }
            Step::Rename => {
                history.is_renamed = true;
                home.rename(folder, &format!("r{}", self.clock)).is_ok()
            }
            Step::Remove => {
                history.removals.push(words_of(home, folder));
                if pick.is_multiple_of(2) || folder.contains("shelved") || present.len() < 3 {
                    home.trash(folder);
                } else {
                    fs::remove_dir_all(home.path(folder)).unwrap();
                }
                true
            }
            Step::Share => {
                let (skills, agents) = (vec![skill], vec![agent(["claude", "codex"][pick % 2])]);
                history.wishes.clear();
                home.perform(Intent::Share {
                    skills,
                    agents,
                    scope: None,
                    copy: false,
                })
                .is_ok()
            }
            Step::Switch => {
                let id = ["claude", "codex", "pi"][pick / 7 % 3];
                let Some(is_on) = wish_of(home, folder, id) else {
                    return false;
                };
                home.switch(folder, id, !is_on).unwrap();
                wish(id, !is_on);
                true
            }
            Step::Member => {
                let is_member = wish_of(home, folder, "web").unwrap();
                let change = if is_member {
                    SetChange::Remove(vec![folder.rsplit('/').next().unwrap().into()])
                } else {
                    SetChange::Add(vec![skill])
                };
                home.perform(Intent::ChangeSet {
                    set: "web".into(),
                    change,
                })
                .unwrap();
                wish("web", !is_member);
                true
            }
            Step::Shelve => home
                .perform(Intent::Shelve {
                    set: "web".into(),
                    shelved: !pick.is_multiple_of(3),
                })
                .is_ok(),
            Step::Note => home.perform(Intent::Note { skill, text: word }).is_ok(),
            _ => unreachable!(),
        }
    }

    /// As a user would: the words of both sides, and the later version.
    fn decide(&self, difference: &SyncDifference) -> Option<Decision> {
        let taken_back = BTreeSet::from_iter(self.skills.values().flat_map(|history| history.taken_back.clone()));
        let line = |(mine, theirs): (&str, &str)| match mine.split_once(':') {
            Some(("version", _)) => {
                std::cmp::max_by_key(mine, theirs, |line| line[9..].parse::<usize>().unwrap()).to_owned() + "\n"
            }
            Some((start, _)) if start == "all" || start.starts_with("own") => {
                let words = &(&words_in(mine) | &words_in(theirs)) - &taken_back;
                format!(
                    "{start}:{}\n",
                    String::from_iter(words.iter().map(|word| format!(" {word}")))
                )
            }
            _ => format!("{mine}\n"),
        };
        let piece = |piece: &Piece| match piece {
            Piece::Agreed { text } => text.clone(),
            Piece::Disputed { mine, theirs } => mine.lines().zip(theirs.lines()).map(line).collect(),
        };
        let files = difference.files.iter().map(|file| {
            (
                file.file.clone(),
                Resolution::Text(file.pieces.iter().map(piece).collect()),
            )
        });
        let has_two_names = difference.text.starts_with("It is named");
        (difference.kind == DifferenceKind::Conflict || has_two_names).then(|| Decision {
            accepts: false,
            token: difference.token.clone(),
            side: Some(Resolution::Mine),
            files: files.collect(),
        })
    }

    /// Returns how many conflicts that took.
    fn settle(&mut self) -> usize {
        let mut conflicts = 0;
        for round in 0.. {
            let mut left = String::new();
            for machine in 0..3 {
                self.carry(machine, u64::MAX);
                let (home, place) = (&self.homes[machine], self.place(machine));
                let status = home.compared(&place, &Wishes::default(), false).unwrap().status();
                let decisions = status
                    .differences
                    .iter()
                    .filter_map(|one| Some((one.id.clone(), self.decide(one)?)));
                let wishes = Wishes {
                    decisions: decisions.collect(),
                    ..Wishes::default()
                };
                conflicts += wishes.decisions.len();
                left += &(told(&status) + &home.sync_with(&place, &wishes));
                self.carry(machine, u64::MAX);
            }
            if left.is_empty() {
                break;
            }
            assert!(round < 8, "the machines do not settle:\n{left}");
        }
        self.check_the_outcome();
        conflicts
    }

    fn check_the_outcome(&mut self) {
        let home = &self.homes[0];
        self.homes
            .iter()
            .for_each(|other| assert_same(&other.set_up(), &home.set_up()));
        let present = skills_of(home);
        for (born, history) in &mut self.skills {
            let words = present
                .get(born)
                .map(|folder| words_of(home, folder))
                .unwrap_or_default();
            let removed = BTreeSet::from_iter(history.removals.iter().flatten().cloned());
            let lost = &(&(&history.words - &history.taken_back) - &removed) - &words;
            assert!(lost.is_empty(), "{born} has lost {lost:?}");
            if history.removals.is_empty() {
                let folder = present.get(born).unwrap_or_else(|| panic!("{born} is lost"));
                assert!(words.is_disjoint(&history.taken_back), "{born} has {words:?} again");
                let version = format!("version: {}", self.version);
                assert!(born != "lint" || line_of(&home.read(&format!("{folder}/SKILL.md")), "version") == version);
                for (wish, (_, value)) in history.wishes.iter().filter(|(_, (machines, _))| machines.len() == 1) {
                    assert!(
                        wish_of(home, folder, wish).is_none_or(|now| now == *value),
                        "{born} in {wish}"
                    );
                }
            } else if !history.is_renamed
                && !history.is_disturbed
                && history.removals.iter().all(|seen| *seen == history.words)
            {
                assert!(!present.contains_key(born), "{born} is back");
            }
            *history = History {
                words,
                ..History::default()
            };
        }
        self.skills.retain(|born, _| present.contains_key(born));
        let version = present.get("lint").map(|folder| {
            line_of(&home.read(&format!("{folder}/SKILL.md")), "version")[9..]
                .parse()
                .unwrap()
        });
        self.version = version.unwrap_or(0);
    }

    /// For two machines that see the place alike. Returns whether either was in step.
    fn check_in_step(&self, pair: [usize; 2]) -> bool {
        if files_in(&self.place(pair[0])) != files_in(&self.place(pair[1])) {
            return false;
        }
        let [one, other] = pair.map(|machine| self.homes[machine].status(self.place(machine)).unwrap());
        let is_waiting = one.has(DifferenceKind::Waiting) || other.has(DifferenceKind::Waiting);
        let in_step = [&one, &other].map(|status| status.differences.is_empty());
        let [ones, others] = pair.map(|machine| self.homes[machine].set_up());
        match in_step {
            [true, true] => assert_same(&ones, &others),
            [false, false] => return false,
            // A switch of a skill on the shelf, or a source's commit, is in no agent's view.
            _ if is_waiting || ones.contains("Shelved") => {}
            _ => assert!(
                ones != others || told(&one).contains("missing in") || told(&other).contains("missing in"),
                "{}{}",
                told(&one),
                told(&other)
            ),
        }
        true
    }
}

fn is_killed(home: &Home, place: &PathBuf, writes: usize) -> bool {
    let order = serde_json::to_string(&(&home.env.home, &home.env.variables, place, writes)).unwrap();
    let mut victim = Command::new(std::env::current_exe().unwrap());
    victim.args(["--exact", "tests::sync_sequences::victim", "--ignored"]);
    let status = victim.env("VICTIM", order).stdout(Stdio::null()).status().unwrap();
    assert!(status.success() || status.code() == Some(faults::KILLED));
    crate::edit::recover(&home.env).unwrap();
    !status.success()
}

#[test]
#[ignore = "the other tests start it as the process to kill"]
fn victim() {
    let Ok(order) = std::env::var("VICTIM") else { return };
    let (home, variables, place, writes): (PathBuf, _, PathBuf, usize) = serde_json::from_str(&order).unwrap();
    let env = Environment::new(home.clone(), home.join("shop"), variables);
    let sync = || both_ways(&env, &mut open(&env, place)?, &Wishes::default());
    faults::after(writes, Fault::Kill, sync).0.unwrap();
}

fn simulate(is_git: bool, cases: u32) {
    need!(Git);
    need!(SymbolicLinks);
    let counts: Mutex<BTreeMap<&str, usize>> = Mutex::default();
    let count = |what, number: usize| *counts.lock().unwrap().entry(what).or_default() += number;
    let phase = proptest::collection::vec((step(), 0..3usize, 0..210usize), 20..30);
    let config = ProptestConfig {
        max_shrink_iters: 0,
        ..seeded(cases)
    };
    proptest!(config, |(phases in proptest::collection::vec(phase, 2), keeps_copies: bool)| {
        let mut world = World::new(is_git, keeps_copies);
        println!("A new world");
        world.settle();
        for phase in phases {
            for (step, machine, pick) in phase {
                let did_something = world.take(step, machine, pick);
                println!("{machine} {step:?} {pick}: {did_something} at {}", world.clock);
                count("steps", 1);
                count("effective", did_something.into());
                if pick % 3 == 0 {
                    count("in step", world.check_in_step([machine, (machine + 1) % 3]).into());
                }
            }
            count("conflicts", world.settle());
        }
    });
    let counts = counts.into_inner().unwrap();
    println!("{counts:?}");
    assert!(
        counts["effective"] * 3 > counts["steps"] * 2 && counts["in step"] > 0,
        "{counts:?}"
    );
}

#[test]
fn three_machines_converge_through_a_folder_that_a_tool_carries() {
    simulate(false, 4);
}

#[test]
fn three_machines_converge_through_a_repository_on_loopback() {
    simulate(true, 3);
}
