//! Has the user's own model choose, through a command that reads a prompt and prints a skill's name.

use std::time::Duration;

use rayon::prelude::*;

use crate::{
    catalog::Catalog,
    hosts::{Host, HostListing, Listed},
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
pub type JudgesChoice = Result<Option<usize>, String>;

impl Judge {
    /// What a user should know about the listing that the judge is given.
    pub fn caveat(&self, catalog: &Catalog) -> Option<String> {
        let (listing, _) = offer(catalog, self.host);
        let title = self.host.facts().title;
        match listing.loss() {
            Some(loss) => Some(format!(
                "for lack of room, {title} {loss}, and so does the judge's listing"
            )),
            None if !listing.has_descriptions() => Some(format!(
                "{title} sends no descriptions, so the judge chooses by name"
            )),
            None => None,
        }
    }

    /// One choice for each of `requests`, in their order.
    pub fn choose(
        &self,
        catalog: &Catalog,
        requests: &[&str],
    ) -> anyhow::Result<Vec<JudgesChoice>> {
        let (listing, offered) = offer(catalog, self.host);
        let listing = mask(&listing.text);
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

/// The listing of `host` with every selected skill installed, and the position of each skill that it names.
fn offer(catalog: &Catalog, host: Host) -> (HostListing, Vec<(String, usize)>) {
    let entry = |(_, skill)| catalog.entry_if_installed(skill, host, catalog.project_of(skill));
    let listing = catalog
        .config
        .listing(host, catalog.distinct().map(entry).collect());
    let mut offered = Vec::new();
    for ((position, _), entry) in catalog.distinct().zip(&listing.entries) {
        if entry.listed != Listed::Absent {
            offered.push((entry.name.clone(), position));
        }
    }
    (listing, offered)
}

fn prompt(listing: &str, request: &str) -> String {
    format!(
        "These skills are available:\n\n{listing}\nRequest: {request}\n\n\
         Which one skill should be used for this request? Answer with its name alone, or with none if no skill fits.\n"
    )
}

/// The last line must be the name, since a sentence may name a skill only to reject it.
fn read_answer(answer: &str, offered: &[(String, usize)]) -> JudgesChoice {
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
    let is_named = |(name, _): &&(String, usize)| bare(name) == named;
    // `plugin:name` may be given without its plugin, if that leaves no doubt.
    let in_plugins: Vec<_> = offered
        .iter()
        .filter(|(name, _)| {
            name.split_once(':')
                .is_some_and(|(_, own)| bare(own) == named)
        })
        .collect();
    match offered.iter().find(is_named).or(in_plugins
        .first()
        .copied()
        .filter(|_| in_plugins.len() == 1))
    {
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
