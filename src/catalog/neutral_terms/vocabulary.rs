//! The GitHub-only terms, and how to find them in prose.

use memchr::memmem::{self, Finder};
use std::{collections::BTreeMap, ops::Range, sync::LazyLock};

use crate::text::find_phrase;

pub struct PlatformTerm {
    /// In the singular. Earlier forms win over later ones that overlap them.
    forms: &'static [&'static str],
    neutral: &'static str,
    /// Words whose presence nearby gives the equivalent.
    equivalents: &'static [&'static str],
}

const fn term(
    forms: &'static [&'static str],
    neutral: &'static str,
    equivalents: &'static [&'static str],
) -> PlatformTerm {
    PlatformTerm {
        forms,
        neutral,
        equivalents,
    }
}

const TERMS: &[PlatformTerm] = &[
    term(
        &["github repository", "github repositories", "github repo"],
        "repository",
        &["repository", "repositories", "repo", "remote"],
    ),
    term(
        &["github issue"],
        "work item or issue",
        &["work item", "ticket"],
    ),
    term(
        &[
            "github actions workflow",
            "github action",
            "github workflow",
        ],
        "pipeline or workflow",
        &["pipeline"],
    ),
    term(
        &["github pull request", "github pr"],
        "pull request or merge request",
        &["merge request"],
    ),
    term(&["github release"], "release", &["release"]),
    term(
        &["github-hosted runner", "github hosted runner"],
        "build agent",
        &["build agent", "hosted agent", "agent pool"],
    ),
    term(&["github package"], "package feed", &["feed"]),
    term(
        &["github cli"],
        "command-line client",
        &["command-line client", "command line client"],
    ),
    term(
        &["github projects", "github project board"],
        "board",
        &["board"],
    ),
    term(&["github pages"], "static site", &["static site"]),
    term(&["github gist"], "snippet", &["snippet"]),
    term(
        &["branch protection rule", "branch protection"],
        "branch rule",
        &["branch rule", "branch policy", "branch policies"],
    ),
    term(
        &["codeowners"],
        "required reviewers",
        &["required reviewer", "included reviewer"],
    ),
    term(
        &["dependabot"],
        "dependency updates",
        &["dependency update"],
    ),
];

const GIST: PlatformTerm = term(&["gist"], "snippet", &["snippet"]);

/// "GitHub" alone, where it is the place that code lives in.
const PLACE: PlatformTerm = term(
    &["github"],
    "the remote",
    &["remote", "hosting service", "git host"],
);

pub struct Vocabulary<'a> {
    /// From `skillkit.toml`: each term and its neutral equivalent.
    extra: &'a BTreeMap<String, String>,
}

/// One use of a term.
pub struct Use<'a> {
    pub range: Range<usize>,
    pub text: String,
    pub neutral: &'a str,
    built_in: Option<&'static PlatformTerm>,
}

impl Use<'_> {
    pub fn is_built_in(&self) -> bool {
        self.built_in.is_some()
    }

    /// Without the word "GitHub" in it, a built-in term may be meant generally.
    pub fn is_minor(&self) -> bool {
        self.is_built_in() && find_phrase(&self.text, "github").next().is_none()
    }

    pub fn has_equivalent_in(&self, prose: &str) -> bool {
        let equivalents = self
            .built_in
            .map_or(std::slice::from_ref(&self.neutral), |term| term.equivalents);
        equivalents
            .iter()
            .any(|word| !singular_or_plural(prose, word).is_empty())
    }
}

impl<'a> Vocabulary<'a> {
    pub fn new(extra: &'a BTreeMap<String, String>) -> Self {
        Self { extra }
    }

