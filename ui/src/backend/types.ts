// Generated from the core. Refresh with: UPDATE=1 cargo test -p skillscope-core generated

export type Abilities = { 
/**
 * Each way by which an agent reaches the skill.
 */
at: Array<Handle>, abilities: Array<Ability>, needsLook: boolean, };

export type Ability = "hides-text" | "downloads-and-runs" | "sends-data" | "reads-secrets" | "changes-settings" | "runs-by-itself" | "pre-approves-tools" | "leaves-folder" | "runs-scripts" | "contacts-hosts";

export type Action = "switch-off" | "switch-on" | "keep-on" | "hide" | "unhide" | "share" | "prefer" | "rename" | "copy-and-rename" | "fix" | "edit" | "trust" | "trash" | "move" | "switch-plugin-off" | "switch-plugin-on";

export type Activity = { isOn: boolean, 
/**
 * Why the versions are not up to date.
 */
fault: string | null, news: Array<OutsideItem>, 
/**
 * The latest first.
 */
earlier: Array<TimelineEntry>, hasMore: boolean, };

export type Advice = { kind: AdviceKind, 
/**
 * What is the matter.
 */
title: string, 
/**
 * What mending it gains.
 */
gain: string, 
/**
 * The names of the skills concerned.
 */
skills: Array<string>, 
/**
 * The agent concerned, if it is only one.
 */
agent: AgentId | null, 
/**
 * The command that mends it, or that shows more.
 */
command: string, step: NextStep, };

export type AdviceKind = "look" | "lost" | "secret" | "settings" | "rejected" | "out-of-step" | "over-budget" | "dead-links" | "namesakes" | "copies" | "unread" | "unshared" | "other-errors";

export type AgentChange = { agent: AgentId, 
/**
 * Its real folder.
 */
project: Handle, 
/**
 * The same as people read it.
 */
project_path: string, 
/**
 * It is the project that the preview is about.
 */
is_shown: boolean, before: Load, after: Load, 
/**
 * The agent can use them now, and could not afterwards.
 */
lost: Array<string>, gained: Array<string>, 
/**
 * It keeps them, but no longer tells the model.
 */
unlisted: Array<string>, relisted: Array<string>, 
/**
 * Another file comes to stand for them.
 */
replaced: Array<string>, };

export type AgentCost = { agent: AgentId, 
/**
 * How many skills the model is told of.
 */
listed: number, 
/**
 * An estimate.
 */
tokens: number, 
/**
 * How much of its room for skills it would need, in percent, if it has a budget.
 */
budget_share: number | null, };

export type AgentId = string;

export type AgentSummary = { id: AgentId, name: string, 
/**
 * Two letters that stand for it in a row, unless it is to have the first two of its name.
 */
initials: string | null, 
/**
 * The version that its rules were checked against; `None` if they never were.
 */
version: string | null, 
/**
 * Whether sharing with every agent serves it.
 */
getsSkills: boolean, 
/**
 * Whether a project's settings can switch the user's skills off.
 */
switchesPerProject: boolean, total: number, listed: number, tokens: number, budget: Budget | null, 
/**
 * The names of the skills that it would load if it trusted the project; `None` if it does.
 */
ifTrusted: Array<string> | null, collisions: Array<string>, problems: Array<Message>, };

export type AgentUses = { agent: AgentId, status: Status, 
/**
 * `None` means no data.
 */
uses: Uses | null, };

export type Answers = { opening: Opening, overview: Overview, rows: RowsUpdate, otherProjects: Array<Folder>, follow: null, rescan: null, set: null, diagnostics: string, detail: Detail, collisions: Collisions, compare: Array<FileDifference>, prompt: Prompt, expand: string, attention: Attention, findings: Array<FindingGroup>, findingsOf: Array<Finding>, review: Review, abilities: Array<Abilities>, find: Array<LineInSkill>, findIn: Array<LineInSkill>, checks: Array<CheckChoice>, uses: Array<AgentUses>, unused: UnusedSkills, checkup: Checkup, dismiss: null, showDismissed: null, named: Named, figures: { [key in string]: Figures }, sets: Array<SetSummary>, projects: Array<ProjectSummary>, fitting: Fitting, fetch: Fetched, progress: number, cancel: null, offer: Inspection, offerFile: OpenFile, sources: Array<SourceSummary>, checkInTheBackground: null, checkUpdates: Array<Upstream>, giveSource: Array<Upstream>, updates: Array<Upstream>, setup: SetupStatus | null, preparePin: null, prepareSync: null, syncConflicts: Array<SkillConflicts>, search: Array<Listing>, homeStatus: SyncStatus | null, lookAtPlace: SyncStatus, syncHome: Synced, cancelSync: null, triggerSetup: TriggerSetup, storeEndpointKey: null, sharingWords: Array<Neighbour>, outlook: Outlook, examples: Examples, countExamples: number, tryRequest: Tried, testExamples: Tested, draftExamples: Array<Example>, rewrite: Rewrite, trialProgress: [number, number], cancelTrial: null, library: LibraryPage, scripts: Scripts, approve: null, revoke: null, storeVariable: null, inheritVariable: null, drafts: Array<DraftRow>, trial: DraftTrial, draftFile: OpenFile, tryDraft: Ran, choices: Choices, originals: Array<[Handle, string, string]>, builtInNamesakes: Array<AgentId>, inherited: Inherited, handover: Handover | null, preview: PendingPlan, apply: Applied, perform: Applied, undo: Applied, redo: Applied, changedFiles: Array<FileChange>, arrivals: Array<Arrival>, trash: Array<TrashItem>, eraseFromTrash: null, giveUpRecovery: null, dismissNotices: null, activity: Activity, newsCount: NewsCount, recordNow: null, markAsSeen: null, versionsId: number | null, versions: SkillVersions | null, compareVersions: Array<FileDifference>, newInVersion: Review, forget: Array<string>, keeping: Keeping, openFile: OpenFile, readPage: Page, setField: string, diffTexts: Array<DiffRow>, keepUnsaved: string, unsavedFiles: Array<UnsavedFile>, discardUnsaved: null, };

export type Applied = { 
/**
 * `None` if there was nothing to do.
 */
change: Change | null, notes: Array<ShownNote>, focus: Handle | null, };

export type Approval = { name: string, 
/**
 * The real folder, as people read it.
 */
path: string, 
/**
 * The files that can be run.
 */
scripts: Array<string>, 
/**
 * Those that the skill declares.
 */
variables: Array<Variable>, 
/**
 * The names of those that are secret.
 */
secrets: Array<string>, 
/**
 * The command that scripts run under. Empty means that there is no sandbox.
 */
runner: string, digest: string, standing: Standing, };

export type Arrival = { name: string, 
/**
 * There is no earlier version, so all that it can do is new.
 */
is_first: boolean, 
/**
 * The id of the choice that accepts it, if it needs one.
 */
choice: string | null, 
/**
 * It waits until it is accepted.
 */
is_held: boolean, level: Level, 
/**
 * Whether a point at `look` is not accepted.
 */
needs_look: boolean, 
/**
 * Those at `look` first.
 */
points: Array<Point>, unread: Array<Unread>, };

