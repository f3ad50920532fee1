//! Runs the command of a workflow, whose arguments and reports are its own, and prints what it has to say.

use anyhow::Result;

use super::{Console, Status};
use crate::workflows::Printout;

pub fn run(console: &Console, command: impl FnOnce(&mut Printout) -> Result<()>) -> Result<Status> {
    let mut out = Printout::default();
    let result = command(&mut out);
    console.print(&out.result)?;
    for note in &out.notes {
        console.note(note);
    }
    result?;
    Ok(if out.has_errors {
        Status::Failed
    } else {
        Status::Passed
    })
}
