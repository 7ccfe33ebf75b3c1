//! The review of the skills that are on the disk.

use super::accepted::Accepted;
use super::reader::{Content, Reader};
use super::{Ability, Level, Review, WhyUnread};
use crate::base::error::Result;
use crate::base::limits::OPEN_BYTES;
use crate::disk::Disk;
use crate::survey::readable::Readable;
use crate::survey::{BySkill, Handle, Survey, Target};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What is kept of a review, for thousands of skills.
pub struct Outline {
    pub abilities: BTreeSet<Ability>,
    /// The kinds and keys of its points at `look`.
    looks: Vec<(Ability, String)>,
}

pub struct Reviewed {
    pub target: Target,
    pub outline: Arc<Outline>,
    /// The kinds of its points at `look` that are not accepted.
    pub to_look_at: BTreeSet<Ability>,
}

/// Without regard to what is accepted.
pub fn read(survey: &Survey, disk: &Disk, target: &Target) -> Review {
    let mut reader = Reader::default();
    for (name, file) in survey.readable_files(disk, target, false) {
        if let Readable::Link { target, .. } = &file {
            reader.read(&name, Content::Link(target.clone()));
        }
        let content = match file {
            Readable::File(real) | Readable::Link { file: Some(real), .. } => {
                match disk.read_in_real(&real, OPEN_BYTES) {
                    Ok(bytes) => Content::Bytes(bytes.into()),
                    Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => {
                        Content::Unread(WhyUnread::TooLarge)
                    }
                    Err(_) => Content::Unread(WhyUnread::Unreadable),
                }
            }
            Readable::Link { is_inside: true, .. } => continue,
            Readable::Link { .. } => Content::Unread(WhyUnread::Link),
            Readable::Dependencies => Content::Unread(WhyUnread::Dependencies),
            Readable::Refused => Content::Unread(WhyUnread::Unreadable),
            Readable::TheRest => Content::Unread(WhyUnread::TooManyFiles),
        };
        reader.read(&name, content);
    }
    reader.finish()
}

/// As its files are now.
pub fn of_skill(survey: &Survey, skill: &Handle) -> Result<Review> {
    let target = survey.target(skill)?;
    Ok(Accepted::load(&survey.env)?.mark(&target.name, read(survey, &survey.disk.fresh(), &target)))
}

/// `work` gets each skill's review as soon as that is made.
pub fn each<T: Send>(
    survey: &Survey,
    targets: &[Target],
    work: impl Fn(&Target, Review) -> T + Sync,
) -> Result<Vec<T>> {
    let (accepted, disk) = (Accepted::load(&survey.env)?, survey.disk.aside());
    let one = |target: &Target| work(target, accepted.mark(&target.name, read(survey, &disk, target)));
    Ok(targets.par_iter().map(one).collect())
}

/// Every skill. Only those that `known` lacks are read.
pub fn outlines(survey: &Survey, known: &mut BySkill<Outline>) -> Result<Vec<Reviewed>> {
    let (accepted, disk) = (Accepted::load(&survey.env)?, survey.disk.aside());
    let reviewed = |target: Target| {
        let outline = known.get(&target.real).cloned();
        let outline = outline.unwrap_or_else(|| Outline::of(read(survey, &disk, &target)).into());
        let open = outline.looks.iter().filter(|(_, key)| !accepted.has(&target.name, key));
        Reviewed {
            to_look_at: open.map(|(kind, _)| *kind).collect(),
            target,
            outline,
        }
    };
    let all: Vec<_> = survey.skills_on_disk().into_par_iter().map(reviewed).collect();
    *known = all.iter().map(|one| (&*one.target.real, one.outline.clone())).collect();
    Ok(all)
}

impl Outline {
    fn of(review: Review) -> Self {
        let abilities = review.points.iter().map(|point| point.kind).collect();
        let looks = review.points.into_iter().filter(|point| point.level == Level::Look);
        Self {
            abilities,
            looks: looks.map(|point| (point.kind, point.key)).collect(),
        }
    }
}