    /// Where in `source` a term may be, in order, which spares the rest a closer reading. `None` is anywhere.
    pub fn signs_in(&self, source: &str) -> Option<Vec<usize>> {
        static SIGNS: LazyLock<[Finder<'static>; 4]> =
            LazyLock::new(|| ["github", "protection", "codeowners", "dependabot"].map(Finder::new));
        let lowercase = self.extra.is_empty().then(|| source.to_ascii_lowercase())?;
        let in_any_case = SIGNS
            .iter()
            .flat_map(|sign| sign.find_iter(lowercase.as_bytes()));
        let mut signs: Vec<usize> = in_any_case
            .chain(memmem::find_iter(source.as_bytes(), "Gist"))
            .collect();
        signs.sort_unstable();
        Some(signs)
    }

    pub fn is_platform_heading(&self, heading: &str) -> bool {
        find_phrase(heading, "github").any(|found| !names_copilot(&heading[found.end..]))
    }

    pub fn uses(&self, prose: &str) -> Vec<Use<'a>> {
        let mut found: Vec<(Range<usize>, &'a str, Option<&'static PlatformTerm>)> = Vec::new();
        for (form, neutral) in self.extra.iter().filter(|(form, _)| !form.is_empty()) {
            found.extend(
                singular_or_plural(prose, form)
                    .into_iter()
                    .map(|range| (range, neutral.as_str(), None)),
            );
        }
        let lowercase = prose.to_ascii_lowercase();
        let may_be_there = |form: &&&str| form.rsplit(' ').all(|word| lowercase.contains(word));
        // Nearly every sentence that has "GitHub" has it in "GitHub Copilot".
        let has_github_term = memmem::find_iter(lowercase.as_bytes(), "github")
            .any(|at| !lowercase[at..].starts_with("github copilot"));
        for term in TERMS
            .iter()
            .filter(|term| has_github_term || !term.forms[0].starts_with("github"))
        {
            found.extend(
                term.forms
                    .iter()
                    .filter(may_be_there)
                    .flat_map(|form| singular_or_plural(prose, form))
                    .map(|range| (range, term.neutral, Some(term))),
            );
        }
        // In lowercase it is the ordinary word, "get the gist", and "GiST" is an index in PostgreSQL.
        let gists = singular_or_plural(prose, "gist")
            .into_iter()
            .filter(|range| prose[range.clone()].starts_with("Gist"));
        found.extend(gists.map(|range| (range, GIST.neutral, Some(&GIST))));
        found.extend(
            find_phrase(prose, "github")
                .filter(|range| is_place(prose, range))
                .map(|range| (range, PLACE.neutral, Some(&PLACE))),
        );

        found.retain(|(range, ..)| !is_in_address(prose, range));
        found.sort_by_key(|(range, ..)| range.start);
        found.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        found
            .into_iter()
            .map(|(range, neutral, built_in)| Use {
                text: prose[range.clone()].to_owned(),
                range,
                neutral,
                built_in,
            })
            .collect()
    }

    /// `prose` with its terms blanked, so that "GitHub release" is not its own equivalent.
    pub fn without_terms(&self, prose: &str) -> String {
        let mut blanked = prose.to_owned();
        for found in self.uses(prose) {
            blanked.replace_range(found.range.clone(), &" ".repeat(found.range.len()));
        }
        blanked
    }
}

pub fn mentions_azure(text: &str) -> bool {
    const NAMES: [&str; 10] = [
        "azure devops",
        "azure-devops",
        "azure repos",
        "azure pipeline",
        "azure boards",
        "azure artifacts",
        "az repos",
        "az pipelines",
        "az boards",
        "az devops",
    ];
    may_mention_azure(text)
        && NAMES
            .iter()
            .any(|name| !singular_or_plural(text, name).is_empty())
}

pub fn may_mention_azure(text: &str) -> bool {
    memchr::memchr2_iter(b'z', b'Z', text.as_bytes()).any(|at| {
        text[..at]
            .strip_suffix(['a', 'A'])
            .is_some_and(|before| !before.ends_with(|c: char| c.is_ascii_alphabetic()))
    })
}

fn singular_or_plural(text: &str, singular: &str) -> Vec<Range<usize>> {
    find_phrase(text, &[singular, "s"].concat())
        .chain(find_phrase(text, singular))
        .collect()
}

fn names_copilot(after_github: &str) -> bool {
    find_phrase(
        &after_github[..after_github.floor_char_boundary(12)],
        "copilot",
    )
    .next()
    .is_some_and(|found| found.start == 1)
}

/// Whether "GitHub" here is somewhere that things go to or come from, rather than part of a product's name.
fn is_place(prose: &str, github: &Range<usize>) -> bool {
    let before = prose[..github.start]
        .trim_end()
        .rsplit(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    let after = &prose[github.end..];
    let continues_name = after
        .strip_prefix(' ')
        .is_some_and(|next| next.starts_with(char::is_uppercase))
        || after.starts_with('-');
    ["to", "on", "from", "in", "into", "onto", "with"]
        .iter()
        .any(|word| before.eq_ignore_ascii_case(word))
        && !continues_name
        && !names_copilot(after)
}

/// Whether the word is part of a URL or a path.
fn is_in_address(prose: &str, word: &Range<usize>) -> bool {
    let token: String = prose[..word.start]
        .chars()
        .rev()
        .take(200)
        .take_while(|c| !c.is_whitespace())
        .collect();
    let has_suffix = prose[word.end..]
        .strip_prefix('.')
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    has_suffix
        || token.contains("//")
        || token.starts_with(['.', '@'])
        || (token.starts_with('/') && token.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms_in(prose: &str) -> Vec<String> {
        Vocabulary::new(&BTreeMap::new())
            .uses(prose)
            .into_iter()
            .map(|found| found.text)
            .collect()
    }

    #[test]
    fn the_longest_form_is_found_in_any_case_and_number() {
        assert_eq!(
            terms_in("Push to GitHub, open github Issues in GitHub Actions workflows"),
            ["GitHub", "github Issues", "GitHub Actions workflows"]
        );
    }

    #[test]
    fn names_addresses_and_ordinary_words_pass() {
        let text = "Runs in GitHub Copilot and on github-copilot. See https://github.com/x/CODEOWNERS, .github/CODEOWNERS or go to github.com. \
                    Open a pull request, an issue or a workflow, and get the gist.";
        assert_eq!(terms_in(text), [""; 0]);
    }
}
