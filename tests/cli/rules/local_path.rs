use super::helpers::{
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
    tides::{SCRIPT, assert_each_gives, assert_each_is_clean, with_body},
    wording::wording,
};

#[test]
fn a_personal_home_folder_is_reported_once() {
    let bodies = [
        (
            "Read `C:\\Users\\mvarga\\a.md`, then `C:\\Users\\mvarga\\b.md`.",
            6,
        ),
        ("```bash\npython /home/mvarga/tides.py\n```", 7),
        ("```\ncat /Users/mvarga/tides.txt\n```", 7),
    ];
    assert_each_gives("local-path", &bodies);
    assert_each_is_clean(&[
        "Use `/home/user/a`, `/Users/yourname/a`, `/home/vscode/.cargo` or `C:\\Users\\Public\\a`.",
        "See https://example.com/home/mvarga/a.",
        "```\nReady at /Users/mvarga/project\n```",
    ]);
    assert_eq!(
        with_body("")
            .write(SCRIPT, "cd /Users/mvarga/tides\n")
            .findings(&[]),
        [format!("warning local-path {SCRIPT}:1")]
    );
}

#[test]
fn the_finding_names_the_folder() {
    insta::assert_snapshot!(wording(
        &with_body("Read `/home/józef/tides.md`."),
        "local-path"
    ));
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("local-path"));
}

#[test]
fn a_made_up_path_and_a_programs_home_pass() {
    assert_each_is_clean(&[
        "Open `/Users/mvarga/myproject/notes.md`.",
        "```sh\ncd /Users/mvarga/work/some-repo\n```",
        "```json\n{\"cwd\": \"/Users/mvarga/harbour\"}\n```",
        "```sh\ndocker run -v ./stubs:/home/wiremock/mappings wiremock\n```",
        "```sh\nls /home/tides/data\n```",
        "**Example for a design at `/Users/mvarga/harbour/design.md`:**",
        "```swift\n// Wrong: it differs for each user\nlet path = \"/Users/mvarga/Library/a.json\"\n```",
    ]);
    assert_each_gives(
        "local-path",
        &[
            ("Open `/Users/mvarga/my-notes/today.md`.", 6),
            ("Open `/Users/mvarga/projects/harbour/today.md`.", 6),
            ("```sh\n# Detect drift\ncd /Users/mvarga/harbour\n```", 8),
        ],
    );
}

#[test]
fn in_a_reference_page_only_a_path_to_a_skill_is_reported_on_a_first_run() {
    let project = plugin_with("See `references/notes.md`.");
    let notes = "skills/tides/references/notes.md";
    project.write(notes, "Open `/Users/mvarga/Documents/main.py`.\n");
    assert_pedantic(&project, "local-path");
    project.write(notes, "Open `/Users/mvarga/skills/tides/SKILL.md`.\n");
    assert_reported(&project, "local-path");
}

#[test]
fn a_block_that_is_titled_as_an_example_passes() {
    let block = "```sh\npython /home/mvarga/tools/tides.py\n```";
    assert_each_is_clean(&[&format!("Example:\n{block}")]);
    assert_reported(&plugin_with(&format!("Usage:\n{block}")), "local-path");
}

#[test]
fn a_home_on_another_machine_passes_in_the_whole_file() {
    assert_each_is_clean(&[
        "Run `scp site.tar web:/home/tidesite/www/`, then read `/home/tidesite/www/log.txt`.",
        "```sh\nssh web ls /home/tidesite/www/\n```",
    ]);
}

#[test]
fn a_path_that_nothing_shows_to_be_needed_is_pedantic() {
    for body in [
        "The page for `/home/mvarga/work/api` has another name.",
        "```yaml\npath: /Users/mvarga/code/harbour\n```",
    ] {
        assert_pedantic(&plugin_with(body), "local-path");
    }
    for body in [
        "Read `/home/mvarga/work/ports.md`.",
        "```sh\ncd /mnt/c/Users/mvarga/harbour\n```",
        "Data: `/home/mvarga/code/coast/skills/tides`.",
    ] {
        assert_reported(&plugin_with(body), "local-path");
    }
    let script = "cat /home/mvarga/work/ports.txt\n";
    assert_pedantic(
        plugin_with("Look it up.").write(SCRIPT, script),
        "local-path",
    );
    assert_reported(
        plugin_with("Run `sh scripts/tides.sh`.").write(SCRIPT, script),
        "local-path",
    );
}

#[test]
fn a_home_folder_may_be_on_a_mounted_disk() {
    assert_each_gives(
        "local-path",
        &[("Read `/mnt/home/mvarga/work/ports.md`.", 6)],
    );
}

#[test]
fn a_path_to_anything_is_nobodys_home() {
    super::helpers::tides::assert_each_is_clean(&["```sh\nls /Users/path/to/charts\n```"]);
}

#[test]
fn a_row_may_give_the_home_of_the_program_that_it_is_about() {
    let row = |name: &str| {
        super::helpers::first_run::plugin_with(&format!(
            "| Where | Path |\n|-|-|\n| {name} | `/home/astro/.local/bin/dbt` |\n\nRun `/home/astro/.local/bin/dbt build`."
        ))
    };
    assert_eq!(row("Astro Runtime").findings(&[]), [""; 0]);
    assert_eq!(row("Laptop").findings(&[]).len(), 1);
}

#[test]
fn a_hidden_folder_alone_leads_to_no_file() {
    use super::helpers::first_run::{assert_pedantic, assert_reported, plugin_with};
    let with = |path: &str| plugin_with(&format!("The header shows `/Users/maren/{path}`."));
    assert_pedantic(&with(".claude"), "local-path");
    assert_reported(&with(".claude/notes.md"), "local-path");
}
