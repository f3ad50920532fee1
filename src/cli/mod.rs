//! The command line. One file per command: parse, call, print.

mod audit;
mod baseline;
mod completions;
mod console;
mod fix;
mod help;
mod init;
mod install;
mod list;
mod lsp;
mod moving;
mod new;
mod pack;
mod progress;
mod route;
mod rules;
mod schema;
mod shipping;
mod sync;
mod target;
mod uninstall;
mod validate;
mod workflow;

use std::{ffi::OsString, process::ExitCode};

use clap::{ArgMatches, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{
    report::HumanOrJson as Format,
    workflows::{conflicts, curate, intake},
};
use console::Console;

/// Validate, scaffold, audit and ship catalogs of agent skills
#[derive(Parser)]
#[command(name = "skillkit", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// When to colour output; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

const EXIT_CODES: &str = "Exit codes: 0 no error; 1 errors found; 2 could not do the job.";

#[derive(Subcommand)]
enum Command {
    Validate(validate::ValidateArguments),
    Sync(sync::SyncArguments),
    #[command(visible_alias = "scaffold")]
    New(new::NewArguments),
    Audit(audit::AuditArguments),
    Move(moving::MoveArguments),
    Init(init::InitArguments),
    Conflicts(conflicts::command::ConflictsArguments),
    Curate(curate::command::CurateArguments),
    Intake(intake::command::IntakeArguments),
    Route(route::RouteArguments),
    Install(install::InstallArguments),
    List(list::ListArguments),
    Uninstall(uninstall::UninstallArguments),
    Pack(pack::PackArguments),
    Rules(rules::RulesArguments),
    Lsp(lsp::LspArguments),
    Completions(completions::CompletionsArguments),
    /// Print the JSON Schema of skillkit.toml
    Schema,
}

/// How a command ended. An `Err` from one is `CouldNotRun`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Passed = 0,
    Failed = 1,
    CouldNotRun = 2,
}

/// Runs skillkit with `arguments`, the first of which is the program's name.
pub fn run<I: IntoIterator<Item: Into<OsString> + Clone>>(arguments: I) -> ExitCode {
    console::make_panics_inert();
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let matches = help::grouped(Arguments::command()).try_get_matches_from(&arguments);
    let writes = matches.as_ref().is_ok_and(changes_the_project);
    let Arguments { command, color } =
        match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
            Ok(parsed) => parsed,
            Err(usage) => {
                console::print_usage(&usage, &arguments);
                return ExitCode::from(if usage.use_stderr() {
                    Status::CouldNotRun
                } else {
                    Status::Passed
                } as u8);
            }
        };
    let console = Console::new(color);
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        console.note_interrupted_writes(&arguments, writes)?;
        dispatch(command, &console)
    }));
    for warning in crate::source::warnings::take() {
        console.note(&format!("warning: {warning}"));
    }
    let status = result.unwrap_or_else(|_| {
        Err(anyhow::anyhow!(
            "a bug in skillkit stopped the run; please report it"
        ))
    });
    let status = status.unwrap_or_else(|error| {
        console.note(&format!("error: {error:#}"));
        Status::CouldNotRun
    });
    crate::source::interrupt::yield_to_signal();
    ExitCode::from(status as u8)
}

/// Whether the command line asks for files to be changed. A command that only saves a report leaves an interrupted write
/// to the writer, which meets it if it lies in the same folder.
fn changes_the_project(matches: &ArgMatches) -> bool {
    let Some((command, arguments)) = matches.subcommand() else {
        return false;
    };
    let has = |flag| matches!(arguments.try_get_one(flag), Ok(Some(true)));
    let writes = match command {
        "validate" => has("fix") || has("unsafe_fixes"),
        "sync" | "new" | "move" | "init" | "install" | "uninstall" | "pack" => true,
        _ => false,
    };
    writes && !has("diff")
}

fn dispatch(command: Command, console: &Console) -> anyhow::Result<Status> {
    match command {
        Command::Validate(arguments) => validate::run(arguments, console),
        Command::Sync(arguments) => sync::run(arguments, console),
        Command::New(arguments) => new::run(arguments, console),
        Command::Audit(arguments) => audit::run(arguments, console),
        Command::Conflicts(arguments) => {
            workflow::run(console, |out| conflicts::command::run(arguments, out))
        }
        Command::Curate(arguments) => {
            workflow::run(console, |out| curate::command::run(arguments, out))
        }
        Command::Intake(arguments) => workflow::run(console, |out| {
            intake::command::run(arguments, console.style, out)
        }),
        Command::Route(arguments) => route::run(arguments, console),
        Command::Install(arguments) => install::run(arguments, console),
        Command::List(arguments) => list::run(arguments, console),
        Command::Uninstall(arguments) => uninstall::run(arguments, console),
        Command::Pack(arguments) => pack::run(arguments, console),
        Command::Move(arguments) => moving::run(arguments, console),
        Command::Init(arguments) => init::run(arguments, console),
        Command::Rules(arguments) => rules::run(arguments, console),
        Command::Lsp(arguments) => {
            // A server runs for as long as the editor does, which is not slow work.
            console.end_progress();
            lsp::run(arguments)
        }
        Command::Completions(arguments) => completions::run(arguments, console),
        Command::Schema => schema::run(console),
    }
}

/// Frees a large model on another thread, so that the program need not wait for that to end.
fn discard(model: impl Send + 'static) {
    _ = std::thread::Builder::new().spawn(move || drop(model));
}
