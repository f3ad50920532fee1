mod declared;

use rustc_hash::FxHashSet;

use super::{Finding, known_keys, yaml_surprise::is_read_as_other_type};
use crate::{
    catalog::{Catalog, Page, Skill},
    hosts::{SPECIFICATION_KEYS, listed_names},
    schema::{Key, Schema},
    syntax::{
        Frontmatter,
        yaml::{Pair, ScalarKind},
    },
    text::phrasing::clip,
};

rule! {
    /// A key has a value that its readers reject, two keys cancel each other, or a key breaches `[keys]`.
    ///
    /// For the keys that a chosen host reads:
    ///
    /// - `context` is `fork` or `inline`; `effort` is `low`, `medium`, `high`, `xhigh`, `max` or a number; `shell` is
    ///   `bash` or `powershell`.
    /// - `background` is a boolean, `hooks` is a map, and the brackets in a list of tools are closed.
    /// - `user-invocable: false` with `disable-model-invocation: true` leaves nobody who can start the skill.
    /// - `agent` does nothing without `context: fork`, and no tool can be both allowed and disallowed.
    ///
    /// A wrong `shell` is pedantic in a skill that runs no command as it loads. So is a skill that nobody can start,
    /// since that is how authors switch one off.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// context: forked
    /// ```
    /// Good:
    /// ```yaml
    /// context: fork
    /// ```
    name: "key-value", profiles: Both, each_skill: check, task: TaskKind::Frontmatter
}

/// A wrong type in one of these can make a host drop the skill, which `host-load` reports.
const DECIDE_LOADING: [&str; 3] = [
    "argument-hint",
    "user-invocable",
    "disable-model-invocation",
];

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = skill.definition.page() else {
        return Vec::new();
    };
    let Ok(frontmatter) = &page.frontmatter else {
        return Vec::new();
    };
    let known =
        |pair: &Pair| known_keys(catalog.hosts_of(skill)).find(|key| key.name == pair.name());
    let is_read =
        |pair: &&Pair| pair.value.kind() != Some(ScalarKind::Null) && known(pair).is_some();
    let values = frontmatter.pairs.iter().filter(is_read).filter_map(|pair| {
        wrong_value(page, pair, known(pair)?).or_else(|| unclosed_bracket(page, pair))
    });
    let read = |key: &str| frontmatter.get(key).filter(is_read);
    let cancelled = [
        read("user-invocable")
            .zip(read("disable-model-invocation"))
            .and_then(|keys| nobody_can_start(page, keys)),
        read("agent").and_then(|agent| idle_agent(page, agent, frontmatter)),
        read("allowed-tools")
            .zip(read("disallowed-tools"))
            .and_then(|keys| allowed_and_not(page, keys)),
    ];
    // A copy's keys were rewritten for its host.
    let own = catalog
        .config
        .settings
        .keys
        .iter()
        .filter(|_| !skill.is_copy());
    let breaches = own.flat_map(|(key, rule)| declared::check(skill, page, frontmatter, key, rule));
    values
        .chain(cancelled.into_iter().flatten())
        .chain(breaches)
        .collect()
}

fn wrong_value(page: &Page, pair: &Pair, key: Key) -> Option<Finding> {
    let is_reported_elsewhere = DECIDE_LOADING.contains(&key.name)
        || SPECIFICATION_KEYS
            .iter()
            .any(|other| other.name == key.name)
        || is_read_as_other_type(key.schema, &pair.value);
    // Claude Code takes `1` and `0` for booleans.
    let is_accepted = matches!(key.schema, Schema::Bool) && pair.value.meant_bool().is_some();
    if is_reported_elsewhere || is_accepted {
        return None;
    }
    let departure = key.schema.departures(&pair.value, key.name).pop()?;
    let is_idle =
        key.name == "shell" && !page.body().contains("!`") && !page.body().contains("```!");
    Some(Finding::of_departure(&page.file, departure).pedantic_if(is_idle))
}

fn unclosed_bracket(page: &Page, pair: &Pair) -> Option<Finding> {
    let written = Some(page.file.slice(pair.value.span))
        .filter(|_| pair.name().ends_with("allowed-tools"))?;
    (written.matches('(').count() > written.matches(')').count()).then(|| {
        let message = format!(
            "a bracket in `{}` is never closed, so the tools after it are read as one",
            pair.name()
        );
        Finding::new(
            page.at(pair.value.span),
            message,
            "close it, as in `Bash(git diff *)`",
        )
        .about(pair.name())
    })
}

fn nobody_can_start(page: &Page, (for_user, for_model): (&Pair, &Pair)) -> Option<Finding> {
    (!for_user.value.meant_bool()? && for_model.value.meant_bool()?).then(|| {
        let message = "neither the user nor the model can start this skill";
        Finding::new(
            page.at(for_model.span()),
            message,
            "remove one of the two keys",
        )
        .about(for_model.name())
        .related(page.at(for_user.span()), "this shuts out the user")
        .pedantic_if(true)
    })
}

fn idle_agent(page: &Page, agent: &Pair, frontmatter: &Frontmatter) -> Option<Finding> {
    // Any other value of `context` has a finding of its own.
    frontmatter
        .get("context")
        .is_none_or(|context| context.value.text() == Some("inline"))
        .then(|| {
            let help = "add `context: fork`, or remove `agent`";
            Finding::new(
                page.at(agent.key.span),
                "`agent` does nothing without `context: fork`",
                help,
            )
            .about(agent.name())
        })
}

fn allowed_and_not(page: &Page, (allowed, disallowed): (&Pair, &Pair)) -> Option<Finding> {
    let forbidden = FxHashSet::from_iter(listed_names(&disallowed.value));
    let tool = listed_names(&allowed.value)
        .into_iter()
        .find(|tool| forbidden.contains(tool))?;
    let message = format!("`{}` is both allowed and disallowed", clip(tool, 60));
    let finding = Finding::new(
        page.at(disallowed.key.span),
        message,
        "remove it from one of the two lists",
    )
    .about(tool);
    Some(finding.related(page.at(allowed.key.span), "allowed here"))
}
