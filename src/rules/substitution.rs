use super::{Change, Finding, Fix};
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Page, Skill,
        references::{Mention, line_around},
    },
    change::Edit,
    hosts::Host,
    source::Span,
    text::{lists, phrasing::counted},
};

rule! {
    /// A chosen host replaces part of the text with an argument, by accident.
    ///
    /// When a skill or a command is called with arguments, Claude Code puts the first word in place of `$0`, the second
    /// in place of `$1`, and so on, in code too. So `$0.15` reaches the model as `march.15`, and `awk '{print $1}'` as
    /// another program. A backslash prevents it. In prose that is Markdown's own escape, so the fix is safe; in code,
    /// other hosts would show it.
    ///
    /// The rule reports prices, and parameters that belong to the code around them, up to `$9`. Any other `$1` is taken
    /// as meant. The example needs `claude` among the hosts.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Count $0.15 for each page.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Count \$0.15 for each page.
    /// ```
    name: "substitution", profiles: Both, each_file: check, kinds: &[FileKind::Skill, FileKind::Command]
}

/// The languages in which `$1` may well be meant for the host.
const COMMAND_FENCES: &str = "sh bash shell zsh console powershell text markdown md yaml json";
const MONEY_WORDS: &[&str] = &[
    "cost", "costs", "price", "priced", "fee", "free", "pay", "charge", "spend", "budget", "usd",
];

/// This bounds the work on a file of nothing else. The fix loop comes back for the rest.
const MOST_PER_FILE: usize = 1_000;

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let chosen = skill.map_or(catalog.config.hosts(), |skill| catalog.hosts_of(skill));
    // A command's place tells which host it is for, whichever are chosen.
    let hosts: &[Host] = if file.kind == FileKind::Command {
        &Host::ALL
    } else {
        chosen
    };
    let host = hosts
        .iter()
        .copied()
        .find(|host| host.facts().substitutes_arguments);
    let Some((page, host)) = file.page.zip(host) else {
        return Vec::new();
    };
    let (mut in_prose, mut in_code) = (Vec::new(), Vec::new());
    for span in placeholders(page).take(MOST_PER_FILE) {
        let mention = Mention::new(page, span);
        let is_price = is_price(page, span, &mention);
        if !mention.is_code() && is_price {
            in_prose.push(span);
        } else if mention.is_code() && (is_price || is_parameter(page, span, &mention)) {
            in_code.push(span);
        }
    }
    let escape = |span: &Span| Change::Edit {
        path: page.path().to_owned(),
        edit: Edit::replace(Span::empty(span.start), "\\"),
    };
    let prose = report(
        page,
        host,
        &in_prose,
        "price",
        "put a backslash before each `$`",
    )
    .map(|finding| finding.fix(Fix::new("escape the prices", in_prose.iter().map(escape))));
    let code = report(
        page,
        host,
        &in_code,
        "code sample",
        "move the code to a bundled file, or put a backslash before each `$`",
    );
    prose.into_iter().chain(code).collect()
}

/// Each `$` and digit that the host takes for an argument.
fn placeholders(page: &Page) -> impl Iterator<Item = Span> {
    let text = &page.file.text;
    let is_placeholder = |&at: &usize| {
        let mut next = text[at + 1..].bytes();
        next.next().is_some_and(|digit| digit.is_ascii_digit())
            && next
                .next()
                .is_none_or(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')
            && !text[..at].ends_with('\\')
    };
    let dollars = memchr::memchr_iter(b'$', page.body().as_bytes()).map(|at| page.body_start + at);
    dollars.filter(is_placeholder).map(|at| Span::sized(at, 2))
}

fn is_price(page: &Page, span: Span, mention: &Mention<'_>) -> bool {
    let (before, after) = line_around(&page.file.text, span);
    let is_digit = |c: char| c.is_ascii_digit();
    let has_more_digits = after
        .strip_prefix(['.', ',', '-', '–'])
        .is_some_and(|rest| {
            rest.trim_start_matches('$').starts_with(is_digit) && !after.starts_with(",$")
        });
    let unit = after
        .strip_prefix(['/', ' '])
        .and_then(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
    let is_rate = unit.is_some_and(|unit| {
        lists(
            "per mo month yr year day hr hour user seat million billion trillion",
            unit,
        )
    });
    let is_amount = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() > 1;
    let is_among_prices = before
        .split('$')
        .skip(1)
        .chain(after.split('$').skip(1))
        .any(is_amount)
        || mention.line_has(MONEY_WORDS);
    has_more_digits || is_rate || (is_among_prices && !mention.is_code())
}

/// Whether the code gives the placeholder a meaning of its own: a field, a query's parameter, a function's argument.
fn is_parameter(page: &Page, span: Span, mention: &Mention<'_>) -> bool {
    let (before, _) = line_around(&page.file.text, span);
    let is_program = mention
        .fence_language()
        .is_some_and(|language| !language.is_empty() && !lists(COMMAND_FENCES, language));
    let is_script = mention.fence_language().is_some()
        && ["#!/", "() {"]
            .iter()
            .any(|sign| mention.block_so_far().contains(sign));
    is_program || is_script || before.contains("awk ")
}

fn report(page: &Page, host: Host, spans: &[Span], what: &str, help: &str) -> Option<Finding> {
    let (&first, others) = spans.split_first()?;
    let more = if others.is_empty() {
        String::new()
    } else {
        format!(", and does so in {}", counted(others.len(), "more place"))
    };
    let message = format!(
        "{} replaces the `{}` of this {what} with an argument{more}",
        host.facts().title,
        page.file.slice(first)
    );
    Some(Finding::new(page.at(first), message, help).about_its_text())
}
