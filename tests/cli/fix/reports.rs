//! What a person adds to a generated report is never dropped unasked.

use crate::support::Project;

#[test]
fn a_report_that_someone_has_added_to_is_not_replaced_unasked() {
    for name in ["audit.md", "audit.html", "audit.json", "audit.txt"] {
        let (project, command) = (Project::valid(), format!("audit --output {name}"));
        project.succeed(&command);
        project.edit(name, "\n", "\r\n").succeed(&command);
        project.append(name, "Ask the team about this.\n");
        project.refuse(&command, "has been edited");
        project.succeed(&format!("{command} --force"));
    }
}

#[test]
fn an_edited_list_of_duplicates_is_kept_as_a_backup() {
    const LIST: &str = "REQUIREMENT_DUPLICATES.md";
    let project = Project::empty();
    let spec = "## Requirements\n\n- **FR-001**: System MUST keep invoices for 7 years.\n";
    project
        .write("specs/001-a/spec.md", spec)
        .write("specs/002-b/spec.md", spec);
    project.succeed("conflicts");
    project
        .write("specs/003-c/spec.md", spec)
        .succeed("conflicts");
    assert!(!project.path(&format!("{LIST}.bak")).exists());
    project
        .append(LIST, "Agreed to keep both.\n")
        .succeed("conflicts");
    assert!(
        project
            .read(&format!("{LIST}.bak"))
            .ends_with("Agreed to keep both.\n")
    );
}
