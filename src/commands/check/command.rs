//! The steps of a run: read, judge, fix, report.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{
    baseline::Baseline,
    inputs::Inputs,
    judged::Judged,
    options::{Format, Options},
    policy_file,
    print::{Gaps, Printer},
    rewrite,
};
use crate::{
    engine::{decision::Judge, finding::Severity, policy::Policy},
    io::{input, output::Status},
};

pub fn run(options: Options, config: Option<PathBuf>) -> Result<Status> {
    let options = options.settled()?;
    let printer = Printer::new(&options);
    // A fatal error can quote the repository too, so it takes the format's way out.
    check(&options, config, &printer).or_else(|error| {
        printer.say(Severity::Error, format!("{error:#}"))?;
        Ok(Status::Failed)
    })
}

fn check(options: &Options, config: Option<PathBuf>, printer: &Printer) -> Result<Status> {
    let judge = Judge::new(policy(config, printer)?)?;
    let mut baseline = match (&options.baseline, &options.write_baseline) {
        (Some(path), _) => Some(Baseline::read(path)?),
        (None, Some(path)) => Some(Baseline::recording(path)?),
        (None, None) => None,
    };
    let Inputs { batches, passed_over, mut problems, empty, warnings } = Inputs::read(&options.inputs)?;
    let sources = || batches.iter().flat_map(|batch| &batch.sources);

    let mut as_written = Judged::new(&judge, &batches, &[]);
    let mut declined: Vec<_> = as_written.skipped().collect();
    let mut fixes = if options.fix || options.diff { as_written.fixes(&mut declined) } else { Vec::new() };
    declined.iter().try_for_each(|warning| printer.problem(Severity::Warning, warning))?;
    let warnings = warnings.into_iter().chain(empty.iter().map(|name| format!("{name} is empty")));
    for warning in warnings.chain(options.warning()) {
        printer.say(Severity::Warning, warning)?;
    }

    let writes_fixes = options.fix && !options.diff;
    if writes_fixes {
        rewrite::write(sources(), &mut fixes, printer, &mut problems)?;
    } else {
        rewrite::show(sources(), &fixes)?;
    }
    let has_fixes = fixes.iter().any(Option::is_some);
    let mut as_fixed = (writes_fixes && has_fixes).then(|| Judged::new(&judge, &batches, &fixes));
    as_fixed.as_mut().unwrap_or(&mut as_written).is_after_fix = writes_fixes;
    let remaining = as_fixed.as_ref().unwrap_or(&as_written);

    // JSON tells of the workloads as they were written, but the status is that of what remains.
    let is_of_the_past = options.format == Format::Json && as_fixed.is_some();
    let shown = if is_of_the_past { &as_written } else { remaining };
    problems.extend(shown.problems());
    problems.iter().try_for_each(|problem| printer.problem(Severity::Error, problem))?;
    let gaps =
        Gaps { passed_over: passed_over.and(&shown.passed_over()), problems, empty_inputs: empty.len() };
    let tally = if is_of_the_past {
        printer.report(shown, baseline.clone().as_mut(), &gaps)?;
        remaining.tally(baseline.as_mut(), gaps.tally())
    } else {
        printer.report(shown, baseline.as_mut(), &gaps)?
    };

    // What could not be read may hold any finding, so it can neither make a baseline nor show an entry to be stale.
    let is_whole = gaps.problems.is_empty() && gaps.empty_inputs == 0;
    ensure!(
        is_whole || options.write_baseline.is_none(),
        "the baseline was not written, as some input was empty or was not checked"
    );
    if !gaps.problems.is_empty() {
        return Ok(Status::Failed);
    }
    match baseline {
        Some(baseline) if options.write_baseline.is_some() => baseline.write()?,
        Some(baseline) => {
            for stale in baseline.stale(remaining.source_names()) {
                printer.say(Severity::Warning, stale)?;
            }
        }
        None => {}
    }
    Ok(Status::of_errors(tally.reaches(options.fail_on.into()) || (options.diff && has_fixes)))
}

fn policy(config: Option<PathBuf>, printer: &Printer) -> Result<Policy> {
    if let Some(path) = config {
        return input::read_policy(&path);
    }
    let Some((path, how)) = policy_file::find() else { return Ok(Policy::default()) };
    printer.say(Severity::Note, how)?;
    input::read_policy(&path)
}