export type Attention = { 
/**
 * Errors and warnings.
 */
findings: number, 
/**
 * `None` without data.
 */
unused: number | null, };

export type Author = "found" | "outside" | "git" | "skillscope";

export type Budget = { needed: number, limit: number, 
/**
 * The part of `needed` that the agent's bundled skills take.
 */
bundled: number, };

export type Candidate = { id: Handle, name: string, 
/**
 * `None` without logs.
 */
uses: number | null, 
/**
 * An ISO 8601 time.
 */
last: string | null, means: Means, saving: number, proposed: boolean, };

export type Cell = { status: Status, 
/**
 * A word for a listing that is less than whole, or for the first warning.
 */
warning?: string, 
/**
 * Where switching is the one plain thing to do with it, whether that switches it on.
 */
switch?: boolean, };

export type Change = { 
/**
 * Its number, counted from 1.
 */
id: number, 
/**
 * What it did, in a few words.
 */
summary: string, 
/**
 * Milliseconds since 1970.
 */
at: number, 
/**
 * Whether it has been taken back.
 */
undone: boolean, };

export type ChangedSkill = { skill: number, event: number, name: string, path: string, root: string, 
/**
 * For one that is there, to show it in the list.
 */
handle: Handle | null, kind: OutsideKind, 
/**
 * The version to compare with, and to restore.
 */
before: number | null, after: number | null, isLoss: boolean, isByGit: boolean, overwritesAnEdit: boolean, 
/**
 * A restore would take back a change of ours too.
 */
includesOurs: boolean, canRestore: boolean, 
/**
 * The gravest thing that is new in it and needs a look. It is worked out only for the first of the news.
 */
toLookAt: Ability | null, 
/**
 * What its files do not show.
 */
remarks: Array<string>, };

export type CheckChoice = { code: string, title: string, silenced: boolean, };

export type Checkup = { 
/**
 * The most important first.
 */
actions: Array<Advice>, 
/**
 * How many more the user has dismissed.
 */
dismissed: number, 
/**
 * What is not as it could be, and that no action would mend.
 */
remarks: Array<string>, agents: Array<AgentCost>, projects?: Array<ProjectSummary>, };

export type Choices = { templates: Array<TemplateChoice>, roots: Array<RootChoice>, };

export type Code = "name-only" | "no-room" | "shortened" | "listed-twice" | "hide-flag" | "hide-policy" | "user-only" | "denied" | "undescribed" | "listing-off" | "left-out" | "not-for-model" | "own-prompt" | "without-tool" | "name-reserved" | "past-count" | "hidden-by-key" | "name-taken" | "name-built-in" | "name-contested" | "name-by-chance" | "switched-off" | "not-allowed" | "plugin-off" | "skills-off" | "off-by-variable" | "uncallable" | "unmet" | "off-in-plugin" | "forbidden" | "no-frontmatter" | "misplaced-frontmatter" | "unclosed-frontmatter" | "bom" | "utf16" | "not-utf8" | "yaml-error" | "yaml-colon" | "yaml-tab" | "yaml-repeated-key" | "yaml-aliases" | "no-description" | "no-name" | "wrong-type" | "other-product" | "name-refused" | "no-body" | "names-outside" | "unknown-key" | "ignored" | "nested" | "file-in-root" | "too-deep" | "wrong-file-name" | "loose-file" | "not-in-folder" | "folder-skipped" | "dead-link" | "linked-file" | "not-a-file" | "path-not-utf8" | "too-big" | "too-many" | "manifest-refused" | "skipped-by-key" | "not-needed" | "too-many-skills" | "untrusted" | "awaits-file" | "no-skills-flag" | "not-in-manifest" | "settings-broken" | "other-platform" | "other-environment" | "nobody-reads" | "shelved" | "link-as-text" | "other-account" | "link-leaves-root" | "unreadable" | "past-limit" | "rule-unknown" | "links-unknown" | "name-too-long" | "name-characters" | "name-hyphen-at-edge" | "name-double-hyphen" | "name-unlike-folder" | "description-too-long" | "hide-flag-not-boolean" | "hide-flag-ignored" | "frontmatter-discarded" | "rest-discarded" | "not-verified" | "uncertain" | "cut-instructions" | "copy-behind" | "copy-edited" | "settings-unparsable" | "settings-voided" | "settings-fatal" | "settings-locked" | "path-missing" | "not-markdown" | "package-missing" | "package-version" | "plugin-missing" | "plugin-conflict" | "link-loop" | "skills-from-server" | "uneditable";

export type CollidingCopy = { id: Handle, source: string, path: string, status: Status, 
/**
 * Of the root that the agent finds it in.
 */
scope: Scope, 
/**
 * The first other copy with the same contents.
 */
identicalTo: number | null, };

export type Collision = { name: string, copies: Array<CollidingCopy>, 
/**
 * The winner is hidden, which keeps every copy out of the prompt.
 */
hiddenWinner: boolean, };

export type Collisions = { 
/**
 * How the agent chooses.
 */
rule: string, 
/**
 * Whether its settings can switch off one copy and leave another.
 */
canPrefer: boolean, names: Array<Collision>, };

export type Commit = { id: string, 
/**
 * In milliseconds since 1970.
 */
at: number, subject: string, };

export type Copies = "the-one-given" | "every-one-of-its-name";

export type Decision = { 
/**
 * Of the difference that it answers. It counts for nothing once either side has changed again.
 */
token: string, 
/**
 * For the skill as a whole.
 */
side: Resolution | null, files: { [key in string]: Resolution }, 
/**
 * The user has seen what is new in it.
 */
accepts: boolean, };

export type Detail = { id: Handle, name: string, path: string, 
/**
 * Every location that leads to the same file.
 */
locations: Array<Handle>, 
/**
 * Where the file really is, if that is elsewhere.
 */
linkTo: string | null, origin: string | null, 
/**
 * Set if an update of a package or plugin would overwrite changes.
 */
owner: string | null, readOnly: boolean, 
/**
 * It is the open project's own.
 */
inProject: boolean, verdicts: Array<Verdict>, 
/**
 * `None` if there is no file to read.
 */
page: Page | null, 
/**
 * Why a file that is there cannot be read.
 */
unreadable: string | null, 
/**
 * The name of its own file among `files`.
 */
file: string, files: Array<SkillFile>, moreFiles: number, 
/**
 * A loose file has no folder to add others to.
 */
hasFolder: boolean, freeName: string, };

export type DiffLine = { 
/**
 * Counted from 1.
 */
number: number, 
/**
 * The line in pieces, each with whether it is marked as changed.
 */
parts: Array<[boolean, string]>, };

export type DiffRow = { old: DiffLine | null, new: DiffLine | null, 
/**
 * False for a line that is shown as context.
 */
changed: boolean, };

export type Difference = "changed" | "only-left" | "only-right";

export type DifferenceKind = "conflict" | "held" | "waiting" | "withheld" | "incoming" | "outgoing" | "plugin";

