//! The human format: a verdict, a line for each controller, the findings from errors down, and a count.

use std::{
    collections::BTreeMap,
    io::{self, Seek, Write},
};

use annotate_snippets::Renderer;
use tempfile::SpooledTempFile;

use super::{
    diagnostic::{Diagnostic, webhook_response},
    entry::{Entry, Reach, Reported},
    first_screen::Rows,
    layout::{WIDTH, paragraph},
    live_sections,
    model::{ConfigMapEntry, Report, Tally},
    wide,
};
use crate::engine::{finding::Severity, text::counted};

/// Findings wait for the verdict, which needs them all. Past this many bytes they wait in a temporary file.
const MOST_IN_MEMORY: usize = 8 << 20;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub has_colours: bool,
    pub shows_notes: bool,
}

/// A report that is gathered one workload at a time.
pub struct Page {
    style: Style,
    renderer: Renderer,
    rows: Rows,
    findings: BTreeMap<Severity, SpooledTempFile>,
}

impl Page {
    pub fn new(style: Style) -> Self {
        let renderer = if style.has_colours { Renderer::styled() } else { Renderer::plain() };
        Self { style, renderer: renderer.term_width(WIDTH), rows: Rows::default(), findings: BTreeMap::new() }
    }

    pub fn add(&mut self, entry: &Entry) -> io::Result<()> {
        self.rows.add(entry);
        entry.findings.iter().try_for_each(|found| {
            let subject = on_cluster(entry.subject(&found.finding), entry.cluster.as_deref());
            self.add_reported(found, subject, entry.reach)
        })
    }

    pub fn add_config_map(&mut self, entry: &ConfigMapEntry) -> io::Result<()> {
        entry
            .findings
            .iter()
            .try_for_each(|found| self.add_reported(found, entry.to_string(), Reach::Manifest))
    }

    fn add_reported(&mut self, found: &Reported, subject: String, reach: Reach) -> io::Result<()> {
        let Reported { finding, location, .. } = found;
        let webhook = webhook_response(found, reach);
        self.add_diagnostic(&Diagnostic { finding, subject, location: location.as_ref(), webhook })
    }

    fn add_diagnostic(&mut self, diagnostic: &Diagnostic<'_>) -> io::Result<()> {
        let severity = diagnostic.finding.severity;
        if severity == Severity::Note && !self.style.shows_notes {
            return Ok(());
        }
        let waiting = self.findings.entry(severity).or_insert_with(|| SpooledTempFile::new(MOST_IN_MEMORY));
        waiting.write_all(diagnostic.render(&self.renderer).as_bytes())
    }

    /// The whole report of `check`.
    pub fn write(mut self, mut to: impl Write, tally: &Tally) -> io::Result<()> {
        if let Some(verdict) = verdict(tally) {
            write!(to, "{verdict}\n{}", std::mem::take(&mut self.rows).render())?;
        }
        self.write_findings(to, tally)
    }

    fn write_findings(self, mut to: impl Write, tally: &Tally) -> io::Result<()> {
        for mut waiting in self.findings.into_values().rev() {
            waiting.rewind()?;
            io::copy(&mut waiting, &mut to)?;
        }
        to.write_all(summary(tally, self.style).as_bytes())?;
        to.flush()
    }
}

/// The whole report of `audit`. The wide table takes the place of the first screen's.
pub fn write_audit(mut to: impl Write, report: &Report, style: Style, is_wide: bool) -> io::Result<()> {
    let (mut page, tally) = (Page::new(style), report.tally());
    report.workloads.iter().try_for_each(|entry| page.add(entry))?;
    for lease in &report.leases {
        let subject = on_cluster(lease.to_string(), lease.cluster.as_deref());
        page.add_diagnostic(&Diagnostic { finding: &lease.finding, subject, location: None, webhook: None })?;
    }
    let table = if is_wide { wide::render(report) } else { std::mem::take(&mut page.rows).render() };
    let sections = [
        live_sections::missed_clusters(report).map(|sentence| paragraph(&sentence)).unwrap_or_default(),
        verdict(&tally).unwrap_or_else(|| live_sections::nothing_found(report))
            + &live_sections::clusters(report)
            + "\n",
        live_sections::account(report),
        table,
        live_sections::unowned_leases(report),
        live_sections::patches(report),
    ];
    to.write_all(sections.concat().as_bytes())?;
    page.write_findings(to, &tally)
}

pub(super) fn on_cluster(subject: String, cluster: Option<&str>) -> String {
    match cluster {
        Some(cluster) => format!("{subject}, on {cluster}"),
        None => subject,
    }
}

fn verdict(tally: &Tally) -> Option<String> {
    let sentences = [tally.controllers.verdict()?, tally.controllers.forecast()];
    Some(sentences.into_iter().chain(tally.if_enforced()).map(|sentence| paragraph(&sentence)).collect())
}

pub fn summary(tally: &Tally, style: Style) -> String {
    let counts = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|level| counted(tally.count(level), &level.to_string()));
    let mut text = format!("{}: {}.", counted(tally.workloads, "workload"), counts.join(", "));
    if tally.count(Severity::Note) > 0 && !style.shows_notes {
        text += " `--notes` shows the notes.";
    }
    text.push('\n');
    if tally.fixable > 0 {
        text += &format!("`--fix` or `--format kustomize` mends {}.\n", tally.fixable);
    }
    text
}
