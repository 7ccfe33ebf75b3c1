//! Which skills that belong on the shelf are ours to move, and which agents must keep a link to them.

use super::Catalog;
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::base::reason::Code;
use crate::edit::Planner;
use crate::model::{AgentId, RootKind, Scope, Skill};
use crate::os::environment::Environment;
use crate::projects::git::{Git, Standing};
use crate::store::shelf::Shelf;
use crate::survey::{Survey, Target};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// A skill that can go on the shelf.
pub(super) struct Arrival {
    pub target: Target,
    /// The located folders and links by which agents reach it.
    pub ways: BTreeSet<PathBuf>,
    /// The links that serve the agents which a project cannot give it to.
    pub kept: BTreeSet<PathBuf>,
    /// What must lie beside it. Only a search of its files can tell.
    pub needs: BTreeSet<PathBuf>,
    pub off: BTreeSet<String>,
}

/// `present` are on the shelf already. Those that cannot move go into `staying`.
pub(super) fn arrivals(
    plan: &Planner,
    catalog: &Catalog,
    git: &Git,
    projects: &[&Environment],
    shelf: &Shelf,
    present: &[Target],
    staying: &mut Vec<(Target, Phrase)>,
) -> Vec<Arrival> {
    let mut seen = BTreeSet::from_iter(present.iter().map(|target| &target.real));
    let mut targets = Vec::new();
    for name in BTreeSet::from_iter(
        catalog
            .lists
            .values()
            .filter(|set| set.shelved)
            .flat_map(|set| &set.skills),
    ) {
        let copies = catalog.home.named(name).map(|(_, skill)| skill);
        let copies =
            Vec::from_iter(copies.filter(|skill| skill.status.is_accepted() || skill.has_code(Code::NobodyReads)));
        let is_settled = |skill: &&Skill| catalog.home.names_of(&skill.real).any(|name| shelf.tied.contains(name));
        if let Some(skill) = copies
            .iter()
            .copied()
            .find(|skill| !seen.contains(&skill.real) && !is_settled(skill))
            && catalog.belongs_on_shelf(name)
        {
            seen.extend(copies.iter().map(|skill| &skill.real));
            targets.push(Target {
                name: name.clone(),
                ..Target::of(skill)
            });
        }
    }
    if targets.is_empty() {
        return Vec::new();
    }
    // Links in the folders of agents that are not shown must not break either.
    let everyone = catalog
        .home
        .widened(&crate::agents::present(&catalog.home.disk, &catalog.home.env));
    let mover = Mover::new(plan, catalog, &everyone, git);
    let committed = committed_links(&everyone, git, projects);
    let mut taken = BTreeSet::new();
    let mut arrivals = Vec::new();
    for target in targets {
        if let Some(link) = committed.get(&target.real) {
            let why = msg!(
                "Git tracks {path}, which links to it.",
                path = everyone.env.show_from_home(link)
            );
            staying.push((target, why));
            continue;
        }
        match mover.arrival(&target) {
            Ok(arrival) if taken.insert(paths::folder_name(&target.real).to_lowercase()) => arrivals.push(arrival),
            Ok(_) => staying.push((target, several_copies())),
            Err(why) => staying.push((target, why)),
        }
    }
    arrivals
}

/// By the real file that each leads to, the links in projects that would show as changed if they followed it.
fn committed_links(survey: &Survey, git: &Git, projects: &[&Environment]) -> HashMap<PathBuf, PathBuf> {
    let disk = &survey.disk;
    let roots = projects
        .iter()
        .flat_map(|env| AgentId::all(env).map(|agent| agent.rules().own_root(env, Scope::Project)));
    let roots = BTreeSet::from_iter(roots.map(|root| disk.real(&root)));
    let links = roots
        .iter()
        .flat_map(|root| disk.folders_in(root))
        .filter(|at| disk.link_target(at).is_some());
    let tracked = links.filter(|link| git.standing(link, paths::parent(link)) == Some(Standing::Tracked));
    tracked.map(|link| (disk.real(&link.join("SKILL.md")), link)).collect()
}

fn several_copies() -> Phrase {
    msg!("It has several copies. Keep one for every agent first.")
}

struct Mover<'a> {
    plan: &'a Planner<'a>,
    catalog: &'a Catalog,
    everyone: &'a Survey,
    git: &'a Git<'a>,
    /// The real roots that are read by an agent which projects can give skills to.
    cleared: BTreeSet<PathBuf>,
    /// The real folders that hold a skill which is not theirs alone.
    holding_others: HashMap<&'a Path, &'a String>,
}

