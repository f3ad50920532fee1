use serde_json::{Value, json};

use crate::support::Project;

const DUPLICATES: &str = "REQUIREMENT_DUPLICATES.md";

fn shop() -> Project {
    Project::fixture("conflicts/shop")
}

/// Each entry of the JSON's `list` as its `keys`, then "path:line" for each source.
fn found(project: &Project, arguments: &[&str], list: &str, keys: &[&str]) -> Vec<String> {
    let json = project
        .run(&[&["conflicts", "--format", "json"], arguments].concat())
        .json();
    let brief = |entry: &Value| {
        let sources = entry["sources"].as_array().unwrap().iter();
        let places = sources.map(|source| format!("{}:{}", source["path"], source["line"]));
        keys.iter()
            .map(|key| entry[key].to_string())
            .chain(places)
            .collect::<Vec<_>>()
            .join(" ")
            .replace('"', "")
    };
    json[list].as_array().unwrap().iter().map(brief).collect()
}

fn types(project: &Project, arguments: &[&str]) -> Vec<String> {
    let conflicts = found(project, arguments, "conflicts", &["type"]);
    conflicts
        .iter()
        .map(|conflict| conflict.split(' ').next().unwrap().to_owned())
        .collect()
}

#[test]
fn each_planted_type_is_found_and_json_writes_nothing() {
    let project = shop();
    let before = project.files();
    assert_eq!(
        found(
            &project,
            &[],
            "conflicts",
            &["type", "severity", "potential"]
        ),
        [
            "Direct High false .github/copilot-instructions.md:5 specs/004-support/spec.md:20",
            "Direct High false specs/001-orders/spec.md:13 specs/004-support/spec.md:13",
            "Priority Medium false specs/001-orders/spec.md:5 specs/004-support/spec.md:7",
            "DataModel Medium false specs/001-orders/spec.md:28 specs/004-support/spec.md:27",
            "RBAC Medium true specs/001-orders/spec.md:15 specs/004-support/spec.md:14",
            "Flow Medium true specs/001-orders/spec.md:16 specs/004-support/spec.md:15",
            "Retention Medium true specs/001-orders/spec.md:18 specs/004-support/spec.md:17",
            "Versioning Medium true specs/001-orders/spec.md:19 specs/004-support/spec.md:18",
            "Tenant Medium true specs/001-orders/spec.md:17 specs/004-support/spec.md:16",
            "Terminology Low true specs/001-orders/spec.md:20 specs/004-support/spec.md:19",
        ]
    );
    let across = "AcrossSpecs true archive/2025/006-tokens/spec.md:5 specs/001-orders/spec.md:22";
    let within = "WithinSpec false specs/001-orders/spec.md:21 specs/001-orders/spec.md:32";
    assert_eq!(
        found(&project, &[], "duplicates", &["scope", "exact"]),
        [across, within]
    );
    assert_eq!(project.files(), before);
}

#[test]
fn both_reports_follow_their_templates_and_a_second_run_changes_nothing() {
    let (project, arguments) = (shop(), ["conflicts", "--type", "Flow"]);
    let run = project.run(&arguments);
    assert_eq!(
        (run.code, run.stderr.as_str()),
        (0, "2 duplicates listed in REQUIREMENT_DUPLICATES.md\n")
    );
    insta::assert_snapshot!("report", run.stdout.split("- 006 —").next().unwrap());
    let group = "2. [Scope: WithinSpec]\n   - Canonical Requirement: System MUST encrypt addresses at rest.\n";
    let written = project.read(DUPLICATES);
    assert!(
        written.contains("- By scope: {WithinSpec: 1, AcrossSpecs: 1}\n")
            && written.contains(group),
        "{written}"
    );

    let before = project.files();
    assert_eq!(
        (project.run(&arguments).stdout, project.files()),
        (run.stdout, before)
    );
}

#[test]
fn diff_previews_and_links_are_relative_to_the_written_file() {
    let project = shop();
    let before = project.files();
    assert!(
        project
            .run(&["conflicts", "specs", "--diff"])
            .stdout
            .contains("+# Duplicate Requirements")
    );
    assert_eq!(project.files(), before);

    let run = project.run(&["conflicts", "specs"]);
    assert!(
        run.stdout
            .contains("(.github/copilot-instructions.md#L5-L5)"),
        "{}",
        run.stdout
    );
    assert!(
        project
            .read("specs/REQUIREMENT_DUPLICATES.md")
            .contains("(001-orders/spec.md#L21-L21)")
    );
}

