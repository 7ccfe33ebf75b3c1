//! The window's whole vocabulary: each thing that it can ask, the type of the answer, and how it is answered.

use super::jobs::{self, Fetched};
use super::pages::activity::{self, Activity};
use super::pages::choices::{self, Choices, Handover, Inherited};
use super::pages::collisions::{self, Collisions};
use super::pages::copies::{self, Figures, Named};
use super::pages::detail::{self, Detail, Inspection, Page};
use super::pages::diagnostics;
use super::pages::editor::{self, FieldValue, OpenFile, Unsaved, UnsavedFile};
use super::pages::findings::{self, Attention, CheckChoice, FindingGroup};
use super::pages::inside::{self, Abilities, LineInSkill};
use super::pages::library::{self, DraftRow, DraftTrial, LibraryPage, Scripts};
use super::pages::overview::{self, Folder, Opening, Overview};
use super::pages::prompt::{self, Prompt};
use super::pages::rows::RowsUpdate;
use super::pages::triggers::{self, Examples, Outlook, Tested, Tried, TriggerSetup};
use super::pages::usage::{self, AgentUses};
use super::pages::versions::{self, Keeping, SkillVersions};
use super::plans::{Applied, PendingPlan};
use super::session::{Session, log_failure};
use super::settings::{self, Setting};
use super::syncing::Synced;
use crate::advice::projects::{self, ProjectSummary, SetSummary};
use crate::advice::sources::SourceSummary;
use crate::advice::unused::{self, UnusedSkills};
use crate::advice::{self, AdviceKind, Checkup};
use crate::base::diff::{self, DiffRow};
use crate::base::error::{Error, Result};
use crate::changes::drift::SetupStatus;
use crate::changes::fit::{self, Fitting};
use crate::changes::{self, Copies, Intent, Options, Start};
use crate::checks::Finding;
use crate::edit::trash::TrashItem;
use crate::edit::undo_redo::Direction;
use crate::edit::{self, Change, FileChange};
use crate::library::approval;
use crate::library::run::Ran;
use crate::model::AgentId;
use crate::review::{Review, installed};
use crate::sources::pinned::SkillConflicts;
use crate::sources::{Listing, Upstream};
use crate::store::notices;
use crate::survey::Handle;
use crate::survey::likeness::FileDifference;
use crate::sync::{SyncStatus, Wishes};
use crate::triggers::examples::Example;
use crate::triggers::neighbours::Neighbour;
use crate::triggers::results::Suite;
use crate::triggers::suggest::{self, Rewrite};
use crate::versions::history::SkillId;
use crate::versions::news::{self, Shown};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use ts_rs::TS;

