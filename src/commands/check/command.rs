//! The command around the judgement: what is read, what is written, and where the report goes.

use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Result, ensure};

use super::{
    fix::Fixed,
    judge_files::Files,
    source::{self, Source, is_standard_input},
};
use crate::{
    commands::report::{
        self, Entry, PassedOver, Problem, Report, Tally,
        human::{Page, Style},
    },
    engine::decision::Judge,
    io::output::{self, Status, Stream},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The source line marked, the consequence and the fix
    Human,
    /// Each workload as written, before any fix
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// The fixes as patches, for a kustomization or Flux's postRenderers
    Kustomize,
    /// The same patches as a kustomize component, which is a file of its own
    KustomizeComponent,
}

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Files and folders of YAML or JSON; `-`, or none, is standard input
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Make the webhook's edits in the files; standard input goes to standard output
    #[arg(long)]
    fix: bool,
    /// Show the notes too, which the human format otherwise only counts
    #[arg(long)]
    notes: bool,
}

pub fn run(Options { mut paths, format, fix, notes }: Options, judge: &Judge) -> Result<Status> {
    ensure!(
        !fix || !matches!(format, Format::Kustomize | Format::KustomizeComponent),
        "--fix would leave nothing for --format kustomize to patch; choose one"
    );
    if paths.is_empty() {
        ensure!(!std::io::stdin().is_terminal(), "name the files or folders to check, or pipe manifests in");
        paths.push("-".into());
    }
    let source::Found { sources, mut problems, passed_over } = source::read_all(&paths);
    let as_written = Files::read(judge, sources.iter().map(|source| (source.name(), &*source.text)));
    let mut warnings = as_written.skipped.clone();
    let mut fixes = if fix { as_written.fixed(&mut warnings) } else { Vec::new() };
    warnings.iter().try_for_each(|warning| Stream::Err.line(&format!("warning: {warning}")))?;
    // A renderer that failed, before a pipe or a redirection, must not pass for a clean bundle.
    for source in sources.iter().filter(|source| source.text.trim().is_empty()) {
        match &source.path {
            None => Stream::Err.line("warning: standard input is empty")?,
            Some(path) if paths.contains(path) => {
                Stream::Err.line(&format!("warning: {} is empty", source.name()))?
            }
            Some(_) => {}
        }
    }

    write_fixes(&sources, &mut fixes, &mut problems)?;
    let as_fixed = fixes.iter().any(Option::is_some).then(|| {
        Files::read(
            judge,
            sources.iter().zip(&fixes).map(|(source, fixed)| (source.name(), text_now(source, fixed))),
        )
    });
    let shown = match &as_fixed {
        Some(as_fixed) if format != Format::Json => as_fixed,
        _ => &as_written,
    };
    problems.extend(shown.problems().cloned());
    problems.iter().try_for_each(|problem| Stream::Err.line(&format!("error: {problem}")))?;

    let stream =
        if fix && paths.iter().any(|path| is_standard_input(path)) { Stream::Err } else { Stream::Out };
    let mut tally = print(shown, &passed_over.and(&shown.passed_over()), &problems, format, notes, stream)?;
    // JSON tells of the workloads as they were written, but the status is that of what remains.
    if let (Some(as_fixed), Format::Json) = (&as_fixed, format) {
        tally = Tally::default();
        as_fixed.entries().for_each(|entry| tally.add(&entry));
        as_fixed.config_maps().iter().for_each(|entry| tally.add_config_map(entry));
    }
    Ok(if problems.is_empty() { Status::of_errors(tally.has_errors()) } else { Status::Failed })
}

fn print(
    files: &Files<'_>,
    passed_over: &PassedOver,
    problems: &[Problem],
    format: Format,
    notes: bool,
    stream: Stream,
) -> Result<Tally> {
    let mut tally = Tally::default();
    let config_maps = files.config_maps();
    config_maps.iter().for_each(|entry| tally.add_config_map(entry));
    let entries = files.entries().inspect(|entry| tally.add(entry));
    match format {
        Format::Human => {
            let mut page = Page::new(Style { has_colours: stream.wants_colours(), shows_notes: notes });
            for entry in entries {
                page.add(&entry)?;
            }
            config_maps.iter().try_for_each(|entry| page.add_config_map(entry))?;
            page.write(stream.writer(), &tally)?;
            stream.text(&passed_over.line())?;
        }
        Format::Json => report::json::write(stream.writer(), entries, &config_maps, passed_over, problems)?,
        Format::Sarif => report::sarif::write(stream.writer(), entries, &config_maps, problems)?,
        Format::Kustomize => stream.text(&report::kustomize::patches(&patches_only(entries))?)?,
        Format::KustomizeComponent => stream.text(&report::kustomize::component(&patches_only(entries))?)?,
    }
    Ok(tally)
}

fn patches_only(entries: impl Iterator<Item = Entry>) -> Report {
    let workloads =
        entries.filter(|entry| !entry.patch.is_empty()).map(|entry| Entry { findings: Vec::new(), ..entry });
    Report { workloads: workloads.collect(), ..Report::default() }
}

fn text_now<'t>(source: &'t Source, fixed: &'t Option<Fixed>) -> &'t str {
    fixed.as_ref().map_or(&source.text, |fixed| &fixed.text)
}

/// A fix that cannot be written is dropped.
fn write_fixes(sources: &[Source], fixes: &mut [Option<Fixed>], problems: &mut Vec<Problem>) -> Result<()> {
    for (source, fixed) in sources.iter().zip(fixes) {
        if let (Some(path), Some(Fixed { text, .. })) = (&source.path, &fixed)
            && let Err(error) = source.rewrite(path, text)
        {
            problems.push(Problem {
                file: Some(source.name()),
                line: None,
                message: format!("not fixed: {error:#}"),
            });
            *fixed = None;
        }
        for mended in fixed.iter().flat_map(|fixed| &fixed.mended) {
            Stream::Err.line(&format!("fixed: {mended}"))?;
        }
        if source.path.is_none() {
            output::bytes(&source.encoding.encode(text_now(source, fixed)))?;
        }
    }
    Ok(())
}
