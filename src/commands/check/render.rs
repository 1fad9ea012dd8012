//! Runs the user's own `helm` and `kustomize`.

use std::{
    io::ErrorKind,
    num::NonZero,
    path::Path,
    process::{Command, Stdio},
    thread,
};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{chart::Chart, inputs::Batch, kustomization::Kustomization, paths::shown};
use crate::{commands::report::Problem, engine::yaml, io::input};

pub enum Target {
    Chart(Chart),
    Kustomization(Kustomization),
}

impl Target {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Chart(_) => "chart",
            Self::Kustomization(_) => "kustomization",
        }
    }

    /// It is absolute, so that no renderer takes it for a flag, a repository or a URL.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Chart(chart) => &chart.folder,
            Self::Kustomization(kustomization) => &kustomization.folder,
        }
    }

    fn render(&self) -> Result<Batch, Problem> {
        let rendered = match self {
            Self::Chart(chart) => chart.render(),
            Self::Kustomization(kustomization) => kustomization.render(),
        };
        rendered.map_err(|error| Problem {
            file: Some(shown(self.folder())),
            line: None,
            message: format!("not rendered: {error:#}"),
        })
    }
}

/// In the order of `targets`, on every core.
pub fn all(targets: &[Target]) -> Vec<Result<Batch, Problem>> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let mut outcomes: Vec<_> = targets.iter().map(|_| None).collect();
    let share = targets.len().div_ceil(cores).max(1);
    thread::scope(|scope| {
        for (targets, outcomes) in targets.chunks(share).zip(outcomes.chunks_mut(share)) {
            scope.spawn(move || {
                for (target, outcome) in targets.iter().zip(outcomes) {
                    *outcome = Some(target.render());
                }
            });
        }
    });
    outcomes.into_iter().flatten().collect()
}

/// `None` if the program is not installed.
pub fn output_of(command: &mut Command) -> Result<Option<String>> {
    let program = command.get_program().display().to_string();
    let output = match command.stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        output => output.with_context(|| format!("could not run {program}"))?,
    };
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let words: Vec<_> = complaint.split_whitespace().collect();
        bail!("{program} failed ({}): {}", output.status, words.join(" "));
    }
    input::decode(output.stdout).map(Some).with_context(|| format!("the output of {program}"))
}

/// What a Chart.yaml or a kustomization says. If it cannot be read, checking it as a file tells why.
pub fn settings_in(file: &Path) -> Value {
    let text = input::read_file(file).and_then(input::decode).unwrap_or_default();
    yaml::first_document(&text).unwrap_or_default()
}
