//! The policy by which a command judges a cluster: the user's file, else the installed one, else the default.

use std::path::Path;

use anyhow::{Context, Result};

use super::{coverage::Coverage, find::Installation, gap::Gap};
use crate::{
    cluster::Cluster,
    engine::{decision::Judge, policy::Policy, text::printable},
    io::input,
};

const WIDEST_LINE: usize = 100;

/// What `--config` names.
pub struct Config {
    policy: Policy,
    coverage: Coverage,
    source: Source,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let (file, name) = (input::read_config(path)?, printable(&path.to_string_lossy()).into_owned());
        // A bad profile is reported once, and before any cluster is called.
        Judge::new(file.policy.clone())?;
        let (coverage, source) = match file.namespaces {
            None => (Coverage::everything(), Source::PolicyFile(name)),
            Some(namespaces) => {
                let coverage =
                    Coverage::of_values(namespaces).with_context(|| format!("values file {name}"))?;
                (coverage, Source::ValuesFile(name))
            }
        };
        Ok(Self { policy: file.policy, coverage, source })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    PolicyFile(String),
    ValuesFile(String),
    /// In this namespace.
    Installed(String),
    /// Why the installed policy is not used.
    Default(Gap),
}

impl Source {
    /// For JSON.
    pub fn id(&self) -> &'static str {
        match self {
            Self::PolicyFile(_) => "policy-file",
            Self::ValuesFile(_) => "values-file",
            Self::Installed(_) => "installed",
            Self::Default(Gap::NotInstalled) => "not-installed",
            Self::Default(Gap::Forbidden(_)) => "forbidden",
            Self::Default(_) => "unreadable",
        }
    }
}

pub struct InForce {
    pub judge: Judge,
    /// Every workload, where nothing says otherwise. It can be the installed one although the policy is not.
    pub coverage: Coverage,
    pub source: Source,
}

impl InForce {
    /// `namespace` is the one that the command is about, if there is one. No fault of the cluster's is an error.
    pub async fn find(cluster: &Cluster, config: Option<&Config>, namespace: Option<&str>) -> Result<Self> {
        let mut in_force = match config {
            Some(config) => Self::given(config)?,
            None => match Installation::find(cluster, namespace.unwrap_or(cluster.namespace())).await {
                Ok(installation) => Self::installed(&installation)?,
                Err(gap) => Self::by_default(gap, Coverage::everything())?,
            },
        };
        if in_force.coverage.depends_on_labels() {
            in_force.coverage.list_namespaces(cluster).await;
        }
        Ok(in_force)
    }

    pub fn given(Config { policy, coverage, source }: &Config) -> Result<Self> {
        Ok(Self { judge: Judge::new(policy.clone())?, coverage: coverage.clone(), source: source.clone() })
    }

    pub fn installed(installation: &Installation) -> Result<Self> {
        let coverage = installation.coverage.clone();
        let judge = installation.policy.as_ref().map_err(Gap::clone).and_then(|installed| {
            Judge::new(installed.policy.clone())
                .map_err(|cause| Gap::Unreadable(format!("its policy is not valid: {cause}")))
        });
        let namespace = installation.service().map(|service| service.namespace.clone()).unwrap_or_default();
        match judge {
            Ok(judge) => Ok(Self { judge, coverage, source: Source::Installed(namespace) }),
            Err(gap) => Self::by_default(gap, coverage),
        }
    }

    fn by_default(gap: Gap, coverage: Coverage) -> Result<Self> {
        Ok(Self { judge: Judge::new(Policy::default())?, coverage, source: Source::Default(gap) })
    }

    /// One line of at most 100 columns, safe to print.
    pub fn describe(&self) -> String {
        let mode = self.judge.policy.mode;
        let line = match &self.source {
            Source::PolicyFile(name) => format!("Policy: {mode} mode, from {name}."),
            Source::ValuesFile(name) => format!("Policy: {mode} mode, from the chart's values in {name}."),
            Source::Installed(namespace) => {
                format!("Policy: {mode} mode, as installed in namespace {namespace}.")
            }
            Source::Default(Gap::Unreadable(cause)) => {
                format!("Policy: the default, as the installed one is unreadable: {cause}.")
            }
            Source::Default(gap) => format!("Policy: the default, as {gap}."),
        };
        let line = printable(&line);
        if line.chars().count() <= WIDEST_LINE {
            return line.into_owned();
        }
        line.chars().take(WIDEST_LINE - 3).chain("...".chars()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reason_for_the_default_has_a_short_line_of_its_own() {
        let line = |gap| InForce::by_default(gap, Coverage::everything()).unwrap().describe();
        assert_eq!(line(Gap::NotInstalled), "Policy: the default, as hustings is not installed.");
        assert!(
            line(Gap::Forbidden("get mutatingwebhookconfigurations".into())).ends_with("configurations.")
        );
        assert!(line(Gap::AtUrl).ends_with("cannot be read."));
        let long = line(Gap::Unreadable("é\n".repeat(200)));
        assert!(long.chars().count() == WIDEST_LINE && !long.contains('\n'), "{long}");
    }
}
