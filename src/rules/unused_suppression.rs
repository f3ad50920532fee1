//! The engine raises this rule, since only it knows what each comment silenced.

rule! {
    /// A `skillkit-ignore` comment silences nothing, or names no rule.
    ///
    /// Left in place, it would hide the next real finding there. A comment for a
    /// rule that did not run, because of the profile or the settings, is not reported.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// <!-- skillkit-ignore V-07: this step is for one host -->
    /// 1. Open the issue.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// <!-- skillkit-ignore V-07: this step is for one host -->
    /// 1. Open the GitHub issue.
    /// ```
    name: "unused-suppression", profiles: Both, task: TaskKind::Suppressions
}
