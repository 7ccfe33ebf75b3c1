//! Reads another program's SQLite database, and leaves nothing beside it.

use super::files;
use rusqlite::{Connection, OpenFlags};
use std::io;
use std::path::Path;

pub struct Database(Connection);

impl Database {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut address = url::Url::from_file_path(path).map_err(|()| io::Error::from(io::ErrorKind::InvalidInput))?;
        // Without a write-ahead log nobody has it open, and even a reader would make one.
        let mut log = path.as_os_str().to_owned();
        log.push("-wal");
        if !files::is_present(log.as_ref()) {
            address.set_query(Some("immutable=1"));
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(address.as_str(), flags).map_err(io::Error::other)?;
        Ok(Self(connection))
    }

    /// The answer to a query of one number.
    pub fn number(&self, query: &str) -> io::Result<i64> {
        self.0.query_row(query, [], |row| row.get(0)).map_err(io::Error::other)
    }

    /// The rows of a query that takes one number and gives one text.
    pub fn texts(&self, query: &str, parameter: i64) -> io::Result<Vec<String>> {
        let mut statement = self.0.prepare(query).map_err(io::Error::other)?;
        let rows = statement.query_map([parameter], |row| row.get(0));
        rows.and_then(Iterator::collect).map_err(io::Error::other)
    }
}
