//! The projects that one window has open, and which of them it shows.

use super::workspace::{Announcer, Workspace};
use crate::os::environment::Environment;
use std::path::PathBuf;
use std::sync::Arc;
use tempfile::TempDir;

/// How many projects stay in memory behind the one that is shown.
const KEPT_BEHIND: usize = 2;

pub struct Workspaces {
    own: Recent,
    demo: Option<Demo>,
    announcer: Arc<Announcer>,
    is_watching: bool,
}

struct Demo {
    projects: Recent,
    _scratch: TempDir,
}

/// The projects of one home.
struct Recent {
    front: Arc<Workspace>,
    /// The latest first.
    behind: Vec<Arc<Workspace>>,
}

impl Recent {
    fn new(env: Environment, announcer: &Arc<Announcer>) -> Self {
        Self {
            front: Arc::new(Workspace::new(env, announcer.clone())),
            behind: Vec::new(),
        }
    }

    fn bring_forward(&mut self, project: PathBuf, announcer: &Arc<Announcer>) {
        if self.front.env.project != project {
            let next = match self.behind.iter().position(|known| known.env.project == project) {
                Some(index) => self.behind.remove(index),
                None => {
                    let mut env = self.front.env.clone();
                    env.project = project;
                    Arc::new(Workspace::new(env, announcer.clone()))
                }
            };
            self.front.hide();
            self.behind.insert(0, std::mem::replace(&mut self.front, next));
        }
        self.front.show();
        if self.behind.len() > KEPT_BEHIND
            && let Some(oldest) = self.behind.pop()
        {
            oldest.watcher.stop();
        }
    }
}

impl Drop for Recent {
    fn drop(&mut self) {
        self.front.watcher.stop();
        for workspace in &self.behind {
            workspace.watcher.stop();
        }
    }
}

impl Workspaces {
    pub fn new(env: Environment, announcer: Announcer) -> Self {
        let announcer = Arc::new(announcer);
        Self {
            own: Recent::new(env, &announcer),
            demo: None,
            announcer,
            is_watching: false,
        }
    }

    fn recent(&self) -> &Recent {
        self.demo.as_ref().map_or(&self.own, |demo| &demo.projects)
    }

    /// The environment of the one that is shown, without setting it to work.
    pub fn env(&self) -> &Environment {
        &self.recent().front.env
    }

    /// The one that is shown. It starts to follow the disk when it is first asked for.
    pub fn shown(&self) -> Arc<Workspace> {
        let shown = self.recent().front.clone();
        if self.is_watching {
            shown.watcher.start(shown.clone());
        }
        shown
    }

    /// All that are open in the same home, the one shown first.
    pub fn all(&self) -> Vec<Arc<Workspace>> {
        let Recent { front, behind } = self.recent();
        std::iter::once(front).chain(behind).cloned().collect()
    }

    pub fn watch(&mut self) {
        self.is_watching = true;
        self.shown();
    }

    /// `project` must have its links resolved.
    pub fn show(&mut self, project: PathBuf) {
        let recent = self.demo.as_mut().map_or(&mut self.own, |demo| &mut demo.projects);
        recent.bring_forward(project, &self.announcer);
    }

    pub fn is_demo(&self) -> bool {
        self.demo.is_some()
    }

    pub fn enter_demo(&mut self, scratch: TempDir, env: Environment) {
        self.own.front.hide();
        self.demo = Some(Demo {
            projects: Recent::new(env, &self.announcer),
            _scratch: scratch,
        });
    }

    /// Removes the demo's folder.
    pub fn leave_demo(&mut self) {
        if self.demo.take().is_some() {
            self.own.front.show();
        }
    }
}
