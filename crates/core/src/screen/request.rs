//! The window's whole vocabulary: each thing it can ask, and the answer to it.

use super::detail::Page;
use super::editor::{self, FieldValue, Unsaved};
use super::session::Session;
use super::settings::Setting;
use crate::base::diff;
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::edit::trash::TrashItem;
use crate::edit::{self, Change, unsaved};
use crate::intents::{Intent, TEMPLATES};
use crate::model::{AgentId, RootKind};
use crate::survey::{Handle, Survey};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use ts_rs::TS;

/// The type of each answer is listed in `types.rs`.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Request {
    Overview {
        quick: bool,
    },
    /// `agent` is `None` for the matrix. `have` is the revision of the rows that the window holds.
    Rows {
        agent: Option<AgentId>,
        have: Option<u32>,
        /// Only the first rows, to have something to paint.
        most: Option<usize>,
    },
    Painted,
    Detail {
        skill: Handle,
    },
    Collisions {
        agent: AgentId,
    },
    Compare {
        left: Handle,
        right: Handle,
    },
    Prompt {
        agent: AgentId,
    },
    Expand {
        agent: AgentId,
        call: String,
    },
    Choices,
    /// The figures for the sidebar that take time.
    Attention {
        agent: Option<AgentId>,
    },
    Findings {
        agent: Option<AgentId>,
    },
    /// `text` is what the editor holds, if the skill is open there.
    Review {
        skill: Handle,
        text: Option<String>,
    },
    Checks,
    Fetch {
        source: String,
    },
    /// The bytes that the running fetch has got.
    Progress,
    /// Stops any fetch, and drops what is staged.
    Cancel,
    Offer {
        offer: usize,
    },
    OfferFile {
        offer: usize,
        file: String,
    },
    /// With no skills, all that have a known source.
    CheckUpdates {
        skills: Vec<Handle>,
    },
    Search {
        text: String,
    },
    Library,
    Scripts {
        skill: Handle,
    },
    /// `secrets` are those that the second confirmation named.
    Approve {
        skill: Handle,
        digest: String,
        secrets: Vec<String>,
    },
    Revoke {
        skill: Handle,
    },
    /// `None` takes the value out of the keychain.
    StoreVariable {
        skill: Handle,
        name: String,
        value: Option<String>,
    },
    Drafts,
    Trial {
        id: String,
    },
    DraftFile {
        id: String,
        file: String,
    },
    TryDraft {
        id: String,
        file: String,
        arguments: String,
    },
    Uses {
        skill: Handle,
    },
    Unused {
        agent: Option<AgentId>,
    },
    /// Works out a plan and holds it for `Apply`.
    Preview {
        intent: Intent,
    },
    Apply {
        plan: u32,
    },
    /// Plans and applies in one go.
    Perform {
        intent: Intent,
    },
    Undo {
        id: Option<u32>,
    },
    Redo {
        id: Option<u32>,
    },
    History {
        limit: usize,
    },
    ChangedFiles {
        id: u32,
    },
    Trash,
    EraseFromTrash {
        items: Vec<String>,
    },
    OpenFile {
        skill: Handle,
        file: String,
        masked: bool,
    },
    ReadPage {
        text: String,
    },
    SetField {
        text: String,
        path: Vec<String>,
        value: Option<FieldValue>,
    },
    DiffTexts {
        left: String,
        right: String,
    },
    /// `None` drops the text that was kept.
    KeepUnsaved {
        skill: Handle,
        file: String,
        unsaved: Option<Unsaved>,
    },
    UnsavedFiles,
    DiscardUnsaved {
        id: String,
    },
    Set {
        setting: Setting,
    },
    Rescan,
}

/// The window tells failures apart by their kind, never by their text.
#[derive(Debug, Serialize, TS)]
pub struct Failure {
    kind: FailureKind,
    message: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    Changed,
    Gone,
    Cancelled,
    Other,
}

