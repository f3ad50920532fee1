//! Copies of skills where hosts find them, and a record of what was written: `install`, `list` and `uninstall`.

mod budget;
mod copy;
mod delivery;
mod home;
mod lineage;
mod list;
mod orders;
mod origin;
mod site;
mod uninstall;

pub use list::{Listed, Standing, list};
pub use orders::{Destination, Supply, install};
pub use uninstall::uninstall;
