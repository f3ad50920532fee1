//! Copies of skills where hosts find them, and a record of what was written: `install`, `list` and `uninstall`.

mod budget;
mod copy;
mod delivery;
mod home;
mod lineage;
mod linking;
mod list;
mod orders;
mod origin;
mod own_catalog;
mod requests;
mod review;
mod site;
mod stale;
mod uninstall;

pub use list::{ListedSkill, Standing, list};
pub use orders::{Destination, Supply, install};
pub use own_catalog::keep_current;
pub use stale::StaleCopies;
pub use uninstall::uninstall;
