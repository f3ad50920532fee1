//! A hook that runs, and does not speak with Claude Code as it expects. `fixtures/hosts/effects.jsonl` has its answers.
//!
//! Each fault is a telltale spelling together with the lack of the right one, which proves something only if all of the
//! code is in view.

mod search;

use std::sync::LazyLock;

use regex::Regex;

use self::search::{HookCode, Spot, pattern};
use super::launch::Launch;
use crate::{
    catalog::Catalog,
    hosts::{Consequence, Host},
    rules::Finding,
    text::{lists, words},
};

const WRAPPER: &str = "hookSpecificOutput";

/// An event, a field of its input, and the names that people give that field by mistake.
const MISNAMED_FIELDS: [(&str, &str, &str); 2] = [
    ("PostToolUse", "tool_response", "tool_result tool_output"),
    ("UserPromptSubmit", "prompt", "user_prompt user_message"),
];

/// The variables that Claude Code is wrongly believed to set, as a shell, Python and JavaScript read them.
static INPUT_VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    let of_tool = "TOOL_(?:INPUT|NAME|OUTPUT|RESULT|RESPONSE|ARGS|FILE)[A-Za-z_]*";
    let names = format!("{of_tool}|CLAUDE_(?:TOOL_[A-Za-z_]+|FILE_PATHS?|USER_PROMPT)");
    pattern(&format!(
        r#"(?:\$\{{?|environ(?:\[|\.get\()["']|getenv\(["']|env[.:])({names})(?-u:\b)"#
    ))
});
/// A `cat` or a `jq` that starts a command and is given no file reads standard input too.
static READS_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)[Ss]tdin|STDIN|readFileSync\(0|::In\.|\$input|\$\(<|(?:^|[ ;(])read |(?:^|[;(]) *(?:jq |cat *(?:$|[-|)>2]))|timeout [^ ]+ cat",
    )
});
static REASON_BEFORE_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let print = r#"(?:echo|print|printf|console\.log|Write-Host|Write-Output)[ (]f?["'`][^\n>|]*"#;
    pattern(&format!(
        r"({print})[\n;&][ \t\n]*(?:sys\.|process\.)?exit[ (]2(?-u:\b)"
    ))
});

pub fn check(launch: &Launch, catalog: &Catalog) -> Vec<Finding> {
    let Some(code) = HookCode::of(launch, catalog) else {
        return Vec::new();
    };
    let mut findings = Vec::from_iter(code.unset_variable());
    if code.is_whole {
        findings.extend(code.misnamed_field());
        findings.extend(code.misshapen_answer());
        findings.extend(code.unheard_reason());
    }
    findings
}

