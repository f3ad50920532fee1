use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    tides::{NOTES, assert_each_is_clean, with_body},
    wording::wording,
};
use crate::support::{Project, SKILL};

#[test]
fn a_link_from_the_skills_root_is_mended_and_other_dead_ones_are_warnings() {
    let project = with_body("See [the notes](references/notes.md).");
    project
        .write(
            NOTES,
            "[Ports](references/ports.md#north)\n\n[Gone](gone.md) [Top](#no-such)\n",
        )
        .write("skills/tides/references/ports.md", "# North\n");
    project.write("prompts/tide.prompt.md", "Follow [this](nowhere.md).\n");
    project.succeed("validate --fix");
    assert_eq!(
        project.read(NOTES),
        "[Ports](ports.md#north)\n\n[Gone](gone.md) [Top](#no-such)\n"
    );
    assert_eq!(
        project.findings(&[]),
        [
            "warning broken-link prompts/tide.prompt.md:1".to_owned(),
            format!("warning broken-link {NOTES}:3")
        ]
    );
}

#[test]
fn a_link_in_a_surplus_cell_counts() {
    let project = with_body("| Port |\n|---|\n| North | [chart](north.md) | [moon](SKILL.md) |");
    insta::assert_snapshot!(wording(&project, "broken-link"));
}

#[test]
fn a_dead_link_passes_where_nobody_is_sent_along_it() {
    assert_each_is_clean(&[
        "<example>\n\nSee [the guide](docs/guide.md).\n\n</example>",
        "Example answer:\n\n> See [the guide](docs/guide.md).",
        "## Changelog\n\n- Dropped [the table](old/table.md).",
    ]);
    let project = with_body("");
    for file in [
        "CHANGELOG.md",
        "references/report-template.md",
        "references/guide.md",
    ] {
        project.write(
            &format!("skills/tides/{file}"),
            "[The table](old/table.md)\n",
        );
    }
    assert_eq!(
        project.findings(&[]),
        ["warning broken-link skills/tides/references/guide.md:1"]
    );
}

#[test]
fn links_are_followed_in_every_spelling() {
    let link = "[the style notes](references/style.md)";
    for fine in [
        "[a](./references/style.md#style \"t\")",
        "[a](references/)",
        "[a](references/%73tyle.md?raw=1)",
        "[a](URL)",
        "[a](#steps)",
    ] {
        assert_edit_is_clean(SKILL, link, fine);
    }
    for broken in [
        "![a](logo.png)",
        "[a](References/style.md)",
        "<img src=\"logo.png\">",
        "[a](references\\style.md)",
    ] {
        assert_edit_gives(SKILL, link, broken, &[("error broken-link", 25)]);
    }
    assert_edit_gives(
        SKILL,
        link,
        "[a](references/style.md#tone)",
        &[("warning broken-link", 25)],
    );
    assert_edit_is_clean("README.md", "Two", "[Report a bug](../../issues/new). Two");
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("broken-link"));
}

#[test]
fn a_skill_about_skills_may_link_into_the_folders_of_made_up_ones() {
    const SAMPLE: &str = "```yaml\n---\nname: pdf\ndescription: Fills forms.\n---\n```";
    for (body, target, count) in [
        (SAMPLE, "references/forms.md", 0),
        (SAMPLE, "forms.md", 1),
        ("Look up tides.", "references/forms.md", 1),
    ] {
        let project = with_body(body);
        project.write(NOTES, format!("See [the forms]({target}).\n"));
        assert_eq!(project.findings(&[]).len(), count, "{body} {target}");
    }
}

#[test]
fn a_link_that_the_model_is_to_write_passes() {
    assert_each_is_clean(&[
        "Cite the page: \"Based on [its title](pages/harbour.md).\"",
        "## `index.md`\n\n- [Harbours](harbours.md)",
    ]);
    let sample = "```markdown\n```sh\nls\n```\nSee [the guide](guide.md).\n```\n```\n";
    let findings = with_body(&format!("{sample}\nSee [the notes](notes.md).")).findings(&[]);
    let links = findings
        .iter()
        .filter(|found| found.contains("broken-link"));
    assert_eq!(
        Vec::from_iter(links),
        ["error broken-link skills/tides/SKILL.md:14"]
    );
}

