use crate::{
    config::{Flags, Profile},
    hosts::Host,
};

/// The flags that say what skills are checked against.
#[derive(clap::Args)]
pub struct Target {
    /// Which rules apply [default: catalog]
    #[arg(long)]
    profile: Option<Profile>,

    /// A host that must load the skills; repeat it, or separate with commas
    #[arg(long = "host", value_name = "HOST", value_delimiter = ',')]
    hosts: Vec<Host>,
}

impl From<Target> for Flags {
    fn from(Target { profile, hosts }: Target) -> Self {
        Self { profile, hosts }
    }
}
