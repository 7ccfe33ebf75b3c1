//! The limits that more than one layer keeps to. `docs/files.md` lists them for users.

/// The largest file that is opened whole: settings, and anything previewed or edited.
pub const OPEN_BYTES: u64 = 8 << 20;
/// The most that one skill, archive or download may hold, unpacked.
pub const TREE_BYTES: u64 = 512 << 20;
pub const TREE_FILES: usize = 20_000;