export type DraftRow = { id: string, name: string, at: number, 
/**
 * Where it is installed, if it is.
 */
installed: string | null, 
/**
 * It was installed, and has gone to the trash since, as when a later draft took its place.
 */
replaced: boolean, };

export type DraftTrial = { inspection: Inspection, 
/**
 * What each agent would make of it in its own folder, and why.
 */
verdicts: Array<[AgentId, Status, string | null]>, scripts: Array<string>, runner: string, 
/**
 * The installed skill of the same name, and how the draft differs from it.
 */
namesake: [string, Array<FileDifference>] | null, };

export type Drift = { 
/**
 * The skill's, or the set's.
 */
name: string, 
/**
 * In a plain sentence.
 */
text: string, 
/**
 * False for what a sync leaves alone, such as an edit.
 */
syncMends: boolean, };

export type Effect = { agent: AgentId, 
/**
 * For a skill that is renamed, the new one.
 */
name: string, 
/**
 * The copy that the verdict is on, as people read it.
 */
path: string, 
/**
 * Its status now.
 */
before: Status | null, 
/**
 * Its verdict once the plan is applied.
 */
after: NewVerdict | null, 
/**
 * The agent can use the name now, and could not afterwards.
 */
is_loss: boolean, };

export type Element = { tag: string, 
/**
 * A link's or an image's address, or a numbered list's first number.
 */
about?: string, children: Array<Markup>, };

export type Evidence = "recorded" | "source" | "docs" | "standard";

export type Example = { 
/**
 * What a user would type.
 */
query: string, 
/**
 * False for a near miss.
 */
should_trigger: boolean, };

export type ExampleOutcome = "hit" | "miss" | "false-fire" | "quiet" | "error";

export type ExampleResult = { 
/**
 * The name of the skill whose example it is.
 */
skill: string, 
/**
 * The request.
 */
query: string, 
/**
 * Whether the skill is meant for it.
 */
should_trigger: boolean, 
/**
 * Whether it is a hit, or rightly passed over.
 */
passed: boolean, 
/**
 * What the runs come to.
 */
outcome: ExampleOutcome, 
/**
 * For each run that had an answer, the name chosen, or `None` for no skill.
 */
picked: Array<string | null>, 
/**
 * For a miss, the other skill that was chosen most often.
 */
taken_by: string | null, 
/**
 * How many runs had no answer.
 */
errors: number, 
/**
 * The causes of those, each once.
 */
causes: Array<string>, };

export type Examples = { examples: Array<Example>, latest: TestRun | null, 
/**
 * The last run with another description.
 */
earlier: TestRun | null, 
/**
 * The listing has changed since `latest`.
 */
isStale: boolean, 
/**
 * How many examples would score a new description; `None` if there are too few.
 */
heldOut: number | null, 
/**
 * As it is now, masked, and its hash.
 */
description: string, descriptionHash: string, };

export type Failure = { kind: FailureKind, message: string, };

export type FailureKind = "changed" | "gone" | "cancelled" | "other";

export type Fetched = { source: string, commit: string | null, offers: Array<Offer>, 
/**
 * The indices of those that need a look.
 */
to_look_at: Array<number>, notes: Array<string>, };

export type Field = { key: string, value: string, kind: FieldKind, };

export type FieldKind = "text" | "flag" | "list" | "other";

export type FieldValue = string | boolean | Array<string>;

export type Figures = { 
/**
 * `None` without logs.
 */
uses: number | null, 
/**
 * An ISO 8601 time.
 */
last: string | null, 
/**
 * How many of its copies are unlike most.
 */
differing: number, };

export type FileChange = { kind: FileChangeKind, 
/**
 * As people read it.
 */
path: string, 
/**
 * Where it moves, or where the link leads.
 */
to: string | null, 
/**
 * The lines that change. Empty for what is not text, for a whole file that only its owner may read, and late in a large change.
 */
rows: Array<DiffRow>, };

export type FileChangeKind = "create" | "edit" | "delete" | "move" | "link" | "unlink" | "trash" | "restore";

export type FileDifference = { 
/**
 * From the skill's folder.
 */
file: string, difference: Difference, 
/**
 * `None` for what is not text.
 */
rows: Array<DiffRow> | null, 
/**
 * A difference that the lines do not show.
 */
note: string | null, };

export type FileUpdate = { 
/**
 * Its path in the skill.
 */
file: string, 
/**
 * From the installed file to the merged one, which in a conflict has upstream's lines.
 */
rows: Array<DiffRow> | null, 
/**
 * Whether it needs a resolution.
 */
conflict: boolean, 
/**
 * In a conflict, which side has removed the file.
 */
removed_by: Side | null, 
/**
 * For a conflict in text, both versions in pieces to choose from.
 */
pieces: Array<Piece>, 
/**
 * The same pieces to show, with invisible characters spelt out.
 */
shown: Array<Piece>, };

export type Finding = { 
/**
 * The check's stable name.
 */
code: string, 
/**
 * How much it matters.
 */
severity: Severity, 
/**
 * The path inside the skill.
 */
file: string, 
/**
 * Counted from 1.
 */
line: number, 
/**
 * What is wrong here.
 */
message: string, 
/**
 * Why such a fault matters.
 */
explanation: string, 
/**
 * The agents that drop or misread the skill because of it.
 */
agents: Array<AgentId>, 
/**
 * The line itself, with any secret masked.
 */
excerpt: string, 
/**
 * What the fix does, if there is one.
 */
fix: string | null, 
/**
 * For the editor: the whole text once fixed, where the fix is only that.
 */
fixed?: string, };

export type FindingGroup = { code: string, title: string, severity: Severity, total: number, 
/**
 * The skills in which a fix is on offer.
 */
fixable: Array<Handle>, findings: Array<[Handle, string, Finding]>, };

export type Fitting = { agent: AgentId, budget: Budget, 
/**
 * The least used first.
 */
skills: Array<Candidate>, 
/**
 * Why no choice of them is enough, in which case none is proposed.
 */
obstacle: string | null, };

export type Folder = { id: Handle, name: string, path: string, };

export type Gap = "fault" | "untrusted" | "missing" | "stays-on";

export type Group = { root: Handle, title: string, path: string, kind: RootKind, exists: boolean, };

export type Handle = string;

export type Handover = { 
/**
 * As people read it.
 */
folder: string, installLine: string, hasRemote: boolean, };

export type Hook = { agent: AgentId, state: HookState, };

export type HookState = "off" | "on" | "broken" | "blocked";

export type Inherited = { name: string, description: string, };

export type Inspection = { detail: Detail, findings: Array<Finding>, review: Review, 
/**
 * What it would add to every request.
 */
tokens: number, };

