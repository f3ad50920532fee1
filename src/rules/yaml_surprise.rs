use super::{
    Finding, Fix,
    host_effects::Effects,
    unknown_key::{is_read_by_a_host, known_keys},
};
use crate::{
    catalog::{Catalog, Page, Skill},
    hosts::{Host, Subject, is_cut_short},
    schema::Schema,
    source::Span,
    syntax::{
        Frontmatter,
        yaml::{self, Node, Pair, ScalarKind},
    },
    text::phrasing::clip,
};

rule! {
    /// Valid YAML says something other than what was typed.
    ///
    /// - ` #` starts a comment, which cuts a description short. A comment set off by two spaces, or after a full
    ///   sentence, is assumed to be intended. In a key that no host reads, it is pedantic.
    /// - `[file]` is a list and `{name}` a map. Copilot CLI drops a skill whose `argument-hint` is not a string.
    /// - `1.10` is the number 1.1, and `"false"` in quotes is a string, not a boolean.
    ///
    /// A list or a map on lines of its own, where text belongs, is pedantic if every chosen host still loads the skill.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// argument-hint: [branch]
    /// ```
    /// Good:
    /// ```yaml
    /// argument-hint: "[branch]"
    /// ```
    name: "yaml-surprise", profiles: Both, each_skill: check, task: TaskKind::Frontmatter
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let mut effects = Effects::of(skill, catalog);
    let mut findings = Vec::new();
    for page in [skill.definition.page(), skill.prompt()]
        .into_iter()
        .flatten()
    {
        let Ok(frontmatter) = &page.frontmatter else {
            continue;
        };
        let is_definition = page.path() == skill.definition.path();
        let mut name_hosts = |finding: Finding, pair: &Pair, is_about_comment: bool| {
            let is_top_level = frontmatter
                .get(pair.name())
                .is_some_and(|top| top.key.span == pair.key.span);
            let covers = |subject| match subject {
                Subject::Comment => is_about_comment && pair.name() == "description",
                Subject::Key(key) => key == pair.name(),
                _ => false,
            };
            if is_definition && is_top_level {
                effects.name_in(finding, covers)
            } else {
                finding
            }
        };
        let nested = frontmatter
            .get("metadata")
            .into_iter()
            .flat_map(|pair| pair.value.pairs());
        for pair in frontmatter.pairs.iter().chain(nested) {
            let values = std::iter::once(&pair.value).chain(pair.value.items());
            let cut = values.filter_map(|value| cut_by_comment(page, frontmatter, pair, value));
            findings.extend(cut.map(|finding| {
                name_hosts(finding, pair, true).pedantic_if(!is_read_by_a_host(pair.name()))
            }));
            findings.extend(
                reshaped_number(page, pair).map(|finding| name_hosts(finding, pair, false)),
            );
        }
        // V-01 has the types of SKILL.md's required keys. A prompt file's `model` may be a list.
        let is_typed_here = |pair: &&Pair| {
            if is_definition {
                !matches!(pair.name(), "name" | "description")
            } else {
                pair.name() != "model"
            }
        };
        let typed = frontmatter.pairs.iter().filter(is_typed_here);
        findings.extend(typed.filter_map(|pair| {
            let finding = name_hosts(read_as_other_type(page, pair)?, pair, false);
            // Only a list or a map that was written as one on purpose has no fix.
            let is_harmless = is_definition
                && pair.value.text().is_none()
                && finding.fix.is_none()
                && finding.explains.is_empty();
            Some(finding.pedantic_if(is_harmless))
        }));
    }
    findings
}

fn cut_by_comment(
    page: &Page,
    frontmatter: &Frontmatter,
    pair: &Pair,
    value: &Node,
) -> Option<Finding> {
    let kept = value.text().filter(|_| value.is_plain())?;
    let comment = frontmatter.comments[frontmatter
        .comments
        .binary_search_by_key(&(value.span.end + 1), |comment| comment.start)
        .ok()?];
    let lost = page.file.slice(comment);
    // An empty required key is V-01's.
    if !is_cut_short(pair.name(), kept, lost)
        || !page.file.text[value.span.end..].starts_with([' ', '\t'])
        || (kept.is_empty() && matches!(pair.name(), "name" | "description"))
    {
        return None;
    }
    let whole = page.at(Span::new(value.span.start, comment.end).trimmed(&page.file.text));
    let fix = Fix::replace(
        "quote the value, comment included",
        &whole,
        yaml::quote(format!("{kept} {lost}").trim_start()),
    )
    .guess_if(true);
    let message = format!(
        "` #` starts a comment, so `{}` loses \"{}\"",
        pair.name(),
        clip(lost, 40)
    );
    let help = yaml::quoting_advice(page.file.slice(whole.span), true);
    Some(
        Finding::new(page.at(comment), message, help)
            .about(pair.name())
            .fix(fix),
    )
}

