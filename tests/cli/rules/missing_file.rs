use super::helpers::hosts::plain;
use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    tides::{NOTES, TIDES, assert_each_gives, assert_each_is_clean, with_body},
    wording::wording,
};
use crate::support::Project;

#[test]
fn a_file_that_the_model_is_sent_to_must_be_there() {
    let bodies = [
        ("If details are needed, open `resources/playbook.md`.", 6),
        ("For the method, see METHOD.md.", 6),
        ("Do not forget to run `scripts/tides.sh`.", 6),
        (
            "Don't load `references/rare.md` unless the tide is high.",
            6,
        ),
        ("Read `../_shared/risks.md` first.", 6),
        ("**Code examples**: See references/code.md for more.", 6),
        ("## Files\n\n- **assets/chart.svg**: the chart", 8),
        (
            "| Task | File |\n|---|---|\n| Write a table | `references/tables.md` |",
            8,
        ),
        (
            "Run `python3 scripts/tides.py`, then read `scripts/tides.py`.",
            6,
        ),
        ("```sh\nuv run scripts/tides.py --day 3\n```", 7),
        ("```sh\nuv run scripts/tides.py\\\n  --day 3\n```", 7),
        ("```sh\nuv run scripts/tides.py\\\r\n  --day 3\n```", 7),
        ("```\n\"${CLAUDE_SKILL_DIR}/bin/tides.sh\"\n```", 7),
    ];
    assert_each_gives("missing-file", &bodies);
    assert_each_is_clean(&[
        "Keep schemas apart, e.g. in `references/finance.md`.",
        "A `scripts/rotate.py` script would help.",
        "Read the notes of moon-phases,\nwhich are in `references/moon.md`.",
        "Create `scripts/check.sh`.\n\nThen run `bash scripts/check.sh`.",
        "```sh\ngit clone https://example.com/tool\ncd tool\n./scripts/install.sh\n```",
        "```yaml\n- run: python scripts/deploy.py\n```",
        "Open `src/main.rs` and `docs/guide.md`, or https://example.com/references/a.md.",
        "Read `references/<topic>.md`, `references/{name}.md` or `references/*.md`.",
        "See [`references/far.md`](https://example.com/far.md).",
        "Read `references/phaseN.md`.",
        "Do not run `scripts/old.sh`; it was removed. Never read `references/old.md`.",
        "Read PLAN.md, and see CONTRIBUTING.md.",
        "Write `REPORT.md`.\n\nFor the result, see `REPORT.md`.",
        "<!-- See references/later.md -->",
    ]);
    assert_eq!(
        with_body("Run `sh scripts/release.sh`.")
            .write("scripts/release.sh", "true\n")
            .findings(&[]),
        [""; 0]
    );
}

#[test]
fn a_missing_file_names_the_nearest_and_letter_case_is_mended() {
    let project = with_body(
        "Read `references/security.md`, `references/note.md` and FORMS.md. See references/security.md.",
    );
    project
        .write("skills/tides/references/Security.md", "")
        .write(NOTES, "")
        .write("skills/tides/forms.md", "");
    project.succeed("validate --fix");
    let mended = "Read `references/Security.md`, `references/note.md` and forms.md. See references/Security.md.\n";
    assert!(project.read(TIDES).ends_with(mended));
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("did you mean `references/notes.md`?")
    );
}

#[test]
fn a_plugin_has_its_own_root_and_its_own_prefix() {
    let project = with_body(
        "Run `sh ${CLAUDE_PLUGIN_ROOT}/tools/a.sh`.\n\nInvoke the `sea:moon` skill, or the `sky:stars` skill.",
    );
    project.write(
        ".claude-plugin/plugin.json",
        r#"{"name": "sea", "version": "1.0.0", "description": "The sea."}"#,
    );
    assert_eq!(
        project.findings(&[]),
        [
            format!("warning missing-file {TIDES}:6"),
            format!("warning unknown-skill {TIDES}:8")
        ]
    );
    assert!(
        project
            .run(&["validate"])
            .stdout
            .contains("did you mean `sea:moon-phases`?")
    );
    assert_eq!(
        project
            .write("tools/a.sh", "true\n")
            .edit(TIDES, "sea:moon", "sea:moon-phases")
            .findings(&[]),
        [""; 0]
    );
}

#[test]
fn a_name_in_any_script_is_a_name() {
    let bodies = [
        ("Read `references/café.md`.", 6),
        ("Read `references/说明.md`.", 6),
        ("请阅读references/说明.md文件。", 6),
        ("Read\u{A0}`references/tone.md`.\r\n", 6),
    ];
    assert_each_gives("missing-file", &bodies);
    let project = with_body("Read `references/café.md`, 请阅读references/说明.md文件。");
    project
        .write("skills/tides/references/cafe\u{301}.md", "")
        .write("skills/tides/references/说明.md", "");
    project.assert_clean();
}

