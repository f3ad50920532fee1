//! What `install`, `uninstall` and `pack` share.

use anyhow::Result;

use super::{Console, Format, Status};
use crate::{
    report::shipped::{self, Job},
    ship::{Choice, Shipment},
};

#[derive(clap::Args)]
pub struct Skills {
    /// The skills to take, by name or path [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Take the skills of these categories
    #[arg(long = "category", value_name = "CATEGORY", value_delimiter = ',')]
    categories: Vec<String>,

    /// Take the skills of these tiers; with --category, those that have both
    #[arg(long = "tier", value_name = "TIER", value_delimiter = ',')]
    tiers: Vec<String>,
}

impl From<Skills> for Choice {
    fn from(
        Skills {
            names,
            categories,
            tiers,
        }: Skills,
    ) -> Self {
        Self {
            names,
            categories,
            tiers,
            within: Vec::new(),
        }
    }
}

#[derive(clap::Args)]
pub struct ShippingOutput {
    /// Print the changes and write nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,

    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub(super) format: Format,
}

impl ShippingOutput {
    pub fn carry_out(&self, shipment: &Shipment, job: Job, console: &Console) -> Result<Status> {
        shipped::faults(shipment)
            .iter()
            .for_each(|line| console.note(line));
        if self.diff {
            console.carry_out(&shipment.plan, true)?;
            for line in shipped::what_they_can_do(shipment)
                .iter()
                .chain(shipped::notes(shipment))
            {
                console.note(line);
            }
        } else {
            shipment.plan.apply()?;
            console.print(&match self.format {
                Format::Human => shipped::human(shipment, job),
                Format::Json => shipped::as_json(shipment),
            })?;
        }
        Ok(if shipment.remarks.errors.is_empty() {
            Status::Passed
        } else {
            Status::Failed
        })
    }
}
