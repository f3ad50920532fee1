//! The part of `validate` that repairs.

use anyhow::{Result, anyhow, ensure};

use super::{Console, sync::save_records};
use crate::{
    author::{self, Attempt},
    catalog::Catalog,
    change::Plan,
    check::{self, Checker, Outcome},
    config::Flags,
    report::{self, repair::Repairs},
    rules::RuleId,
    ship::{ShippedChange, StaleCopies},
    source::Files,
};

#[derive(clap::Args)]
#[group(id = "fixing")]
pub struct FixArguments {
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

impl FixArguments {
    /// Mends `catalogs` if that was asked for, and checks them as they then are on disk.
    pub fn mend_and_check(
        &self,
        catalogs: Vec<Catalog>,
        flags: &Flags,
        writes_baseline: bool,
        console: &Console,
    ) -> Result<Checked> {
        // Alone, `--diff` previews `--fix`; beside `--write-baseline`, it previews that.
        let previews_fixes = self.diff && !writes_baseline;
        let mut repairs = Repairs {
            diff: self.diff.then(String::new),
            ..Repairs::default()
        };
        if !(self.fix || self.unsafe_fixes || previews_fixes) {
            let outcome = check::validate(&catalogs)?;
            return Ok(Checked {
                catalogs,
                outcome,
                repairs: self.diff.then_some(repairs),
            });
        }
        ensure!(
            !(self.diff && writes_baseline),
            "`--diff` previews either the fixes or `--write-baseline`; leave one out"
        );
        let unchanged = self.diff.then(|| check::validate(&catalogs)).transpose()?;
        // All are planned before any is written.
        let planned = catalogs
            .into_iter()
            .map(|catalog| author::repair(catalog, flags, self.unsafe_fixes));
        let (mut catalogs, mut remaining) = (Vec::new(), Vec::new());
        for mut repair in planned.collect::<Result<Vec<_>>>()? {
            carry_out(&repair.plan, &mut repairs)?;
            if !self.diff {
                save_records(
                    repair.record.as_ref(),
                    repair.index_record.as_ref(),
                    console,
                );
            }
            for line in report::mentions(&repair.mentions).lines() {
                console.note(line);
            }
            if !repair.is_complete {
                console.note("Fixing stopped at its limit of passes. Run it again for the rest.");
            }
            repairs.applied.extend(repair.applied);
            repairs.dropped.extend(repair.dropped);
            if refresh_copies(&repair.catalog, &mut repairs, console)? && !self.diff {
                repair.catalog = Catalog::load(&Files::default(), repair.catalog.scope, flags)?;
                repair.remaining = Checker::validating(&repair.catalog)?.run();
            }
            catalogs.push(repair.catalog);
            remaining.push(repair.remaining);
        }
        let outcome = unchanged.unwrap_or_else(|| Outcome::merge(remaining));
        Ok(Checked {
            catalogs,
            outcome,
            repairs: Some(repairs),
        })
    }
}

/// Catalogs as they are on disk, and what is wrong with them.
pub struct Checked {
    pub catalogs: Vec<Catalog>,
    pub outcome: Outcome,
    /// `None` when neither fixing nor a preview was asked for.
    pub repairs: Option<Repairs>,
}

/// Applies `plan`, or adds it to the preview.
fn carry_out(plan: &Plan, repairs: &mut Repairs) -> Result<()> {
    match &mut repairs.diff {
        Some(diff) => diff.push_str(&plan.diff()),
        None if repairs.applied.is_empty() => plan.apply()?,
        None => plan
            .apply()
            .map_err(|error| anyhow!("{error} here, but the fixes before these were made"))?,
    }
    Ok(())
}

/// Brings the installed copies up to date with their sources, which are mended by now. False if none was behind.
fn refresh_copies(catalog: &Catalog, repairs: &mut Repairs, console: &Console) -> Result<bool> {
    let fixes_before = repairs.applied.len();
    for shipment in StaleCopies::of(catalog).refresh(&Checker::validating(catalog)?) {
        let shipment = match shipment {
            Ok(shipment) => shipment,
            Err(refusal) => {
                console.note(&format!(
                    "The installed copies were not refreshed. `skillkit install --update` says: {refusal:#}"
                ));
                continue;
            }
        };
        for line in report::shipped::faults(&shipment)
            .into_iter()
            .chain(report::shipped::notes(&shipment).map(String::from))
        {
            console.note(&line);
        }
        carry_out(&shipment.plan, repairs)?;
        let refreshed = shipment
            .skills
            .into_iter()
            .filter(|copy| copy.change != ShippedChange::Unchanged);
        repairs.applied.extend(refreshed.map(|copy| Attempt {
            rule: RuleId::StaleCopy.rule().id(),
            path: copy.path,
            title: "refresh the copy from its source".to_owned(),
            is_safe: true,
            objection: None,
        }));
    }
    Ok(repairs.applied.len() > fixes_before)
}
