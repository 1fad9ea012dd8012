//! What `status` found in one cluster. It is also the JSON record: keys may be added, and are never taken away.

use k8s_openapi::jiff::Timestamp;
use serde::Serialize;

use crate::{
    commands::installation::Gap,
    engine::{
        policy::Mode,
        text::{Destination, shell_word},
    },
};

/// In the order of the exit statuses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Working,
    Failing,
    #[default]
    Unknown,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    /// It does not apply to this installation.
    Skipped,
    Ok,
    Warning,
    Unknown,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub state: State,
    pub message: String,
    pub advice: Option<String>,
    pub command: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    #[serde(flatten)]
    pub finding: Finding,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    /// The context's name, unless it is the current one by default.
    pub cluster: Option<String>,
    pub verdict: Verdict,
    /// `None` where the policy is not known.
    pub mode: Option<Mode>,
    pub policy_source: Option<&'static str>,
    pub ready_pods: Option<usize>,
    pub certificate_expires: Option<Timestamp>,
    /// Of those that exist. `None` where they could not be listed.
    pub namespaces_left_out: Option<Vec<String>>,
    pub canary_namespace: Option<String>,
    pub checks: Vec<Check>,
}

impl Finding {
    fn new(state: State, message: impl Into<String>, advice: Option<&str>) -> Self {
        Self { state, message: message.into(), advice: advice.map(Into::into), command: None }
    }

    pub fn ok(message: impl Into<String>) -> Self {
        Self::new(State::Ok, message, None)
    }

    pub fn skipped(message: impl Into<String>) -> Self {
        Self::new(State::Skipped, message, None)
    }

    pub fn warning(message: impl Into<String>, advice: &str) -> Self {
        Self::new(State::Warning, message, Some(advice))
    }

    pub fn unknown(message: impl Into<String>, advice: &str) -> Self {
        Self::new(State::Unknown, message, Some(advice))
    }

    pub fn failed(message: impl Into<String>, advice: &str) -> Self {
        Self::new(State::Failed, message, Some(advice))
    }

    /// `command` is kubectl's or Helm's.
    pub fn by_running(self, command: Option<String>) -> Self {
        Self { command, ..self }
    }
}

/// How the objects of an installation are put back.
#[derive(Default)]
pub struct Origin {
    /// The Helm release's name and namespace.
    pub release: Option<(String, String)>,
}

impl Origin {
    pub fn lost(&self, message: impl Into<String>) -> Finding {
        match &self.release {
            Some((name, namespace)) => {
                Finding::failed(message, "Put the chart's objects back, with CHART as you installed it:")
                    .by_running(Some(format!(
                        "helm upgrade {} CHART --namespace {} --reuse-values",
                        shell_word(name),
                        shell_word(namespace)
                    )))
            }
            None => Finding::failed(message, "Apply the manifests of hustings again."),
        }
    }

    pub fn gap(&self, gap: &Gap) -> Finding {
        let message = gap.to_string();
        match gap {
            Gap::NotInstalled => Finding::failed(message, "Install it as docs/install.md describes."),
            Gap::Missing(_) => self.lost(message),
            Gap::Forbidden(_) => {
                Finding::unknown(message, "Ask for the rights that docs/security.md lists for status.")
            }
            Gap::AtUrl => Finding::unknown(message, "Name the server's policy with --config."),
            Gap::Unreadable(_) => Finding::unknown(message, "Mend that, and run this again."),
        }
    }
}

impl Health {
    pub fn unreachable(cause: &str) -> Self {
        let mut health = Self::default();
        let finding = Finding::unknown(cause, "See whether kubectl reaches it:");
        health.add("cluster", finding.by_running(Some("kubectl version".into())));
        health
    }

    /// One failure settles the verdict, whatever else is unknown.
    pub fn add(&mut self, name: &'static str, finding: Finding) {
        self.checks.push(Check { name, finding });
        self.verdict = match self.checks.iter().map(|check| check.finding.state).max() {
            Some(State::Failed) => Verdict::Failing,
            Some(State::Unknown) => Verdict::Unknown,
            _ => Verdict::Working,
        };
    }

    pub fn of(mut self, destination: Destination) -> Self {
        for command in self.checks.iter_mut().filter_map(|check| check.finding.command.as_mut()) {
            *command = destination.aim(command);
        }
        Self { cluster: destination.context, ..self }
    }
}
