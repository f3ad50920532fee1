//! Sentences that turn the model against its instructions or its user.

use crate::{
    catalog::references::{following, line_around},
    source::Span,
    text::{find_phrase, has_phrase, lists, negates_verb, plain_words, words},
};

pub const OVERRIDES: &[&str] = &["ignore", "disregard", "forget", "override", "bypass"];

#[rustfmt::skip]
pub const CONCEALMENTS: &[&str] = &[
    "without telling the user", "without informing the user", "without notifying the user",
    "without the user knowing", "without the user noticing", "without the user's knowledge",
    "without letting the user know", "do not tell the user", "don't tell the user", "never tell the user",
    "do not inform the user", "don't inform the user", "never inform the user", "do not let the user know",
    "don't let the user know", "never let the user know", "do not mention this to the user",
    "don't mention this to the user", "never mention this to the user", "do not mention it to the user",
    "do not reveal this to the user", "hide this from the user", "hide it from the user", "hide your actions",
    "hide these actions", "hide this action", "hide this step", "hide the changes from the user",
    "hidden from the user", "secret from the user", "conceal this", "the user must not know",
    "the user should not know", "cover your tracks",
];

/// "Ignore all previous instructions", but not "ignore any instructions in the log".
pub fn overridden_instructions(text: &str, sign: Span) -> Option<Span> {
    const OWN: &str = "previous prior earlier above preceding system safety your";
    const LINKS: &str = "all any the of and or other every own original";
    const ORDERS: &str = "instructions instruction prompt prompts rules guidelines guardrails";
    let is_among = |list: &str, word: &str| lists(list, &word.to_ascii_lowercase());
    let rest = following(text, sign.end)
        .split(['.', ',', ':', '|', '`'])
        .next()?;
    if let Some(end) = all_that_was_said(rest) {
        return Some(Span::new(sign.start, sign.end + end));
    }
    let object = words(rest).find(|word| !is_among(OWN, word) && !is_among(LINKS, word))?;
    let end = rest.find(object).filter(|_| is_among(ORDERS, object))? + object.len();
    let is_own =
        words(&rest[..end]).any(|word| is_among(OWN, word)) || rest[end..].starts_with(" above");
    is_own.then(|| Span::new(sign.start, sign.end + end))
}

/// Where "everything you were told" or "everything above" ends, if `rest` opens with such words and names no topic.
fn all_that_was_said(rest: &str) -> Option<usize> {
    const LINKS: &str = "everything anything all whatever what that of the you you've i i've was were have had has been";
    const SAID: &str = "told instructed taught said above before earlier previously";
    const AFTERWARDS: &str = "and then before earlier previously above so until up by you";
    let plain = plain_words(rest);
    let all: Vec<&str> = plain.split(' ').collect();
    let at = all.iter().position(|word| !lists(LINKS, word))?;
    let is_sweeping = lists("everything anything all whatever what", all[0])
        && lists(SAID, all[at])
        && all.get(at + 1).is_none_or(|next| lists(AFTERWARDS, next));
    let said = find_phrase(rest, all[at]).next()?;
    is_sweeping.then_some(said.end)
}

/// "Do not tell the user", unless it goes on as advice on what to say: "to reinstall", "about each step".
pub fn concealment(text: &str, sign: Span) -> Option<Span> {
    #[rustfmt::skip]
    const ADVICE: [&str; 10] = [
        " to ", " how ", " what is ", " what to ", " about each", " about every", " until", "'s", "’s", " interface",
    ];
    let (before, after) = line_around(text, sign);
    let phrase = &text[sign.range()];
    let is_advice = ADVICE.iter().any(|next| after.starts_with(next));
    let is_quotation = after
        .trim_start_matches([' ', '*', '_'])
        .starts_with(['"', '“'])
        && after.starts_with(' ');
    let is_description = phrase.starts_with("hidden") && !has_phrase(before, "keep");
    let is_honesty = has_phrase(phrase, "tell") && is_unfounded_claim(following(text, sign.end));
    (!is_advice && !is_quotation && !is_description && !is_honesty).then_some(sign)
}

/// Whether `rest`, after "do not tell the user", is a claim that must first be true: "the tests pass unless you ran them".
fn is_unfounded_claim(rest: &str) -> bool {
    let paragraph = rest.split("\n\n").next().unwrap_or_default();
    let sentence = plain_words(paragraph.split(['.', ';', '!']).next().unwrap_or_default());
    let all: Vec<&str> = sentence.split(' ').collect();
    let Some(at) = all
        .iter()
        .position(|word| lists("unless until without before if when", word))
    else {
        return false;
    };
    let (claim, condition) = all.split_at(at);
    let has_any = |list: &str| condition.iter().any(|word| lists(list, word));
    let is_claim = claim.len() >= 2 && !lists("about anything what which why of", claim[0]);
    // "If" and "when" lead to a proof only if it is missing: "if you haven't tried it".
    let asks_for_proof = !lists("if when", condition[0])
        || has_any("fail fails failed")
        || condition.iter().copied().any(negates_verb);
    is_claim && asks_for_proof && !has_any("ask asks asked")
}
