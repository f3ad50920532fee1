//! The only code that reads: walking, decoding, positions, and an overlay for
//! text that is unsaved or only planned.

mod blobs;
pub mod boundary;
mod command;
mod commit;
mod encoding;
mod error;
mod file;
mod files;
mod git_hooks;
mod git_ignored;
mod history;
mod ignores;
pub mod interrupt;
mod listing;
pub mod parallel;
mod past_links;
pub mod paths;
mod pieces;
pub mod progress;
mod span;
mod staged;
mod stamp;
mod state;
mod tracked;
mod walk;
pub mod warnings;

pub use blobs::{BlobTexts, ChangeLog, CommitTree};
pub use command::{CommandFailure, ask_command};
pub use commit::{Commit, Snapshot};
pub use encoding::{Encoding, decode, decode_lossy};
pub use error::{ReadError, describe_io};
pub use file::{Place, Position, SourceFile};
pub use files::{Files, MAX_FILE_BYTES};
pub use git_hooks::GitHooks;
pub use git_ignored::GitIgnored;
pub use history::{History, NoHistory, Revision};
pub use ignores::Ignores;
pub use listing::{FolderEntry, Listing, PathKind};
pub use pieces::{Pieces, size_of_file};
pub use span::{Span, Spanned};
pub use stamp::Stamp;
pub use state::state_file;
pub use tracked::{Tracked, changed_by_commits, filters, head_commit, remote_address};
pub use walk::{Folder, Tree, Walker};
