//! skillkit validates, scaffolds, audits and ships catalogs of agent skills.
//!
//! The command line is the interface, and [`run`] is the only public item.
//! `docs/architecture.md` shows how the modules stack.

mod audit;
mod author;
mod catalog;
mod change;
mod check;
mod cli;
mod config;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, not(fuzzing)))]
mod fuzzing;
mod hosts;
mod lsp;
mod report;
mod rules;
mod schema;
mod ship;
mod source;
mod sync;
mod syntax;
mod text;
mod workflows;

pub use cli::run;
