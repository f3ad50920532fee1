//! A map of events to hooks, held to one host's grammar.

use super::host_file::{HostFile, with_unsafe_fixes, within};
use crate::{
    hosts::{Consequence, HookGrammar, Host, handlers_of},
    rules::{Finding, Fix},
    schema::{departures, opening, shown, slip_for},
    syntax::{
        json,
        yaml::{Node, Pair, Value},
    },
    text::{lists, nearest, phrasing::code_series},
};

#[derive(Clone, Copy)]
pub struct EventCheck<'a> {
    pub file: HostFile<'a>,
    pub grammar: &'static HookGrammar,
    /// What comes of a fault for which the host refuses all the hooks.
    pub refusal: Consequence,
    /// What comes of a malformed hook that may be a safeguard.
    pub broken_guard: Consequence,
    /// The grammars of all hosts that read the file. An event of any of them is in its place.
    pub all_readers: &'a [&'static HookGrammar],
}

impl<'a> EventCheck<'a> {
    /// For the hooks that a plugin's manifest, or a skill, holds in its own text.
    pub fn for_claude(file: HostFile<'a>, broken_guard: Consequence) -> Option<Self> {
        let grammar = Host::Claude.facts().parts.hooks.first()?.grammar?;
        Some(Self {
            file,
            grammar,
            refusal: broken_guard,
            broken_guard,
            all_readers: &[],
        })
    }

    pub fn is_guard(self, event: &str) -> bool {
        lists(self.grammar.guards, event)
    }

    pub fn check(self, events: &Node) -> Vec<Finding> {
        let mut findings = Vec::new();
        // JSON has no comments, so people write keys for them. Two hosts keep switches among the events.
        let switches = match self.file.host {
            Host::Gemini => "enabled disabled notifications",
            Host::Codex => "state",
            _ => "",
        };
        let is_event = |pair: &&Pair| {
            !pair.name().starts_with(['_', '$', '/']) && !lists(switches, pair.name())
        };
        for event in events.pairs().iter().filter(is_event) {
            let is_known_to =
                |grammar: &HookGrammar| grammar.events().any(|known| known == event.name());
            if is_known_to(self.grammar) {
                findings.extend(within(event.name(), self.check_event(event)));
            } else if !self.all_readers.iter().any(|grammar| is_known_to(grammar)) {
                findings.extend(self.unknown_event(event));
            }
        }
        findings
    }

    fn check_event(self, event: &Pair) -> Vec<Finding> {
        let (file, name) = (self.file, event.name());
        let consequence = |usual: Option<Consequence>| {
            if self.is_guard(name) {
                self.broken_guard
            } else {
                usual.unwrap_or(self.refusal)
            }
        };
        let Value::List(items) = &event.value.value else {
            let finding = Finding::new(
                file.source.at(event.key.span),
                format!("`{name}` is not a list"),
                "put its value between `[` and `]`",
            );
            return vec![finding.so(file.host, consequence(self.grammar.not_a_list))];
        };
        let malformed = consequence(self.grammar.malformed);
        let mut findings = Vec::new();
        for item in items {
            if item.get("hooks").is_some() {
                findings.extend(self.check_group(name, item, malformed));
            } else if self.grammar.takes_bare_handlers {
                findings.extend(file.report(malformed, (self.grammar.handler)(item)));
            } else {
                let message = format!("an item of `{name}` has no `hooks` list");
                let help = "write each item as `{ \"matcher\": …, \"hooks\": [ … ] }`, with the handlers in that list";
                let is_empty_group =
                    item.is_map() && self.grammar.group.iter().all(|key| !key.is_required);
                let consequence = if is_empty_group {
                    Consequence::Warns("never runs it")
                } else {
                    malformed
                };
                findings.push(
                    Finding::new(file.source.at(opening(item)), message, help)
                        .about("hooks")
                        .so(file.host, consequence),
                );
            }
        }
        findings
    }

    fn check_group(self, event: &str, group: &Node, malformed: Consequence) -> Vec<Finding> {
        let mut found = departures(group, self.grammar.group, "");
        for departure in &mut found {
            let mut bare = handlers_of(group)
                .iter()
                .filter(|handler| handler.as_str().is_some());
            if bare.any(|handler| handler.span == departure.span) {
                departure.help =
                    "write each hook as `{ \"type\": \"command\", \"command\": … }`".to_owned();
            }
        }
        let mut findings = self.file.report(malformed, found);
        for handler in handlers_of(group).iter().filter(|handler| handler.is_map()) {
            findings.extend(self.file.report(malformed, (self.grammar.handler)(handler)));
        }
        for (consequence, departure) in (self.grammar.idle_parts)(event, group) {
            findings.extend(self.file.report(consequence, [departure]));
        }
        if let Some(matcher) = group
            .value_of("matcher")
            .filter(|_| self.all_readers.len() <= 1)
        {
            let foreign = (self.grammar.foreign_matcher)(event, matcher);
            findings.extend(
                self.file
                    .report(Consequence::Warns("never runs the hook"), foreign),
            );
        }
        findings
    }

