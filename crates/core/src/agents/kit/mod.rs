//! What agents have in common: the walk, the steps of a scan, globs, settings files and logs. It knows none of them.

mod abilities;
mod agent;
pub mod edits;
mod evidence;
pub mod extensions;
pub mod family;
pub mod glob;
pub mod headless;
pub mod hooks;
mod ignores;
pub mod logs;
mod places;
pub mod plugins;
pub mod program;
pub mod scan;
pub mod settings;
mod switch_files;
mod switches;
pub mod table;
pub mod variables;
pub mod walk;

pub use abilities::{Abilities, NameOnly, Plugins};
pub use agent::{Agent, Loader};
pub use evidence::{Evidence, Rule};
pub use places::{InProjects, Place, Places, SHARED_ROOT};
pub use switch_files::SwitchFiles;
pub use switches::{OwnSwitches, PerProject, Refusal, Renaming, Switch, Switches, Switching, Write};
