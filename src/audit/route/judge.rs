//! Has the user's own model choose, through a command that reads a prompt and prints a skill's name.

use std::{
    io::{Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    catalog::{Catalog, Skill},
    config::Host,
    source::{describe_io, progress},
    text::{phrasing::clip, secrets::mask},
};

/// A name takes far less. This bounds a command that never stops printing.
const MOST_BYTES_READ: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(5);

pub struct Judge {
    /// As the user typed it. It is the only text that reaches the shell.
    pub command: String,
    pub host: Host,
    pub timeout: Duration,
    pub jobs: usize,
}

/// The position of the chosen skill, if there is one; or why there is no answer.
pub type Choice = Result<Option<usize>, String>;

impl Judge {
    /// One choice for each of `requests`, in their order.
    pub fn choose(&self, catalog: &Catalog, requests: &[&str]) -> anyhow::Result<Vec<Choice>> {
        let offered = offered(catalog, self.host);
        let listing: String =
            offered.iter().map(|(name, position)| entry(name, &catalog.skills[*position], self.host)).collect();
        let ask = |request: &&str| {
            let choice = self.run(prompt(&listing, request)).and_then(|answer| read_answer(&answer, &offered));
            progress::advance();
            choice
        };
        progress::expect(requests.len());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.min(requests.len()).max(1)).build()?;
        Ok(pool.install(|| requests.par_iter().with_max_len(1).map(ask).collect()))
    }

    fn run(&self, prompt: String) -> Result<String, String> {
        let mut shell = shell(&self.command);
        let spawned = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| format!("the judge could not be started: {}", describe_io(&error)))?;
        let deadline = Instant::now() + self.timeout;
        // On threads that nobody waits for: a process that the judge started may hold the pipes open.
        let input = child.stdin.take();
        thread::spawn(move || input.map(|mut input| input.write_all(prompt.as_bytes())));
        let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
        let late = || format!("the judge gave no answer within {:?}; `--timeout` allows more", self.timeout);
        let collect =
            |pipe: Receiver<String>| pipe.recv_timeout(deadline.saturating_duration_since(Instant::now()).max(POLL));
        let status = wait_until(&mut child, deadline).ok_or_else(late)?;
        if status.success() {
            return collect(stdout).map_err(|_| late());
        }
        let said = collect(stderr).unwrap_or_default();
        let last =
            said.lines().rfind(|line| !line.trim().is_empty()).map(|line| format!(": {}", clip(&mask(line), 200)));
        Err(format!("the judge failed ({status}){}", last.unwrap_or_default()))
    }
}

#[cfg(not(windows))]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]);
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;
    // `cmd` does not undo the quoting that other programs' arguments get.
    let mut shell = Command::new("cmd");
    shell.raw_arg(format!("/S /C \"{command}\""));
    shell
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (send, receive) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = pipe.map(|pipe| pipe.take(MOST_BYTES_READ).read_to_end(&mut bytes));
        send.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receive
}

fn wait_until(child: &mut Child, deadline: Instant) -> Option<std::process::ExitStatus> {
    while Instant::now() < deadline {
        match child.try_wait() {
            Ok(None) => thread::sleep(POLL),
            ended => return ended.ok().flatten(),
        }
    }
    _ = child.kill();
    _ = child.wait();
    None
}

/// The skills that `host` would list, each under a name that tells it from the others where a plugin can.
fn offered(catalog: &Catalog, host: Host) -> Vec<(String, usize)> {
    let listed = || catalog.distinct().filter(|(_, skill)| skill.listed_characters(host).is_some());
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    listed().for_each(|(_, skill)| *counts.entry(&skill.name).or_default() += 1);
    let name = |skill: &Skill| match catalog.plugin_of(skill).filter(|_| counts[skill.name.as_str()] > 1) {
        Some(plugin) => format!("{}:{}", plugin.name, skill.name),
        None => skill.name.clone(),
    };
    listed().map(|(position, skill)| (name(skill), position)).collect()
}

fn entry(name: &str, skill: &Skill, host: Host) -> String {
    let when = skill.when_to_use().filter(|_| host.facts().reads("when_to_use"));
    let parts = skill.description().map(|found| found.value.as_str()).into_iter().chain(when);
    let description = parts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let longest = host.facts().listing.longest_description.unwrap_or(usize::MAX);
    format!("- {name}: {}\n", mask(&description).chars().take(longest).collect::<String>())
}

fn prompt(listing: &str, request: &str) -> String {
    format!(
        "These skills are available:\n\n{listing}\nRequest: {request}\n\n\
         Which one skill should be used for this request? Answer with its name alone, or with none if no skill fits.\n"
    )
}

/// The last line must be the name, since a sentence may name a skill only to reject it.
fn read_answer(answer: &str, offered: &[(String, usize)]) -> Choice {
    let last = answer.lines().rfind(|line| !line.trim().is_empty()).ok_or("the judge printed nothing")?;
    let bare = |text: &str| text.trim_matches(|c: char| c.is_whitespace() || "`*\"'./$-".contains(c)).to_lowercase();
    let said = bare(last);
    let said = ["answer:", "skill:"].iter().find_map(|label| said.strip_prefix(label)).map_or(said.clone(), bare);
    match offered.iter().find(|(name, _)| bare(name) == said) {
        Some(&(_, position)) => Ok(Some(position)),
        None if said == "none" => Ok(None),
        None => Err(format!(
            "the judge's answer \"{}\" is neither a listed skill nor `none`",
            clip(&mask(last.trim()), 100)
        )),
    }
}
