//! One window: the projects that it has open, and what it holds between two requests.

use super::demo;
use super::jobs::Jobs;
use super::pages::editor::EditedFiles;
use super::pages::findings::Attention;
use super::pages::inside::Searches;
use super::pages::overview::{self, Opening, Overview, WindowFacts};
use super::pages::rows::SentRows;
use super::pages::usage;
use super::plans::{Applied, PendingPlans};
use super::recorder::Recorder;
use super::snapshot::{Snapshot, last_list};
use super::syncing::Syncing;
use super::trials::Trials;
use super::workspace::{Announcer, Workspace};
use super::workspaces::Workspaces;
use crate::base::error::{Error, Result};
use crate::base::mutex::locked;
use crate::changes::{Proposal, undo};
use crate::edit::undo_redo::Direction;
use crate::edit::{self, Change};
use crate::os::environment::Environment;
use crate::os::watch::Stale;
use crate::os::{files, log};
use crate::store::config::{self, Config};
use crate::survey::{Handle, Survey};
use crate::usage::Usage;
use crate::usage::tally::{self, UsageReport};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once, OnceLock, Weak};

/// Enough to fill the tallest window.
const FIRST_ROWS: usize = 80;

/// The core's side of one window. Any thread may ask it anything.
//
// Lock order: `reading_logs` or `undoing`, a workspace's own, then the data folder's. `workspaces` is held only to pick or switch
// one, and then takes no lock but a workspace's `state`. The other parts lock only inside their own methods, and call
// nothing that locks.
pub struct Session {
    /// Held while the agents' logs are read, so that turning that off cannot be overtaken.
    pub(super) reading_logs: Mutex<()>,
    /// Held for an undo or a redo, so that the next starts from the survey that this one leaves.
    undoing: Mutex<()>,
    workspaces: Mutex<Workspaces>,
    first_recovery: Once,
    pub(super) jobs: Jobs,
    pub(super) syncing: Syncing,
    pub(super) trials: Trials,
    pub(super) searches: Searches,
    pub(super) plans: PendingPlans,
    pub(super) sent_rows: SentRows,
    pub(super) edited: EditedFiles,
    pub(super) recorder: Arc<Recorder>,
    listener: Arc<dyn Fn() + Send + Sync>,
    /// Set once it watches the disk.
    itself: OnceLock<Weak<Session>>,
}

impl Session {
    /// Nothing is read until the first scan. `listener` hears of each new survey.
    pub fn new(env: Environment, listener: impl Fn() + Send + Sync + 'static) -> Self {
        let listener: Arc<dyn Fn() + Send + Sync> = Arc::new(listener);
        let recorder = Arc::new(Recorder::default());
        let announcer = Announcer::new({
            let (listener, recorder) = (listener.clone(), recorder.clone());
            move || {
                recorder.poke();
                listener();
            }
        });
        Self {
            recorder,
            listener,
            itself: OnceLock::new(),
            reading_logs: Mutex::default(),
            undoing: Mutex::default(),
            workspaces: Mutex::new(Workspaces::new(env, announcer)),
            first_recovery: Once::new(),
            jobs: Jobs::default(),
            syncing: Syncing::default(),
            trials: Trials::default(),
            searches: Searches::default(),
            plans: PendingPlans::default(),
            sent_rows: SentRows::default(),
            edited: EditedFiles::default(),
        }
    }

    /// Starts the first scan, and follows the disk from then on.
    pub fn watch(self: &Arc<Self>) {
        self.recover_once();
        self.itself.get_or_init(|| Arc::downgrade(self));
        locked(&self.workspaces).watch();
        let workspace = self.workspace();
        std::thread::spawn(move || _ = workspace.current().all_agents());
    }

    /// Sets up the watches and starts to record versions. Both would delay the first rows and the overview.
    pub(super) fn follow(&self) {
        self.workspace().watcher.scanned();
        if let Some(session) = self.itself.get().cloned() {
            let listener = self.listener.clone();
            self.recorder
                .start(move || Some(session.upgrade()?.env()), move || listener());
        }
    }

    /// Catches up with work on the history, which no scan sees.
    pub(super) fn then_show_history<T>(&self, result: Result<T>) -> Result<T> {
        let result = self.recorder.after(result);
        (self.listener)();
        result
    }

    /// Records what has changed without waiting for a pause.
    pub(super) fn record_now(&self) {
        if self.recorder.record(&self.env()) {
            (self.listener)();
        }
    }

    /// Hears that the user has returned to the window, which is when unwatched changes are looked for.
    pub fn focused(&self) {
        self.workspace().watcher.focused();
        // Only the open projects are watched.
        self.recorder.poke();
    }

    /// The latest survey of the project that is shown, with all its agents.
    pub fn survey(&self) -> Arc<Survey> {
        self.snapshot().all_agents().clone()
    }

