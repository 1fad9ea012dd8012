//! Writes the report in the chosen format, and the remarks that go beside it.

use anyhow::Result;

use super::{
    baseline::Baseline,
    judged::Judged,
    options::{FailOn, Format, Options},
};
use crate::{
    commands::report::{
        self, Entry, PassedOver, Problem, Report, Tally, github,
        human::{self, Page, Style},
    },
    engine::finding::Severity,
    io::output::Stream,
};

pub struct Printer {
    format: Format,
    shows_notes: bool,
    stream: Stream,
}

/// What a report tells of besides the workloads.
pub struct Gaps {
    pub passed_over: PassedOver,
    pub problems: Vec<Problem>,
    pub empty_inputs: usize,
}

impl Gaps {
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        tally.add_severity(Severity::Warning, self.empty_inputs);
        tally
    }
}

impl Printer {
    pub fn new(options: &Options) -> Self {
        let is_output_taken = options.diff || (options.fix && options.inputs.has_standard_input());
        Self {
            format: options.format,
            // What fails a run is never hidden.
            shows_notes: options.notes || options.fail_on == FailOn::Note,
            stream: if is_output_taken { Stream::Err } else { Stream::Out },
        }
    }

    pub fn say(&self, severity: Severity, message: String) -> Result<()> {
        self.problem(severity, &Problem { file: None, line: None, message })
    }

    pub fn problem(&self, severity: Severity, problem: &Problem) -> Result<()> {
        match self.format {
            Format::Github => self.stream.text(&github::of_problem(severity, problem))?,
            _ => Stream::Err.line(&format!("{severity}: {problem}"))?,
        }
        Ok(())
    }

    pub fn fixed(&self, mended: &Problem) -> Result<()> {
        match self.format {
            Format::Github => self.say(Severity::Note, format!("fixed: {mended}")),
            _ => Ok(Stream::Err.line(&format!("fixed: {mended}"))?),
        }
    }

    pub fn report(
        &self,
        judged: &Judged<'_>,
        mut baseline: Option<&mut Baseline>,
        gaps: &Gaps,
    ) -> Result<Tally> {
        let (Self { stream, .. }, Gaps { passed_over, problems, .. }) = (self, gaps);
        let mut tally = gaps.tally();
        let config_maps = judged.config_maps(baseline.as_deref_mut());
        config_maps.iter().for_each(|entry| tally.add_config_map(entry));
        let entries = judged.entries(baseline.as_deref_mut()).inspect(|entry| tally.add(entry));
        let closing_lines = |baseline: Option<&mut Baseline>| {
            baseline.map(|baseline| baseline.closing_line()).unwrap_or_default() + &passed_over.lines()
        };
        match self.format {
            Format::Human => {
                let mut page =
                    Page::new(Style { has_colours: stream.wants_colours(), shows_notes: self.shows_notes });
                for entry in entries {
                    page.add(&entry)?;
                }
                config_maps.iter().try_for_each(|entry| page.add_config_map(entry))?;
                page.write(stream.writer(), &tally)?;
                stream.text(&closing_lines(baseline))?;
            }
            Format::Github => {
                for entry in entries.filter(|entry| !entry.findings.is_empty()) {
                    stream.text(&github::of_workload(&entry))?;
                }
                config_maps.iter().try_for_each(|entry| stream.text(&github::of_config_map(entry)))?;
                let summary = human::summary(&tally, Style { shows_notes: true, ..Style::default() });
                stream.text(&github::summary(&(summary + &closing_lines(baseline))))?;
            }
            Format::Json => {
                report::json::write(stream.writer(), entries, &config_maps, passed_over, problems)?
            }
            Format::Sarif => {
                report::sarif::write(stream.writer(), entries, &config_maps, passed_over, problems)?
            }
            Format::Kustomize => stream.text(&report::kustomize::patches(&patches_only(entries))?)?,
            Format::KustomizeComponent => {
                stream.text(&report::kustomize::component(&patches_only(entries))?)?
            }
        }
        Ok(tally)
    }
}

fn patches_only(entries: impl Iterator<Item = Entry>) -> Report {
    let workloads =
        entries.filter(|entry| !entry.patch.is_empty()).map(|entry| Entry { findings: Vec::new(), ..entry });
    Report { workloads: workloads.collect(), ..Report::default() }
}
