//! The Skillscope command line. It parses, calls the core and prints.
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

mod agents;
mod annotations;
mod approve;
mod arguments;
mod changes;
mod check;
mod desktop;
mod doctor;
mod install;
mod mcp;
mod preview;
mod print;
mod publish;
mod review;
mod sets;
mod sync;
mod sync_home;
mod triggers;
mod versions;
mod views;

use arguments::{Arguments, Command};
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use skillscope_core::base::error::Error;
use skillscope_core::edit;
use skillscope_core::edit::undo_redo::Direction;
use skillscope_core::model::AgentId;
use skillscope_core::os::environment::Environment;
use skillscope_core::os::{log, surroundings};
use skillscope_core::store::config::Config;
use skillscope_core::store::notices;
use skillscope_core::survey::{Handle, Survey};
use std::path::PathBuf;
use std::process::ExitCode;

/// A scan makes many small allocations on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Debug)]
enum Failure {
    Core(Error),
    Io(std::io::Error),
    /// The command has already said what is wrong.
    Reported,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Core(error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Failure::Io(error)
    }
}

type Result<T = ()> = std::result::Result<T, Failure>;

/// What every command starts from.
struct Context {
    env: Environment,
    config: Config,
    /// Where relative paths in arguments start.
    here: PathBuf,
    options: arguments::Options,
}

impl Context {
    fn new(options: arguments::Options) -> Result<Self> {
        let here = surroundings::current_folder()?;
        let home = surroundings::home()?;
        let project = options
            .project
            .as_ref()
            .map_or_else(|| here.clone(), |project| here.join(project));
        surroundings::check_project(&project)?;
        let mut env = Environment::new(home.home, project, home.variables);
        env.trusted = (options.assume_trusted || options.assume_untrusted).then_some(options.assume_trusted);
        env.added.clone_from(&options.skill);
        env.no_skills = options.no_skills;
        log::start(&env, options.verbose);
        // Neither of these stops a look at the skills. A change runs into them again, and fails.
        if let Err(error) = edit::recover(&env) {
            print::warning(&format!(
                "{error} To leave the files as they are, run: skillscope recover --give-up"
            ));
        }
        let config = Config::load(&env).inspect_err(print::warning).unwrap_or_default();
        config.apply(&mut env);
        Ok(Self {
            env,
            config,
            here,
            options,
        })
    }

    /// The agent asked for, or else all that are found.
    fn survey(&self) -> Survey {
        Survey::new(self.env.clone(), &self.agents())
    }

    fn agents(&self) -> Vec<AgentId> {
        let shown = || skillscope_core::agents::shown(&Default::default(), &self.env);
        self.options.agent.map_or_else(shown, |agent| vec![agent])
    }

    /// All agents found and the one asked for, since a change to a skill reaches them all.
    fn wide_survey(&self) -> Survey {
        let mut agents = skillscope_core::agents::shown(&Default::default(), &self.env);
        agents.extend(self.options.agent.filter(|agent| !agents.contains(agent)));
        agents.sort();
        Survey::new(self.env.clone(), &agents)
    }

    /// The root given with `--in`.
    fn root(&self, given: Option<String>) -> Option<Handle> {
        given.map(|root| Handle::of(&self.env.resolve(&root, &self.here)))
    }

    /// The agent asked for, or else the first that is found.
    fn agent(&self) -> AgentId {
        self.options
            .agent
            .unwrap_or_else(|| skillscope_core::agents::shown(&Default::default(), &self.env)[0])
    }
}

fn run(Arguments { command, options }: Arguments) -> Result {
    let context = Context::new(options)?;
    // What a server or a hook prints reaches no person, so its notices wait for one.
    let has_reader = !matches!(command, Command::Mcp { setup: false } | Command::Snapshot);
    let env = context.env.clone();
    let result = carry_out(command, context);
    if has_reader {
        tell_notices(&env).unwrap_or_else(|error| print::warning(&error));
    }
    result
}

