//! Times whole processes, taking turns so that a busy moment slows them all alike.

use std::{
    ffi::OsString,
    fmt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use crate::repository::undo_changes;

/// One command line, and the folder in which it runs.
pub struct Job {
    folder: PathBuf,
    words: Vec<OsString>,
    writes: bool,
}

impl Job {
    /// `arguments` are parted by spaces.
    pub fn new(folder: &Path, program: &Path, arguments: &str) -> Self {
        let mut words = vec![program.into()];
        words.extend(arguments.split(' ').map(OsString::from));
        Self {
            folder: folder.to_owned(),
            words,
            writes: false,
        }
    }

    /// A job that writes has its changes undone after each run, so that every run has the same work to do.
    pub fn writes(self, writes: bool) -> Self {
        Self { writes, ..self }
    }

    fn time(&self) -> Result<Duration> {
        let started = Instant::now();
        let output = Command::new(&self.words[0])
            .args(&self.words[1..])
            .current_dir(&self.folder)
            .stdout(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {:?}", self.words))?;
        let time = started.elapsed();
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{:?} ended with {}: {}",
            self.words,
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        self.clean_up()?;
        Ok(time)
    }

    fn peak_kib(&self) -> Result<u64> {
        let output = Command::new("/usr/bin/time")
            .args(["-f", "%M"])
            .args(&self.words)
            .current_dir(&self.folder)
            .stdout(Stdio::null())
            .output()
            .context("peak memory is measured by GNU time, at /usr/bin/time")?;
        self.clean_up()?;
        let printed = String::from_utf8_lossy(&output.stderr);
        Ok(printed.lines().last().unwrap_or_default().parse()?)
    }

    fn clean_up(&self) -> Result<()> {
        if self.writes {
            undo_changes(&self.folder)?;
        }
        Ok(())
    }
}

pub struct Cost {
    pub time: Duration,
    pub peak_kib: u64,
}

impl Cost {
    pub fn times(&self, other: &Self) -> f64 {
        self.time.div_duration_f64(other.time)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mib = self.peak_kib.div_ceil(1024);
        write!(out, "{} ms, {mib} MiB", self.time.as_millis())
    }
}

/// The median cost of each job. The run that measures its memory comes first, and warms the file cache.
pub fn in_turns(jobs: &[Job], rounds: usize) -> Result<Vec<Cost>> {
    let peaks: Vec<u64> = jobs.iter().map(Job::peak_kib).collect::<Result<_>>()?;
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..rounds {
        for (job, times) in jobs.iter().zip(&mut times) {
            times.push(job.time()?);
        }
    }
    let costs = times.into_iter().zip(peaks).map(|(times, peak_kib)| Cost {
        time: median(times),
        peak_kib,
    });
    Ok(costs.collect())
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
