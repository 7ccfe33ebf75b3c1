//! All that an agent can read of a skill, for the review and the search.

use super::{Survey, Target};
use crate::base::limits::TREE_FILES;
use crate::base::{paths, secrets};
use crate::disk::{Clutter, Disk};
use crate::model::{Root, RootKind, Skill};
use crate::os::files::Kind;
use rayon::prelude::*;
use std::path::PathBuf;

pub enum Readable {
    /// By its real path.
    File(PathBuf),
    Link {
        /// As it is written.
        target: String,
        is_inside: bool,
        /// The real file outside the skill that it stands for, unless that is one for secrets.
        file: Option<PathBuf>,
    },
    /// A folder of installed packages or a cache, which is not entered.
    Dependencies,
    /// A folder that cannot be listed.
    Refused,
    /// Stands for the files past the limit.
    TheRest,
}

impl Survey {
    /// Every skill that is a file and that some agent comes across, once, in the order of their real paths.
    pub fn skills_on_disk(&self) -> Vec<Target> {
        self.skills_on_disk_where(|_, _| true)
    }

    pub fn skills_on_disk_where(&self, counts: impl Fn(&Root, &Skill) -> bool) -> Vec<Target> {
        let mut by_file = foldhash::HashMap::default();
        for (_, skill) in self
            .all_skills()
            .filter(|(view, skill)| view.root_of(skill).kind != RootKind::BuiltIn && counts(view.root_of(skill), skill))
        {
            let known = by_file.entry(skill.real.as_os_str()).or_insert(skill);
            if skill.path.as_os_str() == skill.real.as_os_str() && known.path.as_os_str() != known.real.as_os_str() {
                *known = skill;
            }
        }
        let mut skills = Vec::from_iter(by_file);
        skills.par_sort_unstable_by_key(|(real, _)| *real);
        let disk = self.disk.aside();
        let files = skills
            .into_par_iter()
            .filter(|(_, skill)| disk.is_real_file(&skill.real));
        files.map(|(_, skill)| Target::of(skill)).collect()
    }

    /// By the path inside the skill, with its own file first.
    pub fn readable_files(&self, disk: &Disk, target: &Target, with_dependencies: bool) -> Vec<(String, Readable)> {
        let mut files = vec![(paths::file_name(&target.real), Readable::File(target.real.clone()))];
        let top = match target.path == target.real {
            true => self.skill_path(&target.real),
            false => self.content_folder(target),
        };
        if top == target.real {
            return files;
        }
        let mut walk = disk.walk(&top, &[Clutter::Litter, Clutter::Git]);
        let mut folder = String::from(".");
        while let Some(walked) = walk.next() {
            let Ok(walked) = walked else {
                files.push((folder.clone(), Readable::Refused));
                continue;
            };
            let name = paths::slashed(walked.path.strip_prefix(&top).unwrap_or(&walked.path));
            let is_clutter = || walked.path.file_name().and_then(Clutter::of).is_some();
            match walked.kind {
                _ if files.len() >= TREE_FILES => {
                    files.push((name, Readable::TheRest));
                    break;
                }
                Kind::Folder if !with_dependencies && is_clutter() => {
                    walk.skip_folder();
                    files.push((name, Readable::Dependencies));
                }
                Kind::Folder => folder = name,
                Kind::File if walked.path != target.real => files.push((name, Readable::File(walked.path))),
                Kind::Link => {
                    let (real, kind) = disk.resolve(&walked.path);
                    let is_inside = real.starts_with(&top);
                    let is_secret = real.iter().any(|part| secrets::is_for_secrets(&part.to_string_lossy()));
                    if real != target.real {
                        let link = Readable::Link {
                            target: paths::slashed(&disk.link_target(&walked.path).unwrap_or_default()),
                            is_inside,
                            file: (kind == Some(Kind::File) && !is_inside && !is_secret).then_some(real),
                        };
                        files.push((name, link));
                    }
                }
                _ => {}
            }
        }
        files
    }
}