export type Intent = { "do": "new", name: string, 
/**
 * If it is empty, the one that `start` has stays.
 */
description: string, root: Handle, start: Start, share: Array<AgentId>, } | { "do": "rename", skill: Handle, name: string, } | { "do": "move", skill: Handle, root: Handle, } | { "do": "duplicate", skill: Handle, name: string, root: Handle, } | { "do": "hide", skills: Array<Handle>, hidden: boolean, } | { "do": "switch", skills: Array<Handle>, copies: Copies, agents: Array<AgentId>, on: boolean, scope: Scope | null, } | { "do": "switch-plugin", agent: AgentId, 
/**
 * As in `name@marketplace`.
 */
plugin: string, on: boolean, scope: Scope | null, } | { "do": "switch-source", 
/**
 * Its key.
 */
source: string, skills: Array<Handle>, on: boolean, scope: Scope | null, } | { "do": "prefer", skill: Handle, agent: AgentId, scope: Scope | null, } | { "do": "share", skills: Array<Handle>, agents: Array<AgentId>, scope: Scope | null, copy: boolean, } | { "do": "trash", skills: Array<Handle>, } | { "do": "restore", item: string, } | { "do": "restore-versions", wanted: Array<WantedVersion>, } | { "do": "merge-edit", skill: number, resolved: { [key in string]: Resolution }, } | { "do": "start-hook", agent: AgentId, on: boolean, } | { "do": "replace-with-link", skill: Handle, keep: Handle, } | { "do": "dedupe", names: Array<string>, } | { "do": "keep-one", skills: Array<Handle>, replaceDiffering: boolean, } | { "do": "fit", agent: AgentId, 
/**
 * The skills that stay listed without their descriptions.
 */
nameOnly: Array<Handle>, unlisted: Array<Handle>, } | { "do": "change-set", set: string, change: SetChange, } | { "do": "use-sets", sets: Array<string>, project: Handle | null, } | { "do": "keep-on", skill: string, kept: boolean, project: Handle | null, } | { "do": "repair-sets" } | { "do": "shelve", set: string, shelved: boolean, } | { "do": "note", skill: Handle, text: string, } | { "do": "save-file", skill: Handle, file: string, 
/**
 * The whole file. It gets the line ends that the file has.
 */
text: string, base: string, } | { "do": "change-examples", skill: Handle, 
/**
 * One whose request is there already takes its place.
 */
add: Array<Example>, 
/**
 * The requests of those to take out.
 */
remove: Array<string>, } | { "do": "describe", skill: Handle, description: string, base: string, } | { "do": "save-back", id: string, } | { "do": "add-file", skill: Handle, file: string, } | { "do": "rename-file", skill: Handle, file: string, to: string, } | { "do": "delete-file", skill: Handle, file: string, } | { "do": "install", picks: Array<Pick>, root: Handle, share: Array<AgentId>, } | { "do": "update", 
/**
 * By skill, and then by file.
 */
resolved: { [key in string]: { [key in string]: Resolution } }, } | { "do": "accept", shown: Array<[Handle, Array<string>]>, } | { "do": "pin", } | { "do": "sync", 
/**
 * By the skill's name, and then by file.
 */
resolved: { [key in string]: { [key in string]: Resolution } }, } | { "do": "export", skills: Array<Handle>, 
/**
 * The file's path, which ends in `.zip`.
 */
to: string, } | { "do": "publish", skill: Handle, to: string, } | { "do": "install-draft", id: string, } | { "do": "roll-back-draft", id: string, } | { "do": "discard-draft", id: string, } | { "do": "save-template", skill: Handle, } | { "do": "fix", skills: Array<Handle>, code: string | null, } | { "do": "trust", agent: AgentId, project: Handle | null, } | { "do": "add-root", agent: AgentId, root: Handle, };

export type Keeping = { isOn: boolean, 
/**
 * The store's size and its limit.
 */
bytes: number, limit: number, hooks: Array<Hook>, };

export type KnownAgent = { id: AgentId, name: string, version: string | null, evidence: Evidence, 
/**
 * The same in words.
 */
basis: string, 
/**
 * Each rule of its own that is not known, in words.
 */
unknown: Array<string>, 
/**
 * The version on this machine, where it can be read.
 */
installed: string | null, folder: string, found: boolean, 
/**
 * The user's own choice, if they made one.
 */
shown: boolean | null, };

export type Language = "system" | "en" | "zh-CN";

export type LeftOutSkill = { name: string, 
/**
 * As people read it.
 */
path: string, reason: string, 
/**
 * The change still does a part of what was asked for it.
 */
is_partial: boolean, 
/**
 * By their labels. Ticking one includes all its ids.
 */
choices: { [key in string]: Array<string> }, };

export type Level = "none" | "ordinary" | "look";

export type LibraryPage = { settings: LibrarySettings, 
/**
 * The command that registers it with each agent.
 */
registrations: Array<[AgentId, string]>, 
/**
 * The program runs from a path that will go away, and the commands with it.
 */
transient: boolean, 
/**
 * The command that puts the command line on the PATH, where installing does not.
 */
pathCommand: string | null, };

export type LibrarySettings = { builtin: boolean, host_dirs: Array<string>, workspace_dirs: Array<string>, prompt_listing: boolean, 
/**
 * What a skill's `environments` are held against.
 */
environment: string, tools: Array<ToolName>, drafts: boolean, 
/**
 * A command prefix for scripts, quoted as in a shell. A list of words is read too.
 */
runner: string, 
/**
 * Seconds that a script may run.
 */
time_limit: number, 
/**
 * The files of the skills that are switched off.
 */
disabled: Array<string>, };

export type LineInSkill = { 
/**
 * Each way by which an agent reaches the skill.
 */
at: Array<Handle>, file: string, line: number, text: string, };

export type Listing = { 
/**
 * As the index has it.
 */
name: string, 
/**
 * As `install` takes it.
 */
source: string, 
/**
 * How often the index has seen it installed.
 */
installs: number, };

export type Load = { 
/**
 * How many skills the model is told of.
 */
listed: number, 
/**
 * In percent, if the agent has a budget.
 */
budget_share: number | null, };

export type LogSpan = { agent: AgentId, 
/**
 * An ISO 8601 time.
 */
since: string | null, };

export type Markup = string | Element;

export type Means = "name-only" | "unlisted" | "switched-off";

export type MenuCommand = "new" | "install" | "project" | "add-folder" | "settings" | "undo" | "redo" | "palette" | "search" | "overview" | "skills" | "projects" | "sources" | "activity" | "zoom-in" | "zoom-out" | "zoom-reset" | "keys" | "demo" | "diagnostics";

export type Message = { 
/**
 * `None` where no reason of the agent's is behind it.
 */
code: Code | null, 
/**
 * A few words for a label.
 */
tag: string, text: string, 
/**
 * The settings or ignore file concerned.
 */
file: Handle | null, };

export type Named = { note: string, 
/**
 * The one asked about first.
 */
copies: Array<NamedCopy>, };

export type NamedCopy = { id: Handle, path: string, 
/**
 * The agents that use this one.
 */
users: Array<AgentId>, 
/**
 * To the first.
 */
identical: boolean, };

export type Namesake = { id: Handle, 
/**
 * As people read it.
 */
path: string, status: Status, };

export type Neighbour = { id: Handle, name: string, 
/**
 * The rarest first.
 */
words: Array<string>, };

