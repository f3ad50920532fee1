//! Puts all of a plan's new bytes in the journal's folder, so that a full disk shows before anything has changed.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;

use super::{MayGoOn, disk};
use crate::change::Step;

/// Writes the new bytes of `step`, if it has any, to `staged`.
pub fn stage(step: &Step, staged: PathBuf, may_go_on: MayGoOn<'_>) -> Result<Option<PathBuf>> {
    let open = |is_executable, is_private| {
        disk::create_new(&staged, is_executable, is_private)
            .map(|file| io::BufWriter::new(Stoppable { file, may_go_on }))
    };
    match step {
        Step::Create {
            bytes,
            is_executable,
            ..
        } => write_all(open(*is_executable, false)?, bytes)?,
        Step::Replace { after, .. } => write_all(open(false, false)?, after)?,
        Step::Stream {
            content,
            is_executable,
            is_private,
            ..
        } => {
            let mut sink = open(*is_executable, *is_private)?;
            content.write_to(&mut sink)?;
            sink.flush()?;
        }
        _ => return Ok(None),
    }
    Ok(Some(staged))
}

fn write_all(mut sink: impl Write, bytes: &[u8]) -> io::Result<()> {
    sink.write_all(bytes).and_then(|()| sink.flush())
}

/// Lets Ctrl-C stop a long copy.
struct Stoppable<'a> {
    file: fs::File,
    may_go_on: MayGoOn<'a>,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.may_go_on)()?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
