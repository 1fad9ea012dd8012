//! What a rule reports, in one type for every command.

use std::fmt;

use schemars::JsonSchema;
use serde::{
    Deserialize, Serialize,
    de::value::{Error, StrDeserializer},
};
use strum::VariantArray;

use crate::engine::{
    text::{Destination, printable, quoted},
    workload::{Edit, Entry, Kind, Purpose, Replicas, WorkloadId},
};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
pub enum RuleId {
    UnelectedReplicas,
    UnelectedRollout,
    UnsafeTransition,
    InvalidTiming,
    MalformedFlag,
    LockChanged,
    RolloutDeadlock,
    ShortOutageTolerance,
    SlowFailover,
    SplitBrainWindow,
    NoRelease,
    MissingLeaseAccess,
    SharedLock,
    StaleConfig,
    Leaderless,
    LostLease,
    StaleLease,
    LeaseFlapping,
    ShortGracePeriod,
    LeaderNotLast,
    BadAnnotation,
    LostPatch,
    UnknownController,
}

impl RuleId {
    pub fn parse(text: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<Error>::new(text)).ok()
    }

    /// The rule whose fix makes an edit, in a workload with this many replicas.
    pub fn that_patches(entry: &Entry, replicas: Replicas) -> Self {
        match entry.purpose() {
            Purpose::ElectionOn if replicas.is_several() => Self::UnelectedReplicas,
            Purpose::ElectionOn => Self::UnelectedRollout,
            Purpose::ElectionOff | Purpose::LongerTimings => Self::ShortOutageTolerance,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: RuleId,
    pub severity: Severity,
    pub container: Option<String>,
    /// What tells it from other findings of its rule in its container. Empty where there can be only one.
    pub key: String,
    /// What would happen.
    pub consequence: String,
    /// What the user can do, best first.
    pub remedies: Vec<Remedy>,
    pub fix: Option<Fix>,
    /// `None` where the object as a whole is at fault.
    pub pointer: Option<Pointer>,
}

/// A JSON pointer to the part that is at fault. It may name a field that is absent.
#[derive(Clone, Debug)]
pub enum Pointer {
    FromObject(String),
    FromTemplate(String),
}

impl Pointer {
    /// From the root of a workload of this kind.
    pub fn within(&self, kind: Kind) -> String {
        match self {
            Self::FromObject(path) => path.clone(),
            Self::FromTemplate(path) => [kind.template_pointer(), path].concat(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Remedy {
    pub advice: String,
    /// Ready to paste into a shell.
    pub command: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub edits: Vec<Edit>,
    /// What was done, and at what price.
    pub report: String,
}

impl Finding {
    pub fn new(rule: RuleId, severity: Severity, consequence: impl Into<String>) -> Self {
        let consequence = consequence.into();
        Self {
            rule,
            severity,
            container: None,
            key: String::new(),
            consequence,
            remedies: Vec::new(),
            fix: None,
            pointer: None,
        }
    }

    /// For a case that is milder than the rule's usual one.
    pub fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.min(severity), ..self }
    }

    /// For a rule under which each different consequence is a different fault.
    pub fn keyed_by_consequence(self) -> Self {
        Self { key: self.consequence.clone(), ..self }
    }

    /// Whether both find the same fault in the same container.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (other.rule, &other.container, &other.key) == (self.rule, &self.container, &self.key)
    }

    pub fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| self.is_same_as(other))
    }

    pub fn at(self, pointer: impl Into<String>) -> Self {
        Self { pointer: Some(Pointer::FromObject(pointer.into())), ..self }
    }

    pub fn in_template(self, pointer: impl Into<String>) -> Self {
        Self { pointer: Some(Pointer::FromTemplate(pointer.into())), ..self }
    }

    pub fn advise(mut self, advice: impl Into<String>) -> Self {
        self.remedies.push(Remedy { advice: advice.into(), command: None });
        self
    }

    pub fn advise_command(mut self, advice: impl Into<String>, command: String) -> Self {
        self.remedies.push(Remedy { advice: advice.into(), command: Some(command) });
        self
    }

    pub fn aim_at(&mut self, destination: &Destination) {
        for command in self.remedies.iter_mut().filter_map(|remedy| remedy.command.as_mut()) {
            *command = destination.aim(command);
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The workload, and the container that this is about.
    pub fn subject(&self, workload: &WorkloadId) -> String {
        self.container
            .as_ref()
            .map_or_else(|| workload.to_string(), |name| format!("{workload}, container {}", quoted(name)))
    }

    /// `text`, after the rule and the container that it is about.
    pub fn labelled(&self, text: &str) -> String {
        match &self.container {
            Some(container) => format!("{}: container {}: {}", self.rule, quoted(container), printable(text)),
            None => format!("{}: {}", self.rule, printable(text)),
        }
    }

    /// The consequence and the best remedy, on one line.
    pub fn message(&self) -> String {
        let text = match self.remedies.first() {
            Some(Remedy { advice, command: Some(command) }) => {
                format!("{}. Fix: {advice}: {command}", self.consequence)
            }
            Some(Remedy { advice, command: None }) => format!("{}. Fix: {advice}", self.consequence),
            None => self.consequence.clone(),
        };
        printable(&text).into_owned()
    }
}
