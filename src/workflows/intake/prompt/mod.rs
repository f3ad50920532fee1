//! What a request states outright about the application.

mod data;
mod services;

use std::ops::Range;

use crate::{
    text::{phrasing::on_one_line, sentences},
    workflows::stack::{
        Category, ServiceRole, Technology, matches_any,
        mentions::{
            Attitude::{self, Denied, Stated, Unsure},
            NamedTechnology, attitude, phrases_in, technologies_in, words_after, words_before,
        },
    },
};

const NO_SERVER: &str = "frontend-only,frontend only,front-end only,client-side only,browser-only,entirely in the browser";
const LOGIN: &str = "login,logins,log in,log-in,logged in,logged-in,sign in,sign-in,signin,signed in,signed-in,sign up,\
    sign-up,signup,auth,authentication,authenticated,user accounts,user account,sso,per-user";
/// A storage account and a bank account are nobody's login, so "accounts" counts only after one of these.
const BEFORE_ACCOUNTS: &str =
    "no with without has have need needs and or create their own customer member";

/// How far apart the two ends of "photos are stored in Postgres" or "an API written in Python" may be.
const MAX_BYTES_WITHIN_A_PHRASE: usize = 40;

/// Where some words stand in the prompt.
type PhraseRange = Range<usize>;

#[derive(Default)]
pub struct UserPrompt {
    /// On one line.
    pub text: String,
    pub mentions: Vec<NamedTechnology>,
    /// Where each role is asked for, in reading order.
    roles_asked: Vec<(PhraseRange, ServiceRole)>,
    pub rules_out_backend: bool,
}

impl UserPrompt {
    pub fn parse(typed: &str) -> Self {
        let mut prompt = Self::default();
        prompt.add_lines(typed);
        let mut mentions = technologies_in(&prompt.text);
        for mention in &mut mentions {
            if mention.attitude == Stated && prompt.is_only_spoken_of(mention) {
                mention.attitude = Unsure;
            }
        }
        prompt.mentions = mentions;
        prompt.roles_asked = prompt.find_roles();
        prompt.rules_out_backend = !prompt.asks_for(ServiceRole::Backend)
            && (prompt.says(NO_SERVER) == Some(Stated)
                || prompt.says("backend,back-end,back end,server,api") == Some(Denied));
        prompt
    }

    /// A line break ends a thought, as in a list.
    fn add_lines(&mut self, typed: &str) {
        for line in typed.lines().filter(|line| !line.trim().is_empty()) {
            if self.text.ends_with(['.', ',', ':', ';', '!', '?']) {
                self.text.push(' ');
            } else if !self.is_empty() {
                self.text.push_str("; ");
            }
            self.text.push_str(&on_one_line(line));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn stated(&self) -> impl Iterator<Item = &'static Technology> {
        let stated = self.mentions.iter().filter(|it| it.attitude == Stated);
        stated.map(|mention| mention.technology)
    }

    /// Whether people sign in, if the prompt speaks of it.
    pub fn login(&self) -> Option<Attitude> {
        let accounts = phrases_in(&self.text, "accounts").filter(|phrase| {
            words_before(&self.text, phrase.start).is_empty()
                || self.follows(phrase, 1, BEFORE_ACCOUNTS)
        });
        let mut places: Vec<PhraseRange> = phrases_in(&self.text, LOGIN).collect();
        places.retain(|phrase| !self.follows(phrase, 3, "identity key keys service"));
        places.extend(accounts);
        for mention in &self.mentions {
            if mention.technology.category == Category::Login {
                places.push(mention.range.clone());
            }
        }
        self.agreed(places.into_iter())
    }

    /// Whether it says what the application does, and not only what it is made of.
    pub fn has_purpose(&self) -> bool {
        let first = sentences(&self.text).next().unwrap_or_default();
        phrases_in(first, "that,which,where,lets,for")
            .any(|phrase| words_after(first, phrase.end).len() >= 2)
    }

    /// What it says of the comma-separated `phrases`.
    pub fn says(&self, phrases: &str) -> Option<Attitude> {
        self.agreed(self.find(phrases))
    }

    /// Where it has one of `phrases`, but not in a technology's name, as "Server" is in "SQL Server".
    fn find<'a>(&'a self, phrases: &'a str) -> impl Iterator<Item = PhraseRange> {
        phrases_in(&self.text, phrases).filter(|phrase| {
            let (before, _) = self.mentions_around(phrase);
            before.last().is_none_or(|it| it.range.end <= phrase.start)
        })
    }

    /// The technologies that start before the end of `phrase`, and the rest.
    fn mentions_around(&self, phrase: &PhraseRange) -> (&[NamedTechnology], &[NamedTechnology]) {
        let all = &self.mentions;
        all.split_at(all.partition_point(|it| it.range.start < phrase.end))
    }

    /// The attitude that all of `places` share. A prompt that says both yes and no is unsure.
    fn agreed(&self, places: impl Iterator<Item = PhraseRange>) -> Option<Attitude> {
        let attitudes = places.map(|phrase| attitude(&self.text, &phrase));
        attitudes.reduce(|a, b| if a == b { a } else { Unsure })
    }

    /// Whether one of the `count` words before `phrase`, in its clause, fits one of `patterns`.
    fn follows(&self, phrase: &PhraseRange, count: usize, patterns: &str) -> bool {
        let before = words_before(&self.text, phrase.start);
        before
            .iter()
            .take(count)
            .any(|it| matches_any(patterns, it))
    }

    /// Like [`Self::follows`], for the words after `phrase`.
    fn precedes(&self, phrase: &PhraseRange, count: usize, patterns: &str) -> bool {
        let after = words_after(&self.text, phrase.end);
        after.iter().take(count).any(|it| matches_any(patterns, it))
    }

    /// The text between `first` and `second`, in lowercase, if they are close together in one clause.
    fn link(&self, first: &PhraseRange, second: &PhraseRange) -> Option<String> {
        let between = self.text.get(first.end..second.start)?;
        let is_close = between.len() < MAX_BYTES_WITHIN_A_PHRASE;
        (is_close && !between.contains([',', '.', ';', ')'])).then(|| between.to_lowercase())
    }
}
