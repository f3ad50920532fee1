//! The part of `validate` that repairs.

use anyhow::{Result, anyhow, ensure};

use super::Console;
use crate::{
    author,
    catalog::Catalog,
    check::{self, Outcome},
    config::Flags,
    report::{self, repair::Repairs},
};

#[derive(clap::Args)]
#[group(id = "fixing")]
pub struct Arguments {
    /// Mend what has one right answer, then report what is left
    #[arg(long)]
    fix: bool,

    /// Like --fix, and also guess and rewrite prose; lists each guess
    #[arg(long)]
    unsafe_fixes: bool,

    /// Print what --fix or --unsafe-fixes would change, and write nothing
    #[arg(long)]
    diff: bool,
}

/// Catalogs as they now are on disk, and what is wrong with them.
pub struct Checked {
    pub catalogs: Vec<Catalog>,
    pub outcome: Outcome,
    /// `None` when neither fixing nor a preview was asked for.
    pub repairs: Option<Repairs>,
}

/// Checks `catalogs`, after repairing them if that was asked for.
pub fn check(
    arguments: &Arguments,
    writes_baseline: bool,
    catalogs: Vec<Catalog>,
    flags: &Flags,
    console: &Console,
) -> Result<Checked> {
    let mut repairs = Repairs {
        diff: arguments.diff.then(String::new),
        ..Repairs::default()
    };
    // Alone, `--diff` previews `--fix`; beside `--write-baseline`, it previews that.
    if !(arguments.fix || arguments.unsafe_fixes || (arguments.diff && !writes_baseline)) {
        return Ok(Checked {
            outcome: check::validate(&catalogs)?,
            catalogs,
            repairs: arguments.diff.then_some(repairs),
        });
    }
    ensure!(
        !(arguments.diff && writes_baseline),
        "`--diff` previews either the fixes or `--write-baseline`; leave one out"
    );
    let unchanged = arguments
        .diff
        .then(|| check::validate(&catalogs))
        .transpose()?;
    let planned = catalogs
        .into_iter()
        .map(|catalog| author::repair(catalog, flags, arguments.unsafe_fixes));
    let (mut catalogs, mut remaining) = (Vec::new(), Vec::new());
    for repair in planned.collect::<Result<Vec<_>>>()? {
        match (&mut repairs.diff, repairs.applied.is_empty()) {
            (Some(diff), _) => *diff += &repair.plan.diff(),
            (None, true) => repair.plan.apply()?,
            (None, false) => {
                repair.plan.apply().map_err(|error| {
                    anyhow!("{error} in this catalog, but those before it were mended")
                })?;
            }
        }
        report::mentions(&repair.mentions)
            .lines()
            .for_each(|line| console.note(line));
        if !repair.is_complete {
            console.note("Fixing stopped at its limit of passes. Run it again for the rest.");
        }
        repairs.applied.extend(repair.applied);
        repairs.dropped.extend(repair.dropped);
        catalogs.push(repair.catalog);
        remaining.push(repair.remaining);
    }
    Ok(Checked {
        catalogs,
        outcome: unchanged.unwrap_or_else(|| Outcome::merge(remaining)),
        repairs: Some(repairs),
    })
}
