//! Audits the cluster on an interval and exports the findings, since a webhook that fails open can miss things.

use std::{sync::Arc, time::Duration};

use indicatif::ProgressBar;

use super::telemetry::Metrics;
use crate::{
    cluster::Cluster,
    commands::audit,
    engine::{decision::Judge, text::printable},
};

pub async fn run(cluster: Cluster, judge: Arc<Judge>, metrics: Arc<Metrics>, interval: Duration) {
    loop {
        if let Err(error) = audit_once(&cluster, judge.clone(), &metrics).await {
            metrics.audit_errors.inc();
            tracing::warn!("the audit is incomplete: {}", printable(&format!("{error:#}")));
        }
        tokio::time::sleep(interval).await;
    }
}

/// On a thread of its own: judging a large cluster takes long enough to hold reviews up.
async fn audit_once(cluster: &Cluster, judge: Arc<Judge>, metrics: &Metrics) -> anyhow::Result<()> {
    let (cluster, runtime) = (cluster.clone(), tokio::runtime::Handle::current());
    let report = tokio::task::spawn_blocking(move || {
        let snapshot = runtime.block_on(audit::gather(&cluster, &judge, None, &ProgressBar::hidden()))?;
        anyhow::Ok(audit::assess(&audit::Terms::of(&judge), &snapshot))
    });
    let report = report.await??;
    metrics.set_audit_findings(report.all_findings());
    report.problems.first().map_or(Ok(()), |hidden| Err(anyhow::anyhow!("{hidden}")))
}