#[test]
fn where_a_path_stands_decides_and_words_only_excuse() {
    let bodies = [
        ("Run `scripts/tone.py` on the repo.", 6),
        ("Study `scripts/tone.py` first.", 6),
        ("Inspect `templates/card.md`.", 6),
        ("Führe `scripts/tone.py` aus.", 6),
        ("```sh\ncat references/tone.md\n```", 7),
    ];
    assert_each_gives("missing-file", &bodies);
    assert_each_is_clean(&[
        "Run `scripts/tone.py` in the user's repository.",
        "Lay it out as in windsock's\n`references/gusts.md`.",
        "An agent runs scripts (`scripts/check.py`) when it needs them.",
        "Render it with `helm template --show-only templates/job.yaml`.",
        "```sh\npython tool.py --out assets/chart.png\n```",
        "```sh\ncp -r ../starter/. .\nsh scripts/setup.sh\n```",
        "```sh\ncat references/local.md 2>/dev/null\n```",
        "## Incorrect\n\n```sh\npython3 scripts/old.py\n```",
        "<example>\n\nRead `references/old.md`.\n\n</example>",
    ]);
}

#[test]
fn a_page_that_teaches_plugins_names_the_files_of_the_readers() {
    let project = with_body(
        "```json\n{\"command\": \"${CLAUDE_PLUGIN_ROOT}/hooks/a.sh\"}\n```\n\n\
         ```sh\nsource ${CLAUDE_PLUGIN_ROOT}/lib/b.sh\nsh ${CLAUDE_PLUGIN_ROOT}/skills/tides/c.sh\n```",
    );
    project.write(
        ".claude-plugin/plugin.json",
        r#"{"name": "sea", "version": "1.0.0", "description": "The sea."}"#,
    );
    assert_eq!(
        project.findings(&[]),
        [format!("warning missing-file {TIDES}:12")]
    );
}

#[test]
fn each_path_of_a_series_counts() {
    let project =
        with_body("Load `../shared/risks.md`, `../shared/ports.md` and `templates/card.md`.");
    assert_eq!(project.findings(&[]).len(), 3);
}

#[test]
fn a_comment_at_any_mention_silences_the_path() {
    assert_each_is_clean(&[
        "Read `references/a.md`.\n\n<!-- skillkit-ignore missing-file: made later -->\nSee `references/a.md`.",
    ]);
}

#[test]
fn each_fault_has_its_wording() {
    let project =
        with_body("Read `references/note.md` and `references/Notes.md`. Run `sh scripts/a.sh`.");
    project.write(NOTES, "").write("docs/ports.md", "").write(
        ".github/prompts/sea/sail.prompt.md",
        "Use #file:../gone.md, #file:docs/ports.md and #file:../../../docs/ports.md.\n\n`#file:x/shown.md`\n",
    );
    project.write("prompts/shared.prompt.md", "Use #file:src/main.rs.\n");
    insta::assert_snapshot!(wording(&project, "missing-file"));
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("missing-file"));
}

#[test]
fn the_reference_pages_of_a_skill_about_skills_name_made_up_files() {
    const SAMPLE: &str = "```yaml\n---\nname: pdf\ndescription: Fills forms.\n---\n```";
    for (body, count) in [(SAMPLE, 0), ("Look up tides.", 1)] {
        let project = with_body(body);
        project.write(NOTES, "Read `references/forms.md` first.\n");
        assert_eq!(project.findings(&[]).len(), count, "{body}");
    }
    let body = format!("Read `references/forms.md` first.\n\n{SAMPLE}");
    assert_each_gives("missing-file", &[(&body, 6)]);
}

#[test]
fn a_file_whose_place_the_page_gives_elsewhere_passes() {
    assert_each_is_clean(&[
        "## In `moon-phases/`\n\nIts pages:\n\n- One.\n- Read `references/moon.md`.",
        "Read [the table](https://example.org/docs/sun.md), and see `sun.md` for the rest.",
        "See `sun.md` (in the astronomy folder).",
    ]);
    assert_eq!(
        plugin_with("For the phases, see `moon.md`.").findings(&[]),
        [""; 0]
    );
    assert_reported(
        &plugin_with("For the phases, see `sun.md`."),
        "missing-file",
    );
}

#[test]
fn a_path_with_a_made_up_part_passes() {
    assert_each_is_clean(&[
        "Run `scripts/YYYY-MM-DD-backup.sh`.",
        "Read `references/my-topic/notes.md`.",
    ]);
}

#[test]
fn a_skill_about_skills_needs_only_the_files_that_it_sends_the_model_to() {
    let sample = "```yaml\n---\nname: a\ndescription: b\n---\n```\n\n";
    assert_each_is_clean(&[&format!(
        "{sample}- `references/patterns.md` for long patterns"
    )]);
    assert_each_gives(
        "missing-file",
        &[(&format!("{sample}Read `references/patterns.md`."), 13)],
    );
}

