//! The one gate that every fix passes before it is offered. A rule only proposes a fix, and may be wrong about it.
//!
//! The result must be rid of the finding, have no new one, cost no agent the skill, keep the author's words, and allow
//! nothing that needs a look.

use super::misreaders::Sample;
use super::rules::{flag_not_boolean, missing_name, misspelt_key, partly_hidden, repeated_key};
use super::{CHECKS, Check, Fix, Hit, Run, Severity, Subject, intended};
use crate::base::{paths, pattern, text};
use crate::frontmatter::{Node, Value};
use crate::review::{self, Content};
use std::collections::{BTreeMap, HashMap};

/// A fix takes along at most this many fixes of the faults that it brings to light.
const MOST_FOLLOWERS: usize = 8;

/// Keys by which agents leave a skill out. Whom they cost depends on the machine, so no reading here can clear one.
const LOAD_FILTERS: [&str; 2] = ["platforms", "environments"];

/// How many errors and warnings each check has.
type Faults = HashMap<&'static str, usize>;

impl<'a> Subject<'a> {
    /// The hit, with its fix only if that holds.
    pub(super) fn with_proved_fix(&self, check: &Check, mut hit: Hit) -> Hit {
        hit.fix = hit.fix.and_then(|(label, fix)| Some((label, self.proved(check, fix)?)));
        hit
    }

    fn proved(&self, check: &Check, fix: Fix) -> Option<Fix> {
        let Some(mut after) = self.after(check, &fix) else {
            let holds = match fix {
                Fix::Text(_) | Fix::Bytes(_) => false,
                Fix::RenameToSkillMd => !self.folder_holds_another_skill(),
                // They touch no text of the author's, and no agent goes by them in loading.
                Fix::MakeExecutable(_) | Fix::Hide => true,
            };
            return holds.then_some(fix);
        };
        let before = self.faults();
        for followers in 0..=MOST_FOLLOWERS {
            let faults = after.faults();
            let is_removed = faults.get(check.code) < before.get(check.code);
            // Once the frontmatter can be read, the checks see faults in it that were there all along.
            let has_come_to_light = self.fields.is_none() && after.fields.is_some();
            let is_new = |code: &str| code != partly_hidden::CHECK.code && faults.get(code) > before.get(code);
            let adds_none = has_come_to_light || !faults.keys().any(|code| is_new(code));
            if is_removed && adds_none && !self.costs_an_agent(&after) && !self.gives_it_new_powers(&after) {
                return Some(match fix {
                    Fix::Text(_) => Fix::Text(after.text),
                    _ if followers == 0 => fix,
                    _ => Fix::Bytes(after.bytes),
                });
            }
            after = after.after_next_fix()?;
        }
        None
    }

