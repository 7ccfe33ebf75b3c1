//! The store of versions: one SQLite file with each piece of content once, compressed, under its hash.
//!
//! `versions` keeps its history in the same file. Every write is a transaction, so a kill or a full disk leaves the
//! last one whole. A damaged file is set aside, and a new one is begun.

use super::listing::FileState;
use super::notices;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::base::text;
use crate::os::environment::Environment;
use crate::os::{files, write};
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior};
use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

const VERSION: i64 = 1;
const FILE_NAME: &str = "store.sqlite";
/// How long to wait for another Skillscope's transaction.
const PATIENCE: Duration = Duration::from_secs(20);
/// `originals` are the pieces that were kept for install records. The other tables are those of `versions`.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS pieces (hash TEXT NOT NULL UNIQUE, deflated BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS originals (hash TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS facts (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS skills (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL, has_news INTEGER NOT NULL, json TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS skills_by_path ON skills (path);
    CREATE INDEX IF NOT EXISTS skills_with_news ON skills (id) WHERE has_news;
    CREATE TABLE IF NOT EXISTS events (
        id INTEGER PRIMARY KEY AUTOINCREMENT, skill INTEGER NOT NULL, is_outside INTEGER NOT NULL, json TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS events_by_skill ON events (skill);
";

pub struct Contents {
    pub connection: Connection,
}

/// A piece that is ready to be stored.
pub struct Packed {
    pub hash: String,
    pub deflated: Vec<u8>,
}

impl Packed {
    pub fn new(hash: &str, bytes: &[u8]) -> Self {
        let mut deflated = Vec::new();
        DeflateEncoder::new(bytes, Compression::new(2))
            .read_to_end(&mut deflated)
            .expect("memory can be read");
        Self {
            hash: hash.to_owned(),
            deflated,
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType};
        let kind = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => io::ErrorKind::InvalidData,
            // Our statements are fixed, so one that makes no sense has met a damaged schema.
            Some(ErrorCode::Unknown) => io::ErrorKind::InvalidData,
            _ if matches!(error, InvalidColumnType(..) | FromSqlConversionFailure(..)) => io::ErrorKind::InvalidData,
            _ => io::ErrorKind::Other,
        };
        Error::Store(io::Error::new(kind, error))
    }
}

pub fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("versions")
}

pub fn file(env: &Environment) -> PathBuf {
    folder(env).join(FILE_NAME)
}

impl Contents {
    /// Runs `work` on the store, which is made if need be. If that proves damaged, it runs again on a new one.
    pub fn with<T>(env: &Environment, mut work: impl FnMut(&mut Contents) -> Result<T>) -> Result<T> {
        let file = file(env);
        let identity = files::id(&file);
        let mut attempt = || work(&mut Self::open(&file)?);
        match attempt() {
            Err(Error::Store(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
                // Another Skillscope may have begun a new one already.
                if files::id(&file) == identity {
                    let what = msg!("The version history was damaged, so Skillscope has started a new one.");
                    notices::set_aside(env, &[&file, &file.with_extension("sqlite-journal")], what)?;
                }
                attempt()
            }
            done => done,
        }
    }

    /// The same for reading, which makes no store.
    pub fn if_any<T: Default>(env: &Environment, work: impl FnMut(&mut Contents) -> Result<T>) -> Result<T> {
        if files::is_present(&file(env)) {
            Self::with(env, work)
        } else {
            Ok(T::default())
        }
    }

    fn open(file: &Path) -> Result<Self> {
        if !files::is_present(file) {
            write::create_private(file)?;
        } else if !files::is_file(file) {
            return Err(Error::Store(io::ErrorKind::InvalidData.into()));
        }
        let connection = Connection::open(file)?;
        connection.busy_timeout(PATIENCE)?;
        // What is erased is overwritten, since it may be a key.
        connection.pragma_update(None, "secure_delete", true)?;
        let store = Self { connection };
        match store.number("PRAGMA user_version")? {
            0 => {
                store.connection.pragma_update(None, "auto_vacuum", "FULL")?;
                let tables = format!("{TABLES} PRAGMA user_version = {VERSION};");
                store.writing(|| Ok(store.connection.execute_batch(&tables)?))?;
            }
            VERSION => {}
            version => {
                let path = file.to_owned();
                return Err(Error::Newer { path, version });
            }
        }
        Ok(store)
    }

    fn number(&self, query: &str) -> Result<i64> {
        Ok(self.connection.query_row(query, [], |row| row.get(0))?)
    }

    /// All that `work` writes is stored, or none of it.
    pub fn writing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        let done = work()?;
        write::checkpoint().map_err(Error::Store)?;
        transaction.commit()?;
        Ok(done)
    }