export type NewVerdict = { status: Status, 
/**
 * Why, in words.
 */
cause: string | null, 
/**
 * For a new skill, what the model will be told of it.
 */
entry: string | null, 
/**
 * An estimate of what it adds to every request.
 */
tokens: number, };

export type NewsCount = { total: number, hasALoss: boolean, };

export type NextStep = { "to": "show-line", skill: Handle, file: string, line: number, } | { "to": "show-skill", skill: Handle, } | { "to": "show-listing", agent: AgentId, } | { "to": "show-problems" } | { "to": "show-collisions" } | { "to": "show-projects" } | { "to": "show-activity" } | { "to": "show-review" } | { "to": "fix", skills: Array<Handle>, } | { "to": "fit", agent: AgentId, } | { "to": "use-sets", project: Handle, sets: Array<string>, } | { "to": "repair-sets" } | { "to": "trash", skills: Array<Handle>, } | { "to": "merge", names: Array<string>, } | { "to": "share", agents: Array<AgentId>, skills: Array<Handle>, scope: Scope, };

export type NoteSeverity = "warning" | "info";

export type Offer = { 
/**
 * As it calls itself.
 */
name: string, 
/**
 * On one line, with secrets masked.
 */
description: string, 
/**
 * The name that its folder gets, which is safe whatever the skill calls itself.
 */
folder: string, 
/**
 * Where it is in the source.
 */
subpath: string, };

export type OpenFile = { 
/**
 * With LF line ends and no BOM; saving puts both back. `None` for what is not text.
 */
text: string | null, hash: string, 
/**
 * Why it cannot be saved, if it cannot.
 */
locked: string | null, 
/**
 * A `data:` address.
 */
image: string | null, markup: Array<Markup> | null, unsaved: Unsaved | null, };

export type Opening = { overview: Overview, rows: RowsUpdate, };

export type Origin = { 
/**
 * The same in every language.
 */
key: string, title: string, };

export type Outlook = { 
/**
 * Why the agent's model cannot choose the skill, whatever the request.
 */
obstacle: string | null, 
/**
 * An answer holds for as long as this hash stays the same.
 */
listing: string, };

export type OutsideItem = { title: string, 
/**
 * What happened, in a few words.
 */
summary: string, at: number, 
/**
 * The gravest first.
 */
changes: Array<ChangedSkill>, };

export type OutsideKind = "gone" | "unloaded" | "changed" | "new" | "moved" | "unreadable";

export type Overview = { revision: number, 
/**
 * Grows whenever the history of versions changes.
 */
recorded: number, project: Folder, 
/**
 * Its folder has been renamed, moved or removed.
 */
isProjectGone: boolean, addedFolders: Array<Folder>, agents: Array<AgentSummary>, knownAgents: Array<KnownAgent>, skills: number, 
/**
 * Whose list to open with; `None` for all agents.
 */
lastAgent: AgentId | null, lastPage: string | null, table: boolean, zoom: number, 
/**
 * The changes that a plain undo and a plain redo would turn.
 */
nextUndo: Change | null, nextRedo: Change | null, unsaved: number, 
/**
 * How many drafts wait for review; `None` while drafts are off and there are none.
 */
drafts: number | null, theme: Theme, 
/**
 * The one in use, never `system`.
 */
language: Language, languageSetting: Language, panes: { [key in string]: number }, contextTokens: number | null, variables: { [key in string]: string }, 
/**
 * The tools that the user has added, with their folders.
 */
tools: { [key in string]: Array<string> }, demo: boolean, readsUsage: boolean, 
/**
 * The place that the home syncs with, without any password.
 */
syncWith: string | null, syncByItself: boolean, checksUpdates: boolean, market: boolean, marketEndpoint: string, 
/**
 * Why changes on disk are not being followed, if they are not.
 */
unwatched: string | null, 
/**
 * Why a change that stopped partway cannot be taken back, if there is one.
 */
stuck: string | null, 
/**
 * What has been set aside, until the user dismisses it.
 */
notices: Array<string>, 
/**
 * What is wrong with our own files.
 */
troubles: Array<string>, };

export type Overwritten = { version: number, files: Array<FileUpdate>, };

export type Page = { fields: Array<Field>, 
/**
 * What is wrong with the frontmatter, if anything.
 */
fault: string | null, hidden: boolean, env: Array<Variable>, body: Array<Markup>, };

export type PendingPlan = { plan: number, empty: boolean, preview: Preview, };

export type Pick = { 
/**
 * An index into the offers.
 */
offer: number, 
/**
 * Another name to install it under.
 */
rename: string | null, 
/**
 * Moves what is there to the trash. Without this, it is kept and the pick is left out.
 */
replace: boolean, };

export type Piece = { "kind": "agreed", text: string, } | { "kind": "disputed", mine: string, theirs: string, };

export type Point = { kind: Ability, level: Level, 
/**
 * The path inside the skill.
 */
file: string, 
/**
 * Counted from 1.
 */
line: number, 
/**
 * The host, secret, tool, path or command concerned.
 */
what: string, 
/**
 * The line itself, with secrets masked and invisible characters spelt out.
 */
excerpt: string, accepted: boolean, 
/**
 * The same wherever the point moves among files of one kind, and another once it does something else.
 */
key: string, };

export type Preview = { 
/**
 * What history will say of it.
 */
summary: string, 
/**
 * What arriving versions can do that the last could not, those that need a look first.
 */
new: Array<Arrival>, 
/**
 * What it does to each skill, by name, where the verdicts would not say.
 */
details: Array<[string, string]>, 
/**
 * One sentence on what it does to the agents. Empty if it concerns none of their skills.
 */
headline: string, 
/**
 * How many skills it acts on. Copies of one name are one skill.
 */
skills: number, 
/**
 * One for each agent and project in which something changes, the project that is shown first.
 */
agents: Array<AgentChange>, 
/**
 * The other projects in which it changes a file.
 */
written_projects: Array<string>, 
/**
 * Warnings first.
 */
notes: Array<ShownNote>, left_out: Array<LeftOutSkill>, 
/**
 * What it can do besides.
 */
extras: Array<ShownExtra>, 
/**
 * What agents cannot be made to do for a project's sets.
 */
unmet: Array<Unmet>, 
/**
 * In the order of the steps.
 */
files: Array<FileChange>, 
/**
 * In the project that is shown, losses first.
 */
effects: Array<Effect>, };

export type ProjectSummary = { id: Handle, name: string, path: string, isOpen: boolean, sets: Array<string>, 
/**
 * For a worktree that has chosen no sets of its own, the name of the main checkout whose sets these are.
 */
follows: string | null, 
/**
 * For one without sets, the name of a project around it that has some.
 */
liesIn: string | null, 
/**
 * The skills that stay on beside its sets.
 */
keptOn: Array<string>, 
/**
 * Those that could.
 */
leftOut: Array<string>, 
/**
 * Using its sets again would write something.
 */
needsRepair: boolean, 
/**
 * The skills that an agent would then gain or lose.
 */
outOfStep: Array<string>, 
/**
 * What would still not be as its sets say.
 */
unmet: Array<Unmet>, agents: Array<AgentCost>, };