/// Says once what has been set aside.
fn tell_notices(env: &Environment) -> skillscope_core::base::error::Result<()> {
    let notices = notices::notices(env)?;
    notices.iter().for_each(print::warning);
    if notices.is_empty() {
        Ok(())
    } else {
        notices::dismiss_notices(env)
    }
}

fn carry_out(command: Command, context: Context) -> Result {
    match command {
        Command::List { json } => views::list(&context, json),
        Command::Why { skill } => views::why(&context, &skill),
        Command::Prompt { expand } => views::prompt(&context, expand.as_deref()),
        Command::Check(given) => check::run(&context, given),
        Command::Publish(given) => publish::run(&context, given),
        Command::Review(given) => review::review(&context, given),
        Command::Find { text, json } => review::find(&context, &text, json),
        Command::Install(given) => install::install(&context, given),
        Command::Update(given) => install::update(&context, given),
        Command::Pin(given) => sync::pin(&context, given),
        Command::Sync(given) => sync::sync(&context, given),
        Command::Search { text, enable, json } => install::search(&context, &text, enable, json),
        Command::Export {
            given,
            to,
            with_private,
            consent,
        } => install::export(&context, &given, &to, with_private, consent),
        Command::Mcp { setup: true } => mcp::setup(&context),
        Command::Mcp { setup: false } => mcp::serve(context),
        Command::Approve(given) => approve::approve(&context, given),
        Command::Secret {
            skill,
            name,
            clear,
            earlier,
            write,
        } => approve::secret(&context, &skill, &name, clear, earlier, write.dry_run),
        Command::Open { folder } => desktop::open(&context, folder),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "skillscope", &mut script);
            Ok(std::io::Write::write_all(&mut std::io::stdout(), &script)?)
        }
        Command::Snapshot => versions::snapshot(&context),
        Command::Changes { json, seen } => versions::changes(&context, json, seen),
        Command::Versions { skill, json } => versions::list(&context, &skill, json),
        Command::Restore(given) => versions::restore(&context, given),
        Command::Forget { skill, consent } => versions::forget(&context, &skill, &consent),
        Command::Hook { off, write } => versions::hook(&context, off, write.dry_run),
        Command::History { json } => changes::history(&context, json),
        Command::Undo { id, write } => changes::undo_redo(&context, id, Direction::Undo, write.dry_run),
        Command::Redo { id, write } => changes::undo_redo(&context, id, Direction::Redo, write.dry_run),
        Command::Agents { json } => agents::list(&context, json),
        Command::Plugin(command) => agents::plugin(&context, command),
        Command::Doctor { json } => doctor::doctor(&context, json),
        Command::Usage { json } => doctor::usage(&context, json),
        Command::Fit { consent } => doctor::fit(&context, &consent),
        Command::Try { request, asking } => triggers::try_request(&context, &request, &asking),
        Command::Test { skills, asking } => triggers::test(&context, &skills, &asking),
        Command::Set(command) => sets::run(&context, command),
        Command::Dedupe { names, anyway, consent } => changes::dedupe(&context, names, anyway, &consent),
        Command::Recover { give_up, write } => changes::recover(&context, give_up, write.dry_run),
        Command::Change(change) => changes::make(&context, change),
    }
}

/// Every command that writes has both flags, each at its own depth.
fn asks_for_preview_as_json(matches: &ArgMatches) -> bool {
    let is_set = |flag| matches!(matches.try_get_one(flag), Ok(Some(true)));
    (is_set("dry_run") && is_set("json"))
        || matches
            .subcommand()
            .is_some_and(|(_, inner)| asks_for_preview_as_json(inner))
}

fn main() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if !matches!(arguments.command, Command::Check(_)) && asks_for_preview_as_json(&matches) {
        print::keep_output_for_json();
    }
    match run(arguments).and_then(|()| Ok(preview::finish_json()?)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Io(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Io(error)) => print::error(&error),
        Err(Failure::Reported) => {}
        Err(Failure::Core(error)) => print::error(&error),
    }
    ExitCode::FAILURE
}
