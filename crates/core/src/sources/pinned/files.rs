//! A skill's files as a home's manifest lists them.

use crate::sources::tree;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, btree_map};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// By the path in the skill, composed and with slashes. A link counts as what it leads to.
///
/// A sync holds about ten such lists for each skill, which are nearly always the same, so a clone shares its contents until
/// it is changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Files(Arc<BTreeMap<String, FileKey>>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct FileKey {
    /// A text's is the same whatever line ends and BOM it has.
    pub hash: String,
    pub executable: bool,
    /// Only its owner may read it.
    pub private: bool,
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Deref for Files {
    type Target = BTreeMap<String, FileKey>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Files {
    fn deref_mut(&mut self) -> &mut Self::Target {
        Arc::make_mut(&mut self.0)
    }
}

impl FromIterator<(String, FileKey)> for Files {
    fn from_iter<I: IntoIterator<Item = (String, FileKey)>>(files: I) -> Self {
        Self(Arc::new(files.into_iter().collect()))
    }
}

impl<'a> IntoIterator for &'a Files {
    type Item = (&'a String, &'a FileKey);
    type IntoIter = btree_map::Iter<'a, String, FileKey>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl From<FileKey> for String {
    fn from(key: FileKey) -> Self {
        let flag = |is_set, word| if is_set { word } else { "" };
        key.hash + flag(key.executable, " executable") + flag(key.private, " private")
    }
}

impl TryFrom<String> for FileKey {
    type Error = &'static str;

    fn try_from(mut text: String) -> Result<Self, Self::Error> {
        let flags = text.split_off(text.find(' ').unwrap_or(text.len()));
        if text.len() != 64 || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err("a file's hash is not a SHA-256");
        }
        Ok(Self {
            hash: text,
            executable: flags.contains("executable"),
            private: flags.contains("private"),
        })
    }
}

impl FileKey {
    /// `None` leaves them to the user's umask.
    pub fn mode(&self) -> Option<u32> {
        let Self {
            executable, private, ..
        } = *self;
        tree::Mode { executable, private }.bits()
    }
}