/// From rows of `Name { fields } -> Answer = expression;`, makes `Request`, the code that answers it, and `Answers`
/// for TypeScript. An expression of another type than its row states does not compile.
macro_rules! requests {
    (|$session:ident| $(
        $(#[$about:meta])*
        $name:ident $({ $($field:ident: $kind:ty),+ })? -> $answer:ty = $how:expr;
    )+) => {
        /// Something that the window asks. [`Session::answer`] answers it.
        #[derive(Debug, Deserialize, TS)]
        #[serde(tag = "ask", rename_all = "camelCase")]
        pub enum Request {
            $($(#[$about])* $name $({ $($field: $kind),+ })?,)+
        }

        /// The answer to each request.
        #[cfg(test)]
        #[derive(TS)]
        #[ts(rename_all = "camelCase")]
        #[allow(dead_code, non_snake_case)]
        pub struct Answers {
            $($name: $answer,)+
        }

        impl Request {
            fn name(&self) -> &'static str {
                match self {
                    $(Request::$name { .. } => stringify!($name),)+
                }
            }

            fn answer(self, $session: &Session) -> Result<String> {
                match self {
                    $(Request::$name $({ $($field),+ })? => {
                        let answer: $answer = $how;
                        json(&answer)
                    })+
                }
            }
        }
    };
}

requests! { |session|
    /// All that the first paint needs.
    Opening -> Opening = session.opening()?;
    Overview -> Overview = session.overview();
    /// `agent` is `None` for all agents. `have` is the revision of the rows that the window holds.
    Rows { agent: Option<AgentId>, have: Option<u32> } -> RowsUpdate =
        session.sent_rows.update(&session.snapshot(), agent, have, None)?;
    OtherProjects -> Vec<Folder> = overview::other_projects(&session.env())?;
    Follow -> () = session.follow();
    Rescan -> () = session.then_rescan(Ok(()))?;
    Set { setting: Setting } -> () = settings::set(session, setting)?;
    /// A text for a bug report.
    Diagnostics -> String = diagnostics::of(&session.snapshot(), session.workspace().watch_fault());

    // Reading skills
    Detail { skill: Handle, copies: Option<Copies> } -> Detail =
        detail::of(&session.survey(), &skill, copies.unwrap_or(Copies::TheOneGiven))?;
    Collisions { agent: AgentId } -> Collisions = collisions::of(&session.survey(), agent)?;
    Compare { left: Handle, right: Handle } -> Vec<FileDifference> = session.survey().compare(&left, &right)?;
    Prompt { agent: AgentId } -> Prompt = prompt::of(&session.survey(), agent)?;
    Expand { agent: AgentId, call: String } -> String = prompt::expanded(&session.survey(), agent, &call)?;

    // Checks and usage
    /// The figures for the sidebar that take time.
    Attention -> Attention = session.attention()?;
    Findings -> Vec<FindingGroup> = session.workspace().findings()?;
    /// `text` is what the editor holds, if the skill is open there.
    FindingsOf { skill: Handle, text: Option<String> } -> Vec<Finding> =
        findings::of_skill(&session.survey(), &skill, text.as_deref())?;
    Review { skill: Handle } -> Review = installed::of_skill(&session.survey(), &skill)?;
    /// Of every skill that can do something.
    Abilities -> Vec<Abilities> = session.workspace().abilities()?;
    /// The first line of each skill that has the text. A later search ends this one.
    Find { text: String } -> Vec<LineInSkill> = session.searches.in_all(&session.survey(), &text)?;
    FindIn { skill: Handle, text: String } -> Vec<LineInSkill> = inside::lines_of(&session.survey(), &skill, &text)?;
    Checks -> Vec<CheckChoice> = findings::check_choices(&session.env());
    Uses { skill: Handle } -> Vec<AgentUses> = usage::of_skill(&session.survey(), &session.usage()?.unwrap_or_default(), &skill)?;
    Unused -> UnusedSkills = unused::of(&session.survey(), session.usage_report()?);

    // Skills as names, sets and projects
    Checkup -> Checkup = session.workspace().checkup()?;
    Dismiss { kind: AdviceKind, agent: Option<AgentId>, skills: Vec<String> } -> () =
        session.then_reread_ours(advice::dismiss(&session.env(), kind, agent, &skills))?;
    ShowDismissed -> () = session.then_reread_ours(crate::store::dismissed::clear(&session.env()))?;
    Named { skill: Handle } -> Named = copies::of(&session.survey(), &skill)?;
    /// By name.
    Figures -> HashMap<String, Figures> = copies::figures(&session.survey(), session.usage()?.as_ref())?;
    Sets -> Vec<SetSummary> = projects::sets(&session.survey())?;
    Projects -> Vec<ProjectSummary> = projects::known(&session.survey())?;
    Fitting { agent: AgentId } -> Fitting = fit::propose(&session.survey(), agent, session.usage()?.as_ref())?;

    // Installing and updating
    Fetch { source: String } -> Fetched = session.jobs.fetch(&session.env(), &source)?;
    /// The bytes that the running fetch has got.
    Progress -> f64 = session.jobs.bytes();
    /// Stops any fetch, and drops what is staged.
    Cancel -> () = session.jobs.clear();
    Offer { offer: usize } -> Inspection = Inspection::of(&session.env(), &session.jobs.offered(offer)?)?;
    OfferFile { offer: usize, file: String } -> OpenFile =
        editor::open_uninstalled(&session.env(), &session.jobs.offered(offer)?, &file)?;
    Sources -> Vec<SourceSummary> = advice::sources::all(&session.survey(), session.usage()?.as_ref())?;
    /// Checks all skills beside whatever else is being fetched.
    CheckInTheBackground -> () = session.jobs.check_in_the_background(&session.survey())?;
    /// With no skills, all that have a known source.
    CheckUpdates { skills: Vec<Handle> } -> Vec<Upstream> = session.jobs.check_updates(&session.survey(), &skills)?;
    /// Checks one skill against a source that it is to have from now on.
    GiveSource { skill: Handle, source: String } -> Vec<Upstream> =
        session.jobs.give_source(&session.survey(), &skill, &source)?;
    /// The last check, held to what is on the disk now.
    Updates -> Vec<Upstream> = session.jobs.updates(&session.env())?;
    /// The project against its manifest.
    Setup -> Option<SetupStatus> = jobs::setup_status(&session.survey())?;
    PreparePin -> () = session.jobs.prepare_pin(&session.survey())?;
    PrepareSync { hash: String } -> () = session.jobs.prepare_sync(&session.survey(), &hash)?;
    SyncConflicts -> Vec<SkillConflicts> = session.jobs.conflicts(&session.env())?;
    Search { text: String } -> Vec<Listing> = session.jobs.search(&session.env(), &text)?;

    // Other machines
    /// The home against the place that it syncs with, without the network.
    HomeStatus -> Option<SyncStatus> = session.syncing.status(session)?;
    /// The same for a place that is not chosen yet, which is fetched.
    LookAtPlace { place: String } -> SyncStatus = session.syncing.look_at(session, &place)?;
    /// With a `place`, that is the one from now on.
    SyncHome { place: Option<String>, wishes: Wishes, unattended: bool } -> Synced =
        session.syncing.run(session, place.as_deref(), &wishes, unattended)?;
    CancelSync -> () = session.syncing.cancel();

    // Which skill a request calls for
    TriggerSetup -> TriggerSetup = triggers::setup(&session.env())?;
    /// `None` takes it out of the keychain.
    StoreEndpointKey { key: Option<String> } -> () = triggers::store_key(&session.env(), key.as_deref())?;
    SharingWords { agent: AgentId, skill: Option<Handle>, description: String } -> Vec<Neighbour> =
        triggers::sharing_words(&session.survey(), agent, skill.as_ref(), &description)?;
    /// `text` is what the editor holds, if the skill is open there.
    Outlook { agent: AgentId, skill: Handle, text: Option<String> } -> Outlook =
        triggers::outlook(&session.survey(), agent, &skill, text.as_deref())?;
    Examples { agent: AgentId, skill: Handle } -> Examples = triggers::examples(&session.survey(), agent, &skill)?;
    /// How many of these skills' examples can be run.
    CountExamples { agent: AgentId, skills: Vec<Handle> } -> usize =
        Suite::of(&session.survey(), agent, &skills)?.requests().len();
    /// `job` is a number by which the window follows and stops it.
    TryRequest { job: u32, agent: AgentId, skill: Handle, text: Option<String>, request: String } -> Tried =
        session.trial(job, |survey, trial| triggers::try_request(survey, agent, &skill, text.as_deref(), &request, trial))?;
    TestExamples { job: u32, agent: AgentId, skills: Vec<Handle> } -> Tested =
        session.trial(job, |survey, trial| triggers::test(survey, agent, &skills, trial))?;
    DraftExamples { job: u32, agent: AgentId, skill: Handle } -> Vec<Example> =
        session.trial(job, |survey, trial| suggest::draft_examples(survey, agent, &skill, trial))?;
    Rewrite { job: u32, agent: AgentId, skill: Handle } -> Rewrite =
        session.trial(job, |survey, trial| suggest::rewrite(survey, agent, &skill, trial))?;
    /// The runs that are done, and all that are known to be needed.
    TrialProgress { job: u32 } -> (usize, usize) = session.trials.progress(job);
    CancelTrial { job: u32 } -> () = session.trials.cancel(job);

    // The Library
    Library -> LibraryPage = library::page(&session.env())?;
    Scripts { skill: Handle } -> Scripts = library::scripts(&session.survey(), &skill)?;
    /// `secrets` are those that the second confirmation named.
    Approve { skill: Handle, digest: String, secrets: Vec<String> } -> () =
        library::approve(&session.survey(), &skill, &digest, &secrets)?;
    Revoke { skill: Handle } -> () = approval::of_skill(&session.survey(), &skill)?.revoke(&session.survey())?;
    /// `None` takes the value out of the keychain.
    StoreVariable { skill: Handle, name: String, value: Option<String> } -> () =
        approval::with_variable(&session.survey(), &skill, &name, |values, variable| values.store(variable, value.as_deref()))?;
    /// Gives the skill the value that an earlier release stored for any skill.
    InheritVariable { skill: Handle, name: String } -> () =
        approval::with_variable(&session.survey(), &skill, &name, |values, variable| values.inherit(variable))?;
    Drafts -> Vec<DraftRow> = library::drafts(&session.env())?;
    Trial { id: String } -> DraftTrial = library::trial(&session.survey(), &id)?;
    DraftFile { id: String, file: String } -> OpenFile = library::open_draft_file(&session.env(), &id, &file)?;
    TryDraft { id: String, file: String, arguments: String } -> Ran =
        library::try_draft(&session.env(), &id, &file, &arguments)?;

    // Changes
    Choices -> Choices = choices::of(&session.survey());
    Originals -> Vec<(Handle, String, String)> = choices::originals(&session.survey());
    BuiltInNamesakes { name: String } -> Vec<AgentId> = session.survey().having_built_in(&name);
    /// The name and description that a new skill would have from what it starts from.
    Inherited { start: Start } -> Inherited = choices::inherited(&session.survey(), &start)?;
    /// With an empty `to`, for the checkout that the skill is likeliest to go to, if there is one.
    Handover { skill: Handle, to: String } -> Option<Handover> = choices::handover(&session.survey(), &skill, &to)?;
    /// Works out a plan and holds it for `Apply`.
    Preview { intent: Intent, include: Vec<String> } -> PendingPlan =
        session.plans.preview(&session.survey_to_plan_from(), &session.jobs.supply(intent), include)?;
    Apply { plan: u32 } -> Applied = session.apply(&session.plans.take(plan, || session.survey_to_plan_from())?)?;
    /// Plans and applies in one go.
    Perform { intent: Intent } -> Applied = session.apply(&changes::plan(&session.survey_to_plan_from(), &intent, &Options::keep_going())?)?;
    Undo { id: Option<u32> } -> Applied = session.undo_redo(id, Direction::Undo)?;
    Redo { id: Option<u32> } -> Applied = session.undo_redo(id, Direction::Redo)?;
    ChangedFiles { id: u32 } -> Vec<FileChange> = Change::files(&session.env(), id)?;
    Arrivals { id: u32 } -> Vec<changes::Arrival> = changes::arrivals_of(&session.env(), id)?;
    Trash -> Vec<TrashItem> = TrashItem::all(&session.env())?;
    EraseFromTrash { items: Vec<String> } -> () = session.then_reread_ours(changes::empty_trash(&session.env(), &items))?;
    /// Leaves the files of a change that cannot be taken back as they are.
    GiveUpRecovery -> () = session.then_rescan(edit::give_up_recovery(&session.env()))?;
    DismissNotices -> () = session.then_reread_ours(notices::dismiss_notices(&session.env()))?;

    // Versions
    /// `limit` is the number of earlier entries.
    Activity { limit: u32 } -> Activity = activity::of(&session.env(), limit, session.recorder.fault())?;
    NewsCount -> activity::NewsCount = activity::news_count(&session.env())?;
    RecordNow -> () = session.record_now();
    MarkAsSeen { shown: Vec<Shown> } -> () = session.then_show_history(news::mark_as_seen(&session.env(), &shown))?;
    VersionsId { skill: Handle } -> Option<SkillId> = versions::id_of(&session.survey(), &skill)?;
    Versions { skill: SkillId } -> Option<SkillVersions> = versions::of(&session.env(), skill)?;
    /// `None` stands for no files at all.
    CompareVersions { skill: SkillId, left: Option<u32>, right: Option<u32> } -> Vec<FileDifference> =
        versions::compare(&session.env(), skill, [left, right])?;
    NewInVersion { skill: SkillId, left: Option<u32>, right: Option<u32> } -> Review =
        versions::what_is_new(&session.env(), skill, [left, right])?;
    /// `None` means every skill. The answer tells where any of the files stay.
    Forget { skill: Option<SkillId> } -> Vec<String> = {
        let remarks = versions::forget(&session.env(), skill);
        session.record_now();
        session.then_show_history(remarks)?
    };
    Keeping -> Keeping = versions::keeping(&session.survey())?;

    // The editor
    OpenFile { skill: Handle, file: String, masked: bool } -> OpenFile =
        if masked {
            editor::preview(&session.survey(), &skill, &file)?
        } else {
            session.edited.open(&session.survey(), &skill, &file)?
        };
    ReadPage { text: String } -> Page = Page::of(&text, session.snapshot().env().language);
    SetField { text: String, path: Vec<String>, value: Option<FieldValue> } -> String =
        editor::with_field(&text, &path, value.as_ref())?;
    DiffTexts { left: String, right: String } -> Vec<DiffRow> = diff::rows(&left, &right);
    /// `None` drops the text that was kept.
    KeepUnsaved { skill: Handle, file: String, unsaved: Option<Unsaved> } -> String =
        session.edited.keep_unsaved(&session.survey(), &skill, &file, unsaved)?;
    UnsavedFiles -> Vec<UnsavedFile> = editor::unsaved_files(&session.survey())?;
    DiscardUnsaved { id: String } -> () = session.then_reread_ours(editor::discard_unsaved(&session.env(), &id))?;
}

fn json(answer: &impl Serialize) -> Result<String> {
    serde_json::to_string(answer).map_err(Error::refused)
}

impl Session {
    /// The answer as JSON, of the type that the request's row states.
    pub fn answer(&self, request: Request) -> Result<String> {
        let name = request.name();
        let started = std::time::Instant::now();
        let answer = request.answer(self);
        tracing::debug!(request = name, took = ?started.elapsed(), "answered");
        if let Err(error) = &answer {
            log_failure(name, error);
        }
        answer
    }
}
