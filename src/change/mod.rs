//! Changes to disk: the plan, its diff, and the only code that writes.

mod checksum;
mod content;
mod diff;
mod edit;
mod keys;
mod own_json;
mod plan;
mod preview;
mod state;
mod writer;

pub use checksum::{is_unchanged_report, with_checksum};
pub use content::Content;
pub use edit::{Edit, apply_edits};
pub use keys::{KeyLevel, Keys, NewValue, one_item_a_line};
pub use own_json::added_key;
pub use plan::{Plan, Step};
pub use state::save_state;
pub use writer::{interrupted_writes, recover};
