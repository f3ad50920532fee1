//! A file that is judged for one host.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{
    catalog::plugin::DataFile,
    hosts::{Consequence, DataSyntax, Host},
    rules::{
        Change, Finding, Fix, metadata::stand_in::symlink_as_text, repair::values::quote_rejected,
    },
    schema::{Departure, opening, shown},
    source::{Encoding, SourceFile, Span},
    syntax::{
        json,
        yaml::{Node, YamlError},
    },
};

#[derive(Clone, Copy)]
pub struct HostFile<'a> {
    pub source: &'a Arc<SourceFile>,
    pub host: Host,
}

impl HostFile<'_> {
    /// A finding for each of `departures`, which the host meets with `consequence`.
    pub fn report(
        self,
        consequence: Consequence,
        departures: impl IntoIterator<Item = Departure>,
    ) -> Vec<Finding> {
        let finding =
            |departure| Finding::of_departure(self.source, departure).so(self.host, consequence);
        departures.into_iter().map(finding).collect()
    }

    pub fn invalid_yaml(self, error: &YamlError) -> Finding {
        let fix = quote_rejected(self.source, error);
        Finding::new(self.source.at(error.span), &error.message, &error.help).fix(fix)
    }

    /// The object that `data` holds, and what is wrong with the file as a whole. The host meets that with `unreadable`.
    pub fn object_in(
        self,
        data: &DataFile,
        syntax: DataSyntax,
        unreadable: Consequence,
    ) -> (Option<&Node>, Vec<Finding>) {
        let faults = self
            .wrong_encoding(syntax)
            .into_iter()
            .chain(self.no_object(data, syntax));
        let mut findings: Vec<Finding> = faults
            .map(|finding| finding.so(self.host, unreadable))
            .collect();
        for key in &data.overridden {
            let message = format!(
                "`{}` is given again below, and only the last counts",
                shown(&key.value)
            );
            findings.push(
                Finding::new(self.source.at(key.span), message, "merge the two")
                    .about(&key.value)
                    .minor(),
            );
        }
        (
            data.root.as_ref().ok().filter(|root| root.is_map()),
            findings,
        )
    }

    fn wrong_encoding(self, syntax: DataSyntax) -> Option<Finding> {
        let message = match self.source.encoding {
            Encoding::Utf8 => return None,
            Encoding::Utf8Bom if syntax.takes_byte_order_mark() => return None,
            Encoding::Utf8Bom => "the file starts with a byte order mark",
            _ => "the file is not UTF-8",
        };
        let fix = Fix::new(
            "save as UTF-8",
            [Change::ToUtf8 {
                path: self.source.path.clone(),
            }],
        );
        let finding = Finding::new(
            self.source.at(Span::empty(0)),
            message,
            "save it as UTF-8 without a mark",
        );
        Some(finding.about("encoding").fix(fix))
    }

    fn no_object(self, data: &DataFile, syntax: DataSyntax) -> Option<Finding> {
        let error = match &data.root {
            Ok(root) if root.is_map() => return None,
            Ok(root) => {
                let message = format!("the file holds {}, not an object", root.describe());
                return Some(Finding::new(
                    self.source.at(opening(root)),
                    message,
                    "write one object, between `{` and `}`",
                ));
            }
            Err(error) => error,
        };
        if let Some(finding) = symlink_as_text(self.source) {
            return Some(finding);
        }
        let (language, help) = match syntax {
            DataSyntax::Toml => ("TOML", "correct it here"),
            DataSyntax::Jsonc => ("JSON", "correct it here"),
            DataSyntax::CommentedJson => ("JSON", "write JSON with no trailing commas"),
            _ => (
                "JSON",
                "write strict JSON, with no comments or trailing commas",
            ),
        };
        let finding = Finding::new(
            self.source.at(error.span),
            format!("the file is not valid {language} ({})", error.value),
            help,
        );
        Some(if error.value == json::TRAILING_COMMA {
            finding.replacing("remove the comma", "")
        } else {
            finding
        })
    }
}

/// `findings` with `scope`, such as an event or a plugin's name, before each subject.
pub fn within(scope: &str, findings: Vec<Finding>) -> impl Iterator<Item = Finding> {
    findings.into_iter().map(move |finding| {
        let subject = format!("{scope}: {}", finding.subject);
        finding.about(subject)
    })
}

/// `findings` with each fix marked as unsafe. To mend a hook or a server is to have a program start that did not before.
pub fn with_unsafe_fixes(mut findings: Vec<Finding>) -> Vec<Finding> {
    for fix in findings
        .iter_mut()
        .filter_map(|finding| finding.fix.as_mut())
    {
        fix.is_safe = false;
    }
    findings
}

/// One finding for a fault that several hosts share: an error, or else the first.
pub fn once_each(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.is_minor);
    let mut seen = FxHashSet::default();
    findings.retain(|finding| seen.insert((finding.place.span.start, finding.subject.clone())));
    findings
}