#[test]
fn what_is_left_of_another_site_or_is_in_an_unmentioned_page_is_pedantic() {
    let with_link = |body: &str, target: &str| {
        let project = plugin_with(body);
        project.write(NOTES, format!("See [there]({target}).\n"));
        project
    };
    let order = "See `references/notes.md`.";
    for target in ["img/chart.png", "guides/setup", "../../../docs/setup.md"] {
        assert_pedantic(&with_link(order, target), "broken-link");
    }
    assert_reported(&with_link(order, "setup.md"), "broken-link");
    assert_pedantic(&with_link("Look it up.", "setup.md"), "broken-link");
}

#[test]
fn a_link_in_a_sample_that_closes_early_may_differ_in_case() {
    let sample = "```markdown\n```sh\nls\n```\n\nSee [the notes](references/NOTES.md).\n```";
    let project = super::helpers::tides::with_body(sample);
    project.write("skills/tides/references/notes.md", "# Notes\n");
    assert!(!project.findings(&[]).concat().contains("broken-link"));
}

#[test]
fn a_gap_and_a_sample_that_lost_its_opening_fence_are_no_dead_links() {
    assert_each_is_clean(&["# Plan [PLAN-ID]\n\nSee [the spec](specs/PLAN-ID.md)."]);
    assert_reported(
        &plugin_with("See [PLAN-ID](specs/PLAN-ID.md)."),
        "broken-link",
    );
    let with_leftover = with_body("See [the rules](RULES.md).\n```\n\nmore");
    assert_eq!(wording(&with_leftover, "broken-link"), "");
    assert_reported(
        &plugin_with("See [the rules](RULES.md).\n```\nls\n```"),
        "broken-link",
    );
}

#[test]
fn a_link_that_starts_in_the_wrong_folder_is_given_the_right_one() {
    for written in [
        "docs/ports.md",
        "../docs/ports.md",
        "../../../docs/ports.md",
    ] {
        let project = with_body(&format!("Read [the ports]({written})."));
        let said = wording(project.write("docs/ports.md", "# Ports\n"), "broken-link");
        assert!(
            said.contains("did you mean `../../docs/ports.md`?"),
            "{said}"
        );
    }
}

#[test]
fn a_bundled_pages_link_from_the_skills_folder_is_pedantic() {
    let project = plugin_with("Read `references/notes.md`.");
    project.write(NOTES, "See [the notes](references/notes.md).\n");
    assert_pedantic(&project, "broken-link");
}

#[test]
fn a_link_with_one_level_too_few_is_led_to_the_root() {
    let project = with_body("Read [the plan](../PLAN.md).");
    project.write("PLAN.md", "# Plan\n");
    let said = wording(&project, "broken-link");
    assert!(said.contains("did you mean `../../PLAN.md`?"), "{said}");
}

#[test]
fn a_route_or_an_anchor_in_a_reference_page_is_pedantic() {
    for link in ["[Ports](port)", "[Ports](ports.md#dover)"] {
        let project = plugin_with("Read `references/notes.md`.");
        project
            .write(NOTES, link)
            .write("skills/tides/references/ports.md", "# Ports\n");
        assert_pedantic(&project, "broken-link");
    }
}

#[test]
fn a_file_that_moved_with_its_folder_is_found() {
    let project = crate::support::Project::empty();
    let text = super::helpers::hosts::plain("css") + "Read [it](../../../ui/row/NOTES.md).\n";
    project
        .write(".claude/skills/css/SKILL.md", text)
        .write("ui/rows/NOTES.md", "")
        .write("ui/css/row/NOTES.md", "");
    let said = wording(&project, "broken-link");
    assert!(said.contains("`../../../ui/css/row/NOTES.md`?"), "{said}");
}

