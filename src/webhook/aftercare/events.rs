//! Tells of a patch and of each new error or warning, in one Event on the workload.

use std::{
    collections::HashSet,
    sync::{Arc, MutexGuard, PoisonError},
};

use anyhow::Result;
use tokio::sync::mpsc;

use super::follower::Follower;
use crate::{
    cluster::{Event, Selected},
    engine::{
        facts::Duty,
        finding::{Finding, RuleId, Severity},
        rules::{RULES, Trigger},
        text::{digest, printable},
        workload::{Workload, WorkloadId},
    },
    webhook::{audit::Audited, lookups::Changed},
};

/// In characters, so that it stays a few lines of `kubectl describe`.
const LONGEST_MESSAGE: usize = 400;
/// Without a periodic audit, nothing else would ever be forgotten.
const MOST_REMEMBERED: usize = 20_000;

impl Event {
    pub(super) fn on(workload: &Workload, reason: &str, key: String, message: String) -> Self {
        Self {
            workload: workload.id(),
            uid: workload.metadata.uid.clone(),
            key,
            is_warning: false,
            reason: reason.into(),
            message: shortened(&message),
        }
    }

    /// `None` for a note, and for what a withdrawal's own Event has said.
    fn of_finding(id: &WorkloadId, uid: &str, finding: &Finding) -> Option<Self> {
        let is_withdrawn = finding.rule == RuleId::FailedPatch && !finding.is_live;
        let capitalised = |word: &str| {
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>()
        };
        let advised = finding
            .remedies
            .first()
            .map(|remedy| finding.labelled(&format!("{}. Fix: {}", finding.consequence, remedy.advice)));
        let is_whole = |text: &String| {
            text.len() <= LONGEST_MESSAGE
                && finding.remedies.first().is_some_and(|remedy| remedy.command.is_none())
        };
        // `explain` judges a workload as an audit does, which can seldom ask about RBAC.
        let is_audited = finding.rule != RuleId::MissingLeaseAccess
            && RULES.iter().any(|rule| rule.id == finding.rule && rule.triggers.contains(&Trigger::Audit));
        let topic = if is_audited { format!("{}/{}", id.kind, id.name) } else { finding.rule.to_string() };
        (finding.severity > Severity::Note && !is_withdrawn).then(|| Self {
            workload: id.clone(),
            uid: uid.into(),
            key: format!("{} {:?} {}", finding.severity, finding.container, finding.key),
            is_warning: true,
            reason: finding.rule.to_string().split('-').map(capitalised).collect(),
            message: format!(
                "{}. See: hustings explain {topic}",
                advised
                    .filter(is_whole)
                    .unwrap_or_else(|| shortened(&finding.labelled(&finding.consequence))),
            ),
        })
    }
}

fn shortened(text: &str) -> String {
    let text = printable(text);
    match text.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => format!("{}…", text.get(..end).unwrap_or_default()),
        None => text.into(),
    }
}

impl Follower {
    fn told(&self) -> MutexGuard<'_, HashSet<String>> {
        self.told.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn tell(&self, event: Event) {
        if !self.is_asked_to(Duty::Tell) || self.told().contains(&event.name()) {
            return;
        }
        if let Err(error) = self.cluster.write_event(&event).await {
            return self.report_failure(Duty::Tell, &event.workload, &error.into());
        }
        let mut told = self.told();
        if told.len() >= MOST_REMEMBERED {
            told.clear();
        }
        told.insert(event.name());
    }

    pub(super) async fn tell_of_changes(self: Arc<Self>, mut changes: mpsc::Receiver<Changed>) {
        while let Some(changed) = changes.recv().await {
            if let Err(error) = self.tell_of_change(&changed).await {
                self.report_failure(Duty::Tell, &changed.id, &error);
            }
        }
    }

    async fn tell_of_change(&self, changed: &Changed) -> Result<()> {
        let Some(workload) = self.judged_workload(&changed.id).await? else { return Ok(()) };
        if let Some(reason) = workload.reason().filter(|_| changed.has_new_template) {
            self.tell(Event::on(&workload, "Patched", digest(workload.template.text()), reason)).await;
        }
        let findings =
            self.with_facts(|facts| self.judge.assess(&workload, Trigger::Apply, facts).findings).await?;
        for event in findings
            .iter()
            .filter_map(|finding| Event::of_finding(&changed.id, &workload.metadata.uid, finding))
        {
            self.tell(event).await;
        }
        Ok(())
    }

    /// The warnings of a server's first audit are taken to be old, or every restart would repeat them all.
    pub async fn tell_of_audit(&self, workloads: &[Audited], is_first: bool) -> Result<()> {
        if !self.is_asked_to(Duty::Tell) {
            return Ok(());
        }
        let mut coverage = self.coverage().await?;
        if coverage.depends_on_labels() {
            coverage.list_namespaces(&self.cluster).await;
        }
        let mut standing = HashSet::new();
        for Audited { id, uid, labels, findings, .. } in workloads {
            if coverage.sees(id.kind, &id.namespace, labels) == Selected::LeftOut {
                continue;
            }
            for (finding, event) in
                findings.iter().filter_map(|finding| Some((finding, Event::of_finding(id, uid, finding)?)))
            {
                standing.insert(event.name());
                if is_first && !finding.is_error() {
                    self.told().insert(event.name());
                }
                self.tell(event).await;
            }
        }
        self.told().retain(|name| standing.contains(name));
        Ok(())
    }
}
