//! A hook that runs, and does not speak with Claude Code as it expects. `fixtures/hosts/effects.jsonl` has its answers.
//!
//! Each fault is a telltale spelling together with the lack of the right one, which proves something only if all of the
//! code is in view.

mod input;
mod output;
mod search;

use self::search::HookCode;
use super::launch::Launch;
use crate::{catalog::Catalog, rules::Finding};

pub fn check(launch: &Launch, catalog: &Catalog) -> Vec<Finding> {
    let Some(code) = HookCode::of(launch, catalog) else {
        return Vec::new();
    };
    let checks = [
        input::unset_variable,
        input::misnamed_field,
        output::misshapen_answer,
        output::unheard_reason,
    ];
    checks.iter().filter_map(|check| check(&code)).collect()
}
