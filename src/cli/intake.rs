use super::{Console, Status, conflicts::workflow};
pub use crate::workflows::intake::command::IntakeArguments as Arguments;

pub fn run(arguments: Arguments, console: &Console) -> anyhow::Result<Status> {
    workflow::run(console, |out| {
        crate::workflows::intake::command::run(arguments, console.style, out)
    })
}
