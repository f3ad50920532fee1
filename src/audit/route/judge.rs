//! Has the user's own model choose, through a command that reads a prompt and prints a skill's name.

use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    catalog::{Catalog, Skill},
    hosts::Host,
    source::{CommandFailure, ask_command, interrupt, progress},
    text::{phrasing::clip, secrets::mask},
};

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
        let listing: String = offered
            .iter()
            .map(|(name, position)| entry(name, &catalog.skills[*position], self.host))
            .collect();
        let ask = |request: &&str| {
            let choice = self
                .run(prompt(&listing, request))
                .and_then(|answer| read_answer(&answer, &offered));
            progress::advance();
            choice
        };
        progress::expect(requests.len());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.min(requests.len()).max(1))
            .build()?;
        let ask_all = || requests.par_iter().with_max_len(1).map(ask).collect();
        let choices = interrupt::held_during(|| pool.install(ask_all));
        interrupt::yield_to_signal();
        Ok(choices)
    }

    fn run(&self, prompt: String) -> Result<String, String> {
        ask_command(&self.command, prompt, self.timeout).map_err(|failure| match failure {
            CommandFailure::NotStarted(cause) => format!("the judge could not be started: {cause}"),
            CommandFailure::Late => {
                format!(
                    "the judge gave no answer within {:?}; `--timeout` allows more",
                    self.timeout
                )
            }
            CommandFailure::Failed { status, stderr } => {
                let last = stderr.lines().rfind(|line| !line.trim().is_empty());
                format!(
                    "the judge failed ({status}){}",
                    last.map_or(String::new(), |line| format!(
                        ": {}",
                        clip(&mask(line), 200)
                    ))
                )
            }
        })
    }
}

/// The skills that `host` would list, each under a name that tells it from the others where a plugin can.
fn offered(catalog: &Catalog, host: Host) -> Vec<(String, usize)> {
    let listed = || {
        catalog
            .distinct()
            .filter(|(_, skill)| skill.listed_characters(host).is_some())
    };
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    listed().for_each(|(_, skill)| *counts.entry(&skill.name).or_default() += 1);
    let name = |skill: &Skill| match catalog
        .plugin_of(skill)
        .filter(|_| counts[skill.name.as_str()] > 1)
    {
        Some(plugin) => format!("{}:{}", plugin.name, skill.name),
        None => skill.name.clone(),
    };
    listed()
        .map(|(position, skill)| (name(skill), position))
        .collect()
}

fn entry(name: &str, skill: &Skill, host: Host) -> String {
    let when = skill
        .when_to_use()
        .filter(|_| host.facts().reads("when_to_use"));
    let parts = skill
        .description()
        .map(|found| found.value.as_str())
        .into_iter()
        .chain(when);
    let description = parts
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ");
    let longest = host
        .facts()
        .listing
        .longest_description
        .unwrap_or(usize::MAX);
    format!(
        "- {name}: {}\n",
        mask(&description).chars().take(longest).collect::<String>()
    )
}

fn prompt(listing: &str, request: &str) -> String {
    format!(
        "These skills are available:\n\n{listing}\nRequest: {request}\n\n\
         Which one skill should be used for this request? Answer with its name alone, or with none if no skill fits.\n"
    )
}

/// The last line must be the name, since a sentence may name a skill only to reject it.
fn read_answer(answer: &str, offered: &[(String, usize)]) -> Choice {
    let last = answer
        .lines()
        .rfind(|line| !line.trim().is_empty())
        .ok_or("the judge printed nothing")?;
    let bare = |text: &str| {
        text.trim_matches(|c: char| c.is_whitespace() || "`*\"'./$-".contains(c))
            .to_lowercase()
    };
    let said = bare(last);
    let said = ["answer:", "skill:"]
        .iter()
        .find_map(|label| said.strip_prefix(label))
        .map_or(said.clone(), bare);
    // A small model may repeat the skill's whole entry.
    let named = said
        .split_once(": ")
        .map_or(said.as_str(), |(name, _)| name);
    match offered.iter().find(|(name, _)| bare(name) == named) {
        Some(&(_, position)) => Ok(Some(position)),
        None if named == "none" => Ok(None),
        None => Err(format!(
            "the judge's answer \"{}\" is neither a listed skill nor `none`",
            clip(&mask(last.trim()), 100)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_may_follow_a_name_or_none() {
        let read = |answer: &str| read_answer(answer, &[("vault".to_owned(), 7)]);
        assert_eq!(
            (read("vault: it rotates keys"), read("None: nothing fits")),
            (Ok(Some(7)), Ok(None))
        );
        assert!(read("none of these but vault").is_err());
    }
}
