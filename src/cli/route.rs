use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail};
use serde_json::json;

use super::{Console, Format, Status};
use crate::{
    audit::route::{self, Judge, Suite},
    catalog::{Catalog, Scope},
    config::Flags,
    hosts::Host,
    report::{self, json},
    source::{Files, paths},
};

const SHOWN_BY_DEFAULT: usize = 5;

/// Rank the skills that a request would select, by matching its words
///
/// It matches words against what a host shows its model: each skill's name and description.
/// A real model also understands meaning, so take a miss as a hint that a description lacks
/// the words that people use, and a hit as no guarantee. With --judge, your own model chooses instead.
#[derive(clap::Args)]
pub struct RouteArguments {
    /// What a user would type
    #[arg(required_unless_present = "check", conflicts_with = "check")]
    request: Vec<String>,

    /// Run trigger tests: a table with the header `query`, `skill`; another tool's file; or a folder of them
    #[arg(long, value_name = "PATH")]
    check: Option<PathBuf>,

    /// Let a model choose: COMMAND gets the skills and the request on stdin, and prints a name or `none`
    #[arg(long, value_name = "COMMAND")]
    judge: Option<String>,

    /// The host whose listing the judge sees [default: the first of the catalog's hosts]
    #[arg(long, requires = "judge")]
    host: Option<Host>,

    /// How long the judge may take for one request
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..), requires = "judge")]
    timeout: u32,

    /// How many requests the judge is given at once
    #[arg(long, value_name = "N", default_value = "4", requires = "judge")]
    jobs: NonZeroUsize,

    /// With --check, how high the right skill must rank [default: 1]; otherwise, how many to show [default: 5; in JSON, all]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,

    /// Fail when fewer than this percentage of requests pass
    #[arg(long, value_name = "PERCENT", default_value = "100", value_parser = percentage, requires = "check")]
    min: f64,

    /// The catalog, or part of one [default: the one that the working folder is in]
    #[arg(long, value_name = "PATH")]
    catalog: Option<PathBuf>,

    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("give a number from 0 to 100")
}

pub fn run(arguments: RouteArguments, console: &Console) -> Result<Status> {
    let files = Files::default();
    let scope = match &arguments.catalog {
        Some(path) => Scope::of(&files, path)?,
        None => Scope::of(&files, Path::new("."))?.whole(),
    };
    let catalog = Catalog::load(&files, scope, &Flags::default())?.with_skills()?;
    for skill in catalog
        .selected()
        .filter(|skill| skill.description().is_none())
    {
        console.note(&format!(
            "warning: `{}` has no readable description; `skillkit validate` says why",
            paths::display(&skill.folder)
        ));
    }
    let judge = arguments.judge.clone().map(|command| Judge {
        command,
        host: arguments
            .host
            .or(catalog.config.hosts().first().copied())
            .unwrap_or(Host::Vscode),
        timeout: Duration::from_secs(arguments.timeout.into()),
        jobs: arguments.jobs.get(),
    });
    if let Some(caveat) = judge.as_ref().and_then(|judge| judge.caveat(&catalog)) {
        console.note(&format!("note: {caveat}"));
    }
    let status = match &arguments.check {
        Some(path) => check(
            &arguments,
            &catalog,
            &paths::absolute(path),
            judge.as_ref(),
            console,
        )?,
        None => rank(&arguments, &catalog, judge.as_ref(), console)?,
    };
    Ok(if console.note_crashes(&catalog.crashes) {
        Status::CouldNotRun
    } else {
        status
    })
}

fn rank(
    arguments: &RouteArguments,
    catalog: &Catalog,
    judge: Option<&Judge>,
    console: &Console,
) -> Result<Status> {
    let request = arguments.request.join(" ");
    if request.trim().is_empty() {
        bail!("the request is empty; give the words that a user would type");
    }
    let default_limit = if arguments.format == Format::Human {
        SHOWN_BY_DEFAULT
    } else {
        usize::MAX
    };
    let matches = match judge {
        Some(judge) => route::judged(catalog, &request, judge)?,
        None => route::matches(
            catalog,
            &request,
            arguments.top.map_or(default_limit, NonZeroUsize::get),
        ),
    };
    console.print(&match arguments.format {
        Format::Human if judge.is_some() => report::route::choice(&matches),
        Format::Human => report::route::matches(&matches),
        Format::Json => json::render(&json!({ "matches": matches })),
    })?;
    Ok(Status::Passed)
}

fn check(
    arguments: &RouteArguments,
    catalog: &Catalog,
    path: &Path,
    judge: Option<&Judge>,
    console: &Console,
) -> Result<Status> {
    let suite = Suite::read(catalog, path)?;
    let top = arguments.top.map_or(1, NonZeroUsize::get);
    let checked = route::check(catalog, &suite, top, judge)?;
    console.print(&match arguments.format {
        Format::Human => report::route::checked(&checked, judge.is_some()),
        Format::Json => json::render(&checked),
    })?;
    report::route::notes(&checked)
        .iter()
        .for_each(|note| console.note(note));
    let passed = checked.percent_passed();
    Ok(if !checked.errors.is_empty() {
        Status::CouldNotRun
    } else if passed < arguments.min {
        console.note(&format!(
            "{passed:.1}% of requests pass within the top {top}; the minimum is {}%",
            arguments.min
        ));
        Status::Failed
    } else {
        Status::Passed
    })
}