#[test]
fn a_file_that_someone_else_wrote_is_kept_under_the_first_free_name() {
    let project = shop();
    project
        .write(DUPLICATES, "\u{FEFF}# Ours\r\n")
        .write("REQUIREMENT_DUPLICATES.md.bak", "older");
    let before = project.files();
    assert!(
        project
            .run(&["conflicts", "--diff"])
            .stderr
            .contains("would be kept as")
    );
    assert_eq!(project.files(), before);

    let run = project.run(&["conflicts"]);
    assert!(
        run.stderr
            .contains("is kept as `REQUIREMENT_DUPLICATES.md.bak2`"),
        "{run:?}"
    );
    assert_eq!(
        project.read("REQUIREMENT_DUPLICATES.md.bak2"),
        "\u{FEFF}# Ours\r\n"
    );
    assert_eq!(project.read("REQUIREMENT_DUPLICATES.md.bak"), "older");
    assert!(
        project
            .read(DUPLICATES)
            .starts_with("# Duplicate Requirements")
    );

    project.run(&["conflicts", "--feature", "001"]);
    assert_eq!(project.files().len(), before.len() + 1);
}

#[test]
fn filters_choose_features_and_types() {
    let project = shop();
    assert_eq!(
        types(&project, &["--type", "rbac,DataModel"]),
        ["DataModel", "RBAC"]
    );
    assert_eq!(types(&project, &["--feature", "4,006-tokens"]), ["Direct"]);
    project
        .run(&["conflicts", "--feature", "001,009"])
        .assert_refused("no spec has the feature `009`");
    project
        .run(&["conflicts", "--type", "Roles"])
        .assert_refused("choose from Direct, Priority");
}

