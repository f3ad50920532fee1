//! Pages that count their arguments from `$1`, for a host that counts from `$0`.

use super::{MONEY_WORDS, Placeholder, argument_hint, arguments_asked_for, is_amount};
use crate::{
    catalog::{
        FileKind, Page,
        references::{Mention, line_around},
    },
    hosts::{Host, listed_names},
    rules::Finding,
    source::Span,
};

/// `arguments` are the placeholders that are meant for the host, in the order of the text.
pub fn check(page: &Page, kind: FileKind, arguments: &[Placeholder]) -> Option<Finding> {
    let number = |(span, _): &Placeholder| page.file.slice(*span)[1..].parse::<usize>().ok();
    let (span, hosts) = arguments
        .iter()
        .find(|found| number(found) == Some(1) && is_plainly_an_argument(page, found.0))?;
    let takes_arguments = kind == FileKind::Command || argument_hint(page).is_some();
    let uses_first = arguments.iter().any(|found| number(found) == Some(0)) || names_first(page);
    // A page that has all arguments in one may pick out the later ones, as long as there are that many.
    let highest = arguments.iter().filter_map(number).max()?;
    let may_skip_first = page.body().contains("$ARGUMENTS") && highest < arguments_asked_for(page);
    let teaches_the_syntax = page.body().contains("argument-hint") || page.shows_a_skill();
    if !hosts.contains(&Host::Claude)
        || !takes_arguments
        || uses_first
        || may_skip_first
        || teaches_the_syntax
    {
        return None;
    }
    let help = if hosts.len() > 1 {
        "write `$ARGUMENTS`, since other hosts count from `$1`"
    } else if highest == 1 {
        "write `$ARGUMENTS` for all that the user typed, or `$0` for its first word"
    } else {
        "write `$0` for the first argument, `$1` for the second, and so on"
    };
    let message = "Claude Code counts arguments from `$0`, so `$1` is the second, and stays as it is in a call with one";
    let help = format!("{help}; if it is no argument, write `\\$1`");
    Some(Finding::new(page.at(*span), message, help).about("numbering"))
}

/// Whether `span` is a word of the text or a piece of inline code by itself, and no item in a list of such signs.
fn is_plainly_an_argument(page: &Page, span: Span) -> bool {
    let mention = Mention::new(page, span);
    let (before, after) = line_around(&page.file.text, span);
    // Code is about SQL or regular expressions too, so the page must show that it means arguments.
    let speaks_of_arguments =
        argument_hint(page).is_some() || mention.line_has(&["argument", "arguments"]);
    let stands_alone = before.ends_with('`') && after.starts_with('`') && speaks_of_arguments;
    // "Target: $1" gives a value, whatever else the page is about.
    let is_in_sentence = before.trim_end().ends_with(char::is_alphabetic);
    let may_be_price = !mention.is_code()
        && (mention.line_has(MONEY_WORDS)
            || before.trim_end().ends_with('|')
            || (is_in_sentence && is_about_money(page)));
    let is_query_parameter = before.ends_with('(') && after.starts_with(',');
    // In a script that lacks its fences, it is the script's own.
    let is_in_script = page.body().trim_start().starts_with("#!");
    let is_among_signs = before.contains("$ARGUMENTS") || after.contains("$ARGUMENTS");
    mention.fence_language().is_none()
        && (stands_alone || !mention.is_code())
        && !(may_be_price || is_query_parameter || is_in_script || is_among_signs)
}

/// Whether the page gives several amounts of money, which a host may well leave alone.
fn is_about_money(page: &Page) -> bool {
    const MIN_AMOUNTS: usize = 3;
    let mut amounts = page.spans_of("$").filter(|sign| {
        let digits = page.file.text[sign.end..]
            .bytes()
            .take_while(u8::is_ascii_digit)
            .count();
        digits > 0 && is_amount(page, Span::sized(sign.start, 1 + digits))
    });
    amounts.nth(MIN_AMOUNTS - 1).is_some()
}

/// Whether the page has the first argument by its index, or by the name that the key `arguments` gives it.
fn names_first(page: &Page) -> bool {
    let keys = page.frontmatter.as_ref().ok();
    let names = keys.and_then(|keys| keys.get("arguments"));
    let first = names.and_then(|pair| listed_names(&pair.value).into_iter().next());
    let mut spellings = first.into_iter().chain(["ARGUMENTS[0]"]);
    spellings.any(|name| page.body().contains(&format!("${name}")))
}