#[test]
fn a_heading_that_a_fence_may_hide_or_a_picture_in_a_readme_is_pedantic() {
    assert_reported(&plugin_with("See [the end](#end)."), "broken-link");
    let project = plugin_with("See [the end](#end).\n\n```sh\nls\n\n## End\n\nStop here.");
    assert_pedantic(&project, "broken-link");
    assert_reported(&project, "broken-markdown");

    let project = plugin_with("Look it up.");
    let readme = "skills/tides/README.md";
    assert_pedantic(
        project.write(readme, "![A chart](assets/chart.png)\n"),
        "broken-link",
    );
    assert_reported(
        project.write(readme, "[The guide](guide.md)\n"),
        "broken-link",
    );
}

#[test]
fn a_folder_that_a_script_may_make_is_pedantic() {
    let project = plugin_with("Run the script, and then see [the charts](charts/).");
    project.write("skills/tides/scripts/get.sh", "# Draws charts\n");
    assert_reported(&project, "broken-link");
    project.write("skills/tides/scripts/get.sh", "mkdir -p \"$1/charts\"\n");
    assert_pedantic(&project, "broken-link");
}

#[test]
fn a_link_out_of_an_installed_copy_is_pedantic() {
    let with_link_to = |target: &str| {
        let project = crate::support::Project::empty();
        let text = super::helpers::hosts::plain("css") + &format!("Read [it]({target}).\n");
        project
            .write(".agents/skills/css/SKILL.md", text)
            .write("skills-lock.json", r#"{"skills": {"css": {}}}"#);
        project
    };
    assert_pedantic(&with_link_to("../html/FORMS.md"), "broken-link");
    assert_reported(&with_link_to("FORMS.md"), "broken-link");
}

#[test]
fn a_link_in_a_form_or_in_a_lesson_on_links_passes() {
    let table = "| Port | Report |\n|---|---|\n| Dover | [dover.md](./dover.md) |\n";
    assert_reported(&plugin_with(table), "broken-link");
    for body in [
        &format!("{table}| ... | ... |"),
        &format!("{table}| ... | ... |").replace('\n', "\r"),
        "End with `see [X](...)`, as in [`tides`](../config.md).",
    ] {
        assert_eq!(plugin_with(body).findings(&[]), [""; 0], "{body}");
    }
}

#[test]
fn a_line_of_the_projects_code_or_the_rest_of_a_copied_site_is_pedantic() {
    let project = crate::support::Project::empty();
    let text = super::helpers::hosts::plain("css") + "See [the rule](ui/row.css:12).\n";
    project.write(".claude/skills/css/SKILL.md", text);
    assert_reported(&project, "broken-link");
    assert_pedantic(project.write("ui/row.css", ""), "broken-link");

    let project = plugin_with("Read `references/notes.md`.");
    assert_pedantic(
        project.write(NOTES, "[Help](../CONTRIBUTING.md)"),
        "broken-link",
    );
    project.write("skills/tides/references/CONTRIBUTING.md", "# Help\n");
    assert_reported(&project, "broken-link");
}

#[test]
fn the_help_offers_the_file_of_the_one_neighbour_that_has_it() {
    let project = super::helpers::first_run::plugin_with("Read [the ports](guides/ports.md).");
    project
        .write("skills/moon/SKILL.md", super::helpers::hosts::plain("moon"))
        .write("skills/moon/guides/ports.md", "# Ports\n");
    let said = project.run(&["validate"]).stdout;
    assert!(
        said.contains("did you mean `../moon/guides/ports.md`?"),
        "{said}"
    );
}

#[test]
fn a_link_is_still_in_its_sample_after_a_formatter_has_lengthened_the_fences() {
    let sample = "````markdown\n```sh\nls\n```\n````\n\n- [Scopes](scopes.md)\n\n";
    let is_reported = |end: &str| {
        let project = super::helpers::first_run::plugin_with(&format!("{sample}{end}"));
        project
            .findings(&[])
            .iter()
            .any(|found| found.contains("broken-link"))
    };
    assert!(!is_reported("````\n\nMore.\n````"));
    assert!(is_reported("````\nMore.\n````"));
    let without_sample =
        super::helpers::first_run::plugin_with("[Scopes](scopes.md)\n\n````\n\nMore.\n````");
    super::helpers::first_run::assert_reported(&without_sample, "broken-link");
}

#[test]
fn a_block_without_a_language_may_be_nested_in_a_sample_too() {
    let sample = "```markdown\n# Yours\n\n```sh\nmake\n```\nIt prints:\n```\ndone\n```\n\nSee [more](docs/API.md).\n\nThat is all.\n```\n\n";
    let links = |body: &str| {
        let mut findings = super::helpers::first_run::plugin_with(body).findings(&[]);
        findings.retain(|found| found.contains("broken-link"));
        findings.len()
    };
    assert_eq!(links(sample), 0);
    assert_eq!(
        links("```markdown\n# Yours\n```\n\nSee [more](docs/API.md).\n\n```\ndone\n```\n"),
        1
    );
}

#[test]
fn the_help_offers_neither_the_page_itself_nor_a_name_that_only_ends_alike() {
    for (target, is_offered) in [
        ("../tides-old/SKILL.md", false),
        ("ROADMAP.md", false),
        ("REDME.md", true),
    ] {
        let project = super::helpers::tides::with_body(&format!("Read [this]({target})."));
        project.write("skills/tides/README.md", "# Tides\n");
        let said = super::helpers::wording::wording(&project, "broken-link");
        assert!(said.contains("does not exist"), "{said}");
        assert_eq!(said.contains("did you mean"), is_offered, "{said}");
    }
}

#[test]
fn the_help_spells_a_target_as_it_would_be_typed() {
    for (target, meant) in [
        ("./moon-phases/SKILL.md", "`../moon-phases/SKILL.md`"),
        ("notes/", "`notes.md`"),
    ] {
        let project = super::helpers::tides::with_body(&format!("Read [this]({target})."));
        project.write("skills/tides/notes.md", "Notes.\n").write(
            "skills/moon-phases/SKILL.md",
            super::helpers::hosts::plain("moon-phases"),
        );
        let said = super::helpers::wording::wording(&project, "broken-link");
        assert!(said.contains(meant), "{said}");
    }
}

#[test]
fn a_dead_link_in_what_the_editor_loads_is_a_warning() {
    for page in [
        "agents/a.agent.md",
        "instructions/a.instructions.md",
        "prompts/a.prompt.md",
    ] {
        let path = format!(".github/{page}");
        let project = Project::empty();
        let linking_to = |target: &str| {
            project
                .write(
                    &path,
                    format!("---\ndescription: Plans.\n---\nFollow [the plan]({target}).\n"),
                )
                .findings(&[])
        };
        project.write("docs/plan.md", "# Plan\n");
        assert_eq!(linking_to("../../docs/plan.md"), [""; 0]);
        assert_eq!(linking_to("docs/plan.md"), [""; 0]);
        assert_eq!(
            linking_to("../../docs/gone.md"),
            [format!("warning broken-link {path}:4")]
        );
    }
}

#[test]
fn the_only_file_of_that_name_in_the_plugin_is_suggested() {
    let project = plugin_with("Follow [the table](references/heights.md).");
    let suggests = || {
        project
            .run(&["validate"])
            .stdout
            .contains("did you mean `../../shared/heights.md`?")
    };
    project.write("shared/heights.md", "# Heights\n");
    assert!(suggests());
    project.write("other/heights.md", "# Heights\n");
    assert!(!suggests());
}

#[test]
fn code_that_a_pipe_splits_in_a_table_is_still_code() {
    let table = |row: &str| format!("| Form | Means |\n|---|---|\n{row}");
    assert_each_is_clean(&[
        &table("| `[text](a.md) | b` | A link |"),
        &table("| `a | [text](a.md)` | A link |"),
    ]);
    assert_reported(
        &with_body(&table("| `a | b` | [text](a.md), `c` |")),
        "broken-link",
    );
}

#[test]
fn a_link_to_the_built_form_of_a_page_is_from_its_site() {
    let project = plugin_with("Read [the notes](references/a.md).");
    project
        .write(
            "skills/tides/references/a.md",
            "See [the heights](heights.html).\n",
        )
        .write("skills/tides/references/heights.md", "# Heights\n");
    assert_pedantic(&project, "broken-link");
}

#[test]
fn a_folder_that_git_ignores_may_be_linked_without_its_slash() {
    let project = Project::empty();
    project.write(
        ".claude/skills/a/SKILL.md",
        "---\nname: a\ndescription: d\n---\nRead [the app](../../../app).\n",
    );
    assert_reported(&project, "broken-link");
    assert_pedantic(project.write(".gitignore", "/app/\n"), "broken-link");
}

#[test]
fn the_file_of_that_very_name_is_likelier_than_a_lookalike() {
    let project = plugin_with("Follow [the table](references/heights.md).");
    project
        .write("skills/tides/references/weights.md", "# Weights\n")
        .write("shared/heights.md", "# Heights\n");
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("did you mean `../../shared/heights.md`?")
    );
}

