use anyhow::Result;
use clap::{Command, CommandFactory, builder::PossibleValuesParser};
use clap_complete::Shell;

use super::{Console, Status};
use crate::rules::RULES;

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct CompletionsArguments {
    shell: Shell,
}

pub fn run(arguments: CompletionsArguments, console: &Console) -> Result<Status> {
    let mut command = super::Arguments::command().mut_subcommand("rules", with_rule_names);
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "skillkit", &mut script);
    console.print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Passed)
}

/// Only the script lists the names. The command itself takes any, so that it can suggest the nearest.
fn with_rule_names(rules: Command) -> Command {
    let names = RULES.iter().flat_map(|rule| rule.names());
    rules.mut_arg("rule", |rule| {
        rule.value_parser(PossibleValuesParser::new(names))
    })
}