impl HookCode<'_> {
    fn unset_variable(&self) -> Option<Finding> {
        if !self.has("TOOL_") && !self.has("CLAUDE_FILE") && !self.has("CLAUDE_USER") {
            return None;
        }
        let is_unset = |spot: &Spot<'_>| {
            let is_assigned = |other: Spot<'_>| other.around().1.trim_start().starts_with('=');
            // Other code of the project's may set a name that does not claim to be the host's.
            (self.is_whole || spot.written().starts_with("CLAUDE_"))
                && !self.spots(spot.written()).any(is_assigned)
        };
        let spot = self.matches(&INPUT_VARIABLE).find(is_unset)?;
        // With its real input at hand, the variable is only a fallback.
        if self.pieces().any(|(_, text)| READS_INPUT.is_match(text)) {
            return None;
        }
        let fault = format!("reads `${}`, which Claude Code never sets", spot.written());
        let help = "read the JSON on standard input, as `jq -r .tool_input.file_path` does";
        Some(self.report(spot, &fault, help))
    }

    fn misnamed_field(&self) -> Option<Finding> {
        let (event, field, mistakes) = MISNAMED_FIELDS
            .into_iter()
            .find(|(event, ..)| *event == self.launch.event)?;
        let is_looked_up = |spot: &Spot<'_>| {
            let (before, after) = spot.around();
            let after = after.trim_start_matches(['"', '\'', ']', ' ']);
            let before_quote = before.strip_suffix(['"', '\'']).unwrap_or_default();
            let is_assigned = after.starts_with('=') && !after.starts_with("==");
            (before.ends_with('.') || before_quote.ends_with("get(") || before_quote.ends_with('['))
                && !is_assigned
        };
        // One that knows the right name, or has the tool's input to go by, falls back on the wrong one.
        let has_the_field = self.spots(field).any(|spot| {
            field != "prompt" || spot.around().0.ends_with(['.', '"', '\'']) || spot.line_has("{")
        });
        let mut spots = mistakes.split(' ').flat_map(|name| self.spots(name));
        let spot = spots.find(|spot| is_looked_up(spot) && !spot.line_has("tool_input"))?;
        let fault = format!(
            "reads `{}`, which the input of `{event}` does not have",
            spot.written()
        );
        (!has_the_field).then(|| self.report(spot, &fault, &format!("read `{field}`")))
    }

    fn misshapen_answer(&self) -> Option<Finding> {
        // What goes to standard error or into a file is no answer.
        let is_answer = |spot: &Spot<'_>| {
            spot.value().is_some() && !spot.line_has(">&2") && !spot.line_has(">>")
        };
        let event = &self.launch.event;
        let unnamed = || {
            let opens_object = |spot: &Spot<'_>| spot.value().is_some_and(|it| it.starts_with('{'));
            let spot = self.spots(WRAPPER).filter(is_answer).find(opens_object)?;
            let help = format!("add `\"hookEventName\": \"{event}\"` to it");
            (!self.has("hookEventName")).then(|| {
                self.report(
                    spot,
                    "answers with a `hookSpecificOutput` that has no `hookEventName`",
                    &help,
                )
            })
        };
        let unwrapped = || {
            let keys = ["permissionDecision", "additionalContext"].into_iter();
            let spot = keys.flat_map(|key| self.spots(key)).find(is_answer)?;
            let fault = format!("answers with `{}` outside `{WRAPPER}`", spot.written());
            let help = format!(
                "write `{{\"{WRAPPER}\": {{\"hookEventName\": \"{event}\", \"{}\": …}}}}`",
                spot.written()
            );
            (!self.has(WRAPPER)).then(|| self.report(spot, &fault, &help))
        };
        // It may pass its answer through standard error, where the shape does not matter.
        let finding = unnamed()
            .or_else(unwrapped)
            .filter(|_| !self.has("stderr") || !self.has("exit(2)"))
            .or_else(|| self.unknown_decision(is_answer))?;
        Some(finding.so(
            Host::Claude,
            Consequence::Warns("does not act on the answer"),
        ))
    }

    fn unknown_decision(&self, is_answer: impl Fn(&Spot<'_>) -> bool) -> Option<Finding> {
        let is_printed = |spot: &Spot<'_>| {
            let before = spot.around().0;
            before.ends_with('"') && (spot.is_in_shell() || before.contains("print("))
        };
        let mut spots = self.spots("decision").filter(is_answer).filter(is_printed);
        let (spot, word) = spots.find_map(|spot| {
            let value = spot.value()?.trim_start_matches('\\').strip_prefix('"')?;
            let word = words(value).next()?;
            lists("allow deny ask continue", word).then_some((spot, word))
        })?;
        let help = match word {
            "deny" => "write `\"decision\": \"block\"`",
            "ask" => "give it as `permissionDecision`, within `hookSpecificOutput`",
            _ => "print nothing, and exit with 0",
        };
        let fault =
            format!("answers with the `decision` `{word}`, which is neither `approve` nor `block`");
        // A script for several hosts has an answer for each.
        let has_other_answer = self.has(WRAPPER) && !spot.line_has(WRAPPER);
        (!has_other_answer && !self.names_another_host()).then(|| self.report(spot, &fault, help))
    }

    fn names_another_host(&self) -> bool {
        let others = || Host::ALL.into_iter().filter(|host| *host != Host::Claude);
        let mut texts = self.pieces().map(|(_, text)| text.to_ascii_lowercase());
        texts.any(|text| others().any(|host| text.contains(&host.name())))
    }

    fn unheard_reason(&self) -> Option<Finding> {
        let may_be_heard = [
            ">&2",
            "stderr",
            "console.error",
            "console.warn",
            "Error",
            "ecision",
        ];
        if !lists("PreToolUse PostToolUse", &self.launch.event)
            || !(self.has("exit 2") || self.has("exit(2)"))
            || may_be_heard.iter().any(|sign| self.has(sign))
        {
            return None;
        }
        let spot = self.matches(&REASON_BEFORE_BLOCK).next()?;
        let fault = "exits with 2 and prints its reason to standard output";
        let help = "print it to standard error, as with `>&2`";
        let finding = self.report(spot, fault, help);
        Some(finding.so(
            Host::Claude,
            Consequence::Warns("does not tell the model why"),
        ))
    }
}
