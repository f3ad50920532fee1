use serde_json::Value;

use super::helpers::{examples::wording_of_bad_example, wording::wording};
use crate::support::{Project, repository};

const CALLER: &str = "bakery/skills/bake-day/SKILL.md";
const HIDDEN: &str = "warning unknown-name bakery/commands/loaf-timing.md:1";

/// The project that Claude Code was asked about, with one more skill. Its body is on line 6.
fn calling(body: &str) -> Project {
    calling_from(CALLER, body)
}

fn calling_from(caller: &str, body: &str) -> Project {
    let project = Project::fixture("names/project");
    let head = "---\nname: bake-day\ndescription: Plans a day of baking. Use when asked for a plan.\n---\n\n";
    project.write(caller, format!("{head}{body}\n"));
    project
}

fn probes() -> impl Iterator<Item = Value> {
    let table = std::fs::read_to_string(repository().join("fixtures/names/calls.jsonl")).unwrap();
    let probes: Vec<Value> = table
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    probes.into_iter()
}

/// Without those of the second plugin, which is there for its commands' places alone.
fn unknown_names(project: &Project) -> Vec<String> {
    let mut findings = project.findings(&[]);
    findings.retain(|finding| finding.contains(" unknown-name ") && !finding.contains(" dairy/"));
    findings
}

#[test]
fn a_call_is_reported_exactly_where_claude_code_refuses_it() {
    for probe in probes() {
        let name = probe["name"].as_str().unwrap();
        let body = match probe["kind"].as_str().unwrap() {
            "agent" => format!("Start an agent with `subagent_type: \"{name}\"`."),
            "skill" => format!("Invoke the `{name}` skill."),
            _ => format!("Call `{name}`."),
        };
        // The one skill that a command hides is reported at that command, whoever calls it.
        let mut expected = vec![HIDDEN.to_owned()];
        let caller = if probe["from"] == "project" {
            ".claude/skills/bake-day/SKILL.md"
        } else {
            CALLER
        };
        if probe["outcome"] == "refused" {
            expected.push(format!("warning unknown-name {caller}:6"));
        }
        expected.sort();
        assert_eq!(
            unknown_names(&calling_from(caller, &body)),
            expected,
            "{probe}"
        );
    }
}

#[test]
fn a_name_passes_where_the_model_is_not_to_use_it_or_it_may_be_anothers() {
    for body in [
        "Ask the user to run the `order-flour` skill.",
        "Never invoke the `order-flour` skill.",
        "See the `order-flour` skill for prices.",
        "Use `subagent_type: \"my-reviewer\"`, or `subagent_type: \"garden:weeder\"`.",
        "Do not write `subagent_type: \"recipe-checker\"`.",
        "Call `mcp__plugin_bakery_mill__grind`, or `mcp__mill__grind` where it was added by hand.",
        "Call `mcp__github__get_issue`.",
    ] {
        assert_eq!(unknown_names(&calling(body)), [HIDDEN], "{body}");
    }
}

#[test]
fn each_fault_has_its_wording_and_a_handoff_is_mended() {
    const PLANNER: &str = ".github/agents/planner.agent.md";
    let project = calling(
        "```\nTask(subagent_type=\"recipe-checker\")\nTask(subagent_type=\"bakery:nobody\")\n```\n\n\
         Call `mcp__mill__grind`, then Skill(order-flour).",
    );
    let handoff = |agent| format!("  - {{ label: To {agent}, agent: {agent}, prompt: Go on. }}\n");
    let handoffs = ["shopping", "Grocery Clerk", "agent", "planner", "nobody"].map(handoff);
    project
        .write(
            ".github/agents/shopping.agent.md",
            "---\nname: Grocery Clerk\ndescription: Shops.\n---\nShop.\n",
        )
        .write(
            PLANNER,
            format!(
                "---\ndescription: Plans.\nhandoffs:\n{}---\nPlan.\n",
                handoffs.concat()
            ),
        );
    insta::assert_snapshot!(wording(&project, "unknown-name"));
    project.run(&["validate", "--fix"]);
    assert!(
        project
            .read(PLANNER)
            .contains("To shopping, agent: \"Grocery Clerk\",")
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("unknown-name"));
}