    /// `None` for a fix that is not of this file's contents, or that changes the author's words.
    fn after(&self, check: &Check, fix: &Fix) -> Option<Subject<'a>> {
        let bytes = match fix {
            Fix::Text(new) => text::with_line_endings_of(str::from_utf8(&self.bytes).ok()?, new).into_bytes(),
            Fix::Bytes(new) => new.clone(),
            _ => return None,
        };
        Some(self.with_bytes(bytes)).filter(|after| self.has_the_words_of(after, check))
    }

    fn after_next_fix(&self) -> Option<Subject<'a>> {
        self.proposals().find_map(|(check, hit)| self.after(check, &hit.fix?.1))
    }

    /// Those of silenced checks too, which are no less true. Hints are a matter of judgement.
    fn faults(&self) -> Faults {
        let mut faults = Faults::new();
        for check in CHECKS {
            let Run::OnText(run) = check.run else { continue };
            for hit in run(self) {
                if hit.severity.unwrap_or(check.severity) != Severity::Hint {
                    *faults.entry(check.code).or_default() += 1;
                }
            }
        }
        faults
    }

    fn costs_an_agent(&self, after: &Subject) -> bool {
        let has = |skill: &Subject, key: &str| {
            let mut lines = skill.text[skill.yaml.clone().unwrap_or(0..skill.text.len())].lines();
            lines.any(|line| line.starts_with(&format!("{key}:")))
        };
        LOAD_FILTERS.iter().any(|key| has(after, key) && !has(self, key)) || Sample::of(self).is_lost_with(&after.bytes)
    }

    /// As a key that allows tools does once it is spelt right.
    fn gives_it_new_powers(&self, after: &Subject) -> bool {
        let [old, new] = [self, after].map(|skill| BTreeMap::from([("SKILL.md".to_owned(), skill.text.as_bytes())]));
        review::between(&old, &new, |_, bytes| Content::Bytes((*bytes).into())).needs_look
    }

    /// Agents look no further into a folder that has a `SKILL.md`.
    fn folder_holds_another_skill(&self) -> bool {
        let folder = paths::parent(self.real);
        let mut skills = self.survey.all_skills().map(|(_, skill)| skill);
        skills.any(|skill| skill.is_usable() && skill.real != self.real && skill.real.starts_with(folder))
    }

    fn has_the_words_of(&self, after: &Subject, check: &Check) -> bool {
        // Each of these says on its button which key or word it puts in or takes out.
        let rewording = [
            &misspelt_key::CHECK,
            &missing_name::CHECK,
            &flag_not_boolean::CHECK,
            &repeated_key::CHECK,
        ];
        let may_reword = rewording.iter().any(|known| known.code == check.code);
        let is_word_for_word = match (&self.fields, &after.fields) {
            (Some(old), Some(new)) if old.to_json() == new.to_json() => true,
            _ if may_reword => differ_in_one_line(&self.text, &after.text),
            _ => letters(&self.text).eq(letters(&after.text)),
        };
        let (old, new) = (self.texts(), after.texts());
        let is_spoilt =
            |value: &&str| !old.contains(value) && (self.has_split_a_word(value) || self.has_swallowed_a_key(value));
        is_word_for_word && !new.iter().any(is_spoilt)
    }

    /// The values that are text, as YAML reads them.
    fn texts(&self) -> Vec<&str> {
        fn add<'n>(node: &'n Node, texts: &mut Vec<&'n str>) {
            match &node.value {
                Value::Map(entries) => entries.iter().for_each(|(_, value)| add(value, texts)),
                Value::List(items) => items.iter().for_each(|item| add(item, texts)),
                _ => texts.extend(node.text()),
            }
        }
        let mut texts = Vec::new();
        self.fields.iter().for_each(|fields| add(fields, &mut texts));
        texts
    }

    /// YAML joins lines with a space, which Chinese and Japanese do not have between their words.
    fn has_split_a_word(&self, value: &str) -> bool {
        let mut gaps = value.match_indices(' ').filter_map(|(at, _)| {
            let (before, after) = (value[..at].chars().next_back()?, value[at + 1..].chars().next()?);
            intended::need_no_space(before, after).then_some((before, after))
        });
        gaps.any(|(before, after)| {
            let was_written_with = |gap: &str| self.text.contains(&format!("{before}{gap}{after}"));
            was_written_with("\n") || was_written_with("\n\t")
        })
    }

    fn has_swallowed_a_key(&self, value: &str) -> bool {
        let lines = self.text[self.yaml.clone().unwrap_or_default()].lines();
        let mut keys = lines.filter(|line| !line.starts_with(' ') && intended::looks_like_an_entry(line.trim()));
        keys.any(|line| pattern!(r"\s+").replace_all(value, " ").contains(line.trim()))
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric())
}

/// Whether one line is added, removed or changed, and no other.
fn differ_in_one_line(old: &str, new: &str) -> bool {
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = ends.take_while(|(old, new)| old == new).count();
    old.len().max(new.len()) - start - end <= 1
}