    /// Shows `project` from now on, and puts it first among the recent ones.
    pub fn open_project(&self, project: &Path) {
        let project = files::canonical(project);
        let previous = self.given_env();
        let remembered = Config::update(&previous, |config| {
            config.remember_project(&previous.project);
            config.remember_project(&project);
        });
        // That must not keep the project shut. A configuration that cannot be read has its own banner.
        if let Err(error) = remembered {
            tracing::warn!(cause = log::failure(&error), "the project cannot be remembered");
        }
        locked(&self.workspaces).show(project);
    }

    /// Shows a scratch home with every status in it, until `remove_scratch`.
    pub fn open_demo(&self) -> Result<()> {
        let (scratch, env) = demo::open()?;
        // Settings that cannot be read must not keep the demo shut.
        let own = Config::load(&self.given_env()).unwrap_or_default();
        Config::update(&env, |config| {
            config.theme = own.theme;
            config.language = own.language;
        })?;
        locked(&self.workspaces).enter_demo(scratch, env);
        Ok(())
    }

    /// Removes the demo's folder and the staging folder, if there are any.
    pub fn remove_scratch(&self) {
        self.jobs.end_all();
        self.trials.cancel_all();
        self.syncing.clear();
        locked(&self.workspaces).leave_demo();
    }

    /// The real path of one of a skill's files, or of a settings file that a verdict or problem names.
    pub fn path_of(&self, handle: &Handle, file: Option<&str>) -> Result<PathBuf> {
        let survey = self.survey();
        if let Some(file) = file {
            return survey.contents_of(&survey.target(handle)?, file);
        }
        for view in &survey.views {
            let causes = view.skills.iter().filter_map(|skill| skill.reason.as_ref());
            let mut named = causes.chain(&view.problems).filter_map(|reason| reason.path.as_ref());
            if let Some(path) = named.find(|path| Handle::text_of(path) == handle.text()) {
                return Ok(path.clone());
            }
        }
        Ok(survey.target(handle)?.path)
    }

    /// The workspace that is shown.
    pub(super) fn workspace(&self) -> Arc<Workspace> {
        self.recover_once();
        locked(&self.workspaces).shown()
    }

    pub(super) fn snapshot(&self) -> Arc<Snapshot> {
        self.workspace().current()
    }

    /// With the settings applied, and without waiting for all the agents.
    pub(super) fn env(&self) -> Environment {
        self.snapshot().env().clone()
    }

    /// Without the settings, and without waiting for a scan.
    pub(super) fn given_env(&self) -> Environment {
        locked(&self.workspaces).env().clone()
    }

    /// So that the first scan does not show a change half made. If it fails, the overview tries again and says why.
    fn recover_once(&self) {
        self.first_recovery.call_once(|| {
            if let Err(error) = edit::recover(&self.given_env()) {
                tracing::warn!(
                    cause = log::failure(&error),
                    "an unfinished change cannot be taken back"
                );
            }
        });
    }

    pub(super) fn opening(&self) -> Result<Opening> {
        let workspace = self.workspace();
        let facts = self.facts(&workspace);
        let snapshot = workspace.current();
        let agent = last_list(&snapshot.config, &snapshot.agents);
        Ok(Opening {
            rows: self.sent_rows.update(&snapshot, agent, None, Some(FIRST_ROWS))?,
            overview: overview::of(&snapshot, facts),
        })
    }

    pub(super) fn overview(&self) -> Overview {
        let workspace = self.workspace();
        let facts = self.facts(&workspace);
        overview::of(&workspace.current(), facts)
    }

    /// Another Skillscope may have been killed in the middle of a change, so each overview starts with a recovery.
    fn facts(&self, workspace: &Workspace) -> WindowFacts {
        WindowFacts {
            recovery_fault: edit::recover(&workspace.env).err(),
            watch_fault: workspace.watch_fault(),
            recorded: self.recorder.revision(),
            is_demo: locked(&self.workspaces).is_demo(),
        }
    }

    /// The project that is shown reads a change of our own at once, and the others when they are next shown.
    fn catch_up_after<T>(&self, change: impl FnOnce() -> (T, Stale)) -> T {
        let shown = self.workspace();
        shown.reread_after(|| {
            let (result, stale) = change();
            let all = locked(&self.workspaces).all();
            for other in all.iter().filter(|other| !Arc::ptr_eq(other, &shown)) {
                other.note(stale.clone());
            }
            (result, stale)
        })
    }

    fn catch_up(&self, stale: Stale) {
        self.catch_up_after(|| ((), stale));
    }

    /// Catches up with work that may have changed anything, whether or not it succeeded.
    pub(super) fn then_rescan<T>(&self, result: Result<T>) -> Result<T> {
        self.catch_up(Stale::Everything);
        result
    }