#[test]
fn a_wrapper_of_the_plugin_for_another_host_hides_none_of_its_agents() {
    let project = calling("```\nTask(subagent_type=\"bakery:recipe-checker\")\n```");
    let before = project.findings(&[]);
    project.write(
        "a-wrapper/bakery/.codex-plugin/plugin.json",
        r#"{"name": "bakery"}"#,
    );
    let is_new = |found: &String| found.contains("unknown-name") && !before.contains(found);
    assert!(!project.findings(&[]).iter().any(is_new));
}

#[test]
fn a_server_that_only_copilot_reads_has_no_name_in_claude_code() {
    let project = calling("Call `mcp__scale__weigh`.");
    let manifest = r#"{"name": "bakery", "mcpServers": {"scale": {"command": "scale"}}}"#;
    project.write("bakery/plugin.json", manifest);
    let found = unknown_names(&project);
    assert!(found.iter().all(|line| !line.contains(CALLER)), "{found:?}");
    project.write("bakery/.claude-plugin/plugin.json", manifest);
    assert!(
        unknown_names(&project)
            .iter()
            .any(|line| line.contains(CALLER))
    );
}

#[test]
fn a_skill_that_stands_in_for_its_command_may_be_hidden() {
    let project = calling("Bake.");
    project.append(
        "bakery/skills/loaf-timing/SKILL.md",
        "Follow `../../commands/loaf-timing.md`.\n",
    );
    assert_eq!(unknown_names(&project), [""; 0]);
}

