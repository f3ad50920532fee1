//! A hook that looks for its input where Claude Code puts none.

use std::sync::LazyLock;

use regex::Regex;

use super::search::{HookCode, Spot, any_of};
use crate::{rules::Finding, text::lists};

/// An event, a field of its input, and the names that people give that field by mistake.
const MISNAMED_FIELDS: [(&str, &str, &str); 2] = [
    ("PostToolUse", "tool_response", "tool_result tool_output"),
    ("UserPromptSubmit", "prompt", "user_prompt"),
];

/// What stands before a variable's name where a shell, PowerShell, JavaScript or Python reads it.
const READERS: [&str; 10] = [
    "$",
    "${",
    "env:",
    "env.",
    "environ[\"",
    "environ['",
    "environ.get(\"",
    "environ.get('",
    "getenv(\"",
    "getenv('",
];

/// The variables that Claude Code is wrongly believed to set.
static INPUT_VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    let of_tool = "TOOL_(?:INPUT[A-Za-z_]*|NAME|OUTPUT|RESULT|RESPONSE|ARGS|FILE_PATH)";
    let of_host = "CLAUDE_(?:TOOL_[A-Za-z_]+|FILE_PATHS?|USER_PROMPT)";
    any_of(&[&format!(r"(?-u:\b)({of_tool}|{of_host})(?-u:\b)")])
});

static READS_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"[Ss]tdin|STDIN",
        r"(?:readFileSync|open)\([ \t\r\n]*0|input\(\)",
        r"::In\.|\$[Ii]nput",
        r"\$\(<|(?:^|[ \t;(])read ",
        // A `jq` that starts a command, and a `cat` that is given no file.
        r"(?:^|[;(`/!]|if)[ \t]*jq ",
        r"(?:^|[;(`/]|command|timeout [^ ]+)[ \t]*cat *(?:$|[-|)>2`])",
    ])
});

pub fn unset_variable(code: &HookCode<'_>) -> Option<Finding> {
    if !code.has_any(&["TOOL_", "CLAUDE_FILE", "CLAUDE_USER"]) {
        return None;
    }
    let is_read = |spot: &Spot<'_>| {
        READERS.iter().any(|reader| spot.above().ends_with(reader))
            && !spot
                .around()
                .1
                .trim_start_matches([':', ' '])
                .starts_with('=')
    };
    let is_unset = |spot: &Spot<'_>| {
        let name = spot.written();
        // Any other use of the name may give it a value, and so may `env` in the settings.
        let mut others = code.words(name).filter(|other| !is_read(other));
        others.all(Spot::is_in_comment)
            && !code.launch.source().text.contains(&format!("\"{name}\":"))
    };
    let spot = code
        .matches(&INPUT_VARIABLE)
        .filter(is_read)
        .find(is_unset)?;
    // With its real input at hand, the variable is only a fallback.
    if code.texts().any(|text| READS_INPUT.is_match(text)) {
        return None;
    }
    let name = spot.written();
    let field = match name {
        _ if name.contains("NAME") => "tool_name",
        _ if name.contains("PROMPT") => "prompt",
        _ if name.to_uppercase().contains("PATH") => "tool_input.file_path",
        _ if name.contains("_RES") || name.contains("OUTPUT") => "tool_response",
        _ => "tool_input",
    };
    let fault = format!("reads `${name}`, which Claude Code never sets");
    let help = format!("take it from the JSON on standard input, as `jq -r .{field}` does");
    let mut programs = code.launch.commands.iter().map(|command| command.program());
    let only_prints = programs.all(|program| lists("echo printf", program));
    Some(
        code.report(spot, "variable", &fault, &help)
            .pedantic_if(only_prints),
    )
}

pub fn misnamed_field(code: &HookCode<'_>) -> Option<Finding> {
    let (event, field, mistakes) = MISNAMED_FIELDS
        .into_iter()
        .find(|(event, ..)| *event == code.launch.event)?;
    // One that knows the right name, or has the tool's input to go by, only falls back on the wrong one.
    let mut spots = mistakes.split(' ').flat_map(|name| code.spots(name));
    let spot = spots.find(|spot| is_looked_up(*spot) && !spot.line_has("tool_input"))?;
    // "Prompt" is an everyday word, so it must stand as a field does.
    let has_the_field = code.spots(field).any(|spot| {
        field != "prompt" || spot.above().ends_with(['.', '"', '\'']) || spot.line_has("{")
    });
    let fault = format!(
        "reads `{}`, which the input of `{event}` does not have",
        spot.written()
    );
    (!has_the_field).then(|| code.report(spot, "field", &fault, &format!("read `{field}`")))
}

/// As in `.name`, `["name"]` and `get("name")`.
fn is_looked_up(spot: Spot<'_>) -> bool {
    let (before, after) = spot.around();
    let after = after.trim_start_matches(['"', '\'', ']', ' ']);
    let is_assigned = after.starts_with('=') && !after.starts_with("==");
    // A file's name and a name in quotes, such as a metric's, have dots too.
    let owner = before
        .strip_suffix('.')
        .filter(|owner| !owner.ends_with('/'));
    let is_member = owner.is_some_and(|owner| {
        !owner.ends_with(char::is_alphanumeric)
            || !(spot.is_in_shell() || spot.below().starts_with(['"', '\'']))
    });
    let is_index = before.strip_suffix(['"', '\'']).is_some_and(|opening| {
        opening.ends_with("get(") || (opening.ends_with('[') && !opening.ends_with(" ["))
    });
    (is_member || is_index) && !is_assigned
}