    /// The same for work that changes only our own configuration and records, and no folder that agents read.
    pub(super) fn then_reread_ours<T>(&self, result: Result<T>) -> Result<T> {
        let env = self.given_env();
        let ours = [config::file(&env), env.data_folder()];
        self.catch_up(Stale::Paths(ours.iter().map(|path| files::canonical(path)).collect()));
        result
    }

    /// What a change touched, or everything if there is no record or it cannot say.
    fn touched_by(&self, change: Option<&Change>) -> Stale {
        let paths = change.and_then(|change| change.paths(&self.given_env()).ok());
        paths.map_or(Stale::Everything, Stale::Paths)
    }

    pub(super) fn apply(&self, proposal: &Proposal) -> Result<Applied> {
        let plan = &proposal.plan;
        let env = self.env();
        let result = self.catch_up_after(|| {
            let result = proposal.apply(&env);
            let touched = self.touched_by(result.as_ref().ok().and_then(Option::as_ref));
            (result, touched)
        });
        Ok(Applied::new(&env, result?, &plan.notes, plan.focus.as_deref()))
    }

    /// What the watches have missed must not decide a change.
    pub(super) fn survey_to_plan_from(&self) -> Arc<Survey> {
        if self.workspace().watch_fault().is_some() {
            self.workspace().note(Stale::Everything);
        }
        self.survey()
    }

    pub(super) fn undo_redo(&self, id: Option<u32>, direction: Direction) -> Result<Applied> {
        let _alone = locked(&self.undoing);
        let survey = self.survey_to_plan_from();
        let (change, notes) = self.catch_up_after(|| {
            let result = undo::apply(&survey.env, || &*survey, id, direction);
            let touched = self.touched_by(result.as_ref().ok().map(|(change, _)| change));
            (result, touched)
        })?;
        Ok(Applied::new(&survey.env, Some(change), &notes, None))
    }

    /// `None` if the reading of logs is off.
    pub(super) fn usage(&self) -> Result<Option<Usage>> {
        let _alone = locked(&self.reading_logs);
        tally::current(&self.survey())
    }

    pub(super) fn usage_report(&self) -> Result<UsageReport> {
        tally::report(&self.survey(), self.usage()?.as_ref())
    }

    pub(super) fn trial<T>(
        &self,
        job: u32,
        work: impl FnOnce(&Survey, &crate::triggers::Trial) -> Result<T>,
    ) -> Result<T> {
        self.trials.run(&self.env(), job, |trial| work(&self.survey(), trial))
    }

    pub(super) fn attention(&self) -> Result<Attention> {
        let groups = self.workspace().findings()?;
        let unused = match self.usage_report() {
            Ok(report) => usage::unused_count(&report),
            // The sidebar then shows no figure, and the page itself shows the error.
            Err(error) => {
                log_failure("usage", &error);
                None
            }
        };
        Ok(Attention::new(&groups, unused))
    }
}

