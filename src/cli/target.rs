use crate::{
    config::{Flags, Profile},
    hosts::Host,
};

/// The flags that say what skills are checked against.
#[derive(clap::Args)]
pub struct TargetFlags {
    /// Which rules apply [default: from skillkit.toml, or by where each skill is]
    #[arg(long)]
    profile: Option<Profile>,

    /// A host that must load the skills; repeat it, or separate with commas [default: from skillkit.toml, or by where each skill is]
    #[arg(long = "host", value_name = "HOST", value_delimiter = ',')]
    hosts: Vec<Host>,

    /// Ignore settings, baselines and suppression comments, as when you vet someone else's skill
    #[arg(long)]
    isolated: bool,
}

impl From<TargetFlags> for Flags {
    fn from(target: TargetFlags) -> Self {
        Self {
            profile: target.profile,
            hosts: target.hosts,
            is_isolated: target.isolated,
        }
    }
}
