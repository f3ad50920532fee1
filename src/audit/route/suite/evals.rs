//! The trigger tests of other tools: skill-creator, dotnet/skills, waza and Vally.

use anyhow::{Result, anyhow};

use super::{Expected, Names, Suite};
use crate::{
    source::{SourceFile, Span, paths},
    syntax::{
        json,
        yaml::{self, Node},
    },
};

/// False if the file is in none of the formats.
pub fn read(file: &SourceFile, names: &Names<'_>, suite: &mut Suite) -> Result<bool> {
    let Some(root) = parse(file)? else {
        return Ok(false);
    };
    let list = |key: &str| root.value_of(key).map(Node::items);
    let mut reader = EvalReader { file, names, suite };
    if root
        .items()
        .iter()
        .any(|item| item.get("should_trigger").is_some())
    {
        reader.of_one_skill(
            None,
            root.items()
                .iter()
                .map(|item| (item, "query", truth(item, "should_trigger"))),
        );
    } else if let Some(scenarios) = list("scenarios") {
        let expects = |item: &Node| {
            item.get("expect_activation")
                .map_or(Some(true), |_| truth(item, "expect_activation"))
        };
        reader.of_one_skill(
            None,
            scenarios.iter().map(|item| (item, "prompt", expects(item))),
        );
    } else if let Some(stimuli) = list("stimuli") {
        stimuli
            .iter()
            .for_each(|stimulus| reader.stimulus(stimulus));
    } else if list("should_trigger_prompts")
        .or(list("should_not_trigger_prompts"))
        .is_some()
    {
        let of_list = |key: &str, should: bool| {
            list(key)
                .into_iter()
                .flatten()
                .map(move |item| (item, "prompt", Some(should)))
        };
        let items = of_list("should_trigger_prompts", true)
            .chain(of_list("should_not_trigger_prompts", false));
        reader.of_one_skill(root.value_of("skill").and_then(Node::text), items);
    } else if list("evals").is_some() {
        reader.suite.skip(
            &file.path,
            None,
            "it tests a skill's output, not its triggering",
        );
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn parse(file: &SourceFile) -> Result<Option<Node>> {
    let parsed = if file
        .path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    {
        json::parse(&file.text)
            .map(Some)
            .map_err(|error| (error.span, error.value))
    } else {
        let parsed = yaml::parse(&file.text, Span::sized(0, file.text.len()));
        parsed
            .map(|parsed| parsed.root)
            .map_err(|error| (error.span, error.message))
    };
    parsed.map_err(|(span, fault)| {
        anyhow!(
            "{}:{}: {fault}",
            paths::display(&file.path),
            file.line_of(span.start)
        )
    })
}

fn truth(item: &Node, key: &str) -> Option<bool> {
    item.value_of(key)?.text()?.to_lowercase().parse().ok()
}

struct EvalReader<'a, 'c> {
    file: &'a SourceFile,
    names: &'a Names<'c>,
    suite: &'a mut Suite,
}

impl EvalReader<'_, '_> {
    /// Each item comes with the key of its request, and whether the skill should be chosen.
    fn of_one_skill<'n>(
        &mut self,
        name: Option<&str>,
        items: impl Iterator<Item = (&'n Node, &'static str, Option<bool>)>,
    ) {
        let unnamed = || {
            "it names no skill, and its folder is named for none; give one with `--catalog`"
                .to_owned()
        };
        let skills = match name.map_or_else(
            || self.names.around(&self.file.path).ok_or_else(unnamed),
            |name| self.names.find(name),
        ) {
            Ok(skills) => skills,
            Err(reason) => return self.suite.skip(&self.file.path, None, &reason),
        };
        for (item, key, should) in items {
            match should {
                Some(should) => self.add(
                    item,
                    item.value_of(key).or(Some(item)),
                    should,
                    Ok(skills.clone()),
                ),
                None => self.skip(
                    item,
                    "it does not say, as `true` or `false`, whether the skill should be chosen",
                ),
            }
        }
    }

    /// Of a conversation, only the first turn is a request that stands alone.
    fn stimulus(&mut self, stimulus: &Node) {
        let request = stimulus
            .value_of("prompt")
            .or_else(|| stimulus.value_of("turns")?.items().first());
        let graders = stimulus
            .value_of("graders")
            .into_iter()
            .flat_map(Node::items);
        let invocations = graders.filter(|grader| {
            grader.value_of("type").and_then(Node::text) == Some("skill-invocation")
        });
        let named = |key: &'static str| {
            let lists = invocations
                .clone()
                .filter_map(move |grader| grader.value_of("config")?.value_of(key));
            lists
                .flat_map(Node::items)
                .filter_map(Node::text)
                .map(|name| self.names.find(name))
                .collect::<Vec<_>>()
        };
        let (required, disallowed) = (named("required"), named("disallowed"));
        if required.is_empty() && disallowed.is_empty() {
            return self.skip(stimulus, "it has no `skill-invocation` grader");
        }
        // Skills that are all required run one after another, so any of them may be the first.
        if !required.is_empty() {
            self.add(
                stimulus,
                request,
                true,
                required
                    .into_iter()
                    .collect::<Result<Vec<_>, _>>()
                    .map(|all| all.concat()),
            );
        }
        disallowed
            .into_iter()
            .for_each(|skills| self.add(stimulus, request, false, skills));
    }

    fn add(
        &mut self,
        item: &Node,
        request: Option<&Node>,
        should: bool,
        skills: Result<Vec<usize>, String>,
    ) {
        let expected = if should {
            Expected::Chosen
        } else {
            Expected::NotChosen
        };
        match (
            request
                .and_then(Node::text)
                .filter(|query| !query.trim().is_empty()),
            skills,
        ) {
            (Some(query), Ok(skills)) => self.suite.test(
                self.file,
                self.file.line_of(item.span.start),
                query,
                expected,
                skills,
            ),
            (None, _) => self.skip(item, "it has no request"),
            (_, Err(reason)) => self.skip(item, &reason),
        }
    }

    fn skip(&mut self, item: &Node, reason: &str) {
        self.suite.skip(
            &self.file.path,
            Some(self.file.line_of(item.span.start)),
            reason,
        );
    }
}
