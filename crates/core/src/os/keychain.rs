//! The system's keychain. Where there is none, it holds nothing. One that is locked or refuses us is an error.

use super::platform::IS_MACOS;
use keyring::Entry;
pub use keyring::Error;
use std::collections::HashMap;

pub struct Item<'a> {
    pub service: &'a str,
    pub name: &'a str,
}

impl Item<'_> {
    pub fn get(&self) -> Result<Option<String>, Error> {
        unless_absent(Entry::new(self.service, self.name).and_then(|entry| entry.get_password()))
    }

    pub fn is_stored(&self) -> Result<bool, Error> {
        // macOS asks the user before it gives a value away, but lets anyone search for names.
        if IS_MACOS && Entry::store_status().is_ok() {
            let wanted = HashMap::from([("service", self.service), ("user", self.name)]);
            return Ok(!keyring_core::Entry::search(&wanted)?.is_empty());
        }
        Ok(self.get()?.is_some())
    }

    pub fn set(&self, value: &str) -> Result<(), Error> {
        Entry::new(self.service, self.name)?.set_password(value)
    }

    pub fn remove(&self) -> Result<(), Error> {
        match Entry::new(self.service, self.name)?.delete_credential() {
            Err(Error::NoEntry) => Ok(()),
            removed => removed,
        }
    }
}

fn unless_absent(answer: Result<String, Error>) -> Result<Option<String>, Error> {
    match answer {
        Ok(value) => Ok(Some(value)),
        Err(Error::NoEntry | Error::NoDefaultStore) => Ok(None),
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locked_or_refusing_keychain_is_not_an_empty_one() {
        assert!(unless_absent(Err(Error::NoStorageAccess("locked".into()))).is_err());
        assert!(unless_absent(Err(Error::PlatformFailure("denied".into()))).is_err());
        assert_eq!(unless_absent(Err(Error::NoEntry)).unwrap(), None);
        assert_eq!(unless_absent(Err(Error::NoDefaultStore)).unwrap(), None);
    }
}
