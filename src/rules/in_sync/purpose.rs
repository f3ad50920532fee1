//! Whether the README and the prompt file state the purpose that the description does.

use rustc_hash::FxHashSet;

use super::SYNC_HELP;
use crate::{
    catalog::{Catalog, Page, Skill},
    config::Closeness,
    rules::{Finding, Fix, repair},
    source::Spanned,
    sync::compare::{
        passage::fault,
        purpose::{Statement, edited, other_subject, statements},
        verbatim::is_verbatim,
    },
    syntax::markdown::Markdown,
    text::{
        first_sentence,
        phrasing::{clip, code_series, on_one_line},
        plain_words, secrets,
    },
};

pub fn check(skill: &Skill, definition: &Page, catalog: &Catalog) -> Vec<Finding> {
    let Some(description) = skill.description() else {
        return Vec::new();
    };
    let check = PurposeCheck {
        skill,
        definition,
        catalog,
        description,
        sentence: first_sentence(&description.value),
        is_exact: catalog.config.settings.purpose_sync == Closeness::Exact,
    };
    let findings = statements(skill).filter_map(|statement| check.of(&statement));
    findings
        .map(|finding| finding.about("description"))
        .collect()
}

const RELATED: &str = "the skill's description";

struct PurposeCheck<'a> {
    skill: &'a Skill,
    definition: &'a Page,
    catalog: &'a Catalog,
    description: &'a Spanned,
    /// The description's first.
    sentence: &'a str,
    is_exact: bool,
}

impl PurposeCheck<'_> {
    fn of(&self, statement: &Statement<'_>) -> Option<Finding> {
        let Statement { page, title, .. } = *statement;
        let Some(purpose) = statement
            .purpose
            .as_ref()
            .filter(|purpose| !purpose.value.trim().is_empty())
        else {
            let missing = || Finding::new(page.top(), format!("{title} is missing"), self.help());
            return self
                .is_exact
                .then(|| self.against_whole(missing(), statement));
        };
        if purpose.value == self.sentence || purpose.value == self.description.value {
            return None;
        }
        // The message quotes single words, and a credential must not be one of them.
        let (text, sentence) = (secrets::mask(&purpose.value), secrets::mask(self.sentence));
        let is_repeated = repeats(&text, &sentence);
        let is_inexact = self.is_exact && !is_repeated;
        let other = (!is_repeated)
            .then(|| other_subject(self.skill, self.definition, self.catalog, &text, &sentence))
            .flatten();
        if other.is_none()
            && let Some(finding) = self.edited_copy(statement, purpose, is_inexact)
        {
            return Some(finding);
        }
        let (fault, help) = if is_inexact {
            (inexact(&text, &sentence), self.help())
        } else {
            (other?, format!("{}, or {SYNC_HELP}", self.help()))
        };
        let finding = Finding::new(page.at(purpose.span), format!("{title} {fault}"), help);
        Some(self.against_whole(finding, statement))
    }

    fn edited_copy(
        &self,
        statement: &Statement<'_>,
        purpose: &Spanned,
        is_inexact: bool,
    ) -> Option<Finding> {
        let is_verbatim = |truth: &str, copy: &str| {
            is_verbatim(truth, copy, self.skill, &self.catalog.config.settings)
        };
        let (drift, truth, copy) = edited(
            self.definition,
            self.description,
            statement.page,
            purpose,
            is_verbatim,
        )?;
        let message = format!(
            "{} {}",
            statement.title,
            fault(&drift, &truth, &copy, "SKILL.md")
        );
        // The fix writes the first sentence only.
        let fix = (truth.wording.text() == self.sentence).then(|| self.fix(statement));
        let finding = Finding::new(copy.place_of(&drift.copy), message, SYNC_HELP)
            .related(truth.place_of(&drift.truth), RELATED)
            .fix(fix.flatten());
        Some(if drift.is_certain || is_inexact {
            finding
        } else {
            finding.minor()
        })
    }

    fn against_whole(&self, finding: Finding, statement: &Statement<'_>) -> Finding {
        finding
            .related(self.definition.at(self.description.span), RELATED)
            .fix(self.fix(statement))
    }

    fn help(&self) -> String {
        format!("write \"{}\"", clip(&on_one_line(self.sentence), 200))
    }

    fn fix(&self, statement: &Statement<'_>) -> Option<Fix> {
        repair::prose::purpose(self.skill, statement.side, &self.catalog.config.settings)
    }
}

/// Whether `purpose` holds `sentence` word for word. Markup in the sentence is gone from a rendered README.
fn repeats(purpose: &str, sentence: &str) -> bool {
    let purpose = format!(" {} ", plain_words(purpose));
    let holds = |sentence: &str| match plain_words(sentence) {
        words if words.is_empty() => true,
        words => purpose.contains(&format!(" {words} ")),
    };
    holds(sentence) || holds(&Markdown::render_plain(sentence))
}

fn inexact(purpose: &str, sentence: &str) -> String {
    let (has, wanted) = (plain_words(purpose), plain_words(sentence));
    let has: FxHashSet<&str> = has.split(' ').collect();
    let lacking: Vec<&str> = wanted
        .split(' ')
        .filter(|word| !has.contains(word))
        .take(6)
        .collect();
    let detail = if lacking.is_empty() {
        "its words are in another order, or broken up".to_owned()
    } else {
        format!("it lacks {}", code_series(lacking, "and"))
    };
    format!("does not repeat the description's first sentence: {detail}")
}
