use super::{Console, Status};
pub use crate::workflows::conflicts::command::ConflictsArguments as Arguments;

pub fn run(arguments: Arguments, console: &Console) -> anyhow::Result<Status> {
    workflow::run(console, |out| {
        crate::workflows::conflicts::command::run(arguments, out)
    })
}
#[path = "workflow.rs"]
pub mod workflow;
