use anyhow::Result;

use super::{Status, target::TargetFlags};
use crate::{
    config::Flags,
    lsp::{self, Ending},
};

/// Serve diagnostics, quick fixes, completion and hover to an editor
#[derive(clap::Args)]
pub struct LspArguments {
    #[command(flatten)]
    target: TargetFlags,

    /// Talk over stdin and stdout, which is the only way; some editors always pass this
    #[arg(long = "stdio")]
    _stdio: bool,

    /// The editor's process, which some editors always pass; the server ends when its input does
    #[arg(long = "clientProcessId", value_name = "PID")]
    _client_process_id: Option<u32>,
}

pub fn run(arguments: LspArguments) -> Result<Status> {
    Ok(match lsp::serve(Flags::from(arguments.target))? {
        Ending::Orderly => Status::Passed,
        Ending::WithoutShutdown => Status::Failed,
    })
}
