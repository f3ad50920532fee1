//! Commands that change a catalog. Each returns a plan and writes nothing.

mod fix;
mod hook;
mod index;
mod init;
mod manifests;
mod moving;
mod naming;
mod new;
mod prompt;
mod reach;
mod relink;
mod sync;

pub use fix::{Attempt, repair};
pub use hook::{HookSetup, plan_hook};
pub use init::init;
pub use moving::{MoveRequest, StaleMention, plan_move};
pub use new::{NewSkill, Scaffold, scaffold};
pub use reach::{ReachStep, WantedReach};
pub use sync::{SyncPlan, SyncRequest, SyncedSkill, plan_sync, record_agreement, sync_fix};