fn reshaped_number(page: &Page, pair: &Pair) -> Option<Finding> {
    let typed = pair
        .value
        .text()
        .filter(|_| pair.value.kind() == Some(ScalarKind::Number))?;
    // An alias is mended where its number is written.
    if page.file.slice(pair.value.span).starts_with('*') {
        return None;
    }
    let read = typed.parse::<f64>().ok()?;
    // `1.0` may come back as `1`, but it is still the same version; `1.10` and `007` are not.
    let loses_digits = typed
        .split_once('.')
        .is_some_and(|(_, fraction)| fraction.len() > 1 && fraction.ends_with('0'))
        || (typed.len() > 1 && typed.starts_with('0') && !typed.starts_with("0."))
        || typed.contains(['e', 'E']);
    (loses_digits && !matches!(pair.name(), "name" | "description" | "tier")).then(|| {
        let mut finding = quote_it(page, pair, &format!("the number {read}"));
        // A program may want any other key, such as `temperature: 0.70`, as the number that it is.
        finding.fix = finding
            .fix
            .map(|fix| fix.guess_if(!pair.name().contains("version")));
        finding
    })
}

/// Whether YAML makes a list or a map of what should be text, or a string of what should be a boolean.
pub(super) fn is_read_as_other_type(wanted: Schema<'_>, value: &Node) -> bool {
    match wanted {
        Schema::Bool => value.as_str().is_some(),
        _ => wanted.is_text() && value.text().is_none(),
    }
}

fn read_as_other_type(page: &Page, pair: &Pair) -> Option<Finding> {
    let key = known_keys(&Host::ALL).find(|key| key.name == pair.name())?;
    if !is_read_as_other_type(key.schema, &pair.value) {
        return None;
    }
    if pair.value.text().is_some() {
        return Some(boolean_as_string(page, pair));
    }
    let source = page.file.slice(pair.value.span);
    // As one string, a list of names would name nothing.
    let takes_a_name = matches!(key.name, "model" | "agent") || !key.schema.choices().is_empty();
    if source.starts_with(['[', '{']) && !source.contains('\n') && !takes_a_name {
        return Some(quote_it(page, pair, pair.value.describe()));
    }
    let message = format!("`{}` is {}, not a string", key.name, pair.value.describe());
    Some(
        Finding::new(
            page.at(pair.key.span),
            message,
            "write it as one line of text",
        )
        .about(key.name),
    )
}

fn boolean_as_string(page: &Page, pair: &Pair) -> Finding {
    let place = page.at(pair.value.span);
    let meant = pair.value.meant_bool().map(|meant| meant.to_string());
    let fix = meant
        .as_ref()
        .filter(|_| !pair.value.is_block())
        .map(|meant| Fix::replace(format!("write `{meant}`"), &place, meant));
    let message = format!("YAML reads `{}` as a string, not a boolean", pair.name());
    let help = format!(
        "write `{}`, without quotes",
        meant.as_deref().unwrap_or("true` or `false")
    );
    Finding::new(place, message, help)
        .about(pair.name())
        .fix(fix)
}

fn quote_it(page: &Page, pair: &Pair, read_as: &str) -> Finding {
    let (place, quoted) = (
        page.at(pair.value.span),
        yaml::quote(page.file.slice(pair.value.span)),
    );
    let fix = Fix::replace("quote the value", &place, &quoted);
    Finding::new(
        place,
        format!(
            "YAML reads `{}` as {read_as}, not as the text that was typed",
            pair.name()
        ),
        format!("write `{}`", clip(&quoted, 120)),
    )
    .about(pair.name())
    .fix(fix)
}