export type Prompt = { listing: string, 
/**
 * The costliest first.
 */
entries: Array<PromptEntry>, notes: Array<string>, 
/**
 * Pi's `enableSkillCommands`; `None` for agents whose commands we do not preview.
 */
suggestsCommands: boolean | null, 
/**
 * The names that can be called, hidden skills included.
 */
callable: Array<string>, };

export type PromptEntry = { id: Handle, name: string, tokens: number, 
/**
 * Set if it is cut to its name, shortened or left out.
 */
mark: string | null, };

export type Ran = { 
/**
 * `None` if a signal or the time limit ended it.
 */
exit_code: number | null, stdout: string, stderr: string, timed_out: boolean, truncated: boolean, sandbox: string, };

export type Remark = { name: string, text: string, 
/**
 * Including the skill would take along what it names.
 */
canInclude: boolean, };

export type Request = { "ask": "opening" } | { "ask": "overview" } | { "ask": "rows", agent: AgentId | null, have: number | null, } | { "ask": "otherProjects" } | { "ask": "follow" } | { "ask": "rescan" } | { "ask": "set", setting: Setting, } | { "ask": "diagnostics" } | { "ask": "detail", skill: Handle, copies: Copies | null, } | { "ask": "collisions", agent: AgentId, } | { "ask": "compare", left: Handle, right: Handle, } | { "ask": "prompt", agent: AgentId, } | { "ask": "expand", agent: AgentId, call: string, } | { "ask": "attention" } | { "ask": "findings" } | { "ask": "findingsOf", skill: Handle, text: string | null, } | { "ask": "review", skill: Handle, } | { "ask": "abilities" } | { "ask": "find", text: string, } | { "ask": "findIn", skill: Handle, text: string, } | { "ask": "checks" } | { "ask": "uses", skill: Handle, } | { "ask": "unused" } | { "ask": "checkup" } | { "ask": "dismiss", kind: AdviceKind, agent: AgentId | null, skills: Array<string>, } | { "ask": "showDismissed" } | { "ask": "named", skill: Handle, } | { "ask": "figures" } | { "ask": "sets" } | { "ask": "projects" } | { "ask": "fitting", agent: AgentId, } | { "ask": "fetch", source: string, } | { "ask": "progress" } | { "ask": "cancel" } | { "ask": "offer", offer: number, } | { "ask": "offerFile", offer: number, file: string, } | { "ask": "sources" } | { "ask": "checkInTheBackground" } | { "ask": "checkUpdates", skills: Array<Handle>, } | { "ask": "giveSource", skill: Handle, source: string, } | { "ask": "updates" } | { "ask": "setup" } | { "ask": "preparePin" } | { "ask": "prepareSync", hash: string, } | { "ask": "syncConflicts" } | { "ask": "search", text: string, } | { "ask": "homeStatus" } | { "ask": "lookAtPlace", place: string, } | { "ask": "syncHome", place: string | null, wishes: Wishes, unattended: boolean, } | { "ask": "cancelSync" } | { "ask": "triggerSetup" } | { "ask": "storeEndpointKey", key: string | null, } | { "ask": "sharingWords", agent: AgentId, skill: Handle | null, description: string, } | { "ask": "outlook", agent: AgentId, skill: Handle, text: string | null, } | { "ask": "examples", agent: AgentId, skill: Handle, } | { "ask": "countExamples", agent: AgentId, skills: Array<Handle>, } | { "ask": "tryRequest", job: number, agent: AgentId, skill: Handle, text: string | null, request: string, } | { "ask": "testExamples", job: number, agent: AgentId, skills: Array<Handle>, } | { "ask": "draftExamples", job: number, agent: AgentId, skill: Handle, } | { "ask": "rewrite", job: number, agent: AgentId, skill: Handle, } | { "ask": "trialProgress", job: number, } | { "ask": "cancelTrial", job: number, } | { "ask": "library" } | { "ask": "scripts", skill: Handle, } | { "ask": "approve", skill: Handle, digest: string, secrets: Array<string>, } | { "ask": "revoke", skill: Handle, } | { "ask": "storeVariable", skill: Handle, name: string, value: string | null, } | { "ask": "inheritVariable", skill: Handle, name: string, } | { "ask": "drafts" } | { "ask": "trial", id: string, } | { "ask": "draftFile", id: string, file: string, } | { "ask": "tryDraft", id: string, file: string, arguments: string, } | { "ask": "choices" } | { "ask": "originals" } | { "ask": "builtInNamesakes", name: string, } | { "ask": "inherited", start: Start, } | { "ask": "handover", skill: Handle, to: string, } | { "ask": "preview", intent: Intent, include: Array<string>, } | { "ask": "apply", plan: number, } | { "ask": "perform", intent: Intent, } | { "ask": "undo", id: number | null, } | { "ask": "redo", id: number | null, } | { "ask": "changedFiles", id: number, } | { "ask": "arrivals", id: number, } | { "ask": "trash" } | { "ask": "eraseFromTrash", items: Array<string>, } | { "ask": "giveUpRecovery" } | { "ask": "dismissNotices" } | { "ask": "activity", limit: number, } | { "ask": "newsCount" } | { "ask": "recordNow" } | { "ask": "markAsSeen", shown: Array<Shown>, } | { "ask": "versionsId", skill: Handle, } | { "ask": "versions", skill: number, } | { "ask": "compareVersions", skill: number, left: number | null, right: number | null, } | { "ask": "newInVersion", skill: number, left: number | null, right: number | null, } | { "ask": "forget", skill: number | null, } | { "ask": "keeping" } | { "ask": "openFile", skill: Handle, file: string, masked: boolean, } | { "ask": "readPage", text: string, } | { "ask": "setField", text: string, path: Array<string>, value: FieldValue | null, } | { "ask": "diffTexts", left: string, right: string, } | { "ask": "keepUnsaved", skill: Handle, file: string, unsaved: Unsaved | null, } | { "ask": "unsavedFiles" } | { "ask": "discardUnsaved", id: string, };

export type Resolution = "mine" | "theirs" | { "text": string };

export type Respondent = { 
/**
 * Several, if a router took turns.
 */
model: string, 
/**
 * The server, the agent's provider, or where the agent's key is from.
 */
provider: string, };

export type Review = { level: Level, 
/**
 * Whether a point at `look` is not accepted.
 */
needs_look: boolean, 
/**
 * Those at `look` first.
 */
points: Array<Point>, unread: Array<Unread>, };

export type Rewrite = { description: string, 
/**
 * The hash of the description that it would replace.
 */
base: string, rows: Array<DiffRow>, before: Array<ExampleResult>, after: Array<ExampleResult>, };

export type RootChoice = { root: Handle, title: string, path: string, readers: Array<AgentId>, 
/**
 * The agents for which this is the one place for installs.
 */
installsFor: Array<AgentId>, 
/**
 * The agents that keep what the user makes apart from installs, and keep it here.
 */
madeFor: Array<AgentId>, 
/**
 * The names of what is in it.
 */
taken: Array<string>, };