#[test]
fn nothing_is_known_of_what_lies_around_the_repository() {
    use super::helpers::first_run;
    let project = first_run::plugin_with("Read [the plan](../../../vault/plan.md).");
    first_run::assert_pedantic(project.commit(), "broken-link");
    first_run::assert_reported(project.write("vault/plan.md", "# Plan\n"), "broken-link");
}

#[test]
fn a_sample_of_output_may_link_into_the_users_project() {
    assert_each_is_clean(&[
        "## Example output\n\n- [Guide](docs/guide.md)",
        "<plan-template>\n\nRun [the checks](../AGENTS.md).\n\n</plan-template>",
        "For example, write: See [Guide](docs/guide.md).",
        "Your reply should look like this:\n\nUpdated [the guide](docs/guide.md).",
        "<output_format>\n\n- [Guide](docs/guide.md)\n\n</output_format>",
    ]);
    for body in [
        "## Example output\n\n- [Report](examples/report.md)",
        "## Example\n\nSee [the guide](docs/guide.md).",
        "Pick a <template-name>.\n\nRun [the checks](../AGENTS.md).",
        "For example, see [the guide](docs/guide.md).",
        "## Examples\n\n- [Guide](docs/guide.md)",
        "## Example workflows\n\n[The guide](docs/guide.md) has every step.",
        "<output_format>\n\nThe format is in [the guide](docs/guide.md).\n\n</output_format>",
    ] {
        assert_reported(&with_body(body), "broken-link");
    }
}

#[test]
fn copilots_instructions_for_every_request_are_read() {
    let project = Project::empty();
    let write = |text: &str| project.write(".github/copilot-instructions.md", text);
    assert_reported(write("Follow #file:./style.md\n"), "missing-file");
    assert_reported(write("Follow [the style](app/style.md).\n"), "broken-link");
    assert_pedantic(project.write(".gitignore", "/app/\n"), "broken-link");
    project
        .write(".github/app/style.md", "# Style\n")
        .assert_clean();
}

#[test]
fn a_pattern_for_the_projects_root_excuses_no_link_of_a_skill() {
    let project = Project::empty();
    let text = super::helpers::hosts::plain("tides") + "Read [this](references/gone.md).\n";
    project
        .write(".gitignore", "/*\n!/.claude\n")
        .write(".claude/skills/tides/SKILL.md", text);
    assert_reported(&project, "broken-link");
}