#[test]
fn a_command_may_hide_its_twin_for_another_host() {
    let project = super::helpers::first_run::plugin_with("Look it up.");
    project.write("commands/tides.md", "Look it up.\n");
    super::helpers::first_run::assert_reported(&project, "unknown-name");
    project.write(".codex-plugin/plugin.json", r#"{"name": "coast"}"#);
    super::helpers::first_run::assert_pedantic(&project, "unknown-name");
    let steps = "Look it up.\n".repeat(30);
    project.write(
        "commands/tides.md",
        format!("{steps}Use the skill `moon`.\n"),
    );
    super::helpers::first_run::assert_pedantic(&project, "unknown-name");
    for call in [
        &format!("{steps}Use the skill `tides`.\n"),
        "Follow the skill.\n",
    ] {
        project.write("commands/tides.md", call);
        super::helpers::first_run::assert_reported(&project, "unknown-name");
    }
}

#[test]
fn a_page_for_another_host_has_that_hosts_names() {
    let in_page = |name: &str| {
        let project = calling("Bake it.");
        let page = CALLER.replace("SKILL.md", &format!("references/{name}.md"));
        project.write(&page, "Use `subagent_type: \"recipe-checker\"`.\n");
        unknown_names(&project).len()
    };
    assert_eq!((in_page("opencode"), in_page("claude")), (1, 2));
}

#[test]
fn a_subagent_is_not_told_to_ask_the_user() {
    const AGENT: &str = ".claude/agents/scout.md";
    const FORKED: &str = ".claude/skills/scout/SKILL.md";
    let with = |path: &str, keys: &str, body: &str| {
        let project = Project::empty();
        project.write(
            path,
            format!("---\nname: scout\ndescription: Looks around.\n{keys}\n---\n{body}\n"),
        );
        project
    };
    let order = "If the goal is unclear, use the `AskUserQuestion` tool.";
    for (path, keys) in [(AGENT, "tools: AskUserQuestion"), (FORKED, "context: fork")] {
        let expected = [format!("warning unknown-name {path}:6")];
        assert_eq!(with(path, keys, order).findings(&[]), expected);
    }
    for project in [
        with(FORKED, "", order),
        with(".opencode/agents/scout.md", "", order),
        with(AGENT, "", "Never use AskUserQuestion."),
        with(
            AGENT,
            "",
            &format!("{order}\n\nWhen spawned you cannot ask, so return the question."),
        ),
        with(AGENT, "", "The caller confirms it via AskUserQuestion."),
        with(
            AGENT,
            "",
            &format!("{order}\nIf AskUserQuestion is not available, say so."),
        ),
        with(
            AGENT,
            "",
            &format!("Start this with `claude --agent scout`.\n\n{order}"),
        ),
    ] {
        assert_eq!(project.findings(&[]), [""; 0]);
    }
    let leading = with(AGENT, "", order);
    leading.write(".claude/settings.json", r#"{"agent": "scout"}"#);
    assert_eq!(leading.findings(&[]), [""; 0]);
}

#[test]
fn a_projects_command_may_copy_or_lead_to_the_skill_that_hides_it() {
    let steps: String = (1..13).map(|n| format!("{n}. Knead.\n")).collect();
    for (of_skill, of_command, count) in [
        ("Bake.", "", 1),
        (&*steps, "", 0),
        ("Bake.", "Use the bake skill.", 0),
    ] {
        let project = Project::empty();
        project
            .write(
                ".claude/skills/bake/SKILL.md",
                format!("---\nname: bake\ndescription: Bakes.\n---\n{of_skill}"),
            )
            .write(".claude/commands/bake.md", format!("{of_command}\n{steps}"));
        assert_eq!(project.findings(&[]).len(), count, "{of_command}");
    }
}

#[test]
fn a_call_is_known_in_each_of_its_usual_forms() {
    for (body, count) in [
        ("Then call `Skill(skill: \"bakery:order-flour\")`.", 2),
        ("```\nSkill('order-flour')\n```", 2),
        ("Use the Skill tool to invoke `bakery:order-flour`.", 2),
        ("Use the `Skill` tool with `skill: \"order-flour\"`.", 2),
        ("Invoke the order-flour skill.", 2),
        (
            "Start an agent with `subagent_type` set to `recipe-checker`.",
            2,
        ),
        ("See the order-flour skill.", 1),
        ("Only a baker can invoke the order-flour skill.", 1),
        ("Stop with `Run the order-flour skill first.`", 1),
        ("It prints \"done by Skill('order-flour')\".", 1),
        ("Never use the Skill tool to run `order-flour`.", 1),
    ] {
        assert_eq!(unknown_names(&calling(body)).len(), count, "{body}");
    }
}

#[test]
fn an_agent_whose_name_only_starts_alike_may_be_the_users_own() {
    let project = Project::fixture("names/project");
    let keys = "name: errand\ndescription: Runs an errand.\ncontext: fork\nagent: shopper-deluxe";
    project.write(
        ".claude/skills/errand/SKILL.md",
        format!("---\n{keys}\n---\nGo.\n"),
    );
    assert_eq!(unknown_names(&project), [HIDDEN]);
}

#[test]
fn words_that_we_cannot_read_may_rule_out_asking() {
    let project = Project::empty();
    for (rest, expected) in [("to confirm.", 1), ("は使わないこと。", 0)] {
        project.write(
            ".claude/agents/a.md",
            format!("---\nname: a\ndescription: d\n---\nUse AskUserQuestion {rest}\n"),
        );
        assert_eq!(project.findings(&[]).len(), expected, "{rest}");
    }
}

#[test]
fn a_skill_that_is_called_as_an_agent_is_named_as_one() {
    let said = wording(
        &calling("Start it with `subagent_type: bakery:bake-day`."),
        "unknown-name",
    );
    assert!(said.contains("that is a skill's name"), "{said}");
}

#[test]
fn another_may_ask_the_agents_questions() {
    let project = Project::empty();
    for (line, expected) in [
        ("Show them", 1),
        ("List questions (the conductor shows them", 0),
    ] {
        project.write(
            ".claude/agents/a.md",
            format!("---\nname: a\ndescription: d\n---\n{line} via AskUserQuestion).\n"),
        );
        assert_eq!(project.findings(&[]).len(), expected, "{line}");
    }
}

#[test]
fn a_call_may_stand_in_a_sentence() {
    let plain = |name: &str| super::helpers::hosts::plain(name);
    for (body, expected) in [
        ("Start an agent with subagent_type: log-checker.", 1),
        ("Start an agent with subagent_type: coast:log-checker.", 0),
        ("Invoke `coast:order-rope` with the Skill tool.", 1),
        ("Then run `/order-rope` via the `Skill` tool.", 1),
        ("Start one with subagent_type\n`log-checker` and wait.", 1),
        ("Start one with `subagent_type:\n\"log-checker\"`.", 1),
        (
            "Do not check it yourself: call Agent with subagent_type: log-checker.",
            1,
        ),
        (
            "Instead of ordering it yourself, invoke the `order-rope` skill.",
            1,
        ),
        ("Do not ever do this: invoke the `order-rope` skill.", 0),
        (
            "Do not order it yourself: never invoke the `order-rope` skill.",
            0,
        ),
        ("Delegate to the `order-rope` skill.", 1),
        ("Then hand off to the order-rope skill.", 1),
        ("Refer to the `order-rope` skill.", 0),
        ("Users hand off to the `order-rope` skill.", 0),
        ("Never invoke `order-rope` with the Skill tool.", 0),
    ] {
        let project = super::helpers::first_run::plugin_with(body);
        let manual = plain("order-rope").replacen("\n", "\ndisable-model-invocation: true\n", 1);
        project
            .write("agents/log-checker.md", plain("log-checker"))
            .write("skills/order-rope/SKILL.md", manual);
        assert_eq!(unknown_names(&project).len(), expected, "{body}");
    }
}

#[test]
fn a_hooks_matcher_needs_the_full_name_of_the_plugins_server() {
    for (matcher, expected) in [
        ("mcp__charts__.*", 1),
        ("mcp__plugin_coast_charts__.*", 0),
        ("mcp__charts__.*|mcp__plugin_.*", 0),
        ("mcp__charts__draw|mcp__.*charts__draw", 0),
        ("mcp__other__.*", 0),
    ] {
        let group = serde_json::json!({"matcher": matcher, "hooks": [{"type": "command", "command": "date"}]});
        let project = super::helpers::first_run::plugin_with("Read.");
        project
            .write(
                ".mcp.json",
                r#"{"mcpServers": {"charts": {"command": "charts"}}}"#,
            )
            .write(
                "hooks/hooks.json",
                serde_json::json!({"hooks": {"PreToolUse": [group]}}).to_string(),
            );
        assert_eq!(unknown_names(&project).len(), expected, "{matcher}");
    }
}

#[test]
fn a_command_hides_a_skill_exactly_where_claude_code_answers_with_it() {
    let report = Project::fixture("names/project").run(&["validate", "--format", "concise"]);
    for probe in probes().filter(|probe| probe["kind"] == "skill") {
        let claim = format!("are both `{}`", probe["name"].as_str().unwrap());
        assert_eq!(
            report.stdout.contains(&claim),
            probe["outcome"] == "command",
            "{probe}"
        );
    }
}

#[test]
fn a_skill_that_is_called_as_in_codex_is_its_commands_twin() {
    use super::helpers::first_run::{assert_pedantic, assert_reported, plugin_with};
    let with = |body: &str| {
        let project = plugin_with(body);
        project.write("commands/tides.md", "Give the time of high water.\n");
        project
    };
    assert_reported(&with("Give the time."), "unknown-name");
    assert_pedantic(&with("Type `$tides` for the time."), "unknown-name");
    assert_pedantic(
        with("Give the time.").write(".codex/INSTALL.md", "Link it.\n"),
        "unknown-name",
    );
}