#[test]
fn a_path_that_may_be_in_the_users_project_is_pedantic() {
    for body in [
        "**File:** `assets/shaders/water.frag`",
        "First `git clone` the model.\n\n## Train\n\n```sh\npython scripts/train.py\n```",
    ] {
        assert_pedantic(&plugin_with(body), "missing-file");
    }
    for body in [
        "Run `scripts/train.py`.",
        "See the notes and `scripts/train.py`.",
        "- `scripts/train.py`: trains it",
        "**File:** `references/water.md`",
    ] {
        assert_reported(&plugin_with(body), "missing-file");
    }
}

#[test]
fn a_path_in_a_list_of_examples_is_pedantic_unless_it_is_an_example_itself() {
    let listing =
        |path: &str| plugin_with(&format!("**Skill examples:**\n- `{path}` - the fields"));
    assert_pedantic(&listing("references/schema.md"), "missing-file");
    assert_reported(&listing("references/examples.md"), "missing-file");
}

#[test]
fn a_page_is_not_mentioned_by_a_common_word_or_by_its_neighbours_path() {
    let with_notes = |body: &str| {
        let project = plugin_with(body);
        project
            .write("skills/tides/references/moon.md", "# Moon\n")
            .write(NOTES, "Read `references/gone.md` first.\n");
        project
    };
    assert_pedantic(
        &with_notes("Take notes. Read `references/moon.md`."),
        "missing-file",
    );
    assert_reported(&with_notes("Read all of `references/`."), "missing-file");
}

#[test]
fn a_file_that_something_goes_into_is_made() {
    assert_each_is_clean(&["Fold the rates into `references/rates.md`."]);
    assert_each_gives("missing-file", &[("Look into `references/rates.md`.", 6)]);
}

#[test]
fn another_skills_file_is_pedantic_in_a_language_that_is_not_read() {
    assert_pedantic(
        &plugin_with("月のスキルの `references/moon.md` を読む。"),
        "missing-file",
    );
    assert_reported(
        &plugin_with("まず `references/sun.md` を読む。"),
        "missing-file",
    );
}

