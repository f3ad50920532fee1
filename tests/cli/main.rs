//! End-to-end tests. They are one program, which links far faster than one a file.

mod advice;
mod architecture;
mod audit;
mod bad_input;
mod baseline;
mod boundaries;
#[cfg(unix)]
mod cases;
mod ci_formats;
mod completions;
mod conflicts;
mod curate;
mod discovery;
mod drift;
mod fix;
mod from_prompt;
#[cfg(unix)]
mod host_probes;
mod hosts;
mod house_rules;
mod index;
mod init;
mod install;
mod installed;
#[cfg(unix)]
mod installers;
mod intake;
#[cfg(unix)]
mod interruption;
mod listings;
mod lsp;
mod manual;
mod moving;
mod moving_round_trip;
mod new;
mod output;
mod pack;
mod place;
mod plugins;
mod released;
mod route;
mod rules;
mod schema;
mod settings;
mod shipping;
mod sparse;
mod staged;

mod support;
mod systems;
mod tracking;