#[test]
fn decisions_come_from_a_constitution_or_the_named_file() {
    let project = shop();
    project.write(
        ".specify/memory/constitution.md",
        "# Constitution\n\nRefresh tokens MUST expire after 7 days.\n",
    );
    project.write(
        "adr.md",
        "- Never delete invoices.\n- Labels MUST print within 30 seconds.\n",
    );
    project.edit(
        "specs/004-support/spec.md",
        "- **FR-010**",
        "- Labels MUST print within 10 seconds.\n- **FR-010**",
    );
    assert_eq!(types(&project, &["--feature", "004"]), ["Direct", "Direct"]);
    let adr = found(
        &project,
        &["--feature", "004", "--decisions", "adr.md"],
        "conflicts",
        &["severity"],
    );
    assert_eq!(
        adr,
        [
            "Medium adr.md:2 specs/004-support/spec.md:22",
            "Medium adr.md:1 specs/004-support/spec.md:17"
        ]
    );
    project.write(
        ".specify/memory/constitution.md",
        "# [PROJECT_NAME]\n\nAll work MUST follow [PRINCIPLE_1_NAME].\n",
    );
    assert_eq!(
        project.run(&["conflicts", "--format", "json"]).json()["decisions"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    project
        .run(&["conflicts", "--decisions", "gone.md"])
        .assert_refused("`gone.md` does not exist");
}

#[test]
fn what_the_template_wrote_is_no_requirement() {
    let project = shop();
    project.write(
        "Template/spec-template.md",
        "- **FR-001**: Access tokens MUST expire after 15 minutes\n",
    );
    assert_eq!(found(&project, &[], "duplicates", &["scope"]).len(), 1);
}

#[test]
fn a_malformed_spec_is_named_and_skipped() {
    let project = shop();
    project
        .write("specs/007-binary/spec.md", b"\x00\x01")
        .write("specs/008-empty/spec.md", "");
    let run = project.run(&["conflicts", "--format", "json"]);
    assert!(
        run.stderr
            .contains("warning: `specs/007-binary/spec.md` is binary"),
        "{run:?}"
    );
    assert!(
        run.stderr
            .contains("warning: `specs/008-empty/spec.md` states no requirements"),
        "{run:?}"
    );
    assert_eq!(
        (run.code, &run.json()["summary"]["conflicts"]),
        (0, &Value::from(10))
    );
    let report = project.run(&["conflicts"]).stdout;
    assert!(
        report.contains("- Skipped: specs/008-empty/spec.md states no requirements\n"),
        "{report}"
    );
}

#[test]
fn without_specs_it_says_what_it_needs() {
    let project = Project::empty();
    project.write("docs/spec.md", "- **FR-001**: It MUST work.\n");
    project
        .run(&["conflicts"])
        .assert_refused("expected `spec.md` in numbered feature folders");
    project
        .run(&["conflicts", "nowhere"])
        .assert_refused("`nowhere` does not exist");
    assert_eq!(project.files().len(), 1);
}

#[test]
fn line_ends_a_byte_order_mark_and_no_break_spaces_change_nothing() {
    let project = shop();
    let expected = project.run(&["conflicts"]).stdout;
    let text = project
        .read("specs/001-orders/spec.md")
        .replace('\n', "\r\n")
        .replace("User Story", "User\u{A0}Story");
    project.write("specs/001-orders/spec.md", format!("\u{FEFF}{text}"));
    assert_eq!(project.run(&["conflicts"]).stdout, expected);
}

/// What two specs are to each other, with `\n` written as `;`.
const PAIRS: &str = "
Direct false | - Labels MUST be printed. | - Labels are never printed.
Direct false | - A PIN MUST be 4 digits. | - A PIN MUST be six digits.
Direct true | - If T < LO, the unit MUST heat. | - If T > LO, the unit MUST heat.
Direct true | - If it is signed, the order MUST ship. | - If it is not signed, the order MUST ship.
Direct true | - Prices MUST be in USD. | - Prices MUST be in JPY.
Direct true | - Owners MUST rate guests. | - Guests MUST rate owners.
Direct true | - Users MUST give a phone or an address. | - Users MUST give a phone and an address.
Retention false | - Logs MUST be kept for 30 days. | - System MUST retain logs for 1 year.
DataModel false | - A lead's stage MUST be one of new, won. | - Lead stage is new, won or lost.
RBAC false | **Viewers**;- Cannot delete posts | - Viewers MUST be able to delete posts.
Priority true | ### User Story 1 - Split bills (Priority: P2) | ### User Story 4 - Split bills (Priority: P3)
DataModel true | ## Entities;- **User**;  - id (string, UUID) | ## Entities;- **User**;  - id (string/UUID, primary key)
DataModel true | ## Entities;- **Task**;  - Fields: id, title | ## Entities;- **Task**;  - Fields: id, tags
Priority false | - Split bills MUST work. (Priority: P1) | - [P3] Split bills MUST work.
AcrossSpecs | - Logs MUST be kept for one year. | - System MUST retain logs for 12 months.
AcrossSpecs | - Admins MUST be alerted after 3 failures. | - After 3 failures, admins MUST be alerted.
AcrossSpecs | - If a card expires the system shall warn its owner. | - System MUST warn its owner if a card expires.
AcrossSpecs | - System MUST log the reason and email the buyer. | - System MUST email the buyer and log the reason.
AcrossSpecs | - System MUST send it to admins within 5 minutes. | - System MUST send it within 5 minutes to admins.
AcrossSpecs | - It MUST keep the name, age and town of buyers. | - It MUST keep the age, town and name of buyers.
AcrossSpecs | - Staff MUST check a bill if it is large. | - If it is large staff MUST check a bill.
WithinSpec | - Links MUST expire after 2 days.;## Clarifications;- Q: When do unused links expire? → A: 2 days | - It MUST work.
nothing | - Links MUST expire after 2 days.;- Unused carts MUST go.;## Clarifications;- Q: When do carts expire? → A: 2 days | - It MUST work.
Direct false | - When a cart is empty, users MUST NOT pay. | - Users MUST pay when a cart is empty.
Direct true | - It MUST send mail to buyers and texts to guests. | - It MUST send mail to guests and texts to buyers.
Flow true | - Refunds MUST be paid before goods arrive. | - After goods arrive, refunds MUST be paid.
WithinSpec | - Guests MUST NOT export invoices.;## Clarifications;- Q: Can guests export invoices? → A: No | - It MUST work.
nothing | - Guests MUST NOT export invoices.;## Clarifications;- Q: Can guests export invoices? → A: Yes | - It MUST work.
nothing | - Admin sessions MUST end after 30 minutes.;## Clarifications;- Q: How long is a cart kept? → A: 30 minutes | - It MUST work.
DataModel true | ## Entities;- **Tier**: one of free, pro | ## Entities;- **Tier**: One of free, pro or team.
DataModel true | ## Entities;- **Order**: Has a state (new, paid, sent) | ## Entities;- **Order**: Has a status (new, paid)
nothing | ## Entities;- **Web Session**: Has a state (open, shut, idle) | ## Entities;- **Chat Session**: Has a status (open, shut)
Direct true | - System MUST allow moves to savings. | - System MUST allow moves from savings.
nothing | - Users MUST be able to create and rename lists. | - Users MUST be able to create, rename and sort lists.
nothing | - It MUST show a team page to admins.;- Teams MUST have names.;- An idle team MUST close. | - It MUST show a user page to admins.;- Users MUST sign up by mail.;- A user MUST pay monthly fees.
nothing | - Access tokens MUST last for 7 days.;- Refresh tokens MUST last for 30 days. | - It MUST work.
nothing | ### User Story 1 - Create a scoped token (Priority: P1) | ### User Story 4 - Users create scoped tokens (Priority: P6)
Direct true | - Export of 500 rows MUST end within 10 seconds. | - Export of up to 500 rows MUST end within 30 seconds.
nothing | ## Entities;- **Cart**;  - Edit code (secret, kept);  - View code (public, kept) | - It MUST work.
DataModel true | ## Entities;- **Cart**;  - Edit code (secret, kept) | ## Entities;- **Cart**;  - View code (public, kept)
nothing | ### Admin requirements;- Can delete posts | ### Guest requirements;- Cannot delete posts
nothing | **Viewers**;- Cannot delete posts | **Editors**;- Can delete posts
nothing | ### Free plan;- Uploads MUST stop at 1 GB.;### Pro plan;- Uploads MUST stop at 9 GB. | - It MUST work.
nothing | ## Entities;- **Order**;  - status (new/paid) | ## Entities;- **Ticket**;  - status (new/closed)
nothing | - Keep logs for 1 day. | - Keep logs for [NEEDS CLARIFICATION: 2 days?];- It MUST work.";

#[test]
fn a_pair_is_firm_only_when_certain_and_a_duplicate_only_when_nothing_differs() {
    for row in PAIRS.lines().skip(1) {
        let (project, cells) = (Project::empty(), row.replace(';', "\n"));
        let cells: Vec<&str> = cells.split(" | ").collect();
        project.write("1/spec.md", format!("## Requirements\n{}", cells[1]));
        project.write("2/spec.md", format!("## Requirements\n{}", cells[2]));
        let mut all = found(&project, &[], "conflicts", &["type", "potential"]);
        all.extend(found(&project, &[], "duplicates", &["scope"]));
        let verdicts: Vec<&str> = all
            .iter()
            .map(|entry| entry.split(" 1/").next().unwrap())
            .collect();
        assert_eq!(
            verdicts.join(", "),
            cells[0].replace("nothing", ""),
            "{row}"
        );
    }
}

#[test]
fn requirements_are_read_however_they_are_laid_out() {
    for form in [
        "### FR-1: @\n\n",
        "REQ1 @\n",
        "@\n",
        "•\tFR-1 @\n",
        "    - **FR-1**: @\n",
        "### FR-1: Name\n@\n",
    ] {
        let lines = ["Carts MUST hold 5 items.", "Carts MUST hold 9 items."]
            .map(|text| form.replace('@', text));
        let project = Project::empty();
        project.write(
            "1/spec.md",
            format!("# Carts\n\n## Requirements\n\n{}", lines.concat()),
        );
        let json = project.run(&["conflicts", "--format", "json"]).json();
        assert_eq!(
            json["conflicts"][0]["differences"],
            json!([["5"], ["9"]]),
            "{form}"
        );
    }
}

#[test]
fn about_lists_one_subject_across_specs_and_writes_nothing() {
    let (project, arguments) = (shop(), ["conflicts", "--about", "order status"]);
    let before = project.files();
    let json = project
        .run(&[&arguments[..], &["--format", "json"]].concat())
        .json();
    assert_eq!(
        (
            &json["statements"][0]["context"],
            &json["statements"][1]["line"]
        ),
        (&json!("Order"), &json!(28))
    );
    assert!(
        project
            .run(&arguments)
            .stdout
            .contains("#L27-L27) entity: (Order) status: pending, paid, returned\n2. ")
    );
    project
        .run(&["conflicts", "--about", "the"])
        .assert_refused("name a subject");
    assert_eq!(project.files(), before);
}

#[test]
fn a_requirement_stays_text_in_the_reports() {
    let project = Project::empty();
    let spec = "## Requirements\n\n- **FR-001**: Pages MUST escape `<b>` and `[a](b)` and \u{1b}[2J and `##[error]`.\n";
    project
        .write("001-a (x)/spec.md", spec)
        .write("002-b/spec.md", spec);
    let run = project.run(&["conflicts"]);
    let written = project.read(DUPLICATES);
    assert!(
        written.contains(r"\<b> and \[a\](b)")
            && written.contains("(001-a%20%28x%29/spec.md#L3-L3)"),
        "{written}"
    );
    assert!(
        ![written, run.stdout]
            .iter()
            .any(|page| page.contains('\u{1b}') || page.contains("##["))
    );
}

#[test]
fn specs_in_other_languages_get_one_warning_an_index_and_exact_duplicates() {
    let project = Project::empty();
    let spanish = "# Pedidos\n\n## Requisitos\n\n- El sistema MUST permitir que un cliente cancele su pedido en línea.\n\
        - El sistema MUST permitir que un cliente edite su pedido en línea.\n";
    project
        .write("001-a/spec.md", spanish)
        .write("002-b/spec.md", spanish.replace("edite", "repita"))
        .write(
            "003-c/spec.md",
            "## 要件\n\n- 注文を印刷できる\n- 注文を検索できる\n",
        );
    let json = project.run(&["conflicts", "--format", "json"]).json();
    assert_eq!(
        (
            &json["summary"]["conflicts"],
            &json["summary"]["duplicates"]
        ),
        (&json!(0), &json!(1))
    );
    let run = project.run(&["conflicts"]);
    assert_eq!(run.stderr.matches("not in English").count(), 1, "{run:?}");
    assert!(
        run.stdout
            .contains("- 003 — n/a — n/a — \"注文を検索できる\" — "),
        "{run:?}"
    );
}

#[test]
fn the_index_names_a_subject_and_an_action_only_where_the_grammar_shows_them() {
    let project = Project::empty();
    project.write(
        "1/spec.md",
        "## Requirements\n\n- Lazy load components\n- System MUST retain audit logs for 30 days.\n\
         - System MUST allow guests to print a receipt.\n- When it rains, roofs MUST NOT be opened.\n\
         - Guests MUST NOT edit view-only pages.\n- Users can lazy load images.\n",
    );
    let report = project.run(&["conflicts"]).stdout;
    let lines = report
        .lines()
        .filter_map(|line| line.strip_prefix("- 1 — ")?.split(" — n/a — [").next());
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [
            "n/a — n/a — \"Lazy load components\"",
            "System — retain audit logs for 30 days — required",
            "System — allow guests to print a receipt — required",
            "n/a — n/a — \"When it rains, roofs MUST NOT be opened.\"",
            "Guests — edit view-only pages — forbidden",
            "Users — lazy load images — allowed"
        ]
    );
}

#[test]
fn the_index_neither_turns_a_ban_round_nor_cuts_a_wrapped_sentence() {
    let project = Project::empty();
    project.write(
        "specs/001-shop/spec.md",
        "# Shop\n\n## Requirements\n\n- **FR-001**: No guest may export invoices.\n\
         - **FR-002**: The system MUST show \"تعذر إتمام عملية الدفع، حاول مرة أخرى لاحقا\".\n\n\
         The two roles of the shop\nMUST be checked by the database.\n",
    );
    let run = project.run(&["conflicts"]);
    assert!(
        run.stdout.contains("\"No guest may export invoices.\""),
        "{run:?}"
    );
    assert!(run.stdout.contains("shop MUST be checked"), "{run:?}");
    assert!(!format!("{run:?}").contains("not in English"), "{run:?}");
}

#[test]
fn past_changes_and_unnumbered_specs_are_named_and_not_compared() {
    let project = Project::empty();
    for (folder, rows) in [
        ("specs/001-export", 500),
        ("openspec/specs/export", 500),
        (
            "openspec/changes/archive/2026-01-05-export/specs/export",
            100,
        ),
    ] {
        let rule =
            format!("## Requirements\n\n- **FR-001**: An export MUST have at most {rows} rows.\n");
        project.write(&format!("{folder}/spec.md"), rule);
    }
    let report = project.run(&["conflicts", "--format", "json"]).json();
    assert_eq!(report["conflicts"], json!([]));
    let warning = report["warnings"].to_string();
    assert!(
        warning.contains("openspec/specs/") && warning.contains("archive/"),
        "{warning}"
    );
}

#[test]
fn a_decision_counts_before_a_list_and_under_a_heading_about_testing() {
    let rule = "Sessions MUST expire after 30 minutes.";
    for decision in [
        format!(
            "## Sessions\n\n{rule} Check these:\n\n- the cookie has its own date of expiry as well.\n"
        ),
        format!("## Testing Requirements\n\n{rule}\n"),
    ] {
        let project = Project::empty();
        let spec = format!(
            "## Requirements\n\n- **FR-001**: {}\n",
            rule.replace("30", "60")
        );
        project.write("specs/001-login/spec.md", spec).write(
            ".specify/memory/constitution.md",
            format!("# Rules\n\n{decision}"),
        );
        assert_eq!(types(&project, &[]).len(), 1, "{decision}");
    }
}