impl<'a> Mover<'a> {
    fn new(plan: &'a Planner<'a>, catalog: &'a Catalog, everyone: &'a Survey, git: &'a Git<'a>) -> Self {
        let served = everyone.views.iter().filter(|view| catalog.can_serve(view.agent));
        let roots = served.flat_map(|view| view.roots.iter().filter(|root| view.reads(&root.path)));
        let mut holding_others = HashMap::new();
        for (_, skill) in catalog.home.all_skills().filter(|(_, skill)| skill.is_usable()) {
            holding_others.extend(skill.real.ancestors().skip(2).map(|above| (above, &skill.name)));
        }
        Self {
            plan,
            catalog,
            everyone,
            git,
            cleared: roots.map(|root| everyone.disk.real(&root.path)).collect(),
            holding_others,
        }
    }

    fn arrival(&self, target: &Target) -> std::result::Result<Arrival, Phrase> {
        let Self { everyone, plan, .. } = *self;
        let disk = &everyone.disk;
        let folder = everyone.skill_path(&target.real);
        let on_shelf = Shelf::folder(plan.env).join(folder.file_name().unwrap_or_default());
        let is_another = |(_, skill): (_, &Skill)| skill.real != target.real && skill.status.is_accepted();
        if self.catalog.home.copies_of(target).any(is_another)
            || (disk.kind(&on_shelf).is_some() && disk.real(&on_shelf) != folder)
        {
            return Err(several_copies());
        }
        let verdicts = || everyone.verdicts(&target.real);
        // Kept copies follow the skill by themselves.
        let ways = verdicts()
            .flat_map(|(_, skill)| skill.locations())
            .filter(|path| !everyone.is_kept_copy(path));
        let ways = BTreeSet::from_iter(ways.map(|path| disk.resolve_parents(paths::parent(path))));
        let is_a_link = |way: &PathBuf| disk.link_target(way).is_some();
        let is_versioned = |way: &PathBuf| {
            if is_a_link(way) {
                self.git.tracking(way).is_some()
            } else {
                self.git.is_versioned(way)
            }
        };
        let is_named_in_settings = verdicts().any(|(view, skill)| {
            view.root_of(skill).kind == RootKind::Settings && view.root_of(skill).path.starts_with(skill.folder())
        });
        if folder == target.real
            || everyone.owner(&target.real).is_some()
            || ways
                .iter()
                .any(|way| (*way != folder && !is_a_link(way)) || is_versioned(way))
        {
            return Err(msg!(
                "It is not a folder of your own that can be moved: it belongs to a package or a repository, or is a single file."
            ));
        }
        if let Some(other) = self.holding_others.get(&*folder) {
            return Err(msg!("Its folder holds another skill, {other}.", other));
        }
        if is_named_in_settings
            || folder
                .ancestors()
                .skip(1)
                .any(|above| ways.contains(&folder) && everyone.verdicts(&above.join("SKILL.md")).next().is_some())
        {
            return Err(msg!(
                "It cannot move: an agent's settings, or the skill that contains it, depend on its location."
            ));
        }
        if let Some(error) = ways.iter().find_map(|way| plan.writable(paths::parent(way)).err()) {
            return Err(error.phrase());
        }

        let is_cleared = |way: &Path| way.ancestors().any(|above| self.cleared.contains(above));
        let mut kept = BTreeSet::from_iter(ways.iter().filter(|way| !is_cleared(way)).cloned());
        for (view, skill) in self
            .catalog
            .home
            .verdicts(&target.real)
            .filter(|(_, skill)| skill.status.is_accepted())
        {
            let keeps_one = skill
                .locations()
                .any(|path| kept.contains(&disk.resolve_parents(paths::parent(path))) || everyone.is_kept_copy(path));
            if keeps_one || self.catalog.can_serve(view.agent) || view.agent == AgentId::LIBRARY {
                continue;
            }
            let link = disk
                .real(&view.agent.rules().own_root(plan.env, Scope::User))
                .join(paths::file_name(&folder));
            if is_cleared(&link) || disk.kind(&link).is_some() || !plan.can_link(&link, &folder) {
                return Err(msg!(
                    "{agent} would lose it, since a project cannot give it skills.",
                    agent = view.agent.title()
                ));
            }
            kept.insert(link);
        }
        let off = verdicts()
            .filter(|(_, skill)| skill.is_off())
            .map(|(view, _)| view.agent.id().to_owned());
        Ok(Arrival {
            target: target.clone(),
            ways,
            kept,
            needs: BTreeSet::new(),
            off: off.collect(),
        })
    }
}