    fn unknown_event(self, event: &Pair) -> Option<Finding> {
        let (name, known) = (event.name(), self.grammar.events());
        let as_end = name.replace("Stop", "End");
        // `SessionStop` is spelt more like `SessionStart`, which is its opposite.
        let meant = if let Some(end) = known.clone().find(|known| *known == as_end) {
            Some(end)
        } else if self.grammar.has_no_other_event {
            event_meant_by(name, known.clone())
        } else {
            // The host could not be asked for its list, so an unknown name may be a newer event.
            Some(slip_for(name, known.clone())?)
        };
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                let mut usual: Vec<&str> = known
                    .filter(|known| {
                        lists(
                            "PreToolUse PostToolUse BeforeTool AfterTool SessionStart Stop",
                            known,
                        )
                    })
                    .collect();
                usual.sort_unstable();
                usual.dedup();
                format!("name one such as {}", code_series(usual, "or"))
            }
        };
        let place = self.file.source.at(event.key.span);
        let fix = meant.map(|meant| {
            let key = if event.key.is_plain() {
                meant.to_owned()
            } else {
                json::quote(meant)
            };
            Fix::replace(format!("write `{meant}`"), &place, key)
        });
        let finding = Finding::new(place, format!("`{}` is not an event", shown(name)), help);
        Some(
            finding
                .about(name)
                .fix(fix)
                .so(self.file.host, Consequence::Warns("never runs its hooks")),
        )
    }
}

/// The event that `typed` is a slip for. Events share their first words, so `PreCommit` is near `PreCompact` and no slip.
fn event_meant_by(
    typed: &str,
    known: impl Iterator<Item = &'static str> + Clone,
) -> Option<&'static str> {
    const LETTERS_PER_SLIP: usize = 7;
    const MAX_OTHER_ENDING: usize = 3;
    let folded = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let meant = nearest(typed, known.clone())?;
    let (typed, wanted) = (folded(typed), folded(meant));
    let is_misspelt =
        strsim::osa_distance(&typed, &wanted) <= (wanted.len() / LETTERS_PER_SLIP).clamp(1, 2);
    // `PostToolUseFailed` and `UserPromptSubmitted` part from an event only in their last letters.
    let shared = typed
        .bytes()
        .zip(wanted.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let has_ending =
        shared < typed.len() && typed.len().max(wanted.len()) - shared <= MAX_OTHER_ENDING;
    let is_only_completion = known
        .filter(|event| folded(event).starts_with(&typed))
        .all(|event| event == meant)
        && wanted.starts_with(&typed);
    (is_misspelt || has_ending || is_only_completion).then_some(meant)
}

/// The hooks that Claude Code finds in the text of a manifest or of a marketplace's entry.
pub fn check_inline(file: HostFile<'_>, definition: &Node) -> Vec<Finding> {
    let Some(check) = EventCheck::for_claude(file, Consequence::NO_PLUGIN) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for events in definition.inline_maps("hooks") {
        match events.get("hooks").filter(|wrapper| wrapper.value.is_map()) {
            Some(wrapper) => findings.push(needless_wrapper(check, events, wrapper)),
            None => findings.extend(check.check(events)),
        }
    }
    with_unsafe_fixes(findings)
}

fn needless_wrapper(check: EventCheck<'_>, outer: &Node, wrapper: &Pair) -> Finding {
    let source = check.file.source;
    let has_guard = wrapper
        .value
        .pairs()
        .iter()
        .any(|event| check.is_guard(event.name()));
    let consequence = if has_guard {
        check.broken_guard
    } else {
        Consequence::Warns("skips these hooks")
    };
    let fix = (outer.pairs().len() == 1).then(|| {
        Fix::replace(
            "remove the inner `hooks`",
            &source.at(outer.span),
            source.slice(wrapper.value.span),
        )
    });
    let help = "only a hooks file has that wrapper: put the events directly in the outer `hooks`";
    let finding = Finding::new(
        source.at(wrapper.key.span),
        "`hooks` holds a second `hooks`",
        help,
    );
    finding
        .about("hooks.hooks")
        .fix(fix)
        .so(check.file.host, consequence)
}
