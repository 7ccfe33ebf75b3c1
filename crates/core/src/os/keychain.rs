//! The system's keychain. Where there is none, it holds nothing. One that is locked or refuses us is an error.

use super::platform::{IS_MACOS, IS_WINDOWS};
pub use keyring_core::Error;
use keyring_core::{CredentialStore, Entry, Result};
use std::collections::HashMap;
use std::sync::Arc;

/// The UTF-16 units that one entry holds. A character takes one or two.
const ROOM_ON_WINDOWS: usize = 1280;
const ROOM: usize = if IS_WINDOWS { ROOM_ON_WINDOWS } else { usize::MAX };
/// An entry that starts with this has a value in parts, and gives their tag and their number.
const IN_PARTS: &str = "skillscope-parts ";

pub struct Item<'a> {
    pub service: &'a str,
    pub name: &'a str,
}

impl Item<'_> {
    pub fn get(&self) -> Result<Option<String>> {
        connect()?.map_or(Ok(None), |store| self.get_from(&*store))
    }

    pub fn is_stored(&self) -> Result<bool> {
        // macOS asks the user before it gives a value away, but lets anyone search for names.
        if IS_MACOS && let Some(store) = connect()? {
            let wanted = HashMap::from([("service", self.service), ("user", self.name)]);
            return Ok(!store.search(&wanted)?.is_empty());
        }
        Ok(self.get()?.is_some())
    }

    pub fn set(&self, value: &str) -> Result<()> {
        self.set_in(&*connect()?.ok_or(Error::NoDefaultStore)?, Some(value), ROOM)
    }

    pub fn remove(&self) -> Result<()> {
        self.set_in(&*connect()?.ok_or(Error::NoDefaultStore)?, None, ROOM)
    }

    fn get_from(&self, store: &CredentialStore) -> Result<Option<String>> {
        let head = unless_absent(store.build(self.service, self.name, None)?.get_password())?;
        match head.as_deref().map(|head| self.parts(store, head)).transpose()? {
            Some(parts) if !parts.is_empty() => parts.iter().map(Entry::get_password).collect::<Result<_>>().map(Some),
            _ => Ok(head),
        }
    }

    /// The old value stays whole until the new one is.
    fn set_in(&self, store: &CredentialStore, value: Option<&str>, room: usize) -> Result<()> {
        let entry = store.build(self.service, self.name, None)?;
        let old = unless_absent(entry.get_password())?.unwrap_or_default();
        match value {
            None => drop(unless_absent(entry.delete_credential())?),
            Some(value) if value.encode_utf16().count() <= room && !value.starts_with(IN_PARTS) => {
                entry.set_password(value)?
            }
            Some(value) => {
                let characters = Vec::from_iter(value.chars());
                let pieces = characters.chunks(room / 2);
                let tag = if old.starts_with(&format!("{IN_PARTS}a")) {
                    "b"
                } else {
                    "a"
                };
                let head = format!("{IN_PARTS}{tag} {}", pieces.len());
                for (part, piece) in self.parts(store, &head)?.iter().zip(pieces) {
                    part.set_password(&String::from_iter(piece))?;
                }
                entry.set_password(&head)?;
            }
        }
        self.parts(store, &old)?
            .iter()
            .try_for_each(|part| unless_absent(part.delete_credential()).map(drop))
    }

    /// None for a value that is in one piece.
    fn parts(&self, store: &CredentialStore, head: &str) -> Result<Vec<Entry>> {
        let (tag, count) = head
            .strip_prefix(IN_PARTS)
            .and_then(|rest| rest.split_once(' '))
            .unwrap_or_default();
        let part = |number: u16| store.build(self.service, &format!("{} part {tag}{number}", self.name), None);
        (0..count.parse().unwrap_or(0)).map(part).collect()
    }
}

fn unless_absent<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(Error::NoEntry) => Ok(None),
        answer => answer.map(Some),
    }
}

#[cfg(target_os = "macos")]
fn connect() -> Result<Option<Arc<CredentialStore>>> {
    Ok(Some(apple_native_keyring_store::keychain::Store::new()?))
}

#[cfg(windows)]
fn connect() -> Result<Option<Arc<CredentialStore>>> {
    Ok(Some(windows_native_keyring_store::Store::new()?))
}

/// Afresh for each use, since the service may start after we do, or start again. `None` if this session has none.
#[cfg(not(any(target_os = "macos", windows)))]
fn connect() -> Result<Option<Arc<CredentialStore>>> {
    use secret_service::Error::{Unavailable, Zbus};
    // There is no session bus, as in a container, or nothing on it offers the service.
    let is_absent = |cause: &secret_service::Error| match cause {
        Unavailable | Zbus(zbus::Error::Connection(..) | zbus::Error::Handshake(_)) => true,
        Zbus(zbus::Error::MethodError(name, ..)) => name.as_str() == "org.freedesktop.DBus.Error.ServiceUnknown",
        _ => false,
    };
    match zbus_secret_service_keyring_store::Store::new() {
        Ok(store) => Ok(Some(store)),
        Err(Error::PlatformFailure(cause)) if cause.downcast_ref().is_some_and(is_absent) => Ok(None),
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use keyring_core::mock;

    const ITEM: Item = Item {
        service: "test",
        name: "KEY",
    };

    fn fail_next_use(store: &CredentialStore, error: Error) {
        let entry = store.build(ITEM.service, ITEM.name, None).unwrap();
        entry.as_any().downcast_ref::<mock::Cred>().unwrap().set_error(error);
    }

    #[test]
    fn a_locked_or_refusing_keychain_is_not_an_empty_one() {
        let store: Arc<CredentialStore> = mock::Store::new().unwrap();
        assert_eq!(ITEM.get_from(&*store).unwrap(), None);
        fail_next_use(&*store, Error::NoStorageAccess("locked".into()));
        assert!(ITEM.get_from(&*store).is_err());
    }

    #[test]
    fn a_value_in_parts_comes_back_whole_and_leaves_none_behind() {
        let store: Arc<CredentialStore> = mock::Store::new().unwrap();
        let parts = || {
            let all = store.search(&HashMap::new()).unwrap();
            let values = all.iter().filter_map(|entry| entry.get_password().ok());
            Vec::from_iter(values.map(|value| value.encode_utf16().count()))
        };
        for (value, entries) in [
            ("密🔑".repeat(1000), 5),
            (format!("{IN_PARTS}a 9"), 2),
            ("short".into(), 1),
        ] {
            ITEM.set_in(&*store, Some(&value), ROOM_ON_WINDOWS).unwrap();
            assert_eq!(ITEM.get_from(&*store).unwrap(), Some(value));
            assert_eq!(parts().len(), entries);
            assert!(parts().iter().all(|units| *units <= ROOM_ON_WINDOWS));
        }
        ITEM.set_in(&*store, None, ROOM_ON_WINDOWS).unwrap();
        assert!(parts().is_empty());
    }
}
