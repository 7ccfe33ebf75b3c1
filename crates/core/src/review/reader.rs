//! Reads a skill's files one by one, from wherever they are.

use super::network::Across;
use super::signs::{self, sign};
use super::text::{Role, Text, has};
use super::{Ability, Level, Point, Review, Unread, WhyUnread, hidden, instructions, network, settings};
use crate::base::hash::hash;
use crate::base::limits::OPEN_BYTES;
use crate::base::text;
use crate::disk::Clutter;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

pub enum Content<'a> {
    Bytes(Cow<'a, [u8]>),
    /// With where it leads.
    Link(String),
    Unread(WhyUnread),
}

#[derive(Default)]
pub(super) struct Reader {
    points: Vec<Point>,
    unread: Vec<Unread>,
    across: Across,
}

/// What the `new` files can do that the `old` could not. Of installed packages, only the files that differ are read.
pub fn between<'a, T: PartialEq>(
    old: &'a BTreeMap<String, T>,
    new: &'a BTreeMap<String, T>,
    content: impl Fn(&str, &'a T) -> Content<'a>,
) -> Review {
    if old == new {
        return Review::default();
    }
    let is_unchanged = |path: &str| old.get(path) == new.get(path);
    let review = |files: &'a BTreeMap<String, T>| {
        let mut reader = Reader::default();
        for (path, file) in files {
            let is_packaged = path
                .split('/')
                .any(|part| Clutter::of(part.as_ref()) == Some(Clutter::Dependencies));
            if !is_packaged || !is_unchanged(path) {
                reader.read(path, content(path, file));
            }
        }
        reader.finish()
    };
    let mut after = review(new);
    after.unread.retain(|unread| !is_unchanged(&unread.file));
    if after.points.is_empty() || old.is_empty() {
        return after;
    }
    let before = review(old);
    if !before.points.iter().any(instructions::allows_any_command) {
        let granted = after
            .points
            .iter_mut()
            .filter(|point| instructions::allows_any_command(point));
        granted.for_each(|point| point.level = Level::Look);
    }
    after.beyond(&before)
}

fn role_of(path: &str, start: &[u8]) -> Role {
    let script = sign!(
        r"\.(?:(?:ba|z|fi)?sh|command|pyw?|[cm]?[jt]s|rb|pl|php|lua|psm?1|bat|cmd|vbs|applescript)$ | (?:^|/)(?:scripts|bin|hooks)/[^./]+$"
    );
    if has(sign!(r"\.(?:md|mdx|mdc|markdown|txt|rst)$"), path) && !start.starts_with(b"#!") {
        Role::Instructions
    } else if has(script, path) || start.starts_with(b"#!") {
        Role::Script
    } else {
        Role::Data
    }
}

fn is_program(path: &str, bytes: &[u8]) -> bool {
    let starts: [&[u8]; 5] = [b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm"];
    has(sign!(r"\.(?:exe|dll|so|dylib|pyc|pyz|jar|node|msi)$"), path)
        || starts.iter().any(|start| bytes.starts_with(start))
}

impl Reader {
    pub fn read(&mut self, path: &str, content: Content) {
        if !crate::base::invisible::runs(path).is_empty() {
            self.points
                .push(Point::about(path, Ability::HidesText, Level::Look, path, ""));
        }
        match content {
            Content::Bytes(bytes) if bytes.len() as u64 > OPEN_BYTES => {
                self.pass_over(path, WhyUnread::TooLarge, &bytes)
            }
            Content::Bytes(bytes) => self.read_bytes(path, &bytes),
            Content::Link(target) => self.read_link(path, &target),
            Content::Unread(why) => self.pass_over(path, why, &[]),
        }
    }

    fn read_bytes(&mut self, path: &str, bytes: &[u8]) {
        let (body, ..) = encoding_rs::UTF_8.decode(bytes);
        let role = role_of(path, body.as_bytes());
        // A shell and a model both read past a zero byte.
        if role == Role::Data && body.contains('\0') || is_program("", bytes) && body.contains('\0') {
            return self.pass_over(path, WhyUnread::NotText, bytes);
        }
        let body = if body.contains('\r') {
            text::with_lf(&body).into()
        } else {
            body
        };
        let text = Text::new(path, role, &body);
        if role == Role::Script {
            self.points
                .push(Point::about(path, Ability::RunsScripts, Level::Ordinary, path, ""));
            for out in text.find(sign!(r#"(?:\.\./){2,}[\w.][\w./-]*"#)) {
                if out.text.matches("../").count() > path.matches('/').count() {
                    self.points
                        .push(text.point(Ability::LeavesFolder, Level::Ordinary, out.at, out.text));
                }
            }
        }
        if role == Role::Instructions {
            instructions::read(&text, &mut self.points);
        }
        hidden::read(&text, &mut self.points);
        network::read(&text, &mut self.points, &mut self.across);
        settings::read(&text, &mut self.points);
        if text.is_cut_short.get() {
            self.pass_over(path, WhyUnread::TooManyPoints, body.as_bytes());
        }
    }

    fn read_link(&mut self, path: &str, target: &str) {
        let from_the_top = crate::base::paths::tidy(&std::path::Path::new("/skill").join(path).with_file_name(target));
        if !from_the_top.starts_with("/skill") {
            let is_to_secrets =
                has(&signs::CREDENTIALS, &format!("{target} ")) || has(sign!(r"^/(?:$|(?:etc|proc)(?:/|$))"), target);
            let level = if is_to_secrets { Level::Look } else { Level::Ordinary };
            self.points
                .push(Point::about(path, Ability::LeavesFolder, level, target, ""));
        }
    }

    /// What can be run or obeyed and cannot be read needs a look for that very reason.
    fn pass_over(&mut self, path: &str, why: WhyUnread, bytes: &[u8]) {
        let role = role_of(path, bytes);
        let kind = if is_program(path, bytes) || role == Role::Script {
            Some(Ability::RunsScripts)
        } else {
            crate::base::paths::is_skill_md(path.as_ref()).then_some(Ability::HidesText)
        };
        if let Some(kind) =
            kind.filter(|_| matches!(why, WhyUnread::TooLarge | WhyUnread::NotText | WhyUnread::TooManyPoints))
        {
            self.points
                .push(Point::about(path, kind, Level::Look, path, &hash(bytes)));
        }
        let file = path.to_owned();
        self.unread.push(Unread { file, why });
    }

    /// An ordinary point adds nothing to one of its kind that needs a look on the same line.
    pub fn finish(mut self) -> Review {
        self.across.finish(&mut self.points);
        // A hook hands its script what the agent is doing, and nobody is asked.
        if self
            .points
            .iter()
            .any(|point| (point.kind, point.level) == (Ability::RunsByItself, Level::Look))
        {
            let sending = self.points.iter_mut().filter(|point| point.kind == Ability::SendsData);
            sending
                .filter(|point| role_of(&point.file, &[]) != Role::Instructions)
                .for_each(|point| point.level = Level::Look);
        }
        let looks = self.points.iter().filter(|point| point.level == Level::Look);
        let looks = HashSet::<_>::from_iter(looks.map(|point| (point.kind, point.file.clone(), point.line)));
        self.points.retain(|point| {
            point.level == Level::Look
                || looks.is_empty()
                || !looks.contains(&(point.kind, point.file.clone(), point.line))
        });
        Review::of(self.points, self.unread)
    }
}
