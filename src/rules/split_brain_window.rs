use super::{
    rule::{Check, Rule},
    subject::{Occasion, Subject},
};
use crate::{
    election::Controller,
    finding::{Finding, RuleId, Severity},
};

pub const RULE: Rule = Rule {
    id: RuleId::SplitBrainWindow,
    severity: Severity::Note,
    occasions: &[Occasion::Apply, Occasion::Audit],
    fixes: false,
    summary: "A standby can take the lease before a cut-off leader gives up",
    explanation: "\
A leader that is cut off gives up one retry period plus the renew deadline after its last renewal. A standby may take
over one lease duration after it. Unless the lease is the longer, there can be a moment with two leaders.

Many programs ship such timings, so this is a note. The timings that hustings writes leave no window.",
    check: Check::Controller(check),
};

fn check(_: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    let timings = controller.timings().filter(|timings| timings.has_window())?;
    let (gives_up, lease) = (timings.renew + timings.retry, timings.lease.floor());
    let finding = RULE
        .finding(format!(
            "a cut-off leader acts for up to {gives_up}, and a standby may take over after {lease}"
        ))
        .at_setting(controller, controller.lease.origin);
    Some(match &controller.lease.spelt {
        Some(spelt) => finding.advise(format!(
            "set {}={}",
            spelt.name,
            spelt.syntax.write(timings.without_window().lease)
        )),
        None => finding,
    })
}
