//! A hook that says something which never reaches Claude Code or its model.

use std::sync::LazyLock;

use regex::Regex;

use super::search::{HookCode, Spot, any_of};
use crate::{
    hosts::{Consequence, Host},
    rules::Finding,
    text::{lists, words},
};

const WRAPPER: &str = "hookSpecificOutput";

/// The events whose answers were put to the host.
const ANSWERED_EVENTS: &str = "PreToolUse PostToolUse SessionStart UserPromptSubmit";

static REASON_BEFORE_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let print = r#"(?:echo|print|printf|console\.log|Write-Host|Write-Output)[ (]f?["'`][^\n>|]*"#;
    any_of(&[&format!(
        r"({print})[\n;&][ \t\n]*(?:sys\.|process\.)?exit[ (]2(?-u:\b)"
    )])
});

fn may_block(code: &HookCode<'_>) -> bool {
    code.has_any(&["exit 2", "exit(2)"])
}

fn uses_standard_error(code: &HookCode<'_>) -> bool {
    code.has_any(&[
        ">&2",
        "stderr",
        "console.error",
        "console.warn",
        "Write-Error",
        "::Error",
    ])
}

pub fn misshapen_answer(code: &HookCode<'_>) -> Option<Finding> {
    // With exit code 2, the model gets standard error whatever its shape.
    if !lists(ANSWERED_EVENTS, &code.launch.event) || (may_block(code) && uses_standard_error(code))
    {
        return None;
    }
    let finding = without_event(code)
        .or_else(|| without_wrapper(code))
        .or_else(|| unknown_decision(code))
        .filter(|_| !names_another_host(code))?;
    Some(finding.so(
        Host::Claude,
        Consequence::Warns("does not act on the answer"),
    ))
}

/// Each place where `key` has a value in what the hook may print.
fn in_answers<'a>(
    code: &'a HookCode<'_>,
    key: &'a str,
) -> impl Iterator<Item = (Spot<'a>, &'a str)> {
    // A script that writes no JSON itself leaves that to a library, which may wrap the keys.
    let writes_json = move |spot: &Spot<'_>| {
        spot.is_in_shell() || code.has_any(&["json.dump", "JSON.stringify", "print('{"])
    };
    let spots = code.spots(key).filter(writes_json);
    spots
        .filter(|spot| !goes_into_file(*spot))
        .filter_map(|spot| Some((spot, spot.value()?)))
}

/// Whether it is part of a record for a log.
fn goes_into_file(spot: Spot<'_>) -> bool {
    const SIGNS: [&str; 2] = [">", "| logger"];
    if !spot.is_in_shell() {
        return spot.line_has("file=") || (spot.line_has(".write(") && !spot.line_has("stdout"));
    }
    let mut lines_above = spot.above().lines().rev();
    let opening = lines_above.find(|line| {
        ["<<", "echo", "printf", "jq"]
            .iter()
            .any(|sign| line.contains(sign))
    });
    let opening = opening.unwrap_or_default();
    if opening.contains("<<") {
        return opening.contains('>');
    }
    // The text may run over several lines up to its closing quote, and the command may go on after that.
    let below = spot.below();
    let closed = below.split_once('\'').filter(|_| opening.contains('\''));
    let rest = closed.map_or(below, |(_, rest)| rest).replace("\\\n", " ");
    let end_of_command = rest.lines().next().unwrap_or_default();
    SIGNS.iter().any(|sign| end_of_command.contains(sign))
}

fn without_event(code: &HookCode<'_>) -> Option<Finding> {
    let (spot, _) = in_answers(code, WRAPPER).find(|(_, value)| value.starts_with('{'))?;
    let fault = format!("answers with a `{WRAPPER}` that has no `hookEventName`");
    let help = format!(r#"add `"hookEventName": "{}"` to it"#, code.launch.event);
    (!code.has("hookEventName")).then(|| code.report(spot, "answer", &fault, &help))
}

fn without_wrapper(code: &HookCode<'_>) -> Option<Finding> {
    let keys = ["permissionDecision", "additionalContext"].into_iter();
    let (spot, _) = keys.flat_map(|key| in_answers(code, key)).next()?;
    let (key, event) = (spot.written(), &code.launch.event);
    let fault = format!("answers with `{key}` outside `{WRAPPER}`");
    let help = format!(r#"write `{{"{WRAPPER}": {{"hookEventName": "{event}", "{key}": …}}}}`"#);
    (!code.has(WRAPPER)).then(|| code.report(spot, "answer", &fault, &help))
}

fn unknown_decision(code: &HookCode<'_>) -> Option<Finding> {
    // Code has decisions of its own, so this one must be written out as JSON.
    let is_printed = |spot: Spot<'_>| {
        let before = spot.around().0.trim_start();
        let is_line_of_json = spot.is_in_shell() && before.starts_with(['{', '"']);
        before.ends_with('"')
            && (is_line_of_json || before.contains("echo") || before.contains("print"))
    };
    // A script for several hosts has an answer for each.
    let is_only_answer = |spot: Spot<'_>| !code.has(WRAPPER) || spot.line_has(WRAPPER);
    let mut unknown = in_answers(code, "decision").filter_map(|(spot, value)| {
        let word = words(value.trim_start_matches('\\').strip_prefix('"')?).next()?;
        (lists("allow deny ask continue", word) && is_printed(spot) && is_only_answer(spot))
            .then_some((spot, word))
    });
    let first = unknown.next()?;
    // What lets the call through, and says no more, has its way all the same.
    let is_idle =
        |(spot, word): (Spot<'_>, &str)| lists("allow continue", word) && !spot.line_has(",");
    let mut all = [first].into_iter().chain(unknown);
    let (spot, word) = all.find(|found| !is_idle(*found)).unwrap_or(first);
    let help = match word {
        "deny" => r#"write `"decision": "block"`"#,
        "ask" => "give it as `permissionDecision`, within `hookSpecificOutput`",
        _ => {
            "leave `decision` out; words for the model go in `additionalContext`, within `hookSpecificOutput`"
        }
    };
    let fault =
        format!("answers with the `decision` `{word}`, which is neither `approve` nor `block`");
    Some(
        code.report(spot, "answer", &fault, help)
            .pedantic_if(is_idle((spot, word))),
    )
}

fn names_another_host(code: &HookCode<'_>) -> bool {
    let others = || Host::ALL.into_iter().filter(|host| *host != Host::Claude);
    let mut texts = code.texts().map(str::to_ascii_lowercase);
    texts.any(|text| others().any(|host| text.contains(&host.name())))
}

pub fn unheard_reason(code: &HookCode<'_>) -> Option<Finding> {
    let answers_in_json = || code.has_any(&["decision", "permissionDecision"]);
    if !lists("PreToolUse PostToolUse", &code.launch.event)
        || !may_block(code)
        || uses_standard_error(code)
        || answers_in_json()
    {
        return None;
    }
    let spot = code.matches(&REASON_BEFORE_BLOCK).next()?;
    let fault = "exits with 2 and prints its reason to standard output";
    let finding = code.report(
        spot,
        "reason",
        fault,
        "print it to standard error, as with `>&2`",
    );
    Some(finding.so(
        Host::Claude,
        Consequence::Warns("does not tell the model why"),
    ))
}
