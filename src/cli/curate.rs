use super::{Console, Status, conflicts::workflow};
pub use crate::workflows::curate::command::CurateArguments as Arguments;

pub fn run(arguments: Arguments, console: &Console) -> anyhow::Result<Status> {
    workflow::run(console, |out| {
        crate::workflows::curate::command::run(arguments, out)
    })
}
