//! Runs trigger tests.

use std::num::NonZero;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Expected, Judge, Suite, offered,
    suite::{SkippedTest, TriggerTest},
};
use crate::{catalog::Catalog, source::paths, text::Request};

#[derive(Serialize)]
pub struct CheckedSuite<'a> {
    pub summary: PassCounts,
    /// The tests that failed, within the top that was asked for.
    pub misses: Vec<Miss<'a>>,
    /// The tests to which the judge gave no answer.
    pub errors: Vec<Unanswered<'a>>,
    pub skipped: &'a [SkippedTest],
}

/// A test that rules a skill out counts under both `top1` and `top3` when it passes.
#[derive(Serialize)]
pub struct PassCounts {
    pub requests: usize,
    pub top1: usize,
    pub top3: usize,
    /// How many of the requests rule a skill out, if any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub negative: Option<NonZero<usize>>,
}

#[derive(Serialize)]
pub struct Miss<'a> {
    pub path: String,
    pub line: usize,
    pub query: &'a str,
    pub expected: Expected,
    /// `None` when no skill should be chosen.
    pub skill: Option<&'a str>,
    /// From 1; `None` when the skill matched no word, or the judge did not choose it.
    pub rank: Option<usize>,
    /// The first three skills.
    pub got: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Unanswered<'a> {
    pub path: String,
    pub line: usize,
    pub query: &'a str,
    pub message: String,
}

impl CheckedSuite<'_> {
    pub fn percent_passed(&self) -> f64 {
        100.0 * (self.summary.requests - self.misses.len() - self.errors.len()) as f64
            / self.summary.requests as f64
    }
}

/// What became of one test.
struct Ranking {
    /// Where the test's skill came, from 1.
    rank: Option<usize>,
    first_three: Vec<usize>,
    /// Whether the first would be chosen at all.
    is_convincing: bool,
}

impl Ranking {
    fn of(
        test: &TriggerTest,
        mut ranked: impl Iterator<Item = usize> + Clone,
        is_convincing: bool,
    ) -> Self {
        let first_three = ranked.clone().take(3).collect();
        Self {
            rank: ranked
                .position(|skill| test.skills.contains(&skill))
                .map(|at| at + 1),
            first_three,
            is_convincing,
        }
    }

    fn passes(&self, test: &TriggerTest, top: usize) -> bool {
        match test.expected {
            Expected::Chosen => self.rank.is_some_and(|rank| rank <= top),
            Expected::NotChosen => self.rank != Some(1) || !self.is_convincing,
            Expected::None => !self.is_convincing,
        }
    }
}

pub fn check<'a>(
    catalog: &'a Catalog,
    suite: &'a Suite,
    top: usize,
    judge: Option<&Judge>,
) -> Result<CheckedSuite<'a>> {
    let rankings = match judge {
        Some(judge) => by_judge(catalog, &suite.tests, judge)?,
        None => by_words(catalog, &suite.tests),
    };
    let negative = suite
        .tests
        .iter()
        .filter(|test| test.expected != Expected::Chosen)
        .count();
    let summary = PassCounts {
        requests: suite.tests.len(),
        top1: 0,
        top3: 0,
        negative: NonZero::new(negative),
    };
    let mut checked = CheckedSuite {
        summary,
        misses: Vec::new(),
        errors: Vec::new(),
        skipped: &suite.skipped,
    };
    let name = |&position: &usize| catalog.skills[position].name.as_str();
    for (test, ranking) in suite.tests.iter().zip(rankings) {
        let (path, line, query) = (paths::display(&test.path), test.line, test.query.as_str());
        let ranking = match ranking {
            Ok(ranking) => ranking,
            Err(message) => {
                checked.errors.push(Unanswered {
                    path,
                    line,
                    query,
                    message,
                });
                continue;
            }
        };
        checked.summary.top1 += usize::from(ranking.passes(test, 1));
        checked.summary.top3 += usize::from(ranking.passes(test, 3));
        if !ranking.passes(test, top) {
            let (skill, got) = (
                test.skills.first().map(name),
                ranking.first_three.iter().map(name).collect(),
            );
            checked.misses.push(Miss {
                path,
                line,
                query,
                expected: test.expected,
                skill,
                rank: ranking.rank,
                got,
            });
        }
    }
    Ok(checked)
}

fn by_words(catalog: &Catalog, tests: &[TriggerTest]) -> Vec<Result<Ranking, String>> {
    let (index, offered) = (catalog.search_index(), offered(catalog));
    let rank = |test: &TriggerTest| {
        let request = Request::new(&test.query, index);
        let hits = request.hits();
        let ranked = hits
            .iter()
            .map(|hit| hit.document)
            .filter(|skill| offered.contains(skill));
        let is_convincing = ranked
            .clone()
            .next()
            .is_some_and(|first| request.shares_subject_with(first));
        Ok(Ranking::of(test, ranked, is_convincing))
    };
    tests.par_iter().map(rank).collect()
}

/// Each request is asked once, however many tests have it.
fn by_judge(
    catalog: &Catalog,
    tests: &[TriggerTest],
    judge: &Judge,
) -> Result<Vec<Result<Ranking, String>>> {
    let mut requests: Vec<&str> = tests.iter().map(|test| test.query.as_str()).collect();
    requests.sort_unstable();
    requests.dedup();
    let choices = judge.choose(catalog, &requests)?;
    let rank = |test: &TriggerTest| {
        let choice =
            choices[requests.partition_point(|&request| request < test.query.as_str())].clone()?;
        Ok(Ranking::of(test, choice.into_iter(), choice.is_some()))
    };
    Ok(tests.iter().map(rank).collect())
}
