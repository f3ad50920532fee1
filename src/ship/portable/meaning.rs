//! Keys that change what a skill does are carried over to the host's own way of saying so, or named in a warning.

use super::{frontmatter::type_at_top, openai_policy};
use crate::{
    catalog::Skill,
    hosts::Host,
    ship::{contents::Contents, source::Source},
    syntax::yaml::{Pair, ScalarKind},
    text::phrasing::{code_series, series},
};

const MANUAL_ONLY: &str = "disable-model-invocation";

/// Adds to `contents` what `readers` need, and returns warnings of what is lost on them or on the chosen `hosts`.
pub fn keep_meaning(
    source: &Source,
    skill: &Skill,
    contents: &mut Contents,
    readers: &[Host],
    hosts: &[Host],
) -> Vec<String> {
    let Some(page) = skill.definition.page() else {
        return Vec::new();
    };
    let Ok(frontmatter) = &page.frontmatter else {
        return Vec::new();
    };
    let mut warnings = Vec::new();
    let mut warn = |pair: &Pair, message: String| {
        warnings.push(format!(
            "{}:{}: {message}",
            source.display(page.path()),
            page.file.line_of(pair.key.span.start)
        ));
    };
    let acting = frontmatter
        .pairs
        .iter()
        .filter(|pair| changes_behaviour(pair));
    let (kept, demoted): (Vec<&Pair>, Vec<&Pair>) =
        acting.partition(|pair| type_at_top(&page.file, pair, readers).is_some());

    if let [first, others @ ..] = demoted.as_slice() {
        let keys = code_series(demoted.iter().map(|pair| pair.name()), "and");
        let (goes, it) = if others.is_empty() {
            ("goes", "it")
        } else {
            ("go", "them")
        };
        let why = if readers.is_empty() {
            "uploads refuse"
        } else {
            "the hosts of this folder do not read"
        };
        warn(
            first,
            format!("{keys} {goes} under `metadata:`, to no effect, since {why} {it}"),
        );
    }
    for pair in kept {
        let is_for_codex = pair.name() == MANUAL_ONLY && readers.contains(&Host::Codex);
        if is_for_codex && let Err(obstacle) = openai_policy::forbid_implicit_use(contents) {
            warn(
                pair,
                format!(
                    "Codex may start this skill by itself, since `{}` {obstacle}",
                    openai_policy::FILE
                ),
            );
        }
        let is_heeded =
            |host: Host| host.facts().reads(pair.name()) || (is_for_codex && host == Host::Codex);
        let deaf: Vec<&str> = hosts
            .iter()
            .filter(|&&host| !is_heeded(host))
            .map(|host| host.facts().title)
            .collect();
        if !deaf.is_empty() {
            warn(
                pair,
                format!("`{}` has no effect in {}", pair.name(), series(deaf, "or")),
            );
        }
    }
    warnings
}

/// Whether some host acts on the key, and it says more than the default.
fn changes_behaviour(pair: &Pair) -> bool {
    match pair.name() {
        _ if pair.value.kind() == Some(ScalarKind::Null) => false,
        // It is only shown, beside the command.
        "argument-hint" => false,
        MANUAL_ONLY => pair.value.meant_bool() == Some(true),
        "user-invocable" => pair.value.meant_bool() == Some(false),
        key => Host::ALL.iter().any(|host| host.facts().reads(key)),
    }
}