export type RootKind = "standard" | "shared" | "settings" | "package" | "plugin" | "added" | "commands" | "managed" | "built-in" | "unread" | "shelf";

export type Row = { id: Handle, name: string, description: string, group: number, 
/**
 * One for each agent asked about; `None` where that agent never comes across the skill.
 */
cells: Array<Cell | null>, 
/**
 * Shown in place of the description, for a skill that was not read.
 */
cause?: string, 
/**
 * The most that it adds to a request of any of these agents.
 */
tokens: number, 
/**
 * In the list for all agents, the other files of its name.
 */
copies?: Array<RowCopy>, 
/**
 * How many copies it shadows.
 */
wins?: number, 
/**
 * The package, plugin or repository that it came from.
 */
origin?: Origin, };

export type RowCopy = { id: Handle, description: string, group: number, };

export type RowsUpdate = { revision: number, groups: Array<Group>, start: number, keep: number, rows: Array<Row>, };

export type Scope = "user" | "project";

export type Scripts = { approval: Approval, 
/**
 * The variables that have a value in the keychain. The values themselves never reach the window.
 */
stored: Array<string>, 
/**
 * Those that lack one, and could have the one that an earlier release stored for any skill.
 */
inheritable: Array<string>, };

export type SetChange = { "add": Array<Handle> } | { "add-folder": Handle } | { "add-origin": string } | { "remove": Array<string> } | { "always-on": boolean } | "delete";

export type SetSummary = { name: string, 
/**
 * The names of its skills.
 */
skills: Array<string>, 
/**
 * The folders, packages and repositories that it has all of.
 */
sources: Array<string>, 
/**
 * It is on in every project that uses any set.
 */
always_on: boolean, 
/**
 * It is to load only in the projects that use it.
 */
only_in_its_projects: boolean, 
/**
 * How many of its skills are out of the folders that agents always read.
 */
shelved: number, 
/**
 * The folders of the projects that use it.
 */
projects: Array<string>, };

export type Setting = { "set": "project", path: string, } | { "set": "theme", theme: Theme, } | { "set": "language", language: Language, } | { "set": "pane", pane: string, width: number | null, } | { "set": "position", page: string, agent: AgentId | null, table: boolean, } | { "set": "zoom", percent: number, } | { "set": "add-folder", path: string, } | { "set": "remove-folder", root: Handle, } | { "set": "context-tokens", tokens: number | null, } | { "set": "show-agent", agent: AgentId, shown: boolean | null, } | { "set": "variable", name: string, value: string | null, } | { "set": "tool", name: string, folders: Array<string>, } | { "set": "silence", code: string, silenced: boolean, } | { "set": "market", on: boolean, } | { "set": "market-endpoint", address: string | null, } | { "set": "library", settings: LibrarySettings, } | { "set": "triggers", settings: TriggerSettings, } | { "set": "read-usage", on: boolean, } | { "set": "keep-versions", on: boolean, } | { "set": "sync-by-itself", on: boolean, } | { "set": "check-updates", on: boolean, } | { "set": "stop-syncing" } | { "set": "demo", on: boolean, };

export type SetupStatus = { 
/**
 * The manifest or lock file, as people read it.
 */
file: string, 
/**
 * False for another installer's lock file.
 */
isManifest: boolean, 
/**
 * How many skills it lists.
 */
skills: number, 
/**
 * Every address that a sync may fetch from.
 */
sources: Array<string>, 
/**
 * Empty if everything matches.
 */
drifts: Array<Drift>, 
/**
 * What keeps an agent from having the team's skills, and is no difference from the file. Each is a sentence.
 */
remarks: Array<string>, 
/**
 * Stands for what the user is shown, and may agree to.
 */
hash: string, };

export type Severity = "error" | "warning" | "hint";

export type Shown = { skill: number, event: number, };

export type ShownExtra = { 
/**
 * Among a request's ticks it means yes, and with `not:` before it no.
 */
id: string, question: string, label: string, is_ticked: boolean, };

export type ShownNote = { severity: NoteSeverity, message: string, };

export type Side = "mine" | "theirs";

export type SkillConflicts = { name: string, files: Array<FileUpdate>, };

export type SkillFile = { path: string, size: number, unsaved: boolean, };

export type SkillVersions = { skill: number, name: string, isGone: boolean, 
/**
 * It belongs to a plugin or a package, so only its changes are noted.
 */
isOwned: boolean, 
/**
 * The earliest first.
 */
versions: Array<Version>, overwritten: Overwritten | null, };

export type SourceKind = "installed" | "clone" | "plugin" | "package" | "managed" | "own" | "library";

export type SourceSkill = { skill: Handle, 
/**
 * Each way by which an agent reaches it.
 */
at: Array<Handle>, name: string, 
/**
 * Every agent that would load it has it switched off.
 */
isOff: boolean, };

export type SourceSummary = { 
/**
 * The same in every language.
 */
key: string, kind: SourceKind, title: string, 
/**
 * As an install takes it, where one of our own came from it. What another installer calls it may mean something else to us.
 */
address: string | null, 
/**
 * For a plugin, whose it is.
 */
agent: AgentId | null, 
/**
 * Its id, where the agent has one switch for it all.
 */
plugin: string | null, 
/**
 * Whether any of it is switched on.
 */
isOn: boolean, skills: Array<SourceSkill>, 
/**
 * What it adds to each request of the agent that it costs most.
 */
tokens: number, 
/**
 * `None` without logs.
 */
uses: number | null, 
/**
 * Why we cannot look for its updates.
 */
unchecked: string | null, 
/**
 * Some agent that we can switch in has one of its skills.
 */
canSwitch: boolean, };

export type Standing = "not-approved" | "ended" | "secrets-unconfirmed" | "approved";

export type Start = { "template": string } | { "skill": Handle } | { "markdown": string };

export type Status = "listed" | "hidden" | "contested" | "shadowed" | "disabled" | "rejected" | "unknown" | "skipped";

export type SyncDifference = { kind: DifferenceKind, 
/**
 * The skill's. Empty for anything else.
 */
id: string, name: string, text: string, 
/**
 * A decision must name it.
 */
token: string, 
/**
 * What the version on offer can do that this machine's cannot.
 */
new: Review, 
/**
 * Those in conflict, or those that a version which is held back would change.
 */
files: Array<FileUpdate>, 
/**
 * The words for choosing each side, where that would settle it.
 */
mine: string | null, theirs: string | null, 
/**
 * The lines that install a plugin.
 */
commands: Array<string>, };

export type SyncStatus = { 
/**
 * As people read it.
 */
place: string, 
/**
 * When the place was last looked at, in milliseconds since 1970.
 */
seenAt: number, 
/**
 * The place has no manifest.
 */
isNew: boolean, 
/**
 * Those that need the user come first.
 */
differences: Array<SyncDifference>, 
/**
 * What does not travel.
 */
remarks: Array<Remark>, 
/**
 * The addresses that a sync would fetch from.
 */
sources: Array<string>, };

export type Synced = { 
/**
 * What it changed on this machine.
 */
changes: Array<Change>, 
/**
 * How many skills the place got or lost.
 */
given: number, warnings: Array<ShownNote>, status: SyncStatus, };