impl Session {
    /// An error as the window shows it, in its language.
    pub fn failure(&self, error: Error) -> Failure {
        Failure {
            message: self.current().first.place.word(error.phrase()),
            ..error.into()
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Changed(_) => FailureKind::Changed,
            Error::NoSuchSkill(_) => FailureKind::Gone,
            Error::Cancelled => FailureKind::Cancelled,
            _ => FailureKind::Other,
        };
        Self {
            kind,
            message: error.to_string(),
        }
    }
}

/// What a new skill can start from, and where it can go.
#[derive(Serialize, TS)]
pub struct Choices {
    templates: Vec<TemplateChoice>,
    roots: Vec<RootChoice>,
}

#[derive(Serialize, TS)]
pub struct TemplateChoice {
    id: String,
    title: String,
    purpose: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RootChoice {
    root: Handle,
    title: String,
    path: String,
    readers: Vec<AgentId>,
    /// The agents for which this is the one place for installs.
    installs_for: Vec<AgentId>,
    /// The agents that keep what the user makes apart from installs, and keep it here.
    made_for: Vec<AgentId>,
    /// The names of what is in it.
    taken: Vec<String>,
}

fn choices(survey: &Survey) -> Choices {
    let mut destinations = survey.destinations();
    destinations.sort_by_key(|(root, _)| (root.kind != RootKind::Shared, !root.exists));
    let apart = || AgentId::all().filter_map(|agent| Some((agent, agent.rules().install_root(&survey.place)?)));
    let root = |(root, readers): (crate::model::Root, _)| RootChoice {
        installs_for: apart()
            .filter(|(_, installs)| *installs == root.path)
            .map(|(agent, _)| agent)
            .collect(),
        made_for: apart()
            .map(|(agent, _)| agent)
            .filter(|agent| agent.rules().own_root(&survey.place, crate::model::Scope::User) == root.path)
            .collect(),
        root: Handle::of(&root.path),
        title: survey.place.word(root.heading()),
        path: survey.place.show(&root.path),
        readers,
        taken: survey
            .disk
            .list(&survey.disk.real(&root.path))
            .unwrap_or_default()
            .iter()
            .map(|entry| entry.name.to_string_lossy().into())
            .collect(),
    };
    let built_in = TEMPLATES.map(|template| TemplateChoice {
        id: template.id.into(),
        title: survey.place.language.local(template.title).into(),
        purpose: survey.place.language.local(template.purpose).into(),
    });
    let own = crate::intents::own_templates(&survey.place)
        .into_iter()
        .map(|folder| TemplateChoice {
            id: crate::base::paths::file_name(&folder),
            title: crate::base::paths::file_name(&folder),
            purpose: survey.place.word(say!(
                "Your own, from {path}",
                path = survey.place.show_from_home(&folder)
            )),
        });
    Choices {
        templates: built_in.into_iter().chain(own).collect(),
        roots: destinations.into_iter().map(root).collect(),
    }
}

fn json(answer: impl Serialize) -> Result<String> {
    serde_json::to_string(&answer).map_err(|error| Error::Refused(error.to_string()))
}

impl Session {
    /// The answer as JSON.
    pub fn answer(&self, request: Request) -> Result<String> {
        // Not every request has to wait for all the agents.
        let (scanned, survey) = (self.current(), LazyCell::new(|| self.survey()));
        let place = &scanned.first.place;
        match request {
            Request::Overview { quick } => json(self.overview(quick)),
            Request::Rows { agent, have, most } => json(self.rows(agent, have, most)?),
            Request::Painted => {
                self.painted();
                json(None::<()>)
            }
            Request::Detail { skill } => json(survey.detail(&skill)?),
            Request::Collisions { agent } => json(survey.collisions(agent)?),
            Request::Compare { left, right } => json(survey.compare(&left, &right)?),
            Request::Prompt { agent } => json(survey.prompt(agent)?),
            Request::Expand { agent, call } => json(crate::base::secrets::mask(&survey.expand(agent, &call)?)),
            Request::Choices => json(choices(&survey)),
            Request::Attention { agent } => json(self.attention(agent)?),
            Request::Findings { agent } => json(self.findings(agent)?),
            Request::Review { skill, text } => json(survey.review(&skill, text.as_deref())?),
            Request::Fetch { source } => json(self.fetching.fetch(&survey, &source)?),
            Request::Progress => json(self.fetching.bytes()),
            Request::Cancel => {
                self.fetching.clear();
                json(None::<()>)
            }
            Request::Offer { offer } => json(self.fetching.detail(&survey, offer)?),
            Request::OfferFile { offer, file } => json(self.fetching.open(&survey, offer, &file)?),
            Request::CheckUpdates { skills } => json(self.fetching.check_updates(&survey, &skills)?),
            Request::Search { text } => json(crate::sources::search(
                place,
                &crate::store::config::Config::load(place)?,
                &text,
                &self.fetching.start(),
            )?),
            Request::Library => json(survey.library_page()?),
            Request::Scripts { skill } => json(survey.scripts(&skill)?),
            Request::Approve { skill, digest, secrets } => json(survey.approve(&skill, &digest, &secrets)?),
            Request::Revoke { skill } => json(crate::library::approval::of_skill(&survey, &skill)?.revoke(place)?),
            Request::StoreVariable { skill, name, value } => {
                json(crate::library::approval::of_skill(&survey, &skill)?.store_variable(&name, value.as_deref())?)
            }
            Request::Drafts => json(survey.drafts()?),
            Request::Trial { id } => json(survey.trial(&id)?),
            Request::DraftFile { id, file } => json(survey.open_draft_file(&id, &file)?),
            Request::TryDraft { id, file, arguments } => json(survey.try_draft(&id, &file, &arguments)?),
            Request::Checks => json(survey.check_choices()),
            Request::Uses { skill } => json(survey.uses(&self.usage()?, &skill)?),
            Request::Unused { agent } => json(survey.unused(&self.usage()?, agent)),
            Request::Preview { intent } => json(self.preview(&self.fetching.supply(intent))?),
            Request::Apply { plan } => json(self.apply_held(plan)?),
            Request::Perform { intent } => json(self.apply(&crate::intents::plan(
                &survey,
                &intent,
                crate::intents::Misfits::LeaveOut,
            )?)?),
            Request::Undo { id } => json(self.turn(edit::undo, id)?),
            Request::Redo { id } => json(self.turn(edit::redo, id)?),
            Request::History { limit } => json(edit::history(place, limit)?),
            Request::ChangedFiles { id } => json(Change::files(place, id)?),
            Request::Trash => json(TrashItem::all(place)?),
            Request::EraseFromTrash { items } => json(self.then_rescan(crate::intents::empty_trash(place, &items))?),
            Request::OpenFile { skill, file, masked } => json(survey.open(&skill, &file, masked)?),
            Request::ReadPage { text } => json(Page::of(&text, place.language)),
            Request::SetField { text, path, value } => json(editor::with_field(&text, &path, value.as_ref())?),
            Request::DiffTexts { left, right } => json(diff::rows(&left, &right)),
            Request::KeepUnsaved { skill, file, unsaved } => json(self.keep_unsaved(skill, file, unsaved)?),
            Request::UnsavedFiles => json(survey.unsaved_files()),
            Request::DiscardUnsaved { id } => {
                let record = unsaved::all(place)
                    .unwrap_or_default()
                    .into_iter()
                    .find(|record| unsaved::id(&record.path) == id);
                json(self.then_rescan(record.map_or(Ok(()), |record| unsaved::discard(place, &record.path)))?)
            }
            Request::Set { setting } => json(self.set(setting)?),
            Request::Rescan => json(self.then_rescan(Ok(()))?),
        }
    }
}
