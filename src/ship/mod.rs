//! Skills on their way to a host: the portable form, `install`, `list`, `uninstall` and `pack`. They return a plan.

mod abilities;
mod bundled;
mod choice;
mod contents;
mod credentials;
mod hazards;
mod install;
mod item;
mod links;
mod loading;
mod pack;
mod portable;
mod shipment;
mod source;
mod unfinished;
mod update;

pub use abilities::Abilities;
pub use choice::Choice;
pub use install::{
    Destination, ListedSkill, StaleCopies, Standing, Supply, install, keep_current, list, uninstall,
};
pub use pack::{Output, Packing, pack};
pub use shipment::{Shipment, Shipped, ShippedChange};
pub use source::Source;