/// `work` names what was asked for, without its arguments.
pub(super) fn log_failure(work: &str, error: &Error) {
    match log::failure(error) {
        Some(cause) => tracing::warn!(work, cause, "failed"),
        None => tracing::debug!(work, "refused"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Request;
    use crate::tests::{Home, tree};
    use serde_json::{Value, json};

    fn two_projects() -> (Home, Arc<Session>) {
        let home = tree(
            "
            //- .agents/skills/mine = mine
            //- shop/.agents/skills/sell = sell
            //- blog/.git/HEAD
            //- blog/.agents/skills/post = post
        ",
        );
        let session = Arc::new(Session::new(home.env.clone(), || ()));
        (home, session)
    }

    fn names(workspace: &Workspace) -> Vec<String> {
        let snapshot = workspace.current();
        let mut names = Vec::from_iter(snapshot.all_agents().all_skills().map(|(_, skill)| skill.name.clone()));
        names.sort();
        names
    }

    fn ask(session: &Session, request: Value) -> Value {
        let request: Request = serde_json::from_value(request).unwrap();
        serde_json::from_str(&session.answer(request).unwrap()).unwrap()
    }

    #[test]
    fn two_projects_are_open_side_by_side_and_a_change_reaches_both() {
        let (home, session) = two_projects();
        let shop = session.workspace();
        session.open_project(&home.path("blog"));
        let blog = session.workspace();
        assert_eq!(names(&shop), ["mine", "sell"]);
        assert_eq!(names(&blog), ["mine", "post"]);
        assert_ne!(shop.current().revision, blog.current().revision);

        let intent = json!({ "do": "trash", "skills": [home.skill(".agents/skills/mine")] });
        ask(&session, json!({ "ask": "perform", "intent": intent }));
        assert_eq!(names(&shop), ["sell"]);
        assert_eq!(names(&blog), ["post"]);
    }

    #[test]
    fn the_report_of_our_own_change_costs_no_scan_and_any_other_does() {
        use crate::os::watch::Watched;
        let home = tree("//- .agents/skills/a = a");
        let session = Session::new(home.env.clone(), || ());
        let workspace = session.workspace();
        let causes_a_scan = |path: &str| {
            let before = workspace.current().revision;
            workspace.rescan(Stale::Paths(vec![home.path(path)]));
            workspace.current().revision != before
        };
        let (folder, file, gone) = (".agents/skills/a", ".agents/skills/a/SKILL.md", ".agents/skills/b");
        let we_wrote =
            |paths: &[&str]| session.catch_up(Stale::Paths(paths.iter().map(|path| home.path(path)).collect()));

        we_wrote(&[folder, file, gone]);
        assert_eq!([folder, file, gone].map(causes_a_scan), [false; 3]);
        home.write(file, "Someone else's edit");
        assert!(causes_a_scan(folder));

        // As after a move, nothing is known of what the folder holds.
        we_wrote(&[folder]);
        assert!(causes_a_scan(folder));

        we_wrote(&[gone]);
        home.write(gone, "");
        assert!(causes_a_scan(gone));
        home.remove(gone);
        assert!(causes_a_scan(gone));
    }

    #[test]
    fn what_changes_between_the_first_scan_and_the_watches_is_not_lost() {
        let (home, session) = two_projects();
        session.watch();
        ask(&session, json!({ "ask": "checkup" }));
        home.write(".agents/skills/mine/SKILL.md", "---\nname: ours\ndescription: d\n---\n");
        home.write(
            "shop/.agents/skills/buy/SKILL.md",
            "---\nname: buy\ndescription: d\n---\n",
        );
        ask(&session, json!({ "ask": "follow" }));
        session.workspace().watcher.wait_until_idle();
        assert_eq!(names(&session.workspace()), ["buy", "ours", "sell"]);
    }

    #[test]
    fn going_back_reads_no_unchanged_skill_again() {
        let (home, session) = two_projects();
        session.watch();
        ask(&session, json!({ "ask": "follow" }));
        session.workspace().watcher.wait_until_idle();
        let document = || {
            let file = home.path("shop/.agents/skills/sell/SKILL.md");
            session.survey().disk.document(&file).unwrap()
        };
        let before = document();
        session.open_project(&home.path("blog"));
        session.open_project(&home.path("shop"));
        assert!(Arc::ptr_eq(&before, &document()));
    }

    #[test]
    fn a_setting_that_names_no_folder_takes_effect_and_reads_no_skill_again() {
        let (home, session) = two_projects();
        let document = || {
            let file = home.path("shop/.agents/skills/sell/SKILL.md");
            session.survey().disk.document(&file).unwrap()
        };
        let before = document();
        ask(
            &session,
            json!({ "ask": "set", "setting": { "set": "theme", "theme": "dark" } }),
        );
        assert_eq!(ask(&session, json!({ "ask": "overview" }))["theme"], "dark");
        assert!(Arc::ptr_eq(&before, &document()));
    }

    #[test]
    fn an_unwatched_project_is_read_again_and_the_oldest_is_let_go() {
        let (home, session) = two_projects();
        assert_eq!(names(&session.workspace()), ["mine", "sell"]);
        session.open_project(&home.path("blog"));
        home.write(
            "shop/.agents/skills/buy/SKILL.md",
            "---\nname: buy\ndescription: d\n---\n",
        );
        session.open_project(&home.path("shop"));
        assert_eq!(names(&session.workspace()), ["buy", "mine", "sell"]);

        let shop = Arc::downgrade(&session.workspace());
        for project in ["blog", "third", "fourth"] {
            assert!(shop.upgrade().is_some());
            session.open_project(&home.path(project));
        }
        assert!(shop.upgrade().is_none());
    }

    #[test]
    fn an_unreadable_configuration_is_told_and_diagnostics_hide_the_home() {
        let (home, session) = two_projects();
        let file = crate::store::config::file(&home.env);
        home.write(file.to_str().unwrap(), "theme = ");
        let overview = ask(&session, json!({ "ask": "overview" }));
        assert!(overview["troubles"][0].as_str().unwrap().contains("config.toml"));

        let diagnostics = ask(&session, json!({ "ask": "diagnostics" }));
        let text = diagnostics.as_str().unwrap();
        assert!(
            text.contains(env!("CARGO_PKG_VERSION")) && text.contains("Pi: 2 skills"),
            "{text}"
        );
        assert!(
            text.contains("config.toml cannot be used") && !text.contains("my home"),
            "{text}"
        );
    }
}
