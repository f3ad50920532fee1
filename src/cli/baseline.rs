//! `validate --baseline` and `--write-baseline`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Console;
use crate::{
    catalog::Catalog,
    change::Plan,
    check::{Baseline, Outcome},
    report,
    source::{Files, paths},
};

#[derive(clap::Args)]
#[group(id = "baselines", multiple = false)]
pub struct BaselineArguments {
    /// Report only the findings that FILE does not accept [default: `baseline` in skillkit.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "isolated")]
    baseline: Option<PathBuf>,

    /// Accept today's findings, by recording them in FILE
    #[arg(long, value_name = "FILE", conflicts_with = "isolated")]
    write_baseline: Option<PathBuf>,
}

/// The baseline that the arguments name, or else those that the catalogs' settings do.
pub struct Chosen {
    baselines: Vec<Baseline>,
    pub is_written: bool,
}

impl BaselineArguments {
    /// Call this before any fix, so that a bad baseline stops the run with nothing changed.
    pub fn open(&self, files: &Files, catalogs: &[Catalog]) -> Result<Chosen> {
        let baselines = match (&self.baseline, &self.write_baseline) {
            (Some(path), _) => vec![Baseline::read(files, &paths::absolute(path))?],
            (None, Some(path)) => vec![Baseline::read_or_start(files, &paths::absolute(path))?],
            (None, None) => {
                let configured = catalogs
                    .iter()
                    .filter_map(|catalog| catalog.config.baseline());
                configured
                    .map(|path| Baseline::read(files, &path))
                    .collect::<Result<_>>()?
            }
        };
        Ok(Chosen {
            baselines,
            is_written: self.write_baseline.is_some(),
        })
    }
}

impl Chosen {
    /// Takes the accepted findings out of `outcome`. With `--write-baseline` that is all of them, and the plan writes it.
    pub fn settle(
        &mut self,
        files: &Files,
        catalogs: &[Catalog],
        outcome: &mut Outcome,
        console: &Console,
    ) -> Result<Option<Plan>> {
        let mut plan = None;
        for baseline in &mut self.baselines {
            if self.is_written {
                ensure!(
                    !console.note_crashes(&outcome.crashes),
                    "the baseline would be incomplete, so it was not written"
                );
                plan = Some(baseline.record(files, catalogs, outcome)?);
            }
            let remarks = baseline.apply(files, catalogs, outcome);
            report::baseline::unneeded(baseline, &remarks.surplus)
                .iter()
                .chain(&report::baseline::doubtful(&remarks.doubtful))
                .for_each(|line| console.note(line));
        }
        Ok(plan)
    }
}

/// Applies a baseline's plan, and says so on stderr, because stdout holds the report.
pub fn write(plan: &Plan, console: &Console) -> Result<()> {
    plan.apply()?;
    console.note(&match plan.steps.first() {
        Some(step) => format!("Wrote the baseline {}.", paths::display(step.path())),
        None => "The baseline is up to date.".to_owned(),
    });
    Ok(())
}
