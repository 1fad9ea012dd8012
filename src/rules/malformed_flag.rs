use super::{
    rule::{Check, Rule},
    subject::{Occasion, Subject},
};
use crate::{
    election::{Controller, Fault, FaultKind, Origin},
    finding::{Finding, RuleId, Severity},
    text::{clipped, quoted},
    workload::Role,
};

pub const RULE: Rule = Rule {
    id: RuleId::MalformedFlag,
    severity: Severity::Error,
    occasions: &[Occasion::Apply, Occasion::Audit],
    fixes: false,
    summary: "An election setting that the program refuses or misreads",
    explanation: "\
A value that does not parse, or an election flag of another program or release, makes the program exit at start.
`--leader-elect false` turns election on, and under Go's `flag` package it also hides every later flag.

This is a warning where the outcome is not certain: with no profile, in a release newer than the profile, where the
program ignores what it cannot read, and for a flag after a word that ends the flags. So is a setting that hustings added
earlier, if it now overrules a written one or the container no longer has a profile.",
    check: Check::Workload(check),
};

/// A longer list helps nobody.
const MOST_FAULTS: usize = 16;

fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let of = |controller| {
        faults(controller).map(move |fault| describe(subject, controller, fault).about(controller))
    };
    subject.controllers.iter().flat_map(of).collect()
}

fn faults(controller: &Controller) -> impl Iterator<Item = &Fault> {
    let certain_first = [true, false]
        .into_iter()
        .flat_map(|certain| controller.faults.iter().filter(move |f| f.certain == certain));
    certain_first.take(MOST_FAULTS)
}

fn describe(subject: &Subject<'_>, controller: &Controller, fault: &Fault) -> Finding {
    let name = clipped(&fault.name);
    let outcome =
        if fault.certain { "so it would exit at start" } else { "so it may exit at start or ignore it" };
    let mut finding = match &fault.kind {
        FaultKind::BadValue { text, expected, ignored } => {
            let value = text.as_deref().map_or_else(|| "the value".into(), |text| format!("the value {}", quoted(text)));
            let outcome = if *ignored { "so it is ignored" } else { outcome };
            let place = if fault.origin == Origin::Fetched { ", in its ConfigMap" } else { "" };
            RULE.finding(format!("{value} of {name} is not valid, {outcome}")).advise(format!("write {expected}{place}"))
        }
        FaultKind::StrayBoolean(word) => RULE
            .finding(format!("a Go program reads `{name} {word}` as {name}=true and a stray word, which can stop it or hide later flags"))
            .advise(format!("write {name}={word}, as one item")),
        FaultKind::Foreign(role) => RULE
            .finding(format!("{} has no flag {name} at this version, {outcome}", controller.profile.name))
            .advise(right_spelling(controller, *role)),
        FaultKind::Unread => RULE
            .finding(format!("{name} comes after a word that ends the flags, so it has no effect"))
            .advise("move it before that word"),
        FaultKind::RunTogether => RULE
            .finding(format!("{name} shares its list item with the words after it, {outcome}"))
            .advise(format!("give each flag an item of its own, as {name}=VALUE")),
        // Taken out on its own, either would only be put back.
        FaultKind::Overrules => RULE
            .finding(format!("hustings added {name} earlier, and it overrules another value that is now written"))
            .advise_command("write the value that you want in its place", subject.workload.id().kubectl("edit")),
        FaultKind::Inherited => RULE
            .finding(format!("hustings added {name} for a program that this may no longer be, {outcome}"))
            .advise_command(
                "if it lacks that, take it out together with some other change to the pod template",
                subject.workload.id().kubectl("edit"),
            ),
    };
    if matches!(fault.kind, FaultKind::Foreign(_)) && controller.profile.is_generic() {
        finding =
            finding.advise("if your program does have it, give it a profile with `hustings profile draft`");
    }
    if matches!(fault.origin, Origin::Ours { .. })
        && !matches!(fault.kind, FaultKind::Overrules | FaultKind::Inherited)
    {
        finding = finding.advise_removing_ours(subject.workload, &name);
    }
    finding.at_setting(controller, fault.origin).at_most(if fault.certain {
        Severity::Error
    } else {
        Severity::Warning
    })
}

fn right_spelling(controller: &Controller, role: Option<Role>) -> String {
    let spelt = match role {
        Some(Role::Switch) => &controller.switch.spelt,
        Some(Role::Lease) => &controller.lease.spelt,
        Some(Role::Renew) => &controller.renew.spelt,
        Some(Role::Retry) => &controller.retry.spelt,
        None => &None,
    };
    match (role, spelt) {
        (Some(role), Some(spelt)) => format!("use {}, which is its {}", spelt.name, role.noun()),
        (Some(role), None) => format!("remove it; its {} cannot be set", role.noun()),
        (None, _) => {
            format!("remove it; `hustings profile show {}` lists its settings", controller.profile.name)
        }
    }
}
