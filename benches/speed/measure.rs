//! Times whole processes, taking turns so that a busy moment slows them all alike.

use std::{
    ffi::OsStr,
    fmt,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

pub struct Cost {
    pub time: Duration,
    /// `None` without GNU time to ask.
    pub peak_kib: Option<u64>,
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ms", self.time.as_millis())?;
        self.peak_kib
            .map_or(Ok(()), |kib| write!(out, ", {} MiB", kib.div_ceil(1024)))
    }
}

/// The median cost of each command, run in its folder. The first round only warms the cache.
pub fn in_turns(commands: &[(&Path, Vec<&OsStr>)], rounds: usize) -> Result<Vec<Cost>> {
    let mut times: Vec<Vec<Duration>> = vec![Vec::new(); commands.len()];
    for round in 0..=rounds {
        for ((folder, command), times) in commands.iter().zip(&mut times) {
            let started = Instant::now();
            let status = quiet(folder, command)
                .status()
                .with_context(|| format!("cannot run {command:?}"))?;
            ensure!(
                matches!(status.code(), Some(0 | 1)),
                "{command:?} ended with {status}"
            );
            times.extend((round > 0).then(|| started.elapsed()));
        }
    }
    Ok(commands
        .iter()
        .zip(times)
        .map(|((folder, command), times)| Cost {
            time: median(times),
            peak_kib: peak_kib(folder, command),
        })
        .collect())
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn quiet(folder: &Path, words: &[&OsStr]) -> Command {
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

fn peak_kib(folder: &Path, command: &[&OsStr]) -> Option<u64> {
    let timed = [&["/usr/bin/time", "-f", "%M"].map(OsStr::new), command].concat();
    let output = quiet(folder, &timed).stderr(Stdio::piped()).output().ok()?;
    String::from_utf8_lossy(&output.stderr)
        .lines()
        .last()?
        .parse()
        .ok()
}