export type Tally = { 
/**
 * For each run that had an answer, the skill's name, or `None` for no skill.
 */
picked: Array<string | null>, 
/**
 * Why each of the other runs had none.
 */
errors: Array<string>, };

export type TemplateChoice = { id: string, title: string, purpose: string, };

export type TestRun = { 
/**
 * Milliseconds since 1970.
 */
at: number, 
/**
 * The model or the agent.
 */
asked: string, respondent: Respondent, 
/**
 * The hash of the other skills in the listing. Empty if that is not known.
 */
neighbours: string, description: string, 
/**
 * The hash of the listing.
 */
listing: string, results: Array<ExampleResult>, };

export type Tested = { results: Array<ExampleResult>, respondent: Respondent, };

export type Theme = "system" | "light" | "dark";

export type TimelineEntry = { "by": "outside" } & OutsideItem | { "by": "us", change: Change, trashed: Array<TrashItem>, 
/**
 * Its files are erased, so it stays as it is.
 */
isForgotten: boolean, };

export type ToolName = "list_skills" | "read_skill" | "read_skill_file" | "run_skill_script" | "propose_skill";

export type TrashItem = { 
/**
 * What `Intent::Restore` takes.
 */
id: string, name: string, 
/**
 * Where it was, as people read it.
 */
from: string, 
/**
 * Milliseconds since 1970.
 */
at: number, };

export type Tried = { 
/**
 * What the agent calls the skill.
 */
name: string, tally: Tally, respondent: Respondent, 
/**
 * The hash of the listing that was sent.
 */
listing: string, 
/**
 * Of this skill and of each that was picked, by name.
 */
descriptions: { [key in string]: string }, };

export type TriggerSettings = { ask: Whom, 
/**
 * The base address of an OpenAI-compatible API.
 */
endpoint: string, model: string, 
/**
 * How often each request is tried.
 */
runs: number, 
/**
 * Seconds that one run may take.
 */
time_limit: number, };

export type TriggerSetup = { settings: TriggerSettings, hasKey: boolean, 
/**
 * Those that can be run so that they change nothing.
 */
runnable: Array<AgentId>, };

export type Unmet = { 
/**
 * As people read it.
 */
project: string, 
/**
 * `None` where it holds for all.
 */
agent: AgentId | null, gap: Gap, skills: Array<string>, reason: string, step: UnmetStep | null, };

export type UnmetStep = { "to": "trust" } | { "to": "choose-sets" } | { "to": "put-in-a-set", skills: Array<Handle>, } | { "to": "take-out-of", set: string, } | { "to": "show-skill", skill: Handle, } | { "to": "share", skills: Array<Handle>, };

export type Unread = { file: string, why: WhyUnread, };

export type Unsaved = { text: string, 
/**
 * The hash of the file that the editing started from.
 */
base: string, };

export type UnsavedFile = { id: string, path: string, text: string, 
/**
 * The skill and the file's path in it, unless the file is gone or out of sight.
 */
source: [Handle, string] | null, gone: boolean, };

export type Unused = { name: string, files: Array<Handle>, 
/**
 * As people read them.
 */
paths: Array<string>, 
/**
 * What they add to each request of each agent that lists one.
 */
tokens: { [key in AgentId]: number }, 
/**
 * Why selecting all leaves it out.
 */
spared: string | null, };

export type UnusedSkills = { 
/**
 * False if the user has turned the reading of logs off.
 */
enabled: boolean, logs: Array<LogSpan>, 
/**
 * The dearest first.
 */
skills: Array<Unused>, };

export type UpdateState = "current" | "available" | "differs" | "failed";

export type Upstream = { 
/**
 * The installed skill.
 */
skill: Handle, 
/**
 * Its name here.
 */
name: string, 
/**
 * Its folder, as people read it.
 */
path: string, 
/**
 * As people read it, without any password.
 */
source: string, 
/**
 * The outcome of the check.
 */
state: UpdateState, 
/**
 * Why it could not be checked.
 */
failure: string | null, 
/**
 * What the updated skill could do that it cannot now. In a conflict, that counts the source's lines.
 */
new: Review, 
/**
 * Those that changed it since it was installed or updated, the latest first.
 */
commits: Array<Commit>, 
/**
 * Those that an update would change.
 */
files: Array<FileUpdate>, 
/**
 * What the user should know before they update.
 */
notes: Array<string>, 
/**
 * We have no record of this source for it yet. An update makes one, even if no file changes.
 */
adopts: boolean, };

export type Uses = { byModel: number, byCommand: number, 
/**
 * Those that only the agent's own count tells of, which does not say who asked.
 */
unlogged: number, 
/**
 * An ISO 8601 time.
 */
last: string | null, };

export type Variable = { 
/**
 * As the script reads it.
 */
name: string, 
/**
 * The skill's own words for it.
 */
description: string, 
/**
 * Empty if there is none.
 */
default: string, 
/**
 * No script runs while it has no value.
 */
required: boolean, 
/**
 * Its value is masked in what the model gets.
 */
secret: boolean, };

export type Verdict = { agent: AgentId, 
/**
 * The copy that it is about.
 */
skill: Handle, 
/**
 * `None` if the agent never comes across the skill.
 */
status: Status | null, 
/**
 * The verdict in one sentence.
 */
headline: string, 
/**
 * What decided it.
 */
cause: Message | null, 
/**
 * What is amiss, but does not decide it.
 */
warnings: Array<Message>, 
/**
 * How the agent reaches it, in a sentence, where that is by a copy or not by the way asked about.
 */
through: string | null, 
/**
 * The link in the agent's own folder by which it has the skill, as sharing makes them.
 */
link: Handle | null, 
/**
 * The other copies of its name, in the agent's order.
 */
namesakes: Array<Namesake>, 
/**
 * An estimate of what the skill adds to every request.
 */
tokens: number, 
/**
 * The plugin that it comes with, if that can be switched.
 */
plugin: string | null, 
/**
 * The likeliest first.
 */
actions: Array<Action>, };

export type Version = { 
/**
 * Counted from 1. Thinning leaves gaps.
 */
version: number, 
/**
 * Milliseconds since 1970.
 */
at: number, by: Author, 
/**
 * How it came about, in a few words.
 */
summary: string, 
/**
 * The same that a manifest has for these files.
 */
digest: string, files: number, not_kept: Array<string>, 
/**
 * It is the one on the disk.
 */
current: boolean, };

export type WantedVersion = { skill: number, 
/**
 * `None` for the one that the user saw last.
 */
version: number | null, 
/**
 * One file of it alone.
 */
file: string | null, };

export type Whom = "nobody" | "model" | "agent";

export type WhyUnread = "too-large" | "not-text" | "dependencies" | "link" | "too-many-files" | "too-many-points" | "unreadable";

export type Wishes = { 
/**
 * By the skill's id.
 */
decisions: { [key in string]: Decision }, 
/**
 * The names of the skills that travel with their keys and their private files.
 */
include: Array<string>, };
