//! Results go to stdout and everything else to stderr.

use std::{
    cell::Cell,
    ffi::OsString,
    io::{self, IsTerminal, Write},
    path::Path,
};

use anyhow::{Result, anyhow};
use clap::ColorChoice;

use super::progress::Progress;
use crate::{
    catalog::Crash,
    change::{self, Plan, Step},
    report::{ReportStyle, inert},
    source::{describe_io, paths},
};

/// Prints help, or what is wrong with `arguments`. An error quotes them, and `validate *` makes them folders' names.
pub fn print_usage(usage: &clap::Error, arguments: &[OsString]) {
    let is_inert = |argument: &OsString| {
        inert::line(&argument.to_string_lossy()) == argument.to_string_lossy()
    };
    if !usage.use_stderr() || arguments.iter().all(is_inert) {
        _ = usage.print();
    } else {
        _ = write!(io::stderr(), "{}", inert::lines(&usage.to_string()));
    }
}

/// A panic's message can quote the text that set it off.
pub fn make_panics_inert() {
    std::panic::set_hook(Box::new(|panic| {
        _ = writeln!(io::stderr(), "{}", inert::line(&panic.to_string()))
    }));
}

pub struct Console {
    pub style: ReportStyle,
    /// The first output ends it.
    progress: Cell<Option<Progress>>,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let is_declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let color = choice == ColorChoice::Always
            || (choice == ColorChoice::Auto && !is_declined && io::stdout().is_terminal());
        Self {
            style: ReportStyle { color },
            progress: Cell::new(Some(Progress::start())),
        }
    }

    /// Prints a rendered result as it is. A reader that has gone, as `head` does, is no failure.
    pub fn print(&self, result: &str) -> Result<()> {
        self.end_progress();
        // A Windows console prints colour codes as they are, unless it is told what they mean.
        let mut stdout: Box<dyn Write> = match self.style.color {
            true => Box::new(anstream::AutoStream::always(io::stdout().lock())),
            false => Box::new(io::stdout().lock()),
        };
        match stdout
            .write_all(result.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(anyhow!("cannot write the output: {}", describe_io(&error)))
            }
            _ => Ok(()),
        }
    }

    /// Prints a result that may hold users' text and has not been through a renderer.
    pub fn print_text(&self, text: &str) -> Result<()> {
        self.print(&inert::lines(text))
    }

    pub fn end_progress(&self) {
        self.progress.set(None);
    }

    /// Lines for people: part of a report that is for them, and otherwise kept off stdout.
    pub fn aside(&self, text: &str, is_in_report: bool) -> Result<()> {
        if is_in_report {
            return self.print(text);
        }
        text.lines().for_each(|line| self.note(line));
        Ok(())
    }

    /// One line on stderr.
    pub fn note(&self, line: &str) {
        self.end_progress();
        _ = writeln!(io::stderr(), "{}", inert::line(line));
    }

    /// Names each file that set off a bug, and says whether there was one.
    pub fn note_crashes(&self, crashes: &[Crash]) -> bool {
        for Crash {
            path,
            during,
            message,
        } in crashes
        {
            self.note(&format!(
                "error: a bug in skillkit ({during}) left `{}` partly unchecked: {message}",
                paths::display(path)
            ));
        }
        !crashes.is_empty()
    }

    /// Tells of each write that was cut short in or above the working folder, or a path among `arguments`. A command
    /// that `writes` settles it first.
    pub fn note_interrupted_writes(&self, arguments: &[OsString], writes: bool) -> Result<()> {
        // Each command has its own flags for paths. A word that is no path costs one look at the disk.
        let as_path = |argument: &OsString| match argument
            .to_str()
            .and_then(|flag| flag.strip_prefix("--")?.split_once('='))
        {
            Some((_, value)) => paths::absolute(Path::new(value)),
            None => paths::absolute(Path::new(argument)),
        };
        let places: Vec<_> = arguments
            .iter()
            .skip(1)
            .map(as_path)
            .chain([paths::absolute(Path::new("."))])
            .collect();
        let notes = if writes {
            change::recover(&places)?
        } else {
            change::interrupted_writes(&places)
        };
        for note in notes {
            self.note(&format!("note: {note}"));
        }
        Ok(())
    }

    /// Applies `plan` and lists what changed; or, as a preview, prints its diff.
    pub fn carry_out(&self, plan: &Plan, is_preview: bool) -> Result<()> {
        if is_preview {
            return self.print_text(&plan.diff());
        }
        plan.apply()?;
        let describe = |step: &Step| {
            let path = paths::display(step.path());
            let line = match step {
                Step::Create { .. } | Step::Stream { .. } | Step::Link { .. } => {
                    format!("created {path}")
                }
                Step::Replace { .. } | Step::Relink { .. } | Step::MakeExecutable { .. } => {
                    format!("updated {path}")
                }
                Step::Remove { .. } | Step::Discard { .. } | Step::Unlink { .. } => {
                    format!("removed {path}")
                }
                Step::Rename { from, .. } => format!("moved {} to {path}", paths::display(from)),
                Step::Park { .. } | Step::Prune { .. } => return None,
            };
            Some(format!("{}\n", inert::line(&line)))
        };
        self.print(&plan.steps.iter().filter_map(describe).collect::<String>())
    }
}