    /// In bytes, on the disk.
    pub fn size(&self) -> Result<u64> {
        Ok((self.number("PRAGMA page_count")? * self.number("PRAGMA page_size")?) as u64)
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.number("SELECT EXISTS (SELECT 1 FROM pieces)")? == 0)
    }

    pub fn has(&self, hash: &str) -> Result<bool> {
        let mut query = self.connection.prepare_cached("SELECT 1 FROM pieces WHERE hash = ?")?;
        Ok(query.exists([hash])?)
    }

    pub fn has_all_of(&self, file: &FileState) -> Result<bool> {
        (file.needed_pieces().iter()).try_fold(true, |has_all, piece| Ok(has_all && self.has(piece)?))
    }

    pub fn put(&self, piece: &Packed) -> Result<()> {
        let mut insert = self
            .connection
            .prepare_cached("INSERT OR IGNORE INTO pieces VALUES (?, ?)")?;
        Ok(insert.execute((&piece.hash, &piece.deflated)).map(drop)?)
    }

    /// `None` if it is not kept. One that proves damaged is dropped, so that it is stored anew when it is next met.
    pub fn piece(&self, wanted: &str) -> Result<Option<Vec<u8>>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT deflated FROM pieces WHERE hash = ?")?;
        let Some(deflated) = query.query_row([wanted], |row| row.get::<_, Vec<u8>>(0)).optional()? else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        if DeflateDecoder::new(&deflated[..]).read_to_end(&mut bytes).is_ok() && hash(&bytes) == wanted {
            return Ok(Some(bytes));
        }
        tracing::warn!("a piece in the store of versions is damaged");
        self.erase(wanted)?;
        Ok(None)
    }

    /// `None` if they are not kept.
    pub fn bytes(&self, file: &FileState) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        for hash in file.needed_pieces() {
            let Some(piece) = self.piece(hash)? else {
                return Ok(None);
            };
            bytes.extend(piece);
        }
        Ok(file.shape.is_file().then_some(bytes))
    }

    /// The hash and the stored size of every piece.
    pub fn all_pieces(&self) -> Result<Vec<(String, u64)>> {
        let mut query = self.connection.prepare("SELECT hash, length(deflated) FROM pieces")?;
        let rows = query.query_map([], |row| Ok((row.get(0)?, u64::from(row.get::<_, u32>(1)?))))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn erase(&self, hash: &str) -> Result<()> {
        for statement in [
            "DELETE FROM pieces WHERE hash = ?",
            "DELETE FROM originals WHERE hash = ?",
        ] {
            self.connection.prepare_cached(statement)?.execute([hash])?;
        }
        Ok(())
    }

    /// Those of today's records, and of earlier ones that an undo can bring back.
    pub fn originals(&self) -> Result<HashSet<String>> {
        let mut query = self.connection.prepare("SELECT hash FROM originals")?;
        let rows = query.query_map([], |row| row.get(0))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

/// Stores the texts that a record is about to name: each as it is, and with LF and no BOM.
pub fn keep_originals(env: &Environment, texts: impl Iterator<Item = String>) -> Result<()> {
    const BATCH_BYTES: usize = 8 << 20;
    let mut texts = texts.peekable();
    while texts.peek().is_some() {
        let mut batch = Vec::new();
        let mut size = 0;
        while size < BATCH_BYTES
            && let Some(text) = texts.next()
        {
            let plain = text::with_lf(text::without_bom(&text));
            size += text.len();
            batch.extend((plain != text).then_some(plain));
            batch.push(text);
        }
        Contents::with(env, |store| {
            store.writing(|| {
                let mut insert = store.connection.prepare("INSERT OR IGNORE INTO originals VALUES (?)")?;
                for text in &batch {
                    let hash = hash(text.as_bytes());
                    if !store.has(&hash)? {
                        store.put(&Packed::new(&hash, text.as_bytes()))?;
                    }
                    insert.execute([&hash])?;
                }
                Ok(())
            })
        })?;
    }
    Ok(())
}