#[test]
fn a_bare_name_may_be_that_of_a_page_of_the_project() {
    let project = with_body("For the method, see METHOD.md.");
    project.write("skills/moon-phases/METHOD.md", "# Method\n");
    assert_eq!(project.findings(&[]).len(), 1);
    project.write("docs/METHOD.md", "# Method\n");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_path_that_may_be_in_a_repository_beside_the_project_is_pedantic() {
    let with = |path: &str| {
        let project = crate::support::Project::empty();
        let text = format!(
            "{}\nRead `{path}` first.\n",
            super::helpers::hosts::plain("tides")
        );
        project.write(".claude/skills/tides/SKILL.md", text);
        project
    };
    assert_pedantic(&with("../harbour-specs/plans/main.md"), "missing-file");
    assert_reported(&with("../moon/references/phases.md"), "missing-file");
}

#[test]
fn a_listed_file_that_a_script_may_make_is_pedantic() {
    let project = plugin_with("Files:\n\n- `templates/table.json` holds the heights");
    assert_reported(&project, "missing-file");
    project.write(
        "skills/tides/scripts/sync.py",
        "open('templates/table.json', 'w')\n",
    );
    assert_pedantic(&project, "missing-file");
}

#[test]
fn a_page_that_the_skill_lists_as_its_output_need_not_be_there() {
    let under = |title: &str| {
        format!("## {title}\n\n1. **`gap.md`** — a note.\n\n## Next\n\nSee `gap.md` for more.")
    };
    with_body(&under("Generate the notes")).assert_clean();
    assert_eq!(with_body(&under("Files")).findings(&[]).len(), 1);
}

#[test]
fn a_file_that_may_be_absent_or_is_no_path_passes() {
    assert_each_is_clean(&[
        "Give the path to SKILL.md/agent.md as the argument.",
        "```sh\nsh scripts/report.sh 2>/dev/null || echo none\n```",
    ]);
    let project = with_body("Read `config/ports.json`.");
    project.write("skills/tides/config/other.example.json", "{}");
    assert_reported(&project, "missing-file");
    project.write("skills/tides/config/ports.example.json", "{}");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_file_that_is_to_be_made_or_may_be_anothers_is_pedantic() {
    for body in [
        "Move the details to these pages:\n\n- Ports: `references/ports.md`",
        "Start with `moon-phases`.\n\nThen do the sums.\n\nRead `references/moon.md`.",
    ] {
        assert_pedantic(&plugin_with(body), "missing-file");
    }
    let project = plugin_with("Read `references/notes.md`.");
    project.write(
        NOTES,
        "Use `${CLAUDE_PLUGIN_ROOT}/server.js` as the path.\n",
    );
    assert_pedantic(&project, "missing-file");
}

#[test]
fn an_ignored_file_of_a_skill_that_is_used_here_is_pedantic() {
    let project = Project::empty();
    let text =
        plain("tides") + "Run `node scripts/dist/tides.js` now, and read [the log](log.md).\n";
    project
        .write(".git/HEAD", "")
        .write(".claude/skills/tides/SKILL.md", text);
    for rule in ["missing-file", "broken-link"] {
        assert_reported(project.write(".gitignore", ""), rule);
        assert_pedantic(project.write(".gitignore", "dist/\nlog.md\n"), rule);
    }
}

#[test]
fn an_order_or_a_pattern_for_the_whole_skill_excuses_nothing() {
    for body in [
        "Before you write to a file, read:\n\n- `references/rules.md`",
        "Generate the report by following these files:\n\n- `references/rules.md`",
    ] {
        assert_reported(&plugin_with(body), "missing-file");
    }
    let project = Project::empty();
    project
        .write(".git/HEAD", "")
        .write(".gitignore", ".claude/\n")
        .write(
            ".claude/skills/tides/SKILL.md",
            plain("tides") + "Read `references/rules.md`.\n",
        );
    assert_eq!(project.findings(&[".claude/skills/tides"]).len(), 1);
}

#[test]
fn a_list_of_files_that_may_be_absent_is_pedantic() {
    let body = "It runs an extra check if one exists:\n\n- `scripts/extra.sh`";
    assert_pedantic(&plugin_with(body), "missing-file");
    let of_the_user = "Look for a logo:\n\n- `assets/logo.png`\n- `public/logo.png`";
    assert_pedantic(&plugin_with(of_the_user), "missing-file");
}

#[test]
fn a_path_that_climbs_too_far_is_led_back() {
    let said = wording(
        &with_body("Read `../../moon-phases/references/moon.md`."),
        "missing-file",
    );
    assert!(
        said.contains("did you mean `../moon-phases/references/moon.md`?"),
        "{said}"
    );
}

#[test]
fn a_file_that_a_merge_brings_in_is_pedantic() {
    let body = "```sh\ngit merge upstream/watch\n```\n\nThen there is:\n\n- `scripts/watch.sh`";
    assert_pedantic(&plugin_with(body), "missing-file");
    assert_reported(&plugin_with(&body.replace("merge", "log")), "missing-file");
}

#[test]
fn the_end_of_a_path_in_the_project_is_pedantic() {
    let project = Project::empty();
    project.write(
        ".claude/skills/tides/SKILL.md",
        plain("tides") + "Read `references/ports.md`.\n",
    );
    project.write("sea/skills/waves/SKILL.md", plain("waves"));
    assert_reported(
        project.write("sea/skills/waves/references/ports.md", ""),
        "missing-file",
    );
    assert_pedantic(
        project.write("docs/coast/references/ports.md", ""),
        "missing-file",
    );
}

#[test]
fn a_pointer_that_is_all_in_backticks_is_a_sample() {
    assert_each_is_clean(&["Point to pages with `See: reference.md`."]);
    assert_each_gives("missing-file", &[("See `reference.md`.", 6)]);
}

#[test]
fn a_pull_supplies_no_bundled_script() {
    let project = plugin_with("```sh\ngit pull\npython scripts/gone.py\n```");
    assert_reported(
        project.write("skills/tides/scripts/here.py", ""),
        "missing-file",
    );
}

#[test]
fn a_path_that_is_named_in_passing_is_pedantic() {
    let with = |body: &str| {
        let project = plugin_with(body);
        project.write(NOTES, "# Notes\n");
        project
    };
    for body in [
        "如有经验或陷阱需要记录，请写入 `references/ports.md`，不要修改本文件。",
        "Ejecuta el paso final para generar `references/ports.md` de nuevo.",
        "Adapted skills often receive `references/ports.md` as well.",
        "The other manual is in `~/manuals/` (above all `references/ports.md`).",
        "See `ports.md` in memory.",
    ] {
        assert_pedantic(&with(body), "missing-file");
    }
    for body in [
        "Read `references/ports.md` before you edit the `résumé` field.",
        "Lies `references/ports.md` für die Felder `id` und `name`.",
        "必ず `references/ports.md` を読んでから `make` を実行する。",
        "`references/ports.md` must be read before you start.",
        "Format the\u{a0}report according to `references/ports.md` and send it.",
        "The full list is in `references/ports.md`, by country.",
        "See `ports.md` in full before you start.",
        "Adapted skills often receive `references/notez.md` as well.",
    ] {
        assert_reported(&with(body), "missing-file");
    }
}

#[test]
fn a_comment_puts_in_doubt_only_a_script_that_may_be_the_projects() {
    let project = plugin_with("```sh\n# If the script exists\npython scripts/sync.py\n```");
    assert_pedantic(&project, "missing-file");
    project.write("skills/tides/scripts/chart.py", "");
    assert_reported(&project, "missing-file");
}

#[test]
fn a_script_of_the_project_that_a_plugin_is_for_is_pedantic() {
    let running =
        |script: &str, text: &str| plugin_with(&format!("{text}\n\n```sh\nnode {script}\n```"));
    assert_reported(&running("scripts/chart.js", "Draw it."), "missing-file");
    assert_pedantic(
        &running("scripts/maps/chart.js", "Draw it."),
        "missing-file",
    );
    assert_pedantic(
        &running("scripts/chart.js", "Edit `src/moon.ts` and `src/sea.ts`."),
        "missing-file",
    );
}

#[test]
fn a_file_deep_in_a_folder_that_projects_have_is_pedantic() {
    assert_reported(
        &plugin_with("Read `templates/maps/coast.tex`."),
        "missing-file",
    );
    assert_pedantic(
        &plugin_with("Read `resources/views/maps/coast.php`."),
        "missing-file",
    );
}

#[test]
fn the_only_neighbour_that_has_the_file_is_suggested() {
    let said = wording(&with_body("Read `references/moon.md`."), "missing-file");
    assert!(
        said.contains("`../moon-phases/references/moon.md`?"),
        "{said}"
    );
}

#[test]
fn a_full_path_is_checked_whatever_folder_the_command_runs_in() {
    for option in [
        "--directory work",
        "--directory=work",
        "--cwd ./work",
        "--python 3.12",
    ] {
        let run = |script: &str| plugin_with(&format!("```sh\nuv run {option} {script}\n```"));
        assert_reported(&run("${CLAUDE_PLUGIN_ROOT}/gone.py"), "missing-file");
        assert_reported(&run("{baseDir}/gone.py"), "missing-file");
        assert_eq!(run("gone.py").findings(&[]), [""; 0]);
    }
}

#[test]
fn ignored_settings_are_the_users_to_supply() {
    let naming = |file: &str| {
        let project = plugin_with(&format!("Read `${{CLAUDE_SKILL_DIR}}/{file}`."));
        project.write(".gitignore", "client.*\nbuild/\n").commit();
        project
    };
    assert_pedantic(&naming("client.json"), "missing-file");
    assert_reported(&naming("client.py"), "missing-file");
    assert_reported(&naming("build/ports.json"), "missing-file");
    assert_reported(&naming("ports.json"), "missing-file");
}

#[test]
fn a_sample_script_calls_its_own_neighbours() {
    let with_code = |code: &str| {
        let project = Project::empty();
        project
            .write(
                ".claude/skills/tides/SKILL.md",
                plain("tides") + "Read `references/undo.md`.\n",
            )
            .write(".claude/skills/tides/scripts/check.sh", "echo\n")
            .write(
                ".claude/skills/tides/references/undo.md",
                format!("```sh\n{code}./scripts/watch.sh\n```\n"),
            );
        project
    };
    assert_pedantic(&with_code("#!/bin/sh\n"), "missing-file");
    assert_reported(&with_code(""), "missing-file");
}

#[test]
fn a_file_that_the_page_also_names_is_not_offered() {
    let help = |other: &str| {
        let project = plugin_with(&format!("Run `scripts/export-tsv.py`.{other}"));
        project.write("skills/tides/scripts/export-csv.py", "print(1)\n");
        project.run(&["validate"]).stdout
    };
    assert!(help("").contains("did you mean"));
    assert!(help(" Then run `scripts/export-csv.py`.").contains("add the file"));
}

/// An application with a script of its own in `server/scripts`, and one page for its developers' host.
fn application_with(path: &str, body: &str) -> crate::support::Project {
    let project = crate::support::Project::empty();
    project
        .write("server/scripts/seed.py", "")
        .write(".claude/rules/style.md", "Be brief.\n")
        .write(
            path,
            format!("---\nname: ship\ndescription: Ships a release.\n---\n{body}\n"),
        );
    project
}

#[test]
fn a_projects_page_is_held_to_the_parts_that_it_sends_the_model_to() {
    for (body, count) in [
        ("Read `.claude/rules/tone.md` first.", 1),
        (
            "```sh\npython3 .claude/skills/release/scripts/tag.py\n```",
            1,
        ),
        ("Read `.claude/rules/style.md` first.", 0),
        ("Write the result to `.claude/rules/tone.md`.", 0),
        ("Read `.claude/rules/tone.md` if it exists.", 0),
        ("Read `.claude/notes/today.md` first.", 0),
        ("Projects often have a `.claude/agents/reviewer.md`.", 0),
    ] {
        for path in [".claude/skills/ship/SKILL.md", ".claude/agents/ship.md"] {
            assert_eq!(
                application_with(path, body).findings(&[]).len(),
                count,
                "{body}"
            );
        }
        let shipped = super::helpers::first_run::plugin_with(body);
        assert_eq!(shipped.findings(&[]), [""; 0], "{body}");
    }
}

#[test]
fn a_script_is_pedantic_if_the_page_says_where_to_run_it_or_is_about_another_project() {
    use super::helpers::first_run::{assert_pedantic, assert_reported};
    let running = |lead: &str, code: &str| {
        application_with(
            ".claude/skills/ship/SKILL.md",
            &format!("{lead}\n\n```sh\n{code}\n```"),
        )
    };
    let seed = "python3 scripts/seed.py";
    assert_reported(&running("Seed it.", seed), "missing-file");
    assert_pedantic(&running("Work in `server/`.", seed), "missing-file");
    assert_pedantic(
        &running("Migrate.", "./migrate.sh\n./scripts/verify.sh"),
        "missing-file",
    );
}

#[test]
fn a_path_before_a_colon_labels_a_line_and_is_no_command() {
    let project =
        super::helpers::first_run::plugin_with("```\nscripts/ebb.sh: reads the gauge\n```");
    assert_eq!(project.findings(&["--profile", "standard"]), [""; 0]);
}

#[test]
fn a_file_that_is_listed_as_output_is_pedantic() {
    use super::helpers::first_run::{assert_pedantic, assert_reported, plugin_with};
    let listed = |title: &str, path: &str| {
        plugin_with(&format!(
            "## {title}\n\n- `${{CLAUDE_SKILL_DIR}}/{path}` - the gauge"
        ))
    };
    assert_pedantic(&listed("Output", "src/gauge.js"), "missing-file");
    assert_reported(&listed("Output", "references/gauge.md"), "missing-file");
    assert_reported(&listed("Resources", "src/gauge.js"), "missing-file");
}

#[test]
fn a_script_whose_text_the_page_shows_is_not_missed() {
    let call = "```sh\npython3 scripts/ebb.py\n```";
    for shown in [
        "```python\n#!/usr/bin/env python3\n\"\"\"\npython3 scripts/ebb.py\n\"\"\"\n```",
        "```python\n#!/usr/bin/env python3\n# scripts/ebb.py\n```",
    ] {
        assert_eq!(
            plugin_with(&format!("{shown}\n\n{call}")).findings(&[]),
            [""; 0]
        );
    }
    let caller = "```sh\n#!/bin/sh\npython3 scripts/ebb.py\n```";
    assert_reported(&plugin_with(caller), "missing-file");
}

#[test]
fn every_path_in_brackets_is_an_illustration() {
    assert_each_is_clean(&["It once drove helper scripts (`scripts/ebb.py`, `scripts/flood.py`)."]);
}

#[test]
fn the_help_says_how_to_name_a_script_of_the_users() {
    let running = |path: &str| plugin_with(&format!("```sh\npython3 {path}\n```"));
    let said = wording(&running("./scripts/ebb.py"), "missing-file");
    assert!(said.contains("write `<project>/scripts/ebb.py`"), "{said}");
    let mended = running("<project>/scripts/ebb.py");
    assert_eq!(mended.findings(&["--profile", "standard"]), [""; 0]);
}

#[test]
fn a_list_that_is_the_object_of_a_verb_of_making_is_pedantic() {
    let listed_after =
        |lead: &str| plugin_with(&format!("{lead}\n\n- `data/ebb.csv`\n- `scripts/ebb.sh`"));
    assert_pedantic(&listed_after("This skill will generate:"), "missing-file");
    assert_reported(&listed_after("This skill has:"), "missing-file");
}

#[test]
fn neither_brackets_nor_a_comment_in_another_script_hide_an_order() {
    for body in [
        "Validate the output:\n\n```sh\npython3 scripts/ebb.py\n```",
        "Run the two checkers (`scripts/ebb.py`) first.",
        "Read `references/ebb.md`.\n\n```python\n#!/usr/bin/env python3\n# See references/ebb.md\n```",
        "```sh\n#!/bin/sh\n# scripts/ebb.py does the sums\npython3 scripts/ebb.py\n```",
    ] {
        assert_reported(&plugin_with(body), "missing-file");
    }
}

#[test]
fn a_script_that_is_shown_for_the_user_calls_its_own_neighbours() {
    let shown = "```sh\n#!/bin/sh\n# scripts/all.sh -- every check\n./scripts/ebb.sh --all\n```";
    assert_pedantic(&plugin_with(shown), "missing-file");
}

#[test]
fn the_only_script_of_that_name_in_the_plugin_is_suggested() {
    let project = plugin_with("Run `python ${CLAUDE_PLUGIN_ROOT}/scripts/heights.py`.");
    let said = project
        .write("tools/sea/heights.py", "")
        .run(&["validate"])
        .stdout;
    assert!(
        said.contains("did you mean `tools/sea/heights.py`?"),
        "{said}"
    );
}

#[test]
fn an_attachment_is_needed_before_the_model_makes_anything() {
    let (project, prompt) = (Project::empty(), ".github/prompts/a.prompt.md");
    project.write(
        prompt,
        "---\ndescription: Plans.\n---\nCreate a plan from #file:../../docs/form.md now.\n",
    );
    assert_eq!(
        project.findings(&[]),
        [format!("warning missing-file {prompt}:4")]
    );
}

#[test]
fn what_the_page_has_built_may_be_missing() {
    let project = plugin_with("Run `npm run build` once. Run `node scripts/dist/a.js`.");
    assert_reported(
        project.write("skills/tides/scripts/a.ts", ""),
        "missing-file",
    );
    assert_pedantic(
        project.write("skills/tides/scripts/package.json", "{}"),
        "missing-file",
    );
}

#[test]
fn a_bare_name_may_be_a_page_of_a_skill_that_is_loaded_first() {
    for (lead, expected) in [("Load the sea-charts skill.", 0), ("Look.", 1)] {
        let project = Project::empty();
        project
            .write(
                ".claude/skills/tides/SKILL.md",
                format!("{}{lead}\n\nSee depths.md for more.\n", plain("tides")),
            )
            .write(".claude/skills/sea-charts/SKILL.md", plain("sea-charts"))
            .write(
                ".claude/skills/sea-charts/references/depths.md",
                "# Depths\n",
            );
        assert_eq!(project.findings(&[]).len(), expected, "{lead}");
    }
}

#[test]
fn a_skill_with_broken_frontmatter_still_has_its_files() {
    let project = plugin_with("Run the sea-charts `assets/serve.py` first.");
    project.write(
        "other/skills/sea-charts/SKILL.md",
        "---\nname: sea-charts\ndescription: a: b\n---\n",
    );
    assert_reported(
        project.write("skills/tides/assets/a.txt", ""),
        "missing-file",
    );
    project.write("other/skills/sea-charts/assets/serve.py", "");
    assert_eq!(wording(&project, "missing-file"), "");
}

#[test]
fn a_page_that_draws_a_made_up_skill_is_about_skills_in_any_language() {
    for (folder, expected) in [("skill-name", 0), ("tides", 1)] {
        let body = format!("```\n{folder}/\n├── SKILL.md\n```\n\n- 示例：`references/finance.md`");
        let project = super::helpers::first_run::plugin_with(&body);
        assert_eq!(project.findings(&[]).len(), expected, "{folder}");
    }
}

#[test]
fn a_page_after_a_bracket_in_a_sample_is_no_command() {
    let project = super::helpers::first_run::plugin_with(
        "```\nhunk 3 (references/roles.md edit) is new\n```",
    );
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_skills_own_file_is_not_at_the_plugins_root() {
    let body = "# tides\n\nRun `sh ${CLAUDE_PLUGIN_ROOT}/scripts/tides.sh`.";
    let project = super::helpers::first_run::plugin_with(body);
    project.write("skills/tides/scripts/tides.sh", "true\n");
    let said = project.run(&["validate"]).stdout;
    assert!(
        said.contains("did you mean `skills/tides/scripts/tides.sh`?"),
        "{said}"
    );
}

#[test]
fn an_attachment_is_needed_even_as_an_example() {
    let project = crate::support::Project::empty();
    let path = ".github/prompts/part.prompt.md";
    project.write(
        path,
        "---\ndescription: Parts.\n---\nFor example, see #file:../../src/Button.tsx\n",
    );
    assert_eq!(
        project.findings(&[]),
        [format!("warning missing-file {path}:4")]
    );
}

#[test]
fn a_path_from_the_plugins_root_counts_in_quotes_and_as_what_is_copied() {
    for (body, expected) in [
        (
            "Read the state: `sh \"${CLAUDE_PLUGIN_ROOT}/bin/state.sh\" get`.",
            1,
        ),
        (
            "```sh\ncp ${CLAUDE_PLUGIN_ROOT}/bin/state.sh tools/\n```",
            1,
        ),
        (
            "```js\nstart(\"${CLAUDE_PLUGIN_ROOT}/bin/state.js\")\n```",
            0,
        ),
    ] {
        let project = super::helpers::first_run::plugin_with(body);
        assert_eq!(project.findings(&[]).len(), expected, "{body}");
    }
}

#[test]
fn a_file_that_was_just_deleted_is_missed_in_any_sentence() {
    let project = plugin_with("Adapted skills often receive `references/notes.md` as well.");
    project.write(NOTES, "# Notes\n").commit().remove(NOTES);
    assert_reported(&project, "missing-file");
    assert_pedantic(project.commit(), "missing-file");
}

#[test]
fn the_caption_of_a_files_text_is_pedantic() {
    let with = |language: &str| {
        let project = plugin_with(&format!(
            "**templates/index.html**:\n\n```{language}\na\n```"
        ));
        project.write("skills/tides/templates/settings.py", "\n");
        project
    };
    assert_pedantic(&with("html"), "missing-file");
    assert_reported(&with("sh"), "missing-file");
}

#[test]
fn a_list_of_anothers_steps_is_pedantic() {
    let with = |subject: &str| {
        plugin_with(&format!(
            "The {subject} will:\n- `scripts/ebb.sh` for the gauge"
        ))
    };
    assert_pedantic(&with("harbour skill"), "missing-file");
    assert_reported(&with("skill"), "missing-file");
}

#[test]
fn a_list_of_scripts_that_are_yet_to_be_written_is_pedantic() {
    let with = |label: &str| plugin_with(&format!("{label}\n\n- `scripts/ebb.sh` for the gauge"));
    for label in ["## Scripts to port", "**Scripts to Implement**: (1 in all)"] {
        assert_pedantic(&with(label), "missing-file");
    }
    for label in ["## Scripts to run", "Scripts to use:", "## Scripts"] {
        assert_reported(&with(label), "missing-file");
    }
}

#[test]
fn a_page_that_cites_another_projects_code_may_run_its_scripts() {
    let with = |note: &str| plugin_with(&format!("```sh\nnpx tsx scripts/ebb.ts\n```\n\n{note}"));
    assert_pedantic(
        &with("It sums as `core/src/sum.rs:33` does."),
        "missing-file",
    );
    assert_reported(
        &with("It names the line, such as `src/sum.rs:33`."),
        "missing-file",
    );
    assert_reported(&with("It sums the tides."), "missing-file");
}

#[test]
fn a_collection_of_skills_is_not_the_skills_folder() {
    let after = |folder: &str| format!("```sh\ncd {folder}\npython3 scripts/ebb.py\n```");
    assert_each_is_clean(&[&after("~/dev/skills-mirror"), &after("my-skills/")]);
    assert_each_gives(
        "missing-file",
        &[(&after("$SKILL_DIR"), 8), (&after("skills/tides"), 8)],
    );
}

#[test]
fn a_pointer_that_is_only_shown_makes_no_page_the_skills() {
    assert_each_is_clean(&[
        "Never write \"see backlog.md\".\n\n- `backlog.md`: gone",
        "```\nbin/  (see rules.md)\n```\n\n- `rules.md`: the team's",
    ]);
}

#[test]
fn a_command_that_is_labelled_as_wrong_needs_no_file() {
    assert_each_is_clean(&[
        "```sh\n# ❌ WRONG\npython3 scripts/ebb.py\n```",
        "```sh\n# Don't do this:\npython3 scripts/ebb.py\n```",
        "```sh\npython3 scripts/ebb.py  # wrong: retired\n```",
        "| Wrong | Right |\n|---|---|\n| `python3 scripts/ebb.py` | `date` |",
        "- ❌ `python3 scripts/ebb.py`",
        "The old `scripts/ebb.py` has been removed.",
    ]);
    assert_each_gives(
        "missing-file",
        &[
            (
                "```sh\n# Flag the high tides\npython3 scripts/ebb.py\n```",
                8,
            ),
            (
                "```sh\n# Bad\ndate\n# Good\npython3 scripts/ebb.py\n```",
                10,
            ),
            (
                "| Wrong | Right |\n|---|---|\n| `date` | `python3 scripts/ebb.py` |",
                8,
            ),
            ("```sh\n# Detect\npython3 scripts/ebb.py\n```", 8),
            ("- Anti-patterns: `references/ebb.md`", 6),
            ("```!\ncat references/ebb.md\n```", 7),
        ],
    );
}

#[test]
fn a_file_may_be_given_to_another_skill_after_its_path() {
    assert_each_is_clean(&[
        "Read `references/gusts.md` from the wind-sock skill.",
        "Run `scripts/gust.py` of the windsock plugin.",
        "| Skill | File |\n|---|---|\n| windsock | `references/gusts.md` |",
        "```sh\ngh repo clone sea/tool\npython3 scripts/gust.py\n```",
    ]);
    assert_each_gives(
        "missing-file",
        &[
            ("Read `references/gusts.md` from the skill.", 6),
            ("Run `scripts/gust.py` from the root of this skill.", 6),
            ("Run `scripts/gust.py` from the current skill folder.", 6),
            (
                "| Skill | Page |\n|---|---|\n| Sailing | `references/gusts.md` |",
                8,
            ),
            ("Read `references/gusts.md` in the tides skill.", 6),
        ],
    );
}

#[test]
fn a_file_is_ignored_by_its_own_pattern_even_if_the_skill_is_too() {
    let project = Project::empty();
    let skill = format!("{}For the voice, see VOICE.md.\n", plain("tides"));
    project
        .write(".claude/skills/tides/SKILL.md", skill)
        .commit();
    assert_reported(
        project.write(".gitignore", ".claude/skills/*\n"),
        "missing-file",
    );
    assert_pedantic(
        project.write(".gitignore", ".claude/skills/*\nVOICE.md\n"),
        "missing-file",
    );
}

#[test]
fn a_script_may_write_another_from_a_table() {
    let project = plugin_with("Run `sh scripts/ebb.sh`.");
    assert_reported(
        project.write("skills/tides/scripts/start.py", "run(\"scripts/ebb.sh\")\n"),
        "missing-file",
    );
    assert_pedantic(
        project.write(
            "skills/tides/scripts/start.py",
            "FILES = {\"scripts/ebb.sh\": \"date\"}\n",
        ),
        "missing-file",
    );
}
