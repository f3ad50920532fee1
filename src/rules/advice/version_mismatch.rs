use crate::{
    catalog::{Catalog, Page, Skill, stated},
    config::Profile,
    rules::Finding,
    source::{Span, Spanned, paths},
    syntax::markdown::BlockKind,
    text::phrasing::{clip, thousands},
};

rule! {
    /// A skill's files state different versions, its version is malformed, or it lacks one where most have it.
    ///
    /// SKILL.md gives `version` in its frontmatter, at the top level or under `metadata`. A version is one to three
    /// numbers, with an optional `v` and suffix: `2`, `v1.4`, `1.4.0-beta.1`. `1.4` and `1.4.0` are the same. A missing
    /// version is reported only if two thirds of the skills have one. If more than two skills lack a version, or share
    /// the same malformed one, that is only noted as a fact. The README and the prompt file are compared under
    /// `catalog` only.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// version: latest
    /// ```
    /// Good:
    /// ```yaml
    /// version: 1.4.0
    /// ```
    name: "version-mismatch", severity: Advice, profiles: Both, each_skill: check_skill, whole_catalog: check_missing,
    task: TaskKind::Versions
}

/// When more skills than this lack a version, or spell one alike, it is a choice.
const MAX_OVERSIGHTS: usize = 2;

fn check_skill(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let own = declared(skill);
    let companions = [skill.readme.page(), skill.prompt()].into_iter().flatten();
    let companions = companions.filter(|_| skill.profile == Profile::Catalog);
    let others =
        companions.filter_map(|page| Some((page, in_frontmatter(page).or_else(|| in_body(page))?)));
    let (sound, malformed): (Vec<_>, Vec<_>) = own
        .into_iter()
        .chain(others)
        .partition(|(_, version)| parse(&version.value).is_some());

    let malformed = malformed.iter().map(|(page, version)| {
        let message = match version.value.as_str() {
            "" => "`version` holds no version number".to_owned(),
            text => format!("`{}` is not a version number", clip(text, 40)),
        };
        Finding::new(
            page.at(version.span),
            message,
            "write it as `MAJOR.MINOR.PATCH`, such as `1.0.0`",
        )
        .fact_if(is_widely_used(&version.value, catalog))
    });
    let differing = sound.iter().skip(1).filter_map(|(page, version)| {
        let (source, truth) = sound
            .first()
            .filter(|(_, truth)| parse(&truth.value) != parse(&version.value))?;
        let (here, there) = (paths::name(page.path()), paths::name(source.path()));
        let message = format!(
            "{here} says version `{}`, but {there} says `{}`",
            version.value, truth.value
        );
        let help = format!(
            "write `{}` here, or state the version in {there} alone",
            truth.value
        );
        Some(
            Finding::new(page.at(version.span), message, help)
                .related(source.at(truth.span), "the other version"),
        )
    });
    malformed.chain(differing).collect()
}

/// Whether so many skills have this for a version that it is no slip.
fn is_widely_used(version: &str, catalog: &Catalog) -> bool {
    let mut alike = catalog
        .own_skills()
        .filter_map(declared)
        .filter(|(_, own)| own.value == version);
    alike.nth(MAX_OVERSIGHTS).is_some()
}

fn check_missing(catalog: &Catalog) -> Vec<Finding> {
    let readable = catalog
        .own_skills()
        .filter(|skill| skill.metadata.is_some());
    let (with, without): (Vec<&Skill>, Vec<&Skill>) =
        readable.partition(|skill| declared(skill).is_some());
    if with.len() < 2 * without.len() {
        return Vec::new();
    }
    let (some, all) = (thousands(with.len()), thousands(with.len() + without.len()));
    let message = format!("there is no `version`, though {some} of the {all} skills have one");
    let report = |skill: &&Skill| {
        let key = if skill.profile == Profile::Catalog {
            ""
        } else {
            " under `metadata`"
        };
        Finding::new(
            skill.definition.top(),
            &message,
            format!("add `version: 1.0.0`{key}"),
        )
        .fact_if(without.len() > MAX_OVERSIGHTS)
    };
    without.iter().map(report).collect()
}

fn declared(skill: &Skill) -> Option<(&Page, Spanned)> {
    let page = skill.definition.page()?;
    Some((page, in_frontmatter(page)?))
}

fn in_frontmatter(page: &Page) -> Option<Spanned> {
    let frontmatter = page.frontmatter.as_ref().ok()?;
    let pair = frontmatter.get_or_in_metadata("version")?;
    let text = pair.value.text().unwrap_or_default().trim();
    Some(Spanned::new(
        text.to_owned(),
        if text.is_empty() {
            pair.key.span
        } else {
            pair.value.span
        },
    ))
}

/// "Version: 1.2" and its like. A value that is no number describes an input called `version`.
fn in_body(page: &Page) -> Option<Spanned> {
    let is_numeric = |text: &str| {
        text.trim_start_matches(['v', 'V'])
            .starts_with(|c: char| c.is_ascii_digit())
    };
    stated(page, "version")
        .into_iter()
        .find(|version| is_numeric(&version.value))
        .or_else(|| in_opening(page))
}

/// "# name v1.2.0", or "Version 1.2.0" on a line of its own below that.
fn in_opening(page: &Page) -> Option<Spanned> {
    let opening = page
        .body()
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(3);
    opening
        .into_iter()
        .find(|line| line.contains(|c: char| c.is_ascii_digit()))?;
    let markdown = page.markdown();
    markdown.blocks.iter().take(3).find_map(|block| {
        let text = markdown.text(block);
        let (lead, last) = text.trim_end_matches(['.', ')']).rsplit_once([' ', '('])?;
        let is_title =
            block.kind == BlockKind::Heading(1) && last.starts_with('v') && last.contains('.');
        parse(last).filter(|_| is_title || lead.eq_ignore_ascii_case("version"))?;
        let at = page.file.slice(block.span).rfind(last)?;
        Some(Spanned::new(
            last.to_owned(),
            Span::sized(block.span.start + at, last.len()),
        ))
    })
}

/// The three numbers, and the suffix.
fn parse(version: &str) -> Option<([u64; 3], &str)> {
    let version = version.strip_prefix(['v', 'V']).unwrap_or(version);
    let (core, suffix) = version.split_at(version.find(['-', '+']).unwrap_or(version.len()));
    let mut numbers = [0; 3];
    for (at, part) in core.split('.').enumerate() {
        *numbers.get_mut(at)? = part.parse().ok()?;
    }
    let is_sound = suffix.len() != 1
        && suffix
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-+.".contains(c));
    is_sound.then_some((numbers, suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_by_value() {
        assert_eq!(parse("v1.4"), Some(([1, 4, 0], "")));
        assert_eq!(parse("1.10.2-rc.1"), Some(([1, 10, 2], "-rc.1")));
        for malformed in [
            "", "latest", "1.x", "1..2", "1.2.3.4", "1.0-", "1.0 beta", "-1",
        ] {
            assert_eq!(parse(malformed), None, "{malformed}");
        }
    }
}
